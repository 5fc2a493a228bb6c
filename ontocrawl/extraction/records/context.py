"""What a page's title, address and class names say that its records are."""

import re
from bisect import bisect_left

from ontocrawl.extraction.records.clues import STATED, Clue, Region, Sighting
from ontocrawl.extraction.records.phrases import words
from ontocrawl.extraction.records.scan import Scan
from ontocrawl.extraction.records.titles import PageTitle
from ontocrawl.extraction.records.wording import Role
from ontocrawl.ontology.shape import ValueType

_DATED_ADDRESS = re.compile(r"/20\d\d/[01]\d/")
_BARE = frozenset({Clue.LEAD_IN, Clue.BYLINE, Clue.NEAR_NAME, Clue.ASIDE, Clue.REMOTE})


def note_context(
    scan: Scan, title: PageTitle, main: Region, others: list[Region], name: Sighting | None, in_context: bool
) -> None:
    kinds = sorted([box.start for box in scan.boxes_with("kind")])
    articles = {(box.start, box.end) for box in scan.boxes_with("article")} if others else set()
    is_foreign = _is_foreign(scan, title, "" if others or not name else name.raw)
    # Beside a page's own record, a list without pictures is one of sellers or reviews as often as of its like.
    is_detail = bool(others) and _has_own_values(scan, main)
    is_proven = any(each.field in scan.wording.decisive for each in main.sightings)
    for region in (main, *others):
        shares_context = in_context and (region is main or not is_detail or Clue.PICTURED in region.clues)
        has_class = bisect_left(kinds, region.start) < bisect_left(kinds, region.end)
        if shares_context or has_class or _links_to_kind(scan, region.link):
            region.clues.add(Clue.CONTEXT)
        elif not is_proven and _is_merely_by(scan, region):
            region.clues.add(Clue.BARE_BYLINE)
        if is_foreign:
            region.note(Clue.FOREIGN_WORD)
        if (region is not main and (region.start, region.end) in articles) or _DATED_ADDRESS.search(region.link):
            region.clues.add(Clue.OTHER_TYPE)


def _is_merely_by(scan: Scan, region: Region) -> bool:
    """Whether all it has is a price, and people whom only a word such as "by" names. So has a designer's lamp."""
    telling = [each for each in region.sightings if each.field in scan.wording.telling]
    rest = [each for each in telling if each.field.value_type is not ValueType.MONEY]
    return 0 < len(rest) < len(telling) and all(each.field.is_list and each.clues <= _BARE for each in rest)


def _is_foreign(scan: Scan, title: PageTitle, name: str) -> bool:
    """Whether the title, apart from the record's own name, speaks of something else and not of the class."""
    roles = scan.wording.roles(words(title.text.replace(name, "") if name else title.text))
    return Role.FOREIGN in roles and Role.KIND not in roles


def _has_own_values(scan: Scan, main: Region) -> bool:
    stated = (each for each in main.sightings if each.clues & STATED and Clue.ASIDE not in each.clues)
    return Clue.HEADS_LISTING not in main.clues and any(each.field in scan.wording.telling for each in stated)


def _links_to_kind(scan: Scan, url: str) -> bool:
    hint = scan.kit.hints.of[url.partition("?")[0].rstrip("/").rpartition("/")[0]]
    return hint is not None and "kind" in hint.lists
