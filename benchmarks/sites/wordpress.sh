#!/bin/bash
# WordPress on MariaDB and php's own server: a post for each book, stock theme, with its search block on the front page.
# Needs Debian php-cli php-mysql php-xml mariadb-server-core mariadb-client-core; wordpress and its theme are only unpacked.
. "$(dirname "$0")/common.sh"
debs php-cli php-mysql php-xml mariadb-server-core mariadb-client-core
unpack wordpress wordpress wordpress-theme-twentytwentyone
R=$CACHE/wordpress/root
begin "$@"
cp -a "$R/usr/share/wordpress" www; rm -rf www/wp-config.php www/wp-content; cp -rL "$R/var/lib/wordpress/wp-content" www/ 2>/dev/null || true
mariadb-install-db --no-defaults --datadir="$STATE/db" --force >/dev/null
mariadbd --no-defaults --user="$(id -un)" --datadir="$STATE/db" --socket="$STATE/db.sock" --skip-networking --skip-grant-tables --innodb-flush-log-at-trx-commit=0 &
until mariadb --no-defaults -S db.sock -e 'create database wp' 2>/dev/null; do sleep 0.5; done
cat > www/wp-config.php <<P
<?php
foreach (["DB_NAME" => "wp", "DB_USER" => "wp", "DB_PASSWORD" => "", "DB_HOST" => "localhost:$STATE/db.sock", "DB_CHARSET" => "utf8mb4",
  "WP_HOME" => "http://127.0.0.1:$PORT", "WP_SITEURL" => "http://127.0.0.1:$PORT", "WP_DEFAULT_THEME" => "twentytwentyone",
  "WP_HTTP_BLOCK_EXTERNAL" => true, "DISABLE_WP_CRON" => true] as \$name => \$value) define(\$name, \$value);
\$table_prefix = "wp_"; require_once __DIR__ . "/wp-settings.php";
P
cat > load.php <<'P'
<?php
define("WP_INSTALLING", true); function wp_mail() {}
require "www/wp-load.php"; require "www/wp-admin/includes/upgrade.php";
wp_install("Reading room", "admin", "admin@example.org", true, "", wp_generate_password());
$shelves = array_map("wp_create_category", ["Fiction", "Non-Fiction", "Children"]);
foreach (file(getenv("BOOKS")) as $i => $line) {
  $b = json_decode($line); $a = implode(", ", $b->author);
  wp_insert_post(["post_title" => $b->title, "post_status" => "publish", "post_author" => 1, "post_category" => [$shelves[$i % 3]], "post_date" => date("Y-m-d", 1600000000 + $i * 200000),
    "post_content" => "<p>A book by $a.</p><ul><li>Author: $a</li><li>Publisher: $b->publisher</li><li>Published: $b->datePublished</li><li>ISBN: $b->isbn</li></ul>"]);
}
P
php -d error_reporting=1 load.php
exec php -d error_reporting=1 -d opcache.enable_cli=1 -S "127.0.0.1:$PORT" -t www
