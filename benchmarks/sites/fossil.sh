#!/bin/bash
# Fossil: a wiki page for each book, with the wiki's search turned on. Needs Debian fossil.
. "$(dirname "$0")/common.sh"
debs fossil
begin "$@"
export FOSSIL_HOME=$STATE USER=librarian
fossil init books.fossil --project-name "Book notes" >/dev/null
python3 - <<'P'
import json, os, subprocess
def page(name, text): subprocess.run(["fossil", "wiki", "create", name, "-M", "markdown", "-R", "books.fossil"], input=text, text=True, capture_output=True)
page("Book notes", "Notes on our books. See [all pages](/wcontent), or [search](/search) them.")
seen = set()
for b in map(json.loads, open(os.environ["BOOKS"])):
    name = b["title"][:80].strip(); name += f" ({b['isbn']})" * (name in seen); seen.add(name)
    page(name, f"# {b['title']}\n\n* Author: {', '.join(b['author'])}\n* Publisher: {b['publisher']}\n* Published: {b['datePublished']}\n* ISBN: {b['isbn']}\n")
P
fossil fts-config enable w -R books.fossil >/dev/null; fossil fts-config index on -R books.fossil >/dev/null
fossil sql -R books.fossil "replace into config(name, value) values('auto-hyperlink', 0); update user set cap = cap || 'h' where login = 'nobody'"
exec fossil server books.fossil --nojail --port "127.0.0.1:$PORT"
