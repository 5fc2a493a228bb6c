#!/bin/bash
# ikiwiki: a page for each book, with its search plugin. Needs Debian ikiwiki xapian-omega libsearch-xapian-perl.
. "$(dirname "$0")/common.sh"
debs php-cli gcc libc6-dev ikiwiki xapian-omega libsearch-xapian-perl libcgi-formbuilder-perl libcgi-session-perl
begin "$@"
mkdir -p pages/books
echo '[[!meta title="Reading room"]] Our books: [[!map pages="books/*" show=title]]' > pages/index.mdwn
python3 - <<'P'
import json, os
for i, b in enumerate(map(json.loads, open(os.environ["BOOKS"]))):
    open(f"pages/books/{i}.mdwn", "w").write(f'[[!meta title="""{b["title"]}"""]]\n\n' + f"* Author: {', '.join(b['author'])}\n* Publisher: {b['publisher']}\n* Published: {b['datePublished']}\n* ISBN: {b['isbn']}\n")
P
cat > wiki.setup <<P
# IkiWiki::Setup::Yaml - YAML formatted setup file
{wikiname: Reading room, srcdir: $STATE/pages, destdir: $STATE/www, url: "http://127.0.0.1:$PORT", cgiurl: "http://127.0.0.1:$PORT/ikiwiki.cgi", cgi_wrapper: $STATE/ikiwiki.cgi,
 cgi_wrappermode: "0755", add_plugins: [search, map, meta], disable_plugins: [editpage, openid, emailauth]}
P
ikiwiki --setup wiki.setup >/dev/null
cat > router.php <<'P'
<?php if (parse_url($_SERVER["REQUEST_URI"], PHP_URL_PATH) != "/ikiwiki.cgi") return false;
putenv("REQUEST_METHOD=GET"); putenv("QUERY_STRING=" . ($_SERVER["QUERY_STRING"] ?? ""));
echo preg_split('/\r?\n\r?\n/', shell_exec(getenv("STATE") . "/ikiwiki.cgi"), 2)[1] ?? "";
P
exec php -S "127.0.0.1:$PORT" -t www router.php
