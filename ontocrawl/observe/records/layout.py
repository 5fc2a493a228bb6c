"""A page's visible text as a sequence of runs, each of which knows its element and what parts it from the last."""

import re
import unicodedata
from collections.abc import Iterator

from turbohtml import Element, Text

GLUED, SPACE, LINE, CONTROL = range(4)
"""What lies between a run and the one before it."""

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
CELLS = frozenset({"td", "th"})
_BLOCKS = HEADINGS | CELLS | frozenset(
    "address article aside blockquote br caption center dd details div dl dt fieldset figcaption figure footer form "
    "header hr legend li main nav ol p pre section summary table tr ul".split()
)  # fmt: skip
_UNSEEN = frozenset({"script", "style", "noscript", "template", "svg", "iframe", "title", "datalist", "rt", "xmp"})
_CONTROLS = frozenset({"input", "select", "textarea"})
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x9f\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]")


def tidy(text: str) -> str:
    """Single spaces, composed accents, and no direction marks or control characters."""
    if not text.isprintable():
        text = _INVISIBLE.sub("", text)
    return unicodedata.normalize("NFC", " ".join(text.split()))


def ancestors(element: Element) -> Iterator[Element]:
    """The element, then each that holds it."""
    node: object = element
    while isinstance(node, Element):
        yield node
        node = node.parent


class Layout:
    """Runs are numbered in document order; a span is the half-open range of the runs inside an element."""

    def __init__(self, root: Element) -> None:
        self.texts: list[str] = []
        self.parents: list[Element] = []
        self.gaps: list[int] = []
        self.spans: dict[Element, tuple[int, int]] = {}
        self.named: list[tuple[Element, str]] = []
        """The elements that hold text, with their class names and ids. Inner ones come first."""
        self.root = root
        self._read(self.root, LINE)
        self.spans[self.root] = 0, len(self.texts)
        self.gaps.append(LINE)

    def _read(self, element: Element, gap: int) -> int:
        """The one pass over all nodes, which is why it is not split into smaller calls."""
        texts = self.texts
        for node in element:
            if type(node) is Text:
                data = node.data
                text = data.strip()
                if text and (not text.isascii() or "  " in text or not text.isprintable()):
                    text = tidy(text)
                if text:
                    texts.append(text)
                    self.parents.append(element)
                    self.gaps.append(gap or data[0].isspace())
                    gap = data[-1].isspace()
                else:
                    gap = gap or SPACE
            elif type(node) is Element and (tag := node.tag) not in _UNSEEN:
                start = len(texts)
                if tag in _CONTROLS:
                    gap = gap if node.attr("type") == "hidden" else CONTROL
                elif tag in _BLOCKS:
                    gap = max(self._read(node, max(gap, LINE)), LINE)
                else:
                    gap = self._read(node, gap)
                self.spans[node] = start, len(texts)
                if start < len(texts):
                    for name in (node.attr("class"), node.attr("id"), node.attr("data-testid")):
                        if name:
                            self.named.append((node, name))
        return gap

    def span(self, element: Element) -> tuple[int, int]:
        return self.spans.get(element, (0, 0))

    def text(self, start: int, end: int) -> str:
        if end == start + 1:
            return self.texts[start]
        return "".join([" " + self.texts[at] if self.gaps[at] else self.texts[at] for at in range(start, end)]).lstrip()

    def line_end(self, at: int, most: int) -> int:
        """The run after the last one on this run's line, at most `most` runs on."""
        end = at + 1
        while self.gaps[end] < LINE and end - at < most:
            end += 1
        return end

    def holder(self, start: int, end: int) -> Element:
        """The innermost element that holds all these runs."""
        return next(each for each in ancestors(self.parents[start]) if self.span(each)[1] >= end)

    def opener(self, at: int) -> Element:
        """The outermost element that begins with this run, or else its parent."""
        element = self.parents[at]
        for each in ancestors(element):
            if each not in self.spans or self.spans[each][0] != at:
                break
            element = each
        return element

    def link(self, at: int) -> Element | None:
        return self.parents[at].closest("a")
