"""Candidates for a record's name: headings, what repeats the page's title, and the texts of a listing's item."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from ontocrawl.extraction.dom import GLUED, HEADINGS, Box
from ontocrawl.extraction.records.model import Candidate, Region
from ontocrawl.extraction.records.scan import SHORT, Scan, has_words
from ontocrawl.extraction.records.terms import PhrasePlace, PhraseRole
from ontocrawl.ontology.shape import ValueType
from ontocrawl.text.tokens import spans

_LONGEST = 2 * SHORT
_MOST_NODES = 12
_MOST_HEADINGS = 12
_ITEM_NODES = 14
_AMOUNT_LENGTH = 24
_STATEMENT = re.compile(r" /(?: |$)")
"""Catalogues put a slash between a title and those responsible for it."""
_BESIDE_PERSON = re.compile(": | [-–—] ")
_QUOTED = re.compile(r"(\w+) [«“„\"](.+)[»”“\"]")
_LAST_REMARK = re.compile(r" [(\[][^()\[\]]{1,30}[)\]]$")
_CUT_SHORT = ("...", "…")
_HIGHLIGHTS = frozenset({"mark", "em", "i", "b", "strong", "sup", "sub", "ruby", "rb"})


def page_names(scan: Scan, labelled: list[Candidate]) -> Iterator[Candidate | None]:
    """`labelled` are the candidates of other recognisers, for any field."""
    field = scan.shape.name_field
    named = ((str(each.values[0]), each.label) for each in labelled if each.field.value_type is ValueType.PERSON)
    people = {name for name, label in named if scan.has_given_name(name) or _is_plain_label(scan, label)}
    for start, end, method in dict.fromkeys(_places(scan, labelled)):
        for each in _variants(scan, start, end, method):
            yield from _without_person(scan, each, people)
    for each in labelled:
        if each.field is field:
            yield from _cut(scan, each)
    yield from _from_title(scan)


def _is_plain_label(scan: Scan, label: str) -> bool:
    return any(each.fit is PhrasePlace.WHOLE for each in scan.said(label).labels.values())


def _places(scan: Scan, labelled: list[Candidate]) -> Iterator[tuple[int, int, str]]:
    """Where the page repeats its title, and its top headings. If none is like the title, other headings will do."""
    field, names = scan.shape.name_field, scan.class_names
    headings = [(box.start, box.end, "heading") for box in scan.layout.boxes if box.tag in HEADINGS]
    named = [(box.start, box.end, "class") for box, each in names.items() if field in each.said.labels]
    alike = [each for each in (*headings, *named) if _is_like_title(scan, each[0], each[1])]
    yield from alike[:_MOST_HEADINGS]
    yield from [(box.start, box.end, "heading") for box in scan.layout.boxes if box.tag == "h1"][:_MOST_HEADINGS]
    title, parts = scan.page.title, scan.title_parts
    found = (at for at, text in enumerate(scan.texts) if text[:40] in title and (len(text) > 8 or text in parts))
    yield from ((at, at + 1, "title-match") for at in islice(found, _MOST_HEADINGS // 2))
    if not any(len(scan.texts[start]) > 3 and scan.texts[start][:20] in scan.title_subject for start, _, _ in alike):
        yield from (*headings[:_MOST_HEADINGS], *named[:_MOST_HEADINGS])
        firsts = [each.start for each in labelled if each.label and each.field is not field and each.box][:1]
        yield from ((at, at + 1, "place") for first in firsts for at in range(max(0, first - 4), first - 1))


def _is_like_title(scan: Scan, start: int, end: int) -> bool:
    said = scan.said(scan.layout.text(start, min(end, start + _MOST_NODES))[:SHORT]).words
    return 2 * sum(map(scan.title_words.__contains__, said)) > min(len(said), 8)


def _without_person(scan: Scan, whole: Candidate, people: set[str]) -> Iterator[Candidate | None]:
    """The candidate, and "Emma" for "Jane Austen: Emma" if the page names her elsewhere."""
    rest = scan.layout.text(whole.start, whole.end)[len(whole.text) :]
    if "cut:byline" in whole.features and people and not any(person.split()[0].strip(",") in rest for person in people):
        return  # "Slavery by Another Name" is by someone else.
    yield whole
    parts = _BESIDE_PERSON.split(whole.text)
    if len(parts) == 2 and not people.isdisjoint(parts):
        yield _shortened(scan, whole, "person", parts[parts[0] in people])


def _from_title(scan: Scan) -> Iterator[Candidate | None]:
    parts = scan.title_parts
    for text in dict.fromkeys([*parts[:2], scan.title_subject]):
        if candidate := scan.candidate(scan.shape.name_field, 0, 0, "title", text):
            kinds = {"title-part:first": text == parts[0], "title-part:subject": text == scan.title_subject}
            candidate.features.update(kind for kind, holds in kinds.items() if holds)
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
    longest = max(parts, key=lambda part: scan.length(*part)) if cuts else parts[0]
    for part in dict.fromkeys([(start, end), parts[0], longest]):
        if candidate := scan.candidate(scan.shape.name_field, *part, method, _completed(scan, *part)):
            if part != (start, end):
                candidate.features.add("part:first" if part == parts[0] else "part:later")
                candidate.features.add("part:longest" if part == longest else "part:shorter")
            elif cuts and "unseen" in scan.own_zones(parents[end - 1]) | scan.own_zones(parents[start]):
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
    for one, other in pairwise(scan.texts[start:end]):  # A style sheet may set a brand above the name that it touches.
        if one[-1].islower() and other[0].isupper() and len(one) > 2:
            text = text.replace(one + other, f"{one} {other}")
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
    """The candidate, and what is left of it without a byline, a format or a word for the class."""
    yield whole
    text, said = whole.text, scan.said(whole.text[:SHORT])
    shorter = {}
    if statement := _STATEMENT.search(text):
        shorter["statement"] = text[: statement.start()]
    if (quoted := _QUOTED.fullmatch(text)) and PhraseRole.KIND in scan.said(quoted[1]).roles:
        shorter["kind"] = quoted[2]
    if said.known_values and (remark := _LAST_REMARK.search(text)) and scan.said(remark[0]).known_values:
        shorter["format"] = text[: remark.start()]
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
