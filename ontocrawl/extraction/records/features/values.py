"""Features of the candidates for every field but the name, which is chosen first and anchors the rest."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal

from ontocrawl.extraction.records.features import context, share, steps
from ontocrawl.extraction.records.features.passages import passage_features
from ontocrawl.extraction.records.features.rivals import compare, compare_fields
from ontocrawl.extraction.records.model import Candidate, Region
from ontocrawl.extraction.records.scan import COLONS, NAMED_TYPES, SHORT, Scan, is_passage
from ontocrawl.extraction.records.terms import PhrasePlace
from ontocrawl.extraction.values import Nested
from ontocrawl.ontology.shape import Field, ValueType
from ontocrawl.text.tokens import word_count, words

Places = list[tuple[int, int]]
"""The first text node of some candidates, each with the identity of its field, in order."""


def describe_values(scan: Scan, region: Region, name: Candidate | None) -> None:
    by_field: dict[Field, list[Candidate]] = defaultdict(list)
    for each in region.candidates:
        if each.field is not scan.shape.name_field:
            by_field[each.field].append(each)
    anchor = name if name and name.box else None
    labelled = sorted({(each.start, id(each.field)) for each in region.candidates if each.method == "label"})
    placed = sorted({(each.start, id(each.field)) for each in region.candidates if each.method == "form"})
    for field, rivals in by_field.items():
        for each in rivals:
            each.features.add("value")
            if each.box:
                each.features.update(_visible(scan, each, anchor, labelled, placed))
            if is_passage(field):
                each.features.update(passage_features(scan, each, rivals))
            elif field.value_type is ValueType.IMAGE:
                each.features.update(_image(each, name))
            else:
                each.features.update(_wording(scan, each, name))
        compare(rivals, anchor)
    compare_fields(scan, [each for rivals in by_field.values() for each in rivals if each.box], name)


def _visible(
    scan: Scan, candidate: Candidate, name: Candidate | None, labelled: Places, placed: Places
) -> Iterator[str]:
    assert candidate.box
    field, start = candidate.field, candidate.start
    yield from context.element_features(scan, field, candidate.box, name.start if name else -1)
    if name:
        yield from _distance(scan, candidate, name)
    if field.value_type is ValueType.IMAGE:
        return
    if name and name.end == start and not candidate.label:
        yield "label:none"
    else:
        yield from context.label_features(scan, candidate)
    if is_passage(field):
        return
    yield from context.after_features(scan, candidate)
    yield from context.line_features(scan, candidate)
    near = labelled[bisect_left(labelled, (start - 12, 0)) : bisect_left(labelled, (start + 12, 0))]
    yield from steps("labelled-neighbours", len({each for _, each in near} - {id(field)}), (1, 2))
    near = placed[bisect_left(placed, (start - 3, 0)) : bisect_left(placed, (candidate.end + 3, 0))]
    yield from steps("value-neighbours", len({each for _, each in near} - {id(field)}), (1, 2))
    yield from steps("lines", sum(1 for _ in scan.layout.lines(start, candidate.end)), (2, 4))
    if not scan.terms.takes_unlabelled(field) and field.value_type is not ValueType.TEXT and not candidate.label:
        yield "second-of-type"
    if scan.terms.decisive and "posting" in scan.zones(candidate.box, name.start if name else -1):
        yield "of-the-posting"  # A thing with an ISBN or the like is older than the post about it.
    if _is_checked(candidate):
        yield "zone:selected"


def _is_checked(candidate: Candidate) -> bool:
    label = candidate.box and candidate.box.element.closest("label")
    return bool(label and label.select_one("input[checked]"))


def _distance(scan: Scan, candidate: Candidate, name: Candidate) -> Iterator[str]:
    if candidate.end <= name.start:
        yield from steps("before-name", name.start - candidate.end, (0, 3, 10, 40))
    elif candidate.start >= name.end:
        yield from steps("after-name", candidate.start - name.end, (1, 3, 8, 20, 50, 150))
        yield from steps("text-since-name", scan.length(name.end, candidate.start), (400, 2000))
    else:
        yield "inside-name" if candidate.text in name.text else "overlaps-name"
        return
    last = len(scan.texts) - 1
    common = scan.layout.holder(min(candidate.start, name.start, last), max(candidate.end, name.end))
    yield from steps("shared-element", common.end - common.start - (candidate.end - candidate.start), (12, 40, 150))
    yield from share("shared-page", common.end - common.start, last + 30, (85,))


def _wording(scan: Scan, candidate: Candidate, name: Candidate | None) -> Iterator[str]:
    field, first = candidate.field, candidate.values[0]
    if isinstance(first, Nested):
        first = candidate.text if candidate.box else ""
    text = str(first)[:SHORT]
    said = scan.said(text)
    if isinstance(first, Decimal | int):
        if not first:
            yield "zero"
        yield from steps("size", int(first), (30, 3000)) if field.value_type is ValueType.INTEGER else ()
        yield from steps("other-words", len(candidate.text.split()), (4, 8))
        if field.value_type is ValueType.MONEY and not candidate.currency:
            yield "no-currency"
        return
    if field.value_type is ValueType.DATE:
        yield from steps("precision", len(text), (7, 10))
    elif field.value_type is not ValueType.DURATION:
        yield from steps("words", word_count(text, said.words), (2, 4, 8, 16))
    yield from steps("values", len(candidate.values), (2, 4))
    if field.value_type in NAMED_TYPES:
        yield from share(
            "resembles",
            sum(scan.looks_like(field, str(each)) for each in candidate.values),
            len(candidate.values),
            (50, 100),
        )
        if any(map(str.isdigit, candidate.text)):
            yield "text:digits"
        if scan.markup.is_site_name(text):
            yield "is-site-name"
    if field.known_values:
        yield f"known-value:{said.known_values.get(field, 'none')}"
    if any(each.fit is PhrasePlace.WHOLE for each in said.labels.values()) or candidate.text.endswith(COLONS):
        yield "text:is-label"
    elif any(each is not field for each in said.labels):
        yield "text:has-label"
    if PhrasePlace.WHOLE in said.roles.values() and not field.known_values:
        yield "text:is-term"
    if field in scan.said(candidate.text[:SHORT]).counters:
        yield "text:counter"
    if field.value_type in (ValueType.TEXT, ValueType.IDENTIFIER):
        yield "text:digits" if any(map(str.isdigit, text)) else "text:no-digits"
    yield from _echoes(scan, said.words, name)


def _echoes(scan: Scan, own: tuple[str, ...], name: Candidate | None) -> Iterator[str]:
    """Where else the page has a value: in its title, its address or the record's name."""
    squashed = "".join(own)
    if len(squashed) < 3:
        return
    if set(own) <= set(scan.title_words):
        yield "in-title"
    if squashed in "".join(scan.url_words):
        yield "in-url"
    if squashed[:8] in scan.host:
        yield "is-host"
    named = "".join(scan.said(name.text[:SHORT]).words) if name else ""
    if squashed in named:
        yield "is-name" if squashed == named else "opens-name" if named.startswith(squashed) else "in-name"


def _image(candidate: Candidate, name: Candidate | None) -> Iterator[str]:
    address = words(str(candidate.values[0]).rpartition("/")[2])
    named = set(words(name.text)) if name else set()
    yield from share("file-is-name", len(named.intersection(address)), len(named), (30, 70))
    yield from (f"word:{word}" for word in address if word in ("svg", "gif", "png", "logo", "icon", "avatar"))
    if candidate.box:
        element = candidate.box.element
        yield from share("alt-is-name", len(named.intersection(words(element.attr("alt") or ""))), len(named), (30, 70))
        if (width := element.attr("width") or "").isdecimal() and len(width) < 6:
            yield from steps("width", int(width), (0, 100, 300, 600))
