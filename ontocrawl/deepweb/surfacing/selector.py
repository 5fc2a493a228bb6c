"""Chooses the queries of `surface` on one site, from what the earlier ones brought. It does no I/O."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from ontocrawl.deepweb.forms.filling import best_first, box_settings, keyword_boxes
from ontocrawl.deepweb.forms.live_form import LiveForm
from ontocrawl.deepweb.question import NAMING, values_of
from ontocrawl.deepweb.surfacing.narrowing import narrowings
from ontocrawl.deepweb.surfacing.probes import Family, OptionProbe, Probe, QueryCoverage, QueryYield, TermProbe
from ontocrawl.ontology.shape import Field, ValueType
from ontocrawl.store.graph import Row
from ontocrawl.text.tokens import UNSPACED, accented_words

_USUAL_PAGE = 10
_HOPE_WITH_WORDS = 0.3
"""Dividing a query for a common word finds less than dividing the whole catalogue does."""
_LONGEST_WORD = 30
_MOST_WORDS = 40
_CHARACTER_PAIRS = re.compile(f"(?=([{UNSPACED}]{{2}}))")
"""Where words are not spaced, search engines index pairs of characters."""


@dataclass(frozen=True)
class _Box:
    """Where the values of one field of the records are typed."""

    setting: Probe
    """The entry, and its "search by" menu if it has one."""
    name: str

    def probe(self, text: str) -> Probe:
        return self.setting.adding({self.name: text})


@dataclass
class SelectedQuery:
    """A probe that is being asked, with the family that learns from it."""

    probe: Probe
    family: Family
    coverage: QueryCoverage
    met: int = 0
    """How many records on its pages were known already."""


class QuerySelector:
    """Keeps the known items of a site, draws probes from them, and picks the most promising."""

    def __init__(
        self,
        forms: Sequence[LiveForm],
        fields: Iterable[Field],
        starters: Sequence[str],
        catch_alls: Sequence[str] = (),
    ) -> None:
        """`catch_alls` may list everything, and go first. `starters` are words for when nothing better is known."""
        self.known: dict[tuple[str, ...], Row] = {}
        self._forms = {form.entry.iri: form for form in forms}
        self._fields = list(fields)
        self._boxes = {field: box for field in self._fields if (box := _box_for(field, forms))}
        self._terms: dict[tuple[Field, str], TermProbe] = defaultdict(TermProbe)
        self._values: set[tuple[Field, str]] = set()
        self._choices: dict[tuple[str, ...], OptionProbe] = {}
        self._tried: set[Probe] = set()
        self._whole: set[Probe] = set()
        """The probes whose hits were all shown, so that no narrower one can add any."""
        self._page_size = self._most_hits = 0
        self._starters = OptionProbe()
        self._catch_alls = OptionProbe()
        self._starters.offer(box.probe(word) for word in starters for box in islice(self._boxes.values(), 2))
        self._catch_alls.offer(box.probe(word) for word in catch_alls for box in islice(self._boxes.values(), 1))
        self.unrestricted = {box.probe(word) for word in ("", "*") for box in self._boxes.values()}
        """The probes that ask for everything."""
        for form in forms:
            for probes in narrowings(Probe(form.entry.iri), form, self._fields, ()):
                self._offer(probes, 1)

    def choose(self) -> SelectedQuery | None:
        """The probe that promises the most new records for each request. None when all have been tried."""
        size = self._page_size or _USUAL_PAGE
        for families in ([self._catch_alls], self._families(), [self._starters]):
            while offers := [(*best, family) for family in families if (best := family.best(size))]:
                _, probe, family = max(offers, key=lambda offer: offer[0])
                choice = SelectedQuery(probe, family, family.withdraw(probe))
                self.strike(probe)
                if self._whole.isdisjoint(probe.wider()):
                    return choice
        return None

    def report(self, choice: SelectedQuery, records: Sequence[Row], *, more: bool) -> int:
        """Learn from one page of a probe's results, and return how many of its records are new."""
        source = next((field for (field, _), family in self._terms.items() if family is choice.family), None)
        new = self.see(records, source)
        choice.met += len(records) - new
        choice.family.learn(choice.coverage, QueryYield(len(records), new, more, choice.met))
        if more and new and choice.probe in self.unrestricted:  # The other catch-alls would list the same again.
            self._catch_alls = OptionProbe()
        if more or len(records) > _USUAL_PAGE:
            self._page_size = max(self._page_size, len(records))
        return new

    def finish(self, probe: Probe, hits: int) -> None:
        """Sites cut their results off at a round number, and then narrower queries show more."""
        self._most_hits = max(self._most_hits, hits)
        has_words = any(box.name in dict(probe.values) for box in self._boxes.values())
        if hits and not has_words:  # It needs no wildcard.
            for box in self._boxes.values():
                self.strike(probe.adding({box.name: "*"}))
        if 0 < hits < self._most_hits and probe not in self.unrestricted:
            self._whole.add(probe)
        if hits == self._most_hits >= _USUAL_PAGE and hits % 5 == 0 and probe.entry in self._forms:
            ways = narrowings(probe, self._forms[probe.entry], self._fields, [*self.known.values()])
            self._offer(next(ways, []), _HOPE_WITH_WORDS if has_words else 1)

    def strike(self, probe: Probe) -> None:
        """Never choose this probe."""
        self._tried.add(probe)
        for family in (*self._families(), self._starters, self._catch_alls):
            family.withdraw(probe)

    def see(self, records: Iterable[Row], source: Field | None = None) -> int:
        """Take in records that a probe on the field `source` led to, and return how many are new."""
        before = len(self.known)
        for record in records:
            if (key := self._key(record)) not in self.known:
                self.known[key] = record
                self._draw_terms(record, source)
        return len(self.known) - before

    def _families(self) -> list[Family]:
        return [*self._choices.values(), *self._terms.values()]

    def _offer(self, probes: Sequence[Probe], hope: float) -> None:
        """Probes that set the same controls are one family."""
        if probes:
            family = self._choices.setdefault((probes[0].entry, *dict(probes[0].values)), OptionProbe(hope))
            family.offer(probe for probe in probes if probe not in self._tried)

    def _key(self, record: Row) -> tuple[str, ...]:
        """Links cannot tell records apart, since many carry the query that found them."""
        for kinds in ((ValueType.ISBN,), (ValueType.NAME, ValueType.PERSON)):
            telling = (field for field in self._fields if field.value_type in kinds)
            if key := tuple(value for field in telling for value in values_of(record, field.key)):
                return key
        return (record["item"] or record["record"],)

    def _draw_terms(self, record: Row, source: Field | None) -> None:
        for field, box in self._boxes.items():
            for value in values_of(record, field.key):
                # Asking for an author brings all their books, which says nothing of how common their other name is.
                is_evidence = field is not source or (field, value) not in self._values
                self._values.add((field, value))
                for term, role in dict(_terms_of(value, field.value_type)).items():
                    if (probe := box.probe(term)) not in self._tried:
                        self._terms[field, role].offer(probe, is_evidence=is_evidence)


def _terms_of(value: str, kind: ValueType) -> Iterator[tuple[str, str]]:
    """Each term with its role, which names its family."""
    if kind is ValueType.DATE:
        yield value[:4], "year"
        return
    for at, word in enumerate([*accented_words(value), *_CHARACTER_PAIRS.findall(value)][:_MOST_WORDS]):
        if 1 < len(word) <= _LONGEST_WORD:
            yield word, "word" if kind is ValueType.NAME else "later" if at else "first"


def _box_for(field: Field, forms: Sequence[LiveForm]) -> _Box | None:
    """A box of the field's own, or else one for keywords."""
    own = [
        (form, each)
        for form in forms
        for each in best_first(form.entry.parameters, form)
        if each.concept == field.iri and each.type in ("text", "search", "number") and not each.bound
        if each.part in ("", "FamilyName", "Year") and field.value_type in NAMING | {ValueType.DATE}
    ]
    general = [(form, each) for form in forms for each in keyword_boxes(form.entry) if field.value_type in NAMING]
    boxes = (_Box(Probe(form.entry.iri).adding(box_settings(each, form)), each.name) for form, each in own + general)
    return next(boxes, None)
