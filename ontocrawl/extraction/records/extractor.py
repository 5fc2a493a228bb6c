"""Candidate records as facts. The queries `decide/5x` choose among them."""

from turbohtml import Element

from ontocrawl.extraction.page import Page
from ontocrawl.extraction.records.candidates import candidates
from ontocrawl.extraction.records.clues import Clue, Region, Sighting
from ontocrawl.extraction.records.general import General
from ontocrawl.extraction.records.layout import Layout
from ontocrawl.extraction.records.locales import language_of, page_locale
from ontocrawl.extraction.records.money import Money
from ontocrawl.extraction.records.regions import Regions
from ontocrawl.extraction.records.scan import Kit, Scan
from ontocrawl.extraction.records.signs import ENOUGH_SIGNS, Signs
from ontocrawl.extraction.records.sources import Sources
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.shape import compile_shapes
from ontocrawl.rdf import OC, RDFS, Facts, Term, iri, iri_of, literal, mint
from ontocrawl.web import urls

MOST_RECORDS = 10_000
_SIGNS = frozenset({Clue.CONTEXT, Clue.KIND_WORD})


class RecordExtractor:
    def __init__(self, domain: Domain) -> None:
        general = General(domain)
        money = Money(general)
        self._shapes = [_ShapeExtractor(Kit(shape, general, money)) for shape in compile_shapes(domain)]

    def extract(self, page: Page, facts: Facts) -> None:
        layouts: dict[Element, Layout] = {}
        for shape in self._shapes if page.is_html else ():
            if glance := shape.signs.glance(page):
                layout = layouts[glance.root] = layouts.get(glance.root) or Layout(glance.root)
                shape.extract(page, layout, glance.in_context, facts)


class _ShapeExtractor:
    def __init__(self, kit: Kit) -> None:
        self._kit = kit
        self._sources = Sources(kit.wording.shape)
        self.signs = Signs(kit)

    def extract(self, page: Page, layout: Layout, in_context: bool, facts: Facts) -> None:
        locale = page_locale(language_of(page.language, layout.texts), urls.host(page.url))
        scan = Scan(self._kit, layout, locale)
        regions = Regions(page, scan, in_context)
        stem = iri_of(mint("record", page.url, scan.wording.shape.iri))
        for rank, region in enumerate([regions.main, *regions.others][:MOST_RECORDS]):
            found = candidates(region, regions.title, scan.doubts) if self._has_signs(region) else []
            if scan.wording.name_field in [each.field for each in found]:
                # The IRIs of records and candidates sort as the page has them.
                record = f"{stem}-{rank:04}"
                terms = [iri(f"{record}-{number:02}") for number in range(len(found))]
                self._describe_record(page, iri(record), region, regions, facts)
                facts.add_all(iri(record), OC.hasValueCandidate, terms)
                for term, candidate in zip(terms, found, strict=True):
                    self._describe_candidate(page, term, candidate, facts)
                    if candidate.field in scan.wording.amounts and (code := regions.currency_of(candidate)):
                        facts.add(term, OC.candidateCurrency, literal(code))

    def _has_signs(self, region: Region) -> bool:
        """Listings of other things are long and common, so their items are held to the same signs as pages are."""
        wording = self._kit.wording
        fields = {each.field for each in region.sightings} - {wording.name_field}
        if Clue.DECLARED_TYPE in region.clues or not wording.decisive.isdisjoint(fields):
            return bool(fields) or wording.name_field.iri != iri_of(RDFS.label)
        if Clue.OWN_PAGE in region.clues or Clue.CONTEXT in region.clues:
            return bool(fields)
        return len(fields.intersection(wording.telling)) + len(region.clues & _SIGNS) >= ENOUGH_SIGNS

    def _describe_record(self, page: Page, record: Term, region: Region, regions: Regions, facts: Facts) -> None:
        facts.add(page.term, OC.hasCandidateRecord, record)
        facts.add(record, OC.recordSource, self._sources.of_region(page.site, region, facts))
        if region is regions.main:
            facts.add_all(record, OC.otherPair, [literal(": ".join(pair)) for pair in regions.pairs()], bulk=True)
        elif (target := region.link and urls.resolve(region.link, page.base)) and target != page.url:
            facts.add(record, OC.detailPage, iri(target), bulk=True)

    def _describe_candidate(self, page: Page, term: Term, candidate: Sighting, facts: Facts) -> None:
        facts.add(term, OC.valueSource, self._sources.of_value(page.site, candidate, facts))
        for value in candidate.values:
            facts.add(term, OC.candidateValue, literal(value))
        if candidate.raw != str(candidate.values[0]):
            facts.add(term, OC.rawText, literal(candidate.raw), bulk=True)
