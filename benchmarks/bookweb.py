"""A made-up web of bookshops, as large as is asked for, written as a WARC file. The same on each call."""

import random
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

from stdnum import ean

from ontocrawl.web.archive.archive import Archive
from ontocrawl.web.messages import Response, timestamp

PAGES_A_SITE = 200
_LISTINGS, _ARTICLES, _ON_A_LISTING = 10, 48, 12
_EDITIONS = 15_000
_SYLLABLES = ["ka", "lor", "men", "tis", "ra", "bel", "don", "vi", "sha", "mur", "en", "pol", "ti", "gar", "os"]
_GENRES = ["fiction", "poetry", "biography", "history", "science fiction", "romance", "mystery", "fantasy"]
_SEARCH = '<form action="/search"><input name="q" placeholder="Title, author or ISBN"><button>Search</button></form>'
_ADVANCED = "".join(f'<p><label>{name} <input name="{name}"></label>' for name in ("Title", "Author", "ISBN"))
_LOGIN = '<label>Email <input name="email"></label><label>Password <input type="password" name="password"></label>'


def write_web(folder: Path, pages: int) -> None:
    """Sites take turns, as in a crawl, at ten pages a second."""
    sites = [_site(number) for number in range(max(1, pages // PAGES_A_SITE))]
    start = datetime(2026, 1, 1, tzinfo=UTC)
    with closing(Archive(folder)) as archive:
        for number, (url, html) in enumerate(page for turn in zip(*sites, strict=True) for page in turn):
            headers, when = (("Content-Type", "text/html; charset=utf-8"),), start + timedelta(seconds=number / 10)
            archive.append(Response(url, 200, headers, html.encode(), fetched_at=timestamp(when)))


def _site(number: int) -> Iterator[tuple[str, str]]:
    """Each shop has listings, a page for each book, articles on other things, an advanced search and a login."""
    chance, home = random.Random(number), f"https://shop{number}.test"
    stock = [_edition(each) for each in chance.sample(range(_EDITIONS), PAGES_A_SITE - _LISTINGS - _ARTICLES - 2)]
    for book in stock:
        book["price"] = f"${chance.randint(400, 3000) / 100:.2f}"
    paths = [f"/shelf/{each}" for each in range(_LISTINGS)] + [f"/news/{each}" for each in range(10)]
    menu = "".join(f'<a href="{path}">{_words(chance, 1)}</a> ' for path in [*paths, "/advanced", "/login"])

    def page(path: str, title: str, body: str) -> tuple[str, str]:
        head = f'<!doctype html><html lang="en"><title>{title} | Shop {number}</title>'
        return home + path, f"{head}<nav>{menu}{_SEARCH}</nav><main><h1>{title}</h1>{body}</main>"

    yield page("/advanced", "Advanced search", f'<form action="/find">{_ADVANCED}<button>Search</button></form>')
    yield page("/login", "Log in", f'<form method="post">{_LOGIN}<button>Log in</button></form>')
    rest = [page(f"/book/{book['isbn']}", book["title"], _detail(book, chance)) for book in stock]
    rest += [
        page(f"/shelf/{each}", "Books", _listing(chance.sample(stock, _ON_A_LISTING))) for each in range(_LISTINGS)
    ]
    rest += [page(f"/news/{each}", _words(chance, 4), f"<p>{_words(chance, 200)}.") for each in range(_ARTICLES)]
    chance.shuffle(rest)
    yield from rest


def _edition(number: int) -> dict[str, str]:
    chance, digits = random.Random(f"edition {number}"), f"9781999{number:05}"
    return {
        "title": _words(chance, 3).title(),
        "author": _words(chance, 2).title(),
        "publisher": f"{_words(chance, 1).title()} Press",
        "year": str(chance.randint(1950, 2025)),
        "genre": chance.choice(_GENRES),
        "isbn": digits + ean.calc_check_digit(digits),
    }


def _detail(book: dict[str, str], chance: random.Random) -> str:
    facts = {"Publisher": book["publisher"], "Published": book["year"], "ISBN": book["isbn"], "Format": "Paperback"}
    return (
        f'<p class="author">by {book["author"]}</p><p class="price">{book["price"]}</p>'
        f"<dl>{''.join(f'<dt>{label}<dd>{value}' for label, value in facts.items())}</dl>"
        f"<p>A book of {book['genre']} by a much-loved author. {_words(chance, 60)}."
    )


def _listing(books: list[dict[str, str]]) -> str:
    item = (
        '<li class="book"><h3><a href="/book/{isbn}">{title}</a></h3>'
        '<p class="author">by {author}</p><p class="price">{price}</p></li>'
    )
    return f"<ul>{''.join(item.format(**book) for book in books)}</ul>"


def _words(chance: random.Random, count: int) -> str:
    return " ".join("".join(chance.choices(_SYLLABLES, k=chance.randint(2, 3))) for _ in range(count))
