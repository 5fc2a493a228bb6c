"""Values that their form gives away, amounts that markup has cut up, and which of two amounts is asked for."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from ontocrawl.extraction.records.clues import START, STATED, Clue, Sighting
from ontocrawl.extraction.records.layout import LINE, Layout
from ontocrawl.extraction.records.phrases import words
from ontocrawl.extraction.records.scan import Scan
from ontocrawl.extraction.records.values import Parsed
from ontocrawl.extraction.records.wording import Role
from ontocrawl.ontology.shape import ValueType

_CENTS = re.compile(r"\d\d(?![\d.,])")
_WHOLE = re.compile(r"(?<!\d[.,])(?<!\d[.,]\d)\d$|\d{3}$")
_STRIKING_TAGS = frozenset({"s", "del", "strike"})
_BY_FORM = (ValueType.MONEY, ValueType.DATE, ValueType.ISBN)
_LABELLED = frozenset({Clue.LABEL, Clue.KEYWORD})
_CLAIMED = (STATED - {Clue.CHECK_DIGIT}) | {Clue.PART_LABEL}
_MOST_FRAGMENTS = 5
_BESIDE = 4
_APART = 10


def sight_forms(scan: Scan) -> None:
    joined = _sight_cut_amounts(scan)
    for at, reading in scan.readings.items():
        if reading.spots and at not in joined:
            for spot, clues in reading.spots:
                scan.add(spot.field, spot.parsed, scan.layout.texts[at][spot.start : spot.end], clues, at, at + 1)


def _sight_cut_amounts(scan: Scan) -> set[int]:
    """Such as `$`, `12` and a raised `99`. Returns the runs that they use up."""
    used: set[int] = set()
    fields = scan.wording.amounts
    for start, end in _fragments(scan) if fields else ():
        text = _mended(scan.layout, start, end)
        for amount in scan.kit.values.money.find(text):
            used.update(range(start, end))
            raw, clues = text[amount.start : amount.end], (Clue.CURRENCY_SIGN, Clue.ALONE)
            for field in fields:
                scan.add(field, Parsed((amount.value,), amount.sign), raw, clues, start, end)
    return used


def _fragments(scan: Scan) -> Iterator[tuple[int, int]]:
    start = end = 0
    for at in [*(at for at, reading in scan.readings.items() if reading.is_fragment), -1]:
        if at == end and start < end < start + _MOST_FRAGMENTS and _belongs(scan, start, at):
            end += 1
            continue
        if end - start > 1:
            yield start, end
        start, end = at, at + 1


def _belongs(scan: Scan, start: int, at: int) -> bool:
    """Only cents can follow a whole amount. Fragments on separate lines need an element to themselves."""
    if scan.readings[start].spots:
        return (
            at == start + 1
            and scan.layout.gaps[at] < LINE
            and bool(_CENTS.fullmatch(scan.layout.texts[at].lstrip(".,")))
        )
    if scan.readings[at].spots and not _CENTS.match(scan.layout.texts[at].lstrip(".,")):
        return False
    if scan.layout.gaps[at] < LINE:
        return True
    holder = scan.layout.holder(start, at + 1)
    return holder.end - holder.start <= _MOST_FRAGMENTS - 2 and not scan.readings[at].spots


def _mended(layout: Layout, start: int, end: int) -> str:
    text = layout.texts[start]
    for at in range(start + 1, end):
        part = layout.texts[at]
        if _CENTS.match(part) and _WHOLE.search(text) and layout.parents[at] != layout.parents[at - 1]:
            text += ","
        elif text[-1].isdigit() and part[0].isdigit():
            text += " "
        text += part
    return text


def part_by_labels(scan: Scan) -> None:
    """Where several fields have one form, a value goes to the one that labels it, or else to the first."""
    for first, *others in (fields for kind in _BY_FORM if len(fields := scan.wording.of_type[kind]) > 1):
        scan.sightings = [each for each in scan.sightings if each.field not in others or each.clues & _CLAIMED]
        for claimed in (each for each in scan.sightings if each.field in others and each.clues & _LABELLED):
            for rival in scan.within(first, claimed.start, claimed.end):
                if rival.values == claimed.values and Clue.LABEL not in rival.clues:
                    rival.clues.add(Clue.OTHER_FIELD)


def compare_amounts(scan: Scan) -> None:
    """Only the first amount of a shape is what is asked now; another may well be struck out."""
    for field in scan.wording.amounts[:1]:
        amounts = sorted([each for each in scan.sightings if each.field is field], key=START)
        for n, amount in enumerate(amounts):
            if Clue.COUNTER_KEYWORD not in amount.clues:
                _note_style(scan, amount)
            elif _stands_apart(amounts, n) and _is_list_price(scan, amount):
                amount.clues ^= {Clue.COUNTER_KEYWORD, Clue.LIST_PRICE}
                _note_style(scan, amount)
        for pair in pairwise([each for each in amounts if scan.doubts.isdisjoint(each.clues)]):
            cheaper, dearer = sorted(pair, key=lambda each: each.values)
            if _may_replace(scan, cheaper, dearer) and _are_rivals(scan.layout, *pair):
                dearer.clues.add(Clue.DEARER)


def _stands_apart(amounts: list[Sighting], n: int) -> bool:
    return all(after.start - before.start > _APART for before, after in pairwise(amounts[max(0, n - 1) : n + 2]))


def _is_list_price(scan: Scan, amount: Sighting) -> bool:
    """Whether all that is against an amount is a phrase with the field's own term in it, unlike "shipping"."""
    said = words(scan.layout.text(max(0, amount.start - 1), amount.end))
    found = scan.wording.phrases.within(said)
    counters = [said[start:end] for start, end, meaning in found if meaning[:2] == (Role.COUNTER, amount.field)]
    return bool(counters) and all(any(Role.TERM in scan.wording.whole((word,)) for word in each) for each in counters)


def _may_replace(scan: Scan, cheaper: Sighting, dearer: Sighting) -> bool:
    """An amount in brackets or among other words is a remark: the price before tax, of the e-book, or in points."""
    if scan.layout.texts[cheaper.start][0] in "(（" or Clue.SELECTED in dearer.clues - cheaper.clues:
        return False
    if Clue.ALONE in dearer.clues and cheaper.clues.isdisjoint({Clue.ALONE, *_LABELLED}):
        return False
    is_stated = not STATED.isdisjoint(cheaper.clues) or scan.layout.gaps[cheaper.start] < LINE
    return is_stated or Clue.LABEL not in dearer.clues


def _are_rivals(layout: Layout, left: Sighting, right: Sighting) -> bool:
    """An old price stands beside the new and is set apart from it. Two that are set alike belong to two things."""
    if right.start - left.end >= _BESIDE or left.values == right.values or left.currency != right.currency:
        return False
    holder = layout.holder(left.start, max(left.end, right.end))
    if holder.end - holder.start > 2 * _BESIDE and right.start != left.end:
        return False
    one, other = layout.parents[left.start], layout.parents[right.start]
    looks = [[(each.tag, each.classes) for each in islice(box.outwards(), 2)] for box in (one, other)]
    return one is other or looks[0] != looks[1]


def _note_style(scan: Scan, amount: Sighting) -> None:
    if not amount.values[0]:
        amount.clues.add(Clue.ZERO)
    for box in islice(scan.layout.parents[amount.start].outwards(), 5):
        if box.end - box.start > 2 * _BESIDE:
            break
        if scan.has_word(box, "selected"):
            amount.clues.add(Clue.SELECTED)
        # An element that is called "was-now" holds both prices.
        is_called_old = scan.has_word(box, "struck") and scan.agrees(amount.field, box.start, box.end)
        if is_called_old or box.tag in _STRIKING_TAGS or "line-through" in (box.element.attr("style") or ""):
            amount.clues.add(Clue.STRUCK_OUT)
