"""Small bookshops to search, each on a server of its own."""

import secrets
import shutil
from dataclasses import dataclass
from html import escape
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import parse_qsl, urlencode

import pytest

from benchmarks.catalogue import card
from ontocrawl.api.deepweb import search

BOOKS = [
    {"title": title, "author": author, "publisher": "Lantern Classics", "price": price, "isbn": isbn}
    for title, author, price, isbn in [
        ("Emma", "Jane Austen", "5.50", "9781999970093"),
        ("Mansfield Park", "Jane Austen", "12.00", "9781999960940"),
        ("Persuasion", "Jane Austen", "7.25", "9781999907297"),
        ("Pride and Prejudice", "Jane Austen", "8.00", "9781999949693"),
        ("Sense and Sensibility", "Jane Austen", "21.00", "9781999960889"),
        ("Moby-Dick", "Herman Melville", "9.00", "9781999947415"),
        ("Frankenstein", "Mary Shelley", "6.00", "9781999942649"),
    ]
]
AUSTEN = [book["title"] for book in BOOKS[:5]]
FIELDS = "".join(f'<p><label>{label} <input name="{label.lower()}"></label>' for label in ("Title", "Author", "ISBN"))
RENDER = {"render": "auto", "no_sandbox": True}
needs_chromium = pytest.mark.skipif(
    not (find_spec("playwright") and any(map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))),
    reason="Chromium is not installed",
)


@dataclass
class World:
    """Some sites by name, and the store that they were crawled into."""

    sites: dict
    store: Path
    tokens: list = None
    findings: object = None
    seen: dict = None

    def name(self, site):
        return self.sites[site].url("").removeprefix("http://")

    def answer(self, site):
        (answer,) = (each for each in self.findings.answers if each.site == self.name(site))
        return answer

    def titles(self, site):
        return [row["title"] for row in self.findings.records if row["site"] == self.name(site)]

    def ask(self, *terms, sites=(), **options):
        return search(
            terms, store=self.store, sites=map(self.name, sites), retries=0, workers=1, **{"delay": 0} | options
        )


def page(main):
    return f'<!doctype html><html lang="en"><title>Bookshop</title><main><h1>Books by every author</h1>{main}</main>'


def form(inside=FIELDS, attributes="", button="<button>Search</button>"):
    return f'<form action="/search" {attributes}>{inside}{button}</form>'


def cards(books):
    return f"<ul>{''.join(map(card, books))}</ul>"


def own_page(book):
    stated = "<h1>{title}</h1><p>by {author}<p>Publisher: {publisher}<p>ISBN: {isbn}<p>Price: ${price}".format_map(book)
    return f'<!doctype html><html lang="en"><title>{book["title"]}</title><main>{stated}</main>'


def own_pages():
    return {f"/book/{book['isbn']}": own_page(book) for book in BOOKS}


def asked(seen):
    return seen.query | dict(parse_qsl(seen.body.decode()))


def matching(query):
    words = " ".join(query.get(name, "") for name in ("title", "author", "isbn", "q")).lower().split()
    return [book for book in BOOKS if words and all(word in " ".join(book.values()).lower() for word in words)]


def results(seen, more=lambda query: f'<a href="/search?{escape(urlencode(query))}">Next</a>'):
    """Three books a page."""
    query = asked(seen)
    number, found = int(query.get("page", 1)), matching(query)
    following = more({**query, "page": number + 1}) if found[3 * number :] else ""
    return page(cards(found[3 * number - 3 : 3 * number]) + following)


def shop(home=None, search=results):
    return {"/": page(home or form()), "/search": search}


def signed_shop(issued, *, repeats_form=False):
    """Each request needs a token that has not been used. `issued` collects them all."""
    unused = set()

    def token():
        issued.append(f"a1{secrets.token_hex(8)}")
        unused.add(issued[-1])
        return issued[-1]

    def search(seen):
        if seen.query.get("k") not in unused:
            return page("This form has expired.")
        unused.remove(seen.query["k"])
        found = results(seen, lambda query: f'<a href="?{escape(urlencode(query | {"k": token()}))}">2</a>')
        return found + signed() if repeats_form else found

    def signed():
        return form(f'<input type=hidden name=shelf value=all><input type=hidden name=k value="{token()}">{FIELDS}')

    return {"/": lambda seen: page(signed()), "/search": search}


def posting_shop():
    """Its next page is a button, too."""

    def button(query):
        kept = "".join(f'<input type="hidden" name="{name}" value="{value}">' for name, value in query.items())
        return form(kept, 'method="post"', "<button>Next &raquo;</button>")

    return shop(form(attributes='method="post"'), lambda seen: results(seen, button)) | own_pages()
