"""The shape of a URL, such as `shop.example/catalogue/*/reviews?page=#`: what the URLs of one kind of page share."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from sys import intern

from ontocrawl.web import urls

_PIECE = re.compile(r"([/:]|\.(?=[a-z]{2,5}$))([^/:]*?)(?=[/:]|\.[a-z]{2,5}$|$)")
"""A path segment, a wiki's namespace or a file's extension, with the sign before it."""
_WORD = re.compile(r"\D{0,24}")
_DIGITS = re.compile(r"\d+")
_MOST_PIECES = 12
_MOST_SHAPES = 300
_MOST_WORDS = 200
_ALWAYS_FIXED = 20
"""A word that this many URLs have in one place is no page's own name."""


@dataclass(slots=True)
class UrlShapes:
    """The shapes of one site's URLs.

    A word is part of the shape if it recurs in its place at least as often as that place has words. So of
    `/wiki/Emma?do=history`, "wiki" and "history" stay, while "Emma", one of hundreds, becomes `*`.
    """

    _words: dict[str, Counter[str]] = field(default_factory=dict)
    _shapes: set[str] = field(default_factory=set)

    def count(self, url: str) -> None:
        """Call it once for each URL, and for all the new links of a page before asking for their shapes."""
        for place, _, word in _pieces(url):
            if _WORD.fullmatch(word) and len(self._words) < 2 * _MOST_WORDS:
                words = self._words.get(place) or self._words.setdefault(place, Counter())
                if len(words) < _MOST_WORDS or word in words:
                    words[word] += 1

    def of(self, url: str) -> str:
        site = urls.authority(url)
        shape = site + "".join([sign + self._general(place, word) for place, sign, word in _pieces(url)])
        # Filters combine without end, so past a limit the query is left out, and then the path.
        if len(self._shapes) >= _MOST_SHAPES and shape not in self._shapes and "?" in shape:
            shape = shape.partition("?")[0] + "?*"
        if len(self._shapes) >= 2 * _MOST_SHAPES and shape not in self._shapes:
            shape = f"{site}/**"
        self._shapes.add(shape := intern(shape))
        return shape

    def _general(self, place: str, word: str) -> str:
        words = self._words.get(place)
        if words and words[word] >= min(len(words), _ALWAYS_FIXED):
            return word
        return "#" if word.isdigit() else "*"


def _pieces(url: str) -> Iterator[tuple[str, str, str]]:
    """Each piece of the path and each parameter: a name for its place, what is written before it, and its word."""
    path, _, query = urls.target(url).partition("?")
    pieces = _PIECE.findall(path.rstrip("/") or "/")[:_MOST_PIECES]
    signs = "".join([sign for sign, _ in pieces])
    for index, (sign, word) in enumerate(pieces):
        yield f"{index}{signs}", sign, word
    for index, pair in enumerate(sorted(query.split("&")[:_MOST_PIECES]) if query else ()):
        name, equals, value = pair.partition("=")
        name, value = (_DIGITS.sub("#", name[:30]), value.partition(":")[0]) if equals else ("", name)
        yield name, f"{'&' if index else '?'}{name}{equals}", value
