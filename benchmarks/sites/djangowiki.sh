#!/bin/bash
# django-wiki: an article for each book, stock templates. Needs PyPI wiki.
. "$(dirname "$0")/common.sh"
venv djangowiki wiki==0.12.1 'setuptools<80'
begin "$@"
cat > settings.py <<'P'
SECRET_KEY = "yardstick"; ALLOWED_HOSTS = ["127.0.0.1"]; ROOT_URLCONF = "urls"; STATIC_URL = "/static/"; SITE_ID = 1; USE_TZ = True
INSTALLED_APPS = [f"django.contrib.{app}" for app in "admin auth contenttypes sessions messages staticfiles sites humanize".split()] + ["django_nyt", "mptt", "sekizai", "sorl.thumbnail", "wiki"]
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "db.sqlite"}}; DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
MIDDLEWARE = ["django.contrib.sessions.middleware.SessionMiddleware", "django.contrib.auth.middleware.AuthenticationMiddleware", "django.contrib.messages.middleware.MessageMiddleware"]
TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True, "OPTIONS": {"context_processors": [
  "django.template.context_processors.request", "django.contrib.auth.context_processors.auth", "django.contrib.messages.context_processors.messages", "sekizai.context_processors.sekizai"]}}]
P
echo 'from django.urls import include, path; urlpatterns = [path("notifications/", include("django_nyt.urls")), path("", include("wiki.urls"))]' > urls.py
export PYTHONPATH=$STATE DJANGO_SETTINGS_MODULE=settings; B=$CACHE/djangowiki/bin
$B/django-admin migrate -v0
$B/django-admin shell -c 'import json, os
from django.db import transaction
from django.utils.text import slugify
from wiki.models import URLPath
root = URLPath.create_root(title="Reading room", content="Our [books](/_dir/).")
with transaction.atomic():
    for i, b in enumerate(map(json.loads, open(os.environ["BOOKS"]))):
        b["author"] = ", ".join(b["author"])
        URLPath.create_urlpath(root, "%s-%d" % (slugify(b["title"])[:40], i), title=b["title"], content="*{title}* is a book by {author}.\n\n* Publisher: {publisher}\n* Published: {datePublished}\n* ISBN: {isbn}".format_map(b))'
exec $B/django-admin runserver --noreload --insecure "127.0.0.1:$PORT"
