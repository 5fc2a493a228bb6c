"""Splits a page into lines of text, and measures what tells a line of its main text from one of its surroundings."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

from turbohtml import Document, Element

from ontocrawl.extraction.dom import BLOCKS, HEADINGS, Box, Layout
from ontocrawl.text.tokens import split_humps, words

_NAMING = ("class", "id", "role", "itemprop")
_SENTENCE_END = re.compile(r"[.!?。！？।؟][\"”’)]?(?: |$)|[。！？]")
_PROSE_BYTES = 60
_FEW_WORDS = 6
_LEVELS = 4


@dataclass(slots=True)
class Line:
    """The text between two line breaks or block boundaries."""

    start: int
    end: int
    """Its range among the layout's text nodes."""
    text: str
    block: Box
    """The innermost block element that holds it."""
    size: int
    """In UTF-8 bytes, which are nearer than characters to the same for every script."""
    linked: int
    """How many of those are in links."""


class PageLines:
    """The lines of one page, and their features: named ones for the first stage, and numbers for the second."""

    def __init__(self, document: Document) -> None:
        self.layout = layout = Layout(document.select_one("body") or Element("body"))
        self.lines = [_line(layout, start, end) for start, end in layout.lines(0, len(layout.texts))]
        self._document = document
        self._line_of = [number for number, line in enumerate(self.lines) for _ in range(line.start, line.end)]
        self._sizes = _sums([line.size for line in self.lines])
        self._linked = _sums([line.linked for line in self.lines])
        self._prose = _sums([line.size if _is_prose(line) else 0 for line in self.lines])

    def names(self) -> Iterator[list[str]]:
        """For each line: what its elements are called, its shape, and the words of a short line or of its heading."""
        around: dict[Box | None, frozenset[str]] = {None: frozenset(), self.layout.root: frozenset()}
        for box in self.layout.boxes:
            # A wrapper of the whole page is named for what the page has, as in "has-sidebar".
            is_wrapper = _between(self._sizes, *self._span(box)) > 0.85 * self._sizes[-1]
            around[box] = around[box.parent] if is_wrapper else around[box.parent] | _names_of(box)
        heading: list[str] = []
        for line in self.lines:
            own = words(line.text)[: _FEW_WORDS + 1] if line.size < 100 else ()
            short = own if len(own) <= _FEW_WORDS else own[:2]
            if line.block.tag in HEADINGS:
                heading = [f"under {word}" for word in short if not word.isdigit()]
            size, linked = line.size.bit_length(), round(2 * line.linked / line.size)
            shape = [f"size {size} linked {linked}", f"block {line.block.tag} linked {linked}"]
            said = [f"says {'0' if word.isdigit() else word}" for word in short]
            yield [*around[self.layout.holder(line.start, line.end)], *shape, *said, *heading]

    def numbers(self, first: Sequence[float]) -> Iterator[list[float]]:
        """For each line: its own measures, those of the elements around it, and the page's.

        `first` is each line's probability by the first stage.
        """
        lines, count, total = self.lines, len(self.lines), self._sizes[-1]
        likely = _sums([line.size * chance for line, chance in zip(lines, first, strict=True)])
        repeats, seen = Counter(line.text for line in lines), set()
        title, (main_start, main_end) = self._title_line(), self._library_span()
        page = [total, self._linked[-1] / total, self._prose[-1] / total, likely[-1], likely[-1] / total]

        def share(start: int, end: int) -> float:
            start, end = max(0, start), min(count, end)
            return _between(likely, start, end) / (_between(self._sizes, start, end) or 1)

        def measures(start: int, end: int) -> list[float]:
            size = _between(self._sizes, start, end)
            return [
                size / (end - start),
                end - start,
                _between(self._linked, start, end) / size,
                share(start, end),
                _between(likely, start, end) / (likely[-1] or 1),
                start <= title < end,
            ]

        outer: dict[Box, list[float]] = {}
        for at, line in enumerate(lines):
            if line.block not in outer:
                outer[line.block] = [number for span in self._spans_around(line.block) for number in measures(*span)]
            yield [
                first[at],
                line.size,
                line.linked / line.size,
                len(_SENTENCE_END.findall(line.text)),
                line.block.tag in HEADINGS,
                repeats[line.text],
                line.text in seen,
                at - title,
                main_start <= at < main_end,
                likely[at] / (likely[-1] or 1),
                self._prose[at] / (self._prose[-1] or 1),
                self._sizes[at] / total,
                share(min(at, title), max(at, title) + 1),
                share(at - 1, at),
                share(at + 1, at + 2),
                share(at - 5, at),
                share(at + 1, at + 6),
                *outer[line.block],
                *page,
                _between(likely, main_start, main_end) / (likely[-1] or 1),
            ]
            seen.add(line.text)

    def _span(self, box: Box) -> tuple[int, int]:
        """The range of the lines that a box touches."""
        return self._line_of[box.start], self._line_of[box.end - 1] + 1

    def _spans_around(self, block: Box) -> list[tuple[int, int]]:
        """The nearest elements that each hold at least twice as many lines as the one before."""
        spans, least = [], 2
        for box in block.outwards():
            start, end = self._span(box)
            if end - start >= least:
                spans.append((start, end))
                least = 2 * (end - start)
                if len(spans) == _LEVELS:
                    break
        return spans + [(0, len(self.lines))] * (_LEVELS - len(spans))

    def _title_line(self) -> int:
        """The heading that shares the most words with the page's `<title>`, an `h1` before others."""
        element = self._document.select_one("title")
        title = set(words(element.text[:300])) if element else set()
        fits = {
            at: len(title.intersection(words(line.text[:300]))) + 3 * (line.block.tag == "h1")
            for at, line in enumerate(self.lines)
            if line.block.tag in ("h1", "h2")
        }
        return max(fits, key=fits.__getitem__, default=0)

    def _library_span(self) -> tuple[int, int]:
        """The lines of the element that turbohtml takes for the content, by Readability's rules."""
        main = self._document.main_content()
        box = next((box for box in (self.layout.root, *self.layout.boxes) if box.element == main), None)
        return self._span(box) if box else (0, 0)


def _line(layout: Layout, start: int, end: int) -> Line:
    block = layout.holder(start, end)
    while block.tag not in BLOCKS and block.parent:
        block = block.parent
    text = layout.text(start, end)
    linked = sum(len(layout.texts[at].encode()) for at in range(start, end) if layout.parents[at].link is not None)
    return Line(start, end, text, block, len(text.encode()), linked)


def _is_prose(line: Line) -> bool:
    return line.size - 2 * line.linked > _PROSE_BYTES


def _names_of(box: Box) -> set[str]:
    attribute = box.element.attr
    names = {f"in {box.tag}", *_name_words(" ".join(filter(None, map(attribute, _NAMING)))[:200])}
    if box.is_hidden or attribute("aria-hidden") == "true":
        names.add("hidden")
    return names


@lru_cache(maxsize=20_000)
def _name_words(names: str) -> tuple[str, ...]:
    return tuple(f"named {word}" for word in words(split_humps(names)) if len(word) > 1 and not word.isdigit())


def _sums(values: Sequence[float]) -> list[float]:
    return list(accumulate(values, initial=0))


def _between(sums: list[float], start: int, end: int) -> float:
    return sums[end] - sums[start]
