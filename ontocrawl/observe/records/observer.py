"""Candidate records as facts. The queries `decide/5x` choose among them."""

import re
from functools import lru_cache
from itertools import islice

from turbohtml import Element

from ontocrawl.observe.page import Page
from ontocrawl.observe.records.candidates import candidates
from ontocrawl.observe.records.clues import Clue, Region, Sighting
from ontocrawl.observe.records.layout import Layout, ancestors
from ontocrawl.observe.records.locales import page_locale
from ontocrawl.observe.records.money import Money
from ontocrawl.observe.records.reading import Reader
from ontocrawl.observe.records.regions import Cut, cut
from ontocrawl.observe.records.scan import Scan
from ontocrawl.observe.records.signs import Signs
from ontocrawl.observe.records.values import Values
from ontocrawl.observe.records.wording import CACHED, GeneralWords, Wording
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.shape import Field, RecordShape, ValueType, compile_shapes
from ontocrawl.rdf import OC, RDF, Facts, Term, iri, iri_of, literal, mint
from ontocrawl.web import urls

_PATH_STEPS = 4
_PRICE = (ValueType.MONEY, ValueType.CURRENCY)
_PLAIN_NAME = re.compile(r"[A-Za-z][A-Za-z_-]{0,40}")
_CLUES = {clue: getattr(OC, f"{clue}Clue") for clue in Clue}
_UNSEEN_PATHS = {
    Clue.JSON_LD: 'script[type="application/ld+json"]',
    Clue.SCRIPT_STATE: "script",
    Clue.META_RECORD: "meta",
    Clue.META: "meta",
    Clue.PAGE_TITLE: "title",
}


class RecordObserver:
    def __init__(self, domain: Domain) -> None:
        general = GeneralWords(domain)
        money = Money(general)
        self._shapes = [_ShapeObserver(shape, general, money) for shape in compile_shapes(domain)]

    def observe(self, page: Page, facts: Facts) -> None:
        layouts: dict[Element, Layout] = {}
        for shape in self._shapes if page.is_html else ():
            if glance := shape.signs.glance(page):
                layout = layouts[glance.root] = layouts.get(glance.root) or Layout(glance.root)
                shape.observe(page, layout, glance.in_context, facts)


class _ShapeObserver:
    def __init__(self, shape: RecordShape, general: GeneralWords, money: Money) -> None:
        self._shape = shape
        self._roles = _roles(shape)
        self._wording = Wording(shape, general)
        self._values = Values(self._wording, money)
        self._reader = Reader(self._wording, self._values)
        self.signs = Signs(self._wording, self._values)

    def observe(self, page: Page, layout: Layout, in_context: bool, facts: Facts) -> None:
        locale = page_locale(page.language, urls.host(page.url))
        scan = Scan(layout, locale, self._wording, self._values, self._reader)
        parts = cut(page, scan, in_context)
        for rank, region in enumerate([parts.main, *parts.others]):
            found = list(candidates(region, parts.title, self._wording.general.doubts))
            fields = {each.field for each in found}
            if self._shape.name_field in fields and (len(fields) > 1 or Clue.DECLARED_TYPE in region.clues):
                record = self._describe_record(page, rank, region, parts, facts)
                for number, candidate in enumerate(found):
                    term = iri(f"{iri_of(record)}-{number:02}")
                    facts.add(record, OC.hasValueCandidate, term)
                    self._describe_candidate(page, term, candidate, facts)
                    if candidate.field.value_type is ValueType.MONEY:
                        code = self._values.money.code(candidate.currency, parts.currency, locale.territory)
                        facts.describe(term, {OC.currency: literal(code) if code else None})

    def _describe_record(self, page: Page, rank: int, region: Region, parts: Cut, facts: Facts) -> Term:
        """A record's IRI ends in its place on the page, and a candidate's in its place in the record."""
        record = iri(f"{iri_of(mint('record', page.url, self._shape.iri))}-{rank:04}")
        path = _path(region.element)
        role = {
            OC.proposes: iri(self._shape.iri),
            OC.templatePosition: _position(page.site, iri(self._shape.iri), path),
        }
        source = _source(page.site, role, path, region.clues, facts)
        facts.add(page.term, OC.hasCandidateRecord, record)
        facts.add(record, OC.recordSource, source)
        if (target := region.link and urls.resolve(region.link, page.base)) and target != page.url:
            facts.add(record, OC.detailPage, iri(target), bulk=True)
        if region is parts.main:
            facts.add_all(record, OC.otherPair, [literal(": ".join(pair)) for pair in parts.pairs], bulk=True)
        return record

    def _describe_candidate(self, page: Page, term: Term, candidate: Sighting, facts: Facts) -> None:
        clues = candidate.clues
        path = _path(candidate.element) or next((path for clue, path in _UNSEEN_PATHS.items() if clue in clues), "")
        facts.add(term, OC.valueSource, _source(page.site, self._roles[candidate.field], path, clues, facts))
        facts.add_all(term, OC.candidateValue, map(literal, candidate.values))
        if candidate.raw != str(candidate.values[0]):
            facts.add(term, OC.rawText, literal(candidate.raw), bulk=True)


def _roles(shape: RecordShape) -> dict[Field, dict[Term, Term]]:
    """What the decisions need to know about each field's sources. The currency is that of the first amount."""
    roles = {field: {OC.proposes: iri(field.iri)} for field in shape.fields}
    roles[shape.name_field][OC.givesName] = literal(True)
    amounts, currencies = ([each for each in shape.fields if each.value_type is kind] for kind in _PRICE)
    for amount, currency in zip(amounts, currencies, strict=False):
        roles[amount][OC.currencyProperty] = iri(currency.iri)
    return roles


def _source(site: Term, role: dict[Term, Term], path: str, clues: set[Clue], facts: Facts) -> Term:
    """A place in a site's template with the clues seen there. Most pages of the site share it."""
    source = _source_term(site, role[OC.proposes], path, frozenset(clues))
    if facts.first(source):
        facts.describe(source, role)
        facts.add_all(source, OC.clue, [_CLUES[clue] for clue in clues])
    if facts.once(source):
        provenance = {
            RDF.type: OC.Source,
            OC.templatePosition: _position(site, role[OC.proposes], path),
            OC.elementPath: literal(path) if path else None,
            OC.foundBy: next(_CLUES[clue] for clue in Clue if clue in clues),
        }
        facts.describe(source, provenance, bulk=True)
    return source


@lru_cache(CACHED)
def _position(site: Term, proposes: Term, path: str) -> Term:
    return mint("position", site, proposes, path)


@lru_cache(CACHED)
def _source_term(site: Term, proposes: Term, path: str, clues: frozenset[Clue]) -> Term:
    return mint("source", site, proposes, path, *sorted(clues))


def _path(element: Element | None) -> str:
    """A CSS selector for the element that leaves out what would differ from page to page."""
    steps = (
        [_step(each.tag, each.attr("id"), each.attr("class")) for each in islice(ancestors(element), _PATH_STEPS)]
        if element
        else []
    )
    return " > ".join(reversed(steps))


@lru_cache(CACHED)
def _step(tag: str, identifier: str | None, classes: str | None) -> str:
    if identifier and _PLAIN_NAME.fullmatch(identifier):
        return f"{tag}#{identifier}"
    return next((f"{tag}.{name}" for name in (classes or "").split()[:1] if _PLAIN_NAME.fullmatch(name)), tag)
