"""Values that their form gives away, amounts that markup has cut up, and which of two amounts is asked for."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from ontocrawl.observe.records.clues import Clue, Sighting
from ontocrawl.observe.records.layout import LINE, ancestors
from ontocrawl.observe.records.scan import Scan
from ontocrawl.observe.records.values import Parsed
from ontocrawl.ontology.shape import ValueType

_CENTS = re.compile(r"\d\d(?![\d.,])")
_WHOLE = re.compile(r"(?<!\d[.,])(?<!\d[.,]\d)\d$|\d{3}$")
_STRIKING_TAGS = frozenset({"s", "del", "strike"})
_MOST_FRAGMENTS = 5
_BESIDE = 4


def sight_forms(scan: Scan) -> None:
    joined = _sight_cut_amounts(scan)
    for at, reading in scan.readings.items():
        for spot, clues in reading.spots if at not in joined else ():
            scan.add(spot.field, spot.parsed, scan.layout.texts[at][spot.start : spot.end], clues, at, at + 1)


def _sight_cut_amounts(scan: Scan) -> set[int]:
    """Such as `$`, `12` and a raised `99`. Returns the runs that they use up."""
    used: set[int] = set()
    layout, fields = scan.layout, scan.wording.of_type[ValueType.MONEY]
    for start, end in _fragments(scan) if fields else ():
        text = layout.texts[start]
        for at in range(start + 1, end):
            cents = (
                _CENTS.match(layout.texts[at]) and _WHOLE.search(text) and layout.parents[at] != layout.parents[at - 1]
            )
            text += (
                "," if cents else " " if text[-1].isdigit() and layout.texts[at][0].isdigit() else ""
            ) + layout.texts[at]
        for amount in scan.kit.values.money.find(text):
            used.update(range(start, end))
            raw, clues = text[amount.start : amount.end], (Clue.CURRENCY_SIGN, Clue.ALONE)
            for field in fields:
                scan.add(field, Parsed((amount.value,), amount.sign), raw, clues, start, end)
    return used


def _fragments(scan: Scan) -> Iterator[tuple[int, int]]:
    layout = scan.layout
    start = end = 0
    for at in [*(at for at, reading in scan.readings.items() if reading.is_fragment), -1]:
        together = at == end and start < end < start + _MOST_FRAGMENTS
        if together and layout.gaps[at] >= LINE:
            first, last = layout.span(layout.holder(start, at + 1))
            together = last - first <= _MOST_FRAGMENTS - 2 and not any(scan.readings[n].spots for n in (start, at))
        if together:
            end += 1
            continue
        if end - start > 1:
            yield start, end
        start, end = at, at + 1


def compare_amounts(scan: Scan) -> None:
    for field in scan.wording.of_type[ValueType.MONEY]:
        amounts = sorted((each for each in scan.sightings if each.field is field), key=lambda each: each.start)
        for amount in amounts:
            _note_style(scan, amount)
        doubts = scan.doubts
        for pair in pairwise([each for each in amounts if doubts.isdisjoint(each.clues)]):
            left, right = pair
            if right.start - left.end < _BESIDE and left.values != right.values and left.currency == right.currency:
                first, last = scan.layout.span(scan.layout.holder(left.start, max(left.end, right.end)))
                if (last - first <= 2 * _BESIDE or right.start == left.end) and not _in_separate_offers(
                    scan, left, right
                ):
                    max(pair, key=lambda each: each.values).clues.add(Clue.DEARER)


def _in_separate_offers(scan: Scan, left: Sighting, right: Sighting) -> bool:
    """Two amounts that are set alike belong to two things; an old price is set apart from the new."""
    if not left.element or not right.element or left.element == right.element:
        return False
    looks = [
        [(each.tag, each.attr("class")) for each in islice(ancestors(at), 2)] for at in (left.element, right.element)
    ]
    return looks[0] == looks[1]


def _note_style(scan: Scan, amount: Sighting) -> None:
    if not amount.values[0]:
        amount.clues.add(Clue.ZERO)
    for element in islice(ancestors(scan.layout.parents[amount.start]), 5):
        start, end = scan.layout.span(element)
        if end - start > 2 * _BESIDE:
            break
        if scan.has_word(element, "selected"):
            amount.clues.add(Clue.SELECTED)
        by_class = (
            scan.has_word(element, "struck")
            and len({each.values for each in scan.within(amount.field, start, end)}) == 1
        )
        if by_class or element.tag in _STRIKING_TAGS or "line-through" in (element.attr("style") or ""):
            amount.clues.add(Clue.STRUCK_OUT)
