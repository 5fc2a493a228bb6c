"""What a form's controls hold: the pairs that a browser would send (HTML, "constructing the entry list")."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping

import turbohtml
from turbohtml import Element

from ontocrawl.extraction.forms.controls import BUTTONS, CHOICES, Control, Form
from ontocrawl.extraction.forms.fields import FieldOption

Pair = tuple[str, str]
Values = Mapping[str, str]
"""By control name: the text to type, or the value of the option to pick."""

_SPACES = re.compile(r"[ \t\n\f\r]+")
_HAS_DIRECTION = frozenset({"text", "search", "tel", "url", "email", "hidden", "submit", "textarea"})


def entry_list(form: Form, values: Values, submitter: Control | None, encoding: str) -> list[Pair]:
    """The pairs in tree order. Of several boxes with one name, the first is typed in."""
    pairs: list[Pair] = []
    untyped, ticked = dict(values), _ticked(form, values)
    for control in form.controls:
        is_off = control.type in CHOICES and control not in ticked
        if is_off or is_disabled(control.element) or (control.type in BUTTONS and control != submitter):
            continue
        if control.type == "image":
            pairs += [(f"{control.name}.{axis}".removeprefix("."), "0") for axis in "xy"]
        elif control.name:
            held = _held(control, untyped.pop(control.name, None) if _takes_value(control) else None, encoding)
            pairs += [(control.name, value) for value in held]
            pairs += _direction_pair(control, "".join(held))
    return pairs


def is_disabled(element: Element) -> bool:
    """A disabled fieldset disables all that it holds, except in its first legend."""
    child = element
    for parent in element.ancestors:
        if isinstance(parent, Element):
            if parent.tag == "fieldset" and _has(parent, "disabled") and child != _first_legend(parent):
                return True
            child = parent
    return _has(element, "disabled")


def menu_options(control: Control) -> list[FieldOption]:
    """All the options of a `<select>` that can be picked."""
    enabled = control.element.select("option:not([disabled], optgroup[disabled] > *)")
    return [FieldOption(each.attr("label") or " ".join(each.text.split()), _option_value(each)) for each in enabled]


def unfilled(form: Form, pairs: Iterable[Pair], submitter: Control | None) -> list[str]:
    """The names of required controls that are empty, over which a browser would refuse to submit."""
    if (form.element and _has(form.element, "novalidate")) or (submitter and _has(submitter.element, "formnovalidate")):
        return []
    filled = {name for name, value in pairs if value}
    required = (each for each in form.fillable if _has(each.element, "required") and not is_disabled(each.element))
    return [each.name for each in required if each.name and each.name not in filled]


def _option_value(option: Element) -> str:
    return option.attr("value", _SPACES.sub(" ", option.text).strip(" ")) or ""


def _has(element: Element, attribute: str) -> bool:
    return attribute in element.attrs


def _first_legend(fieldset: Element) -> Element | None:
    return next((each for each in fieldset.children if isinstance(each, Element) and each.tag == "legend"), None)


def _takes_value(control: Control) -> bool:
    return control.fillable and control.type not in CHOICES


def _ticked(form: Form, values: Values) -> set[Control]:
    """Picking a radio button unticks the rest of its group, and so does a later one that the page ticks."""
    ticked: dict[object, Control] = {}
    for control in form.controls:
        if control.type in CHOICES:
            picked = values.get(control.name)
            if control.element.field_value == picked if picked is not None else _has(control.element, "checked"):
                ticked[control.name if control.type == "radio" else control] = control
    return set(ticked.values())


def _held(control: Control, given: str | None, encoding: str) -> list[str]:
    element = control.element
    if given is not None:
        return [given if control.type == "select" else _typed(control, given)]
    if control.type == "hidden" and control.name.lower() == "_charset_":
        return [encoding]
    if control.type == "submit":
        return [element.attr("value", "Submit" if element.tag == "input" else "") or ""]
    if control.type in CHOICES:
        return [str(element.field_value)]
    if control.type == "color":
        return [(element.attr("value") or "#000000").lower()]
    # The parser knows each type's default and clean-up, but applies them only to controls that lie inside a form.
    copy = turbohtml.parse(f"<form>{element.html}").select("form")[0]
    for option in copy.iter_elements("option"):
        option.attrs["value"] = _option_value(option)
    return [value for _, value in copy.form_data()]


def _typed(control: Control, text: str) -> str:
    limit = (control.element.attr("maxlength") or "").strip()[:9]
    return text[: int(limit)] if limit.isdecimal() and control.type in _HAS_DIRECTION else text


def _direction_pair(control: Control, value: str) -> Iterator[Pair]:
    if (name := control.element.attr("dirname")) and control.type in _HAS_DIRECTION:
        holder = control.element.closest("[dir=ltr i], [dir=rtl i], [dir=auto i]")
        direction = (holder and holder.attr("dir")) or "ltr"
        if holder and direction.lower() == "auto":
            classes = map(unicodedata.bidirectional, value if holder == control.element else holder.text)
            direction = "ltr" if next((each for each in classes if each in ("L", "R", "AL")), "L") == "L" else "rtl"
        yield name, direction
