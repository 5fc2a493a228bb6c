#!/bin/bash
# Builds one blog with stock software and an unchanged theme, for blogs.py. Needs npm, PyPI and Debian's Jekyll.
#   blogs.sh install         install all, and print the themes
#   blogs.sh THEME URL       turn the Markdown files of ./posts into ./public
. "$(dirname "$0")/common.sh"
HEXO=(a4@2.0.1 anzhiyu@1.7.0 apollo@1.0.6 async@2.2.7 ayer@1.9.7-0 bamboo@3.3.12 butterfly@5.7.0 fluid@1.9.9 icarus@6.1.1 kaze@1.0.5
  keep@4.3.0 kratos-rebirth@3.0.1 landscape@1.1.0 linen@1.0.34 maple@0.1.7 melody@1.9.1 next@8.29.0 particlex@2.8.1 redefine@2.9.0
  reimu@1.12.6 solitude@4.0.0 stellar@1.44.0 stun@2.8.0 tranquility@1.7.1 yun@1.10.11)
TITLE="Field Notes" ABOUT="This site has notes on the news of the day. Write to us if you find a mistake." PY=$CACHE/blogs/bin
case $1 in
install)
  {
    venv blogs 'pelican[markdown]==4.11.0' nikola==8.3.3 ruamel.yaml mkdocs-material==9.6.14
    debs jekyll jekyll-theme-minima ruby-jekyll-feed ruby-jekyll-seo-tag
    [ -e "$CACHE/hexo/.done" ] || (mkdir -p "$CACHE/hexo"; cd "$CACHE/hexo"; echo '{"hexo": {"version": "7.3.0"}}' > package.json
      npm install --silent --legacy-peer-deps --ignore-scripts hexo@7.3.0 hexo-generator-{index,archive,tag,category} hexo-renderer-{marked,ejs,pug,stylus,inferno} "${HEXO[@]/#/hexo-theme-}"
      touch .done)
  } >&2
  printf 'hexo-%s\n' "${HEXO[@]%@*}"
  printf '%s\n' jekyll-minima pelican-notmyidea pelican-simple nikola-bootblog4 nikola-bootstrap4 mkdocs-material ;;
hexo-*)
  mkdir -p source/about; mv posts source/_posts; ln -s "$CACHE/hexo/node_modules" .
  sed -E 's/,\s*"hexo-theme-[^"]*": ?"[^"]*"//g' <(tr -d '\n' < "$CACHE/hexo/package.json") > package.json
  printf -- '---\ntitle: About\n---\n%s\n' "$ABOUT" > source/about/index.md
  printf 'title: %s\nauthor: The editors\nlanguage: en\nurl: %s\ntheme: %s\n' "$TITLE" "$2" "${1#hexo-}" > _config.yml
  node_modules/.bin/hexo generate ;;
jekyll-*)
  mkdir _posts; for post in posts/*; do mv "$post" "_posts/$(sed -n 's/^date: \(.\{10\}\).*/\1/p' "$post")-${post#posts/}"; done
  printf -- '---\nlayout: home\n---\n' > index.md
  printf -- '---\nlayout: page\ntitle: About\n---\n%s\n' "$ABOUT" > about.md
  printf 'title: %s\nurl: %s\ntheme: minima\ndefaults: [{scope: {type: posts}, values: {layout: post}}]\n' "$TITLE" "$2" > _config.yml
  jekyll build --destination public ;;
pelican-*)
  sed -i -E '/^(title|slug|author): /s/"//g; /^(tags|categories): /s/[]["]//g; s/^categories:/category:/' posts/*
  mkdir posts/pages; printf 'title: About\n\n%s\n' "$ABOUT" > posts/pages/about.md
  "$PY/pelican" posts --output public --theme-path "${1#pelican-}" -e "SITENAME=\"$TITLE\"" "SITEURL=\"$2\"" DEFAULT_PAGINATION=10 ;;
nikola-*)
  sed -i -E 's/^categories: \[(.*)\]/category: \1/' posts/*
  mkdir pages; printf -- '---\ntitle: About\n---\n%s\n' "$ABOUT" > pages/about.md
  printf 'BLOG_TITLE = "%s"; BLOG_AUTHOR = "The editors"; SITE_URL = "%s/"; THEME = "%s"; OUTPUT_FOLDER = "public"; COMMENT_SYSTEM = ""
POSTS = [("posts/*.md", "posts", "post.tmpl")]; PAGES = [("pages/*.md", "", "page.tmpl")]; COMPILERS = {"markdown": [".md"]}\n' "$TITLE" "$2" "${1#nikola-}" > conf.py
  "$PY/nikola" build ;;
mkdocs-*)
  mkdir docs; sed -i -E 's/^author: (.*)/authors: [\1]/' posts/*
  { echo authors:; sed -n -E 's/^authors: \[(.*)\]/  \1: {name: \1, description: Writer, avatar: a.png}/p' posts/* | sort -u; } > docs/.authors.yml
  mv posts docs; echo "# Blog" > docs/index.md; printf '# About\n\n%s\n' "$ABOUT" > docs/about.md
  printf 'site_name: %s\nsite_url: %s\nsite_dir: public\ntheme: {name: material}\nplugins: [{blog: {blog_dir: .}}]\n' "$TITLE" "$2" > mkdocs.yml
  "$PY/mkdocs" build ;;
esac
