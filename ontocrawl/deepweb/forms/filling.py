"""Put a question's terms into an entry's fields."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ontocrawl.deepweb.entries import Entry, Parameter
from ontocrawl.deepweb.forms.live_form import LiveForm
from ontocrawl.deepweb.forms.values import value_for
from ontocrawl.deepweb.question import Question, Term
from ontocrawl.extraction.forms.words import WordGroups, words_of_name
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.weights import any_pattern
from ontocrawl.rdf import OC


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
        self._groups = WordGroups(domain)

    def fill(self, question: Question, entry: Entry, sheet: LiveForm | None) -> Filling:
        """Without a `sheet`, it tells only what the entry is likely to take."""
        filling = Filling()
        keyword_boxes = {each.name for each in entry.parameters if each.keywords and not each.selector}
        for term in question:
            free = [each for each in entry.parameters if each.name not in filling.values.keys() | keyword_boxes]
            own = [self._bounded(each, term) for each in free if term.concept and each.concept == term.concept]
            if values := _in_own_fields(term, own, sheet):
                filling.values |= values
                filling.sent.append(term)
                filling.exact += 1
        for term in question:
            if term.is_words and term not in filling.sent:
                self._in_keyword_box(term, entry, sheet, filling)
        return filling

    def for_keywords(self, box: Parameter, sheet: LiveForm) -> dict[str, str] | None:
        """The setting of a box's "search by" menu that searches everything, if it has a menu and that has one."""
        if not box.selector:
            return {}
        found = (each for each in sheet.options.get(box.selector, ()) if self._anything.search(each.text.strip()[:100]))
        return next(({box.selector: each.value} for each in found), None)

    def _bounded(self, parameter: Parameter, term: Term) -> Parameter:
        """A field such as "Max price" is one end of a range, though it has no partner."""
        ends = self._groups.find(words_of_name(f"{parameter.label} {parameter.name}")) & {"lower", "upper"}
        is_end = len(ends) == 1 and not parameter.bound and not term.text
        return replace(parameter, bound=min(ends).title()) if is_end else parameter

    def _in_keyword_box(self, term: Term, entry: Entry, sheet: LiveForm | None, filling: Filling) -> None:
        for box in (each for each in entry.parameters if each.keywords):
            setting = self.for_keywords(box, sheet) if sheet else {}
            if setting is None and not term.concept:
                setting = {}  # Bare words suit whatever the menu shows.
            if setting is not None and filling.values.get(box.selector) in (None, setting.get(box.selector)):
                filling.values |= {**setting, box.name: f"{filling.values.get(box.name, '')} {term.text}".lstrip()}
                filling.sent.append(term)
                return


def _in_own_fields(term: Term, parameters: Sequence[Parameter], sheet: LiveForm | None) -> dict[str, str]:
    """One field for the whole value if there is one that takes it; else the ends of a range, or the parts."""
    whole = sorted((each for each in parameters if not each.bound and not each.part), key=lambda each: -each.score)
    for parameter in whole:
        if (value := value_for(term, parameter, sheet)) is not None:
            return {parameter.name: value, **({parameter.selector: parameter.option} if parameter.selector else {})}
    pieces: dict[tuple[str, str], tuple[str, str]] = {}
    for parameter in parameters:
        if (parameter.bound or parameter.part) and (value := value_for(term, parameter, sheet)) is not None:
            pieces.setdefault((parameter.bound, parameter.part), (parameter.name, value))
    return dict(pieces.values())
