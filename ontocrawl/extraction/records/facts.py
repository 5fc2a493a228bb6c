"""Write what was read as RDF: each likely record with its score, and each chosen value with its source and confidence.

The queries `decide/5*` decide from these which are records. Candidates that lost are not stored, since `explain` can
read the archived page again.
"""

import re
from decimal import Decimal

from ontocrawl.extraction.dom import Box
from ontocrawl.extraction.page import Page
from ontocrawl.extraction.records.model import Candidate, Reading, Region
from ontocrawl.extraction.records.reader import RecordReader
from ontocrawl.extraction.records.scorer import probability
from ontocrawl.extraction.result_pages import Echo, ResultPageReader
from ontocrawl.ontology import weights
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.shape import Field, RecordShape, ValueType
from ontocrawl.rdf import MINTED, OC, PROV, RDF, RDFS, Facts, Term, iri, iri_of, literal, mint
from ontocrawl.web.canonical import UrlIdentity

_PATH_STEPS = 4
_PLAIN_NAME = re.compile(r"[A-Za-z][A-Za-z_-]{0,40}")
_LONGEST_RAW = 300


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
        echo = self._result_pages.echo(page) if likely else None
        for rank, region in likely.items():
            if not region.chosen or (echo and _is_echo(echo, region, reading.shape)):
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
            for number, candidate in enumerate(values_of(region, reading.shape)):
                self._describe_value(page, record, iri(f"{iri_of(record)}-{number:02}"), candidate, facts)

    def _describe_value(self, page: Page, record: Term, node: Term, candidate: Candidate, facts: Facts) -> None:
        field, readers = candidate.field, self.reader.readers
        terms = [readers.term(field, value, facts, record) for value in candidate.values]
        source = _source(page, field.iri, candidate.box, _method(candidate), facts)
        facts.add(record, OC.hasValueCandidate, node)
        facts.add(node, OC.valueSource, source)
        if field.value_type is ValueType.NAME:
            facts.add(source, OC.givesName, literal(True))
        facts.add_all(node, OC.candidateValue, dict.fromkeys(terms))
        readers.describe_list(record, field, terms, facts)
        is_reworded = len(candidate.text) <= _LONGEST_RAW and candidate.text != "\n".join(map(str, candidate.values))
        provenance = {
            OC.confidence: _share(candidate.confidence),
            OC.rawText: literal(candidate.text) if is_reworded and candidate.method != "markup" else None,
            PROV.wasDerivedFrom: iri(candidate.origin) if candidate.origin else None,
        }
        facts.describe(node, provenance, bulk=True)


def _is_echo(echo: Echo, region: Region, shape: RecordShape) -> bool:
    """True if a region of a page of results only repeats the question."""
    name = region.chosen.get(shape.name_field)
    texts = [each.text for each in region.chosen.values() if each is not name and each.method != "implied"]
    return echo.explains(name.text if name else "", texts, is_main=region.is_main)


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
    return literal(Decimal(int(100 * value + 1e-9)) / 100)


def _method(candidate: Candidate) -> str:
    """For markup, its syntax."""
    syntaxes = ("json-ld", "microdata", "rdfa", "meta", "page", "script")
    return next((each for each in syntaxes if f"markup:{each}" in candidate.features), candidate.method)


def _source(page: Page, proposes: str, box: Box | None, method: str, facts: Facts) -> Term:
    """Most pages of a site have their values in the same places, so they share these nodes."""
    path = element_path(box)
    source = mint("source", page.site, proposes, path, method)
    if facts.first(source):
        facts.add(source, OC.proposes, iri(proposes))
        how = iri(f"{MINTED}method:{method}")
        described = {RDF.type: OC.Source, OC.elementPath: literal(path) if path else None, OC.foundBy: how}
        facts.describe(source, described, bulk=True)
        facts.add_all(how, RDFS.label, [literal(method)] * facts.first(how), bulk=True)
    return source


def element_path(box: Box | None) -> str:
    """A short CSS selector that leaves out what would differ from page to page."""
    steps: list[str] = []
    while box and len(steps) < _PATH_STEPS:
        own, first = box.element.attr("id") or "", (box.element.attr("class") or "").strip().partition(" ")[0]
        name = f"#{own}" if _PLAIN_NAME.fullmatch(own) else f".{first}" if _PLAIN_NAME.fullmatch(first) else ""
        steps.append(box.tag + name)
        box = box.parent
    return " > ".join(reversed(steps))
