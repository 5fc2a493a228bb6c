"""The scores behind a page's records. Candidates that lost are not stored, so the page is read again."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import NamedTuple

from ontocrawl.explain.sections import Section, Table
from ontocrawl.extraction.page import Page
from ontocrawl.extraction.records.model import Candidate, Reading, Region
from ontocrawl.extraction.records.scorer import kinds_of, kinds_of_region, probability
from ontocrawl.extraction.templates.extractor import SiteRecordExtractor
from ontocrawl.extraction.templates.taught import RULED_OUT
from ontocrawl.extraction.templates.template import SiteTemplate
from ontocrawl.ontology import weights
from ontocrawl.ontology.domain import Domain
from ontocrawl.rdf import OC, iri_of, mint
from ontocrawl.wording import shortened

_RIVALS = 2
_TERMS = 4
_MEANINGS = {
    "region": "Any part of a page starts from here.",
    "no-name": "Nothing in it is surely its name.",
    "name": "How and where its name is written.",
    "name-confidence": "Its name is sure.",
    "evidence": "It has values of properties that set the class apart (oc:evidence).",
    "labelled-evidence": "Such values stand beside the ontology's own terms.",
    "filled": "Many of the class's properties have a value.",
    "decisive": "It has a value that only this class has.",
    "decisive-in-prose": "A value that only this class has is mentioned in running text.",
    "has": "It has one of the class's lists or long texts.",
    "broad-class-has": "It has a value of a type that the class needs.",
    "body-length": "Its text is long.",
    "text-has": "Its text has a byline or a date.",
    "declared": "Markup declares it to be of the class.",
    "declared-otherwise": "Markup declares the page to be something else.",
    "context": "What the page's title, address or headings name.",
    "kind-near": "A term for the class stands near its name.",
    "kind-on-page": "The page uses terms of the domain.",
    "kind-in-classes": "The page's class names use a term for the class.",
    "known-value-near": "One of the ontology's known values stands near its name.",
    "foreign-near": "A counter-keyword of the class stands near its name.",
    "heads-listing": "It heads a listing, and has little of its own.",
    "says-nothing-found": "The page says that nothing was found.",
    "listed-with": "It is one of several like items.",
    "most": "What most items of its listing have.",
    "zone": "The part of the page that it is in.",
    "site": "The site's records have their values in the same places.",
    "taught": "It fits an example.",
    RULED_OUT: "An example says that it is no record.",
}
"""By the first part of a feature's name."""


class ScoredRegion(NamedTuple):
    """A region of a page, with the reading that it is part of."""

    reading: Reading
    region: Region


class RecordScores:
    """One page's scores, as they were when it was read with its site's template."""

    def __init__(self, domain: Domain, extractor: SiteRecordExtractor, page: Page, template: SiteTemplate) -> None:
        self._reader = extractor.reader
        self._page = page
        self._least = weights.number(domain, OC.leastRecordScore)
        self._readings, _, self._unfit = extractor.read(page, template)
        self.choices = {
            f"{iri_of(mint('record', page.url, reading.shape.iri))}-{rank:04}": ScoredRegion(reading, region)
            for reading in self._readings
            for rank, region in enumerate(reading.regions)
        }
        """By the IRI that each has, or would have, as a record."""

    def verdict(self, choice: ScoredRegion) -> tuple[str, str]:
        chance, total = probability(choice.region.score), sum(weight for _, _, weight in self._region_terms(choice))
        answer = "yes" if chance >= self._least else "no"
        odds = f"a probability of {int(100 * chance) / 100:g}, and {self._least:g} is enough"
        text = f"{answer}: the evidence comes to {total}, {odds}"
        return choice.reading.shape.name, text

    def evidence(self, choice: ScoredRegion) -> Table:
        return Table(("evidence", "features", "weight"), self._region_terms(choice))

    def _region_terms(self, choice: ScoredRegion) -> list[tuple[str, str, Decimal]]:
        families = defaultdict(list)
        for feature, weight in self._reader.scorer.terms(choice.region.features, kinds_of_region(choice.region)):
            families[feature.partition(":")[0]].append((feature, weight))
        rows = [
            (_MEANINGS.get(family, ""), ", ".join(sorted(name for name, _ in terms)), _rounded(w for _, w in terms))
            for family, terms in families.items()
        ]
        return sorted(rows, key=lambda row: -row[2])

    def candidates(self, choice: ScoredRegion) -> Table:
        """Each property's chosen value and its nearest rivals. A score is the sum of the weights beside it."""
        rows = []
        for field in choice.reading.shape.fields:
            chosen = choice.region.chosen.get(field)
            ranked = sorted(choice.region.of(field), key=lambda each: (each is not chosen, -each.score))
            distinct: dict[object, Candidate] = {}
            for each in ranked:
                distinct.setdefault(each.key, each)
            for each in list(distinct.values())[: _RIVALS + bool(chosen)]:
                terms = self._reader.scorer.terms(
                    each.features, kinds_of(field, choice.reading.shape, choice.region.is_main)
                )
                shown = [(name, _rounded([weight])) for name, weight in terms[:_TERMS]]
                shown += [(f"{len(rest)} more", _rounded(w for _, w in rest))] if (rest := terms[_TERMS:]) else []
                because = ", ".join(f"{name} {weight:+}" for name, weight in shown)
                score = sum(weight for _, weight in shown)
                rows.append((field.key, _shown(each), "chosen" if each is chosen else "passed over", score, because))
        return Table(("property", "candidate", "verdict", "score", "made of"), rows)

    def why_no_record(self, records: Iterable[str], *, evidence: bool) -> Iterator[Section]:
        """Why the page has no record of its own. With listed records, that is only told as evidence."""
        own = [self.choices[iri].region for iri in records if iri in self.choices]
        if self._unfit:
            lines = [("Example", f"{each.iri}, taught on {each.page}") for each in self._unfit]
            yield Section("Examples that do not fit this page", lines)
        if any(region.is_main for region in own) or (own and not evidence):
            return
        if reasons := self._reader.why_not(self._page):
            yield Section("Not read for records", [("Why", reason) for reason in reasons])
        for reading in (each for each in self._readings if each.is_likely):
            main = ScoredRegion(reading, reading.regions[0])
            found = Table(("property", "value"), [(f.key, _shown(each)) for f, each in main.region.chosen.items()])
            tables = [self.evidence(main), self.candidates(main) if evidence else found]
            yield Section("No record of its own", [self.verdict(main)], [table for table in tables if table.rows])
            if not own and (items := reading.regions[1:]):
                best = ScoredRegion(reading, max(items, key=lambda item: item.score))
                tables = [self.evidence(best), self.candidates(best)][: 1 + evidence]
                title = f"No listed record: the likeliest of {len(items):,} repeated parts"
                yield Section(title, [self.verdict(best)], [table for table in tables if table.rows])


def _rounded(weights: Iterable[float]) -> Decimal:
    """A sum to two decimals. Totals are sums of these, so the figures that are shown add up."""
    return Decimal(f"{sum(weights):.2f}")


def _shown(candidate: Candidate) -> str:
    return shortened(" ".join(candidate.text.split()) or "; ".join(map(str, candidate.values)))
