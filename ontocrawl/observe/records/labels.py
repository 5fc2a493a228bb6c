"""Values found by their labels: in "Label: value" runs, definition lists, tables and bylines."""

from collections.abc import Iterator

from turbohtml import Element

from ontocrawl.observe.records.clues import Clue
from ontocrawl.observe.records.layout import CELLS, CONTROL, HEADINGS, LINE, ancestors
from ontocrawl.observe.records.names import trimmed
from ontocrawl.observe.records.reading import COLONS, Claims, Label, Mark
from ontocrawl.observe.records.scan import MOST_RUNS, Scan
from ontocrawl.ontology.shape import Field, ValueType

_LABEL_TAGS = frozenset({"dt", "th", "td", "b", "strong", "label"})
_HEADER_CELLS = 2
_COMPANY = 12
_PAIR = 3
_LABELLED = frozenset({Clue.LABEL, Clue.PART_LABEL, Clue.KEYWORD})
_BY_FORM = (ValueType.MONEY, ValueType.ISBN, ValueType.DATE)


class Labels:
    def __init__(self, scan: Scan) -> None:
        self._scan = scan
        self._layout = scan.layout
        self._counters: list[tuple[Field, int, int]] = []
        self._labels = {at: reading.labels for at, reading in scan.readings.items() if reading.labels}
        for at, text in enumerate(scan.layout.texts):
            if text[0] in COLONS and at and not scan.layout.texts[at - 1].endswith(tuple(COLONS)):
                label = scan.layout.texts[at - 1]
                if len(label) < 50 and not any(each.mark is Mark.COLON for each in self._labels.get(at - 1, ())):
                    self._labels[at - 1] = (
                        Label(
                            label, Mark.COLON, scan.reader.claims(label, scan.locale.language), len(label), len(label)
                        ),
                    )
        self._roles = [(at, labels[0]) for at, labels in self._labels.items() if self._is_role(at, labels[0])]
        self._labels = {at: self._labels[at] for at in sorted(self._labels) if self._stands_as_label(at)}
        scan.labels.update(
            at
            for at, labels in self._labels.items()
            if self._is_bare(at, labels[0]) and labels[0].mark is not Mark.LOOSE
        )

    def sight(self) -> None:
        headers = self._sight_columns()
        for at, labels in self._labels.items():
            for label in labels if at not in headers else ():
                self._sight_value(at, label)
        for at, label in self._roles:
            for field, clue in label.claims:
                if field.value_type is ValueType.PERSON and clue is not Clue.COUNTER_KEYWORD:
                    self._scan.claim(field, Clue.KEYWORD, at - 1, at)
        self._note_company()

    def _note_company(self) -> None:
        """Labels come together in a table of details; one by itself may be an advertisement or a filter."""
        labelled = sorted(
            (each for each in self._scan.sightings if each.clues & _LABELLED), key=lambda each: each.start
        )
        company = [
            len({each.field for each in labelled[max(0, n - 5) : n + 6] if abs(each.start - own.start) <= _COMPANY})
            for n, own in enumerate(labelled)
        ]
        enough = max(3, max(company, default=0) - 1)
        for sighting, fields in zip(labelled, company, strict=True):
            if fields >= enough:
                sighting.clues.add(Clue.AMONG_LABELS)
            if fields > 1 and sighting.field.value_type is ValueType.NAME:
                sighting.clues.add(Clue.CATALOGUED)

    def _is_role(self, at: int, label: Label) -> bool:
        """A role such as "(Author)" follows the name that it labels."""
        text = self._layout.texts[at]
        is_suffix = text[0] in "(（[【" or (len(text) < 3 and not text.isascii())
        return label.mark is Mark.WHOLE and is_suffix and self._layout.gaps[at] < LINE

    def doubt(self) -> None:
        """Apply the counter-keywords, once every recogniser has had its turn."""
        for field, start, end in self._counters:
            sightings = self._scan.within(field, start, end)
            for sighting in sightings if field.is_list else sightings[:1]:
                sighting.clues.add(Clue.COUNTER_KEYWORD)

    def _is_bare(self, at: int, label: Label) -> bool:
        return label.mark is not Mark.LEAD_IN and label.start == len(self._layout.texts[at])

    def _stands_as_label(self, at: int) -> bool:
        """Without a colon, a word may as well be an item of a menu or a part of a sentence."""
        layout, mark = self._layout, self._labels[at][0].mark
        if mark in (Mark.COLON, Mark.LEAD_IN):
            return True
        if self._is_role(at, self._labels[at][0]):
            return False
        if layout.link(at) or layout.parents[at].tag == "button":
            return (
                layout.opener(at).tag in ("td", "th", "dt", "tr")
                and layout.parents[at].closest("td, th, dt") is not None
            )
        if mark is Mark.WHOLE or layout.gaps[at + 1] < LINE:
            return True
        around = [(each.tag, layout.span(each)[1] - at) for each in self._around(at)]
        is_pair = bool(around) and around[0][1] == 1 and 1 < around[-1][1] <= _PAIR and around[0][0] not in HEADINGS
        return is_pair or any(tag in _LABEL_TAGS and runs == 1 for tag, runs in around)

    def _around(self, at: int) -> Iterator[Element]:
        for element in ancestors(self._layout.parents[at]):
            if self._layout.span(element)[0] != at:
                return
            yield element

    def _sight_value(self, at: int, label: Label) -> None:
        layout, scan = self._layout, self._scan
        text = layout.texts[at]
        first: str | None = text[label.start : label.end].strip()
        if first:
            start, end = at, (self._line_end(at) if label.end == len(text) else at + 1)
        elif (start := self._value_start(at)) is None:
            return
        else:
            first, end = None, self._line_end(start)
        if label.mark is Mark.COLON and not label.claims:
            value = first or layout.text(start, end).lstrip(COLONS + " ")
            scan.pairs.append((at, label.text, value))
        for field, clue in label.claims:
            stop = self._list_end(at, start, end) if field.is_list and not first else end
            if clue is Clue.COUNTER_KEYWORD:
                self._counters.append((field, start, stop))
            elif (
                label.mark is not Mark.LOOSE
                or layout.gaps[start] >= LINE
                or field.value_type in _BY_FORM
                or layout.parents[at].tag in _LABEL_TAGS
            ):
                self._claim(field, self._tempered(at, label, clue), start, stop, first)

    def _tempered(self, at: int, label: Label, clue: Clue) -> Clue:
        """A heading such as "Publishers" more often tops a list of them than labels one value."""
        if label.mark is Mark.WHOLE and self._layout.parents[at].tag in HEADINGS and clue is Clue.LABEL:
            return Clue.PART_LABEL
        return clue

    def _claim(self, field: Field, clue: Clue, start: int, end: int, first: str | None) -> None:
        scan = self._scan
        spotted = scan.within(field, start, end) if field.value_type is ValueType.MONEY else []
        if spotted := [each for each in spotted if not first or each.start > start or each.raw in first]:
            for sighting in spotted[:2]:
                sighting.clues.add(clue)
            return
        text = scan.value_text(field, start, end, first)
        if field.value_type is ValueType.NAME:
            scan.read(field, trimmed(scan, text), clue, start, end)
        elif scan.read(field, text, clue, start, end) and field.value_type is ValueType.ORGANIZATION:
            # An imprint gives the date after the name: "Penguin, 2003".
            for date in scan.wording.of_type(ValueType.DATE):
                for sighting in scan.within(date, start, end)[:1]:
                    sighting.clues.add(Clue.IMPRINT)

    def _value_start(self, at: int) -> int | None:
        layout = self._layout
        start = at + 1
        if start < len(layout.texts) and not layout.texts[start].strip(COLONS):
            start += 1
        if start == len(layout.texts) or layout.gaps[start] == CONTROL or self._opens_label(start):
            return None
        row = layout.parents[at].closest("tr, li, dl")
        beyond = row is not None and row.tag != "li" and layout.span(row)[1] <= start
        return None if beyond else start

    def _opens_label(self, at: int) -> bool:
        label = self._labels.get(at, (None,))[0]
        if not label or label.mark is Mark.LEAD_IN:
            return False
        if self._is_bare(at, label):
            is_own_line = label.mark is Mark.COLON and (
                self._layout.gaps[at] >= LINE or not self._layout.texts[at].endswith(" :")
            )
            return label.mark is not Mark.LOOSE and (is_own_line or self._names_a_field(label.claims))
        return self._names_a_field(label.claims)

    @staticmethod
    def _names_a_field(claims: Claims) -> bool:
        return any(clue in (Clue.LABEL, Clue.KEYWORD) for _, clue in claims)

    def _line_end(self, start: int) -> int:
        end = self._layout.line_end(start, MOST_RUNS)
        return next((at for at in range(start + 1, end) if self._opens_label(at) and not self._is_unit(at)), end)

    def _is_unit(self, at: int) -> bool:
        """A word such as "pages" or "(Author)" after a value, which labels nothing further."""
        return self._labels[at][0].mark is Mark.WHOLE and (
            self._layout.texts[at][0] in "(（" or self._layout.texts[at].islower()
        )

    def _list_end(self, label: int, start: int, end: int) -> int:
        """Several values may fill the lines of one cell, or follow one `dt` as several `dd`."""
        layout = self._layout
        holder = layout.opener(start)
        if layout.gaps[start] < LINE or layout.span(holder)[0] != start:
            return end
        while holder.tag == "dd" and (following := _next_element(holder)) is not None and following.tag == "dd":
            holder = following
        stop = min(layout.span(holder)[1], start + MOST_RUNS)
        return next((at for at in range(end, stop) if self._opens_label(at) and not self._is_unit(at)), max(end, stop))

    def _sight_columns(self) -> set[int]:
        """Give each cell the label at the top of its column. Returns the runs of the header rows."""
        layout = self._layout
        rows: dict[Element, dict[Element, Claims]] = {}
        for at, (label, *_) in self._labels.items():
            cell = layout.parents[at].closest("td, th") if at in self._scan.labels and label.claims else None
            if (
                cell is not None
                and layout.span(cell)[1] - layout.span(cell)[0] <= 2
                and isinstance(cell.parent, Element)
            ):
                rows.setdefault(cell.parent, {})[cell] = label.claims
        headers: set[int] = set()
        for row, labelled in rows.items():
            cells = _cells(row)
            if len(labelled) >= _HEADER_CELLS and _is_header(cells, labelled):
                headers.update(range(*layout.span(row)))
                self._sight_rows(row, [labelled.get(cell, ()) for cell in cells])
        return headers

    def _sight_rows(self, header: Element, columns: list[Claims]) -> None:
        table = header.closest("table")
        for row in table.select(":scope > * > tr") if table else ():
            cells = _cells(row)
            if self._layout.span(row)[0] < self._layout.span(header)[1] or len(cells) != len(columns):
                continue
            for cell, claims in zip(cells, columns, strict=True):
                start, end = self._layout.span(cell)
                for field, clue in claims if start < end and start not in self._scan.labels else ():
                    if clue is Clue.COUNTER_KEYWORD:
                        self._counters.append((field, start, end))
                    else:
                        self._claim(field, clue, start, end if field.is_list else min(end, self._line_end(start)), None)


def _cells(row: Element) -> list[Element]:
    return [cell for cell in row if isinstance(cell, Element) and cell.tag in CELLS]


def _is_header(cells: list[Element], labelled: dict[Element, Claims]) -> bool:
    """In a row of label, value, label, value, no two labels stand side by side."""
    side_by_side = any(left in labelled and right in labelled for left, right in zip(cells, cells[1:], strict=False))
    return side_by_side or all(cell.tag == "th" for cell in cells)


def _next_element(element: Element) -> Element | None:
    return next((node for node in element.next_siblings if isinstance(node, Element)), None)
