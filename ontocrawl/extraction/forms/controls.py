"""Forms and their controls, as they stand in a parsed page."""

from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple

from turbohtml import Element, Node

BUTTONS = frozenset({"submit", "image", "reset", "button"})
CHOICES = frozenset({"radio", "checkbox"})
BOXES = frozenset({"text", "search"})
_UNFILLED = BUTTONS | {"hidden"}
_INPUT_TYPES = (
    BUTTONS
    | CHOICES
    | BOXES
    | {"hidden", "password", "email", "tel", "url", "number", "range", "color", "file"}
    | {"date", "month", "week", "time", "datetime-local"}
)


class Control(NamedTuple):
    """An input, menu, text area or button."""

    element: Element
    type: str
    """An input's or a button's type as a browser reads it, or `select` or `textarea`."""
    name: str

    @classmethod
    def of(cls, element: Element) -> "Control":
        tag, written = element.tag, (element.attr("type") or "").lower()
        if tag == "input":
            tag = written if written in _INPUT_TYPES else "text"
        elif tag == "button":
            tag = written if written in ("reset", "button") else "submit"
        return cls(element, tag, element.attr("name") or "")

    @property
    def fillable(self) -> bool:
        return self.type not in _UNFILLED

    @property
    def caption(self) -> str:
        """What a button says."""
        element = self.element
        shown = element.text.strip() if element.tag == "button" else element.attr("value")
        said = shown or element.attr("aria-label") or element.attr("alt") or element.attr("title") or ""
        return " ".join(said[:200].split())


class Form(NamedTuple):
    """A form with the controls that it owns."""

    element: Element | None
    """None for controls that stand in no form, and that only a script can submit."""
    controls: tuple[Control, ...]
    """All that it owns, hidden inputs and buttons too, in tree order."""
    fillable: list[Control]
    buttons: list[Control]

    @classmethod
    def of(cls, element: Element | None, controls: Sequence[Control]) -> "Form":
        fillable = [control for control in controls if control.type not in _UNFILLED]
        return cls(element, tuple(controls), fillable, [control for control in controls if control.type in BUTTONS])

    def attr(self, name: str) -> str:
        return (self.element.attr(name) or "") if self.element else ""

    @property
    def method(self) -> str:
        written = self.attr("method").upper()
        return written if written in ("POST", "DIALOG") else "GET"


def common_ancestor(elements: Iterable[Element]) -> Element:
    """The lowest element that is above them all. Each node is visited once."""
    first, *others = elements
    line = [node for node in first.ancestors if isinstance(node, Element)]
    heights: dict[Node, int] = dict(zip(line, count())) if others else {}
    highest = 0
    for element in others:
        for node in element.ancestors:
            if node in heights:
                highest = max(highest, heights[node])
                break
            heights[node] = 0
    return line[highest]
