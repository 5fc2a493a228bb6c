"""Features that come from comparing a candidate with the others of its region."""

import re
from bisect import bisect_left
from collections import defaultdict
from decimal import Decimal

from ontocrawl.extraction.records.features import context, steps
from ontocrawl.extraction.records.model import Candidate
from ontocrawl.extraction.records.scan import Scan, is_passage
from ontocrawl.ontology.shape import ValueType
from ontocrawl.text.tokens import words

_NEAR = 8
"""Amounts this many text nodes apart, or fewer, are one offer's."""


def compare_fields(scan: Scan, visible: list[Candidate], name: Candidate | None) -> None:
    """Mark a text that is only a date, the date of an imprint, and a price or identifier of one format or another."""
    dates = {each.start: each.text for each in visible if each.field.value_type is ValueType.DATE}
    formats = [each for each in visible if each.field.known_values and each.method == "form"]
    labelled = {each.start for each in visible if each.field.known_values and "label:plain" in each.features}
    own = {each.key for each in formats if each.start in labelled or (name and name.start <= each.start < name.end)}
    at_node = {each.start: each.key for each in formats if each.start not in labelled}
    firms = {each.start for each in visible if each.field.scheme == "imprint" and "label:plain" in each.features}
    for each in visible:
        if each.field.value_type is ValueType.DATE and each.start in firms:
            each.features.add("in-imprint")
        date = dates.get(each.start, "")
        is_in_date = date and each.field.value_type is not ValueType.DATE and date in each.text
        if is_in_date and not set(words(date)).isdisjoint(words(str(each.values[0]))):
            each.features.add("is-a-date")
        if own and each.field.value_type in (ValueType.MONEY, ValueType.ISBN):
            is_labelled = each.start and each.label == scan.texts[each.start - 1]
            if key := at_node.get(each.start) or (is_labelled and at_node.get(each.start - 1)):
                each.features.add("of-own-format" if key in own else "of-other-format")


def compare(rivals: list[Candidate], name: Candidate | None) -> None:
    """How each of a field's candidates stands among the others."""
    visible = [each for each in rivals if each.box]
    places: dict[object, set[int]] = defaultdict(set)
    for each in visible:
        places[each.key].add(each.start)
    stated = [each for each in rivals if each.method == "markup"]
    later = [each.start for each in visible if not name or each.start >= name.start]
    for each in rivals:
        found = each.features
        found.update(steps("repeats", len(places.get(each.key, ())), (1, 2, 4)))
        found.update(list(context.markup_features(each, stated)))
        if not visible and "markup:typed" in found and found.isdisjoint(("markup:meta", "markup:page", "zero")):
            found.add("declared-without-rival")
        if not each.box:
            continue
        if later and each.start == min(later):
            found.add("first-after-name")
        if "label:matches" in found and "after-name:20up" in found:
            is_detail = {"label:plain", "labelled-neighbours:2up"} <= found
            found.add("detail-far-from-name" if is_detail else "labelled-far-from-name")
    if rivals[0].field.value_type is ValueType.DATE:
        shown = {str(each.values[0]) for each in visible}
        for each in stated:
            if (
                not shown.isdisjoint(str(each.values[0]).removesuffix("-01" * count) for count in (1, 2))
                and each.values[0] not in shown
            ):
                each.features.add("padded-date")
    if rivals[0].field.is_list and not is_passage(rivals[0].field):
        _compare_lists(visible)
    if rivals[0].field.value_type in (ValueType.MONEY, ValueType.DURATION, ValueType.DATE):
        _compare_neighbours(visible)


def _compare_lists(visible: list[Candidate]) -> None:
    """Mark a name that is only one of a row of names."""
    for row in (each for each in visible if "row-of-alike" in each.features):
        for each in visible:
            if row.start <= each.start < row.end and set(each.values) < set(row.values):
                each.features.add("part-of-row")


def _compare_neighbours(visible: list[Candidate]) -> None:
    """Of two amounts side by side one is the price and one the former price, and of three durations one is the sum."""
    starts = [each.start for each in visible]
    for each in visible:
        near = visible[bisect_left(starts, each.start - _NEAR) : bisect_left(starts, each.start + _NEAR + 1)][:30]
        sizes = [_size(other) for other in near if other.key != each.key and "zone:struck" not in other.features]
        if any("zone:struck" in other.features for other in near if other.key != each.key):
            each.features.add("beside-struck")
        if any("zone:selected" in other.features for other in near if other.key != each.key):
            each.features.add("beside-selected")
        if sizes:
            each.features.add(
                "greatest" if _size(each) > max(sizes) else "least" if _size(each) < min(sizes) else "middle"
            )
            each.features.add("first-of-neighbours" if near[0].key == each.key else "later-neighbour")
            if each.field.value_type is ValueType.DURATION and _size(each) == sum(set(sizes)) > max(sizes):
                each.features.add("sum-of-neighbours")
            for other in near:
                is_adjacent = other.start - each.end in (-1, 0, 1) or each.start - other.end in (-1, 0, 1)
                if is_adjacent and other.key != each.key and 1 / 3 < _size(each) / (_size(other) or 1) < 3:
                    each.features.add("lower-of-two" if _size(each) < _size(other) else "higher-of-two")
            if each.field.value_type is ValueType.MONEY and 3 * _size(each) < max(sizes):
                each.features.add("fraction-of-neighbour")


def _size(candidate: Candidate) -> float:
    """A number that orders amounts, durations and dates."""
    value = candidate.values[0]
    if isinstance(value, Decimal | int):
        return float(value)
    if candidate.field.value_type is ValueType.DATE:
        return float(str(value)[:10].replace("-", "").ljust(8, "0"))
    units = {"D": 1440, "H": 60, "M": 1}
    return sum(int(count) * units[unit] for count, unit in re.findall(r"(\d+)([DHM])", str(value)))
