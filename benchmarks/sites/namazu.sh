#!/bin/bash
# Namazu: a full-text search engine over a static page for each book. Needs Debian namazu2 namazu2-index-tools.
. "$(dirname "$0")/common.sh"
debs php-cli namazu2 namazu2-index-tools
begin "$@"
mkdir -p www/books index
python3 - <<'P'
import json, os
from html import escape
with open("www/index.html", "w") as index:
    print('<title>Library</title><h1>Our books</h1><p><a href="/cgi-bin/namazu.cgi">Search</a><ul>', file=index)
    for i, b in enumerate(map(json.loads, open(os.environ["BOOKS"]))):
        title = escape(b["title"]); print(f'<li><a href="/books/{i}.html">{title}</a>', file=index)
        open(f"www/books/{i}.html", "w").write(f"<html><head><meta charset=utf-8><title>{title}</title></head><body><h1>{title}</h1><dl><dt>Author<dd>{', '.join(b['author'])}<dt>Publisher<dd>{b['publisher']}<dt>Published<dd>{b['datePublished']}<dt>ISBN<dd>{b['isbn']}</dl></body></html>")
P
LC_ALL=C mknmz -q -O index "$STATE/www/books"
printf 'Index %s/index\nReplace %s/www/ /\n' "$STATE" "$STATE" > namazurc
cat > router.php <<'P'
<?php if (parse_url($_SERVER["REQUEST_URI"], PHP_URL_PATH) != "/cgi-bin/namazu.cgi") return false;
putenv("SCRIPT_NAME=/cgi-bin/namazu.cgi"); putenv("QUERY_STRING=" . ($_SERVER["QUERY_STRING"] ?? ""));
echo preg_split('/\r?\n\r?\n/', shell_exec("/usr/lib/cgi-bin/namazu.cgi"), 2)[1];
P
NAMAZURC=$STATE/namazurc exec php -S "127.0.0.1:$PORT" -t www router.php
