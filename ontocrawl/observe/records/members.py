"""The elements that may name the records of a listing, and which of them are set alike."""

import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import islice

from turbohtml import Element

from ontocrawl.observe.records.clues import Clue, Sighting
from ontocrawl.observe.records.layout import HEADINGS, LINE, Layout, ancestors
from ontocrawl.observe.records.names import RANK
from ontocrawl.observe.records.scan import MOST_RUNS, Scan

_NAME_TAGS = ("a", "b", "strong", "cite", "em", "i", *HEADINGS)
_MOST_NAME_RUNS = 8
_SIGNATURE_DEPTH = 4
_NUMERIC_NAME = re.compile(r"\d+([/-]\d+)*")
_STEM = re.compile(r"[^\d\s]*")
_MARKED = frozenset({Clue.LABEL, Clue.MICRODATA, Clue.RDFA})
_FIRM = _MARKED | {Clue.KEYWORD, Clue.CLASS_NAME, Clue.LINK_TARGET, Clue.LEAD_IN}


@dataclass(slots=True)
class Member:
    element: Element
    start: int
    end: int
    clues: set[Clue]
    link: Element | None = None
    pictured: int = 0
    """One for a picture with its link, and one for a picture with its text."""

    @property
    def strength(self) -> int:
        """How many things set it apart as a name."""
        return len(self.clues) + len(self.clues & _MARKED) + self.pictured


def members_of(scan: Scan, hits: list[Sighting]) -> list[Member]:
    """One member for each run that opens a link, a heading, emphasis, or an element that is marked as a name."""
    layout = scan.layout
    spoken_for = _spoken_for(scan, hits)
    members: dict[int, Member] = {}
    chrome = _chrome(scan)
    for element, start, end, clue in _marked(scan):
        if start < end and chrome[start]:
            continue
        while start < end - 1 and (start in spoken_for or RANK.fullmatch(layout.texts[start])):
            start += 1
        if start == end or not _may_name(layout.texts[start]) or (start in spoken_for and clue is not Clue.LABEL):
            continue
        member = members.setdefault(start, Member(element, start, end, set(), _link(layout, start)))
        if end < member.end and (clue or element.tag == "a"):
            member.element, member.end = element, end
        member.clues |= {clue} if clue else set()
    pictured = _pictured(layout.root)
    for member in members.values() if pictured else ():
        target = member.link.attr("href") if member.link else None
        member.pictured = (layout.texts[member.start] in pictured) + (target in pictured)
    return [members[at] for at in sorted(members)]


def _link(layout: Layout, at: int) -> Element | None:
    """A link that only works a script leads to no record."""
    link = layout.link(at)
    return link if link and not (link.attr("href") or "#").startswith(("#", "javascript:")) else None


def _may_name(text: str) -> bool:
    """A rating or a discount names nothing; "1984" may."""
    return any(map(str.isalpha, text)) or bool(_NUMERIC_NAME.fullmatch(text))


def look(scan: Scan, element: Element) -> tuple[str, str]:
    """An element's tag and the stem of its first class, unless that class tells odd from even."""
    names = element.attr("class")
    stem = _STEM.match(names.lstrip()) if names and not scan.has_word(element, "state") else None
    return element.tag, stem[0] if stem else ""


def signature(scan: Scan, member: Member) -> Hashable:
    own, *above = islice(ancestors(member.element), _SIGNATURE_DEPTH)
    parent = [look(scan, each) for each in above[:1] if each.tag not in ("li", "tr", "article")]
    return frozenset(member.clues), look(scan, own), tuple(parent), tuple(each.tag for each in above)


def _marked(scan: Scan) -> Iterator[tuple[Element, int, int, Clue | None]]:
    layout, name_field = scan.layout, scan.wording.name_field
    for each in scan.sightings:
        if each.field is name_field and each.element and Clue.LABEL in each.clues:
            yield each.element, each.start, each.start + 1, Clue.LABEL
    for element in layout.root.iter_elements(_NAME_TAGS):
        start, end = layout.span(element)
        if element.tag == "a" and end - start > 1 and layout.line_end(start, MOST_RUNS) < end:
            # A link around a whole card: any of its lines may be the name.
            lines = [
                at for at in range(start, min(end, start + _MOST_NAME_RUNS)) if layout.gaps[at] >= LINE or at == start
            ]
            yield from ((_line_element(layout, at, end), at, layout.line_end(at, MOST_RUNS), None) for at in lines)
        else:
            yield element, start, end, Clue.HEADING if element.tag in HEADINGS else None
    for element, hint in scan.hints:
        start, end = layout.span(element)
        if name_field in hint.fields and name_field not in hint.against and end - start <= _MOST_NAME_RUNS:
            yield element, start, end, Clue.NAME_CLASS
    for element, clue in scan.marked_names.items():
        yield element, *layout.span(element), clue


def _chrome(scan: Scan) -> bytearray:
    """The menus, header and footer of the site. Those of a single card are too short to count."""
    layout = scan.layout
    hinted = (element for element, hint in scan.hints if "chrome" in hint.lists)
    chrome = bytearray(len(layout.texts))
    for element in (*layout.root.iter_elements(("header", "nav", "footer")), *hinted):
        start, end = layout.span(element)
        if _MOST_NAME_RUNS < end - start < len(chrome) / 2 and not element.select_one("h1:not(:has(a, img)), main"):
            chrome[start:end] = b"\1" * (end - start)
    return chrome


def _line_element(layout: Layout, at: int, end: int) -> Element:
    return layout.holder(at, min(end, layout.line_end(at, MOST_RUNS)))


def _spoken_for(scan: Scan, hits: list[Sighting]) -> set[int]:
    """The runs that are labels, or values of other fields."""
    texts = scan.layout.texts
    runs = {at for at, reading in scan.readings.items() if reading.is_phrase and (reading.marks or reading.labels)}
    for hit in hits:
        fills_run = 2 * len(hit.raw) + 6 > len(texts[hit.start])
        if fills_run and hit.clues & {Clue.CURRENCY_SIGN, Clue.KNOWN_VALUE}:
            runs.update(range(hit.start, hit.end))
        elif hit.clues & _FIRM:
            runs.update(at for at in range(hit.start, hit.end) if texts[at] in hit.raw)
    return runs | scan.labelling | {at for at in scan.labels if texts[at][-1] in ":："}


def _pictured(root: Element) -> set[str | None]:
    """The texts of pictures, and the targets of the links around them."""
    images = list(root.iter_elements("img"))
    links = (image.closest("a") for image in images)
    return {*(each.attr("alt") for each in images), *(link.attr("href") for link in links if link)} - {None, "", "#"}
