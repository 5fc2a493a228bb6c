"""The one scorer: a score is the sum of the weights of the features, read as log-odds.

A field's candidates compete with each other, and with "no value" at a score of 0. A feature has a weight for each
kind of thing that it may describe, from the general to the particular, and these add up. So what was learned about
labels from prices and dates also serves a field of a domain that was never seen.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import repeat
from math import exp

from ontocrawl.extraction.records.model import Candidate, Region
from ontocrawl.extraction.records.scan import is_passage
from ontocrawl.ontology import weights
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.names import local_name
from ontocrawl.ontology.shape import Field, RecordShape, ValueType
from ontocrawl.rdf import OC, iri

FEATURES = "https://w3id.org/ontocrawl/features#"
KINDS = "https://w3id.org/ontocrawl/scored#"
Kinds = tuple[str, ...]
_FAR_FETCHED = 0.9
_KIND_OF_TYPE: dict[str, str] = {
    ValueType.PERSON: "person",
    ValueType.MONEY: "money",
    ValueType.DATE: "date",
    ValueType.DURATION: "duration",
    ValueType.ISBN: "checked",
    ValueType.IDENTIFIER: "code",
    ValueType.ENUMERATION: "choice",
    ValueType.URL: "url",
    "rating": "rating",
    **dict.fromkeys((ValueType.ORGANIZATION, ValueType.RECORD), "organization"),
    **dict.fromkeys((ValueType.INTEGER, ValueType.NUMBER, ValueType.QUANTITY), "number"),
    **dict.fromkeys((ValueType.PHONE, ValueType.ADDRESS, ValueType.EMAIL), "contact"),
}
ALL_KINDS = (
    "any", "name", "page-name", "headline", "item-name", "value", "item-value", "text",
    *dict.fromkeys(_KIND_OF_TYPE.values()), "image", "passage", "list", "section", "body",
    "record", "page-record", "item-record", "text-page", "text-item", "broad-page", "broad-item",
)  # fmt: skip


@lru_cache(1000)
def kinds_of(field: Field, shape: RecordShape, is_main: bool) -> Kinds:
    """Whose weights count for a field's candidates."""
    is_text = is_main and is_text_class(shape)
    if field is shape.name_field:
        return "any", "name", *(["page-name", "headline"][: 1 + is_text] if is_main else ["item-name"])
    if field.value_type is ValueType.IMAGE:
        return "any", "image"
    if is_passage(field):
        return "any", "passage", "list" if field.is_list else "body" if is_body(field) else "section"
    kind = _KIND_OF_TYPE.get(field.scheme) or _KIND_OF_TYPE.get(field.value_type, "text")
    kind = "choice" if field.known_values else kind
    return ("any", "value", kind) if is_main else ("any", "value", "item-value", kind)


@lru_cache(100)
def is_text_class(shape: RecordShape) -> bool:
    """True for a class such as Article, whose records are the text of their page."""
    return any(map(is_body, shape.fields))


def is_body(field: Field) -> bool:
    names = (field.name, *map(local_name, field.maps_to))
    return field.value_type is ValueType.LONG_TEXT and any(name.lower().endswith(("body", "text")) for name in names)


def kinds_of_region(region: Region) -> Kinds:
    """Texts such as articles, and broad classes such as Product, are told by other signs than the rest."""
    place = "page" if region.is_main else "item"
    own = [f"{sort}-{place}" for sort in ("text", "broad") if f"{sort}-class" in region.features]
    return "any", "record", f"{place}-record", *own


def probability(score: float) -> float:
    return 1 / (1 + exp(min(50, -score)))


class Scorer:
    """Holds the weights of features, scores candidates and regions by them, and chooses each field's value."""

    def __init__(self, domain: Domain) -> None:
        self._least = weights.number(domain, OC.leastConfidence)
        self.weights = {kind: _read_weights(domain, kind) for kind in ALL_KINDS}
        self._sums: dict[Kinds, dict[str, float]] = {}

    def _summed(self, kinds: Kinds) -> dict[str, float]:
        if kinds not in self._sums:
            sums = self._sums[kinds] = {}
            for feature, weight in (each for kind in kinds for each in self.weights[kind].items()):
                sums[feature] = sums.get(feature, 0) + weight
        return self._sums[kinds]

    def score(self, features: Iterable[str], kinds: Kinds) -> float:
        # Rounded, because a set's order differs between processes, and with it the last digits of a sum.
        return round(sum(map(self._summed(kinds).get, features, repeat(0.0))), 4)

    def terms(self, features: Iterable[str], kinds: Kinds) -> list[tuple[str, float]]:
        """The features that have a weight, heaviest first. Their weights add up to the score."""
        sums = self._summed(kinds)
        weighed = [(feature, round(sums[feature], 4)) for feature in sorted(features) if sums.get(feature)]
        return sorted(weighed, key=lambda term: -abs(term[1]))

    def choose(self, region: Region, shape: RecordShape, fields: Iterable[Field]) -> None:
        """Score the region's candidates for these fields, and keep the best of each if it beats "no value"."""
        rivals: dict[Field, list[Candidate]] = {field: [] for field in fields}
        for each in region.candidates:
            if each.field in rivals:
                each.score = self.score(each.features, kinds_of(each.field, shape, region.is_main))
                rivals[each.field].append(each)
        for field, candidates in rivals.items():
            region.chosen.pop(field, None)
            best, no_value = _likeliest(candidates) if candidates else (None, 1.0)
            # A page always has a name, and an item any that is not far-fetched. Whether it is a record's comes later.
            is_needed = field is shape.name_field and (region.is_main or no_value < _FAR_FETCHED)
            if best and (is_needed or best.confidence >= max(self._least, no_value)):
                region.chosen[field] = best
        # One text is not the value of two fields: "by Acme" names an author or a maker.
        shown = sorted((each for each in region.chosen.values() if each.box), key=lambda each: -each.score)
        taken: dict[object, Candidate] = {}
        for each in shown:
            if each.field is not shape.name_field and taken.setdefault((each.start, each.key), each) is not each:
                del region.chosen[each.field]


def _likeliest(candidates: list[Candidate]) -> tuple[Candidate, float]:
    """The best candidate, and the probability that none is right. Each candidate is given its confidence.

    Those that agree pool their odds, and so do the variants of one passage.
    """
    top = max(0, *(each.score for each in candidates))
    odds = [exp(each.score - top) for each in candidates]
    pooled: dict[object, float] = defaultdict(float)
    for each, own in zip(candidates, odds, strict=True):
        pooled[each.key] += own
    whole = sum(odds) + exp(-top)
    for each in candidates:
        each.confidence = pooled[each.key] / whole
    best = max(candidates, key=lambda each: (round(each.confidence, 6), each.score))
    if is_passage(best.field):
        alike = (
            each.box is None or best.box is None or (each.start < best.end and best.start < each.end)
            for each in candidates
        )
        best.confidence = sum(own for own, counts in zip(odds, alike, strict=True) if counts) / whole
    return best, exp(-top) / whole


def _read_weights(domain: Domain, kind: str) -> dict[str, float]:
    predicate, index = iri(KINDS + kind), domain.index
    return {each.removeprefix(FEATURES): sum(index.numbers([each], predicate)) for each in index.subjects(predicate)}
