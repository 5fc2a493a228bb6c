"""Features of what surrounds any candidate: its label, the words after it, its class names and its part of the page."""

from collections.abc import Iterator

from ontocrawl.extraction.dom import CELLS, LINE, Box
from ontocrawl.extraction.records.features import steps
from ontocrawl.extraction.records.model import Candidate
from ontocrawl.extraction.records.scan import COLONS, SHORT, Scan
from ontocrawl.extraction.records.terms import ClassNames, PhrasePlace, PhraseRole, Said
from ontocrawl.ontology.shape import Field, ValueType

_LABEL_LENGTH = 60
_LEVELS = 4
_STATEMENTS = ("json-ld", "meta", "typed", "json-ld:typed", "microdata:typed", "meta:typed")
_WORDED = (ValueType.PERSON, ValueType.DATE, ValueType.MONEY, ValueType.IDENTIFIER)
"""The types whose labels are much the same in every domain, so that their words can be features."""


def label_features(scan: Scan, candidate: Candidate) -> Iterator[str]:
    """What the text before a candidate says, and how it stands to it."""
    label, form = _label(scan, candidate)
    if not label:
        yield "label:none"
        return
    field, said = candidate.field, scan.said(label[-_LABEL_LENGTH:])
    prefix = "above" if form == "above" and candidate.method != "label" else "label"
    if mention := said.labels.get(field):
        candidate.label = label
        yield from (f"{prefix}:matches", f"{prefix}:{mention.role}", f"{prefix}:{mention.fit}", f"label-form:{form}")
        yield from steps(f"{prefix}:other-words", len(said.words) - mention.end + mention.start, (1, 2, 4))
        if mention.fit is PhrasePlace.WHOLE and form not in ("link", "above", "inline"):
            yield "label:plain"
        if (
            any(other.fit is PhrasePlace.WHOLE for other in said.labels.values())
            and mention.fit is not PhrasePlace.WHOLE
        ):
            yield f"{prefix}:other-field"
    elif said.labels:
        yield f"{prefix}:other-field"
    elif form in ("colon", "cell"):
        yield "label:unknown"
    if field in said.counters:
        yield f"{prefix}:counter"
    if field.value_type in _WORDED and said.words:
        yield from (f"before:{word}" for word in {said.words[0], said.words[-1]} if word.isalpha())


def _label(scan: Scan, candidate: Candidate) -> tuple[str, str]:
    layout, label, start = scan.layout, candidate.label, candidate.start
    if candidate.method == "column":
        return label, "column"
    at = scan.neighbour(start - 1, -1)
    if at is None or (
        label and not label.endswith(scan.texts[at].rstrip(":： ")[-20:] + label[-1] * (label[-1] == ":"))
    ):
        return label, "colon" if label.endswith(COLONS) else "inline"
    is_value = scan.texts[at][0].isdigit() or ": " in scan.texts[at] or "line:after-another" in candidate.features
    if not label and (len(scan.texts[at]) > _LABEL_LENGTH or is_value):
        return "", ""
    label, opener = label or scan.texts[at], layout.opener(at)
    if label.endswith(COLONS) or scan.texts[at + 1].startswith(COLONS):
        return label, "colon"
    if layout.parents[at].link not in (None, layout.parents[start].link):
        return label, "link"
    if LINE not in layout.gaps[at + 1 : start + 1]:
        return label, "inline" if layout.parents[at] is layout.parents[start] else "beside"
    tags = {box.tag for box in layout.parents[at].outwards() if box.start >= at - 1 and box.end <= start}
    if not tags.isdisjoint((*CELLS, "dt")):
        return label, "cell"
    if scan.heading(at):
        return label, "heading"
    if opener.start == at and opener.end >= candidate.end:
        return label, "opens-element"
    return ("", "") if layout.gaps[at] < LINE and not candidate.label else (label, "above")


def after_features(scan: Scan, candidate: Candidate) -> Iterator[str]:
    """What the text after a candidate says, as in "320 pages" or "£8 excl. VAT"."""
    text, prefix = candidate.after, "after"
    if not text and (at := scan.neighbour(candidate.end, 1)) is not None:
        text = scan.texts[at]
        if LINE in scan.layout.gaps[candidate.end : at + 1]:
            prefix = "closes" if scan.layout.holder(candidate.start, at + 1).end == at + 1 else "below"
    said = scan.said(text[:_LABEL_LENGTH])
    if text.endswith(COLONS):
        yield "after:next-label"
    elif mention := said.labels.get(candidate.field):
        yield f"{prefix}:{'matches' if mention.start == 0 else 'mentions'}"
    elif said.labels:
        yield f"{prefix}:other-field"
    if candidate.field in said.counters and not text.endswith(COLONS):
        yield f"{prefix}:counter" + "-first" * (
            said.counters[candidate.field] in (PhrasePlace.WHOLE, PhrasePlace.START)
        )


def element_features(scan: Scan, field: Field, box: Box, anchor: int) -> Iterator[str]:
    """The tag, the class names of the elements close around it, and the zones that it lies in."""
    yield f"tag:{box.tag}"
    if box.link:
        yield "in-link"
    size = box.end - box.start
    for level, each in zip(range(_LEVELS), box.outwards(), strict=False):
        if each.end - each.start > 2 * size + 8:
            break
        if names := scan.class_names.get(each):
            yield from _class_features(field, names, "class" if not level or each.end - each.start == size else "outer")
    yield from (f"zone:{zone}" for zone in scan.zones(box, anchor))


def _class_features(field: Field, names: ClassNames, prefix: str) -> tuple[str, ...]:
    if (field, prefix) not in names.features:
        names.features[field, prefix] = tuple(_read_class_names(field, names.said, prefix))
    return names.features[field, prefix]


def _read_class_names(field: Field, said: Said, prefix: str) -> Iterator[str]:
    if mention := said.labels.get(field):
        yield f"{prefix}:{'head-word' if mention.role is PhraseRole.HEAD_WORD else 'matches'}"
    elif any(each.value_type is not ValueType.NAME for each in said.labels):
        yield f"{prefix}:other-field"
    if field in said.counters:
        yield f"{prefix}:counter"
    if PhraseRole.KIND in said.roles:
        yield f"{prefix}:kind"
    yield from (f"word:{word}" for word in said.words[:12] if len(word) > 2 and word.isalpha())


def markup_features(candidate: Candidate, stated: list[Candidate]) -> Iterator[str]:
    """Which kinds of markup state the same value, and which state another."""
    for each in stated:
        verb = "agrees" if each.key == candidate.key else "differs"
        if each is not candidate:
            yield f"markup:{verb}"
        yield from (f"{verb}:{kind}" for kind in _STATEMENTS if f"markup:{kind}" in each.features)


def line_features(scan: Scan, candidate: Candidate) -> Iterator[str]:
    """How much else is on a candidate's line: a value stands nearly alone, and a mention in prose does not."""
    layout = scan.layout
    start, end = layout.line_start(candidate.start, 12), layout.line_end(candidate.end - 1, 12)
    yield from steps("line-rest", scan.length(start, end) - len(candidate.text), (3, 20, 60, SHORT))
    if heading := scan.heading(candidate.start):
        yield "in-heading"
        yield f"in-{heading.tag}"
