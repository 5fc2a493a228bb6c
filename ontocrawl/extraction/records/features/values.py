"""Features of the candidates for every field but the name, which is chosen first and anchors the rest."""

import re
from collections.abc import Iterator
from decimal import Decimal
from math import ceil

from ontocrawl.extraction.records.features import context, share, steps
from ontocrawl.extraction.records.features.passages import passage_features
from ontocrawl.extraction.records.features.rivals import compare, compare_fields
from ontocrawl.extraction.records.model import Candidate
from ontocrawl.extraction.records.scan import COLONS, NAMED_TYPES, SHORT, Scan, is_passage
from ontocrawl.extraction.records.terms import PhrasePlace
from ontocrawl.extraction.values import Nested
from ontocrawl.ontology.shape import Field, ValueType
from ontocrawl.text.tokens import word_count, words

_FAR = 20
_FARTHER = frozenset(f"after-name:{nodes}up" for nodes in (_FAR, 50, 150))
"""These do not count in a table of details, which may stand anywhere below the name."""
_OF_TABLES = frozenset({"label-form:cell", "label-form:colon"})
_OF_PAIRS = _OF_TABLES | {"label:plain"}
_PLAIN_TERM = frozenset({"label:plain", "label:term"})
_DOUBTS = frozenset({"text:has-label", "text:has-term", "is-name", "in-name"})
"""These do not count after "Publisher:", since a firm may be called "Price Press", or like its book."""
_POSTER = re.compile(r"^[a-z][^A-Z ]*$|\w [a-z]{2} (?:\w+\.? )?\d.*\d{4}")
"""A user name, or a name that runs on into the day of writing: "A. Reader on May 9, 2021"."""
_COPYRIGHT = re.compile(r"©|copyright", re.IGNORECASE)


def describe_values(scan: Scan, by_field: dict[Field, list[Candidate]], name: Candidate | None) -> None:
    anchor = name if name and name.box else None
    visible = [each for rivals in by_field.values() for each in rivals if each.box]
    for each in visible:
        _add_place(scan, each, anchor)
    for field, rivals in by_field.items():
        for each in rivals:
            each.features.add("value")
            if is_passage(field):
                each.features.update(passage_features(scan, each, rivals))
            elif field.value_type is ValueType.IMAGE:
                each.features.update(_image(each, name))
            else:
                each.features.update(_wording(scan, each, name))
                if each.features >= _PLAIN_TERM and not each.features.isdisjoint(_OF_TABLES):
                    each.features = each.features - _DOUBTS | {"plain-pair"}
        if not is_passage(field):
            compare(scan, rivals, anchor)
    labelled = [each for each in visible if "label:matches" in each.features]
    details = [each for each in labelled if "label:plain" in each.features and not is_passage(each.field)]
    for each in (each for each in visible if each.field.is_list and is_passage(each.field)):
        if sum(each.start <= other.start < each.end for other in details) > 1:
            each.features.add("holds-other-values")
    compare_fields(scan, visible, name)
    for each in (each for each in visible if f"after-name:{_FAR}up" in each.features):
        is_pair = "label:matches" in each.features and not each.features.isdisjoint(_OF_PAIRS)
        if is_pair or "in-imprint" in each.features:
            each.features -= _FARTHER
            around = {other.field for other in labelled if abs(other.start - each.start) <= 12}
            if len(around) < 2:
                each.features.add("labelled-far-from-name")


def _add_place(scan: Scan, candidate: Candidate, name: Candidate | None) -> None:
    assert candidate.box
    field, start, found = candidate.field, candidate.start, candidate.features
    context.add_element(scan, candidate, candidate.box, name.start if name else -1)
    if name and candidate.end <= name.start:
        found.update(steps("before-name", name.start - candidate.end, (0, 3, 10, 40)))
    elif name and start >= name.end:
        found.update(steps("after-name", start - name.end, (1, 3, 8, _FAR, 50, 150)))
    elif name:
        found.add("inside-name" if candidate.text in name.text else "overlaps-name")
    if field.value_type is ValueType.IMAGE:
        return
    if name and name.end == start and candidate.label.strip(" (") in ("", scan.texts[start - 1]):
        candidate.label = ""
        found.add("label:none")
    else:
        context.add_label(scan, candidate)
    if is_passage(field):
        return
    if candidate.method != "place":
        found.discard("by:place")  # It is no mere guess if another recogniser has it too.
    context.add_after(scan, candidate)
    context.add_line(scan, candidate, name)
    if candidate.end > start + 1:
        found.update(steps("lines", sum(1 for _ in scan.layout.lines(start, candidate.end)), (2, 4)))
    is_labelled = candidate.label or "after:matches" in found
    if not is_labelled and field.value_type is not ValueType.TEXT and not scan.terms.takes_unlabelled(field):
        found.add("second-of-type")
    if field.value_type is ValueType.DATE and "zone:footer" in found and _COPYRIGHT.search(scan.texts[start]):
        found.add("site-copyright")
    is_poster = field.value_type is ValueType.PERSON and _POSTER.search(candidate.text[:SHORT])
    if scan.terms.decisive and (is_poster or "zone:posting" in found):
        found.add("of-the-posting")  # A thing with an ISBN or the like is older than the post about it.
    label = candidate.box.element.closest("label") if field.value_type is ValueType.MONEY else None
    if label and label.select_one("input[checked]"):
        found.add("zone:selected")


def _wording(scan: Scan, candidate: Candidate, name: Candidate | None) -> Iterator[str]:
    field, first = candidate.field, candidate.values[0]
    if isinstance(first, Decimal | int):
        if not first:
            yield "zero"
        yield from steps("size", int(first), (30, 3000)) if field.value_type is ValueType.INTEGER else ()
        if field.scheme == "rating":
            yield from steps("size", ceil(first), (6, 11))
            yield "whole-number" if first == int(first) else "fraction"
        yield from steps("other-words", candidate.text.count(" ") + 1, (4, 8))
        if field.value_type is ValueType.MONEY and not candidate.currency:
            yield "no-currency"
        if len(candidate.text) > 8 and field in scan.said(candidate.text[:SHORT]).counters:
            yield "text:counter"
        return
    text = (candidate.text if candidate.box else "") if isinstance(first, Nested) else first
    said = scan.said(text[:SHORT])
    if field.value_type is ValueType.DATE:
        yield from steps("precision", len(text), (7, 10))
    elif field.value_type is not ValueType.DURATION:
        yield from steps("words", word_count(text, said.words), (2, 4, 8, 16))
    if field.value_type in NAMED_TYPES:
        yield from _of_names(scan, candidate, text)
    elif field.value_type in (ValueType.TEXT, ValueType.IDENTIFIER):
        yield "text:digits" if any(map(str.isdigit, text)) else "text:no-digits"
    elif field.value_type is ValueType.ADDRESS and scan.find(field, text):
        yield "has-postcode"
    if field.value_type is ValueType.IDENTIFIER and len(text) < 3:
        yield "short-code"
    if field.known_values:
        yield f"known-value:{said.known_values.get(field, 'none')}"
    elif PhrasePlace.WHOLE in said.roles.values():
        yield "text:is-term"
    elif said.roles and field.value_type is ValueType.PERSON:
        yield "text:has-term"
    if any(each.fit is PhrasePlace.WHOLE for each in said.labels.values()) or candidate.text.endswith(COLONS):
        yield "text:is-label"
    elif any(each is not field for each in said.labels):
        yield "text:has-label"
    if field.value_type is ValueType.ORGANIZATION:  # Its counter-words are common ones, which a firm's name may have.
        is_countered = field in said.counters and "label:plain" not in candidate.features
    else:
        is_countered = field in scan.said(candidate.text[:SHORT]).counters
    if is_countered:
        yield "text:counter"
    yield from _echoes(scan, field, said.words, name)


def _of_names(scan: Scan, candidate: Candidate, first: str) -> Iterator[str]:
    """Whether people or organisations are written as such."""
    field, names = candidate.field, [str(each)[:SHORT] for each in candidate.values]
    yield from share("resembles", sum(scan.readers[field].looks_like(each) for each in names), len(names), (50, 100))
    if field.value_type is ValueType.PERSON:
        yield from share("given-name", sum(map(scan.has_given_name, names)), len(names), (1, 100))
    if any(map(str.isdigit, candidate.text)):
        yield "text:digits"
    if scan.markup.is_site_name(first):
        yield "is-site-name"


def _echoes(scan: Scan, field: Field, own: tuple[str, ...], name: Candidate | None) -> Iterator[str]:
    """Where else the page has a value: in its title, its address or the record's name."""
    squashed = "".join(own)
    if len(squashed) < 3:
        return
    if all(map(scan.title_words.__contains__, own)):
        yield "in-title"
    if squashed in "".join(scan.url_words):
        yield "in-url"
    named = "".join(scan.said(name.text[:SHORT]).words) if name else ""
    if squashed in named:
        is_opening = named.startswith(squashed) and field.scheme != "imprint"
        yield "is-name" if squashed == named else "opens-name" if is_opening else "in-name"


def _image(candidate: Candidate, name: Candidate | None) -> Iterator[str]:
    address = words(str(candidate.values[0]).rpartition("/")[2])
    yield from (f"file:{word}" for word in address if word in ("svg", "gif", "png", "logo", "icon", "avatar"))
    if candidate.box:
        element, named = candidate.box.element, set(words(name.text)) if name else set()
        yield from share("alt-is-name", len(named.intersection(words(element.attr("alt") or ""))), len(named), (30, 70))
        if (width := element.attr("width") or "").isdecimal() and len(width) < 6:
            yield from steps("width", int(width), (0, 100, 300, 600))
