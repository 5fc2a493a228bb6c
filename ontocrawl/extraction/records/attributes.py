"""Values found by the attributes of their elements: microdata, RDFa, class names and the targets of links."""

from urllib.parse import parse_qsl, unquote

from turbohtml import Element

from ontocrawl.extraction.records.clues import Clue
from ontocrawl.extraction.records.layout import LINE, tidy
from ontocrawl.extraction.records.phrases import words
from ontocrawl.extraction.records.scan import MOST_RUNS, Scan
from ontocrawl.extraction.records.wording import NAMED
from ontocrawl.ontology.names import local_name
from ontocrawl.ontology.shape import Field, ValueType

_SCOPE = "[itemscope], [typeof]"
_NAME = "[itemprop~=name], [property~=name], [property$=':name']"
_MOST_LINK_RUNS = 3


def sight_items(scan: Scan) -> str:
    """Microdata, RDFa and COinS. Returns the currency that they declare."""
    markup, root, currency = scan.kit.markup, scan.layout.root.element, ""
    if (scope := root.closest(_SCOPE)) and (clue := markup.type_clue(_types(scope))) and scan.layout.texts:
        scan.marks.append((0, clue))
    for element in root.select("[itemprop], [property], [itemtype], [typeof], .Z3988"):
        if (at := _position(scan, element)) is None:
            continue
        if clue := markup.type_clue(_types(element)):
            scan.marks.append((at, clue))
        if element.has_class("Z3988"):
            _sight_citation(scan, element, at)
        for name in (element.attr("itemprop") or element.attr("property") or "").split():
            field = markup.field(local_name(name))
            if field and field.value_type is ValueType.CURRENCY:
                currency = currency or element.attr("content") or element.text
            elif field and _is_in_open_scope(scan, element):
                _sight_property(scan, field, element, at)
    return currency


def _types(element: Element) -> list[str]:
    return (element.attr("itemtype") or element.attr("typeof") or "").split()


def _position(scan: Scan, element: Element) -> int | None:
    """An element without text, such as `meta`, stands at the start of the nearest one that has some."""
    boxes = scan.layout.box_of
    while element not in boxes and isinstance(element.parent, Element):
        element = element.parent
    return boxes[element].start if scan.layout.texts else None


def _is_in_open_scope(scan: Scan, element: Element) -> bool:
    """The author of a review and the name of a breadcrumb are not the record's."""
    scope = element.parent.closest(_SCOPE) if isinstance(element.parent, Element) else None
    return scope is None or not _types(scope) or scan.kit.markup.may_describe(_types(scope))


def _sight_property(scan: Scan, field: Field, element: Element, at: int) -> None:
    method = Clue.MICRODATA if element.attr("itemprop") else Clue.RDFA
    if field.value_type in NAMED:
        element = element.select_one(_NAME) or element
    start, end = scan.layout.span(element)
    stated = element.attr("content") or element.attr("datetime")
    if not stated and element.tag == "link":
        stated = local_name(element.attr("href") or "")
    if stated:
        scan.read(field, tidy(stated), method, *((start, end) if start < end else (at, at + 1)))
    elif field is scan.wording.name_field and start < end:
        scan.marked_names[scan.layout.box_of[element]] = method
    elif 0 < end - start <= MOST_RUNS:
        scan.claim(field, method, start, end)
        if field.value_type is ValueType.ORGANIZATION:
            _take_label(scan, field, start, end)


def _take_label(scan: Scan, field: Field, start: int, end: int) -> None:
    """Markup says which part of a labelled imprint is the name, where no punctuation parts it from the place."""
    for marked in scan.within(field, start, end)[:1]:
        for place in (each for each in scan.within(field, max(0, start - 2), start) if each.end > start):
            marked.clues |= place.clues
            place.clues.add(Clue.OTHER_FIELD)


def _sight_citation(scan: Scan, element: Element, at: int) -> None:
    """Library catalogues describe each record to reference managers in an OpenURL."""
    for name, value in parse_qsl(element.attr("title") or ""):
        field = scan.kit.markup.field(name.removeprefix("rft.")) if name.startswith("rft.") else None
        if name in ("rft_val_fmt", "rft.genre") and (clue := scan.kit.markup.type_clue([value])):
            scan.marks.append((at, clue))
        elif field and field in scan.wording.fields:
            scan.read(field, tidy(value), Clue.META_RECORD, at, at + 1)


def sight_class_names(scan: Scan) -> None:
    for box, hint in scan.hints:
        start, end = box.start, box.end
        if end - start > MOST_RUNS // 2:
            continue
        for field in hint.fields:
            if scan.within(field, start, end) or (len(hint.fields) == 1 and _may_be_value(scan, field, start, end)):
                scan.claim(field, Clue.CLASS_NAME, start, end)
        for field in hint.against:
            if field is not scan.wording.name_field and scan.agrees(field, start, end):
                scan.claim(field, Clue.COUNTER_KEYWORD, start, end)


def _may_be_value(scan: Scan, field: Field, start: int, end: int) -> bool:
    """Whether all of an element's text could be a value that nothing but its class points to."""
    layout, kind = scan.layout, field.value_type
    if kind is ValueType.NAME or (kind is ValueType.INTEGER and layout.texts[start].count(" ") > 1):
        return False
    if field.known_values and end - start > 1 + (start in scan.labels):
        return False
    if kind is ValueType.MONEY and layout.texts[start].rstrip(".,").isdigit() and _adjoins_fragment(scan, start, end):
        return False
    return field.is_list or start in scan.labels or layout.line_end(start, MOST_RUNS) >= end


def _adjoins_fragment(scan: Scan, start: int, end: int) -> bool:
    """Then the element holds only the whole units of an amount, or only the cents."""
    beside = (scan.readings.get(at) for at, gap in ((start - 1, start), (end, end)) if scan.layout.gaps[gap] < LINE)
    return any(reading and reading.is_fragment and not reading.spots for reading in beside)


def sight_links(scan: Scan) -> None:
    """A link to `/author/...` or `?publisher=...` has that value for its text."""
    layout, routes = scan.layout, scan.kit.hints.routes
    for link in layout.tagged({"a"}):
        start, end = link.start, link.end
        if end - start > _MOST_LINK_RUNS or scan.is_phrase(start):
            continue
        for field in routes(url := link.element.attr("href") or ""):
            # A search's links to other things carry its parameters along.
            is_own = url.count("&") < 2 or any(word in unquote(url).lower() for word in words(layout.texts[start])[:2])
            if is_own and layout.line_end(start, _MOST_LINK_RUNS) >= end:
                scan.claim(field, Clue.LINK_TARGET, start, end)
