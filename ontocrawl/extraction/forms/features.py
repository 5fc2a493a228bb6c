"""The features, or cues, that tell a form's kind. `ontologies/weights/forms.ttl` weighs them."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ontocrawl.extraction.forms.context import FormContext
from ontocrawl.extraction.forms.controls import BOXES, Control
from ontocrawl.extraction.forms.fields import FormField
from ontocrawl.extraction.forms.pieces import Piece, PieceRole
from ontocrawl.extraction.forms.words import WordGroups

PLACES = ("button", "label", "heading", "link", "text", "name", "markup", "action", "hidden")
"""Where a word can be a cue. Training weighs each group of words in each of them."""

_MOST_TEXT = 600
_TELLING_TYPES = frozenset({"email", "tel", "search", "date"})
_COUNTED = {"text": 5, "password": 2, "select": 3, "checkbox": 2, "radio": 1, "textarea": 1, "email": 1}
"""How far each type of field is counted."""


def cues_of(context: FormContext, pieces: Sequence[Piece], fields: Sequence[FormField], groups: WordGroups) -> set[str]:
    """Names such as `search-in-button` and `password-fields-2`."""
    cues = {*_shape(context, fields), *context.tag_cues}
    for place, text in (*_wording(context, pieces, fields), *_markup(context, fields)):
        cues |= groups.cues(text[:_MOST_TEXT], place)
    return cues


def _shape(context: FormContext, fields: Sequence[FormField]) -> Iterator[str]:
    form = context.form
    yield "any-form"
    yield form.method.lower() if form.element else "no-form"
    yield f"fields-{len(fields) if len(fields) < 4 else '4-or-more'}"
    types = Counter(field.control.type for field in fields)
    for name, count in types.items():
        yield f"{name}-fields-{min(count, _COUNTED.get(name, 1))}"
    if len(types) == 1:
        yield f"only-{fields[0].control.type}"
    if not BOXES.isdisjoint(types):
        yield "has-box"
    if not form.buttons:
        yield "no-button"


def _wording(context: FormContext, pieces: Sequence[Piece], fields: Sequence[FormField]) -> Iterator[tuple[str, str]]:
    labels = [field.label.text for field in fields]
    hints = [field.control.element.attr("placeholder") or "" for field in fields]
    yield "button", " | ".join(button.caption for button in context.form.buttons)
    yield "label", " | ".join([*labels, *hints, *context.prompts.values()])
    around = [*context.lead_in, *pieces]
    yield "heading", " | ".join(piece.text for piece in around if piece.role is PieceRole.HEADING)
    yield "link", " | ".join(piece.text for piece in pieces if piece.role is PieceRole.LINK)
    prose = (piece.text for piece in around if piece.role in (PieceRole.TEXT, PieceRole.IMAGE))
    yield "text", " | ".join(text for text in prose if text.strip(" :*") not in labels)


def _markup(context: FormContext, fields: Sequence[FormField]) -> Iterator[tuple[str, str]]:
    yield "name", " ".join(_names(field.control) for field in fields)
    yield "markup", " ".join(map(_names, context.form.buttons))
    yield "hidden", " ".join(f"{name} {value or ''}" for name, value in context.hidden)


def _names(control: Control) -> str:
    attr = control.element.attr
    styled = attr("class") if control.type in BOXES or not control.fillable else ""
    typed = control.type if control.type in _TELLING_TYPES else ""
    return f"{typed} {control.name} {attr('id') or ''} {styled or ''} {(attr('src') or '').rpartition('/')[2]}"
