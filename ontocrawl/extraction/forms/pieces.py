"""The controls of a form and the texts around them, in reading order, each with its line and its table cell."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from heapq import merge
from itertools import islice
from typing import NamedTuple

from turbohtml import Element, Node, Text

from ontocrawl.extraction.dom import BLOCKS, CELLS, HEADINGS, LINE, Box, Layout, tidy
from ontocrawl.extraction.forms.controls import Control
from ontocrawl.extraction.forms.words import WordGroups, words_of_name

_BREAKS = frozenset({"br", "hr"})
_WIDGETS = _BREAKS | {"img", "input", "select", "textarea", "button"}
_UNREAD = _WIDGETS | {"script", "style", "template", "svg", "iframe", "noscript", "head"}
_CAPTIONS = HEADINGS | {"legend", "caption", "summary"}
_MARKS = frozenset({"unseen", "help", "caption"})
_NEAR = 20
"""How many text nodes before and after a control are read."""
_LONG_TEXT = 500
_LEAD_NODES = 14
_LEAD_LEVELS = 3


class PieceRole(StrEnum):
    """What a piece is, as its markup says."""

    TEXT = "text"
    LINK = "link"
    HEADING = "heading"
    LABEL = "label"
    IMAGE = "image"
    CONTROL = "control"
    BUTTON = "button"


class Cell(NamedTuple):
    """A place in a table."""

    table: Node | None
    row: int
    column: int


@dataclass(slots=True)
class Piece:
    """A control, or a stretch of text in one style. It grows as its text nodes are met."""

    role: PieceRole
    text: str
    line: int
    cell: Cell | None
    holder: Node
    """The nearest node above it that holds a control."""
    label: Element | None = None
    """The `<label>` that it lies in."""
    marks: frozenset[str] = frozenset()
    """What the class names around it say: `unseen`, `help` or `caption`."""
    control: Control | None = None

    def is_beside(self, other: "Piece") -> bool:
        """True if the two stand on one line, or in one row of a table."""
        if self.line == other.line or not self.cell or not other.cell:
            return self.line == other.line
        return self.cell != other.cell and self.cell[:2] == other.cell[:2]


class _Style(NamedTuple):
    """What the elements around a text node make of it."""

    role: PieceRole
    block: Box
    holder: Node
    cell: Cell | None = None
    label: Element | None = None
    marks: frozenset[str] = frozenset()
    is_hidden: bool = False


def read_pieces(scope: Element, controls: Iterable[Control], groups: WordGroups) -> list[Piece]:
    """The visible ones of these controls and the text near them, within an element that holds them all."""
    return _PieceReader(scope, controls, groups).read()


class _PieceReader:
    def __init__(self, scope: Element, controls: Iterable[Control], groups: WordGroups) -> None:
        self._layout, self._groups = Layout(scope, _WIDGETS), groups
        self._controls = {control.element: control for control in controls if control.type != "hidden"}
        self._shown = [box for box in self._layout.widgets if box.element in self._controls]
        self._holders: set[Box] = set()
        for widget in self._shown:
            for box in widget.outwards():
                if box in self._holders:
                    break
                self._holders.add(box)
        root = self._layout.root
        self._styles = {root: _Style(PieceRole.TEXT, root, scope, label=scope if scope.tag == "label" else None)}
        self._cells: dict[Element, Cell] = {}
        self._pieces: list[Piece] = []
        self._line, self._block = 0, root

    def read(self) -> list[Piece]:
        layout, starts = self._layout, [box.start for box in self._shown] or [0]
        texts = ((at, None) for at in range(len(layout.texts)))
        for at, widget in merge(((box.start, box) for box in layout.widgets), texts, key=lambda each: each[0]):
            nearest = bisect_left(starts, at - _NEAR)
            if nearest == len(starts) or starts[nearest] > at + _NEAR or (widget and widget.tag in _BREAKS):
                self._line += 1
            elif widget:
                self._add_widget(widget)
            else:
                self._add_text(at)
        return [piece for piece in self._pieces if piece.control or any(map(str.isalnum, piece.text))]

    def _add_widget(self, widget: Box) -> None:
        style = self._style(widget.parent or widget)
        if control := self._controls.get(widget.element):
            self._add(PieceRole.CONTROL if control.fillable else PieceRole.BUTTON, "", style, control)
        elif widget.tag == "img" and not style.is_hidden:
            self._add(PieceRole.IMAGE, tidy(widget.element.attr("alt") or ""), style)

    def _add_text(self, at: int) -> None:
        text, gap, style = self._layout.texts[at], self._layout.gaps[at], self._style(self._layout.parents[at])
        if style.is_hidden:
            return
        last = self._pieces[-1] if self._pieces and gap < LINE else None
        # A node after a colon, or a longer one in brackets, is the next label or a remark.
        if (
            last
            and (last.line, last.role, last.label, last.marks) == (self._line, style.role, style.label, style.marks)
            and len(last.text) < _LONG_TEXT
            and not last.text.endswith(":")
            and not (is_remark(text) and text.count(" ") > 1)
        ):
            last.text += " " * gap + text
        else:
            self._add(style.role, text, style)

    def _add(self, role: PieceRole, text: str, style: _Style, control: Control | None = None) -> None:
        self._line, self._block = self._line + (style.block is not self._block), style.block
        self._pieces.append(Piece(role, text, self._line, style.cell, style.holder, style.label, style.marks, control))

    def _style(self, box: Box) -> _Style:
        if box not in self._styles:
            self._styles[box] = self._inner_style(box, self._style(box.parent or box))
        return self._styles[box]

    def _inner_style(self, box: Box, outer: _Style) -> _Style:
        element, tag = box.element, box.tag
        role, block, holder, cell, label, marks, is_hidden = outer
        if box in self._holders:
            holder = element
        else:
            # Hidden text is mostly an error message in waiting, but a hidden label is meant for screen readers.
            is_hidden = is_hidden or (box.is_hidden and tag != "label")
            marks |= _MARKS & self._groups.find(words_of_name((element.attr("class") or "")[:200]))
        if tag in CELLS:
            cell = self._cell(element)
        elif tag in BLOCKS:
            block, role = box, PieceRole.HEADING if tag in _CAPTIONS and role is PieceRole.TEXT else role
        elif tag == "label":
            label, role = element, PieceRole.LABEL
        elif tag == "a" and role is not PieceRole.HEADING and box not in self._holders and "href" in element.attrs:
            role = PieceRole.LINK
        return _Style(role, block, holder, cell, label, marks, is_hidden)

    def _cell(self, element: Element) -> Cell | None:
        if element not in self._cells and (table := element.closest("table")):
            rows = (row for row in table.iter_elements("tr") if row.closest("table") == table)
            for number, row in enumerate(rows):
                column = 0
                for cell in (each for each in row if isinstance(each, Element) and each.tag in CELLS):
                    self._cells[cell], span = Cell(table, number, column), cell.attr("colspan") or ""
                    column += int(span) if len(span) < 3 and span.isdecimal() else 1
        return self._cells.get(element)


def is_remark(text: str) -> bool:
    return text.startswith(("(", "[", "（"))


def lead_in(scope: Node) -> list[Piece]:
    """The few short texts just before a form, nearest last: its heading, or a label that stands outside it."""
    pieces: list[Piece] = []
    for node in islice(_before(scope), _LEAD_NODES):
        element = node if type(node) is Element else None
        if element and (element.tag == "form" or element.select_one("form, input, select, script, style")):
            break
        text = tidy(node.text) if type(node) is Text or (element and element.tag not in _UNREAD) else ""
        if len(text) > _LONG_TEXT:
            break
        if any(map(str.isalnum, text)):
            role = _role_of_block(element) if element else PieceRole.TEXT
            pieces.insert(0, Piece(role, text, -len(pieces) - 1, None, node))
            if role is PieceRole.HEADING or len(pieces) == 3:
                break
    return pieces


def _before(node: Node) -> Iterator[Node]:
    for step in (node, *islice(node.ancestors, _LEAD_LEVELS)):
        yield from step.previous_siblings


def _role_of_block(element: Element) -> PieceRole:
    if any(element.iter_elements(tuple(_CAPTIONS), include_self=True)):
        return PieceRole.HEADING
    linked = sum(len(link.text) for link in element.iter_elements("a", include_self=True))
    return PieceRole.LINK if 2 * linked > len(element.text.strip()) else PieceRole.TEXT
