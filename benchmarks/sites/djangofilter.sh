#!/bin/bash
# django-filter and django-tables2: a generated form over a paged table, and a page for each book. Needs them from PyPI.
. "$(dirname "$0")/common.sh"
venv djangofilter 'django==5.2.*' django-filter django-tables2==3.0.1
begin "$@"
mkdir -p library/templates/library; touch library/__init__.py
cat > settings.py <<'P'
SECRET_KEY = "yardstick"; ALLOWED_HOSTS = ["127.0.0.1"]; ROOT_URLCONF = "urls"; DEFAULT_AUTO_FIELD = "django.db.models.AutoField"; INSTALLED_APPS = ["library", "django_filters", "django_tables2"]
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "db.sqlite", "OPTIONS": {"init_command": "PRAGMA synchronous=OFF"}}}
TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True, "OPTIONS": {"context_processors": ["django.template.context_processors.request"]}}]
P
cat > library/models.py <<'P'
from django.db import models
class Book(models.Model):
    title = models.TextField(); author = models.TextField(); publisher = models.TextField(); published = models.TextField(); isbn = models.TextField()
    def get_absolute_url(self): return f"/{self.pk}/"
P
echo '{% load django_tables2 %}<title>Catalogue</title><form>{{ filter.form.as_p }}<input type=submit value=Filter></form>{% render_table table %}' > library/templates/library/book_filter.html
echo '<title>{{ book.title }}</title><h1>{{ book.title }}</h1><p>{{ book.author }}<p>{{ book.publisher }}, {{ book.published }}<p>ISBN {{ book.isbn }}' > library/templates/library/book_detail.html
cat > urls.py <<'P'
import django_tables2 as tables
from django.urls import path
from django.views.generic import DetailView
from django_filters.views import FilterView
from library.models import Book
class Table(tables.Table):
    id = tables.Column(linkify=True); title = tables.Column(); author = tables.Column()
class Books(tables.SingleTableMixin, FilterView):
    model = Book; table_class = Table; filterset_fields = {"title": ["exact", "icontains"], "author": ["icontains"], "isbn": ["exact"], "published": ["gte", "lte"]}
urlpatterns = [path("", Books.as_view()), path("<int:pk>/", DetailView.as_view(model=Book))]
P
export PYTHONPATH=$STATE DJANGO_SETTINGS_MODULE=settings; B=$CACHE/djangofilter/bin
$B/django-admin migrate --run-syncdb -v0
$B/django-admin shell -v0 -c 'import json, os
for b in map(json.loads, open(os.environ["BOOKS"])): Book.objects.create(title=b["title"], author=", ".join(b["author"]), publisher=b["publisher"], published=b["datePublished"], isbn=b["isbn"])'
exec $B/django-admin runserver --noreload "127.0.0.1:$PORT"
