"""Where the records of a listing begin and end.

Names that are set alike, each with values of the same field beside it, are the spine of a listing. A record's block
is the largest piece of the page that holds its name and no other.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, takewhile
from typing import TypeVar

from ontocrawl.extraction.records.clues import START, Clue, Region, Sighting
from ontocrawl.extraction.records.layout import Box
from ontocrawl.extraction.records.members import ITEMS, Member, look, members_of, signature
from ontocrawl.extraction.records.names import name_in
from ontocrawl.extraction.records.scan import Scan
from ontocrawl.ontology.shape import ValueType

_T = TypeVar("_T")
_SLIGHT = frozenset({Clue.KNOWN_VALUE, Clue.FORM_OF_VALUE, Clue.ALONE})
_MOST_GROUPS = 100
_LONGEST_BLOCK = 150
_LONGEST_GAP = 30
_INVERTED = re.compile(r"(?:[^\W\d]+[ '-]){0,2}[^\W\d]+, [^\W\da-z]")


@dataclass(slots=True)
class _Block:
    member: Member
    box: Box
    start: int
    end: int


class BlockFinder:
    def __init__(self, scan: Scan, own_names: list[int]) -> None:
        """`own_names` are the runs of headings that may name the page itself, which no other record's block holds."""
        self._scan = scan
        self._layout = scan.layout
        self._own_names = own_names
        self._hits = sorted(filter(self._is_hit, scan.sightings), key=START)
        self._starts = [each.start for each in self._hits]
        self._looks = [(each.field, look(scan, self._layout.parents[each.start])) for each in self._hits]
        names = (each for each in scan.sightings if each.field is scan.wording.name_field)
        self._all_names = sorted([*own_names, *(each.start for each in names if Clue.LABEL in each.clues)])

    def listings(self) -> list[Region]:
        """The blocks of all listings on the page, in document order."""
        if not self._repeats():
            return []
        groups: dict[Hashable, list[Member]] = defaultdict(list)
        for member in self._members:
            groups[signature(self._scan, member)].append(member)
        largest = sorted(groups.values(), key=len, reverse=True)[:_MOST_GROUPS]
        found = [blocks for members in largest if len(members) > 1 and (blocks := self._blocks(members))]
        taken = bytearray(len(self._layout.texts))
        chosen: list[_Block] = []
        for blocks in sorted(found, key=self._merit, reverse=True) if len(found) > 1 else found:
            free = [block for block in blocks if 1 not in taken[block.start : block.end]]
            for block in free if 2 * len(free) > len(blocks) else ():
                taken[block.start : block.end] = b"\1" * (block.end - block.start)
                chosen.append(block)
        chosen.sort(key=START)
        return [region for block in chosen if (region := self._region(block))]

    def lone(self, after: int) -> list[Region]:
        """The only result of a search: a prominent link with values beside it, after the page's own name."""
        for member in self._members if self._hits else ():
            holder = self._holder(member) if member.target and member.start > after and member.strength else None
            if holder and (boxes := list(takewhile(lambda each: _is_apart(each, after), holder.outwards()))):
                box = next((each for each in boxes if each.tag in ITEMS), boxes[-1])
                region = self._region(_Block(member, box, box.start, box.end))
                return [region] if region else []
        return []

    def _is_hit(self, sighting: Sighting) -> bool:
        """Menus link to formats and years, and sentences mention them; neither makes a record."""
        if sighting.field is self._scan.wording.name_field or Clue.IN_PROSE in sighting.clues:
            return False
        return not (sighting.clues <= _SLIGHT and self._layout.link(sighting.start))

    def _repeats(self) -> bool:
        """Whether some field has values that are set alike, and far enough apart for a name to stand between."""
        last: dict[Hashable, Sighting] = {}
        is_detail = len({hit.values for hit in self._hits if hit.field in self._scan.wording.decisive}) == 1
        for hit, key in zip(self._hits, self._looks, strict=True):
            before = last.get(key, hit)
            # A page with one ISBN may show its details again in another tab.
            is_echo = is_detail and before.raw == hit.raw
            if hit.start - before.start > 1 and not is_echo and not self._all_spoken(before.start + 1, hit.start):
                return True
            last[key] = hit
        return False

    def _all_spoken(self, start: int, end: int) -> bool:
        scan = self._scan
        return all(scan.is_phrase(at) or (at in scan.labels and at in scan.readings) for at in range(start, end))

    @cached_property
    def _members(self) -> list[Member]:
        return members_of(self._scan, self._hits)

    def _between(self, start: int, end: int) -> range:
        """The numbers of the hits among these runs."""
        return range(bisect_left(self._starts, start), bisect_left(self._starts, end))

    def _hits_in(self, block: _Block) -> list[int]:
        return [n for n in self._between(block.start, block.end) if self._starts[n] != block.member.start]

    def _holder(self, member: Member) -> Box | None:
        """The innermost box that holds both a member and a value outside it."""
        starts = self._starts
        before, after = bisect_left(starts, member.start), bisect_right(starts, member.start)
        previous = starts[before - 1] if before else -1
        following = starts[after] if after < len(starts) else len(self._layout.texts)
        box: Box | None = member.box
        while box and previous < box.start and box.end <= following:
            box = box.parent
        return box if box and box.start < box.end else None

    def _blocks(self, members: list[Member]) -> list[_Block]:
        if not self._between(members[0].start, members[-1].start + 1):  # A menu has no values among its names.
            return []
        held: dict[Box, list[Member]] = defaultdict(list)
        for member in members:
            if holder := self._holder(member):
                held[holder].append(member)
        spine = [each for holder, own in held.items() for each in self._spine(holder, own)]
        if len(spine) < 2:
            return []
        blocks = self._alike(sorted(spine, key=START))
        self._extend(blocks)
        blocks = [block for block in _neighbouring(blocks) if self._is_whole(block)]
        return blocks if len(blocks) > 1 and self._is_listing(blocks) else []

    def _spine(self, holder: Box, own: list[Member]) -> list[Member]:
        """Of the members that share their values, the pictured or first is the name, unless the values repeat too."""
        if len(own) == 1:
            return own
        hits = self._between(holder.start, holder.end)
        least = max(2, len(own) / 2)
        repeats = len(hits) >= least and self._alternate(own)
        repeats = repeats and max(Counter(self._looks[hits.start : hits.stop]).values()) >= least
        return own if repeats else [max(own, key=lambda member: member.pictured)]

    def _alternate(self, members: list[Member]) -> bool:
        return members[0].strength > 0 or bool(self._between(members[0].start + 1, members[-1].start))

    def _alike(self, spine: list[Member]) -> list[_Block]:
        """A block for each member, all as many levels above their members as most can be."""
        bounds = [-1, *(member.start for member in spine), len(self._layout.texts)]
        climbs = [self._climb(member, bounds[n], bounds[n + 2]) for n, member in enumerate(spine)]
        height = _commonest(sorted(map(len, climbs)))
        tops = [
            (member, climb[height - 1]) for member, climb in zip(spine, climbs, strict=True) if len(climb) >= height
        ]
        tag = _commonest([top.tag for _, top in tops])
        return [_Block(member, top, top.start, top.end) for member, top in tops if top.tag == tag]

    def _climb(self, member: Member, previous: int, following: int) -> list[Box]:
        climb = []
        box: Box | None = member.box
        while box and previous < box.start and box.end <= following and box is not self._layout.root:
            climb.append(box)
            box = box.parent
        return climb or [member.box]

    def _extend(self, blocks: list[_Block]) -> None:
        """A record may go on through the siblings of its block: a `dd` after a `dt`, or further rows of a table."""
        reach = 0
        for block, following in zip(blocks, [*blocks[1:], None], strict=True):
            parent, limit = block.box.parent, following.start if following else len(self._layout.texts)
            if following and following.box.parent == parent:
                if limit - block.end <= _LONGEST_GAP and not self._is_followed_by_twin(block, limit):
                    reach, block.end = max(reach, limit - block.end), limit
            elif parent:
                block.end = max(block.end, min(block.end + reach, parent.end, limit))

    def _is_followed_by_twin(self, block: _Block, limit: int) -> bool:
        """An item that is set like the block is another record, even if its name was not found."""
        if block.end == limit or block.box.tag == "tr" or not self._hits_in(block):
            return False
        return look(self._scan, self._layout.opener(block.end)) == look(self._scan, block.box)

    def _is_whole(self, block: _Block) -> bool:
        """A block holds no name but its own."""
        names = self._own_names if Clue.LABEL in block.member.clues else self._all_names
        inside = names[bisect_left(names, block.start) : bisect_left(names, block.end)]
        return block.end - block.start <= _LONGEST_BLOCK and all(at == block.member.start for at in inside)

    def _is_listing(self, blocks: list[_Block]) -> bool:
        """Sections of one record's page differ in what they hold; the records of a listing hold the same fields."""
        members = [block.member for block in blocks]
        names = {self._layout.texts[each.start] + self._layout.texts[each.end - 1] for each in members}
        targets = {each.target for each in members if each.target and each.strength}
        if 2 * max(len(names), len(targets)) <= max(len(blocks), 3):
            return False
        if self._are_people(members):
            return False
        shared: dict[Hashable, list[str]] = defaultdict(list)
        for block in blocks:
            for key, raw in {self._looks[n]: self._hits[n].raw for n in self._hits_in(block)}.items():
                shared[key].append(raw)
        common = [raws for raws in shared.values() if len(raws) > 1 and 2 * len(raws) >= len(blocks)]
        if len(blocks) == 2 and look(self._scan, blocks[0].box) != look(self._scan, blocks[1].box):
            return False
        if 2 * sum(bool(each.target and each.strength) for each in members) > len(members):
            return bool(common)
        # A plain link or an unlinked heading needs more: values that differ, and in nearly every block.
        return any(len(set(raws)) > 1 and 4 * len(raws) >= 3 * len(blocks) for raws in common)

    def _are_people(self, members: list[Member]) -> bool:
        """Catalogues and dealers set "Austen, Jane" above the name of the record, and more boldly."""
        inverted = sum(bool(_INVERTED.match(self._layout.texts[each.start])) for each in members if not each.clues)
        return 4 * inverted > 3 * len(members) and bool(self._scan.wording.of_type[ValueType.PERSON])

    def _merit(self, blocks: list[_Block]) -> tuple[float, int]:
        filled = [block for block in blocks if self._hits_in(block)]
        variety = len({self._layout.texts[block.member.start] for block in filled}) / len(filled)
        return sum(1 + 2 * block.member.strength for block in filled) * (1 + variety), -blocks[0].member.start

    def _region(self, block: _Block) -> Region | None:
        scan, member = self._scan, block.member
        clues = {Clue.REPEATED_BLOCK, Clue.PICTURED} if member.pictured else {Clue.REPEATED_BLOCK}
        region = Region(clues, [], block.start, block.end, block.box, member.target or _other_target(block))
        if Clue.LABEL in member.clues:
            return region
        name = name_in(scan, member.box, {Clue.BLOCK_NAME, *member.clues}, member.start)
        region.sightings += [name] if name else []
        return region if name else None


def _commonest(values: list[_T]) -> _T:
    return values[0] if 2 * values.count(values[0]) >= len(values) else Counter(values).most_common(1)[0][0]


def _is_apart(box: Box, name: int) -> bool:
    return name < box.start < box.end <= box.start + _LONGEST_BLOCK // 3


def _other_target(block: _Block) -> str:
    """Where a name is no link, one inside it or around the block's picture leads to the record."""
    link = block.member.box.element.select_one("a[href]") or block.box.element.select_one("a[href]:has(img)")
    return (link and link.attr("href")) or ""


def _neighbouring(blocks: list[_Block]) -> list[_Block]:
    near = [after.start - before.end <= _LONGEST_GAP for before, after in pairwise(blocks)]
    return [block for block, *sides in zip(blocks, [False, *near], [*near, False], strict=False) if any(sides)]
