"""A page's visible text as a flat list of text nodes, with the elements around them as ranges of that list.

Walking a tree from Python is slow, so it is done once, and all later questions are about positions in lists.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from turbohtml import Element, Text

GLUED, SPACE, LINE = range(3)
"""What lies between a text node and the one before it."""

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
CELLS = frozenset({"td", "th"})
BLOCKS = HEADINGS | CELLS | {
    "address", "article", "aside", "blockquote", "br", "caption", "center", "dd", "details", "div", "dl", "dt",
    "fieldset", "figcaption", "figure", "footer", "form", "header", "hr", "legend", "li", "main", "nav", "ol", "p",
    "pre", "section", "summary", "table", "tr", "ul",
}  # fmt: skip
_WIDGETS = frozenset({"img", "input", "select", "textarea"})
_TEXTLESS = _WIDGETS | {
    "br", "datalist", "head", "hr", "iframe", "noscript", "object", "rp", "rt", "script", "style", "svg", "template",
    "title", "xmp",
}  # fmt: skip
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x9f\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
_HIDING_STYLE = re.compile(r"display:\s*none|visibility:\s*hidden", re.IGNORECASE)


def tidy(text: str) -> str:
    """The text with single spaces and composed accents, and without direction marks or control characters."""
    if not text.isprintable():
        text = _INVISIBLE.sub("", text)
    return unicodedata.normalize("NFC", " ".join(text.split()))


@dataclass(slots=True, eq=False)
class Box:
    """An element, with the half-open range of the text nodes inside it."""

    element: Element
    tag: str
    parent: "Box | None"
    link: Element | None
    """The innermost `a` that it is or lies in."""
    start: int
    end: int
    children: "list[Box]"
    """Those that hold text."""

    def outwards(self) -> Iterator["Box"]:
        """This box, then each that holds it."""
        box: Box | None = self
        while box:
            yield box
            box = box.parent

    @property
    def is_hidden(self) -> bool:
        """True if the element's own attributes hide it."""
        style = self.element.attr("style")
        return self.element.attr("hidden") is not None or bool(style and _HIDING_STYLE.search(style))


class Layout:
    """The text nodes under an element, numbered in document order."""

    def __init__(
        self, root: Element, widgets: frozenset[str] = _WIDGETS, skipped: Iterable[Element] = (), split_pre: bool = True
    ) -> None:
        """`widgets` are the tags that are listed as widgets, and whose text is not read. Nor is that in `skipped`.

        With `split_pre`, each line of preformatted text is a text node on a line of its own, as a browser shows it.
        """
        self._skipped, self._split_pre = frozenset(skipped), split_pre
        self._widget_tags, self._textless = widgets, _TEXTLESS | widgets
        self.root = Box(root, root.tag, None, root.closest("a"), 0, 0, [])
        self.texts: list[str] = []
        self.parents: list[Box] = []
        self.gaps: list[int] = []
        """What lies before each text node, and a last LINE after them all."""
        self.boxes: list[Box] = []
        """Those below the root that hold text, in document order."""
        self.widgets: list[Box] = []
        """Images and form controls in document order. Their `start` and `end` are the number of the next text node."""
        self._read(self.root, LINE, root.tag == "pre")
        self.root.end = len(self.texts)
        self.gaps.append(LINE)

    def _read(self, parent: Box, gap: int, in_pre: bool) -> int:
        """The one pass over all nodes. It is not split up, because each call would be paid for every node."""
        texts = self.texts
        for node in parent.element:
            if type(node) is Text:
                data = node.data
                if in_pre and self._split_pre:
                    gap = self._read_lines(parent, gap, data)
                    continue
                text = data.strip()
                if text and not (text.isascii() and text.isprintable() and "  " not in text):
                    text = tidy(text)
                if text:
                    texts.append(text)
                    self.parents.append(parent)
                    self.gaps.append(gap or data[0].isspace())
                    gap = data[-1].isspace()
                elif not gap:
                    gap = SPACE
            elif type(node) is Element:
                tag = node.tag
                is_block = tag in BLOCKS
                if tag not in self._textless and not (is_block and node in self._skipped):
                    box = Box(node, tag, parent, node if tag == "a" else parent.link, len(texts), 0, [])
                    self.boxes.append(box)
                    gap = self._read(box, LINE if is_block else gap, in_pre or tag == "pre")
                    box.end = len(texts)
                    if box.start == box.end:
                        self.boxes.pop()
                    else:
                        parent.children.append(box)
                elif tag in self._widget_tags:
                    self.widgets.append(Box(node, tag, parent, parent.link, len(texts), len(texts), []))
                    gap = gap or SPACE
                if is_block:
                    gap = LINE
        return gap

    def _read_lines(self, parent: Box, gap: int, data: str) -> int:
        for number, line in enumerate(data.split("\n")):
            gap = LINE if number else gap or line[:1].isspace()
            if text := tidy(line):
                self.texts.append(text)
                self.parents.append(parent)
                self.gaps.append(gap)
                gap = line[-1].isspace()
        return gap

    def text(self, start: int, end: int) -> str:
        """The text nodes from `start` up to `end`, as one line."""
        if end == start + 1:
            return self.texts[start]
        return "".join([" " + self.texts[at] if self.gaps[at] else self.texts[at] for at in range(start, end)]).lstrip()

    def lines(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        """The range of each line among these text nodes."""
        for at in range(start + 1, end + 1):
            if at == end or self.gaps[at] == LINE:
                yield start, at
                start = at

    def line_start(self, at: int, most: int) -> int:
        """The first text node on this one's line, at most `most` back."""
        start = at
        while self.gaps[start] < LINE and at - start < most:
            start -= 1
        return start

    def line_end(self, at: int, most: int) -> int:
        """The text node after the last on this one's line, at most `most` on."""
        end = at + 1
        while self.gaps[end] < LINE and end - at < most:
            end += 1
        return end

    def holder(self, start: int, end: int) -> Box:
        """The innermost box that holds all these text nodes."""
        box = self.parents[start]
        while box.end < end and box.parent:
            box = box.parent
        return box

    def opener(self, at: int) -> Box:
        """The outermost box below the root that begins with this text node, or else its parent."""
        box = self.parents[at]
        while box.parent and box.parent.parent and box.parent.start == at:
            box = box.parent
        return box
