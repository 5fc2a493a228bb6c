"""The names that a page as a whole could have, from its headings and its title."""

import re
from collections.abc import Iterator

from ontocrawl.extraction.records.clues import Clue, Sighting
from ontocrawl.extraction.records.labelling import Mark
from ontocrawl.extraction.records.layout import HEADINGS, Box
from ontocrawl.extraction.records.names import name_in
from ontocrawl.extraction.records.phrases import words
from ontocrawl.extraction.records.scan import Scan
from ontocrawl.extraction.records.titles import PageTitle
from ontocrawl.extraction.records.wording import OF_THE_TRADE, Role

_HOME = re.compile(r"(https?://[^/]+/?|/|\./)(index\.\w+)?")
_MOST_NAMES = 60
_MOST_NAME_RUNS = 5
_COMMONPLACE = frozenset({Clue.HEADING, Clue.NAME_CLASS, Clue.ALONE})
_MARKED = frozenset({Clue.MICRODATA, Clue.RDFA, Clue.OWN_NAME_CLASS})
_SLIGHT = _COMMONPLACE | {Clue.COUNTER_KEYWORD, Clue.IN_PAGE_TITLE, Clue.LINKS_AWAY}


def own_heading(scan: Scan, title: PageTitle) -> list[int]:
    """Where the first heading begins that agrees with the page's title, and that is not a link to another page."""
    layout = scan.layout
    for heading in layout.tagged({"h1", "h2"}):
        if not layout.link(heading.start) and Clue.TITLE_SEGMENT in title.clues(layout.texts[heading.start]):
            return [heading.start]
    return []


def sight_names(scan: Scan, title: PageTitle, outside: bytearray, first_value: int) -> list[Sighting]:
    """The names among the runs that are `outside` the page's listings."""
    found: list[Sighting] = []
    above: Sighting | None = None
    texts = scan.layout.texts
    for start, (box, clues) in sorted(_prominent(scan, title, outside).items(), reverse=True):
        may_be_above = start < first_value and not above
        if not may_be_above and clues <= _COMMONPLACE and Clue.TITLE_SEGMENT not in title.clues(texts[start]):
            continue
        name = name_in(scan, box, clues, start)
        if not name or (name.raw.endswith(":") and name.end == box.end):
            continue
        clues.update(title.clues(str(name.values[0])), _doubts(scan, name, title))
        if above and _is_banner(scan, name, above):
            clues.add(Clue.BANNER)
        if may_be_above and Clue.COUNTER_KEYWORD not in clues:
            clues.add(Clue.ABOVE_VALUES)
            above = name
        found.append(name)
    return [name for name in reversed(found) if not name.clues <= _SLIGHT]


def sight_title(scan: Scan, title: PageTitle) -> list[Sighting]:
    own = title.own_part(title.text)
    parsed = scan.parse(scan.wording.name_field, own)
    return [Sighting(scan.wording.name_field, parsed.values, own, {Clue.PAGE_TITLE})] if parsed else []


def _prominent(scan: Scan, title: PageTitle, outside: bytearray) -> dict[int, tuple[Box, set[Clue]]]:
    """The boxes that are set off as names, by the run that each begins with."""
    found: dict[int, tuple[Box, set[Clue]]] = {}
    for box, clue in _marked(scan, title):
        if box.start in found:
            found[box.start][1].add(clue)
        elif outside[box.start] and (len(found) < _MOST_NAMES or clue not in _COMMONPLACE):
            found[box.start] = box, {clue}
    return found


def _marked(scan: Scan, title: PageTitle) -> Iterator[tuple[Box, Clue]]:
    layout, field = scan.layout, scan.wording.name_field
    yield from scan.marked_names.items()
    for heading in layout.tagged(HEADINGS):
        yield heading, Clue.TOP_HEADING if heading.tag == "h1" else Clue.HEADING
    for box, hint in scan.hints:
        if field in hint.fields and field not in hint.against and box.end - box.start < _MOST_NAME_RUNS:
            yield box, Clue.NAME_CLASS if hint.lists.isdisjoint(("kind", "product")) else Clue.OWN_NAME_CLASS
    in_title = title.text
    for at in [at for at, text in enumerate(layout.texts) if text in in_title and len(text) > 2]:
        box = layout.parents[at]
        if box.start == at and not box.link:
            yield box, Clue.ALONE


def _doubts(scan: Scan, name: Sighting, title: PageTitle) -> Iterator[Clue]:
    if _is_section(scan, name):
        yield Clue.COUNTER_KEYWORD
    if _is_trade_name(scan, name, title):
        yield Clue.SITE_NAME
    if link := scan.layout.link(name.start):
        if _HOME.fullmatch(link.attr("href") or ""):
            yield Clue.SITE_NAME
        elif title.text and Clue.IN_PAGE_TITLE not in title.clues(str(name.values[0])):
            yield Clue.LINKS_AWAY


def _is_trade_name(scan: Scan, name: Sighting, title: PageTitle) -> bool:
    """Whether a heading has a word of the trade and is all of the page's title. That of a record adds more."""
    return (
        name.raw == title.text and name.clues.isdisjoint(_MARKED) and Role.TOPIC in scan.wording.roles(words(name.raw))
    )


def _is_banner(scan: Scan, name: Sighting, below: Sighting) -> bool:
    """Whether a heading looks like the site's, and the one below it has no worse a claim on the page's title."""
    if Clue.IN_PAGE_TITLE in name.clues and Clue.TITLE_SEGMENT not in below.clues:
        return False
    header = scan.layout.closest(name.start, "header, #header, .header")
    is_framed = header is not None and not header.closest("main, article")
    return is_framed or not scan.wording.roles(words(name.raw)).isdisjoint(OF_THE_TRADE)


def _is_section(scan: Scan, name: Sighting) -> bool:
    """Headings such as "Product details", "Search results" and "by Jane Austen" name nothing."""
    reading = scan.readings.get(name.start)
    if not reading:
        return False
    if reading.is_phrase and name.end == name.start + 1:
        return not scan.wording.whole(words(name.raw)) <= OF_THE_TRADE
    found = scan.wording.phrases.within(words(name.raw))
    leading = (label for label in reading.labels if label.mark in (Mark.LEAD_IN, Mark.WHOLE))
    is_byline = any(name.raw.startswith(label.text) for label in leading)
    counters = (end - start for start, end, meaning in found if meaning[:2] == (Role.COUNTER, name.field))
    return max(counters, default=0) > 1 or (is_byline and name.raw[0].islower())
