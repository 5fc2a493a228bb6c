"""Features of the candidates for every field but the name, which is chosen first and anchors the rest."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal

from ontocrawl.extraction.records.features import context, share, steps
from ontocrawl.extraction.records.model import Candidate, Region
from ontocrawl.extraction.records.scan import COLONS, SHORT, Scan, is_passage
from ontocrawl.extraction.records.terms import Fit, Role
from ontocrawl.extraction.values import Nested
from ontocrawl.ontology.shape import Field, ValueType
from ontocrawl.text.tokens import word_count, words

Places = list[tuple[int, int]]
"""The first text node of some candidates, each with the identity of its field, in order."""
_NEAR = 8
"""Amounts this many text nodes apart, or fewer, are one offer's."""
_NAMED = (ValueType.PERSON, ValueType.ORGANIZATION)
_NUMBERED = re.compile(r"\d+[.)] ")
_SENTENCE_END = tuple('.!?。”"»)')


def describe_values(scan: Scan, region: Region, name: Candidate | None) -> None:
    by_field: dict[Field, list[Candidate]] = defaultdict(list)
    for each in region.candidates:
        if each.field is not scan.shape.name_field:
            by_field[each.field].append(each)
    anchor = name if name and name.box else None
    labelled = sorted({(each.start, id(each.field)) for each in region.candidates if each.method == "label"})
    placed = sorted({(each.start, id(each.field)) for each in region.candidates if each.method == "form"})
    dates = {
        each.start: each.text
        for each in region.candidates
        if each.field.value_type is ValueType.DATE and each.method == "form"
    }
    for field, rivals in by_field.items():
        for each in rivals:
            each.features.add("value")
            if each.box:
                each.features.update(_visible(scan, each, anchor, labelled, placed))
                if (
                    field.value_type is not ValueType.DATE
                    and 2 * len(dates.get(each.start, "")) > len(each.text)
                    and dates[each.start] in each.text
                ):
                    each.features.add("is-a-date")
            if is_passage(field):
                each.features.update(_passage(scan, each, rivals))
            elif field.value_type is ValueType.IMAGE:
                each.features.update(_image(each, name))
            else:
                each.features.update(_wording(scan, each, name))
        _compare(rivals, anchor)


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
    if field.value_type in _NAMED:
        yield from share(
            "resembles",
            sum(scan.readers[field].looks_like(str(each)) for each in candidate.values),
            len(candidate.values),
            (50, 100),
        )
        if any(map(str.isdigit, candidate.text)):
            yield "text:digits"
        if scan.markup.is_site_name(text):
            yield "is-site-name"
    if field.known_values:
        yield f"known-value:{said.known_values.get(field, 'none')}"
    if any(each.fit is Fit.WHOLE for each in said.labels.values()) or candidate.text.endswith(COLONS):
        yield "text:is-label"
    elif any(each is not field for each in said.labels):
        yield "text:has-label"
    if Fit.WHOLE in said.roles.values() and not field.known_values:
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


def _passage(scan: Scan, candidate: Candidate, rivals: list[Candidate]) -> Iterator[str]:
    lines = [line for value in candidate.values for line in str(value).split("\n")]
    length = sum(map(len, lines))
    yield from steps("lines", len(lines), (2, 3, 5, 12, 30))
    yield from steps("length", length, (60, 200, 600, 1500, 4000))
    yield from steps("line-length", length / len(lines), (15, 30, 60, 120, 250))
    yield from share("sentences", sum(line.endswith(_SENTENCE_END[:4]) for line in lines), len(lines))
    yield from share(
        "figures-first", sum(line[:1].isnumeric() and not _NUMBERED.match(line) for line in lines), len(lines)
    )
    yield from share("numbered", sum(bool(_NUMBERED.match(line)) for line in lines), len(lines), (50,))
    yield from share("scraps", sum(len(line) < 16 for line in lines), len(lines), (1, 15, 40))
    yield from share("repeated-lines", len(lines) - len(set(lines)), len(lines), (10, 40))
    inner = [scan.said(line) for line in lines if len(line) < 40]
    if any(is_passage(field) and field is not candidate.field for said in inner for field in said.labels):
        yield "holds-other-heading"
    yield from steps("holds-labels", sum(bool(said.labels) for said in inner), (1, 3))
    if not candidate.box:
        longest = max(len(each.text) for each in rivals)
        yield from share("of-longest", len(candidate.text), longest, (30, 70))
        return
    # Among the variants of one passage, the fuller is better as long as it adds no clutter.
    around = [each for each in rivals if each.box and each.start < candidate.end and candidate.start < each.end]
    yield from share("of-fullest", len(candidate.text), max(len(each.text) for each in around), (30, 60, 80, 95))
    yield from share("of-extent", length, scan.length(candidate.start, candidate.end), (50, 80, 97))
    yield from share("of-page", length, scan.lengths[-1], (10, 30))
    yield from steps("found-ways", sum(each.startswith("by:") for each in candidate.features), (2, 3, 4))
    for step, at in (("before", candidate.start - 1), ("after", candidate.end)):
        if 0 <= at < len(scan.texts):
            own, other = scan.layout.opener(at - (step == "after") + (step == "before")), scan.layout.parents[at]
            if len(scan.texts[at]) > 60:
                yield f"prose-{step}"
            if other.tag == "li" and own.tag in ("li", "ul", "ol"):
                yield f"item-{step}"
    for at in range(max(0, candidate.start - 3), candidate.start):
        if (
            (said := scan.mentions.get(at))
            and len(said.words) < 4
            and said.labels
            and candidate.field not in said.labels
        ):
            yield "under-other-heading" if any(map(is_passage, said.labels)) else "under-label"
        elif said and Role.KIND in said.roles:
            yield "under-kind"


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


def _compare(rivals: list[Candidate], name: Candidate | None) -> None:
    """How each of a field's candidates stands among the others."""
    visible = [each for each in rivals if each.box]
    places: dict[object, set[int]] = defaultdict(set)
    for each in visible:
        places[each.key].add(each.start)
    stated = [each for each in rivals if each.method == "markup"]
    has_label = any("label:plain" in each.features for each in visible)
    later = [each.start for each in visible if not name or each.start >= name.start]
    for each in rivals:
        found = each.features
        found.update(
            steps("repeats", len(places.get(each.key, ())), (1, 2, 4)), steps("rivals", len(places), (2, 4, 10))
        )
        found.update(list(context.markup_features(each, stated)))
        if not visible and "markup:typed" in found and found.isdisjoint(("markup:meta", "markup:page", "zero")):
            found.add("declared-without-rival")
        if not each.box:
            continue
        if later and each.start == min(later):
            found.add("first-after-name")
        if has_label and "label:plain" not in found:
            found.add("rival-is-labelled")
    if rivals[0].field.value_type is ValueType.DATE:
        shown = {str(each.values[0]) for each in visible}
        for each in stated:
            if (
                not shown.isdisjoint(str(each.values[0]).removesuffix("-01" * count) for count in (1, 2))
                and each.values[0] not in shown
            ):
                each.features.add("padded-date")
    if rivals[0].field.is_list and not is_passage(rivals[0].field):
        _compare_lists(visible)
    if rivals[0].field.value_type in (ValueType.MONEY, ValueType.DURATION, ValueType.DATE):
        _compare_neighbours(visible)


def _compare_lists(visible: list[Candidate]) -> None:
    """Mark a name that is only one of a row of names."""
    for row in (each for each in visible if "row-of-alike" in each.features):
        for each in visible:
            if row.start <= each.start < row.end and set(each.values) < set(row.values):
                each.features.add("part-of-row")


def _compare_neighbours(visible: list[Candidate]) -> None:
    """Of two amounts side by side one is the price and one the former price, and of three durations one is the sum."""
    starts = [each.start for each in visible]
    for each in visible:
        near = visible[bisect_left(starts, each.start - _NEAR) : bisect_left(starts, each.start + _NEAR + 1)][:30]
        sizes = [_size(other) for other in near if other.key != each.key and "zone:struck" not in other.features]
        if any("zone:struck" in other.features for other in near if other.key != each.key):
            each.features.add("beside-struck")
        if any("zone:selected" in other.features for other in near if other.key != each.key):
            each.features.add("beside-selected")
        if sizes:
            each.features.add(
                "greatest" if _size(each) > max(sizes) else "least" if _size(each) < min(sizes) else "middle"
            )
            each.features.add("first-of-neighbours" if near[0].key == each.key else "later-neighbour")
            if each.field.value_type is ValueType.DURATION and _size(each) == sum(set(sizes)) > max(sizes):
                each.features.add("sum-of-neighbours")
            for other in near:
                is_adjacent = other.start - each.end in (-1, 0, 1) or each.start - other.end in (-1, 0, 1)
                if is_adjacent and other.key != each.key and 1 / 3 < _size(each) / (_size(other) or 1) < 3:
                    each.features.add("lower-of-two" if _size(each) < _size(other) else "higher-of-two")
            if each.field.value_type is ValueType.MONEY and 3 * _size(each) < max(sizes):
                each.features.add("fraction-of-neighbour")


def _size(candidate: Candidate) -> float:
    """A number that orders amounts, durations and dates."""
    value = candidate.values[0]
    if isinstance(value, Decimal | int):
        return float(value)
    if candidate.field.value_type is ValueType.DATE:
        return float(str(value)[:10].replace("-", "").ljust(8, "0"))
    units = {"D": 1440, "H": 60, "M": 1}
    return sum(int(count) * units[unit] for count, unit in re.findall(r"(\d+)([DHM])", str(value)))
