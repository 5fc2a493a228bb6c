"""Write what was read as RDF: each likely record with its score, and each chosen value with its source and confidence.

The queries `decide/5*` decide from these which are records. Candidates that lost are not stored, since `explain` can
read the archived page again.
"""

import re
from decimal import Decimal
from functools import lru_cache

from ontocrawl.extraction.dom import Box
from ontocrawl.extraction.page import Page
from ontocrawl.extraction.records.model import Candidate, Reading, Region
from ontocrawl.extraction.records.reader import RecordReader
from ontocrawl.extraction.records.scorer import probability
from ontocrawl.extraction.result_pages import ResultPageReader
from ontocrawl.ontology import weights
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.shape import Field, RecordShape, ValueType
from ontocrawl.rdf import MINTED, OC, PROV, RDF, RDFS, Facts, Term, iri, iri_of, literal, mint
from ontocrawl.web.canonical import UrlIdentity

_PATH_STEPS = 4
_PLAIN_NAME = re.compile(r"[A-Za-z][A-Za-z_-]{0,40}")
_LONGEST_RAW = 300
_SYNTAXES = ("json-ld", "microdata", "rdfa", "meta", "page", "script")
_HUNDREDTHS = [literal(Decimal(count) / 100) for count in range(101)]
_Steps = tuple[tuple[str, str | None, str | None], ...]
"""The tag, id and classes of an element and of those around it."""


class RecordExtractor:
    """Reads a page for records, and adds the likely ones to a batch of facts."""

    def __init__(self, domain: Domain) -> None:
        self.reader = RecordReader(domain)
        self._identity = UrlIdentity(domain)
        self._result_pages = ResultPageReader(domain)
        self._least = weights.number(domain, OC.leastKeptScore)

    def extract(self, page: Page, facts: Facts) -> None:
        for reading in self.reader.read(page):
            self.describe(reading, facts)

    def describe(self, reading: Reading, facts: Facts) -> None:
        page = reading.page
        stem = iri_of(mint("record", page.url, reading.shape.iri))
        likely = {rank: each for rank, each in enumerate(reading.regions) if probability(each.score) >= self._least}
        if likely and (echo := self._result_pages.echo(page)):
            likely = echo.screen(likely, reading)
        for rank, region in likely.items():
            if not region.chosen:
                continue
            # The IRIs of records sort as the page has them.
            record = iri(f"{stem}-{rank:04}")
            facts.add(page.term, OC.hasCandidateRecord, record)
            source = _source(page, reading.shape.iri, region.box, "page" if region.is_main else "listing", facts)
            facts.describe(record, {OC.recordSource: source, OC.recordScore: _share(probability(region.score))})
            if region.is_main:
                facts.add(record, OC.main, literal(True))
                facts.add_all(record, OC.otherPair, [literal(": ".join(pair)) for pair in reading.pairs], bulk=True)
            elif region.link:
                facts.add(
                    record, OC.detailPage, iri(self._identity.lasting(region.link, page.url, page.document)), bulk=True
                )
            values = [self._value(page, record, each, facts) for each in values_of(region, reading.shape)]
            facts.add_all(record, OC.hasValueCandidate, values)

    def _value(self, page: Page, record: Term, candidate: Candidate, facts: Facts) -> Term:
        """The node of a value. It is named for all that it says, so that a site's repeated teasers share theirs."""
        field, readers = candidate.field, self.reader.readers
        terms = [readers.term(field, value, facts, record) for value in candidate.values]
        readers.describe_list(record, field, terms, facts)
        source = _source(page, field.iri, candidate.box, _method(candidate), facts)
        is_reworded = len(candidate.text) <= _LONGEST_RAW and candidate.text != "\n".join(map(str, candidate.values))
        raw = literal(candidate.text) if is_reworded and candidate.method != "markup" else None
        confidence, origin = _share(candidate.confidence), iri(candidate.origin) if candidate.origin else None
        node = mint("value", source, confidence, raw, origin, *terms)
        if facts.first(node):
            facts.add(node, OC.valueSource, source)
            facts.add_all(node, OC.candidateValue, dict.fromkeys(terms))
            facts.describe(node, {OC.confidence: confidence, OC.rawText: raw, PROV.wasDerivedFrom: origin}, bulk=True)
            if field.value_type is ValueType.NAME:
                facts.add(source, OC.givesName, literal(True))
        return node


def values_of(region: Region, shape: RecordShape) -> list[Candidate]:
    """A region's chosen values in the order of the fields. A currency is that of the amount that was chosen."""
    chosen: dict[Field, Candidate] = dict(region.chosen)
    amounts, currencies = (
        [field for field in shape.fields if field.value_type is kind] for kind in (ValueType.MONEY, ValueType.CURRENCY)
    )
    for amount_field, field in zip(amounts, currencies, strict=False):
        amount = chosen.get(amount_field)
        if not amount:
            chosen.pop(field, None)
        elif amount.currency and not (field in chosen and chosen[field].origin):
            currency = chosen[field] = amount.copy()
            currency.field, currency.values, currency.text = field, (amount.currency,), amount.currency
    return [chosen[field] for field in shape.fields if field in chosen]


def _share(value: float) -> Term:
    return _HUNDREDTHS[int(100 * value + 1e-9)]


def _method(candidate: Candidate) -> str:
    """For markup, its syntax."""
    stated = (each for each in _SYNTAXES if f"markup:{each}" in candidate.features)
    return next(stated, "markup") if candidate.method == "markup" else candidate.method


def _source(page: Page, proposes: str, box: Box | None, method: str, facts: Facts) -> Term:
    """Most pages of a site have their values in the same places, so they share these nodes."""
    source, path = _named_source(page.site, proposes, _steps(box), method)
    if facts.first(source):
        facts.add(source, OC.proposes, iri(proposes))
        how = iri(f"{MINTED}method:{method}")
        described = {RDF.type: OC.Source, OC.elementPath: literal(path) if path else None, OC.foundBy: how}
        facts.describe(source, described, bulk=True)
        facts.add_all(how, RDFS.label, [literal(method)] * facts.first(how), bulk=True)
    return source


@lru_cache(2000)
def _named_source(site: Term, proposes: str, steps: _Steps, method: str) -> tuple[Term, str]:
    path = _selector(steps)
    return mint("source", site, proposes, path, method), path


def _steps(box: Box | None) -> _Steps:
    steps: list[tuple[str, str | None, str | None]] = []
    while box and len(steps) < _PATH_STEPS:
        steps.append((box.tag, box.element.attr("id"), box.element.attr("class")))
        box = box.parent
    return tuple(steps)


def _selector(steps: _Steps) -> str:
    """A short CSS selector that leaves out what would differ from page to page."""
    parts = []
    for tag, own, classes in reversed(steps):
        first = (classes or "").strip().partition(" ")[0]
        name = f"#{own}" if _PLAIN_NAME.fullmatch(own or "") else f".{first}" if _PLAIN_NAME.fullmatch(first) else ""
        parts.append(tag + name)
    return " > ".join(parts)
