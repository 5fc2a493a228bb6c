"""Records or items as a SQLite database: a table for each class, and one for each of its lists and nested records."""

import json
import shutil
import sqlite3
import tempfile
from collections.abc import Iterable, Sequence
from contextlib import closing
from decimal import Decimal
from pathlib import Path
from typing import IO

from ontocrawl.ontology.shape import Field, RecordShape
from ontocrawl.store.graph import Row

_SQL_TYPES = {"integer": "INTEGER", "decimal": "NUMERIC"}


def write_sqlite(
    shapes: Sequence[RecordShape], rows: Iterable[tuple[RecordShape, Row]], identifier: str, out: IO[bytes]
) -> None:
    """`identifier` is the column that names a row."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "records.sqlite")
        with closing(sqlite3.connect(path)) as database, database:
            tables = {shape.iri: _Tables(database, shape, identifier) for shape in shapes}
            for shape, row in rows:
                tables[shape.iri].insert(row)
        with path.open("rb") as file:
            shutil.copyfileobj(file, out)


class _Tables:
    def __init__(self, database: sqlite3.Connection, shape: RecordShape, identifier: str) -> None:
        self._database, self._identifier = database, identifier
        self._table = _quoted(shape.key)
        self._parts = {each: _quoted(f"{shape.key}_{each.key}") for each in shape.fields if each.is_list or each.nested}
        self._columns = {identifier: "TEXT PRIMARY KEY", "page": "TEXT", "main": "INTEGER NOT NULL"}
        self._columns |= {field.key: _sql_type(field) for field in shape.fields if field not in self._parts}
        self._columns |= {"incomplete": "INTEGER NOT NULL", "detailPage": "TEXT"}
        self._columns |= {"item": "TEXT"} if identifier == "record" else {"seenOn": "TEXT"}
        database.execute(f"CREATE TABLE {self._table} ({_declared(self._columns)})")
        for field, table in self._parts.items():
            own = {each.key: _sql_type(each) for each in field.nested.fields} if field.nested else {}
            database.execute(
                f"CREATE TABLE {table} ({identifier} TEXT NOT NULL REFERENCES {self._table}, "
                "position INTEGER NOT NULL, "
                f"{_declared(own or {'value': f'{_sql_type(field)} NOT NULL'})}, PRIMARY KEY ({identifier}, position))"
            )

    def insert(self, row: Row) -> None:
        self._insert(self._table, [row[key] for key in self._columns])
        for field, table in self._parts.items():
            for position, value in enumerate(row[field.key] if field.is_list else filter(None, [row[field.key]]), 1):
                cells = [value.get(each.key) for each in field.nested.fields] if field.nested else [value]
                self._insert(table, [row[self._identifier], position, *cells])

    def _insert(self, table: str, cells: list[object]) -> None:
        self._database.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(cells))})", [*map(_sql, cells)])


def _declared(columns: dict[str, str]) -> str:
    return ", ".join(f"{_quoted(name)} {kind}" for name, kind in columns.items())


def _sql_type(field: Field) -> str:
    return _SQL_TYPES.get(field.value_type.datatype, "TEXT")


def _sql(value: object) -> object:
    """A numeric column turns the text of a number into that number. What nests deeper than a table is JSON."""
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=float)
    return str(value) if isinstance(value, Decimal) else value


def _quoted(name: str) -> str:
    return '"{}"'.format(name.replace('"', '""'))
