"""Values beside a label: "Author: Jane Austen", a cell beside or below a header, "by Jane Austen", "320 pages"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ontocrawl.extraction.dom import CELLS, LINE, Box
from ontocrawl.extraction.records.model import Candidate
from ontocrawl.extraction.records.scan import COLONS, SHORT, Scan, has_words, is_passage
from ontocrawl.extraction.records.terms import LabelPhrase, PhrasePlace, PhraseRole
from ontocrawl.ontology.shape import Field, ValueType
from ontocrawl.text.tokens import spans, word_count

_LABEL_WORDS = 6
_LABEL_LENGTH = 45
_VALUE_NODES = 40
_COLON = re.compile(r"：|:(?!//|(?<=\d:)\d\d\b)")
_PART = re.compile(r"[|•·;]|, (?=[^,]*$)| [-–/] |\. (?=\w{4})")
"""What ends one pair before the label of the next, in a line of several."""
_CODE = re.compile(r"(?=(?:\S*?\d){3})[A-Za-z0-9][A-Za-z0-9_./-]{3,29}(?=\W*$)")
_TRIM = " :：|•·;,-–"
_SELF_EVIDENT = (ValueType.MONEY, ValueType.DATE, ValueType.DURATION, ValueType.ISBN)
_LINKED = (ValueType.URL, ValueType.ISBN)


class Pair(NamedTuple):
    """A label, and the text nodes of its value."""

    label: str
    start: int
    end: int
    first: str
    """What of the first node belongs to the value."""


def colon_pairs(scan: Scan) -> Iterator[Pair]:
    """Every label that ends in a colon, known or not."""
    texts = scan.texts
    for at, text in enumerate(texts):
        if ":" not in text and "：" not in text:
            continue
        pieces = _COLON.split(text, 12) if len(text) <= 2 * SHORT else _COLON.split(text, 1)
        label = pieces[0] or (texts[at - 1] if at else "")
        for number, piece in enumerate(pieces[1:], 2):
            label, following = _PART.split(label)[-1].strip(), ""
            if number < len(pieces):
                piece, following = _before_next_label(scan, piece)
                if not following:
                    piece = ":".join(pieces[number - 1 :])
            if len(label) <= _LABEL_LENGTH and has_words(label):
                if has_words(piece):
                    end = _line_end(scan, at) if not following else at + 1
                    yield Pair(label + ":", at, end, piece.strip(_TRIM))
                elif number == len(pieces) and (start := scan.neighbour(at + 1, 1)) is not None:
                    yield _from_node(scan, label + ":", start)
            label = following


def cell_pairs(scan: Scan) -> Iterator[Pair]:
    """Every label without a colon that a table's row or a definition list sets beside a value."""
    for box in scan.layout.boxes:
        is_pair = box.tag == "tr" and len(box.children) == 2 and box.children[1].tag == "td"
        if (is_pair or box.tag == "dt") and box.start + 1 < len(scan.texts):
            label = scan.texts[box.start]
            if len(label) <= _LABEL_LENGTH and not label.endswith(COLONS) and scan.layout.gaps[box.start + 1] == LINE:
                yield _from_node(scan, label, box.start + 1)


def _before_next_label(scan: Scan, text: str) -> tuple[str, str]:
    """Part "Paggi | Year" into a value and the next label. In "Emma: A Novel" the colon has no label before it."""
    ends = [each.start for each in scan.said(text).labels.values() if each.fit is PhrasePlace.END]
    known, cuts = spans(text)[min(ends)][0] if ends else 0, list(_PART.finditer(text))
    # A comma may be the value's own, as in "Leeds, UK Salary".
    if cuts and not (cuts[-1][0] == ", " and known > cuts[-1].end() and text[known].isupper()):
        return text[: cuts[-1].start()], text[cuts[-1].end() :]
    if known and text[known - 1] == " ":
        return text[:known], text[known:]
    value, _, word = text.rpartition(" ")
    return (value, word) if word.isalpha() and value[-1:].isdigit() else (text, "")


def _from_node(scan: Scan, label: str, start: int) -> Pair:
    # A currency sign or an opening quote is a node without words, and still part of the value.
    if start and scan.layout.gaps[start] < LINE and not has_words(sign := scan.texts[start - 1]) and sign.strip(_TRIM):
        start -= 1
    return Pair(label, start, _line_end(scan, start), scan.texts[start].lstrip(_TRIM))


def _line_end(scan: Scan, start: int) -> int:
    """Where the line ends, or the next label on it begins."""
    texts, end = scan.texts, scan.layout.line_end(start, _VALUE_NODES)
    for at in range(start + 1, end):
        if texts[at].endswith(COLONS) and not texts[at].endswith(" :") and has_words(texts[at]):
            return at
        if texts[at].startswith(COLONS) and at > start + 1:
            return at - 1
    return end


def labelled(scan: Scan, pairs: list[Pair]) -> Iterator[Candidate | None]:
    codes = [field for field in scan.terms.fields if field.value_type is ValueType.IDENTIFIER][:1]
    for pair in pairs:
        for field in scan.said(pair.label).labels:
            yield from _values(scan, field, pair)
        if codes and (code := _CODE.match(pair.first)):
            yield from _values(scan, codes[0], pair._replace(first=code[0], end=pair.start + 1))
    headers: set[int] = set()
    yield from _columns(scan, headers)
    for at, said in scan.mentions.items():
        for field, mention in said.labels.items():
            if at not in headers:
                yield from _without_colon(scan, field, at, mention)


def _without_colon(scan: Scan, field: Field, at: int, mention: LabelPhrase) -> Iterator[Candidate | None]:
    text = scan.texts[at]
    is_person = field.value_type is ValueType.PERSON
    is_short = word_count(text, scan.said(text).words) <= _LABEL_WORDS
    if field.value_type in _LINKED and (link := scan.layout.parents[at].link) and is_short:
        yield _labelled(scan.candidate(field, at, at + 1, "link", link.attr("href") or ""), text)
    if (_COLON.search(text) and not is_person) or (
        mention.role is PhraseRole.HEAD_WORD and mention.fit is not PhrasePlace.WHOLE
    ):
        return
    is_last = mention.fit in (PhrasePlace.WHOLE, PhrasePlace.END)
    labels_next = (is_last or (is_short and mention.fit is PhrasePlace.START)) if is_person else is_short
    if field.value_type in _SELF_EVIDENT and scan.find(field, text):  # "Now £9" does not label what follows it.
        labels_next = False
    heading = scan.heading(at)
    if labels_next and not (heading and heading.tag == "h1") and (start := scan.neighbour(at + 1, 1)) is not None:
        yield from _values(scan, field, _from_node(scan, text, start))
    if mention.role is PhraseRole.HEAD_WORD or field is scan.shape.name_field:
        return
    places = spans(text)
    first, last = places[mention.start][0], places[mention.end - 1][1]
    rest = text[last:].lstrip()
    is_menu = rest.startswith(("& ", "and ")) or (scan.layout.parents[at].link and rest[:1].islower())  # Cast and crew
    if not is_last and not is_menu and (mention.fit is PhrasePlace.START or is_person or is_short):
        label = _PART.split(text[:first])[-1] + text[first:last]
        yield from _values(scan, field, Pair(label, at, _line_end(scan, at), rest.strip(_TRIM + ".")))
    if field.value_type is ValueType.TEXT and mention.start and is_short and text[0].isdigit():
        yield scan.candidate(field, at, at + 1, "unit")  # The term is the value's unit: "27 mpg".
    if is_person and is_last:  # The role follows the name: "Jane Austen (Author)".
        start = at if mention.start else at - 1
        name = _COLON.split(text[:first])[-1].rstrip("(（[ /／") if mention.start else scan.texts[start]
        is_set_off = text[:first].rstrip().endswith(tuple("(（[/／")) or not text[first].isascii()
        is_beside = start >= 0 and (is_set_off if mention.start else scan.layout.gaps[at] < LINE)
        if is_beside and (candidate := scan.candidate(field, start, start + 1, "role", name)):
            candidate.after = text[first:]
            yield candidate


def _values(scan: Scan, field: Field, pair: Pair) -> Iterator[Candidate | None]:
    """A value may be the first node after its label, the rest of the line, or the whole element that follows."""
    label, start, line_end, first = pair
    if (
        field.value_type is ValueType.MONEY and line_end > start + 1
    ):  # The label is that of the price after a former one.
        shown = (at for at in range(start, line_end) if "struck" not in scan.zones(scan.layout.parents[at]))
        if (at := next(shown, start)) > start and scan.find(field, scan.text_for(field, at, line_end)):
            start, first = at, scan.texts[at]
    extents = {line_end: "line"}
    box = scan.layout.opener(start)
    if box.start == start and box.end - start <= _VALUE_NODES and first == scan.texts[start]:
        extents[box.end] = "element" if box.end != line_end else "line-and-element"
    is_first_of_list = _opens_list(scan, start)
    if not (field.is_list and is_first_of_list):
        extents.setdefault(start + 1, "first-link" if is_first_of_list else "first-node")
    for end, extent in extents.items():
        text = first + scan.text_for(field, start, end)[len(scan.texts[start]) :]
        if len(text) <= 4 * SHORT or is_passage(field) or field.is_list:
            yield _labelled(scan.candidate(field, start, end, "label", text), label, f"extent:{extent}")
    if field.value_type is ValueType.URL and (link := scan.layout.parents[start].link):
        yield _labelled(scan.candidate(field, start, start + 1, "link", link.attr("href") or ""), label)


def _opens_list(scan: Scan, at: int) -> bool:
    """True if a link is followed by another, with at most a separator between."""
    parents, following = scan.layout.parents, scan.neighbour(at + 1, 1)
    return bool(parents[at].link and following and parents[following].link not in (None, parents[at].link))


def _labelled(candidate: Candidate | None, label: str, *features: str) -> Candidate | None:
    if candidate:
        candidate.label = label
        candidate.features.update(features)
    return candidate


def _columns(scan: Scan, headers: set[int]) -> Iterator[Candidate | None]:
    """The cells below a row of headers. The headers' text nodes are added to `headers`."""
    rows = dict.fromkeys(_row(scan.layout.parents[at]) for at, said in scan.mentions.items() if said.labels)
    heads = {row: fields for row in filter(None, rows) if (fields := _header_fields(scan, row))}
    for table in dict.fromkeys(row.parent.parent for row in heads if row.parent and row.parent.parent):
        fields = {}
        for row in (each for part in table.children for each in part.children):
            if row in heads:
                fields = heads[row]
                headers.update(range(row.start, row.end))
            elif fields:
                yield from _below_headers(scan, row, fields)


def _below_headers(scan: Scan, row: Box, fields: dict[int, list[tuple[Field, str]]]) -> Iterator[Candidate | None]:
    for column, cell in _cells(row).items():
        if cell.end - cell.start <= _VALUE_NODES:
            for field, label in fields.get(column, ()):
                yield _labelled(scan.candidate(field, cell.start, cell.end, "column"), label)


def _row(box: Box) -> Box | None:
    cell = next((each for each in box.outwards() if each.tag in CELLS or each.end - each.start > _VALUE_NODES), None)
    return cell.parent if cell and cell.tag in CELLS else None


def _cells(row: Box) -> dict[int, Box]:
    """The cells that hold text, by column."""
    boxes, cells, column = {box.element: box for box in row.children}, {}, 0
    for element in row.element.select(":scope > *"):
        if element in boxes:
            cells[column] = boxes[element]
        span = element.attr("colspan") or ""
        column += int(span) if len(span) < 3 and span.isdecimal() else 1
    return cells


def _header_fields(scan: Scan, row: Box) -> dict[int, list[tuple[Field, str]]]:
    """The fields that each column of a row names, or nothing if it is a row of labels with their values."""
    cells = _cells(row)
    labels = {column: scan.texts[cell.start][:SHORT] for column, cell in cells.items()}
    fields = {column: [(each, text) for each in scan.said(text).labels] for column, text in labels.items()}
    are_neighbours = any(fields[column] and fields.get(column + 1) for column in fields)
    is_plain = all(len(text) < _LABEL_LENGTH and not text.endswith(COLONS) for text in labels.values())
    is_header = all(cell.tag == "th" for cell in cells.values()) or (are_neighbours and len(cells) > 2)
    return fields if len(cells) > 1 and is_header and is_plain else {}
