"""One row for each record, and the same records as schema.org JSON-LD or as a SQLite database."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from ontocrawl.graph.graph import Graph, Row
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.shape import Field, RecordShape, compile_shapes

_FIRST = ("page", "main")
_LAST = ("type", "incomplete", "detailPage", "record")


def columns(domain: Domain) -> list[str]:
    names = (column(field) for shape in compile_shapes(domain) for field in shape.fields)
    return [*_FIRST, *dict.fromkeys(names), *_LAST]


def column(field: Field) -> str:
    """A property's local name, unless the row needs that key for itself."""
    return f"{field.name}_" if field.name in (*_FIRST, *_LAST) else field.name


def rows(graph: Graph, domain: Domain) -> Iterator[Row]:
    return (row for _, row in shaped_rows(graph, domain))


def shaped_rows(graph: Graph, domain: Domain) -> Iterator[tuple[RecordShape, Row]]:
    """Page by page, and each page's records in the order in which it shows them."""
    shapes = {shape.iri: shape for shape in compile_shapes(domain)}
    for page, statements in groupby(graph.select("export/records"), itemgetter("page")):
        for record, own in groupby(sorted(statements, key=itemgetter("record")), itemgetter("record")):
            about = list(own)
            if shape := shapes.get(about[0]["class"]):
                yield shape, _row(page, record, shape, about)


def _row(page: str, record: str, shape: RecordShape, statements: list[Row]) -> Row:
    values = defaultdict(list)
    for statement in statements:
        values[statement["property"]].append(statement)
    first = statements[0]
    return {
        "page": page,
        "main": bool(first["main"]),
        **{column(field): _value(field, values[field.iri]) for field in shape.fields},
        "type": shape.name,
        "incomplete": bool(first["incomplete"]),
        "detailPage": first["detail"],
        "record": record,
    }


def _value(field: Field, statements: list[Row]) -> object:
    """RDF keeps no order, so a list takes that of the page's text."""
    raw = next((each["raw"] for each in statements if each["raw"]), "")
    values = sorted({each["value"] for each in statements}, key=lambda value: (raw.find(str(value)[:8]), str(value)))
    return values if field.is_list else next(iter(values), None)
