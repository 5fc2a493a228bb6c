"""A term's value as one field wants it: an end of a range, a part of a name or a date, or the option that fits."""

import calendar
import re
from collections.abc import Sequence
from decimal import Decimal

from ontocrawl.deepweb.entries import Parameter
from ontocrawl.deepweb.forms.live_form import LiveForm
from ontocrawl.deepweb.question import Term
from ontocrawl.extraction.forms.fields import FieldOption
from ontocrawl.extraction.forms.words import words_of
from ontocrawl.ontology.shape import ValueType
from ontocrawl.text.tokens import words

_AMOUNT = re.compile(r"(\d{1,3}(?:[., ]\d{3})+(?!\d)|\d+)(?:[.,](\d\d?)(?!\d))?")
_DATE_PARTS = ("Year", "Month", "Day")
_PICKERS = {"date": 3, "month": 2}
"""How many parts of a date each type of input holds."""
_MONTHS = 12
_SLOT = re.compile(r"([a-z])\1\1\1|([a-z])\2")
_DATE_FORMAT = re.compile(r"\b(?:(?:([a-z])\1{3}|([a-z])\2)[./-]){2}(?:([a-z])\3{3}|([a-z])\4)\b")


def value_for(term: Term, parameter: Parameter, form: LiveForm | None) -> str | None:
    """None if the field cannot take it. Without the live form, a menu is taken to offer what is asked."""
    text = {"Lower": term.low, "Upper": term.high}.get(parameter.bound, term.text)
    if text and term.kind is ValueType.DATE:
        text = _date(text, parameter, form)
    elif parameter.type in _PICKERS:
        return None
    elif parameter.part:
        text = name_part(text, parameter.part)
    if not parameter.is_choice:
        return text or None
    if not form:
        return text or (None if parameter.bound or parameter.part else "")
    offered = form.options.get(parameter.name, ())
    if parameter.part == "Month" and text and len(offered) >= _MONTHS:
        return offered[int(text) - 1 - _MONTHS].value  # In whatever language, they end with December.
    if term.is_words:
        return _option_called(text, offered)
    if parameter.bound and not parameter.part:
        return _option_at(text, parameter.bound, offered) if text else None
    return _option_for(term, text, offered)


def name_part(name: str, part: str) -> str:
    """Of "Jane Austen" or "Austen, Jane". A single word is a family name."""
    family, comma, given = name.partition(",")
    if not comma:
        given, _, family = name.rpartition(" ")
    return {"GivenName": given, "FamilyName": family}.get(part, "").strip()


def _date(text: str, parameter: Parameter, form: LiveForm | None) -> str:
    """A date picker needs a whole date, so a year or a month is widened to its first or last day."""
    given, hint = text.split("-"), form.hints.get(parameter.name, "") if form else ""
    if parameter.bound and len(given) < 3:
        month = given[1] if given[1:] else "12" if parameter.bound == "Upper" else "01"
        last = calendar.monthrange(max(int(given[0]), 1), int(month))[1]
        whole = [given[0], month, str(last) if parameter.bound == "Upper" else "01"]
    else:
        whole = given
    if parameter.part in _DATE_PARTS:
        return "".join(whole[_DATE_PARTS.index(parameter.part) :][:1])
    if length := _PICKERS.get(parameter.type):
        return "-".join(whole[:length]) if len(whole) >= length else ""
    if len(whole) == 3 and not parameter.is_choice and (shown := _DATE_FORMAT.search(hint.lower())):
        return _written_as(shown[0], *whole)
    said = form.groups.find(words_of(f"{hint} {parameter.name}")) if form and form.groups else frozenset()
    if parameter.is_choice or parameter.type == "number" or "Year" in said:
        return given[0]
    return "-".join(whole) if given[1:] or "date" in said else text


def _written_as(pattern: str, year: str, month: str, day: str) -> str:
    """After a hint such as `mm/dd/yyyy` or `tt.mm.jj`. Only the month has the same letter in every language."""
    days = [day, year[2:]]
    return _SLOT.sub(
        lambda slot: year if slot[1] else month if slot[2] == "m" else days.pop(0) if days else "", pattern
    )


def _option_called(text: str, options: Sequence[FieldOption]) -> str | None:
    """The option with that text or value, else the shortest that has its words."""
    wanted = words(text)
    named = sorted(((words(option.text), option.value) for option in options), key=lambda pair: len(pair[0]))
    same = (value for said, value in named if wanted in (said, words(value)))
    wider = (value for said, value in named if set(wanted) <= set(said))
    return next(same, next(wider, None)) if wanted else None


def _amounts(option: FieldOption) -> list[Decimal]:
    found = _AMOUNT.findall(option.text[:100])
    return [Decimal(f"{''.join(filter(str.isdigit, whole))}.{cents or 0}") for whole, cents in found]


def _option_at(text: str, bound: str, options: Sequence[FieldOption]) -> str | None:
    """The nearest step that leaves the whole range inside."""
    outward = -1 if bound == "Lower" else 1
    steps = [((each[0] - Decimal(text)) * outward, option.value) for option in options if (each := _amounts(option))]
    return min((step for step in steps if step[0] >= 0), default=(0, None))[1]


def _option_for(term: Term, text: str, options: Sequence[FieldOption]) -> str | None:
    """The option that is the number asked for, or else a band, such as "10 to 20", that holds the whole range."""
    if text and (same := [option.value for option in options if _amounts(option) == [Decimal(text)]]):
        return same[0]
    low, high = (end[:4] if term.kind is ValueType.DATE else end for end in (term.low, term.high))
    bands = ((each, option.value) for option in options if len(each := _amounts(option)) == 2)
    return next((value for (a, b), value in bands if a <= Decimal(low or 0) and Decimal(high or "inf") <= b), None)
