"""A form's fields: what a person sees as one question, with its label and its options."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from ontocrawl.extraction.forms.context import ContextReader, FormContext
from ontocrawl.extraction.forms.controls import CHOICES, Control
from ontocrawl.extraction.forms.identity import FormNamer
from ontocrawl.extraction.forms.labels import Label, Labeller, label_weights
from ontocrawl.extraction.forms.pieces import Piece, read_pieces
from ontocrawl.extraction.forms.words import WordGroups, words_of
from ontocrawl.extraction.page import Page
from ontocrawl.ontology.domain import Domain
from ontocrawl.web.canonical import UrlIdentity

MAX_OPTIONS = 60
"""How many of a field's options are read. A longer list holds values, such as countries, and its start shows that."""
_LONGEST_OPTION = 80
PARTS = ("GivenName", "FamilyName", "Day", "Month", "Year")
BOUNDS = frozenset({"lower", "upper"})
_NEED_HEADING = BOUNDS.union(PARTS)
_OWN_SOURCES = ("option", "placeholder", "value", "beside")
"""A label from one of these is no caption for the next field."""


class FieldOption(NamedTuple):
    """One choice of a menu or of a group of radio buttons."""

    text: str
    value: str


class FormField(NamedTuple):
    """One question of a form."""

    control: Control
    """The first control, if radio buttons or checkboxes share the field's name."""
    label: Label
    options: tuple[FieldOption, ...] = ()
    heading: str = ""
    """A caption over this field, and perhaps over the next ones."""
    follows: bool = False
    """It stands on the line of the previous field."""
    after_dash: bool = False


class FormReader:
    """Names forms and reads their fields, by an ontology's word groups and label weights."""

    def __init__(self, domain: Domain) -> None:
        self.groups, self.weights, self.tokens = WordGroups(domain), label_weights(domain), UrlIdentity(domain)
        self.namer = FormNamer(self.groups, self.tokens)

    def contexts(self, page: Page) -> ContextReader:
        return ContextReader(page, self.groups, self.tokens)

    def read(self, context: FormContext) -> tuple[list[Piece], list[FormField]]:
        """The form's pieces, and its fields."""
        pieces = read_pieces(context.scope, context.form.controls, self.groups)
        grouped = group_controls(context.form.fillable)
        labeller = Labeller(context, pieces, grouped, self.groups, self.weights)
        # Choices go first, so that the text to their right is not taken for the label of the next box.
        choices = {controls[0]: _choices(controls, labeller) for controls in grouped if controls[0].type in CHOICES}
        labels = {controls[0]: _evident_label(controls, choices.get(controls[0]), labeller) for controls in grouped}
        labels |= labeller.guess([first for first, *others in grouped if not labels[first] and not others])
        fields: list[FormField] = []
        for control, label in labels.items():
            previous = fields[-1] if fields else None
            follows = previous is not None and labeller.follows(control, previous.control)
            if previous and previous.label and not label and labeller.shares_caption(control, previous.control):
                label = label if previous.label.source in _OWN_SOURCES else Label(previous.label.text, "shared")
            is_terse = not label or not self.groups.find(words_of(label.text)).isdisjoint(_NEED_HEADING)
            heading = labeller.caption(control).text if is_terse else ""
            options = (choices.get(control) or _menu(control))[:MAX_OPTIONS]
            fields.append(FormField(control, label, options, heading, follows, follows and _after_dash(control)))
        return pieces, fields


def _after_dash(control: Control) -> bool:
    before = control.element.previous_sibling
    return before is not None and before.text.strip()[:1] in ("-", "–", "—", "~", "〜", "～")


def group_controls(controls: Sequence[Control]) -> list[list[Control]]:
    """The controls of each field: one, or the radio buttons or checkboxes that share a name."""
    groups: dict[object, list[Control]] = {}
    for control in controls:
        shares_name = control.type in CHOICES and control.name
        groups.setdefault((control.type, control.name) if shares_name else control, []).append(control)
    return list(groups.values())


def _evident_label(controls: Sequence[Control], choices: Sequence[FieldOption] | None, labeller: Labeller) -> Label:
    if len(controls) > 1:
        return labeller.caption(controls[0])
    return labeller.stated(controls[0]) or labeller.label(choices[0].text if choices else "", "beside")


def _choices(controls: Sequence[Control], labeller: Labeller) -> tuple[FieldOption, ...]:
    text_first = labeller.text_comes_first(controls)
    return tuple(
        FieldOption(labeller.choice(control, text_first=text_first).text, control.element.attr("value", "on") or "")
        for control in controls
    )


def _menu(control: Control) -> tuple[FieldOption, ...]:
    if control.type != "select":
        return ()
    options = []
    for option in islice(control.element.iter_elements("option"), MAX_OPTIONS):
        text, value = " ".join(option.text.split()), option.attr("value")
        options.append(FieldOption((option.attr("label") or text)[:_LONGEST_OPTION], text if value is None else value))
    return tuple(options)
