# /// script
# dependencies = ["warcio", "turbohtml"]
# ///
"""Read whole blogs that stock software has built: `blogs.py ARTICLES_DATASET FOLDER [--bare] [--errors]`.

The first call fills each theme with 14 of the set's articles, and keeps the pages in FOLDER as a data set that
`domains.py` and `train_records.py` take too. The builds have no network, so that call needs root. Then all pages are
ingested, the archives and tag pages among them:

found   the share of the posts that `export items` has at their own address and under their headline
clean   the share of its rows that are such a post
values  F1 of the authors, dates and bodies of those rows, where the post's page shows them
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path
from statistics import mean
from urllib.parse import quote

import turbohtml
from accuracy import page_key, words
from common import Row, export, is_set_aside, ontocrawl, read_pages, read_truth
from domains import MARKUP, credit, write_warc

SCRIPT = Path(__file__).with_name("sites") / "blogs.sh"
POSTS = 14
UPDATED = "2025-03-18 09:30:00"
SECTIONS, TAGS = ("Politics", "Culture", "Science"), ("economy", "elections", "health", "law", "music", "travel")
Page = tuple[str, str, bytes]


def posts_for(theme: str, articles: list[Row]) -> Iterator[tuple[Row, str]]:
    """Each post's values and its Markdown."""
    chance = random.Random(theme)
    for article in chance.sample(articles, POSTS):
        day = date(2014, 1, 1) + timedelta(chance.randrange(3000))
        paragraphs = article["body"].replace("{", "(").replace("}", ")").split("\n")[: chance.randint(3, 12)]
        values = {"headline": article["headline"], "author": article["author"][:1], "datePublished": day.isoformat()}
        front = {
            "title": values["headline"],
            "slug": slug(values),
            "author": values["author"][0],
            "categories": [chance.choice(SECTIONS)],
            "tags": chance.sample(TAGS, 2),
        }
        head = "".join(f"{key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in front.items())
        text = "\n\n".join([paragraphs[0], "<!-- more -->", *paragraphs[1:]])
        yield (
            values | {"body": "\n".join(paragraphs)},
            f"---\n{head}date: {day} 12:00:00\nupdated: {UPDATED}\n---\n\n{text}\n",
        )


def slug(values: Row) -> str:
    return "-".join(filter(str.isascii, words(values["headline"])[:6]))


def build(theme: str, articles: list[Row]) -> tuple[list[Page], list[Row]]:
    site, posts = f"http://{theme}.example", list(posts_for(theme, articles))
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "posts").mkdir()
        for values, text in posts:
            Path(scratch, "posts", f"{slug(values)}.md").write_text(text, "utf-8")
        built = subprocess.run(["unshare", "--net", SCRIPT, theme, site], cwd=scratch, capture_output=True, text=True)
        if built.returncode:
            sys.exit(f"{built.stderr[-2000:]}\n{theme} could not be built")
        public = Path(scratch, "public")
        files = {quote(str(each.relative_to(public))): each.read_bytes() for each in sorted(public.rglob("*.html"))}
    pages = [(f"{site}/{path.removesuffix('index.html')}", "text/html", body) for path, body in files.items() if body]
    return pages, [truth_of(values, theme, pages) for values, _ in posts]


def truth_of(values: Row, theme: str, pages: list[Page]) -> Row:
    """A post is scored on the values that its page shows. A date is shown if its year is."""
    url, _, body = next(page for page in pages if slug(values) in page[0])
    shown = "".join(words(turbohtml.parse(MARKUP.sub(b"", body).decode()).find("body").text))
    signs = {"author": values["author"][0], "datePublished": values["datePublished"][:4]}
    visible = [name for name in values if "".join(words(signs.get(name, ""))) in shown]
    own = {name: values[name] for name in visible}
    return {"page": url, "site": theme, "ontology": "article", "values": own, "visible": visible}


def make(dataset: Path, folder: Path) -> None:
    written = (row["values"] for row in read_truth(dataset))
    articles = [each for each in written if " the " in each.get("body", "") and each.get("author")]
    articles = [each for each in articles if 1 < len(each["author"][0].split()) < 4 and '"' not in each["headline"]]
    themes = subprocess.run([SCRIPT, "install"], check=True, stdout=subprocess.PIPE, text=True).stdout.split()
    sites = [build(theme, articles) for theme in themes]
    folder.mkdir(parents=True, exist_ok=True)
    write_warc(folder / "pages.warc.gz", [page for pages, _ in sites for page in pages], False)
    rows = (json.dumps(row) + "\n" for _, truth in sites for row in truth)
    (folder / "truth.jsonl").write_text("".join(rows), encoding="utf-8")


def score(truth: list[Row], rows: list[Row], args: argparse.Namespace) -> dict[str, float]:
    """Of one site."""
    errors = args.errors and not is_set_aside(truth[0]["site"])
    posts, right, total, others = {page_key(each["page"]): each for each in truth}, 0.0, 0, 0
    for row in rows:
        post = posts.get(page_key(row["page"] or ""))
        if not post or not credit("article", "headline", post["values"]["headline"], row["headline"]):
            others += 1
            if errors:
                print(f"no post {row['page']} {row['headline']!r} on {row['seenOn']}", file=sys.stderr)
            continue
        del posts[page_key(post["page"])]
        for name in sorted(post["values"].keys() - {"headline"}):
            earned = credit("article", name, post["values"][name], row[name]) if row[name] else 0
            right, total = right + earned, total + 1 + bool(row[name])
            if errors and earned < 0.9:
                print(name, post["page"], f"{post['values'][name]!r:.80} {row[name]!r:.80}", file=sys.stderr)
    found = len(truth) - len(posts)
    return {"found": found / len(truth), "clean": found / max(1, found + others), "values": 2 * right / max(1, total)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("dataset", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--ontology", default="articles")
    parser.add_argument("--bare", action="store_true", help="take all markup out first")
    parser.add_argument("--errors", action="store_true", help="list those of the sites that are not set aside")
    args = parser.parse_args()
    if not (args.folder / "truth.jsonl").exists():
        make(args.dataset, args.folder)
    with tempfile.TemporaryDirectory() as scratch:
        warc, store = Path(scratch, "pages.warc"), Path(scratch, "store")
        write_warc(warc, list(read_pages(args.folder)), args.bare)
        ontocrawl("ingest", warc, "--ontology", args.ontology, "--store", store)
        rows, truth = export("items", store), read_truth(args.folder)
    figures = {}
    for site in sorted({each["site"] for each in truth}):
        own = [row for row in rows if row["seenOn"].startswith(f"http://{site}.example/")]
        figures[site] = score([each for each in truth if each["site"] == site], own, args)
    for is_aside in (False, True):
        group = [each for site, each in figures.items() if is_set_aside(site) == is_aside]
        means = {name: round(mean(each[name] for each in group), 3) for name in group[0]}
        print(json.dumps({"set_aside": is_aside, "sites": len(group), **means}))


if __name__ == "__main__":
    main()
