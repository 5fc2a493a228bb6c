"""Tables for people. Whatever a cell holds is only ever text to the terminal."""

import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from enum import StrEnum
from itertools import chain, islice, zip_longest
from typing import IO

from ontocrawl.rdf import printable
from ontocrawl.store.graph import Row
from ontocrawl.store.query.formats import write_rows

_MEASURED_ROWS = 1000
_NARROWEST = 20
_IRI = re.compile(r"(https?|file|urn):\S+")
_GAP = "  "
# These would reorder the rest of the line.
_DIRECTION_MARKS = dict.fromkeys([*range(0x202A, 0x202F), *range(0x2066, 0x206A)])


class RowFormat(StrEnum):
    """The formats in which a command can print rows."""

    TABLE = "table"
    CSV = "csv"
    TSV = "tsv"
    JSON = "json"
    JSONL = "jsonl"


def print_rows(rows: Sequence[Row], columns: Sequence[str], format: RowFormat) -> None:
    if format is RowFormat.TABLE:
        print_table(columns, ([row.get(name) for name in columns] for row in rows))
    else:
        write_rows(rows, columns, format, sys.stdout.buffer)
    sys.stdout.flush()


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], out: IO[str] | None = None) -> None:
    """The first rows set the widths. In a terminal, text wraps to fit; elsewhere a row is one line.

    A URL is never broken, since it is there to be copied. If that leaves no room, each row becomes a block.
    """
    out, rows = out or sys.stdout, iter(rows)
    first = list(islice(rows, _MEASURED_ROWS))
    columns = [list(map(plain_text, column)) for column in zip(header, *first, strict=True)]
    widths: list[int] | None = [max(map(_width, column)) for column in columns]
    if wrap := out.isatty():
        widths = _fit(columns, shutil.get_terminal_size().columns)
    if widths is None:
        lines = _blocks(header, chain(first, rows))
    else:
        numeric = [all(_is_number(row[at]) for row in first if row[at] not in (None, "")) for at in range(len(header))]
        ruled = chain([header, ["─" * width for width in widths]], first, rows)
        lines = (line for row in ruled for line in _lines(row, widths, numeric, wrap=wrap))
    out.writelines(f"{line.rstrip()}\n" for line in lines)


def _lines(row: Sequence[object], widths: list[int], numeric: list[bool], *, wrap: bool) -> Iterator[str]:
    cells = [
        _wrap(plain_text(value), width) if wrap else [plain_text(value)]
        for value, width in zip(row, widths, strict=True)
    ]
    for line in zip_longest(*cells, fillvalue=""):
        padding = [" " * (width - _width(text)) for text, width in zip(line, widths, strict=True)]
        parts = zip(line, padding, numeric, strict=True)
        yield _GAP.join(pad + text if right else text + pad for text, pad, right in parts)


def _blocks(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    width = max(map(len, header))
    for number, row in enumerate(rows):
        if number:
            yield ""
        for name, value in zip(header, row, strict=True):
            if text := plain_text(value):
                yield f"{name:<{width}}{_GAP}{text}"


def _is_number(value: object) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def plain_text(value: object) -> str:
    """A value on one line, with nothing in it that a terminal would act on."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list):
        return "; ".join(map(plain_text, value))
    if isinstance(value, dict):  # A nested record.
        return ", ".join(map(plain_text, value.values()))
    if isinstance(value, float | Decimal):
        return f"{value:.4f}".rstrip("0").rstrip(".") if abs(float(value)) >= 0.001 else f"{float(value):.2g}"
    return " ".join(printable(str(value)).translate(_DIRECTION_MARKS).split())


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def _fit(columns: list[list[str]], room: int) -> list[int] | None:
    """Narrow the widest columns until the table fits, if it can."""
    room -= len(_GAP) * (len(columns) - 1)
    full = [max(map(_width, column)) for column in columns]
    iris = [max((len(text) for text in column if _IRI.fullmatch(text)), default=0) for column in columns]
    for cap in range(max(room, _NARROWEST), _NARROWEST - 1, -1):
        if sum(widths := [max(min(width, cap), iri) for width, iri in zip(full, iris, strict=True)]) <= room:
            return widths
    return None


def _wrap(text: str, width: int) -> list[str]:
    if _width(text) <= width:
        return [text]
    from rich.cells import chop_cells

    return [part for line in textwrap.wrap(text, width, break_on_hyphens=False) for part in chop_cells(line, width)]
