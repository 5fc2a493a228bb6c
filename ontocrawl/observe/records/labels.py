"""Values found by their labels: in "Label: value" runs, definition lists, tables and bylines."""

from collections.abc import Iterator
from itertools import takewhile

from turbohtml import Element

from ontocrawl.observe.records.clues import Clue
from ontocrawl.observe.records.columns import labelled_cells
from ontocrawl.observe.records.labelling import COLONS, PROSE_WORDS, Claims, Label, Mark
from ontocrawl.observe.records.layout import CONTROL, HEADINGS, LINE, ancestors, next_element
from ontocrawl.observe.records.names import trimmed
from ontocrawl.observe.records.scan import MOST_RUNS, Scan
from ontocrawl.ontology.shape import Field, ValueType

_LABEL_TAGS = frozenset({"dt", "th", "td", "b", "strong", "label"})
_BY_FORM = frozenset({ValueType.MONEY, ValueType.ISBN, ValueType.DATE})
_EXACT = frozenset({Clue.LABEL, Clue.KEYWORD})
_LABELLED = _EXACT | {Clue.PART_LABEL}
_LONGEST_LABEL = 50
_COMPANY = 12
_PAIR = 3


class Labels:
    def __init__(self, scan: Scan) -> None:
        self._scan = scan
        self._layout = scan.layout
        self._counters: list[tuple[Field, int, int]] = []
        found = {at: reading.labels for at, reading in scan.readings.items() if reading.labels} | self._before_colons()
        self._roles = {at: labels[0] for at, labels in found.items() if self._is_role(at, labels[0])}
        self._labels = {
            at: found[at] for at in sorted(found) if at not in self._roles and self._stands(at, found[at][0])
        }
        scan.labels.update(at for at, labels in self._labels.items() if self._is_bare(at, labels[0]))
        self._stops = {at for at, labels in self._labels.items() if self._ends_value(at, labels[0])}

    def sight(self) -> None:
        bare = {at: self._labels[at][0] for at in self._scan.labels}
        headers, cells = labelled_cells(self._layout, bare)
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
        before = ((at, texts[at]) for at, text in enumerate(texts[1:]) if text[0] in COLONS)
        return {
            at: (Label(text, Mark.COLON, claims(text, language), len(text), len(text)),)
            for at, text in before
            if len(text) < _LONGEST_LABEL and ":" not in text
        }

    def _is_role(self, at: int, label: Label) -> bool:
        """A role such as "(Author)" follows the name that it labels."""
        is_suffix = label.text[:1] in "(（[【" or (len(label.text) < 3 and not label.text.isascii())
        return is_suffix and label.mark is Mark.WHOLE and self._layout.gaps[at] < LINE

    def _is_bare(self, at: int, label: Label) -> bool:
        return label.mark <= Mark.WHOLE and label.start == len(self._layout.texts[at])

    def _ends_value(self, at: int, label: Label) -> bool:
        """Whether the run begins another pair, rather than being a word such as "pages" after a value."""
        if label.mark > Mark.WHOLE or (
            label.mark is Mark.WHOLE and label.text.islower() and self._layout.gaps[at] < LINE
        ):
            return False
        # A library writes "London : Penguin".
        is_place = self._layout.texts[at].endswith(" :") or (
            at - 1 in self._scan.labels and ":" not in self._layout.texts[at]
        )
        before = self._labels[at - 1][0].claims if at - 1 in self._scan.labels else ()
        opens_imprint = ":" in self._layout.texts[at] and any(f.value_type is ValueType.ORGANIZATION for f, _ in before)
        is_place = is_place and (self._layout.gaps[at] < LINE or opens_imprint)
        return _is_exact(label.claims) or (at in self._scan.labels and not is_place)

    def _stands(self, at: int, label: Label) -> bool:
        """Without a colon, a word may as well be an item of a menu or a part of a sentence."""
        layout = self._layout
        if label.mark in (Mark.COLON, Mark.LEAD_IN):
            return True
        if layout.parents[at].closest("a, button"):
            return any(tag in ("td", "th", "dt") for tag, _ in self._around(at))
        if label.mark is Mark.WHOLE or layout.gaps[at + 1] < LINE:
            return True
        around = list(self._around(at))
        is_pair = bool(around) and around[0][1] == 1 < around[-1][1] <= _PAIR and around[0][0] not in HEADINGS
        return is_pair or any(tag in _LABEL_TAGS and runs == 1 for tag, runs in around)

    def _around(self, at: int) -> Iterator[tuple[str, int]]:
        """The tag and length of each element that begins with this run, from the inside out."""
        spans = ((each.tag, *self._layout.span(each)) for each in ancestors(self._layout.parents[at]))
        return ((tag, end - at) for tag, _, end in takewhile(lambda span: span[1] == at < span[2], spans))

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
            if clue is Clue.LABEL and label.mark is Mark.WHOLE and layout.parents[at].tag in HEADINGS:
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
        if any(valued) and layout.parents[at].closest("td, th"):
            scan.labelling.add(at)
        return label.claims

    def _claim(self, field: Field, clue: Clue, start: int, end: int, first: str | None) -> None:
        scan, kind = self._scan, field.value_type
        if clue is Clue.COUNTER_KEYWORD:
            self._counters.append((field, start, end))
            return
        spotted = scan.within(field, start, end) if kind in _BY_FORM or field.known_values else []
        spotted = [each for each in spotted if not first or each.start > start or each.raw in first]
        # An old price and a new one may share a label. A bare year may be all that a quick look made of a date.
        for sighting in spotted[: 2 if kind is ValueType.MONEY else 1]:
            sighting.clues.add(clue)
        if spotted and len(spotted[0].raw) > (4 if kind is ValueType.DATE else 0):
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
        row = layout.parents[at].closest("tr, dl") if layout.gaps[start] == LINE else None
        return None if row and layout.span(row)[1] == start else start

    def _line_end(self, start: int) -> int:
        end = self._layout.line_end(start, MOST_RUNS)
        return next((at for at in range(start + 1, end) if at in self._stops), end) if end > start + 1 else end

    def _list_end(self, start: int, end: int) -> int:
        """Several values may fill the lines of one cell or list item, or follow one `dt` as several `dd`."""
        layout = self._layout
        if layout.gaps[start] < LINE:
            return end
        holder: Element | None = layout.opener(start)
        item = layout.parents[start - 1].closest("li")
        first, stop = layout.span(item) if item else (0, 0)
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
                if sum(self._layout.texts[at].count(" ") + 1 for at in line) > 2 * PROSE_WORDS:
                    sighting.clues.add(Clue.IN_PROSE)

    def _note_company(self) -> None:
        """Labels come together in a table of details; one by itself may be an advertisement or a filter."""
        labelled = [each for each in self._scan.sightings if not _LABELLED.isdisjoint(each.clues)]
        labelled.sort(key=lambda each: each.start)
        company = [
            len(
                {
                    each.field
                    for each in labelled[max(0, n - 5) : n + 6]
                    if -_COMPANY <= each.start - own.start <= _COMPANY
                }
            )
            for n, own in enumerate(labelled)
        ]
        enough = max(3, max(company, default=0) - 1)
        for sighting, fields in zip(labelled, company, strict=True):
            if fields >= enough:
                sighting.clues.add(Clue.AMONG_LABELS)
            if fields > 1 and sighting.field is self._scan.wording.name_field:
                sighting.clues.add(Clue.CATALOGUED)


def unclaimed_cells(scan: Scan) -> Iterator[tuple[int, str, str]]:
    """Each `th` or `dt` that names no field and has no colon, with the value beside it."""
    layout = scan.layout
    for element in layout.root.iter_elements(("th", "dt")):
        (at, end), value = layout.span(element), next_element(element)
        is_plain = end == at + 1 and not (at in scan.readings and scan.readings[at].labels) and at not in scan.labels
        if is_plain and value and value.tag in ("td", "dd") and layout.span(value)[0] == end:
            yield at, layout.texts[at], layout.text(end, layout.line_end(end, MOST_RUNS))


def _is_exact(claims: Claims) -> bool:
    return any(clue in _EXACT or clue is Clue.LEAD_IN for _, clue in claims)
