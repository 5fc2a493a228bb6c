"""Generated book catalogues that only a search form reaches. They refuse empty queries and show at most 100 hits.

Words, authors, publishers and subjects are drawn with Zipf's frequencies. All of it is nonsense made of syllables.
"""

import random
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from html import escape
from itertools import accumulate
from urllib.parse import urlencode

from stdnum import ean

CAP = 100
SUBJECTS = "Fiction History Science Travel Poetry Drama Cookery Art Music Law Religion Sport Nature Business".split()  # noqa: SIM905
FORMATS = ["Paperback", "Hardcover", "Audiobook"]
_PATTERNS = ["{} {}", "The {}", "The {} {}", "The {} of {}", "{} and {}", "A {} {} {}", "{}", "{} {} in the {}"]
_BOX = '<label>{} <input name="{}"></label>'
_FIELDS = "".join(_BOX.format(label, label.lower()) for label in ("Title", "Author", "Publisher"))

Book = Mapping[str, str]


def _menu(label: str, options: Sequence[str], first: str = '<option value="">Any') -> str:
    return f'<label>{label} <select name="{label.lower()}">{first}<option>{"<option>".join(options)}</select></label>'


FORMS = {
    "one box": '<input name="q" placeholder="Title, author or ISBN">',
    "titles only": _BOX.format("Book title", "title"),
    "fielded": _FIELDS + _BOX.format("ISBN", "isbn"),
    "search by": _menu("By", ["Title", "Author", "ISBN"], "") + '<input name="words">',
    "box and menu": _BOX.format("Keywords", "q") + _menu("Subject", SUBJECTS),
    "menus": _FIELDS + _menu("Subject", SUBJECTS) + _menu("Format", FORMATS),
    "price range": _BOX.format("Book title", "title") + _BOX.format("Price from", "min") + _BOX.format("to", "max"),
}


@dataclass(frozen=True)
class Design:
    form: str
    page_size: int
    matching: str = "words"
    """`words` or `substrings`."""
    order: str = "title"
    """`title`, `stock` (the same for every query), or `relevance` (another for each)."""


def generate(size: int, seed: int) -> list[Book]:
    chance = random.Random(seed)

    def names(count: int, syllables: int) -> list[str]:
        made: dict[str, None] = {}
        while len(made) < count:
            parts = (chance.choice("bcdfghklmnprstvw") + chance.choice("aeiou") for _ in range(syllables))
            made["".join(parts).title() + chance.choice(["", "n", "r", "s", "l"])] = None
        return [*made]

    def zipf(population: Sequence[str], count: int, offset: float) -> list[str]:
        weights = accumulate(1 / (rank + offset) for rank in range(1, len(population) + 1))
        return chance.choices(population, cum_weights=[*weights], k=count)

    given, family = zipf(names(400, 2), size // 2, 3), zipf(names(3000, 3), size // 2, 20)
    authors = zipf([*map(" ".join, zip(given, family, strict=True))], size, 15)
    houses = zipf([f"{name} {chance.choice(['Press', 'Books', 'House'])}" for name in names(120, 3)], size, 2)
    words, subjects, formats = iter(zipf(names(6000, 3), 3 * size, 8)), zipf(SUBJECTS, size, 1), zipf(FORMATS, size, 0)
    return [
        {
            "title": chance.choice(_PATTERNS).format(next(words), next(words), next(words)),
            "author": authors[number],
            "publisher": houses[number],
            "subject": subjects[number],
            "format": formats[number],
            "price": f"{int(chance.lognormvariate(2.7, 0.6)) + 1}.{chance.choice(['99', '95', '50', '00'])}",
            "isbn": (digits := f"9781999{number:05}") + ean.calc_check_digit(digits),
        }
        for number in range(size)
    ]


@cache
def _words(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", text.lower()))


class Catalogue:
    def __init__(self, design: Design, books: Sequence[Book]) -> None:
        self.design = design
        self.books = sorted(books, key=lambda book: book["title"]) if design.order == "title" else books
        self.shown: set[str] = set()
        """The ISBNs that result pages have held."""
        self._found: dict[str, list[Book]] = {}

    def home(self) -> str:
        form = f'<form action="/search">{FORMS[self.design.form]}<button>Search books</button></form>'
        return _page(f"<h1>Bookshop</h1><p>Find any book in our catalogue by its title or author.</p>{form}")

    def hits(self, query: Mapping[str, str]) -> list[Book] | None:
        """None for an empty query."""
        asked = {name: value.strip() for name, value in query.items() if value.strip() and name not in ("page", "by")}
        if "words" in asked:
            asked[query["by"].lower()] = asked.pop("words")
        if (key := str(asked)) not in self._found:
            found = [book for book in self.books if all(self._holds(book, *each) for each in asked.items())]
            if self.design.order == "relevance":
                random.Random(key).shuffle(found)
            self._found[key] = found[:CAP]
        return self._found[key] if asked else None

    def results(self, query: Mapping[str, str]) -> str:
        if (hits := self.hits(query)) is None:
            return _page("<p>Please enter something to search for.</p>")
        number = int(query.get("page", 1))
        end = number * self.design.page_size
        books = hits[end - self.design.page_size : end]
        self.shown.update(book["isbn"] for book in books)
        more = f'<a href="?{escape(urlencode({**query, "page": number + 1}))}">Next</a>' if hits[end:] else ""
        return _page(
            f"<h1>Search results</h1><ul>{''.join(map(card, books))}</ul>{more}" if books else "No books found"
        )

    def _holds(self, book: Book, name: str, value: str) -> bool:
        if name in ("min", "max"):
            return float(book["price"]) >= float(value) if name == "min" else float(book["price"]) <= float(value)
        text = " ".join(book[key] for key in ("title", "author", "isbn")) if name == "q" else book[name]
        return value.lower() in text.lower() if self.design.matching == "substrings" else _words(value) <= _words(text)


def card(book: Book) -> str:
    text = {key: escape(value) for key, value in book.items()}
    return (
        '<li class="book"><h3><a href="/book/{isbn}">{title}</a></h3><p class="author">by {author}</p>'
        '<p>Publisher: {publisher}</p><p>ISBN: {isbn}</p><p class="price">${price}</p></li>'
    ).format_map(text)


def _page(main: str) -> str:
    return f'<!doctype html><html lang="en"><title>Bookshop</title><a href="/">Home</a><main>{main}</main>'
