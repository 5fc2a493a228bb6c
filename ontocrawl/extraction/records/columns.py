"""Tables whose labels are at the top of their columns."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

from turbohtml import Element

from ontocrawl.extraction.records.labelling import Claims
from ontocrawl.extraction.records.layout import CELLS, Layout, next_element

Cell = tuple[Claims, int, int]


def labelled_cells(layout: Layout, labels: Mapping[int, Claims]) -> tuple[set[int], list[Cell]]:
    """The runs of header rows, and the span of each cell below with what its column's label claims."""
    rows: dict[Element, dict[Element, Claims]] = {}
    for at, claims in labels.items():
        cell = layout.box_of.get(element) if claims and (element := layout.closest(at, "td, th")) else None
        if cell and cell.parent and cell.end - cell.start <= 2:
            rows.setdefault(cell.parent.element, {})[cell.element] = claims
    headers = {row: labelled for row, labelled in rows.items() if len(labelled) > 1 and _is_header(row, labelled)}
    cells: list[Cell] = []
    for header, labelled in headers.items():
        columns = [labelled.get(cell, ()) for cell in _cells(header)]
        for row in _rows_below(header):
            if row in headers:
                break
            spans = [layout.span(cell) for cell in _cells(row)]
            if len(spans) == len(columns):
                cells += [(claims, *span) for claims, span in zip(columns, spans, strict=True) if span[0] < span[1]]
    return {at for header in headers for at in range(*layout.span(header))}, cells


def _cells(row: Element) -> list[Element]:
    return [cell for cell in row if isinstance(cell, Element) and cell.tag in CELLS]


def _is_header(row: Element, labelled: Mapping[Element, Claims]) -> bool:
    """In a row of label, value, label, value, no two labels stand side by side."""
    cells = _cells(row)
    side_by_side = any(left in labelled and right in labelled for left, right in pairwise(cells))
    return side_by_side or all(cell.tag == "th" for cell in cells)


def _rows_below(header: Element) -> Iterator[Element]:
    yield from (row for row in header.next_siblings if isinstance(row, Element))
    section = header.parent
    while isinstance(section, Element) and (section := next_element(section)):
        yield from (row for row in section if isinstance(row, Element))
