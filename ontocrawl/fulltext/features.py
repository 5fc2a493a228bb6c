"""The features that tell a line of a page's main text from one of its surroundings, for each stage of the model."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice

from ontocrawl.extraction.dom import HEADINGS, Box
from ontocrawl.fulltext.lines import PageLines, Sums
from ontocrawl.text.tokens import split_humps, words

_NAMING = ("class", "id", "role", "itemprop")
_SENTENCE_END = re.compile(r"[.!?।؟][\"”’)]?(?: |$)|[。！？]")
_FEW_WORDS = 6
_LEVELS = 4
_MAX_ANCESTORS = 40
_MAX_NAMES = 300


def named_features(page: PageLines) -> Iterator[list[str]]:
    """For each line: what its elements are called, its shape, and the words of a short line or of its heading."""
    around: dict[Box | None, frozenset[str]] = {page.layout.root: frozenset()}
    for box in page.layout.boxes:
        # A wrapper of the whole page is named for what the page has, as in "has-sidebar".
        is_wrapper = page.sizes.share(*page.span(box)) > 0.85
        outer = around[box.parent]
        around[box] = outer if is_wrapper or len(outer) > _MAX_NAMES else outer | _names_of(box)
    heading: list[str] = []
    for line in page.lines:
        own = words(line.text) if line.size < 100 else ()
        short = own if len(own) <= _FEW_WORDS else own[:2]
        if line.block.tag in HEADINGS:
            heading = [f"under {word}" for word in short if not word.isdigit()]
        size, linked = line.size.bit_length(), round(2 * line.linked / line.size)
        shape = [f"size {size} linked {linked}", f"block {line.block.tag} linked {linked}"]
        said = [f"says {'0' if word.isdigit() else word}" for word in short]
        yield [*around[page.layout.holder(line.start, line.end)], *shape, *said, *heading]


class NumericFeatures:
    """For each line: measures of itself, of its place, of the elements around it and of the page.

    `first` is each line's probability by the first stage. Times its size, that is how much "likely" text it has.
    """

    def __init__(self, page: PageLines, first: Sequence[float]) -> None:
        self._page = page
        self._first = first
        self._likely = Sums([line.size * chance for line, chance in zip(page.lines, first, strict=True)])
        self._title = _title_line(page)
        self._main = _readability_span(page)
        self._copies: dict[str, list[int]] = defaultdict(list)
        self._styles = [_style(line.block) for line in page.lines]
        self._in_style: dict[object, float] = defaultdict(float)
        for at, line in enumerate(page.lines):
            self._copies[line.text].append(at)
            self._in_style[self._styles[at]] += self._likely.of(at, at + 1)
        # The body is the lines in the style that has the most likely text.
        self._body_style = max(self._in_style, key=self._in_style.__getitem__)
        self._body = [at for at, style in enumerate(self._styles) if style == self._body_style]
        self._body_span = page.span(page.layout.holder(page.lines[self._body[0]].start, page.lines[self._body[-1]].end))

    def __iter__(self) -> Iterator[list[float]]:
        of_page = self._of_page()
        around = {block: self._of_elements(block) for block in {line.block for line in self._page.lines}}
        for at, line in enumerate(self._page.lines):
            yield [*self._of_line(at), *self._of_place(at), *around[line.block], *of_page]

    def _of_line(self, at: int) -> list[float]:
        line = self._page.lines[at]
        return [
            self._first[at],
            line.size,
            line.linked / line.size,
            len(_SENTENCE_END.findall(line.text)),
            line.text.endswith(("…", "...")),
            line.block.tag in HEADINGS,
            len(self._copies[line.text]),
            self._copies[line.text][0] < at,
            self._in_style[self._styles[at]] / (self._in_style[self._body_style] or 1),
        ]

    def _of_place(self, at: int) -> list[float]:
        page, title, body = self._page, self._title, self._body
        return [
            page.sizes.share(0, at),
            page.prose.share(0, at),
            self._likely.share(0, at),
            *(self._chance(at + start, at + end) for start, end in ((-1, 0), (1, 2), (-5, 0), (1, 6))),
            at - title,
            self._chance(min(at, title), max(at, title) + 1),
            self._main[0] <= at < self._main[1],
            max(0, at + 1 - self._main[1]),
            self._body_span[0] <= at < self._body_span[1],
            max(0, body[0] - at),
            max(0, at - body[-1]),
            page.linked.of(min(at, body[-1]), max(at, body[-1])),
        ]

    def _of_elements(self, block: Box) -> list[float]:
        """Of the nearest elements that each hold at least twice as many lines as the one before."""
        page, spans, least = self._page, [], 2
        for start, end in map(page.span, islice(block.outwards(), _MAX_ANCESTORS)):
            if end - start >= least:
                spans.append((start, end))
                least = 2 * (end - start)
        measures: list[float] = []
        for start, end in [*spans, *[(0, len(page.lines))] * _LEVELS][:_LEVELS]:
            size = page.sizes.of(start, end)
            measures += [end - start, size / (end - start), page.linked.of(start, end) / size]
            measures += [self._chance(start, end), self._likely.share(start, end), start <= self._title < end]
        return measures

    def _of_page(self) -> list[float]:
        page, likely = self._page, self._likely
        kind = page.document.select_one("meta[property='og:type']")
        return [
            page.sizes.total,
            likely.total,
            *(part.total / page.sizes.total for part in (page.linked, page.prose, likely)),
            likely.share(*self._main),
            page.prose.share(*self._main),
            self._in_style[self._body_style] / (likely.total or 1),
            page.prose.share(self._body[0], self._body[-1] + 1),
            bool(kind and kind.attr("content") == "article"),
        ]

    def _chance(self, start: int, end: int) -> float:
        """The first stage's mean probability over these lines."""
        start, end = max(0, start), min(len(self._first), end)
        return self._likely.of(start, end) / (self._page.sizes.of(start, end) or 1)


def _title_line(page: PageLines) -> int:
    """The heading that shares the most words with the page's `<title>`, an `h1` before others."""
    element = page.document.select_one("title")
    title = set(words(element.text[:300])) if element else set()
    fits = {
        at: len(title.intersection(words(line.text[:300]))) + 3 * (line.block.tag == "h1")
        for at, line in enumerate(page.lines)
        if line.block.tag in ("h1", "h2")
    }
    return max(fits, key=fits.__getitem__, default=0)


def _readability_span(page: PageLines) -> tuple[int, int]:
    """The lines of the element that turbohtml takes for the content, by Readability's rules."""
    main = page.document.main_content()
    box = next((box for box in (page.layout.root, *page.layout.boxes) if box.element == main), None)
    return page.span(box) if box else (0, 0)


def _style(block: Box) -> object:
    """The tag and class of a block and of its parent, which the paragraphs of one text share."""
    return tuple((box.tag, box.element.attr("class")) for box in islice(block.outwards(), 2))


def _names_of(box: Box) -> set[str]:
    attribute = box.element.attr
    names = {f"in {box.tag}", *_name_words(" ".join(filter(None, map(attribute, _NAMING)))[:200])}
    if box.is_hidden or attribute("aria-hidden") == "true":
        names.add("hidden")
    return names


@lru_cache(maxsize=20_000)
def _name_words(names: str) -> tuple[str, ...]:
    return tuple(f"named {word}" for word in words(split_humps(names)) if len(word) > 1 and not word.isdigit())
