#!/bin/bash
# Django's admin, open to a guest who may only view: a list with search and a filter, and a page for each book. Needs PyPI django.
. "$(dirname "$0")/common.sh"
venv djangoadmin 'django==5.2.*'
begin "$@"
mkdir -p library/templates/admin; touch library/__init__.py
echo '{% extends "admin/base_site.html" %}{% block blockbots %}{% endblock %}' > library/templates/admin/base_site.html  # Lets robots in.
cat > settings.py <<'P'
SECRET_KEY = "yardstick"; ALLOWED_HOSTS = ["127.0.0.1"]; ROOT_URLCONF = "urls"; STATIC_URL = "/static/"; DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
INSTALLED_APPS = ["library"] + [f"django.contrib.{app}" for app in "admin auth contenttypes sessions messages staticfiles".split()]
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "db.sqlite", "OPTIONS": {"init_command": "PRAGMA synchronous=OFF"}}}
MIDDLEWARE = ["django.contrib.sessions.middleware.SessionMiddleware", "django.contrib.auth.middleware.AuthenticationMiddleware", "django.contrib.messages.middleware.MessageMiddleware"]
TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True, "OPTIONS": {"context_processors": [
  "django.template.context_processors.request", "django.contrib.auth.context_processors.auth", "django.contrib.messages.context_processors.messages"]}}]
P
cat > library/models.py <<'P'
from django.db import models
class Book(models.Model):
    title = models.TextField(); author = models.TextField(); publisher = models.TextField(); published = models.TextField(); isbn = models.TextField("ISBN")
    def __str__(self): return self.title
P
cat > urls.py <<'P'
from django.contrib import admin
from django.contrib.auth.models import AnonymousUser
from django.urls import path
from library.models import Book
class Site(admin.AdminSite):
    def has_permission(self, request): return True
    def get_log_entries(self, request): return admin.models.LogEntry.objects.none()
class Books(admin.ModelAdmin):
    list_display = ["title", "author"]; list_filter = ["publisher"]; search_fields = ["title", "author", "isbn"]; list_per_page = 25
    def has_module_permission(self, request): return True
    def has_view_permission(self, request, obj=None): return True
site = Site(); site.register(Book, Books); urlpatterns = [path("", site.urls)]
P
export PYTHONPATH=$STATE DJANGO_SETTINGS_MODULE=settings; B=$CACHE/djangoadmin/bin
$B/django-admin migrate --run-syncdb -v0
$B/django-admin shell -v0 -c 'import json, os
for b in map(json.loads, open(os.environ["BOOKS"])): Book.objects.create(title=b["title"], author=", ".join(b["author"]), publisher=b["publisher"], published=b["datePublished"], isbn=b["isbn"])'
exec $B/django-admin runserver --noreload --insecure "127.0.0.1:$PORT"
