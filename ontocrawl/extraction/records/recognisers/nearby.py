"""Values that only their place beside a record's name points to: a byline, a maker, a picture."""

from collections.abc import Iterator

from ontocrawl.extraction.dom import LINE, Box
from ontocrawl.extraction.records.model import Candidate, Region
from ontocrawl.extraction.records.scan import NAMED_TYPES, SHORT, Scan, has_words
from ontocrawl.extraction.records.scorer import is_text_class
from ontocrawl.ontology.shape import Field, ValueType

_BEFORE, _AFTER = 5, 14
"""How many text nodes on each side of the name are tried."""
_LIST_NODES = 30
_BYLINE_WORDS = 10
_MOST_IMAGES = 8
_SOURCES = ("data-src", "data-lazy-src", "data-original", "src")


def beside_name(scan: Scan, region: Region, name: Candidate) -> Iterator[Candidate | None]:
    if scan.terms.makers and any(map(str.isdigit, name.text)):
        opening = next((word for word in name.text.split()[:-1][:2] if word.isalpha()), "")
        # Before a model number, the first word is a camera's maker. For just any product it may well be "Desk".
        if opening in scan.texts[region.start : region.end] or (region.is_main and not scan.terms.is_broad):
            yield from (scan.candidate(field, 0, 0, "name-opening", opening) for field in scan.terms.makers)
    # What stands beside a headline is its author or its section, and never its publisher.
    named_types = (ValueType.PERSON,) if is_text_class(scan.shape) else NAMED_TYPES
    for field in scan.fields:
        if name.box and field.value_type in named_types and scan.terms.takes_unlabelled(field):
            yield from _named_things(scan, field, region, name)
        elif field.value_type is ValueType.IMAGE and scan.terms.takes_unlabelled(field):
            yield from _images(scan, field, region, name)


def implied(scan: Scan, region: Region) -> Iterator[Candidate]:
    """The option that a price implies, such as being in stock."""
    if region.is_main and any(each.field.value_type is ValueType.MONEY for each in region.candidates):
        for field in scan.terms.fields:
            for option in (each.name for each in field.options if each.name in scan.terms.implied_by_price):
                yield Candidate(field, (option,), option, "implied", features={"by:implied"})


def _named_things(scan: Scan, field: Field, region: Region, name: Candidate) -> Iterator[Candidate | None]:
    layout, looks_like = scan.layout, scan.readers[field].looks_like
    before = range(max(region.start, name.start - _BEFORE), name.start)
    for at in (*before, *range(name.end, min(region.end, name.end + _AFTER))):
        text = scan.texts[at]
        if len(text) > (4 * SHORT if text.count(",") > 5 else SHORT) or not has_words(text):
            continue
        is_echoed = text in scan.title_parts or name.text.startswith(f"{text} ")
        is_person = field.value_type is ValueType.PERSON
        is_person = is_person and (text.count(" ") < _BYLINE_WORDS or text.count(",") > 1)
        if text[0].islower() or text[0].isdigit() or not (is_person or is_echoed or looks_like(text)):
            continue
        candidate = scan.candidate(field, at, at + 1, "place")
        if not candidate or str(candidate.values[0]) not in text:
            continue
        if not is_person or layout.parents[at].link or looks_like(str(candidate.values[0])):
            yield candidate
            end = layout.line_end(at, _LIST_NODES)
            if field.is_list and layout.gaps[at] == LINE and end > at + 1:
                yield scan.candidate(field, at, end, "place")


def _images(scan: Scan, field: Field, region: Region, name: Candidate) -> Iterator[Candidate | None]:
    images = [box for box in scan.layout.widgets if box.tag == "img" and _lies_in(box, region)]
    for box in sorted(images, key=lambda box: abs(box.start - name.start))[:_MOST_IMAGES]:
        sources = (box.element.attr(each) or "" for each in _SOURCES)
        source = next((each for each in sources if each and not each.startswith("data:")), "")
        if candidate := scan.candidate(field, box.start, box.start, "image", source):
            candidate.box = box
            yield candidate


def _lies_in(image: Box, region: Region) -> bool:
    if not region.start <= image.start <= region.end:
        return False
    return region.is_main or any(box is region.box for box in image.outwards())
