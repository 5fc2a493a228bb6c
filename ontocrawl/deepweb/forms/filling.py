"""Puts a question's terms into an entry's fields."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from ontocrawl.deepweb.entries import Entry, Parameter
from ontocrawl.deepweb.forms.live_form import LiveForm
from ontocrawl.deepweb.forms.values import value_for
from ontocrawl.deepweb.question import Question, Term
from ontocrawl.extraction.forms.words import words_of


@dataclass
class Filling:
    """The values that put a question to a form."""

    values: dict[str, str] = field(default_factory=dict)
    sent: list[Term] = field(default_factory=list)
    """The terms that the form takes. The others can only be checked on the hits."""
    exact: int = 0
    """How many of them have a field of their own."""

    def answers(self, question: Question) -> bool:
        """A range alone would page through a whole catalogue in search of a name, so some words must be sent."""
        checkable = all(term in self.sent or term.column for term in question)
        has_words = [any(term.is_words for term in terms) for terms in (self.sent, question)]
        return bool(self.sent) and checkable and has_words[0] == has_words[1]


def fill(question: Question, entry: Entry, form: LiveForm | None, *, own_fields: bool = True) -> Filling:
    """Each term in a field of its own, or else in a box for keywords. Without the `form`, this is only a forecast."""
    filling = Filling()
    keyword_boxes = {each.name for each in entry.parameters if each.keywords and not each.selector}
    for term in [term for term in question if own_fields and term.concept]:
        free = [each for each in entry.parameters if each.name not in filling.values.keys() | keyword_boxes]
        if values := _in_own_fields(term, [each for each in free if each.concept == term.concept], form):
            filling.values |= values
            filling.sent.append(term)
            filling.exact += 1
    for term in question:
        if term.is_words and term not in filling.sent:
            _in_keyword_box(term, entry, form, filling)
    return filling


def box_settings(box: Parameter, form: LiveForm | None) -> dict[str, str]:
    """How to set the menus that govern a box: what it searches by, and "contains" rather than "equals"."""
    settings = {box.selector: box.option} if box.selector and box.option is not None else {}
    if form and box.name in form.controls and not box.is_choice:
        names = [*form.controls]
        at = names.index(box.name)
        for name in names[max(at - 1, 0) : at + 2]:
            loose = (each for each in form.options.get(name, ()) if _says_contains(each.text, form))
            if name != box.selector and (option := next(loose, None)):
                return settings | {name: option.value}
    return settings


def best_first(parameters: Iterable[Parameter], form: LiveForm | None) -> list[Parameter]:
    """Of the fields for one property, "Title contains" goes before "Title", which may want the whole value."""
    return sorted(parameters, key=lambda each: (not _says_contains(each.label, form), -each.score))


def _says_contains(text: str, form: LiveForm | None) -> bool:
    return bool(form and form.groups and "contains" in form.groups.find(words_of(text)))


def keyword_boxes(entry: Entry) -> list[Parameter]:
    """The boxes that search everything, those without a "search by" menu first."""
    boxes = (each for each in entry.parameters if each.keywords and (not each.selector or each.option is not None))
    return sorted(boxes, key=lambda each: bool(each.selector))


def _in_keyword_box(term: Term, entry: Entry, form: LiveForm | None, filling: Filling) -> None:
    any_boxes = [] if term.concept else [each for each in entry.parameters if each.keywords]  # Bare words suit any.
    for box in (*keyword_boxes(entry), *any_boxes):
        settings = box_settings(box, form)
        if filling.values.get(box.selector) in (None, box.option):
            filling.values |= {**settings, box.name: f"{filling.values.get(box.name, '')} {term.text}".lstrip()}
            filling.sent.append(term)
            return


def _in_own_fields(term: Term, parameters: Sequence[Parameter], form: LiveForm | None) -> dict[str, str]:
    """One field for the whole value if there is one that takes it; else the ends of a range, or the parts."""
    if not term.text:
        parameters = [replace(each, bound=each.bound or each.worded_bound) for each in parameters]
    for parameter in best_first((each for each in parameters if not each.bound and not each.part), form):
        if (value := value_for(term, parameter, form)) is not None:
            return {**(box_settings(parameter, form) if not parameter.is_choice else {}), parameter.name: value}
    pieces: dict[tuple[str, str], tuple[str, str]] = {}
    for parameter in parameters:
        if (parameter.bound or parameter.part) and (value := value_for(term, parameter, form)) is not None:
            pieces.setdefault((parameter.bound, parameter.part), (parameter.name, value))
    return dict(pieces.values())
