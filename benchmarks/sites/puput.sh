#!/bin/bash
# Puput, a blog on Wagtail: an entry for each book, stock templates. Needs PyPI puput.
. "$(dirname "$0")/common.sh"
venv puput puput==2.2.0 'setuptools<80'
begin "$@"
cat > settings.py <<'P'
from puput import PUPUT_APPS
SECRET_KEY = "yardstick"; ALLOWED_HOSTS = ["127.0.0.1"]; ROOT_URLCONF = "urls"; STATIC_URL = "/static/"; SITE_ID = 1; USE_TZ = True; WAGTAIL_SITE_NAME = "Reading room"
INSTALLED_APPS = [f"django.contrib.{app}" for app in "auth contenttypes sessions messages staticfiles".split()] + list(PUPUT_APPS)
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "db.sqlite"}}; DEFAULT_AUTO_FIELD = "django.db.models.AutoField"; WAGTAILADMIN_BASE_URL = "http://127.0.0.1"
MIDDLEWARE = ["django.contrib.sessions.middleware.SessionMiddleware", "django.middleware.common.CommonMiddleware", "django.contrib.auth.middleware.AuthenticationMiddleware"]
TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True, "OPTIONS": {"context_processors": ["django.template.context_processors.request"]}}]
P
echo 'from django.urls import include, path; urlpatterns = [path("", include("puput.urls"))]' > urls.py
export PYTHONPATH=$STATE DJANGO_SETTINGS_MODULE=settings; B=$CACHE/puput/bin
$B/django-admin migrate -v0
$B/django-admin shell -c 'import json, os
from django.contrib.auth.models import User
from puput.models import BlogPage, EntryPage
from wagtail.models import Page, Site
user = User.objects.create(username="librarian")
blog = Page.get_first_root_node().add_child(instance=BlogPage(title="Reading room", slug="room"))
Site.objects.update(root_page=blog, hostname="127.0.0.1", port=os.environ["PORT"])
for b in map(json.loads, open(os.environ["BOOKS"])):
    b["author"] = ", ".join(b["author"])
    blog.add_child(instance=EntryPage(owner=user, title=b["title"][:200], body="<p>By {author}</p><p>Publisher: {publisher}<br/>Published: {datePublished}<br/>ISBN: {isbn}</p>".format_map(b)))'
$B/django-admin update_index -v0
exec $B/django-admin runserver --noreload --insecure "127.0.0.1:$PORT"
