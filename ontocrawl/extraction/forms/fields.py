"""A form's fields: what a person sees as one question, with its label and its options."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from ontocrawl.extraction.forms.context import FormContext
from ontocrawl.extraction.forms.controls import CHOICES, Control
from ontocrawl.extraction.forms.labels import Label, Labeller
from ontocrawl.extraction.forms.layout import Piece
from ontocrawl.extraction.forms.words import WordGroups, words_of

MAX_OPTIONS = 60
"""How many of a field's options are read. A longer list holds values, such as countries, and its start shows that."""
_LONGEST_OPTION = 80
PARTS = ("GivenName", "FamilyName", "Day", "Month", "Year")
BOUNDS = frozenset({"lower", "upper"})
_NEED_HEADING = BOUNDS.union(PARTS)


class Option(NamedTuple):
    text: str
    value: str


class FormField(NamedTuple):
    control: Control
    """The first control, if radio buttons or checkboxes share the field's name."""
    label: Label
    options: tuple[Option, ...] = ()
    heading: str = ""
    """A caption over this field, and perhaps over the next ones."""
    follows: bool = False
    """It stands on the line of the previous field."""
    after_dash: bool = False


def read_fields(scene: FormContext, pieces: Sequence[Piece], groups: WordGroups) -> list[FormField]:
    grouped = _group(scene.form.fillable)
    labeller = Labeller(scene, pieces, grouped, groups)
    # Choices go first, so that the text to their right is not taken for the label of the next box.
    choices = {controls[0]: _choices(controls, labeller) for controls in grouped if controls[0].type in CHOICES}
    fields: list[FormField] = []
    for controls in grouped:
        first = controls[0]
        options = choices[first] if first in choices else _menu(first)
        label = _label(controls, options, labeller)
        follows = bool(fields) and labeller.follows(first, fields[-1].control)
        if not label and follows and fields[-1].control.type == first.type and fields[-1].label.source != "option":
            label = Label.of(fields[-1].label.text, "shared")
        is_terse = not label or not groups.find(words_of(label.text)).isdisjoint(_NEED_HEADING)
        heading = labeller.heading(first) if is_terse else ""
        fields.append(FormField(first, label, options[:MAX_OPTIONS], heading, follows, follows and _after_dash(first)))
    return fields


def _after_dash(control: Control) -> bool:
    before = control.element.previous_sibling
    return before is not None and before.text.strip()[:1] in ("-", "–", "—", "~", "〜", "～")


def _group(controls: Sequence[Control]) -> list[list[Control]]:
    groups: dict[object, list[Control]] = {}
    for control in controls:
        shares_name = control.type in CHOICES and control.name
        groups.setdefault((control.type, control.name) if shares_name else control, []).append(control)
    return list(groups.values())


def _label(controls: Sequence[Control], options: Sequence[Option], labeller: Labeller) -> Label:
    first = controls[0]
    if first.type not in CHOICES:
        return labeller.stated(first) or labeller.guess(first)
    if len(controls) > 1:
        return labeller.caption(controls)
    return labeller.stated(first) or Label.of(options[0].text, "beside") or labeller.guess(first)


def _choices(controls: Sequence[Control], labeller: Labeller) -> tuple[Option, ...]:
    text_first = labeller.text_comes_first(controls)
    return tuple(
        Option(labeller.choice(control, text_first=text_first).text, control.element.attr("value", "on") or "")
        for control in controls
    )


def _menu(control: Control) -> tuple[Option, ...]:
    if control.type != "select":
        return ()
    options = []
    for option in islice(control.element.iter_elements("option"), MAX_OPTIONS):
        text, value = " ".join(option.text.split()), option.attr("value")
        options.append(Option((option.attr("label") or text)[:_LONGEST_OPTION], text if value is None else value))
    return tuple(options)
