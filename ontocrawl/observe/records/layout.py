"""A page's visible text as a sequence of runs, each of which knows its element and what parts it from the last."""

import re
import unicodedata
from collections.abc import Iterator

from turbohtml import Element, Text

GLUED, SPACE, LINE, CONTROL = range(4)
"""What lies between a run and the one before it."""

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
CELLS = frozenset({"td", "th"})
_BLOCKS = HEADINGS | CELLS | {
    "address", "article", "aside", "blockquote", "br", "caption", "center", "dd", "details", "div", "dl", "dt",
    "fieldset", "figcaption", "figure", "footer", "form", "header", "hr", "legend", "li", "main", "nav", "ol", "p",
    "pre", "section", "summary", "table", "tr", "ul",
}  # fmt: skip
_UNSEEN = frozenset({"script", "style", "noscript", "template", "svg", "iframe", "title", "datalist", "rt", "xmp"})
_CONTROLS = frozenset({"input", "select", "textarea"})
_NOT_TEXT = _UNSEEN | _CONTROLS
_NAMING_ATTRIBUTES = ("class", "id", "data-testid", "data-test")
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


def next_element(element: Element) -> Element | None:
    return next((node for node in element.next_siblings if isinstance(node, Element)), None)


class Layout:
    """Runs are numbered in document order; a span is the half-open range of the runs inside an element."""

    def __init__(self, root: Element) -> None:
        self.root = root
        self.texts: list[str] = []
        self.parents: list[Element] = []
        self.gaps: list[int] = []
        self.spans: dict[Element, tuple[int, int]] = {}
        """Of the elements that hold text."""
        self._read(root, LINE)
        self.spans[root] = 0, len(self.texts)
        self.gaps.append(LINE)
        named = [
            each for each in reversed(root.select("[class], [id], [data-testid], [data-test]")) if each in self.spans
        ]
        self.named = [(each, name) for each in named for name in map(each.attr, _NAMING_ATTRIBUTES) if name]
        """Elements with their class names and ids. Inner ones come before those that hold them."""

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
                elif not gap:
                    gap = SPACE
            elif type(node) is Element:
                start, tag = len(texts), node.tag
                if tag in _BLOCKS:
                    gap = CONTROL if self._read(node, gap if gap > LINE else LINE) > LINE else LINE
                elif tag not in _NOT_TEXT:
                    gap = self._read(node, gap)
                elif tag in _CONTROLS and node.attr("type") != "hidden":
                    gap = CONTROL
                if start < len(texts):
                    self.spans[node] = start, len(texts)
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

    def line_around(self, at: int, most: int) -> range:
        """The runs on this run's line, at most `most` to either side."""
        start = at
        while self.gaps[start] < LINE and at - start < most:
            start -= 1
        return range(start, self.line_end(at, most))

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
