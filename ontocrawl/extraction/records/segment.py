"""Find the items of a page's listings: stretches that are built alike, each with values of the same field."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from ontocrawl.extraction.dom import HEADINGS, Box
from ontocrawl.extraction.records.model import Candidate, Region
from ontocrawl.extraction.records.scan import COLONS, NAMED_TYPES, SHORT, Scan, first_class, is_passage
from ontocrawl.extraction.records.terms import PhrasePlace, PhraseRole
from ontocrawl.ontology.shape import Field, ValueType

_ANCHORS = HEADINGS | {"a", "tr", "li", "article"}
_WHOLE_ITEMS = frozenset({"tr", "li", "article"})
_SURE_NAMES = ("in-h1", "title:opens", "title:subject", "title:part", "markup:agrees", "of-title:60up")
_MOST_NODES = 150
_STYLE_STEPS = 4
_FEW = 6
_COUNT = re.compile(r"\(\d{1,3}\)")


class _Item(NamedTuple):
    """A stretch that may be an item. It begins with its box, and may go on past it."""

    box: Box
    start: int
    end: int


class _Values:
    """Which fields have a candidate in a range of text nodes."""

    def __init__(self, candidates: list[Candidate]) -> None:
        self.candidates = [each for each in candidates if each.box and not is_passage(each.field)]
        self._starts = [each.start for each in self.candidates]

    def within(self, start: int, end: int) -> list[Candidate]:
        found = self.candidates[bisect_left(self._starts, start) : bisect_left(self._starts, end)]
        return [each for each in found if each.end <= end]

    def is_labelled(self, anchor: Box) -> bool:
        """True for a link that is the value of a label, as a director's name is."""
        found = self.within(anchor.start, anchor.end) if anchor.tag == "a" else ()
        return any(each.method == "label" and each.field.value_type in NAMED_TYPES for each in found)

    def fields(self, item: _Item | Box, anchor: Box) -> set[Field]:
        """A link that is itself a value, such as an author's name, makes no item by that value."""
        beside = (
            each
            for each in self.within(item.start, item.end)
            if anchor.tag in _WHOLE_ITEMS
            or anchor.end - anchor.start > 2
            or not anchor.start <= each.start < anchor.end
        )
        return {each.field for each in beside if each.field.value_type is not ValueType.NAME or each.method == "column"}


def listings(scan: Scan, candidates: list[Candidate], name: Candidate | None) -> list[list[Region]]:
    """The listings, which do not overlap. No item holds the page's own `name`, if that is sure.

    A page may list one item only if it is headed "Search results", has a column of linked names, or has no good name.
    """
    subject = name.start if name and _is_subject(scan, name) else None
    values = _Values(candidates)
    groups: dict[tuple[str, ...], list[Box]] = defaultdict(list)
    if values.candidates:
        for box in scan.layout.boxes:
            if box.tag in _ANCHORS or _is_named_title(scan, box):
                groups[_style(box)].append(box)
    is_nameless = name and name.method != "markup" and not (name.box and "in-title:50up" in name.features)
    cells = [each for each in candidates if each.method == "column" and each.field is scan.shape.name_field]
    is_one_row = len(cells) == 1 and cells[0].box and cells[0].box.link and name and cells[0].key != name.key
    least = 1 if is_one_row or (scan.is_search and subject is None) else 2
    rated = [
        _rated(scan, anchors, values, subject, min(least, len(anchors)))
        for anchors in groups.values()
        if len(anchors) >= least or (is_nameless and scan.heading(anchors[0].start))
    ]
    taken = bytearray(len(scan.texts))
    found: list[list[Region]] = []
    for _, items in sorted(filter(None, rated), key=lambda pair: -pair[0]):
        free = [Region(False, *item) for item in items if 1 not in taken[item.start : item.end]]
        if 2 * len(free) > len(items) and len(free) > bool(found):
            found += _by_holder(free)
            for item in free:
                taken[item.start : item.end] = b"\1" * (item.end - item.start)
                item.candidates = [each.copy() for each in values.within(item.start, item.end)]
    return found


def _by_holder(items: list[Region]) -> list[list[Region]]:
    """Links of one style may be all over a page, so items are one listing only if they lie in like elements."""
    parts: dict[object, list[Region]] = defaultdict(list)
    for item in items:
        holder = item.box and item.box.parent
        parts[item.box and holder and (item.box.tag, holder.tag, first_class(holder))].append(item)
    return list(parts.values())


def _is_subject(scan: Scan, name: Candidate) -> bool:
    """True if a name is surely that of the page's own record. A result's name may be in the title as the question."""
    if (
        not name.box
        or name.features.isdisjoint(_SURE_NAMES)
        or PhraseRole.RESULTS in scan.said(name.text[:SHORT]).roles
    ):
        return False
    is_listed = "links-away" in name.features or any(PhraseRole.RESULTS in said.roles for said in scan.headings)
    return "in-h1" in name.features or not is_listed


def _style(box: Box) -> tuple[str, ...]:
    """What the same part of each item has in common: the tags above it, and its first class name or its parent's."""
    tags, above = [box.tag], box.parent
    while above and len(tags) < _STYLE_STEPS:
        tags.append(above.tag)
        above = above.parent
    own = first_class(box) if box.tag not in _WHOLE_ITEMS else ""
    is_inherited = box.parent and not own and box.parent.tag not in _WHOLE_ITEMS
    return *tags, own, first_class(box.parent) if box.parent and is_inherited else ""


def _is_named_title(scan: Scan, box: Box) -> bool:
    names = scan.class_names.get(box)
    return bool(names and scan.shape.name_field in names.said.labels)


def _rated(
    scan: Scan, anchors: list[Box], values: _Values, subject: int | None, least: int
) -> tuple[float, list[_Item]] | None:
    """The items that these like elements mark, and how much they hold. None if they are no listing."""
    if not values.within(max(0, anchors[0].start - _MOST_NODES), anchors[-1].end + _MOST_NODES):
        return None
    pairs = [
        (anchor, item)
        for anchor, item in zip(anchors, _items(anchors, values), strict=True)
        if 1 < item.end - item.start <= _MOST_NODES and not (subject is not None and item.start <= subject < item.end)
    ]
    usual = median_low([item.end - item.start for _, item in pairs] or [0])
    pairs = [(anchor, item) for anchor, item in pairs if item.end - item.start <= 5 * usual + 10]
    labels = sum(_is_label(scan, anchor) or values.is_labelled(anchor) for anchor, _ in pairs)
    labels += sum(_is_menu(scan, item) for _, item in pairs)
    if 2 * labels >= len(pairs) or (len(pairs) == 1 and pairs[0][0].tag != "a"):
        return None
    fields = [values.fields(item, anchor) for anchor, item in pairs]
    commonest = max(Counter(field for each in fields for field in each).values(), default=0)
    if commonest < max(least, len(pairs) / 2):
        return None
    if _are_parts(scan, [item for (_, item), found in zip(pairs, fields, strict=True) if found], values):
        return None
    worth: dict[tuple[str, ...], float] = {}
    for (anchor, item), found in zip(pairs, fields, strict=True):
        if found and not (anchor.tag in _WHOLE_ITEMS and _is_bare_row(scan, anchor, found)):
            has_picture = item.box.element.select_one("img") is not None
            # A card is an item whatever marks it, but a stretch from one "Add to cart" to the next is none.
            marked = item if has_picture and item.box.end == item.end else anchor
            text = tuple(scan.texts[marked.start : marked.end])
            worth[text] = len(found) + has_picture + (anchor.tag in HEADINGS) / 2 - (anchor.tag in _WHOLE_ITEMS) / 4
    if len(worth) < max(least, len(pairs) / 5):
        return None
    return sum(worth.values()), [item for _, item in pairs]


def _are_parts(scan: Scan, items: list[_Item], values: _Values) -> bool:
    """True for a few sections of one thing's page: they are built differently, or all cite its ISBN as reviews do."""
    if not 1 < len(items) <= _FEW:
        return False
    builds = [{(box.tag, first_class(box)) for box in scan.layout.parents[each.start : each.end]} for each in items]
    if all(2 * len(one & other) <= max(len(one), len(other)) for one, other in pairwise(builds)):
        return True
    held = [values.within(each.start, each.end) for each in items]
    keys = [{each.key for each in own if each.field in scan.terms.decisive} for own in held]
    are_offers = all(any(each.field.value_type is ValueType.MONEY for each in own) for own in held)
    return bool(set.intersection(*keys)) and not are_offers


def _is_label(scan: Scan, anchor: Box) -> bool:
    """True if an element opens with a label or a format, as the rows of a table of details or of prices do."""
    said, opening = scan.mentions.get(anchor.start), scan.texts[anchor.start : anchor.start + 2]
    if opening[0].endswith(COLONS) or opening[-1].startswith(COLONS):
        return not (said and scan.shape.name_field in said.labels)
    if not said or len(said.words) > 4:
        return False
    if anchor.tag in HEADINGS and scan.shape.name_field in said.counters:
        return True  # The heading of a section, such as "Product details".
    mentions = (mention for field, mention in said.labels.items() if field is not scan.shape.name_field)
    return PhrasePlace.WHOLE in said.known_values.values() or any(
        each.fit is not PhrasePlace.WITHIN and each.role is not PhraseRole.HEAD_WORD for each in mentions
    )


def _is_menu(scan: Scan, item: _Item) -> bool:
    """True for nothing but several links, or for a filter with its count."""
    if item.end - item.start < 4 and _COUNT.fullmatch(scan.texts[item.end - 1]):
        return True
    links = {box.link for box in scan.layout.parents[item.start : item.end]}
    return None not in links and len(links) > 3 and not item.box.element.select_one("img")


def _is_bare_row(scan: Scan, row: Box, fields: set[Field]) -> bool:
    """True for a row with one value and no link, which is more likely a detail than a thing."""
    return len(fields) < 2 and not any(box.link for box in scan.layout.parents[row.start : row.end])


def _items(anchors: list[Box], values: _Values) -> list[_Item]:
    """For each anchor, the largest element that holds no other. If those hold no values, all up to the next one."""
    chains = []
    for number, anchor in enumerate(anchors):
        earliest = anchors[number - 1].end if number else 0
        latest = anchors[number + 1].start if number + 1 < len(anchors) else anchor.end + _MOST_NODES
        chain = [anchor]
        while (above := chain[-1].parent) and above.parent and earliest <= above.start and above.end <= latest:
            if len(anchors) == 1 and values.fields(chain[-1], anchor):
                break
            chain.append(above)
        chains.append(chain)
    height = median_low(map(len, chains))
    boxes = [chain[:height][-1] for chain in chains]
    if anchors[0].tag in _WHOLE_ITEMS or any(map(values.fields, boxes, anchors)):
        return [_Item(box, box.start, box.end) for box in boxes]
    items, longest = [], 0
    for box, following in zip(boxes, [*boxes[1:], None], strict=True):
        if following and following.parent is box.parent:
            end = following.start
            longest = max(longest, end - box.start)
        else:
            end = max(box.end, min((box.parent or box).end, box.start + longest))
        items.append(_Item(box, box.start, end))
    return items
