"""A page's visible text as lines, which are the units that are judged to be main text or not."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from turbohtml import Document, Element

from ontocrawl.extraction.dom import BLOCKS, Box, Layout

_PROSE_BYTES = 60


@dataclass(slots=True)
class TextLine:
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


class Sums:
    """A number for each line, summed over any range of lines in one step."""

    def __init__(self, values: Sequence[float]) -> None:
        self._before = list(accumulate(values, initial=0))
        self.total = self._before[-1]

    def of(self, start: int, end: int) -> float:
        return self._before[end] - self._before[start]

    def share(self, start: int, end: int) -> float:
        return (self._before[end] - self._before[start]) / (self.total or 1)


class PageLines:
    """The lines of a document, and how much text, link text and prose each range of them has."""

    def __init__(self, document: Document) -> None:
        document.strip_tags("noscript")  # Some forums give their whole text only there.
        self.document = document
        self.layout = layout = Layout(document.select_one("body") or Element("body"), split_pre=False)
        self.lines = [_line(layout, start, end) for start, end in layout.lines(0, len(layout.texts))]
        self.sizes = Sums([line.size for line in self.lines])
        self.linked = Sums([line.linked for line in self.lines])
        self.prose = Sums([line.size if line.size - 2 * line.linked > _PROSE_BYTES else 0 for line in self.lines])
        self._line_of = [number for number, line in enumerate(self.lines) for _ in range(line.start, line.end)]

    def span(self, box: Box) -> tuple[int, int]:
        """The range of the lines that a box touches."""
        return self._line_of[box.start], self._line_of[box.end - 1] + 1


def _line(layout: Layout, start: int, end: int) -> TextLine:
    block = layout.holder(start, end)
    while block.tag not in BLOCKS and block.parent:
        block = block.parent
    text = layout.text(start, end)
    linked = sum(len(layout.texts[at].encode()) for at in range(start, end) if layout.parents[at].link is not None)
    return TextLine(start, end, text, block, len(text.encode()), linked)
