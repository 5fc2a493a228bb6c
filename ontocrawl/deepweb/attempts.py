"""The ways to put a question to a site, in the order in which they are tried."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum

from stdnum import isbn

from ontocrawl.deepweb.entries import Entry
from ontocrawl.deepweb.forms.filling import Filling, fill
from ontocrawl.deepweb.forms.live_form import LiveForm
from ontocrawl.deepweb.forms.values import name_part
from ontocrawl.deepweb.question import Question, Term
from ontocrawl.deepweb.refusal import RefusalError
from ontocrawl.ontology.shape import ValueType

_MOST_ATTEMPTS = 5


class Style(StrEnum):
    """How a question is worded for a form."""

    FIELDS = "fields"
    """Each term in the field for its property, if there is one."""
    KEYWORDS = "keywords"
    """All words in the box that searches everything."""
    LOOSE = "loose"
    """Only the first term with words, and that as older catalogues hold it: a family name, or an ISBN of ten digits."""
    HYPHENATED = "hyphenated"
    """Only an ISBN, with its hyphens, as a search of whole pages may need it."""
    BROWSER = "browser"
    """As FIELDS, but with the page's scripts running."""


Verdicts = Mapping[tuple[str, str, str], bool]
"""By entry, style and property: whether a thing that the site holds came back when it was last asked for."""


@dataclass(frozen=True)
class Attempt:
    """One entry, asked in one style."""

    entry: Entry
    style: Style

    def filling(self, question: Question, form: LiveForm | None) -> Filling:
        if self.style not in _REWORDED:
            return fill(question, self.entry, form, own_fields=self.style is not Style.KEYWORDS)
        first = [term for term in question if term.is_words and (self.style is Style.LOOSE or _is_isbn(term))][:1]
        filling = fill(tuple(map(_REWORDED[self.style], first)), self.entry, form)
        return replace(filling, sent=first[: len(filling.sent)])

    def checked_filling(self, question: Question, form: LiveForm) -> Filling:
        filling = self.filling(question, form)
        if not filling.answers(question):
            missing = " or ".join(term.name for term in question if term not in filling.sent)
            raise RefusalError("no-such-option", f"its menus do not offer that {missing}")
        return filling


def plan(question: Question, entries: Iterable[Entry], verdicts: Verdicts, *, can_render: bool) -> list[Attempt]:
    """What has been verified comes first and what has failed last. Between them, the best fit, then the evidence."""
    attempts: dict[Attempt, Filling] = {}
    for entry in entries:
        worded = list[Mapping[str, str]]()
        for style in (Style.FIELDS, Style.KEYWORDS, *_REWORDED):
            filling = Attempt(entry, style).filling(question, None)
            if filling.answers(question) and filling.values not in worded and (entry.method or not worded):
                worded.append(filling.values)
                if entry.method or not can_render:
                    attempts[Attempt(entry, style)] = filling
                if can_render and entry.pages and style is Style.FIELDS:
                    attempts[Attempt(entry, Style.BROWSER)] = filling

    def rank(attempt: Attempt) -> tuple[object, ...]:
        entry, filling = attempt.entry, attempts[attempt]
        known = [verdicts.get((entry.iri, attempt.style, term.concept)) for term in filling.sent]
        is_last_resort = attempt.style in _REWORDED or (attempt.style is Style.BROWSER and bool(entry.method))
        fit = -len(filling.sent), -filling.exact, entry.method != "GET"
        return False in known, not all(known), is_last_resort, not entry.method, *fit, -entry.evidence

    ranked = sorted(attempts, key=rank)
    in_browser = next((each for each in ranked if each.style is Style.BROWSER), None)
    return [each for at, each in enumerate(ranked) if at < _MOST_ATTEMPTS or each is in_browser]


def _loosened(term: Term) -> Term:
    if term.kind is ValueType.PERSON:
        return replace(term, text=name_part(term.text, "FamilyName"))
    if _is_isbn(term) and not term.text.startswith("979"):
        return replace(term, text=isbn.to_isbn10(term.text) if len(term.text) == 13 else isbn.to_isbn13(term.text))
    return term


def _is_isbn(term: Term) -> bool:
    return term.kind is ValueType.ISBN and bool(isbn.is_valid(term.text))


_REWORDED = {Style.LOOSE: _loosened, Style.HYPHENATED: lambda term: replace(term, text=isbn.format(term.text))}
