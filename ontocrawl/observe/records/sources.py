"""Sources: a place in a site's template with the clues seen there.

Most pages of a site share their sources, so a value's provenance costs one triple, and its clues are weighed once.
"""

import re
from collections.abc import Set
from functools import lru_cache

from turbohtml import Element

from ontocrawl.observe.records.clues import Clue, Region, Sighting
from ontocrawl.observe.records.general import CACHED
from ontocrawl.ontology.shape import RecordShape, ValueType
from ontocrawl.rdf import OC, RDF, Facts, Term, iri, literal, mint

Path = tuple[str | None, ...]
"""The tag, id and class of an element and of the few above it."""

_PATH_STEPS = 4
_PLAIN_NAME = re.compile(r"[A-Za-z][A-Za-z_-]{0,40}")
_CLUES = {clue: getattr(OC, f"{clue}Clue") for clue in Clue}
_UNSEEN_PATHS = {
    Clue.JSON_LD: 'script[type="application/ld+json"]',
    Clue.SCRIPT_STATE: "script",
    Clue.META_RECORD: "meta",
    Clue.META: "meta",
    Clue.PAGE_TITLE: "title",
}


class Sources:
    def __init__(self, shape: RecordShape) -> None:
        self._class = iri(shape.iri)
        # What the decisions need to know about each field. The currency is that of the first amount.
        self._roles = {field: {OC.proposes: iri(field.iri)} for field in shape.fields}
        self._roles[shape.name_field][OC.givesName] = literal(True)
        amounts = [field for field in shape.fields if field.value_type is ValueType.MONEY]
        currencies = [field for field in shape.fields if field.value_type is ValueType.CURRENCY]
        for amount, currency in zip(amounts, currencies, strict=False):
            self._roles[amount][OC.currencyProperty] = iri(currency.iri)

    def of_region(self, site: Term, region: Region, facts: Facts) -> Term:
        return _describe(site, {OC.proposes: self._class}, region.element, region.clues, facts)

    def of_value(self, site: Term, candidate: Sighting, facts: Facts) -> Term:
        return _describe(site, self._roles[candidate.field], candidate.element, candidate.clues, facts)


def _describe(site: Term, role: dict[Term, Term], element: Element | None, clues: Set[Clue], facts: Facts) -> Term:
    source, position, selector = _identify(site, role[OC.proposes], _path(element), frozenset(clues))
    if facts.first(source):
        facts.describe(source, {**role, OC.templatePosition: position})
        facts.add_all(source, OC.clue, [_CLUES[clue] for clue in clues])
        if facts.once(source):
            method = next(term for clue, term in _CLUES.items() if clue in clues)
            path = literal(selector) if selector else None
            facts.describe(source, {RDF.type: OC.Source, OC.elementPath: path, OC.foundBy: method}, bulk=True)
    return source


def _path(element: object) -> Path:
    path: list[str | None] = []
    while isinstance(element, Element) and len(path) < 3 * _PATH_STEPS:
        path += element.tag, element.attr("id"), element.attr("class")
        element = element.parent
    return tuple(path)


@lru_cache(CACHED)
def _identify(site: Term, proposes: Term, path: Path, clues: frozenset[Clue]) -> tuple[Term, Term, str]:
    """The source, its position, and a CSS selector that leaves out what would differ from page to page."""
    steps = [_step(*path[at : at + 3]) for at in reversed(range(0, len(path), 3))]
    selector = " > ".join(steps) or next((text for clue, text in _UNSEEN_PATHS.items() if clue in clues), "")
    position = mint("position", site, proposes, selector)
    return mint("source", position, *sorted(clues)), position, selector


def _step(tag: str | None, identifier: str | None, classes: str | None) -> str:
    if identifier and _PLAIN_NAME.fullmatch(identifier):
        return f"{tag}#{identifier}"
    return next((f"{tag}.{name}" for name in (classes or "").split()[:1] if _PLAIN_NAME.fullmatch(name)), f"{tag}")
