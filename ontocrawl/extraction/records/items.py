"""Which visible record each piece of embedded data describes."""

from ontocrawl.extraction.records.clues import Clue, Region
from ontocrawl.extraction.records.names import name_key
from ontocrawl.extraction.records.phrases import Words
from ontocrawl.extraction.records.scan import Scan
from ontocrawl.extraction.records.tags import Tags
from ontocrawl.extraction.records.titles import PageTitle
from ontocrawl.ontology.shape import ValueType

_SHELL = 50
"""A page of fewer runs than this leaves its matter to scripts."""


def attach_tags(tags: Tags, title: PageTitle, main: Region) -> None:
    for sighting in tags.sightings():
        is_shared_title = sighting.field.value_type is ValueType.NAME and Clue.META in sighting.clues
        if is_shared_title and name_key(sighting.raw) not in _names(main):
            sighting.values = (title.own_part(str(sighting.values[0])) or sighting.values[0],)
        main.sightings.append(sighting)


def attach_items(scan: Scan, items: list[Region], title: PageTitle, main: Region, blocks: list[Region]) -> list[Region]:
    """Give each item to the region of the same name. Returns those that no visible region stands for."""
    waiting: dict[Words, list[Region]] = {}
    for block in reversed(blocks) if items else ():
        for name in _names(block)[:1]:
            waiting.setdefault(name, []).append(block)
    own, is_listing = _names(main) if items else [], Clue.HEADS_LISTING in main.clues
    unseen = []
    for item in items:
        name, is_state = _names(item)[0], Clue.SCRIPT_STATE in item.sightings[0].clues
        is_own = name in own or title.mentions(name) or (len(items) == 1 and not is_state and name not in waiting)
        if waiting.get(name) and (is_listing or not is_own):
            _merge(item, waiting[name].pop())
        elif is_own and not (is_listing and len(items) > 1):
            _merge(item, main)
            main.clues.discard(Clue.HEADS_LISTING)
        # A script's state holds much that its page does not show.
        elif name not in waiting and not (is_state and (blocks or len(scan.layout.texts) > _SHELL)):
            item.clues.add(Clue.REPEATED_BLOCK)
            unseen.append(item)
    return unseen


def _merge(item: Region, region: Region) -> None:
    region.sightings += item.sightings
    region.clues |= item.clues


def _names(region: Region) -> list[Words]:
    return [name_key(str(each.values[0])) for each in region.sightings if each.field.value_type is ValueType.NAME]
