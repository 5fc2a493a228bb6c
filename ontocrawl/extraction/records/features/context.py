"""Features of what surrounds any candidate: its label, the words after it, its class names and its part of the page.

Each function adds to the candidate's own features.
"""

from collections.abc import Iterator

from ontocrawl.extraction.dom import CELLS, LINE, Box
from ontocrawl.extraction.records.features import steps
from ontocrawl.extraction.records.model import Candidate
from ontocrawl.extraction.records.scan import COLONS, SHORT, Scan
from ontocrawl.extraction.records.terms import PhrasePlace, PhraseRole, Said
from ontocrawl.ontology.shape import Field, ValueType

_LABEL_LENGTH = 60
_LEVELS = 4
_CLOSE = 10
_OF_BYLINE = (ValueType.PERSON, ValueType.DATE)


def add_label(scan: Scan, candidate: Candidate) -> None:
    """What the text before a candidate says, and how it stands to it."""
    label, form = _label(scan, candidate)
    found, field = candidate.features, candidate.field
    if not label:
        found.add("label:none")
        return
    said = scan.said(label[-_LABEL_LENGTH:])
    mention = said.labels.get(field)
    if mention:
        candidate.label = label
    if form == "above" and candidate.method != "label":
        found.add("above:matches" if mention else "label:none")
        return
    if mention:
        found.update(("label:matches", f"label:{mention.role}", f"label:{mention.fit}", f"label-form:{form}"))
        found.update(steps("label:other-words", len(said.words) - mention.end + mention.start, (2, 4)))
        if PhraseRole.KIND in said.roles and field.value_type is ValueType.PERSON:
            found.add("label:of-kind")  # "A novel by"
        if mention.fit is not PhrasePlace.WHOLE:
            if any(other.fit is PhrasePlace.WHOLE for other in said.labels.values()):
                found.add("label:other-field")
        elif form not in ("link", "above", "inline"):
            found.add("label:plain")
    elif field.value_type is ValueType.DATE and _is_byline(said):
        found.add("label:byline")
    elif any(other.fit is not PhrasePlace.WITHIN for other in said.labels.values()):
        found.add("label:other-field")
    elif form in ("colon", "cell"):
        found.add("label:unknown")
    if field in said.counters and (mention or form != "link"):
        found.add("label:counter")


def _is_byline(said: Said) -> bool:
    """True for "By Jane Austen", whose label has its value already."""
    return any(
        field.value_type is ValueType.PERSON and each.fit is PhrasePlace.START for field, each in said.labels.items()
    )


def _label(scan: Scan, candidate: Candidate) -> tuple[str, str]:
    layout, label, start = scan.layout, candidate.label, candidate.start
    if candidate.method == "column":
        return label, "column"
    at = scan.neighbour(start - 1, -1)
    text = "" if at is None else scan.texts[at]
    if at is None or (label and not label.endswith(text.rstrip(":： ")[-20:] + ":" * (label[-1] == ":"))):
        return label, "colon" if label.endswith(COLONS) else "inline"
    is_value = text[0].isdigit() or ": " in text or "after-another" in candidate.features
    is_value = is_value or (candidate.field.value_type is ValueType.MONEY and bool(scan.find(candidate.field, text)))
    if not label and (len(text) > _LABEL_LENGTH or is_value):
        return "", ""
    label, before, own = label or text, layout.parents[at], layout.parents[start]
    if label.endswith(COLONS) or scan.texts[at + 1].startswith(COLONS):
        return label, "colon"
    if before.link is not None and before.link is not own.link:
        return label, "link"
    if LINE not in layout.gaps[at + 1 : start + 1]:
        return label, "inline" if before is own else "beside"
    box: Box | None = before
    while box and box.start >= at - 1 and box.end <= start:
        if box.tag in CELLS or box.tag == "dt":
            return label, "cell"
        box = box.parent
    if scan.heading(at) or (box and box.start == at and box.end >= candidate.end):
        return label, "heading"
    return ("", "") if layout.gaps[at] < LINE and not candidate.label else (label, "above")


def add_after(scan: Scan, candidate: Candidate) -> None:
    """What the text after a candidate says, as in "320 pages" or "£8 excl. VAT"."""
    text, is_below = candidate.after, False
    if not text and (at := scan.neighbour(candidate.end, 1)) is not None:
        text, is_below = scan.texts[at], LINE in scan.layout.gaps[candidate.end : at + 1]
        if is_below and not text.endswith(COLONS) and scan.layout.holder(candidate.start, at + 1).end > at + 1:
            return
    said = scan.said(text[:_LABEL_LENGTH])
    if text.endswith(COLONS):
        candidate.features.add("after:next-label")
        return
    if (mention := said.labels.get(candidate.field)) and not mention.start:
        candidate.features.add("below:matches" if is_below else "after:matches")
    if said.counters.get(candidate.field) in (PhrasePlace.WHOLE, PhrasePlace.START):
        candidate.features.add("below:counter" if is_below else "after:counter")


def add_element(scan: Scan, candidate: Candidate, box: Box, anchor: int) -> None:
    """The class names of the elements close around it, and the zones that it lies in apart from the `anchor` node."""
    found, field, size = candidate.features, candidate.field, box.end - box.start
    if box.link:
        found.add("in-link")
    each: Box | None = box
    for _ in range(_LEVELS):
        if not each or each.end - each.start > 2 * size + 8:
            break
        if names := scan.class_names.get(each):
            key = field, "class" if each.end - each.start == size else "outer"
            if key not in names.features:
                names.features[key] = tuple(_read_class_names(names.said, *key))
            found.update(names.features[key])
        each = each.parent
    for zone in scan.zones(box, anchor):
        # A byline is often in an element named for the buttons or the count of comments beside it.
        is_byline = anchor >= 0 and 0 < candidate.start - anchor <= _CLOSE and field.value_type in _OF_BYLINE
        found.add("byline-in-zone" if is_byline and zone in ("aside", "comment") else f"zone:{zone}")


def _read_class_names(said: Said, field: Field, prefix: str) -> Iterator[str]:
    if mention := said.labels.get(field):
        yield f"{prefix}:{'head-word' if mention.role is PhraseRole.HEAD_WORD else 'matches'}"
    elif prefix == "class" and any(each.value_type is not ValueType.NAME for each in said.labels):
        yield "class:other-field"
    if field in said.counters:
        yield f"{prefix}:counter"
    if PhraseRole.KIND in said.roles and field.value_type is ValueType.NAME and prefix == "class":
        yield "class:kind-name" if "name" in said.words and mention else "class:kind"


def add_markup(candidate: Candidate, stated: list[Candidate]) -> None:
    """Whether markup states the same value, or declares another."""
    for each in stated:
        if each.key != candidate.key:
            if "markup:typed" in each.features:
                candidate.features.add("markup:differs")
        elif each is not candidate:
            candidate.features.add("markup:agrees")


def add_line(scan: Scan, candidate: Candidate, name: Candidate | None = None) -> None:
    """How much is on a candidate's line besides the name: a value stands nearly alone, unlike a mention in prose."""
    start, end = scan.layout.line_start(candidate.start, 12), scan.layout.line_end(candidate.end - 1, 12)
    if candidate.label.endswith("(") and scan.texts[candidate.end - 1].endswith(f"{candidate.text})"):
        return  # Brackets at the end of a text set it apart from that text.
    if name and start < name.end <= candidate.start:
        start = name.end
    candidate.features.update(steps("line-rest", scan.length(start, end) - len(candidate.text), (20, 60, SHORT)))
