"""Records that a page states out of sight, in JSON-LD or in the state of its scripts."""

import html
import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from turbohtml import Document, Element

from ontocrawl.extraction.records.clues import Clue, Region, Sighting
from ontocrawl.extraction.records.layout import tidy
from ontocrawl.extraction.records.markup import key
from ontocrawl.extraction.records.scan import Scan
from ontocrawl.ontology.names import local_name
from ontocrawl.ontology.shape import Field, ValueType

Json = dict[str, Any]

MOST_OBJECTS = 20_000
_MOST_PARTS = 30
_MOST_PARTS_IN_ALL = 200
_MOST_ASSIGNMENTS = 20
_ASSIGNMENT = re.compile(r'[=(]\s*+(?=\[?\s*+\{\s*+")')
_OPENING = re.compile(r"[\[{]")
_REFERENCES = ("@id", "__ref")
# Real pages have raw line breaks inside their strings. Numbers stay text, so that no price passes through a float.
_DECODER = json.JSONDecoder(strict=False, parse_float=str, parse_int=str)


def stated(scan: Scan, field: Field, texts: list[str], method: Clue) -> Sighting | None:
    """The value that markup gives a field, as one text or as several."""
    if field.value_type is ValueType.TEXT:
        texts = [local_name(text) if "schema.org/" in text else text for text in texts]
    texts = texts if field.is_list or field.value_type is ValueType.ISBN else texts[:1]
    parsed = scan.parse(field, "\n".join(texts))
    if not parsed or not parsed.values:
        return None
    clues = {method} if parsed.values[0] else {method, Clue.ZERO}
    return Sighting(field, parsed.values, "; ".join(texts), clues, currency=parsed.currency)


def is_linked_data(script: Element) -> bool:
    return "ld+json" in (script.attr("type") or "").lower()


class Embedded:
    def __init__(self, scan: Scan, document: Document) -> None:
        self._scan = scan
        self._markup = scan.kit.markup
        self._by_id: dict[str, Json] = {}
        self.items: list[Region] = []
        self.page_clues: set[Clue] = set()
        self.currency = ""
        for script in document.iter_elements("script"):
            if not (text := script.text):
                continue
            if is_linked_data(script):
                self._read(list(_decoded(text, whole=True)), Clue.JSON_LD)
            elif self._markup.state_sign.search(text):
                self._read(list(_decoded(text, whole=text.lstrip()[0] in "{[")), Clue.SCRIPT_STATE)

    def _read(self, roots: list[Any], method: Clue) -> None:
        for node in islice(_objects(roots, set()), MOST_OBJECTS):
            if isinstance(identifier := node.get("@id"), str) and len(node) > 1:
                self._by_id[identifier] = node
            # A normalised cache keeps each object under a key such as "Author:17".
            self._by_id.update((name, value) for name, value in node.items() if ":" in name and isinstance(value, dict))
        read: set[int] = set()
        for node in islice(_objects(roots, read), MOST_OBJECTS):
            if item := self._item(node, method):
                self.items.append(item)
                read.add(id(node))

    def _item(self, node: Json, method: Clue) -> Region | None:
        wording = self._scan.wording
        types = _texts(node.get("@type") or node.get("__typename"))
        clue = self._markup.type_clue(types)
        if method is Clue.JSON_LD and not self._markup.may_describe(types):
            self.page_clues |= {clue} if clue else set()
            return None
        if not any(self._markup.field(name) is wording.name_field for name in node):
            return None
        sightings = [each for part in self._parts(node) for each in self._sightings(part, method, part is node)]
        fields = {each.field for each in sightings}
        if wording.name_field not in fields or (method is Clue.SCRIPT_STATE and fields.isdisjoint(wording.telling)):
            return None
        return Region({clue} if clue else set(), sightings, link=next(iter(_texts(node.get("url"))), ""))

    def _parts(self, node: Json) -> list[Json]:
        """The node, then its offers and whatever else goes on describing it."""
        parts = [node]
        for part in parts:
            for name, value in part.items() if len(parts) < _MOST_PARTS_IN_ALL else ():
                inner = map(self._resolved, _listed(value)) if key(name) in self._markup.parts else ()
                parts += [each for each in inner if isinstance(each, dict) and not self._is_former_price(each)]
        return parts

    def _is_former_price(self, part: Json) -> bool:
        hints = (self._scan.kit.hints.of[local_name(kind)] for kind in _texts(part.get("priceType")))
        return any(hint and hint.against for hint in hints)

    def _sightings(self, node: Json, method: Clue, is_top: bool) -> Iterator[Sighting]:
        scan = self._scan
        fields = [(name, field) for name in node if (field := self._markup.field(name))]
        codes = (
            text for name, field in fields if field.value_type is ValueType.CURRENCY for text in _texts(node[name])
        )
        currency = scan.kit.values.money.declared(next(codes, ""))
        self.currency = self.currency or currency
        if not is_top and "value" in node and (label := _texts(node.get("name"))):
            claims = scan.kit.reader.labeller.claims[label[0], scan.locale.language]
            fields = [("value", field) for field, clue in claims if clue in (Clue.LABEL, Clue.KEYWORD)]
        for name, field in fields:
            is_own = field in scan.wording.fields and (is_top or field is not scan.wording.name_field)
            if is_own and (sighting := stated(scan, field, self._values(node[name]), method)):
                sighting.currency = currency or sighting.currency
                yield sighting

    def _values(self, value: Any) -> list[str]:
        texts = []
        for each in map(self._resolved, _listed(value)):
            if isinstance(each, dict):
                each = next((each[name] for name in self._markup.value_keys if name in each), None)
            texts += _texts(each)[:1]
        return texts

    def _resolved(self, value: Any) -> Any:
        references = [value.get(name) for name in _REFERENCES] if isinstance(value, dict) else []
        return next((self._by_id[each] for each in references if isinstance(each, str) and each in self._by_id), value)


def _decoded(script: str, *, whole: bool) -> Iterator[Any]:
    """The JSON that a script is, or that it assigns. Each is read alone, so that a bad one loses no other."""
    opening = _OPENING.search(script) if whole else None
    assignments = (each.end() for each in islice(_ASSIGNMENT.finditer(script), _MOST_ASSIGNMENTS))
    end = 0
    for start in [opening.start()] if opening else assignments:
        if start >= end:
            try:
                value, end = _DECODER.raw_decode(script, start)
            except (ValueError, RecursionError):
                continue
            yield value


def _objects(roots: list[Any], closed: set[int]) -> Iterator[Json]:
    """Each object in document order, less those inside one that the caller has `closed`."""
    stack = roots[::-1]
    while stack:
        node = stack.pop()
        if isinstance(node, dict):
            yield node
            node = [] if id(node) in closed else list(node.values())
        if isinstance(node, list):
            stack += [each for each in reversed(node) if isinstance(each, dict | list)]


def _listed(value: Any) -> list[Any]:
    return value[:_MOST_PARTS] if isinstance(value, list) else [value]


def _texts(value: Any) -> list[str]:
    return [text for each in _listed(value) if isinstance(each, str) and (text := tidy(html.unescape(each)))]
