"""Put a question's terms into an entry's fields."""

import calendar
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from ontocrawl.deepweb.entries import Entry, Parameter
from ontocrawl.deepweb.question import Question, Term, plain_words
from ontocrawl.observe.forms.fields import Option
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.shape import ValueType
from ontocrawl.ontology.tuning import any_pattern
from ontocrawl.rdf import OC

Options = Mapping[str, Sequence[Option]]

_AMOUNT = re.compile(r"(\d{1,3}(?:[., ]\d{3})+(?!\d)|\d+)(?:[.,](\d\d?)(?!\d))?")
_DATE_PARTS = ("Year", "Month", "Day")
_MONTHS = 12


@dataclass
class Filling:
    values: dict[str, str] = field(default_factory=dict)
    sent: list[Term] = field(default_factory=list)
    """The terms that the form takes. The others must be checked on the records."""
    exact: int = 0
    """How many of them have a field of their own."""

    def answers(self, question: Question) -> bool:
        """A range alone would page through a whole catalogue in search of a name, so some words must be sent."""
        checkable = all(term in self.sent or term.column for term in question)
        has_words = [any(term.is_words for term in terms) for terms in (self.sent, question)]
        return bool(self.sent) and checkable and has_words[0] == has_words[1]


class Filler:
    def __init__(self, domain: Domain) -> None:
        self._anything = any_pattern(domain, OC.keywordBox)

    def fill(self, question: Question, entry: Entry, options: Options | None) -> Filling:
        """Without `options`, which only the live form has, every menu is taken to offer what is asked."""
        filling, keyword_boxes = (
            Filling(),
            {each.name for each in entry.parameters if each.keywords and not each.selector},
        )
        for term in question:
            free = [each for each in entry.parameters if each.name not in filling.values.keys() | keyword_boxes]
            if values := _in_own_fields(term, [each for each in free if each.concept == term.concept != ""], options):
                filling.values |= values
                filling.sent.append(term)
                filling.exact += 1
        for term in question:
            if term.is_words and term not in filling.sent:
                self._in_keyword_box(term, entry, options, filling)
        return filling

    def for_keywords(self, box: Parameter, options: Options) -> dict[str, str] | None:
        """The setting of a box's "search by" menu that searches everything, if it has a menu and that has one."""
        if not box.selector:
            return {}
        found = (each for each in options.get(box.selector, ()) if self._anything.search(each.text.strip()[:100]))
        return next(({box.selector: each.value} for each in found), None)

    def _in_keyword_box(self, term: Term, entry: Entry, options: Options | None, filling: Filling) -> None:
        for box in (each for each in entry.parameters if each.keywords):
            setting = {} if options is None else self.for_keywords(box, options)
            if setting is None and not term.concept:
                setting = {}  # Bare words suit whatever the menu shows.
            if setting is not None and filling.values.get(box.selector) in (None, setting.get(box.selector)):
                filling.values |= {**setting, box.name: f"{filling.values.get(box.name, '')} {term.text}".lstrip()}
                filling.sent.append(term)
                return


def _in_own_fields(term: Term, parameters: Sequence[Parameter], options: Options | None) -> dict[str, str]:
    """One field for the whole value if there is one that takes it; else the ends of a range, or the parts."""
    whole = sorted((each for each in parameters if not each.bound and not each.part), key=lambda each: -each.score)
    for parameter in whole:
        if (value := _value(term, parameter, options)) is not None:
            return {parameter.name: value, **({parameter.selector: parameter.option} if parameter.selector else {})}
    pieces: dict[tuple[str, str], tuple[str, str]] = {}
    for parameter in parameters:
        if (parameter.bound or parameter.part) and (value := _value(term, parameter, options)) is not None:
            pieces.setdefault((parameter.bound, parameter.part), (parameter.name, value))
    return dict(pieces.values())


def _value(term: Term, parameter: Parameter, options: Options | None) -> str | None:
    text = {"Lower": term.low, "Upper": term.high}.get(parameter.bound, term.text)
    if text and (term.kind is ValueType.DATE or parameter.type == "date"):
        text = _date(text, parameter)
    elif parameter.part:
        text = _name_part(text, parameter.part)
    if not parameter.is_choice:
        return text or None
    if options is None:
        return text or (None if parameter.bound or parameter.part else "")
    offered = options.get(parameter.name, ())
    if parameter.part == "Month" and text and len(offered) >= _MONTHS:
        return offered[int(text) - 1 - _MONTHS].value  # In whatever language, they end with December.
    if term.is_words:
        return _option_called(text, offered)
    return _option_at(text, parameter.bound, offered) if text and parameter.bound else _option_for(term, text, offered)


def _name_part(name: str, part: str) -> str:
    """ "Jane Austen" or "Austen, Jane". A single word is a family name."""
    family, comma, given = name.partition(",")
    if not comma:
        given, _, family = name.rpartition(" ")
    return {"GivenName": given, "FamilyName": family}.get(part, "").strip()


def _date(text: str, parameter: Parameter) -> str:
    """A date picker needs a whole date, so a year or a month is widened to its first or last day."""
    given = text.split("-")
    if parameter.bound and len(given) < 3:
        month = given[1] if given[1:] else "12" if parameter.bound == "Upper" else "01"
        last = calendar.monthrange(max(int(given[0]), 1), int(month))[1]
        whole = [given[0], month, str(last) if parameter.bound == "Upper" else "01"]
    else:
        whole = given
    if parameter.part in _DATE_PARTS:
        return "".join(whole[_DATE_PARTS.index(parameter.part) :][:1])
    if length := {"date": 3, "month": 2}.get(parameter.type):
        return "-".join(whole[:length]) if len(whole) >= length else ""
    return given[0] if parameter.is_choice or parameter.type == "number" else text


def _option_called(text: str, options: Sequence[Option]) -> str | None:
    """The option with that text or value, else the shortest that has its words."""
    wanted = plain_words(text)
    named = [(plain_words(option.text), option.value) for option in options]
    same = (value for words, value in named if wanted in (words, plain_words(value)))
    wider = (value for words, value in sorted(named, key=lambda pair: len(pair[0])) if set(wanted) <= set(words))
    return next(same, next(wider, None)) if wanted else None


def _amounts(option: Option) -> list[Decimal]:
    found = _AMOUNT.findall(option.text[:100])
    return [Decimal(f"{''.join(filter(str.isdigit, whole))}.{cents or 0}") for whole, cents in found]


def _option_at(text: str, bound: str, options: Sequence[Option]) -> str | None:
    """The nearest step that leaves the whole range inside."""
    outward = -1 if bound == "Lower" else 1
    steps = [((each[0] - Decimal(text)) * outward, option.value) for option in options if (each := _amounts(option))]
    return min((step for step in steps if step[0] >= 0), default=(0, None))[1]


def _option_for(term: Term, text: str, options: Sequence[Option]) -> str | None:
    """The option that is the number asked for, or else a band, such as "10 to 20", that holds the whole range."""
    if text and (same := [option.value for option in options if _amounts(option) == [Decimal(text)]]):
        return same[0]
    low, high = (end[:4] if term.kind is ValueType.DATE else end for end in (term.low, term.high))
    bands = ((each, option.value) for option in options if len(each := _amounts(option)) == 2)
    return next((value for (a, b), value in bands if a <= Decimal(low or 0) and Decimal(high or "inf") <= b), None)
