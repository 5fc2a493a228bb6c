"""A page's visible text as a sequence of runs, each of which knows its box and what parts it from the last."""

import re
import unicodedata
from collections.abc import Container, Iterator
from dataclasses import dataclass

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
_TEXTLESS = _UNSEEN | _CONTROLS | {"br", "hr", "img"}
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x9f\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]")


def tidy(text: str) -> str:
    """Single spaces, composed accents, and no direction marks or control characters."""
    if not text.isprintable():
        text = _INVISIBLE.sub("", text)
    return unicodedata.normalize("NFC", " ".join(text.split()))


def next_element(element: Element) -> Element | None:
    return next((node for node in element.next_siblings if isinstance(node, Element)), None)


@dataclass(slots=True, eq=False)
class Box:
    """An element with the half-open range of the runs inside it, which is empty for those above a layout's root."""

    element: Element
    tag: str
    parent: "Box | None"
    link: Element | None
    """The innermost `a` that it is or lies in."""
    start: int = 0
    end: int = 0
    classes: str = ""
    id: str = ""

    def outwards(self) -> Iterator["Box"]:
        """This box, then each that holds it."""
        box: Box | None = self
        while box:
            yield box
            box = box.parent


class Layout:
    """Runs are numbered in document order."""

    def __init__(self, root: Element) -> None:
        self.root = _framed(root)
        self.texts: list[str] = []
        self.parents: list[Box] = []
        self.gaps: list[int] = []
        self._boxes: list[Box] = []
        """Those below the root that hold text, in document order."""
        self._read(self.root, LINE)
        self.root.end = len(self.texts)
        self.gaps.append(LINE)
        self.box_of = {box.element: box for box in (self.root, *self._boxes)}
        self.named = self._read_names()
        """Boxes with their class names and ids. Inner ones come before those that hold them."""

    def _read(self, parent: Box, gap: int) -> int:
        """The one pass over all nodes, which is why it is not split into smaller calls."""
        texts = self.texts
        for node in parent.element:
            if type(node) is Text:
                data = node.data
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
                least = LINE if tag in _BLOCKS else GLUED  # The gap on either side of it. `max` is slow.
                if gap < least:
                    gap = least
                if tag not in _TEXTLESS:
                    box = Box(node, tag, parent, node if tag == "a" else parent.link, len(texts))
                    self._boxes.append(box)
                    gap = self._read(box, gap)
                    if gap < least:
                        gap = least
                    box.end = len(texts)
                    if box.start == box.end:
                        self._boxes.pop()
                elif tag in _CONTROLS and node.attr("type") != "hidden":
                    gap = CONTROL
        return gap

    def _read_names(self) -> list[tuple[Box, str]]:
        named = []
        tested = set(self.root.element.select("[data-testid], [data-test]"))
        for box in reversed(self._boxes):
            if name := box.element.attr("class"):
                box.classes = name
                named.append((box, name))
            if name := box.element.attr("id"):
                box.id = name
                named.append((box, name))
            if tested and box.element in tested:
                named += [(box, name) for name in map(box.element.attr, ("data-testid", "data-test")) if name]
        return named

    def tagged(self, tags: Container[str]) -> list[Box]:
        return [box for box in self._boxes if box.tag in tags]

    def span(self, element: Element | None) -> tuple[int, int]:
        box = element and self.box_of.get(element)
        return (box.start, box.end) if box else (0, 0)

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

    def line_around(self, at: int, most: int) -> slice:
        """The runs on this run's line, at most `most` to either side."""
        start = at
        while self.gaps[start] < LINE and at - start < most:
            start -= 1
        return slice(start, self.line_end(at, most))

    def holder(self, start: int, end: int) -> Box:
        """The innermost box that holds all these runs."""
        box = self.parents[start]
        while box.end < end and box.parent:
            box = box.parent
        return box

    def opener(self, at: int) -> Box:
        """The outermost box that begins with this run, or else its parent."""
        box = self.parents[at]
        while box.parent and box.parent.start == at < box.parent.end:
            box = box.parent
        return box

    def link(self, at: int) -> Element | None:
        return self.parents[at].link

    def closest(self, at: int, selector: str) -> Element | None:
        return self.parents[at].element.closest(selector)


def _framed(element: Element) -> Box:
    """An empty box for an element, inside one for each that holds it."""
    parent = _framed(element.parent) if isinstance(element.parent, Element) else None
    names = element.attr("class") or "", element.attr("id") or ""
    return Box(element, element.tag, parent, element.closest("a"), 0, 0, *names)
