"""How the records of some pages differ from what they were."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import pyoxigraph as ox

from ontocrawl.ontology.shape import RecordShape
from ontocrawl.rdf import OC, RDF, iri_of
from ontocrawl.store.graph import python_value
from ontocrawl.teaching.evaluation import RECORD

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


def corrections(old: set[ox.Triple], new: set[ox.Triple], shapes: Sequence[RecordShape]) -> Iterator[Correction]:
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
    keys = {field.iri: field.key for field in shape.fields} | {
        iri_of(OC.main): "main",
        iri_of(OC.detailPage): "detailPage",
    }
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
    """A page's records before and after, known by the first of the keys that they agree in."""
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
