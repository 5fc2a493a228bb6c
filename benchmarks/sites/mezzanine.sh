#!/bin/bash
# Mezzanine: a blog post for each book, stock templates. Needs PyPI mezzanine.
. "$(dirname "$0")/common.sh"
venv mezzanine mezzanine==6.1.1 'django<5' 'setuptools<80'
begin "$@"
B=$CACHE/mezzanine/bin; $B/mezzanine-project shelf .
echo 'DEBUG = False; ALLOWED_HOSTS = ["127.0.0.1"]; DATABASES["default"]["NAME"] = "dev.db"; COMMENTS_USE_RATINGS = False' >> shelf/local_settings.py
$B/python manage.py createdb --noinput --nodata -v0
$B/python manage.py shell -c 'import json, os
from django.contrib.auth.models import User
from django.db import transaction
from mezzanine.blog.models import BlogPost
from mezzanine.pages.models import RichTextPage
RichTextPage.objects.create(title="Books", slug="blog", content="<p>Our books.</p>")
user = User.objects.create(username="librarian")
with transaction.atomic():
    for b in map(json.loads, open(os.environ["BOOKS"])):
        b["author"] = ", ".join(b["author"])
        BlogPost.objects.create(user=user, title=b["title"], content="<p>A book by {author}.</p><p>Publisher: {publisher}<br>Published: {datePublished}<br>ISBN: {isbn}</p>".format_map(b))'
exec $B/python manage.py runserver --noreload --insecure "127.0.0.1:$PORT"
