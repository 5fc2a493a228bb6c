"""The result of teaching: the examples that were added or removed, and how the records changed."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import pyoxigraph as ox

from ontocrawl.extraction.templates.template import Example
from ontocrawl.ontology.shape import RecordShape
from ontocrawl.rdf import OC, RDF, iri_of
from ontocrawl.store.graph import python_value
from ontocrawl.teaching.evaluation import RECORD
from ontocrawl.wording import counted

_Record = dict[str, Any]
"""Its values by their keys, and `record`, `main` and `detailPage`."""


class Correction(NamedTuple):
    """One value that differs from what it was. None stands for no value."""

    page: str
    record: str
    """The record's name."""
    property: str
    """Or `record`, if the record itself was gained or lost."""
    before: Any
    after: Any


@dataclass(frozen=True)
class Lesson:
    """What one call of `teach` or `unteach` did."""

    store: Path
    added: Sequence[Example] = ()
    removed: Sequence[Example] = ()
    """Includes those that a new example replaced."""
    corrections: Sequence[Correction] = field(default=(), repr=False)
    problems: Sequence[str] = ()
    """What could not be learned, and why."""

    def lines(self) -> Iterator[str]:
        """A line for each property that changed, such as "filled price on 212 pages, corrected 9"."""
        records = Counter(_verb(each) for each in self.corrections if each.property == RECORD)
        for verb, count in (("added", records["filled"]), ("removed", records["removed"])):
            if count:
                yield f"{verb} {counted(count, 'record')}"
        distinct = {(each.property, _verb(each), each.page) for each in self.corrections}
        pages = Counter((name, verb) for name, verb, _ in distinct)
        for name in sorted({name for name, _ in pages} - {RECORD}):
            first, *rest = [verb for verb in ("filled", "corrected", "removed") if pages[name, verb]]
            opening = f"{first} {name} on {counted(pages[name, first], 'page')}"
            yield ", ".join([opening, *(f"{verb} {pages[name, verb]:,}" for verb in rest)])

    def __str__(self) -> str:
        return "; ".join(self.lines()) or "no record changed"


def _verb(correction: Correction) -> str:
    return "filled" if correction.before is None else "removed" if correction.after is None else "corrected"


def corrections(old: set[ox.Triple], new: set[ox.Triple], shapes: Sequence[RecordShape]) -> Iterator[Correction]:
    """The values that differ between two versions of some pages' triples."""
    for shape in shapes:
        was, now, name = _records(old, shape), _records(new, shape), shape.name_field.key
        for page in sorted({*was, *now}):
            for before, after in _pairs(was[page], now[page], ("main", name, "detailPage", RECORD)):
                keys = [RECORD] * (not before or not after) + [field.key for field in shape.fields] * bool(after)
                differing = (key for key in keys if before.get(key) != after.get(key))
                label = (after or before).get(name) or ""
                yield from (Correction(page, label, key, before.get(key), after.get(key)) for key in differing)


def _records(triples: Iterable[ox.Triple], shape: RecordShape) -> dict[str, list[_Record]]:
    about: dict[str, dict[str, list[Any]]] = defaultdict(lambda: defaultdict(list))
    for subject, predicate, value in triples:
        about[python_value(subject)][python_value(predicate)].append(python_value(value))
    keys = {field.iri: field.key for field in shape.fields} | {iri_of(OC[key]): key for key in ("main", "detailPage")}
    lists = {field.iri for field in shape.fields if field.is_list}
    found = defaultdict(list)
    for page, record in sorted((url, each) for url in about for each in about[url].get(iri_of(OC.hasRecord), ())):
        if shape.iri in (said := about[record])[iri_of(RDF.type)]:
            values = {
                keys[iri]: sorted(said[iri], key=str) if iri in lists else said[iri][0] for iri in keys.keys() & said
            }
            found[page].append({RECORD: record} | values)
    return found


def _pairs(before: list[_Record], after: list[_Record], keys: Sequence[str]) -> Iterator[tuple[_Record, _Record]]:
    """Pair a page's old records with its new ones, by the first of the keys that they agree in."""
    for key in keys:
        waiting, unpaired = defaultdict(list), []
        for record in before:
            waiting[record.get(key)].append(record)
        for record in after:
            if record.get(key) and waiting[record[key]]:
                yield waiting[record[key]].pop(0), record
            else:
                unpaired.append(record)
        before, after = [record for records in waiting.values() for record in records], unpaired
    yield from ((record, {}) for record in before)
    yield from (({}, record) for record in after)
