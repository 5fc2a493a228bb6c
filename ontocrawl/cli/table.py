"""Tables for people. Whatever a cell holds is only ever text to the terminal."""

import shutil
import sys
import textwrap
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import chain, islice, zip_longest
from typing import IO

from ontocrawl.rdf import printable

_MEASURED_ROWS = 1000
_NARROWEST = 10
_GAP = "  "
# These would reorder the rest of the line.
_DIRECTION_MARKS = dict.fromkeys([*range(0x202A, 0x202F), *range(0x2066, 0x206A)])


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], out: IO[str] | None = None) -> None:
    """In a terminal, long cells wrap to fit. Elsewhere a row is one line. The first rows set the widths."""
    from rich.cells import cell_len

    out, rows = out or sys.stdout, iter(rows)
    first = list(islice(rows, _MEASURED_ROWS))
    columns = list(zip(header, *first, strict=True))
    widths = [max(cell_len(_text(value)) for value in column) for column in columns]
    numeric = [any(map(_is_number, column)) for column in columns]
    if wrap := out.isatty():
        widths = _fit(widths, shutil.get_terminal_size().columns)
    for row in chain([header, ["─" * width for width in widths]], first, rows):
        cells = [
            _wrap(_text(value), width) if wrap else [_text(value)] for value, width in zip(row, widths, strict=True)
        ]
        for line in zip_longest(*cells, fillvalue=""):
            padding = [" " * (width - cell_len(text)) for text, width in zip(line, widths, strict=True)]
            parts = zip(line, padding, numeric, strict=True)
            print(_GAP.join(pad + text if right else text + pad for text, pad, right in parts).rstrip(), file=out)


def _is_number(value: object) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def _text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float | Decimal):
        return f"{value:.4f}".rstrip("0").rstrip(".") if abs(float(value)) >= 0.001 else f"{float(value):.2g}"
    return " ".join(printable(str(value)).translate(_DIRECTION_MARKS).split())


def _fit(widths: list[int], room: int) -> list[int]:
    """Narrow the widest columns until the table fits."""
    room -= len(_GAP) * (len(widths) - 1)
    cap = next(
        (cap for cap in range(room, _NARROWEST, -1) if sum(min(each, cap) for each in widths) <= room), _NARROWEST
    )
    return [min(width, cap) for width in widths]


def _wrap(text: str, width: int) -> list[str]:
    from rich.cells import chop_cells

    if not text:
        return []
    return [part for line in textwrap.wrap(text, width, break_on_hyphens=False) for part in chop_cells(line, width)]
