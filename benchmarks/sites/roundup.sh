#!/bin/bash
# Roundup, classic template: an issue for each book, whose first message describes it. Needs PyPI roundup.
. "$(dirname "$0")/common.sh"
venv roundup roundup==2.6.0
begin "$@"
B=$CACHE/roundup/bin
$B/roundup-admin -i tracker install classic sqlite "tracker_web=http://127.0.0.1:$PORT/books/,mail_domain=example.org,mail_host=localhost,mail_debug=$STATE/mail.log" >/dev/null
$B/roundup-admin -i tracker initialise "$(head -c18 /dev/urandom | base64)"
$B/python - <<'P'
import json, os
from roundup import date, instance
db = instance.open("tracker").open("admin")
for b in map(json.loads, open(os.environ["BOOKS"])):
    text = f"Author: {', '.join(b['author'])}\nPublisher: {b['publisher']}\nPublished: {b['datePublished']}\nISBN: {b['isbn']}"
    db.issue.create(title=b["title"], priority="5", messages=[db.msg.create(content=text, author="1", date=date.Date("."))])
db.commit()
P
chmod -R a+rwX "$STATE"
exec $B/roundup-server -n 127.0.0.1 -p "$PORT" -u nobody -t thread books="$STATE/tracker"
