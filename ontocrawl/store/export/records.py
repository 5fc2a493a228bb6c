"""One row for each record: one page's statement about a thing."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

from pyoxigraph import NamedNode

from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.names import local_name
from ontocrawl.ontology.shape import Field, RecordShape, compile_shapes
from ontocrawl.rdf import OC, RDF, iri_of
from ontocrawl.store.graph import Graph, Row, python_value

Statements = dict[str, list[Any]]
"""The values of one node, by the IRI of their property."""


def shapes_by_iri(domain: Domain) -> dict[str, RecordShape]:
    return {shape.iri: shape for shape in compile_shapes(domain)}


def columns(domain: Domain) -> list[str]:
    keys = (field.key for shape in compile_shapes(domain) for field in shape.fields)
    return ["page", "main", *dict.fromkeys(keys), "type", "incomplete", "detailPage", "record", "item"]


def rows(graph: Graph, domain: Domain) -> Iterator[Row]:
    return (row for _, row in shaped_rows(graph, domain))


def shaped_rows(
    graph: Graph, domain: Domain, only: Container[str] | None = None, **values: Any
) -> Iterator[tuple[RecordShape, Row]]:
    """Page by page, each page's in the order in which it shows them. `page=` chooses pages, and `only` records."""
    shapes = shapes_by_iri(domain)
    for _, of_page in groupby(graph.select("export/records", **values), itemgetter("page")):
        for _, found in sorted({found["record"]: found for found in of_page}.items()):
            if (shape := shapes.get(found["class"])) and (only is None or found["record"] in only):
                yield shape, record_row(shape, found, graph)


def rows_of(graph: Graph, domain: Domain, records: Iterable[str]) -> Iterator[tuple[RecordShape, Row]]:
    """The rows of these records, in this order."""
    shapes = shapes_by_iri(domain)
    for found in graph.select("export/record-pages", record=map(NamedNode, records), shape=map(NamedNode, shapes)):
        yield shapes[found["shape"]], record_row(shapes[found["shape"]], found, graph)


def record_row(shape: RecordShape, found: Row, graph: Graph) -> Row:
    """The row of the record that `found` names, with its `page` and how that was `written`."""
    said = _statements(found["record"], graph)
    return {
        "page": found["written"] or found["page"],
        "main": any(said[iri_of(OC.main)]),
        **_fields(shape, said, graph),
        "type": shape.name,
        "incomplete": any(said[iri_of(OC.incomplete)]),
        "detailPage": min(said[iri_of(OC.detailPage)], default=None),
        "record": found["record"],
        "item": min(said[iri_of(OC.item)], default=None),
    }


def _statements(subject: str, graph: Graph) -> Statements:
    said = defaultdict(list)
    for quad in graph.store.quads_for_pattern(NamedNode(subject), None, None):
        said[quad.predicate.value].append(python_value(quad.object))
    return said


def _fields(shape: RecordShape, said: Statements, graph: Graph) -> Row:
    lists = [_statements(each, graph) for each in said[iri_of(OC.valueList)]]
    in_order = {iri: _members(each) for each in lists for iri in each[iri_of(OC.listOf)]}
    row = {}
    for field in shape.fields:
        # A reasoner may have added to a list, so the triples say what is in it, and the list only gives the order.
        stated = set(said[field.iri])
        listed = [value for value in in_order.get(field.iri, ()) if value in stated]
        values = [_plain(field, value, graph) for value in (*listed, *sorted(stated.difference(listed), key=str))]
        row[field.key] = values if field.is_list else next(iter(values), None)
    return row


def _members(said: Statements) -> list[Any]:
    numbered = {int(local_name(iri)[1:]): values for iri, values in said.items() if iri.startswith(f"{RDF}_")}
    return [value for _, values in sorted(numbered.items()) for value in values]


def _plain(field: Field, value: Any, graph: Graph) -> object:
    """A value as it is exported: a nested record as an object, and an option by its name."""
    if field.nested:
        inner = _fields(field.nested, _statements(value, graph), graph)
        return {key: each for key, each in inner.items() if each not in (None, [])}
    return next((option.name for option in field.options if option.iri == value), value)
