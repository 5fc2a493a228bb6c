"""Values found by the attributes of their elements: microdata, RDFa, class names and the targets of links."""

from urllib.parse import parse_qsl, unquote

from turbohtml import Element

from ontocrawl.observe.records.clues import Clue
from ontocrawl.observe.records.layout import LINE, ancestors, tidy
from ontocrawl.observe.records.phrases import words
from ontocrawl.observe.records.scan import MOST_RUNS, Scan
from ontocrawl.observe.records.wording import Wording, key
from ontocrawl.ontology.names import local_name
from ontocrawl.ontology.shape import Field, ValueType

_SCOPE = "[itemscope], [typeof]"
_NAME = "[itemprop~=name], [property~=name], [property$=':name']"
_LINKED = (ValueType.PERSON, ValueType.ORGANIZATION)


def type_clue(wording: Wording, types: list[str]) -> Clue | None:
    """What an item's declared types say: that it is of the shape's class, of another, or nothing."""
    names = {local_name(each).lower() for each in types}
    if names & wording.types:
        return Clue.DECLARED_TYPE
    return Clue.OTHER_TYPE if names & wording.other_types else None


def may_describe(wording: Wording, types: list[str]) -> bool:
    return any(local_name(each).lower() in wording.open_types for each in types)


def sight_items(scan: Scan) -> str:
    """Microdata, RDFa and COinS. Returns the currency that they declare."""
    currency = ""
    scope = scan.layout.root.closest(_SCOPE)
    if scope is not None and (clue := type_clue(scan.wording, _types(scope))):
        scan.marks.append((0, clue))
    for element in scan.layout.root.select("[itemprop], [property], [itemtype], [typeof], .Z3988"):
        if (at := _position(scan, element)) is None:
            continue
        if clue := type_clue(scan.wording, _types(element)):
            scan.marks.append((at, clue))
        if element.has_class("Z3988"):
            _sight_citation(scan, element, at)
        method = Clue.MICRODATA if element.attr("itemprop") else Clue.RDFA
        for name in (element.attr("itemprop") or element.attr("property") or "").split():
            field = scan.wording.keys.get(key(local_name(name)))
            if field and field.value_type is ValueType.CURRENCY:
                currency = currency or element.attr("content") or element.text
            elif field and _in_open_scope(scan.wording, element):
                _sight_property(scan, field, method, element, at)
    return currency


def _types(element: Element) -> list[str]:
    return (element.attr("itemtype") or element.attr("typeof") or "").split()


def _position(scan: Scan, element: Element) -> int | None:
    """An element without text, such as `meta`, stands at the start of the nearest one that has some."""
    spans = (scan.layout.spans.get(each) for each in ancestors(element))
    return next((span[0] for span in spans if span and span[0] < span[1]), None)


def _in_open_scope(wording: Wording, element: Element) -> bool:
    """The author of a review and the name of a breadcrumb are not the record's."""
    scope = element.parent.closest(_SCOPE) if isinstance(element.parent, Element) else None
    return scope is None or not _types(scope) or may_describe(wording, _types(scope))


def _sight_property(scan: Scan, field: Field, method: Clue, element: Element, at: int) -> None:
    if field.value_type in _LINKED:
        element = element.select_one(_NAME) or element
    start, end = scan.layout.span(element)
    stated = element.attr("content") or element.attr("datetime")
    if not stated and element.tag == "link":
        stated = local_name(element.attr("href") or "")
    if stated:
        scan.read(field, tidy(stated), method, *((start, end) if start < end else (at, at + 1)))
    elif field.value_type is ValueType.NAME and start < end:
        scan.marked_names[element] = method
    elif 0 < end - start <= MOST_RUNS:
        scan.claim(field, method, start, end)


def _sight_citation(scan: Scan, element: Element, at: int) -> None:
    """Library catalogues describe each record to reference managers in an OpenURL."""
    for name, value in parse_qsl(element.attr("title") or ""):
        if name in ("rft_val_fmt", "rft.genre") and local_name(value).lower() in scan.wording.types:
            scan.marks.append((at, Clue.DECLARED_TYPE))
        elif (
            name.startswith("rft.") and (field := scan.wording.keys.get(key(name[4:]))) in scan.wording.fields and field
        ):
            scan.read(field, tidy(value), Clue.META_RECORD, at, at + 1)


def sight_class_names(scan: Scan) -> None:
    name_field = scan.wording.shape.name_field
    for element, hint in scan.hints:
        start, end = scan.layout.spans[element]
        if end - start > MOST_RUNS // 2:
            continue
        for field in hint.fields:
            if field.value_type is ValueType.INTEGER and scan.layout.texts[start].count(" ") > 1:
                continue
            if field.value_type is ValueType.MONEY and _is_part_of_amount(scan, start, end):
                continue
            if field is not name_field and (len(hint.fields) == 1 or scan.within(field, start, end)):
                if (
                    scan.within(field, start, end)
                    or field.is_list
                    or scan.layout.line_end(start, MOST_RUNS) >= end
                    or start in scan.labels
                ):
                    scan.claim(field, Clue.CLASS_NAME, start, end)
        for field in hint.against:
            sightings = scan.within(field, start, end)
            for sighting in sightings if len({each.values for each in sightings}) == 1 else ():
                sighting.clues.add(Clue.COUNTER_KEYWORD)


def _is_part_of_amount(scan: Scan, start: int, end: int) -> bool:
    """Whether the element holds only the whole units or only the cents."""
    beside = [at for at, gap in ((start - 1, start), (end, end)) if scan.layout.gaps[gap] < LINE]
    return (
        scan.layout.texts[start].rstrip(".,").isdigit()
        and end - start < 3
        and any(at in scan.readings and scan.readings[at].is_fragment and not scan.readings[at].spots for at in beside)
    )


def sight_links(scan: Scan) -> None:
    """A link to `/author/...` or `?publisher=...` has that value for its text."""
    if not any(field.value_type in _LINKED for field in scan.wording.fields):
        return
    for link in scan.layout.root.iter_elements("a"):
        start, end = scan.layout.span(link)
        if not 0 < end - start <= 3 or (start in scan.readings and scan.readings[start].is_phrase):
            continue
        for field in scan.wording.routes(url := link.attr("href") or ""):
            if url.count("&") > 1 and not any(
                word in unquote(url).lower() for word in words(scan.layout.texts[start])[:2]
            ):
                continue  # A search's links to other things carry its parameters along.
            if end - start == 1 or scan.layout.line_end(start, 3) >= end:
                scan.claim(field, Clue.LINK_TARGET, start, end)
