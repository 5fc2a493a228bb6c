"""Sources: a place in a site's template with the clues seen there.

Most pages of a site share their sources, so a value's provenance costs one triple, and its clues are weighed once.
"""

import re
from collections.abc import Set

from ontocrawl.extraction.records.clues import Clue, Region, Sighting
from ontocrawl.extraction.records.general import ROOM, text_memo
from ontocrawl.extraction.records.layout import Box
from ontocrawl.memo import Memo
from ontocrawl.ontology.shape import RecordShape, ValueType
from ontocrawl.rdf import OC, RDF, Facts, Term, iri, literal, mint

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
        return _describe(site, {OC.proposes: self._class}, region.box, region.clues, facts)

    def of_value(self, site: Term, candidate: Sighting, facts: Facts) -> Term:
        return _describe(site, self._roles[candidate.field], candidate.box, candidate.clues, facts)


def _describe(site: Term, role: dict[Term, Term], box: Box | None, clues: Set[Clue], facts: Facts) -> Term:
    source, position, selector = _IDENTITIES[_path(box), site, role[OC.proposes], frozenset(clues)]
    if facts.first(source):
        facts.describe(source, {**role, OC.templatePosition: position})
        facts.add_all(source, OC.clue, [_CLUES[clue] for clue in clues])
        if facts.once(source):
            method = next(term for clue, term in _CLUES.items() if clue in clues)
            path = literal(selector) if selector else None
            facts.describe(source, {RDF.type: OC.Source, OC.elementPath: path, OC.foundBy: method}, bulk=True)
    return source


def _path(box: Box | None) -> str:
    """A CSS selector that leaves out what would differ from page to page."""
    steps: list[str] = []
    while box and len(steps) < _PATH_STEPS:
        if box.id and _PLAIN_NAME.fullmatch(box.id):
            steps.append(f"{box.tag}#{box.id}")
        else:
            steps.append(box.tag + _CLASS_STEPS[box.classes] if box.classes else box.tag)
        box = box.parent
    return " > ".join(steps[::-1])


def _class_step(classes: str) -> str:
    return next((f".{name}" for name in classes.split()[:1] if _PLAIN_NAME.fullmatch(name)), "")


def _identify(path: str, site: Term, proposes: Term, clues: frozenset[Clue]) -> tuple[Term, Term, str]:
    """The source, its position and its selector."""
    selector = path or next((text for clue, text in _UNSEEN_PATHS.items() if clue in clues), "")
    position = mint("position", site, proposes, selector)
    return mint("source", position, *sorted(clues)), position, selector


_CLASS_STEPS = Memo(_class_step, ROOM)
_IDENTITIES = text_memo(_identify)
