#!/bin/bash
# django-machina: a forum with a topic for each book, and Whoosh search. Needs PyPI django-machina whoosh.
. "$(dirname "$0")/common.sh"
venv machina django-machina==1.3.1 'django<5' whoosh 'setuptools<80'
begin "$@"
cat > settings.py <<'P'
from machina import MACHINA_MAIN_STATIC_DIR, MACHINA_MAIN_TEMPLATE_DIR
SECRET_KEY = "yardstick"; ALLOWED_HOSTS = ["127.0.0.1"]; ROOT_URLCONF = "urls"; STATIC_URL = "/static/"; STATICFILES_DIRS = [MACHINA_MAIN_STATIC_DIR]; USE_TZ = True
INSTALLED_APPS = [f"django.contrib.{app}" for app in "auth contenttypes sessions messages staticfiles".split()] + ["mptt", "haystack", "widget_tweaks", "machina"] + [
  f"machina.apps.forum{app}" for app in ("", "_conversation", "_conversation.forum_attachments", "_conversation.forum_polls", "_feeds", "_moderation", "_search", "_tracking", "_member", "_permission")]
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "db.sqlite"}}; DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
MIDDLEWARE = ["django.contrib.sessions.middleware.SessionMiddleware", "django.contrib.auth.middleware.AuthenticationMiddleware", "django.contrib.messages.middleware.MessageMiddleware", "machina.apps.forum_permission.middleware.ForumPermissionMiddleware"]
TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True, "DIRS": [MACHINA_MAIN_TEMPLATE_DIR], "OPTIONS": {"context_processors": [
  "django.template.context_processors.request", "django.contrib.auth.context_processors.auth", "machina.core.context_processors.metadata"]}}]
CACHES = {name: {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"} for name in ("default", "machina_attachments")}
HAYSTACK_CONNECTIONS = {"default": {"ENGINE": "haystack.backends.whoosh_backend.WhooshEngine", "PATH": "whoosh"}}
P
echo 'from django.urls import include, path; from machina import urls; urlpatterns = [path("", include(urls))]' > urls.py
export PYTHONPATH=$STATE DJANGO_SETTINGS_MODULE=settings; B=$CACHE/machina/bin
$B/django-admin migrate -v0
$B/django-admin shell -c 'import json, os
from django.contrib.auth.models import AnonymousUser, User
from django.db import transaction
from machina.apps.forum.models import Forum
from machina.apps.forum_conversation.models import Post, Topic
from machina.apps.forum_permission.shortcuts import assign_perm
user, forum = User.objects.create(username="librarian"), Forum.objects.create(name="Books", type=0)
for right in ("can_see_forum", "can_read_forum"): assign_perm(right, AnonymousUser(), forum)
with transaction.atomic():
    for b in map(json.loads, open(os.environ["BOOKS"])):
        b["author"] = ", ".join(b["author"]); topic = Topic.objects.create(forum=forum, poster=user, subject=b["title"], type=0, status=0)
        Post.objects.create(topic=topic, poster=user, subject=b["title"], content="* Author: {author}\n* Publisher: {publisher}\n* Published: {datePublished}\n* ISBN: {isbn}".format_map(b))'
$B/django-admin rebuild_index --noinput -v0
exec $B/django-admin runserver --noreload --insecure "127.0.0.1:$PORT"
