"""Find a page's forms, and give each the controls that a browser would give it."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate

import turbohtml.detect  # noqa: F401  It registers the `whatwg-*` codecs, which decode as the parser does.
from turbohtml import Element, Namespace, Node, Token, Tokenizer, TokenType

from ontocrawl.extraction.forms.controls import BOXES, BUTTONS, Control, Form
from ontocrawl.extraction.page import Page

Position = tuple[int, int]

_TAGS = ("form", "input", "select", "textarea", "button", "template")
_END_TAG = re.compile(r"</[fF][oO][rR][mM][^<>]*>")
_REACH = 4
"""How many elements up a control in no form looks for its button and its fellows."""
_LANDMARKS = frozenset({"html", "body", "main", "header", "footer", "nav", "aside", "article"})


def find_forms(page: Page) -> list[Form]:
    """Every `<form>` in tree order, then each group of boxes that stands in none."""
    forms: list[Element] = []
    controls: list[Control] = []
    inert: set[Element] = set()
    for element in page.document.iter_elements(_TAGS):
        if element.namespace is not Namespace.HTML or element in inert:
            continue
        if element.tag == "form":
            forms.append(element)
        elif element.tag == "template":
            inert.update(element.iter_elements(_TAGS))
        else:
            controls.append(Control.of(element))
    owned: dict[Element | None, list[Control]] = defaultdict(list)
    for control, owner in zip(controls, _owners(page, forms, controls), strict=True):
        owned[owner].append(control)
    return [Form.of(form, owned[form]) for form in forms] + (list(_formless(owned[None])) if None in owned else [])


def _owners(page: Page, forms: list[Element], controls: list[Control]) -> list[Element | None]:
    """HTML 4.10.17.3: the `form` attribute, else the parser's form pointer, else the nearest ancestor.

    The tree does not keep the pointer, which runs from a form's start tag to the next `</form>` wherever that is.
    It can differ from the ancestor only for a control that lies outside the last form started before it.
    """
    if not forms:
        return [None] * len(controls)
    by_id = {name: form for form in reversed(forms) if (name := form.attr("id"))}
    owners = [
        element.closest("form") if (name := element.attr("form")) is None else by_id.get(name)
        for element, _, _ in controls
    ]
    if any(map(_may_be_open, forms)) and (strays := dict(_strays(forms, controls, owners))):
        ends = _end_tags(page, sorted({_position(form) for form in strays.values()}))
        for number, form in strays.items():
            end = ends.get(_position(form))
            if end is None or _position(controls[number].element) < end:
                owners[number] = form
    return owners


def _strays(
    forms: list[Element], controls: list[Control], owners: list[Element | None]
) -> Iterator[tuple[int, Element]]:
    """The number of each control that lies outside the last form started before it, with that form.

    Pages are full of nameless buttons, which submit nothing. One counts only if that form has no button yet.
    """
    started = sorted(forms, key=_position)
    starts = [_position(form) for form in started]
    with_button = {owner for control, owner in zip(controls, owners, strict=True) if control.type in BUTTONS}
    for number, control in enumerate(controls):
        before = bisect_left(starts, _position(control.element))
        if before and (form := started[before - 1]) != owners[number] and _may_be_open(form):
            is_wanted_button = control.type in BUTTONS and form not in with_button
            if (control.name or control.fillable or is_wanted_button) and control.element.attr("form") is None:
                yield number, form


def _may_be_open(form: Element) -> bool:
    """The parser closes a form early only by leaving it empty in a table, or by closing its parent too."""
    return not len(form) or form.next_sibling is None


def _position(element: Element) -> Position:
    return element.position or (0, 0)


def _end_tags(page: Page, starts: list[Position]) -> dict[Position, Position]:
    """Where the first `</form>` after each start is. Only the source of those forms is tokenized."""
    source = page.response.body.decode(f"whatwg-{page.document.encoding}").removeprefix("\ufeff")
    if "\r" in source:
        source = source.replace("\r\n", "\n").replace("\r", "\n")
    before = [0, *accumulate(map(len, source.split("\n", starts[-1][0] - 1)))]
    ends: dict[Position, Position] = {}
    for line, column in starts:
        token = _first_end_tag(source, before[line - 1] + line - 1 + column)
        if token is None:
            break
        ends[line, column] = (line + token.line - 1, token.col + (column if token.line == 1 else 0))
    return ends


def _first_end_tag(source: str, start: int) -> Token | None:
    """What looks like an end tag may lie in a script, a comment or an attribute, so the tokenizer decides."""
    tokenizer = Tokenizer(capture_attributes=False)
    for likely in _END_TAG.finditer(source, start):
        for token in tokenizer.feed(source[start : likely.end()]):
            if token.tag == "form" and token.type is TokenType.END_TAG:
                return token
        start = likely.end()
    return None


def _formless(controls: list[Control]) -> Iterator[Form]:
    """A group is what lies near one button, or else side by side. Lone ticks and menus only change the view."""
    if not _is_form([control.type for control in controls]):
        return
    near = {control: _near(control.element) for control in controls}
    with_button = {node for control in controls if control.type in BUTTONS for node in near[control]}
    homes = {
        next((node for node in near[control] if node in with_button), near[control][:2][-1])
        for control in controls
        if control.fillable
    }
    groups: dict[Node, list[Control]] = defaultdict(list)
    for control in controls:
        if home := next((node for node in near[control] if node in homes), None):
            groups[home].append(control)
    for group in groups.values():
        if _is_form([control.type for control in group]):
            yield Form.of(None, group)


def _is_form(types: list[str]) -> bool:
    """True of controls with a box, or with several menus and a button."""
    has_box = not BOXES.isdisjoint(types) or "password" in types or "email" in types
    return has_box or (types.count("select") > 1 and not BUTTONS.isdisjoint(types))


def _near(element: Element) -> list[Node]:
    ancestors: list[Node] = []
    for node in element.ancestors:
        if not isinstance(node, Element) or len(ancestors) == _REACH or (ancestors and node.tag in _LANDMARKS):
            break
        ancestors.append(node)
        if node.tag in _LANDMARKS or node.tag == "search" or node.attr("role") == "search":
            break
    return ancestors
