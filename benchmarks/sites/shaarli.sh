#!/bin/bash
# Shaarli: a note for each book, stock theme. Needs Debian shaarli, which php-cgi keeps from bringing a web server.
. "$(dirname "$0")/common.sh"
debs php-cli php-cgi shaarli
begin "$@"
cp -a /usr/share/shaarli www; mkdir -p data tmp cache pagecache
sed -i "s,/var/\(lib\|cache\)/shaarli,$STATE,; s,/usr/share/shaarli,$STATE/www," www/*.php www/application/config/ConfigManager.php
echo '<?php /*{"general": {"title": "Reading room", "timezone": "UTC"}, "credentials": {"login": "librarian", "hash": "none", "salt": "none"}, "updates": {"check_updates": false}, "thumbnails": {"mode": "none"}}*/ ?>' > data/config.json.php
cat > load.php <<'P'
<?php require "www/autoload.php"; require_once "www/application/bookmark/LinkUtils.php"; require_once "www/application/Utils.php";
$all = new Shaarli\Bookmark\BookmarkArray();
foreach (file(getenv("BOOKS")) as $i => $line) {
  $b = json_decode($line); $note = new Shaarli\Bookmark\Bookmark();
  $note->setCreated(new DateTime("@" . (1600000000 + $i * 200000)))->setId($i)->setTitle($b->title)->setTags([["fiction", "non-fiction", "children"][$i % 3]]);
  $note->setDescription("Author: " . implode(", ", $b->author) . "\nPublisher: $b->publisher\nPublished: $b->datePublished\nISBN: $b->isbn")->validate();
  $all[$i] = $note;
}
file_put_contents("data/datastore.php", "<?php /* " . base64_encode(gzdeflate(serialize($all))) . " */ ?>");
P
php -d error_reporting=1 load.php
exec php -d error_reporting=1 -d opcache.enable_cli=1 -S "127.0.0.1:$PORT" -t www
