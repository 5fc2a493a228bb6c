"""A page cut into the regions that may be records, each with the sightings inside it."""

from bisect import bisect_right
from dataclasses import dataclass

from ontocrawl.observe.page import Page
from ontocrawl.observe.records.amounts import compare_amounts, sight_forms
from ontocrawl.observe.records.attributes import sight_class_names, sight_items, sight_links
from ontocrawl.observe.records.blocks import BlockFinder
from ontocrawl.observe.records.clues import NOWHERE, Clue, Region, Sighting
from ontocrawl.observe.records.embedded import Embedded, EmbeddedReader
from ontocrawl.observe.records.labels import Labels
from ontocrawl.observe.records.layout import LINE
from ontocrawl.observe.records.names import name_key, part_bylines
from ontocrawl.observe.records.phrases import words
from ontocrawl.observe.records.scan import Scan
from ontocrawl.observe.records.titles import PageTitle, own_names, sight_names
from ontocrawl.observe.records.values import ISBN_13
from ontocrawl.observe.records.wording import Role
from ontocrawl.ontology.shape import ValueType
from ontocrawl.web import urls

NEAR = 14
"""How many runs after a name count as near it."""

_MOST_PAIRS = 12
_STATED = frozenset(
    {Clue.LABEL, Clue.KEYWORD, Clue.MICRODATA, Clue.RDFA, Clue.CLASS_NAME, Clue.LEAD_IN, Clue.CHECK_DIGIT}
)
_ANCHORING = (
    Clue.MICRODATA,
    Clue.RDFA,
    Clue.TOP_HEADING,
    Clue.OWN_NAME_CLASS,
    Clue.IN_PAGE_TITLE,
    Clue.TITLE_SEGMENT,
    Clue.OPENS_TITLE,
    Clue.LABEL,
    Clue.HEADING,
    Clue.ABOVE_VALUES,
)


@dataclass(frozen=True, slots=True)
class Cut:
    main: Region
    others: list[Region]
    title: PageTitle
    currency: str
    """The code that the page's markup declares."""
    pairs: list[tuple[str, str]]


def cut(page: Page, scan: Scan, in_context: bool) -> Cut:
    declared = _sight_all(scan)
    embedded = EmbeddedReader(scan).read(page.document)
    title = PageTitle(scan, page.document, urls.host(page.url), embedded.site_name)
    finder = BlockFinder(scan, own_names(scan, title))
    blocks = finder.listings()
    main, anchor = _main(scan, title, blocks)
    if not blocks and not _is_titled(anchor) and (blocks := finder.lone(anchor.start if anchor else NOWHERE)):
        main, anchor = _main(scan, title, blocks)
    _share_out(scan, main, blocks, anchor)
    for region in (main, *blocks):
        part_bylines(scan, region)
    _sight_address(scan, main, page.url)
    unseen = _attach(scan, title, embedded, main, blocks)
    _note_context(scan, in_context, title, main, [*blocks, *unseen], anchor)
    currency = embedded.currency or scan.values.money.declared(declared)
    return Cut(main, [*blocks, *unseen], title, currency, _pairs(scan, blocks, anchor))


def _is_titled(anchor: Sighting | None) -> bool:
    return (
        anchor is not None
        and not anchor.clues.isdisjoint({Clue.MICRODATA, Clue.LABEL, Clue.OWN_NAME_CLASS, Clue.TITLE_SEGMENT})
        and anchor.clues >= {Clue.ABOVE_VALUES}
    )


def _sight_all(scan: Scan) -> str:
    labels = Labels(scan)
    sight_forms(scan)
    labels.sight()
    currency = sight_items(scan)
    sight_class_names(scan)
    sight_links(scan)
    labels.doubt()
    compare_amounts(scan)
    return currency


def _main(scan: Scan, title: PageTitle, blocks: list[Region]) -> tuple[Region, Sighting | None]:
    """The page's own region with its names, and the one of them from which distances are measured."""
    outside = bytearray(b"\1") * len(scan.layout.texts)
    for block in blocks:
        outside[block.start : block.end] = bytes(block.end - block.start)
    aside = _asides(scan, NOWHERE)
    own = [each for each in scan.sightings if outside[each.start]]
    stated = (
        each.start
        for each in own
        if each.clues & _STATED and each.field in scan.wording.telling and not aside[each.start]
    )
    names = list(sight_names(scan, title, outside, min(stated, default=NOWHERE)))
    labelled = [each for each in own if each.field is scan.wording.shape.name_field]
    doubts = scan.wording.general.doubts
    visible = [each for each in names + labelled if each.start != NOWHERE and doubts.isdisjoint(each.clues)]
    anchor = max(
        visible,
        key=lambda each: sum(clue in each.clues for clue in _ANCHORING) + (Clue.TOP_HEADING in each.clues),
        default=None,
    )
    return Region({Clue.OWN_PAGE}, names), anchor


def _asides(scan: Scan, anchor: int) -> bytearray:
    """Menus, footers, reviews and the like. What holds the page's name or most of its text is none of those."""
    layout = scan.layout
    aside = bytearray(len(layout.texts))
    elements = [
        *layout.root.iter_elements(("nav", "footer", "aside")),
        *(each for each, hint in scan.hints if "aside" in hint.lists),
    ]
    for start, end in map(layout.span, elements):
        if not start <= anchor < end and (anchor != NOWHERE or 2 * (end - start) < len(aside)):
            aside[start:end] = b"\1" * (end - start)
    return aside


def _share_out(scan: Scan, main: Region, blocks: list[Region], anchor: Sighting | None) -> None:
    starts = [block.start for block in blocks]

    def region_at(at: int) -> Region:
        block = blocks[bisect_right(starts, at) - 1] if blocks else main
        return block if block.start <= at < block.end else main

    aside = _asides(scan, anchor.start if anchor else NOWHERE)
    near = range(anchor.start - 3, anchor.end + NEAR) if anchor else range(0)
    for region, name in [(main, anchor), *((block, next(iter(block.sightings), None)) for block in blocks)]:
        if name:
            _sight_byline(scan, name, region.end if region.end != NOWHERE else len(aside))
    for sighting in sorted(scan.sightings, key=lambda each: each.start):
        region = region_at(sighting.start)
        region.sightings.append(sighting)
        if sighting.start in near if region is main else True:
            sighting.clues.add(Clue.NEAR_NAME)
    for sighting in main.sightings:
        if sighting.start != NOWHERE and aside[sighting.start]:
            sighting.clues.add(Clue.ASIDE)
    for at, clue in scan.marks:
        region = region_at(at)
        if (
            region is not main
            or clue is Clue.DECLARED_TYPE
            or (not aside[at] and (clue is not Clue.KIND_WORD or (at in near and not scan.layout.link(at))))
        ):
            region.clues.add(clue)
    for block in blocks:
        _sight_address(scan, block, block.link)
    if blocks and _heads_listing(scan, main, blocks, anchor, aside):
        main.clues.add(Clue.HEADS_LISTING)


def _heads_listing(scan: Scan, main: Region, blocks: list[Region], anchor: Sighting | None, aside: bytearray) -> bool:
    """Whether a listing follows the page's name with no value of the page's own between them."""
    start = anchor.start if anchor else 0
    end = next((block.start for block in blocks if block.start > start), None)
    if end is None:
        return anchor is None
    doubts = scan.wording.general.doubts
    own = [each for each in main.sightings if start - NEAR <= each.start < end and doubts.isdisjoint(each.clues)]
    fields = {
        each.field
        for each in own
        if each.field in scan.wording.telling and (Clue.NEAR_NAME in each.clues or each.clues & _STATED)
    }
    # A person alone above a long listing is whose works it lists.
    return not fields or (len(blocks) > 8 and all(field.value_type is ValueType.PERSON for field in fields))


def _sight_byline(scan: Scan, name: Sighting, end: int) -> None:
    """The line after a name, or the link before it, if it is written as people's names are."""
    layout = scan.layout
    at = name.end
    while at < min(end, name.end + 3) and (
        not layout.texts[at][0].isalpha() and (len(layout.texts[at]) < 3 or layout.texts[at][0] in "([:")
    ):
        at += 1
    if at >= end or at in scan.labels or (at in scan.readings and scan.readings[at].is_phrase):
        return
    if layout.parents[at].closest("button, label") is None:
        for field in scan.wording.of_type(ValueType.PERSON)[:1]:
            stop = min(end, layout.line_end(at, 8))
            scan.claim(field, Clue.BYLINE, at, stop if layout.gaps[at] >= LINE or layout.link(at) else at + 1)


def _sight_address(scan: Scan, region: Region, url: str) -> None:
    for field in scan.wording.of_type(ValueType.ISBN) if "97" in url else ():
        for match in ISBN_13.finditer(url):
            if parsed := scan.values.parse(field, match[0], scan.locale):
                region.sightings.append(Sighting(field, parsed.values, match[0], {Clue.IN_ADDRESS}))


def _attach(scan: Scan, title: PageTitle, embedded: Embedded, main: Region, blocks: list[Region]) -> list[Region]:
    """Give each embedded item to the region of the same name. Returns those that no visible region stands for."""
    field = scan.wording.shape.name_field

    def names(region: Region) -> list[tuple[str, ...]]:
        return [name_key(str(each.values[0])) for each in region.sightings if each.field is field]

    waiting: dict[tuple[str, ...], list[Region]] = {}
    for block in reversed(blocks):
        for name in names(block)[:1]:
            waiting.setdefault(name, []).append(block)
    own, unseen, is_listed = set(names(main)), [], Clue.HEADS_LISTING in main.clues
    for item in embedded.items:
        name, is_state = names(item)[0], Clue.SCRIPT_STATE in item.sightings[0].clues
        is_own = (
            name in own or title.mentions(name) or (len(embedded.items) == 1 and not is_state and name not in waiting)
        )
        if waiting.get(name) and (is_listed or not is_own):
            region = waiting[name].pop()
        elif is_own and not (is_listed and len(embedded.items) > 1):
            region = main
            main.clues.discard(Clue.HEADS_LISTING)
        else:
            unseen += (
                [item] if name not in waiting and not (is_state and (blocks or len(scan.layout.texts) > 50)) else []
            )
            continue
        region.sightings += item.sightings
        region.clues |= item.clues
    for sighting in embedded.tags.sightings:
        if sighting.field is field and Clue.META in sighting.clues and name_key(sighting.raw) not in own:
            sighting.values = (title.own_part(sighting.raw) or sighting.raw,)
    main.sightings += embedded.tags.sightings
    main.clues |= embedded.tags.clues
    for item in unseen:
        item.clues.add(Clue.REPEATED_BLOCK)
    return unseen[: 1000 - len(blocks)]


def _note_context(
    scan: Scan, in_context: bool, title: PageTitle, main: Region, others: list[Region], anchor: Sighting | None
) -> None:
    """What the page's title, address, breadcrumbs and class names say that its records are."""
    layout = scan.layout
    own = set(words(anchor.raw)) if anchor and not others else set()
    roles = scan.wording.roles(tuple(word for word in words(title.text) if word not in own))
    foreign = Role.FOREIGN in roles and Role.KIND not in roles
    kinds = sorted(layout.spans[each][0] for each, hint in scan.hints if "kind" in hint.lists)
    articles = [layout.spans[each] for each, hint in scan.hints if "article" in hint.lists]
    is_detail = (
        bool(others)
        and Clue.HEADS_LISTING not in main.clues
        and any(
            each.clues & _STATED and each.field in scan.wording.telling and Clue.ASIDE not in each.clues
            for each in main.sightings
        )
    )
    for region in (main, *others):
        start, end = (
            (region.start, region.end)
            if region is not main
            else (anchor.start - 3, anchor.end + NEAR)
            if anchor
            else (0, 0)
        )
        named = bisect_right(kinds, end - 1) > bisect_right(kinds, start - 1) or Role.KIND in scan.wording.roles(
            words(region.link.partition("?")[0].rpartition("/")[0])
        )
        if named or (in_context and (region is main or not is_detail or Clue.PICTURED in region.clues)):
            region.clues.add(Clue.CONTEXT)
        if foreign:
            region.clues.add(Clue.FOREIGN_WORD)
        if region is not main and (start, end) in articles:
            region.clues.add(Clue.OTHER_TYPE)


def _pairs(scan: Scan, blocks: list[Region], anchor: Sighting | None) -> list[tuple[str, str]]:
    aside = _asides(scan, anchor.start if anchor else NOWHERE)
    for block in blocks:
        aside[block.start : block.end] = b"\1" * (block.end - block.start)
    own = (
        (label, value)
        for at, label, value in scan.pairs
        if not aside[at] and anchor and at >= anchor.end and not scan.layout.link(at)
    )
    pairs = {
        label: value for label, value in own if label.count(" ") < 3 and label[:1].isalpha() and 0 < len(value) <= 80
    }
    return list(pairs.items())[:_MOST_PAIRS]
