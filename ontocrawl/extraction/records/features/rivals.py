"""Features that come from comparing a candidate with the others of its region."""

import re
from collections import defaultdict
from decimal import Decimal
from itertools import pairwise

from ontocrawl.extraction.records.features import context, steps
from ontocrawl.extraction.records.model import Candidate
from ontocrawl.extraction.records.scan import Scan
from ontocrawl.extraction.values.duration import seconds
from ontocrawl.ontology.shape import ValueType
from ontocrawl.text.tokens import words

_TYPED = (ValueType.DATE, ValueType.MONEY)
_SURE_IMPRINT = frozenset({"label:plain", "by:form"})
_SURE_ROW = frozenset({"row-of-alike", "given-name:100up"})
_NOT_STATED = frozenset({"zone:hidden", "zone:unseen", "in-item", "in-repeat", "line-rest:60up"})
_PERCENTAGE = re.compile(r"(?<![\d.,])(\d\d?) ?%")
_NEAR = 8
"""Amounts this many text nodes apart, or fewer, are one offer's."""


def compare_fields(scan: Scan, visible: list[Candidate], name: Candidate | None) -> None:
    """Mark a text that is only a date or an amount, the date of an imprint, and the price or ISBN of a format."""
    typed = {each.start: each for each in visible if each.field.value_type in _TYPED and "by:form" in each.features}
    formats = [each for each in visible if each.field.known_values and each.method == "form"]
    if not typed and not formats:
        return
    labelled = {each.start for each in visible if each.field.known_values and "label:plain" in each.features}
    own = {each.key for each in formats if each.start in labelled or (name and name.start <= each.start < name.end)}
    at_node = {each.start: each.key for each in formats if each.start not in labelled}
    firms = {each.start for each in visible if each.field.scheme == "imprint" and each.features & _SURE_IMPRINT}
    for each in visible:
        if each.field.value_type is ValueType.DATE and each.start in firms:
            each.features.add("in-imprint")
        other = typed.get(each.start)
        is_within = other and each.field.value_type not in _TYPED and other.text in each.text
        if other and is_within and not set(words(other.text)).isdisjoint(words(str(each.values[0]))):
            each.features.add("is-typed-value")
        if own and each.field.value_type in (ValueType.MONEY, ValueType.ISBN):
            is_labelled = each.start and each.label == scan.texts[each.start - 1]
            if key := at_node.get(each.start) or (is_labelled and at_node.get(each.start - 1)):
                each.features.add("of-own-format" if key in own else "of-other-format")


def compare(scan: Scan, rivals: list[Candidate], name: Candidate | None) -> None:
    """How each of a field's candidates stands among the others."""
    field, visible = rivals[0].field, [each for each in rivals if each.box]
    places: dict[object, set[int]] = defaultdict(set)
    for each in visible:
        places[each.key].add(each.start)
    stated = [each for each in rivals if each.method == "markup"]
    first = min((each.start for each in visible if not name or each.start >= name.start), default=-1)
    for each in rivals:
        each.features.update(steps("repeats", len(places.get(each.key, ())), (1, 2, 4)))
        context.add_markup(each, stated)
        if each.box and each.start == first:
            each.features.add("first-after-name")
        if each.box and len(places) == 1:
            each.features.add("only-value")
    if field.value_type is ValueType.DATE:
        shown = {each.values[0] for each in visible}
        for each in rivals:
            date = str(each.values[0])
            if each.box and any(str(other).startswith(date) for other in shown - {date}):
                each.features.add("coarser-date")
            elif date not in shown and not shown.isdisjoint(date.removesuffix("-01" * count) for count in (1, 2)):
                each.features.add("padded-date")
    elif field.value_type in (ValueType.MONEY, ValueType.DURATION):
        _compare_neighbours(visible)
        if field.value_type is ValueType.MONEY:
            _compare_discounts(scan, visible)
    elif field.is_list:
        _compare_lists(visible)
    elif field.options and name:
        _compare_implied(rivals, name)


def _compare_implied(rivals: list[Candidate], name: Candidate) -> None:
    """Mark an implied option if the page shows only others under the name. A disabled button is no sign of it."""
    near = [each for each in rivals if 0 <= each.start - name.end < _NEAR and each.features.isdisjoint(_NOT_STATED)]
    for implied in (each for each in rivals if each.method == "implied"):
        alike = (each.box for each in near if each.key == implied.key)
        is_shown = any(box and not box.element.closest("[disabled]") for box in alike)
        for other in (each for each in near if each.box and each.key != implied.key and not is_shown):
            implied.features.add("page-says-otherwise")
            other.features.add("stands-for-implied")


def _compare_lists(visible: list[Candidate]) -> None:
    """Mark a name that is only one of a row of names."""
    for row in (each for each in visible if len(each.values) > 1 and each.features & _SURE_ROW):
        for each in visible:
            if row.start <= each.start < row.end and set(each.values) < set(row.values):
                each.features.add("part-of-row")
        row.features -= {"lines:2up", "lines:4up"}


def _compare_neighbours(visible: list[Candidate]) -> None:
    """Of two amounts side by side one is the price and one the former price, and of three durations one is the sum."""
    for each in visible:
        near = [other for other in visible if abs(other.start - each.start) <= _NEAR and other.key != each.key]
        own, sizes = _size(each), set(map(_size, near))
        if each.field.value_type is ValueType.DURATION and sizes and own > max(sizes):
            each.features.add("sum-of-neighbours" if own == sum(sizes) else "greatest")
        for other in near:
            each.features.update(
                f"beside-{zone}" for zone in ("struck", "selected") if f"zone:{zone}" in other.features
            )
            is_adjacent = -1 <= other.start - each.end <= 1 or -1 <= each.start - other.end <= 1
            if is_adjacent and each.field.value_type is ValueType.MONEY and "zone:struck" not in other.features:
                if own / 3 < _size(other) < 3 * own:
                    each.features.add("lower-of-two" if own < _size(other) else "higher-of-two")
                elif own < _size(other):
                    each.features.add("fraction-of-neighbour")


def _compare_discounts(scan: Scan, visible: list[Candidate]) -> None:
    """A percentage that leads from one amount to another tells which is to be paid, in any language."""
    for pair in pairwise(visible):
        (lower, higher), start, end = sorted(pair, key=_size), pair[0].start, pair[1].end
        if end - start <= _NEAR and 0 < _size(lower) < _size(higher):
            shown = _PERCENTAGE.findall(" ".join(scan.texts[max(0, start - _NEAR // 2) : end + _NEAR // 2]))
            if any(abs(100 - 100 * _size(lower) / _size(higher) - int(each)) < 1 for each in shown):
                lower.features.add("after-discount")
                higher.features.add("before-discount")


def _size(candidate: Candidate) -> float:
    value = candidate.values[0]
    return float(value if isinstance(value, Decimal | int) else seconds(str(value)))
