"""People who are named right after a record's name, or within it."""

from ontocrawl.extraction.records.clues import Clue, Region, Sighting
from ontocrawl.extraction.records.labelling import PROSE_WORDS
from ontocrawl.extraction.records.layout import LINE
from ontocrawl.extraction.records.names import name_key, trimmed
from ontocrawl.extraction.records.scan import Scan
from ontocrawl.extraction.records.values import LONGEST_VALUE
from ontocrawl.ontology.shape import Field, ValueType

_GUESSED = frozenset({Clue.BYLINE, Clue.NEAR_NAME})
_MOST_SKIPPED = 3
_MOST_BYLINE_RUNS = 8
_MOST_COMPARED = 10


def sight_listing_bylines(scan: Scan, blocks: list[Region]) -> None:
    """In a listing the person may also come first. A guess counts only if most items have one, and not all the same."""
    for field in scan.wording.of_type[ValueType.PERSON][:1]:
        known = len(scan.sightings)
        for block in blocks:
            for name in block.sightings[:1]:
                sight_byline(scan, name, block.end)
                if name.start > block.start and not scan.within(field, block.start, block.end):
                    scan.claim(field, Clue.BYLINE, name.start - 1, name.start)
        guesses = [each.values for each in scan.sightings[known:]]
        with_people = sum(bool(scan.within(field, block.start, block.end)) for block in blocks)
        is_constant = 3 < len(guesses) == with_people and len(set(guesses)) == 1
        if 2 * with_people < len(blocks) or is_constant:
            del scan.sightings[known:]


def sight_byline(scan: Scan, name: Sighting, end: int) -> None:
    """The line after a name, if it is written as people's names are. Remarks in brackets may come between."""
    layout = scan.layout
    following = range(name.end, min(end, name.end + _MOST_SKIPPED + 1))
    at = next((at for at in following if not _is_remark(layout.texts[at])), None)
    if at is None or at in scan.labels or scan.is_phrase(at) or _is_prose(layout.texts[at]):
        return
    firms = (each for field in scan.wording.of_type[ValueType.ORGANIZATION] for each in scan.within(field, at, at + 1))
    if any(each.clues - {Clue.KNOWN_VALUE} for each in firms):
        return
    for field in scan.wording.of_type[ValueType.PERSON][:1] if not layout.closest(at, "button, label") else ():
        fills_line = layout.gaps[at] >= LINE or layout.link(at)
        scan.claim(field, Clue.BYLINE, at, min(end, layout.line_end(at, _MOST_BYLINE_RUNS)) if fills_line else at + 1)


def _is_prose(text: str) -> bool:
    """A list of people may be as long as a paragraph, but has a comma every few words."""
    return len(text) > LONGEST_VALUE and text.count(" ") > PROSE_WORDS * (text.count(",") + text.count(";") + 1)


def _is_remark(text: str) -> bool:
    return text[0] in "([:" or (len(text) < 3 and not text[0].isalpha())


def part_bylines(scan: Scan, region: Region) -> None:
    """Take "by Jane Austen" off a name, if she is named elsewhere in the region or nobody else is.

    Dealers put her first, as in "Austen, Jane: Emma".
    """
    names = [each for each in region.sightings if each.field is scan.wording.name_field][:_MOST_COMPARED]
    for field in scan.wording.of_type[ValueType.PERSON][:1]:
        for name in (each for each in names if scan.kit.joints.search(each.raw)):
            people = (each for each in region.sightings if each.field is field and not each.clues <= _GUESSED)
            known = [set(name_key(str(value))) for each in people for value in each.values]
            if (byline := _part(scan, name, field, known[:_MOST_COMPARED])) and not known:
                region.sightings.append(byline)


def _part(scan: Scan, name: Sighting, field: Field, known: list[set[str]]) -> Sighting | None:
    text = name.raw.partition(" ; ")[0] if " / " in name.raw else str(name.values[0])
    for joint in scan.kit.joints.finditer(text, 1):
        if joint[0] != ", " and not joint[1] and set(name_key(text[: joint.start()])) in known:
            name.values = (trimmed(scan, text[joint.end() :]),)
            return None
        rest = text[joint.end() :]
        if rest.count(")") > rest.count("("):  # As in "Emma (Adapted by the BBC)".
            continue
        opening = set(name_key(rest)[:4])
        is_known = any(len(person & opening) >= max(2, len(person) - 1) for person in known)
        parsed = scan.parse(field, trimmed(scan, rest)) if is_known or (joint[1] and not known) else None
        if parsed and parsed.values and all(scan.kit.values.people.is_full_name(str(each)) for each in parsed.values):
            name.values = (trimmed(scan, text[: joint.start()]),)
            return Sighting(field, parsed.values, rest, {Clue.LEAD_IN, Clue.NEAR_NAME}, name.start, name.end, name.box)
    return None
