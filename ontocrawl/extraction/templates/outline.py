"""A page as spans of text, each described by features that its like on other pages of the template will share.

A feature is a string whose first word is its kind: `in .price` (inside an element of that class), `is <h1>`,
`after list price` (the text before it). Features are worked out only for the spans that are asked about.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple

from ontocrawl.extraction.dom import BLOCKS, CELLS, HEADINGS, LINE, Box, Layout, tidy
from ontocrawl.extraction.page import Page
from ontocrawl.extraction.values import PageLocale
from ontocrawl.memo import Memo, characters
from ontocrawl.text.tokens import words

SOURCE = "#text"
"""In place of an attribute's name: the text of a `title` or `script` element."""

PIECE = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d]+|\S")
"""A number, a word or a sign."""

_NAMING = ("itemprop", "property", "name", "role", "data-testid", "data-test", "data-cy", "data-qa")
_KEY_WORDS = 6
_LONG_LINE = 40
_GAPS = ("", " ", "\n")
_DIGITS = re.compile(r"\d+")
_WHOLE_PAGE = frozenset({"html", "body"})


class Span(NamedTuple):
    """The text nodes of an element, a line or one node; or, with `attribute`, that attribute of the element."""

    start: int
    end: int
    box: Box
    attribute: str = ""

    def overlaps(self, other: "Span") -> bool:
        return self == other or (self.start < other.end and other.start < self.end and not self.attribute)


def _key(text: str) -> str:
    found = words(text[:200])
    return " ".join("0" if word.isdigit() else word for word in found[:_KEY_WORDS]) + " …" * (len(found) > _KEY_WORDS)


@lru_cache(maxsize=1024)
def marker(text: str) -> re.Pattern[str]:
    """What finds a fixed text beside a value, such as "Total:" or "city / 0", whatever its numbers and spaces."""
    parts = [r"\d[\d.,]*+" if part[0].isdigit() else re.escape(part) for part in PIECE.findall(text)]
    opening = r"(?<![^\W\d])" if text[:1].isascii() and text[:1].islower() else r"(?<!\d)" * text[:1].isdigit()
    return re.compile(opening + r"\s*".join(parts), re.IGNORECASE)


def _tokens(parts: tuple[str, ...]) -> tuple[str, ...]:
    tag, classes, identifier, *named = parts
    if tag in _WHOLE_PAGE:
        return ()
    tokens = [f".{name}" for name in classes.split()] + [f"#{identifier}"] * bool(identifier)
    tokens += [f"[{name}={value}]" for name, value in zip(_NAMING, named, strict=False) if value]
    return (f"<{tag}>", *dict.fromkeys(_DIGITS.sub("0", token[:80]) for token in tokens))


key = Memo(_key, 1_000_000).__getitem__
"""What texts that are the same label share: their first words, with 0 for each number."""
_TOKENS = Memo(_tokens, 1_000_000, characters)


class Outline:
    """One page, indexed for locators."""

    def __init__(self, page: Page, layout: Layout, locale: PageLocale) -> None:
        self.page = page
        self.layout = layout
        self.locale = locale
        self._paths: dict[Box | None, frozenset[str]] = {None: frozenset()}
        self._features: dict[Span, frozenset[str]] = {}
        self._tokens: dict[Box, tuple[str, ...]] = {}

    @cached_property
    def keys(self) -> list[str]:
        return list(map(key, self.layout.texts))

    @cached_property
    def text(self) -> str:
        """All visible text, with a newline between lines."""
        return "".join(self._pieces)

    @cached_property
    def _pieces(self) -> list[str]:
        return [_GAPS[gap] + text for gap, text in zip(self.layout.gaps, self.layout.texts, strict=False)]

    @cached_property
    def offsets(self) -> list[int]:
        """Where each text node begins in `text`, counting the space before it, and where the last one ends."""
        return [0, *accumulate(map(len, self._pieces))]

    @cached_property
    def lines(self) -> list[Span]:
        return [self.span(*line) for line in self.layout.lines(0, len(self.layout.texts))]

    @cached_property
    def boxes_by_token(self) -> dict[str, list[Box]]:
        index = defaultdict(list)
        for box in self.layout.boxes:
            for token in self.tokens(box):
                index[token].append(box)
        return dict(index)

    @cached_property
    def nodes_by_key(self) -> dict[str, list[int]]:
        index = defaultdict(list)
        for at, text in enumerate(self.keys):
            if text:
                index[text].append(at)
        return dict(index)

    @cached_property
    def _worded(self) -> list[int]:
        return [at for at, text in enumerate(self.keys) if text]

    @cached_property
    def _headings(self) -> list[Box]:
        return [box for box in self.layout.boxes if box.tag in HEADINGS]

    @cached_property
    def _unseen(self) -> list[Box]:
        elements = self.page.document.select("head title, meta[content], script:not([src])")
        return [Box(element, element.tag, None, None, 0, 0, []) for element in elements]

    def tokens(self, box: Box) -> tuple[str, ...]:
        """An element's signature: its tag, classes, id and naming attributes. Numbers in them are masked."""
        if (tokens := self._tokens.get(box)) is None:
            attribute = box.element.attr
            parts: tuple[str, ...] = (box.tag, attribute("class") or "", attribute("id") or "")
            if len(box.element.attrs) > bool(parts[1]) + bool(parts[2]):
                parts += tuple([attribute(name) or "" for name in _NAMING])
            tokens = self._tokens[box] = _TOKENS[parts]
        return tokens

    def span(self, start: int, end: int) -> Span:
        return Span(start, end, self.layout.holder(start, end))

    def span_at(self, first: int, last: int) -> Span:
        """The smallest span that holds these characters of `text`."""
        start, end = bisect_right(self.offsets, first) - 1, bisect_left(self.offsets, last)
        return next((span for span in self.spans_from(start) if span.end >= end), None) or self.around(start, end)

    def around(self, start: int, end: int) -> Span:
        """The line or element that holds these text nodes, whichever is smaller."""
        line, box = self.line_of(start), self.layout.holder(start, end)
        return (
            line if end <= line.end and line.end - line.start < box.end - box.start else Span(box.start, box.end, box)
        )

    def line_of(self, at: int) -> Span:
        count = len(self.layout.texts)
        return self.span(self.layout.line_start(at, count), self.layout.line_end(at, count))

    def spans_from(self, at: int) -> list[Span]:
        """The spans that begin with this text node, shortest first."""
        ends = {at + 1}
        for box in self.layout.parents[at].outwards():
            if box.start < at:
                break
            ends.add(box.end)
        if self.layout.gaps[at] == LINE:
            ends.add(self.layout.line_end(at, len(self.layout.texts)))
        return [self.span(at, end) for end in sorted(ends)]

    def attribute_spans(self, attribute: str) -> Iterator[Span]:
        for box in (*self.layout.boxes, *self.layout.widgets, *self._unseen):
            if box.tag in ("title", "script") if attribute == SOURCE else box.element.attr(attribute):
                yield Span(box.start, box.end, box, attribute)

    def text_of(self, span: Span) -> str:
        if span.attribute:
            return tidy(
                span.box.element.text if span.attribute == SOURCE else span.box.element.attr(span.attribute) or ""
            )
        return self.text[self.offsets[span.start] : self.offsets[span.end]].strip()

    def offset_of(self, span: Span) -> int:
        """Where a span's own text begins in `text`."""
        return self.offsets[span.start] + bool(self.layout.gaps[span.start])

    def before(self, at: int) -> int | None:
        """The last text node with a word in it before this one."""
        rank = bisect_left(self._worded, at)
        return self._worded[rank - 1] if rank else None

    def onwards(self, at: int) -> int | None:
        """The first text node with a word in it from this one on."""
        rank = bisect_left(self._worded, at)
        return self._worded[rank] if rank < len(self._worded) else None

    def path(self, box: Box | None) -> frozenset[str]:
        """The `in` features of everything inside an element."""
        unknown = []
        while box not in self._paths:
            assert box
            unknown.append(box)
            box = box.parent
        path = self._paths[box]
        for inner in reversed(unknown):
            path = self._paths[inner] = path.union([f"in {token}" for token in self.tokens(inner)])
        return path

    def own_boxes(self, span: Span) -> list[Box]:
        """The elements that hold this span and nothing else, innermost first."""
        if span.attribute:
            return [span.box]
        return [box for box in span.box.outwards() if box.start == span.start and box.end == span.end]

    def features(self, span: Span) -> frozenset[str]:
        if span not in self._features:
            self._features[span] = self.path(span.box).union(self._structure(span), self._neighbours(span))
        return self._features[span]

    def _structure(self, span: Span) -> Iterator[str]:
        own = self.own_boxes(span)
        yield from (f"is {token}" for box in own for token in self.tokens(box))
        blocks = [box.tag for box in (own[-1] if own else span.box).outwards() if box.tag in BLOCKS]
        yield f"block {''.join(blocks[:1])}"
        yield f"blocks {' '.join(blocks[:3])}"
        yield f"path {' '.join(blocks)}"
        if (cell := next((box for box in span.box.outwards() if box.tag in CELLS), None)) and cell.parent:
            yield f"cell {cell.parent.children.index(cell) if cell.end > cell.start else ''}"
        if span.box.parent:
            gaps = self.layout.gaps
            yield "opens line" if gaps[span.start] == LINE else "opens inline"
            yield "closes line" if gaps[span.end] == LINE else "closes inline"

    def _neighbours(self, span: Span) -> Iterator[str]:
        if not span.box.parent:
            return
        if (previous := self.before(span.start)) is not None:
            yield f"after {self.keys[previous]}"
            if (earlier := self.before(previous)) is not None:
                yield f"near {self.keys[earlier]}"
        if (following := self.onwards(span.end)) is not None:
            yield f"before {self.keys[following]}"
        if rank := bisect_right(self._headings, span.start, key=lambda heading: heading.end):
            yield f"under {self.keys[self._headings[rank - 1].start]}"
        yield from self._table_labels(span)

    def _table_labels(self, span: Span) -> Iterator[str]:
        cell = next((box for box in span.box.outwards() if box.tag in CELLS), None)
        if not (cell and (row := cell.parent) and row.parent):
            return
        if row.start < cell.start:
            yield f"row {self.keys[row.start]}"
        table = row.parent if row.parent.tag == "table" else row.parent.parent or row.parent
        top = next((box for box in self.layout.parents[table.start].outwards() if box.tag == "tr"), row)
        if top is not row and len(top.children) == len(row.children) > 1:
            yield f"column {self.keys[top.children[row.children.index(cell)].start]}"

    def nodes_with(self, feature: str) -> Iterable[int] | None:
        """The text nodes with which a span that has the feature may begin. None if there is no quick way to tell."""
        kind, _, name = feature.partition(" ")
        if kind == "is":
            return [box.start for box in self.boxes_by_token.get(name, ())]
        if kind == "in":
            return {at for box in self.boxes_by_token.get(name, ()) for at in range(box.start, box.end)}
        if kind == "after":
            last = len(self.keys) - 1
            labels = self.nodes_by_key.get(name, ())
            return [at for label in labels for at in range(label + 1, (self.onwards(label + 1) or last) + 1)]
        if kind == "has":
            nodes = (bisect_right(self.offsets, found.start()) - 1 for found in marker(name).finditer(self.text))
            return {at for node in nodes for at in range(self.layout.line_start(node, _LONG_LINE), node + 1)}
        return None
