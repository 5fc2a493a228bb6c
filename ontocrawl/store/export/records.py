"""One row for each record, and the same records as schema.org JSON-LD or as a SQLite database."""

import json
import shutil
import sqlite3
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from decimal import Decimal
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any, BinaryIO

from pyoxigraph import NamedNode

from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.shape import Field, RecordShape, ValueType, compile_shapes, schema_org_name
from ontocrawl.rdf import OC, iri_of
from ontocrawl.store.graph import Graph, Row

_NODE_TYPES = {ValueType.PERSON: "Person", ValueType.ORGANIZATION: "Organization"}
_OF_AN_OFFER = ("price", "priceCurrency")
_SQL_TYPES = {ValueType.INTEGER: "INTEGER", ValueType.NUMBER: "NUMERIC", ValueType.MONEY: "NUMERIC"}


def columns(domain: Domain) -> list[str]:
    keys = (field.key for shape in compile_shapes(domain) for field in shape.fields)
    return ["page", "main", *dict.fromkeys(keys), "type", "incomplete", "detailPage", "record"]


def rows(graph: Graph, domain: Domain) -> Iterator[Row]:
    return (row for _, row in shaped_rows(graph, domain))


def shaped_rows(graph: Graph, domain: Domain, **values: Any) -> Iterator[tuple[RecordShape, Row]]:
    """Page by page, and each page's records in the order in which it shows them. `page=` chooses the pages."""
    shapes = {shape.iri: shape for shape in compile_shapes(domain)}
    for _, statements in groupby(graph.select("export/records", **values), itemgetter("page")):
        for _, own in groupby(sorted(statements, key=itemgetter("record")), itemgetter("record")):
            about = list(own)
            if shape := shapes.get(about[0]["class"]):
                yield shape, _row(shape, about, graph)


def _row(shape: RecordShape, statements: list[Row], graph: Graph) -> Row:
    values = defaultdict(set)
    for statement in statements:
        values[statement["property"]].add(statement["value"])
    first = statements[0]
    return {
        "page": first["written"] or first["page"],
        "main": any(values[iri_of(OC.main)]),
        **{field.key: _value(field, values[field.iri], first["record"], graph) for field in shape.fields},
        "type": shape.name,
        "incomplete": any(values[iri_of(OC.incomplete)]),
        "detailPage": first["detail"],
        "record": first["record"],
    }


def _value(field: Field, values: set[object], record: str, graph: Graph) -> object:
    """RDF keeps no order, so several values take that of the page's text."""
    ordered = list(values)
    if len(ordered) > 1:
        wording = graph.select("export/wording", record=NamedNode(record), property=NamedNode(field.iri))
        raw = "".join(row["raw"] for row in wording)
        ordered.sort(key=lambda value: (raw.find(str(value)), str(value)))
    return ordered if field.is_list else next(iter(ordered), None)


def write_json_ld(graph: Graph, domain: Domain, out: BinaryIO) -> None:
    out.write(b'{"@context": "https://schema.org", "@graph": [')
    for number, (shape, row) in enumerate(shaped_rows(graph, domain)):
        text = json.dumps(_linked_data(shape, row), ensure_ascii=False, default=str)
        # JSON-LD is made to be pasted into a script element, which a title could otherwise close.
        out.write(f"{',' if number else ''}\n{text}".replace("<", "\\u003c").encode())
    out.write(b"\n]}\n")


def _linked_data(shape: RecordShape, row: Row) -> dict[str, object]:
    """A class or property without a mapping to schema.org keeps its own IRI."""
    thing: dict[str, object] = {"@id": row["record"], "@type": schema_org_name(shape.own_maps_to) or shape.iri}
    offer: dict[str, object] = {}
    for field in shape.fields:
        value, name = row[field.key], schema_org_name(field.maps_to)
        if value is None or value == []:
            continue
        if name and (node_type := _NODE_TYPES.get(field.value_type)):
            nodes = [{"@type": node_type, "name": each} for each in (value if field.is_list else [value])]
            value = nodes if field.is_list else nodes[0]
        (offer if name in _OF_AN_OFFER else thing)[name or ("name" if field is shape.name_field else field.iri)] = value
    url = row["page"] if row["main"] else row["detailPage"]
    offers = {"offers": {"@type": "Offer", **offer, "url": row["page"]}} if offer else {}
    return thing | offers | ({"url": url} if url else {})


def write_sqlite(graph: Graph, domain: Domain, out: BinaryIO) -> None:
    """A table for each class of record, and one for each of its lists."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "records.sqlite")
        with closing(sqlite3.connect(path)) as database, database:
            tables = {shape.iri: _Tables(database, shape) for shape in compile_shapes(domain)}
            for shape, row in shaped_rows(graph, domain):
                tables[shape.iri].insert(row)
        with path.open("rb") as file:
            shutil.copyfileobj(file, out)


class _Tables:
    def __init__(self, database: sqlite3.Connection, shape: RecordShape) -> None:
        self._database = database
        self._table = _quoted(shape.key)
        self._lists = {field: _quoted(f"{shape.key}_{field.key}") for field in shape.fields if field.is_list}
        own = {field.key: _sql_type(field) for field in shape.fields if not field.is_list}
        self._columns = {"record": "TEXT PRIMARY KEY", "page": "TEXT NOT NULL", "main": "INTEGER NOT NULL"}
        self._columns |= {**own, "incomplete": "INTEGER NOT NULL", "detailPage": "TEXT"}
        declared = ", ".join(f"{_quoted(name)} {kind}" for name, kind in self._columns.items())
        database.execute(f"CREATE TABLE {self._table} ({declared})")
        for field, table in self._lists.items():
            database.execute(
                f"CREATE TABLE {table} (record TEXT NOT NULL REFERENCES {self._table}, position INTEGER NOT NULL, "
                f"value {_sql_type(field)} NOT NULL, PRIMARY KEY (record, position))"
            )

    def insert(self, row: Row) -> None:
        marks = ", ".join("?" * len(self._columns))
        self._database.execute(f"INSERT INTO {self._table} VALUES ({marks})", [_sql(row[key]) for key in self._columns])
        for field, table in self._lists.items():
            items = [(row["record"], position, _sql(value)) for position, value in enumerate(row[field.key], 1)]
            self._database.executemany(f"INSERT INTO {table} VALUES (?, ?, ?)", items)


def _sql_type(field: Field) -> str:
    return _SQL_TYPES.get(field.value_type, "TEXT")


def _sql(value: object) -> object:
    """A numeric column turns the text of a number into that number."""
    return str(value) if isinstance(value, Decimal) else value


def _quoted(name: str) -> str:
    return '"{}"'.format(name.replace('"', '""'))


WRITERS = {"jsonld": write_json_ld, "sqlite": write_sqlite}
