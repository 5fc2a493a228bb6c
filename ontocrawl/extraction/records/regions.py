"""A page cut into the regions that may be records, each with the sightings inside it."""

from bisect import bisect_right

from ontocrawl.extraction.page import Page
from ontocrawl.extraction.records.amounts import compare_amounts, part_by_labels, sight_forms
from ontocrawl.extraction.records.attributes import sight_class_names, sight_items, sight_links
from ontocrawl.extraction.records.blocks import BlockFinder
from ontocrawl.extraction.records.bylines import part_bylines, sight_byline, sight_listing_bylines
from ontocrawl.extraction.records.clues import NOWHERE, START, STATED, Clue, Region, Sighting
from ontocrawl.extraction.records.context import note_context
from ontocrawl.extraction.records.embedded import Embedded
from ontocrawl.extraction.records.headings import own_heading, sight_names, sight_title
from ontocrawl.extraction.records.items import attach_items, attach_tags
from ontocrawl.extraction.records.labels import Labels, unclaimed_cells
from ontocrawl.extraction.records.scan import Scan
from ontocrawl.extraction.records.tags import Tags
from ontocrawl.extraction.records.titles import PageTitle
from ontocrawl.extraction.records.values import ISBN_13
from ontocrawl.ontology.shape import ValueType
from ontocrawl.web import urls

_BEFORE, _AFTER = 3, 14
"""How many runs on either side of a name count as near it."""
_REMOTE = 30
_CASUAL = frozenset({Clue.LEAD_IN, Clue.BYLINE, Clue.CLASS_NAME, Clue.LINK_TARGET, Clue.PART_LABEL})
_FIRM = frozenset({Clue.LABEL, Clue.CHECK_DIGIT})
_CITED = frozenset({Clue.KEYWORD, Clue.CHECK_DIGIT})
_BY_FORM = frozenset({Clue.FORM_OF_VALUE, Clue.CURRENCY_SIGN})
_LONG_LISTING = 8
_MOST_PAIRS = 12
_LONGEST_PAIR_VALUE = 80
_OWN_NAME = frozenset({Clue.MICRODATA, Clue.RDFA, Clue.LABEL, Clue.OWN_NAME_CLASS, Clue.TITLE_SEGMENT})
_PROMINENT = _OWN_NAME | {Clue.IN_PAGE_TITLE, Clue.OPENS_TITLE, Clue.HEADING, Clue.ABOVE_VALUES, Clue.CATALOGUED}
_FOREMOST = frozenset({Clue.TOP_HEADING, Clue.CATALOGUED})


class Regions:
    """`main` is the page less its listings. The `others` are their blocks, and then records that only markup has."""

    def __init__(self, page: Page, scan: Scan, in_context: bool) -> None:
        self._scan = scan
        declared = _sight_all(scan)
        tags, embedded = Tags(scan, page.document), Embedded(scan, page.document)
        self._currency = embedded.currency or tags.currency or scan.kit.values.money.declared(declared)
        self.title = PageTitle(scan, page.document, urls.host(page.url), tags.site_name)
        self.main = Region({Clue.OWN_PAGE, *tags.clues, *embedded.page_clues}, link=page.url)
        self._cut()
        self._share_out()
        for region in (self.main, *self._blocks):
            part_bylines(scan, region)
            _doubt_within_name(region, self._anchor if region is self.main else next(iter(region.sightings), None))
            self._sight_address(region)
        attach_tags(tags, self.title, self.main)
        self.others = [*self._blocks, *attach_items(scan, embedded.items, self.title, self.main, self._blocks)]
        note_context(scan, self.title, self.main, self.others, self._anchor, in_context)

    def currency_of(self, amount: Sighting) -> str:
        return self._scan.kit.values.money.code(amount.currency, self._currency, self._scan.locale.territory)

    def pairs(self) -> list[tuple[str, str]]:
        """The labels after the page's own name that name no field, with their values."""
        after = self._anchor.end if self._anchor else len(self._aside)
        pairs = {
            label: value
            for at, label, value in sorted([*self._scan.pairs, *unclaimed_cells(self._scan)])
            if at >= after and self._outside[at] and not self._aside[at] and not self._scan.layout.link(at)
            if label.count(" ") < 3 and label[:1].isalpha() and 0 < len(value) <= _LONGEST_PAIR_VALUE
        }
        return list(pairs.items())[:_MOST_PAIRS]

    def _cut(self) -> None:
        scan = self._scan
        self._aside_boxes = scan.layout.tagged({"nav", "footer", "aside"}) + scan.boxes_with("aside")
        finder = BlockFinder(scan, own_heading(scan, self.title))
        self._take(finder.listings())
        clues = self._anchor.clues if self._anchor else set()
        is_settled = self._blocks or (Clue.ABOVE_VALUES in clues and clues & _OWN_NAME)
        if not is_settled and (lone := finder.lone(self._anchor.start if self._anchor else NOWHERE)):
            self._take(lone)

    def _take(self, blocks: list[Region]) -> None:
        """Find the page's own names outside these blocks, and the anchor: the name from which distances count."""
        scan = self._scan
        self._blocks = blocks
        self._outside = bytearray(b"\1") * len(scan.layout.texts)
        for block in blocks:
            self._outside[block.start : block.end] = bytes(block.end - block.start)
        aside = self._asides(None)
        own = [each for each in scan.sightings if self._outside[each.start]]
        stated = [each for each in own if not aside[each.start] and self._is_stated(each)]
        names = sight_names(scan, self.title, self._outside, min(map(START, stated), default=NOWHERE))
        if not names and (firm := [each.start for each in stated if each.clues & _FIRM]):
            names = sight_names(scan, self.title, self._outside, min(firm))
        labelled = [each for each in own if each.field is scan.wording.name_field]
        clear = (each for each in names + labelled if scan.doubts.isdisjoint(each.clues))
        self._anchor = max(clear, key=_prominence, default=None)
        self._aside = self._asides(self._anchor)
        is_titled = any(Clue.OPENS_TITLE in each.clues for each in names)
        self.main.sightings = names if is_titled else names + sight_title(scan, self.title)

    def _is_stated(self, sighting: Sighting) -> bool:
        return not STATED.isdisjoint(sighting.clues) and sighting.field in self._scan.wording.telling

    def _asides(self, anchor: Sighting | None) -> bytearray:
        """Menus, footers, reviews and the like. What holds the page's name or most of its text is none of those."""
        aside = bytearray(len(self._outside))
        for box in self._aside_boxes:
            start, end = box.start, box.end
            if not start <= anchor.start < end if anchor else 2 * (end - start) < len(aside):
                aside[start:end] = b"\1" * (end - start)
        return aside

    def _share_out(self) -> None:
        scan, main, anchor = self._scan, self.main, self._anchor
        main.start, main.end = (anchor.start - _BEFORE, anchor.end + _AFTER) if anchor else (0, 0)
        if anchor:
            sight_byline(scan, anchor, (self._outside + b"\0").index(0, anchor.end))
        sight_listing_bylines(scan, self._blocks)
        starts = [block.start for block in self._blocks]
        for sighting in sorted(scan.sightings, key=START):
            region = main if self._outside[sighting.start] else self._blocks[bisect_right(starts, sighting.start) - 1]
            region.sightings.append(sighting)
            if region.start <= sighting.start < region.end:
                sighting.clues.add(Clue.NEAR_NAME)
            elif sighting.start >= main.end and self._is_remote(sighting):
                sighting.clues.add(Clue.REMOTE)
        for sighting in main.sightings if self._aside_boxes else ():
            if sighting.start != NOWHERE and self._aside[sighting.start]:
                sighting.clues.add(Clue.ASIDE)
        for at, clue in scan.marks:
            if not self._outside[at]:
                self._blocks[bisect_right(starts, at) - 1].note(clue)
            elif self._bears_on_main(at, clue):
                main.note(clue)
        if self._blocks and self._heads_listing():
            main.clues.add(Clue.HEADS_LISTING)

    def _is_remote(self, sighting: Sighting) -> bool:
        """Below a record's own details come the bylines of reviews and the ISBNs of a bibliography."""
        if sighting.field in self._scan.wording.decisive:
            return sighting.clues <= _CITED and self._scan.layout.texts[sighting.start].count(" ") > 2
        return sighting.field.is_list and sighting.start > self.main.end + _REMOTE and sighting.clues <= _CASUAL

    def _bears_on_main(self, at: int, clue: Clue) -> bool:
        """A menu may link to "Paperbacks" on any page, so a kind counts only in plain text near the name."""
        if clue is Clue.KIND_WORD:
            return self.main.start <= at < self.main.end and not self._aside[at] and not self._scan.layout.link(at)
        return clue is Clue.DECLARED_TYPE or not self._aside[at]

    def _heads_listing(self) -> bool:
        """Whether a listing follows the page's name with no value of the page's own between them."""
        start = self._anchor.start if self._anchor else NOWHERE
        end = next((block.start for block in self._blocks if block.start > start), None)
        clear = (each for each in self.main.sightings if self._scan.doubts.isdisjoint(each.clues))
        if end is None or len({each.field for each in clear if self._is_stated(each)}) > 1:
            return False
        own = (each for each in self.main.sightings if start - _AFTER <= each.start < end)
        fields = {
            each.field
            for each in own
            if self._scan.doubts.isdisjoint(each.clues) and (Clue.NEAR_NAME in each.clues or self._is_stated(each))
        }.intersection(self._scan.wording.telling)
        # A person alone above a long listing is whose works it lists.
        return not fields or (len(self._blocks) > _LONG_LISTING and all(field.is_list for field in fields))

    def _sight_address(self, region: Region) -> None:
        for field in self._scan.wording.of_type[ValueType.ISBN][:1] if "97" in region.link else ():
            for raw in ISBN_13.findall(region.link):
                if parsed := self._scan.parse(field, raw):
                    region.sightings.append(Sighting(field, parsed.values, raw, {Clue.IN_ADDRESS}))


def _sight_all(scan: Scan) -> str:
    """Run the recognisers, surest first. Returns the currency that microdata declares."""
    labels = Labels(scan)
    sight_forms(scan)
    labels.sight()
    currency = sight_items(scan)
    sight_class_names(scan)
    sight_links(scan)
    labels.doubt()
    part_by_labels(scan)
    compare_amounts(scan)
    return currency


def _doubt_within_name(region: Region, name: Sighting | None) -> None:
    """The year in "1984" and the amount in "The $100 Startup" are only parts of a name."""
    if not name or name.field.value_type is not ValueType.NAME:
        return
    for each in region.sightings:
        if each.start == name.start and each.clues & _BY_FORM and each.raw in str(name.values[0]):
            each.clues.add(Clue.OTHER_FIELD)


def _prominence(name: Sighting) -> int:
    return len(name.clues & _PROMINENT) + 3 * len(name.clues & _FOREMOST)
