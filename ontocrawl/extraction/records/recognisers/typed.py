"""Values that show their type by their form, such as amounts, dates, durations and ISBNs, wherever they stand."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from urllib.parse import unquote

from ontocrawl.extraction.records.model import Candidate
from ontocrawl.extraction.records.scan import SHORT, Scan, has_words
from ontocrawl.extraction.values import Found
from ontocrawl.ontology.shape import Field, ValueType

_NUMBERS = (ValueType.INTEGER, ValueType.NUMBER, ValueType.QUANTITY)
_IN_ADDRESS = (ValueType.ISBN, ValueType.DATE)
_WITHOUT_DIGITS = (ValueType.ENUMERATION, ValueType.URL, ValueType.EMAIL)
_MOST_OF_A_TYPE = 3
_LINE_NODES = 30
_DIGIT = re.compile(r"\d")
_OTHER_VALUE = re.compile(r"\d.*[|•·;]$")
"""What stands before a separator is no label if it has a number of its own."""
_THIRTEEN_DIGITS = re.compile(r"(?<!\d)\d{13}(?!\d)")


def typed(scan: Scan) -> Iterator[Candidate | None]:
    """A number could be anything, and so could one of a class's many dates: those are sought only near their label."""
    fields = [field for field in scan.fields[1:] if scan.readers[field].finds]
    anywhere = [field for field in fields if _needs_no_label(scan, field)]
    wordy = [field for field in anywhere if field.value_type in _WITHOUT_DIGITS or field.patterns]
    others = set(fields).difference(anywhere)
    near: dict[int, list[Field]] = {}
    for at, said in scan.mentions.items():
        for field in (field for field in (*said.labels, *said.known_values) if field in others):
            for each in (at,) if field.known_values else (at - 1, at, at + 1):
                near.setdefault(each, []).append(field)
    for start, end in _stretches(scan) if fields else ():
        text, offsets = scan.joined(start, end)
        wanted = anywhere if _DIGIT.search(text) else wordy
        if not near.keys().isdisjoint(range(start, end)):
            wanted = wanted + list(dict.fromkeys(field for at in range(start, end) for field in near.get(at, ())))
        for field in wanted:
            if found := scan.find(field, text):
                yield from _candidates(scan, field, found, text, offsets, start)
    yield from _unseen(scan, anywhere)


def _stretches(scan: Scan) -> Iterator[tuple[int, int]]:
    """Each line or, of a long one, each short text node."""
    for start, end in scan.layout.lines(0, len(scan.texts)):
        if end - start <= _LINE_NODES and scan.lengths[end] - scan.lengths[start] <= 2 * SHORT:
            yield start, end
        else:
            yield from ((at, at + 1) for at in range(start, end) if len(scan.texts[at]) <= SHORT)


def _needs_no_label(scan: Scan, field: Field) -> bool:
    if field.patterns or field.known_values:
        return bool(field.patterns)  # The scan has found the known values already.
    alike = sum(each.value_type is field.value_type for each in scan.terms.fields)
    is_few = alike <= _MOST_OF_A_TYPE or field.value_type is ValueType.MONEY
    return field.value_type not in _NUMBERS and scan.terms.takes_unlabelled(field) and is_few


def _candidates(
    scan: Scan, field: Field, found: list[Found], line: str, offsets: list[int], first: int
) -> Iterator[Candidate]:
    """Each value in a line, with the words between it and its neighbours as its label and what follows it."""
    # In "£10 net / £12 gross" the words between two values belong to the first.
    are_suffixed = len(found) > 1 and not has_words(line[: found[0].start]) and has_words(line[found[-1].end :])
    for number, each in enumerate(found):
        start, end = bisect_right(offsets, each.start) - 1, bisect_right(offsets, each.end - 1)
        since = found[number - 1].end if number else 0
        until = found[number + 1].start if number + 1 < len(found) else len(line)
        cuts = [at for at in (0, *offsets, len(line)) if since < at < until]
        before = _nearest([line[at : each.start] for at in reversed([since, *cuts]) if at < each.start])
        if (are_suffixed and not before.endswith(":") and len(before) > 2) or _OTHER_VALUE.search(before):
            before = ""
        after = _nearest([line[each.end : at] for at in [*cuts, until] if at > each.end])
        if number + 1 < len(found) and not are_suffixed and after == line[each.end : until].strip():
            after += ":"  # It is the label of the next value.
        box = scan.layout.holder(first + start, first + end)
        features = {"by:pattern" if field.patterns else "by:form"}
        if number and not before:
            features.add("after-another")
        text = line[each.start : each.end]
        yield Candidate(
            field, each.values, text, "form", box, first + start, first + end, before, after, each.currency,
            features=features,
        )  # fmt: skip


def _nearest(texts: list[str]) -> str:
    return next(filter(has_words, texts), "").strip()


def _unseen(scan: Scan, fields: list[Field]) -> Iterator[Candidate | None]:
    """Values in the page's address, and the dates that `time` elements give for machines."""
    path = unquote(scan.page.url).partition("//")[2].partition("/")[2][:300]
    for field in fields:
        if field.value_type in _IN_ADDRESS:
            for each in scan.readers[field].find(re.split("[?#]", path)[0], scan.locale)[:1]:
                yield Candidate(field, each.values, path[each.start : each.end], "address", features={"by:address"})
        if field.value_type is ValueType.DATE:
            for box in scan.layout.boxes:
                if box.tag == "time" and (stated := box.element.attr("datetime")):
                    yield scan.candidate(field, box.start, box.end, "time", stated)


def in_link(scan: Scan, link: str) -> Iterator[Candidate]:
    """An ISBN in the address that a listed item links to.

    It needs 13 digits, as one ten-digit number in eleven passes for an ISBN. One that the page's own address has too is
    the page's, or an echo of what was asked.
    """
    for field in (field for field in scan.fields if field.value_type is ValueType.ISBN):
        for number in _THIRTEEN_DIGITS.findall(link)[:1]:
            if number not in scan.page.url and (found := scan.readers[field].find(number, scan.locale)):
                yield Candidate(field, found[0].values, number, "address", features={"by:item-link"})
