"""Candidates for a record's name: headings, what repeats the page's title, and the texts of a listing's item."""

import re
from collections.abc import Iterator

from ontocrawl.extraction.dom import GLUED, HEADINGS, Box
from ontocrawl.extraction.records.model import Candidate, Region
from ontocrawl.extraction.records.scan import COLONS, SHORT, Scan, has_words
from ontocrawl.extraction.records.terms import PhrasePlace, PhraseRole
from ontocrawl.ontology.shape import ValueType
from ontocrawl.text.tokens import spans

_LONGEST = 2 * SHORT
_MOST_NODES = 12
_MOST_HEADINGS = 12
"""Of each rank, and of the elements whose class says "title"."""
_ITEM_NODES = 14
_AMOUNT_LENGTH = 24
_STATEMENT = re.compile(r" /(?: |$)")
"""Catalogues put a slash between a title and those responsible for it."""
_BESIDE_PERSON = re.compile(": | [-–—] ")
_QUOTED = re.compile(r"(\w+) [«“„\"](.+)[»”“\"]")
_CUT_SHORT = ("...", "…")
_HIGHLIGHTS = frozenset({"mark", "em", "i", "b", "strong", "sup", "sub", "ruby", "rb"})


def page_names(scan: Scan, labelled: list[Candidate]) -> Iterator[Candidate | None]:
    """`labelled` are the candidates of other recognisers, for any field."""
    field, layout = scan.shape.name_field, scan.layout
    named = (each for each in labelled if each.label.endswith(COLONS) or "by:class" in each.features)
    people = {str(each.values[0]) for each in named if each.field.value_type is ValueType.PERSON}
    counts: dict[str, int] = {}
    for box in layout.boxes:
        names = scan.class_names.get(box)
        kind = box.tag if box.tag in HEADINGS else "class" if names and field in names.said.labels else ""
        if kind:
            counts[kind] = counts.get(kind, 0) + 1
            if counts[kind] <= _MOST_HEADINGS * (1 + 2 * (kind == "class")) or _in_title(scan, box.start):
                for each in _variants(scan, box.start, box.end, "heading" if box.tag in HEADINGS else "class"):
                    yield from _without_person(scan, each, people)
    for at in [at for at in range(len(scan.texts)) if _in_title(scan, at)][:_MOST_HEADINGS]:
        for each in _variants(scan, at, at + 1, "title-match"):
            yield from _without_person(scan, each, people)
    firsts = [each.start for each in labelled if each.label and each.field is not field and each.box][:1]
    for at in (at for first in firsts for at in range(max(0, first - 4), first - 1)):
        yield from _variants(scan, at, at + 1, "place")
    for each in labelled:
        if each.field is field:
            yield from _cut(scan, each)
    yield from _from_title(scan)


def _without_person(scan: Scan, whole: Candidate, people: set[str]) -> Iterator[Candidate | None]:
    """The candidate, and "Emma" for "Jane Austen: Emma" if the page names her elsewhere."""
    rest = scan.layout.text(whole.start, whole.end)[len(whole.text) :]
    if "cut:byline" in whole.features and people and not any(person.split()[0].strip(",") in rest for person in people):
        return  # "Slavery by Another Name" is by someone else.
    yield whole
    parts = _BESIDE_PERSON.split(whole.text)
    if len(parts) == 2 and not people.isdisjoint(parts):
        yield _shortened(scan, whole, "person", parts[parts[0] in people])


def _in_title(scan: Scan, at: int) -> bool:
    text, title = scan.texts[at], scan.page.title
    return len(text) > 1 and (text in scan.title_parts or (len(text) > 8 and (text in title or text[:40] in title)))


def _from_title(scan: Scan) -> Iterator[Candidate | None]:
    parts, title = scan.title_parts, scan.page.title
    variants = {part: "first" if part is parts[0] else "later" for part in parts[:3]}
    if len(parts) > 2:
        variants[title[: title.rindex(parts[-2]) + len(parts[-2])]] = "all-but-last"
    for text, which in variants.items():
        if candidate := scan.candidate(scan.shape.name_field, 0, 0, "title", text):
            candidate.features.add(f"title-part:{which}")
            yield from _cut(scan, candidate)


def item_names(scan: Scan, item: Region, labelled: list[Candidate]) -> Iterator[Candidate | None]:
    field, seen = scan.shape.name_field, set()
    amounts = (each for each in labelled if each.field.value_type is ValueType.MONEY and each.method == "form")
    typed = {at for each in amounts for at in range(each.start, each.end) if len(scan.texts[at]) < _AMOUNT_LENGTH}
    for at in range(item.start, min(item.end, item.start + _ITEM_NODES)):
        box = _styled(scan, at, item)
        start, end = (box.start, box.end) if box else (at, at + 1)
        is_other = at in typed or (
            at in scan.mentions and scan.mentions[at].roles.get(PhraseRole.ACTION) is PhrasePlace.WHOLE
        )
        if (start, end) not in seen and has_words(scan.texts[at]) and not (is_other and end - start < 4):
            seen.add((start, end))
            yield from _variants(scan, start, end, "place")
    for each in labelled:
        if each.field is field:
            yield from _cut(scan, each)


def _styled(scan: Scan, at: int, item: Region) -> Box | None:
    """The link or heading that a text node lies in, unless it is most of the item."""
    for box in scan.layout.parents[at].outwards():
        if box.end - box.start > _MOST_NODES or next(scan.layout.lines(box.start, box.end))[1] < box.end:
            return None
        if (box.tag == "a" or box.tag in HEADINGS) and item.start <= box.start:
            return box
    return None


def _variants(scan: Scan, start: int, end: int, method: str) -> Iterator[Candidate]:
    """The whole text, and each part of it that is set apart from the rest, as a name is from a subtitle or a format."""
    if end - start > _MOST_NODES or scan.length(start, end) > _LONGEST:
        return
    parents = scan.layout.parents
    cuts = [at for at in range(start + 1, end) if not _continues(scan, at)]
    parts = list(zip([start, *cuts], [*cuts, end], strict=True))
    longest = max(parts, key=lambda part: scan.length(*part))
    for part in dict.fromkeys([(start, end), parts[0], longest]):
        if candidate := scan.candidate(scan.shape.name_field, *part, method, _completed(scan, *part)):
            if cuts:
                which = "all" if part == (start, end) else "first" if part == parts[0] else "later"
                candidate.features.add(f"part:{which}")
                if part == longest:
                    candidate.features.add("part:longest")
                if which == "all" and "unseen" in scan.own_zones(parents[end - 1]) | scan.own_zones(parents[start]):
                    candidate.features.add("part:with-unseen")
            yield from _cut(scan, candidate)


def _continues(scan: Scan, at: int) -> bool:
    """True if a text node only goes on from the last, with a word or two stressed."""
    own, previous = scan.layout.parents[at], scan.layout.parents[at - 1]
    is_mid_word = scan.layout.gaps[at] == GLUED and scan.texts[at][0].islower()
    return own is previous or is_mid_word or own.tag in _HIGHLIGHTS or previous.tag in _HIGHLIGHTS


def _completed(scan: Scan, start: int, end: int) -> str:
    """The text or, if it is cut short with dots, the tooltip or picture's text that has it in full."""
    text = scan.layout.text(start, end)
    if not text.endswith(_CUT_SHORT):
        return text
    opening = text.rstrip(".… ")
    for box in list(scan.layout.holder(start, end).outwards())[:4]:
        for element in [box.element, *box.element.select("[title], img[alt]")[:8]]:
            whole = " ".join((element.attr("title") or element.attr("alt") or "").split())
            if whole.startswith(opening) and not whole.endswith(_CUT_SHORT):
                return whole
    return text


def _cut(scan: Scan, whole: Candidate) -> Iterator[Candidate]:
    """The candidate, and what is left of it without a byline or a word for the class."""
    yield whole
    text, said = whole.text, scan.said(whole.text[:SHORT])
    shorter = {}
    if statement := _STATEMENT.search(text):
        shorter["statement"] = text[: statement.start()]
    if (quoted := _QUOTED.fullmatch(text)) and PhraseRole.KIND in scan.said(quoted[1]).roles:
        shorter["kind"] = quoted[2]
    if whole.method == "title" and " " in text and PhraseRole.KIND in scan.said(text.rpartition(" ")[2]).roles:
        shorter["kind-last"] = text.rpartition(" ")[0]
    for field, mention in said.labels.items():
        if field.value_type is ValueType.PERSON and 0 < mention.start < mention.end < len(said.words):
            places = spans(text[:SHORT])
            name, rest = text[: places[mention.start][0]], text[places[mention.end][0] :]
            is_lower = not text[places[mention.start][0]].isupper()
            if (
                is_lower
                and scan.readers[field].looks_like(re.split("[;,(]", rest)[0].strip())
                and name.count("(") == name.count(")")
            ):
                shorter["byline"] = name.rstrip(" ,-–—")
    yield from filter(None, (_shortened(scan, whole, how, name) for how, name in shorter.items()))


def _shortened(scan: Scan, whole: Candidate, how: str, name: str) -> Candidate | None:
    if candidate := scan.candidate(whole.field, whole.start, whole.end, whole.method, name):
        candidate.label = whole.label
        candidate.features |= {*(each for each in whole.features if not each.startswith("uncut")), f"cut:{how}"}
        whole.features.add(f"uncut:{how}")
    return candidate
