"""Lay the surroundings of a form's controls out in reading order, as lines and table cells."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum, auto
from itertools import islice
from typing import NamedTuple

from turbohtml import Element, Node, Text

from ontocrawl.extraction.forms.controls import BUTTONS, Control, Form

_SKIPPED = frozenset(
    {"script", "style", "template", "svg", "datalist", "iframe", "object", "head", "input", "select", "textarea"}
    | {"button", "noscript", "option"}
)
_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6", "legend", "caption", "summary"})
_BLOCKS = _HEADINGS | frozenset(
    {"br", "hr", "p", "div", "li", "ul", "ol", "dl", "dt", "dd", "table", "tr", "form", "fieldset", "center"}
    | {"section", "article", "aside", "header", "footer", "nav", "main", "blockquote", "details", "pre", "address"}
)
_UNSEEN = re.compile(r"display:\s*none|visibility:\s*hidden", re.IGNORECASE)
_SHORT_REMARK = re.compile(r"\s*\([^\s()]+(?: [^\s()]+)?\)[\s:*]*")
_LONG_TEXT = 1500
"""A stretch this long with no control in it is the page's content, and is not read."""
_MANY_CHILDREN = 80
_NEAR = 10
_DEEPEST = 150
_LEAD_NODES = 14
_LEAD_LEVELS = 3
_NOT_PLAIN = "form, input, select, script, style"
_HEADING = ", ".join(sorted(_HEADINGS))


class PieceRole(IntEnum):
    TEXT = auto()
    LINK = auto()
    HEADING = auto()
    LABEL = auto()
    IMAGE = auto()
    CONTROL = auto()
    BUTTON = auto()
    GAP = auto()
    """Something was left out here."""


class Cell(NamedTuple):
    table: int
    row: int
    column: int


@dataclass(slots=True)
class Piece:
    """A control, or a run of text. Not frozen, because a run grows as its text nodes are met."""

    role: PieceRole
    text: str
    line: int
    cell: Cell | None
    holder: Node
    """The nearest node above it that holds a control."""
    label: Element | None = None
    """The `<label>` that it lies in."""
    control: Control | None = None


@dataclass(slots=True)
class _Table:
    number: int
    row: int = 0
    column: int = 0


@dataclass(slots=True)
class _Walk:
    controls: dict[Element, Control]
    spine: set[Node]
    """Every node that has one of the controls beneath it."""
    holder: Node
    pieces: list[Piece] = field(default_factory=list)
    line: int = 0
    cell: Cell | None = None
    label: Element | None = None
    table: _Table = field(default_factory=lambda: _Table(0))
    tables: int = 0

    def children(self, parent: Node, role: PieceRole, depth: int) -> None:
        on_spine, outer = parent in self.spine, self.holder
        if on_spine:
            self.holder = parent
        for node in self._near_controls(parent) if on_spine and len(parent) > _MANY_CHILDREN else parent:
            if type(node) is Text:
                self._text(node.data, role)
            elif type(node) is not Element:
                continue
            elif node in self.controls:
                self._control(self.controls[node])
            elif node in self.spine:
                self._element(node, role, depth)
            elif node.tag in _SKIPPED or _is_hidden(node):
                continue
            elif on_spine and len(node.text) > _LONG_TEXT and len(" ".join(node.text.split())) > _LONG_TEXT / 2:
                self._add(PieceRole.GAP, "")
            else:
                self._element(node, role, depth)
        self.holder = outer

    def _near_controls(self, parent: Node) -> Iterator[Node]:
        children = list(parent)
        reached = 0
        for number in [n for n, child in enumerate(children) if child in self.spine or child in self.controls]:
            if number - _NEAR > reached:
                self._add(PieceRole.GAP, "")
            yield from children[max(reached, number - _NEAR) : number + _NEAR]
            reached = number + _NEAR

    def _element(self, element: Element, role: PieceRole, depth: int) -> None:
        tag = element.tag
        if tag == "img":
            self._add(PieceRole.IMAGE, element.attr("alt") or "")
            return
        if depth > _DEEPEST:
            return
        outer = self.cell, self.label, self.table
        if tag == "td" or tag == "th":
            self._enter_cell(element)
        elif tag == "label":
            self.label, role = element, PieceRole.LABEL
        elif tag == "a" and role is PieceRole.TEXT and element not in self.spine and element.attr("href") is not None:
            role = PieceRole.LINK
        elif tag in _BLOCKS:
            self._enter_block(tag)
            role = PieceRole.HEADING if tag in _HEADINGS and role is PieceRole.TEXT else role
        self.children(element, role, depth + 1)
        self.cell, self.label, self.table = outer
        self.line += tag in _BLOCKS

    def _enter_block(self, tag: str) -> None:
        self.line += 1
        if tag == "table":
            self.tables += 1
            self.table = _Table(self.tables)
        elif tag == "tr":
            self.table.row, self.table.column = self.table.row + 1, 0

    def _enter_cell(self, element: Element) -> None:
        self.cell = Cell(self.table.number, self.table.row, self.table.column)
        span = element.attr("colspan") or ""
        self.table.column += int(span) if len(span) < 3 and span.isdecimal() else 1

    def _text(self, text: str, role: PieceRole) -> None:
        last = self.pieces[-1] if self.pieces else None
        if (
            last
            and (last.line, last.role, last.cell, last.label) == (self.line, role, self.cell, self.label)
            and len(last.text) < _LONG_TEXT
            # A new node after a colon, or one that opens a bracket, is the next label or a remark.
            and not last.text.rstrip().endswith(":")
            and (not is_remark(text) or _SHORT_REMARK.fullmatch(text))
        ):
            last.text += text
        elif text and not text.isspace():
            self._add(role, text)

    def _control(self, control: Control) -> None:
        self._add(PieceRole.BUTTON if control.type in BUTTONS else PieceRole.CONTROL, "", control)

    def _add(self, role: PieceRole, text: str, control: Control | None = None) -> None:
        self.pieces.append(Piece(role, text, self.line, self.cell, self.holder, self.label, control))


def lay_out(form: Form, scope: Node) -> list[Piece]:
    """The form's visible controls and the text among them, within an element that holds them all."""
    controls = {control.element: control for control in form.controls if control.type != "hidden"}
    spine = {scope}
    for element in controls:
        for node in element.ancestors:
            if node in spine:
                break
            spine.add(node)
    walk = _Walk(controls, spine, scope)
    walk.children(scope, PieceRole.TEXT, 0)
    for piece in walk.pieces:
        piece.text = " ".join(piece.text.split())
    return [piece for piece in walk.pieces if piece.control or piece.role is PieceRole.GAP or _has_words(piece.text)]


def is_remark(text: str) -> bool:
    return text.lstrip().startswith(("(", "[", "（"))


def _has_words(text: str) -> bool:
    return any(map(str.isalnum, text))


def _is_hidden(element: Element) -> bool:
    """Hidden text is mostly an error message in waiting. A hidden label is still meant for screen readers."""
    style = element.attr("style")
    return bool(style and _UNSEEN.search(style)) and element.tag != "label"


def lead_in(scope: Node) -> list[Piece]:
    """The few short texts just before a form, nearest last: its heading, or a label that stands outside it."""
    pieces: list[Piece] = []
    for node in islice(_before(scope), _LEAD_NODES):
        if type(node) is Element and (node.tag in _SKIPPED or _is_hidden(node)):
            continue
        if type(node) is Element and (node.tag == "form" or node.select_one(_NOT_PLAIN)):
            break
        text = " ".join(node.text.split()) if type(node) in (Element, Text) else ""
        if len(text) > _LONG_TEXT / 3:
            break
        if _has_words(text):
            heading = type(node) is Element and (node.tag in _HEADINGS or node.select_one(_HEADING) is not None)
            role = PieceRole.HEADING if heading else PieceRole.LINK if _is_menu(node) else PieceRole.TEXT
            pieces.insert(0, Piece(role, text, -len(pieces) - 1, None, node))
            if heading or len(pieces) == 3:
                break
    return pieces


def _before(node: Node) -> Iterator[Node]:
    for step in (node, *islice(node.ancestors, _LEAD_LEVELS)):
        yield from step.previous_siblings


def _is_menu(node: Node) -> bool:
    if not isinstance(node, Element):
        return False
    return 2 * sum(len(link.text) for link in node.iter_elements("a", include_self=True)) > len(node.text.strip())
