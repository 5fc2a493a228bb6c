"""Values found by their labels: in "Label: value" runs, definition lists, tables and bylines."""

from bisect import bisect, bisect_left
from collections.abc import Iterator

from turbohtml import Element

from ontocrawl.extraction.records.clues import START, Clue
from ontocrawl.extraction.records.columns import labelled_cells
from ontocrawl.extraction.records.labelling import COLONS, LONGEST_LABEL, PROSE_WORDS, Claims, Label, Mark
from ontocrawl.extraction.records.layout import CONTROL, HEADINGS, LINE, Box, next_element
from ontocrawl.extraction.records.names import trimmed
from ontocrawl.extraction.records.scan import MOST_RUNS, Scan
from ontocrawl.ontology.shape import Field, ValueType

_CELL_TAGS = frozenset({"dt", "th", "td"})
_LABEL_TAGS = _CELL_TAGS | {"b", "strong", "label"}
_BY_FORM = frozenset({ValueType.MONEY, ValueType.ISBN, ValueType.DATE})
_EXACT = frozenset({Clue.LABEL, Clue.KEYWORD})
_LABELLED = _EXACT | {Clue.PART_LABEL}
_OPENING = _EXACT | {Clue.LEAD_IN}
_PUNCTUATED = (Mark.COLON, Mark.LEAD_IN)
_DEFINITE = (Mark.COLON, Mark.WHOLE)
_COMPANY = 12
_PAIR = 3


class Labels:
    def __init__(self, scan: Scan) -> None:
        self._scan = scan
        self._layout = scan.layout
        self._counters: list[tuple[Field, int, int]] = []
        self._roles: dict[int, Label] = {}
        """Labels such as "(Author)", which follow the name that they label."""
        self._labels: dict[int, tuple[Label, ...]] = {}
        self._stops: set[int] = set()
        """The runs that begin another pair."""
        found = {at: reading.labels for at, reading in scan.readings.items() if reading.labels} | self._before_colons()
        for at in sorted(found):
            self._file(at, found[at])

    def sight(self) -> None:
        bare = self._scan.labels
        headers, cells = labelled_cells(self._layout, {at: self._labels[at][0].claims for at in sorted(bare)})
        for claims, start, end in cells:
            for field, clue in claims if start not in bare else ():
                self._claim(field, clue, start, end if field.is_list else min(end, self._line_end(start)), None)
        for at, labels in self._labels.items():
            for label in labels if at not in headers else ():
                self._sight_value(at, label)
        for at, label in self._roles.items():
            for field, clue in label.claims:
                if field.value_type is ValueType.PERSON and clue in _EXACT:
                    self._scan.claim(field, Clue.KEYWORD, at - 1, at)
        self._note_company()
        self._note_sentences()

    def doubt(self) -> None:
        """Apply the counter-keywords, once every recogniser has had its turn."""
        for field, start, end in self._counters:
            sightings = self._scan.within(field, start, end)
            for sighting in sightings if field.is_list else sightings[:1]:
                sighting.clues.add(Clue.COUNTER_KEYWORD)

    def _before_colons(self) -> dict[int, tuple[Label, ...]]:
        """Labels whose colon is in the next run, as after `<b>ISBN</b>`."""
        texts, claims, language = self._layout.texts, self._scan.kit.reader.labeller.claims, self._scan.locale.language
        before = [(at, texts[at]) for at, text in enumerate(texts[1:]) if text[0] in COLONS]
        return {
            at: (Label(text, Mark.COLON, claims[text, language], len(text), len(text)),)
            for at, text in before
            if len(text) < LONGEST_LABEL and ":" not in text
        }

    def _file(self, at: int, labels: tuple[Label, ...]) -> None:
        """Decide from where a run stands whether it is a role, a label or neither, and whether it ends a value."""
        label = labels[0]
        is_whole_in_line = self._layout.gaps[at] < LINE and label.mark is Mark.WHOLE
        if is_whole_in_line and (label.text[:1] in "(（[【" or (len(label.text) < 3 and not label.text.isascii())):
            self._roles[at] = label
        elif label.mark in _PUNCTUATED or self._stands(at, label):
            self._labels[at] = labels
            if label.mark not in _DEFINITE:
                return
            if is_bare := label.start == len(self._layout.texts[at]):
                self._scan.labels.add(at)
            is_unit = is_whole_in_line and label.text.islower()  # Such as "pages" after a number.
            if not is_unit and (_is_exact(label.claims) or (is_bare and not self._is_place(at))):
                self._stops.add(at)

    def _is_place(self, at: int) -> bool:
        """A library writes "London : Penguin"."""
        text, follows_label = self._layout.texts[at], at - 1 in self._scan.labels
        if not (text.endswith(" :") or (follows_label and ":" not in text)):
            return False
        before = self._labels[at - 1][0].claims if follows_label and ":" in text else ()
        return self._layout.gaps[at] < LINE or any(field.value_type is ValueType.ORGANIZATION for field, _ in before)

    def _stands(self, at: int, label: Label) -> bool:
        """Without a colon, a word may as well be an item of a menu or a part of a sentence."""
        layout = self._layout
        if layout.link(at) or layout.closest(at, "button"):
            return any(box.tag in _CELL_TAGS for box in self._opened(at))
        if label.mark is Mark.WHOLE or layout.gaps[at + 1] < LINE:
            return True
        opened = self._opened(at)
        if not opened or opened[0].end > at + 1:
            return False
        is_pair = 1 < opened[-1].end - at <= _PAIR and opened[0].tag not in HEADINGS
        return is_pair or any(box.tag in _LABEL_TAGS and box.end == at + 1 for box in opened)

    def _opened(self, at: int) -> list[Box]:
        """The boxes that begin with this run, from the inside out."""
        opened = []
        box: Box | None = self._layout.parents[at]
        while box and box.start == at < box.end:
            opened.append(box)
            box = box.parent
        return opened

    def _sight_value(self, at: int, label: Label) -> None:
        layout = self._layout
        first = layout.texts[at][label.start : label.end].strip(" |•·") or None
        start = at if first else self._value_start(at)
        claims = self._loose_claims(at, label, start) if label.mark is Mark.LOOSE else label.claims
        if start is None:
            return
        end = self._line_end(start) if label.end == len(layout.texts[at]) else at + 1
        if not label.claims:
            self._scan.pairs.append((at, label.text, first or layout.text(start, end).lstrip(COLONS + " ")))
        for field, clue in claims:
            if layout.parents[at].tag in HEADINGS and clue is Clue.LABEL and label.mark is Mark.WHOLE:
                clue = Clue.PART_LABEL  # A heading such as "Publishers" more often tops a list than labels a value.
            stop = self._list_end(start, end) if field.is_list and not first else end
            self._claim(field, clue, start, stop, first)

    def _loose_claims(self, at: int, label: Label, start: int | None) -> Claims:
        """What a few words without a colon can claim depends on where they stand."""
        layout, scan = self._layout, self._scan
        if layout.gaps[at] < LINE <= layout.gaps[at + 1] and scan.readings[at].is_phrase:
            # At the end of a line they speak of the amount before them: "$12.00 List price".
            against = (field for field, clue in label.claims if clue is Clue.COUNTER_KEYWORD)
            self._counters += [(field, at - 1, at) for field in against if field.value_type is ValueType.MONEY]
        if start is None:
            return ()
        if layout.gaps[start] < LINE and layout.parents[at].tag not in _LABEL_TAGS:
            # A sentence that goes on in the next element labels nothing there, but it may say what an amount is.
            return tuple(
                each for each in label.claims if each[0].value_type in _BY_FORM or each[1] is Clue.COUNTER_KEYWORD
            )
        valued = (clue is Clue.PART_LABEL and scan.within(field, start, start + 1) for field, clue in label.claims)
        if any(valued) and layout.closest(at, "td, th"):
            scan.labelling.add(at)
        return label.claims

    def _claim(self, field: Field, clue: Clue, start: int, end: int, first: str | None) -> None:
        scan, kind = self._scan, field.value_type
        if clue is Clue.COUNTER_KEYWORD:
            self._counters.append((field, start, end))
            return
        spotted = scan.within(field, start, end) if kind in _BY_FORM or field.known_values else []
        if first and spotted:
            spotted = [each for each in spotted if each.start > start or each.raw in first]
        if spotted:
            spotted[0].clues.add(clue)
            if len(spotted) > 1 and kind is ValueType.MONEY:  # An old price and a new one may share a label.
                spotted[1].clues.add(clue)
            # A bare year may be all that a quick look made of a date.
            if len(spotted[0].raw) > 4 or kind is not ValueType.DATE:
                return
        text = scan.value_text(field, start, end, first)
        scan.read(field, trimmed(scan, text) if kind is ValueType.NAME and text else text, clue, start, end)

    def _value_start(self, at: int) -> int | None:
        layout = self._layout
        start = at + 1
        if start < len(layout.texts) and not layout.texts[start].strip(COLONS):
            start += 1
        if start == len(layout.texts) or layout.gaps[start] == CONTROL or start in self._stops:
            return None
        row = layout.closest(at, "tr, dl") if layout.gaps[start] == LINE else None
        return None if row and layout.span(row)[1] == start else start

    def _line_end(self, start: int) -> int:
        gaps, end = self._layout.gaps, start + 1
        while gaps[end] < LINE and end not in self._stops and end - start < MOST_RUNS:
            end += 1
        return end

    def _list_end(self, start: int, end: int) -> int:
        """Several values may fill the lines of one cell or list item, or follow one `dt` as several `dd`."""
        layout = self._layout
        if layout.gaps[start] < LINE:
            return end
        holder: Element | None = layout.opener(start).element
        item = layout.closest(start - 1, "li")
        first, stop = layout.span(item)
        stop = max(end, stop) if first == start - 1 and stop < start + MOST_RUNS else end
        while holder and start <= layout.span(holder)[0] and stop < start + MOST_RUNS:
            stop = max(stop, min(layout.span(holder)[1], start + MOST_RUNS))
            following = next_element(holder) if holder.tag == "dd" else None
            holder = following if following and following.tag == "dd" else None
        return next((at for at in range(end, stop) if at in self._stops), stop)

    def _note_sentences(self) -> None:
        """An article cites ISBNs in its paragraphs, and links may cut those into short runs."""
        for sighting in self._scan.sightings:
            if sighting.field in self._scan.wording.decisive and Clue.LABEL not in sighting.clues:
                line = self._layout.line_around(sighting.start, MOST_RUNS)
                if " ".join(self._layout.texts[line]).count(" ") >= 2 * PROSE_WORDS:
                    sighting.clues.add(Clue.IN_PROSE)

    def _note_company(self) -> None:
        """Labels come together in a table of details; one by itself may be an advertisement or a filter."""
        labelled = [each for each in self._scan.sightings if not _LABELLED.isdisjoint(each.clues)]
        labelled.sort(key=START)
        starts, fields, company = [each.start for each in labelled], [each.field for each in labelled], []
        for n, at in enumerate(starts):
            near = slice(max(n - 5, bisect_left(starts, at - _COMPANY)), min(n + 6, bisect(starts, at + _COMPANY)))
            company.append(len(set(fields[near])))
        enough = max(3, max(company, default=0) - 1)
        for sighting, count in zip(labelled, company, strict=True):
            if count >= enough:
                sighting.clues.add(Clue.AMONG_LABELS)
            if count > 1 and sighting.field is self._scan.wording.name_field:
                sighting.clues.add(Clue.CATALOGUED)


def unclaimed_cells(scan: Scan) -> Iterator[tuple[int, str, str]]:
    """Each `th` or `dt` that names no field and has no colon, with the value beside it."""
    layout = scan.layout
    for box in layout.tagged({"th", "dt"}):
        at, end = box.start, box.end
        if end > at + 1 or at in scan.labels or (at in scan.readings and scan.readings[at].labels):
            continue
        value = next_element(box.element)
        if value and value.tag in ("td", "dd") and layout.span(value)[0] == end:
            yield at, layout.texts[at], layout.text(end, layout.line_end(end, MOST_RUNS))


def _is_exact(claims: Claims) -> bool:
    return not _OPENING.isdisjoint(dict(claims).values())
