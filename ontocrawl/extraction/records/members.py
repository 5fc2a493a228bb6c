"""The elements that may name the records of a listing, and which of them are set alike."""

import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from turbohtml import Element

from ontocrawl.extraction.records.clues import Clue, Sighting
from ontocrawl.extraction.records.layout import HEADINGS, LINE, Box
from ontocrawl.extraction.records.names import RANK
from ontocrawl.extraction.records.scan import MOST_RUNS, Scan

_NAME_TAGS = HEADINGS | {"a", "b", "strong", "cite", "em", "i"}
_MOST_NAME_RUNS = 8
ITEMS = frozenset({"li", "tr", "article"})
_NUMERIC_NAME = re.compile(r"\d+([/-]\d+)*")
_MARKED = frozenset({Clue.LABEL, Clue.MICRODATA, Clue.RDFA})
_EVIDENT = frozenset({Clue.CURRENCY_SIGN, Clue.KNOWN_VALUE})
_FIRM = _MARKED | {Clue.KEYWORD, Clue.CLASS_NAME, Clue.LINK_TARGET, Clue.LEAD_IN}


@dataclass(slots=True)
class Member:
    box: Box
    start: int
    end: int
    clues: set[Clue]
    target: str
    """Where its link leads, if it has one."""
    pictured: int = 0
    """One for a picture with its link, and one for a picture with its text."""

    @property
    def strength(self) -> int:
        """How many things set it apart as a name."""
        return self.pictured + (len(self.clues) + len(self.clues & _MARKED) if self.clues else 0)


def members_of(scan: Scan, hits: list[Sighting]) -> list[Member]:
    """One member for each run that opens a link, a heading, emphasis, or an element that is marked as a name."""
    layout = scan.layout
    spoken_for = _spoken_for(scan, hits)
    members: dict[int, Member] = {}
    chrome = _chrome(scan)
    for box, start, end, clue in _marked(scan):
        if chrome[start]:
            continue
        while start < end - 1 and (start in spoken_for or RANK.fullmatch(layout.texts[start])):
            start += 1
        if start in spoken_for and clue is not Clue.LABEL:
            continue
        if member := members.get(start):
            if end < member.end and (clue or box.tag == "a"):
                member.box, member.end = box, end
        elif _may_name(layout.texts[start]):
            member = members[start] = Member(box, start, end, set(), _target(layout.link(start)))
        if member and clue:
            member.clues.add(clue)
    pictured = _pictured(layout.root.element)
    for member in members.values() if pictured else ():
        member.pictured = (layout.texts[member.start] in pictured) + (member.target in pictured)
    return [members[at] for at in sorted(members)]


def _target(link: Element | None) -> str:
    """A link that only works a script leads to no record."""
    target = (link and link.attr("href")) or ""
    return "" if target.startswith(("#", "javascript:")) else target


def _may_name(text: str) -> bool:
    """A rating or a discount names nothing; "1984" may."""
    return text[0].isalpha() or any(map(str.isalpha, text)) or bool(_NUMERIC_NAME.fullmatch(text))


def look(scan: Scan, box: Box) -> tuple[str, str]:
    return box.tag, box.classes and scan.kit.hints.stems[box.classes]


def signature(scan: Scan, member: Member) -> Hashable:
    """Equal for members that are set alike: their clues, their look and their parent's, and the two tags above."""
    parent = member.box.parent
    second = parent and parent.parent
    third = second and second.parent
    around = parent and (parent.tag if parent.tag in ITEMS else look(scan, parent))
    return frozenset(member.clues), look(scan, member.box), around, second and second.tag, third and third.tag


def _marked(scan: Scan) -> Iterator[tuple[Box, int, int, Clue | None]]:
    layout, name_field = scan.layout, scan.wording.name_field
    for each in scan.sightings:
        if each.field is name_field and each.box and Clue.LABEL in each.clues:
            yield each.box, each.start, each.start + 1, Clue.LABEL
    for box in layout.tagged(_NAME_TAGS):
        start, end = box.start, box.end
        if end - start > 1 and box.tag == "a" and layout.line_end(start, MOST_RUNS) < end:
            # A link around a whole card: any of its lines may be the name.
            for at in range(start, min(end, start + _MOST_NAME_RUNS)):
                if layout.gaps[at] >= LINE or at == start:
                    line_end = layout.line_end(at, MOST_RUNS)
                    yield layout.holder(at, min(end, line_end)), at, line_end, None
        else:
            yield box, start, end, Clue.HEADING if box.tag in HEADINGS else None
    for box, hint in scan.hints:
        if name_field in hint.fields and name_field not in hint.against and box.end - box.start <= _MOST_NAME_RUNS:
            yield box, box.start, box.end, Clue.NAME_CLASS
    for box, clue in scan.marked_names.items():
        yield box, box.start, box.end, clue


def _chrome(scan: Scan) -> bytearray:
    """The menus, header and footer of the site. Those of a single card are too short to count."""
    chrome = bytearray(len(scan.layout.texts))
    for box in scan.layout.tagged({"header", "nav", "footer"}) + scan.boxes_with("chrome"):
        runs = box.end - box.start
        if _MOST_NAME_RUNS < runs < len(chrome) / 2 and not box.element.select_one("h1:not(:has(a, img)), main"):
            chrome[box.start : box.end] = b"\1" * runs
    return chrome


def _spoken_for(scan: Scan, hits: list[Sighting]) -> set[int]:
    """The runs that are labels, or values of other fields."""
    texts = scan.layout.texts
    runs = {at for at, reading in scan.readings.items() if reading.is_phrase and (reading.marks or reading.labels)}
    for hit in hits:
        if not hit.clues.isdisjoint(_EVIDENT) and 2 * len(hit.raw) + 6 > len(texts[hit.start]):
            runs.update(range(hit.start, hit.end))
        elif not hit.clues.isdisjoint(_FIRM):
            runs.update([at for at in range(hit.start, hit.end) if texts[at] in hit.raw])
    return runs | scan.labelling | {at for at in scan.labels if texts[at][-1] in ":："}


def _pictured(root: Element) -> set[str | None]:
    """The texts of pictures, and the targets of the links around them."""
    pictured = set()
    for image in root.iter_elements("img"):
        pictured.add(image.attr("alt"))
        if link := image.closest("a"):
            pictured.add(link.attr("href"))
    return pictured - {None, "", "#"}
