"""Count the deep-web entries that a budget buys: `entries.py DATA [--seed N] [--delay SECONDS] [--budget N]`.

The web is generated: 100 sites of about 60 pages, a quarter of them about books. Each site has one real search form
from DATA/form-domains, one or two links from its home page, and prose from DATA/wiki on its subject. Sites of every
subject name that link in the same ways, some of which say nothing. Each site links to a few others, half of them on
its own subject. The crawl starts on three sites that are not about books, and the server counts what it fetches.
"""

import argparse
import json
import random
import re
import tempfile
import time
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from common import ontocrawl, read_pages, read_truth
from testweb import TestWeb
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

SUBJECTS = {
    "books": ("Language_and_literature.Novels", "Language_and_literature.Literature", "People.Writers"),
    "automobiles": ("Design_and_Technology.Road", "Design_and_Technology.Engineering"),
    "movies": ("Everyday_life.Films", "People.Actors"),
    "musicrecords": ("Music",),
    "travel": ("Geography.European", "Design_and_Technology.Air"),
    "jobs": ("Business_Studies",),
}
SITES = {subject: 25 if subject == "books" else 15 for subject in SUBJECTS}
WAYS_IN = {
    "Advanced search": "advanced",
    "More search options": "options",
    "Search": "search",
    "Search our stock": "stock",
    "Looking for something?": "form",
    "Start here": "start",
    "<img src=/button.gif>": "q",
}
CHORES = ["About us", "Contact", "Privacy policy", "Log in", "Gift cards", "News", "Our team", "Press"]
CRAWLS = {
    "breadth_first": ["--strategy", "breadth-first"],
    "goal_pages": ["--goal", "pages"],
    "goal_entries": ["--goal", "entries"],
}
Article = tuple[str, str]


def read_articles(wiki: Path) -> dict[str, list[Article]]:
    """Titles and openings, by subject."""
    subjects = {row["page"]: row["subjects"] for row in read_truth(wiki)}
    articles: dict[str, list[Article]] = {subject: [] for subject in SUBJECTS}
    for url, _, body in read_pages(wiki):
        for subject, prefixes in SUBJECTS.items():
            if any(each.startswith(prefixes) for each in subjects[url]):
                title, _, text = re.sub("<[^>]*>", "", body.decode().partition("</title>")[2]).partition("\n")
                articles[subject].append((title, text[:2000]))
    return articles


def read_forms(dataset: Path) -> dict[str, list[str]]:
    subjects = {row["page"]: row["forms"][0]["domain"] for row in read_truth(dataset)}
    forms: dict[str, list[str]] = {subject: [] for subject in SUBJECTS}
    for url, _, body in read_pages(dataset):
        forms[subjects[url]].append(body.decode().partition("</title>")[2])
    return forms


def listed(links: dict[str, str]) -> str:
    return "<ul>" + "".join(f'<li><a href="{href}">{text}</a>' for href, text in links.items()) + "</ul>"


def site_pages(chance: random.Random, articles: list[Article], form: str, friends: list[str]) -> dict[str, str]:
    """A site's pages by path. The form's comes last."""
    items = {f"/item/{number}": chance.choice(articles) for number in range(48)}
    shelves = {f"/list/{number}": list(items)[number::6] for number in range(6)}
    anchor, name = chance.choice(list(WAYS_IN.items()))
    way_in, is_deep = {f"/{name}": anchor}, chance.random() < 0.3
    chores = {f"/info/{number}": text for number, text in enumerate(CHORES)}
    menu = [*chores.items(), ("/links", "Links"), *({} if is_deep else way_in).items()]
    menu += [(path, f"Department {path[-1]}") for path in shelves]
    navigation = f"<nav>{listed(dict(chance.sample(menu, len(menu))))}</nav>"
    featured = {path: items[path][0] for path in chance.sample(list(items), 5)}
    bodies = {"/": f"<p>{chance.choice(articles)[1][:600]}{listed(featured | dict.fromkeys(friends[:2], 'Partner'))}"}
    bodies |= {path: f"<h1>{text}</h1><p>Write to us about {text}." for path, text in chores.items()}
    bodies |= {path: f"<h1>{title}</h1><p>{text}" for path, (title, text) in items.items()}
    for path, shelf in shelves.items():
        bodies[path] = "".join(f'<p><a href="{item}">{items[item][0]}</a> {items[item][1][:150]}' for item in shelf)
        bodies[path] += listed(way_in) if is_deep else ""
    bodies["/links"] = listed({friend: friend.split("/")[2] for friend in friends})
    bodies[f"/{name}"] = form
    return {path: f"<!doctype html><title>{path}</title>{navigation}{body}" for path, body in bodies.items()}


def make_sites(data: Path, seed: int) -> Iterator[tuple[str, str, dict[str, str]]]:
    """Each site's subject, home page and pages."""
    chance, articles, forms = random.Random(seed), read_articles(data / "wiki"), read_forms(data / "form-domains")
    subjects = [subject for subject, count in SITES.items() for _ in range(count)]
    homes = {
        f"http://site{number}.example/": each for number, each in enumerate(chance.sample(subjects, len(subjects)))
    }
    for home, subject in homes.items():
        alike = [other for other in homes if homes[other] == subject]
        friends = chance.sample(chance.sample(alike, 3) + chance.sample(list(homes), 3), 6)
        form = forms[subject].pop(chance.randrange(len(forms[subject])))
        yield subject, home, site_pages(chance, articles[subject], form, friends)


def write_web(data: Path, seed: int, folder: Path) -> tuple[list[str], set[str]]:
    """The seeds, and the pages with a search form for books."""
    seeds, entries = [], set()
    with (folder / "pages.warc.gz").open("wb") as file:
        writer = WARCWriter(file)
        for subject, home, pages in make_sites(data, seed):
            if subject == "books":
                entries.add(home + list(pages)[-1][1:])
            else:
                seeds.append(home)
            for path, html in pages.items():
                headers = StatusAndHeaders("200 OK", [("Content-Type", "text/html; charset=utf-8")], "HTTP/1.1")
                body = BytesIO(html.encode())
                writer.write_record(writer.create_warc_record(home + path[1:], "response", body, http_headers=headers))
    return seeds[:3], entries


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--delay", type=float, default=0)
    parser.add_argument("--budget", type=int, default=300)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        seeds, entries = write_web(args.data, args.seed, Path(scratch))
        web = TestWeb(Path(scratch))
        book_sites = {entry.split("/")[2] for entry in entries}
        for name, options in CRAWLS.items():
            web.hits.clear()
            started = time.monotonic()
            limits = ["--max-pages", args.budget, "--delay", args.delay, "--store", Path(scratch, name)]
            ontocrawl("run", *(web.urls[seed] for seed in seeds), *limits, *options)
            found, sites = len(entries & set(web.hits)), [url.split("/")[2] for url in web.hits]
            figures = {"entries": found, "of": len(entries), "entries_per_page": round(found / len(sites), 4)}
            on_topic = round(sum(site in book_sites for site in sites) / len(sites), 2)
            spread = {"sites": len(set(sites)), "on_book_sites": on_topic, "seconds": round(time.monotonic() - started)}
            print(name, json.dumps(figures | spread))


if __name__ == "__main__":
    main()
