#!/bin/bash
# An Otter Wiki: a Markdown page for each book, in git. Its search is POST with a CSRF token. Needs PyPI otterwiki.
. "$(dirname "$0")/common.sh"
venv otterwiki otterwiki==2.26.1
begin "$@"
git init -q -b main pages
python3 - <<'P'
import json, os, re
open("pages/home.md", "w").write("# Reading room\n\nSee the [index](/-/index) of our books, or search for one.\n")
for b in map(json.loads, open(os.environ["BOOKS"])):
    name = re.sub(r"[^a-z0-9 ]", "", b["title"].lower())[:80].strip()
    if os.path.exists(f"pages/{name}.md"): name += " " + b["isbn"]
    open(f"pages/{name}.md", "w").write(f"# {b['title']}\n\n| | |\n|---|---|\n| Author | {', '.join(b['author'])} |\n| Publisher | {b['publisher']} |\n| Published | {b['datePublished']} |\n| ISBN | {b['isbn']} |\n")
P
git -C pages add .; git -C pages -c user.name=Librarian -c user.email=librarian@example.org commit -qm "Add the books"
printf 'REPOSITORY = "%s/pages"\nSECRET_KEY = "a-yardstick-needs-no-secret"\nSQLALCHEMY_DATABASE_URI = "sqlite:///%s/db.sqlite"\nWRITE_ACCESS = "ADMIN"\n' "$STATE" "$STATE" > settings.cfg
OTTERWIKI_SETTINGS=$STATE/settings.cfg exec "$CACHE/otterwiki/bin/flask" --app otterwiki.server run -h 127.0.0.1 -p "$PORT"
