"""Results and rows in the formats that other programs read. Everything is written as it is read."""

import codecs
import csv
import io
import json
import os
import re
import shutil
import stat
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from decimal import Decimal
from enum import StrEnum
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

import pyoxigraph as ox

from ontocrawl.errors import InputError, QueryError
from ontocrawl.rdf import printable
from ontocrawl.store.graph import Node, Results, Row, python_value

_FORMULA = ("=", "+", "-", "@")
_NOT_FINITE = {"inf": "INF", "-inf": "-INF", "nan": "NaN"}
_DECIMAL = re.compile(r"-?\d+\.\d+")


class Format(StrEnum):
    """The formats of query results and exported rows."""

    TABLE = "table"
    CSV = "csv"
    TSV = "tsv"
    JSON = "json"
    JSONL = "jsonl"
    XML = "xml"
    TURTLE = "turtle"
    NTRIPLES = "ntriples"
    NQUADS = "nquads"
    TRIG = "trig"
    RDFXML = "rdfxml"
    JSONLD = "jsonld"


RDF_FORMATS: Mapping[str, ox.RdfFormat] = {
    Format.TURTLE: ox.RdfFormat.TURTLE,
    Format.NTRIPLES: ox.RdfFormat.N_TRIPLES,
    Format.NQUADS: ox.RdfFormat.N_QUADS,
    Format.TRIG: ox.RdfFormat.TRIG,
    Format.RDFXML: ox.RdfFormat.RDF_XML,
    Format.JSONLD: ox.RdfFormat.JSON_LD,
}
RESULT_FORMATS: Mapping[str, ox.QueryResultsFormat] = {
    Format.JSON: ox.QueryResultsFormat.JSON,
    Format.XML: ox.QueryResultsFormat.XML,
    Format.CSV: ox.QueryResultsFormat.CSV,
    Format.TSV: ox.QueryResultsFormat.TSV,
}
ROW_FORMATS = (Format.JSONL, Format.JSON, Format.CSV, Format.TSV)
SUFFIXES = {"ttl": "turtle", "nt": "ntriples", "nq": "nquads", "rdf": "rdfxml", "owl": "rdfxml"}
SUFFIXES |= {"db": "sqlite", "md": "markdown"}
"""File suffixes that differ from their format's name."""
_BINARY_FORMATS = frozenset({
    "xlsx", "xlsm", "xls", "ods", "numbers", "docx", "pdf", "parquet", "feather", "sqlite", "zip", "gz", "bz2", "xz",
})  # fmt: skip


def write_results(
    results: Results, format: str, out: IO[bytes], prefixes: dict[str, str], limit: int | None = None
) -> None:
    if isinstance(results, ox.QueryTriples):
        format = {Format.JSON: Format.JSONLD, Format.XML: Format.RDFXML}.get(Format(format), format)
        if format in RDF_FORMATS:
            ox.serialize(islice(results, limit), out, RDF_FORMATS[format], prefixes=prefixes)
            return
    elif format in RDF_FORMATS:
        raise QueryError(f"Only CONSTRUCT and DESCRIBE give {format}. For this query use table, csv, tsv, json or xml.")
    elif format in (Format.JSON, Format.XML):
        _first(results, limit).serialize(out, RESULT_FORMATS[format])
        out.write(b"\n")
        return
    names, rows = term_rows(results)
    if format == Format.TSV:
        out.writelines(_tsv_lines(names, islice(rows, limit)))
    else:
        write_rows(map(_finite, python_rows(names, islice(rows, limit))), names, format, out)


def _finite(row: Row) -> Row:
    """A row with infinity and NaN as text, spelled as in SPARQL, since JSON has neither."""
    return {name: _NOT_FINITE.get(repr(value), value) if type(value) is float else value for name, value in row.items()}


def format_of(path: Path) -> str:
    """The name of the format that a file's suffix stands for, if it stands for one."""
    suffix = path.suffix.lower().removeprefix(".")
    return SUFFIXES.get(suffix, suffix)


def refuse_binary(format: str) -> None:
    """Text under the name of a binary file would not open, and might replace a workbook."""
    if format in _BINARY_FORMATS:
        raise InputError(f"This cannot be written as {format}. For a spreadsheet, name a .csv file, or see --format.")


def term_rows(results: Results) -> tuple[list[str], Iterator[Iterable[Node | None]]]:
    """Any kind of result as a table of RDF terms."""
    if isinstance(results, ox.QueryBoolean):
        return ["boolean"], iter([[ox.Literal(bool(results))]])
    if isinstance(results, ox.QueryTriples):
        return ["subject", "predicate", "object"], results
    return [variable.value for variable in results.variables], results


def python_rows(names: Sequence[str], rows: Iterable[Iterable[Node | None]]) -> Iterator[Row]:
    return (dict(zip(names, map(python_value, row), strict=True)) for row in rows)


def write_rows(rows: Iterable[Row], columns: Sequence[str], format: str, out: IO[bytes]) -> None:
    """Without `columns`, a CSV or TSV file has those of the first row."""
    is_for_spreadsheets = format in (Format.CSV, Format.TSV) and _is_new_file(out)
    with _marked_as_utf8(out) if is_for_spreadsheets else nullcontext(out) as target, utf8(target) as text:
        if format == Format.JSONL:
            text.writelines(f"{_json(row)}\n" for row in rows)
        elif format == Format.JSON:
            text.write("[")
            text.writelines(f"{',' if number else ''}\n{_json(row)}" for number, row in enumerate(rows))
            text.write("\n]\n")
        else:
            rows = iter(rows)
            first = list(islice(rows, 1))
            columns = columns or [name for row in first for name in row]
            writer = csv.writer(text, csv.excel if format == Format.CSV else csv.excel_tab)
            writer.writerows([columns] if columns else [])
            writer.writerows([_cell(row.get(name)) for name in columns] for row in chain(first, rows))


def _is_new_file(out: IO[bytes]) -> bool:
    try:
        status = os.fstat(out.fileno())
    except (OSError, AttributeError):
        return False
    return stat.S_ISREG(status.st_mode) and not status.st_size and not out.tell()


@contextmanager
def _marked_as_utf8(out: IO[bytes]) -> Iterator[IO[bytes]]:
    """Add a byte order mark if the text is not ASCII, or Excel garbles it. Other programs stumble on a needless one."""
    with tempfile.TemporaryFile() as whole:
        yield whole
        whole.seek(0)
        out.write(b"" if all(map(bytes.isascii, whole)) else codecs.BOM_UTF8)
        whole.seek(0)
        shutil.copyfileobj(whole, out)


def _cell(value: object) -> object:
    """A value as a CSV cell. Text that starts like a formula gets an apostrophe, or a spreadsheet would run it."""
    if isinstance(value, list | tuple):
        is_plain = not any(isinstance(each, dict) or ";" in str(each) for each in value)
        value = "; ".join(map(str, value)) if is_plain else _json(value)
    if isinstance(value, bool | dict):
        return _json(value)
    if isinstance(value, str):
        value = printable(value)
        return f"'{value}" if value.lstrip().startswith(_FORMULA) else value
    return f"{value:f}" if isinstance(value, Decimal) else value


def _tsv_lines(names: Sequence[str], rows: Iterable[Iterable[Node | None]]) -> Iterator[bytes]:
    yield ("\t".join(f"?{name}" for name in names) + "\n").encode()
    for row in rows:
        yield ("\t".join(map(_tsv_term, row)) + "\n").encode()


def _tsv_term(term: Node | None) -> str:
    """A term as in Turtle, with the start of a formula escaped, which loses nothing."""
    value = python_value(term)
    if isinstance(value, int) or (isinstance(value, Decimal) and _DECIMAL.fullmatch(str(value))):
        return str(value).lower()
    text = "" if term is None else printable(str(term))
    if isinstance(term, ox.Literal) and isinstance(value, str) and value.startswith((*_FORMULA, " ")):
        return f'"\\u{ord(value[0]):04X}{text[2:]}'
    return text


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=float)


def _first(results: ox.QuerySolutions | ox.QueryBoolean, limit: int | None) -> ox.QuerySolutions | ox.QueryBoolean:
    """The first rows, as results. Oxigraph writes JSON and XML only from its own objects, which only parsing makes."""
    if limit is None or isinstance(results, ox.QueryBoolean):
        return results
    names, rows = term_rows(results)
    return ox.parse_query_results(b"".join(_tsv_lines(names, islice(rows, limit))), ox.QueryResultsFormat.TSV)


@contextmanager
def utf8(out: Any) -> Iterator[IO[str]]:
    text = io.TextIOWrapper(out, encoding="utf-8", newline="")
    try:
        yield text
    finally:
        text.detach()  # Flushes, and leaves `out` open.
