"""Records that a page states out of sight: in JSON-LD, in the state of its scripts, and in meta tags."""

import html
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from turbohtml import Document

from ontocrawl.observe.records.attributes import may_describe, type_clue
from ontocrawl.observe.records.clues import Clue, Region, Sighting
from ontocrawl.observe.records.layout import tidy
from ontocrawl.observe.records.phrases import words
from ontocrawl.observe.records.scan import Scan
from ontocrawl.observe.records.wording import Role, key
from ontocrawl.ontology.names import local_name
from ontocrawl.ontology.shape import Field, ValueType

Json = dict[str, Any]

MOST_OBJECTS = 20_000
MOST_PARTS = 30
_NESTING = 4
_ASSIGNMENT = re.compile(r'[=(]\s*(?=\[?\s*\{\s*")')
_MOST_ASSIGNMENTS = 20
_REFERENCES = ("@id", "__ref")
_PREFIX = re.compile(r"[:._]")
# Real pages have raw line breaks inside their strings.
_DECODER = json.JSONDecoder(strict=False, parse_float=str, parse_int=str)


@dataclass(slots=True)
class Embedded:
    items: list[Region] = field(default_factory=list)
    tags: Region = field(default_factory=lambda: Region(set()))
    """What the meta tags and the declared types say of the page itself."""
    currency: str = ""
    site_name: str = ""


class EmbeddedReader:
    def __init__(self, scan: Scan) -> None:
        self._scan = scan
        self._wording = scan.wording
        self._found = Embedded()
        self._by_id: dict[str, Json] = {}

    def read(self, document: Document) -> Embedded:
        for script in document.iter_elements("script"):
            if "ld+json" in (script.attr("type") or "").lower():
                self._read_data(list(_decoded(script.text, whole=True)), Clue.JSON_LD)
            elif self._wording.state_sign.search(text := script.text):
                self._read_data(list(_decoded(text, whole=text.lstrip()[:1] in "{[")), Clue.SCRIPT_STATE)
        self._read_tags(document)
        return self._found

    def _read_data(self, roots: list[Any], method: Clue) -> None:
        for node in islice(_objects(roots), MOST_OBJECTS):
            if isinstance(identifier := node.get("@id"), str) and len(node) > 1:
                self._by_id[identifier] = node
            if method is Clue.SCRIPT_STATE and "__typename" not in node:
                self._by_id |= {name: value for name, value in node.items() if isinstance(value, dict) and ":" in name}
        stack = roots[::-1]
        for _ in range(MOST_OBJECTS):
            if not stack:
                return
            node = stack.pop()
            if isinstance(node, list):
                stack += [each for each in node[::-1] if isinstance(each, dict | list)]
            elif isinstance(node, dict) and not self._read_item(node, method):
                stack += [value for value in reversed(node.values()) if isinstance(value, dict | list)]

    def _read_item(self, node: Json, method: Clue) -> bool:
        types = _texts(node.get("@type") or node.get("__typename"))
        clue = type_clue(self._wording, types)
        if clue is Clue.OTHER_TYPE and method is Clue.JSON_LD:
            self._found.tags.clues.add(clue)
        name_field = self._wording.shape.name_field
        if method is Clue.JSON_LD and not may_describe(self._wording, types):
            return False
        if not any(self._wording.keys.get(key(name)) is name_field for name in node):
            return False
        sightings = list(self._sightings(node, method, 0))
        telling = {each.field for each in sightings if each.field in self._wording.telling}
        if not any(each.field is name_field for each in sightings) or (method is Clue.SCRIPT_STATE and not telling):
            return False
        link = next(iter(_texts(node.get("url"))), "")
        self._found.items.append(Region({clue} if clue else set(), sightings, link=link))
        return True

    def _sightings(self, node: Json, method: Clue, depth: int) -> Iterator[Sighting]:
        """The node's own values, then those of its offers and other parts."""
        fields = {name: self._wording.keys.get(key(name)) for name in node}
        stated = (text for name, each in fields.items() if _is_currency(each) for text in _texts(node[name]))
        currency = self._scan.values.money.declared(next(stated, ""))
        self._found.currency = self._found.currency or currency
        if depth and isinstance(node.get("name"), str) and "value" in node:
            claims = self._scan.reader.claims(node["name"], self._scan.locale.language)
            fields = {"value": each for each, clue in claims if clue in (Clue.LABEL, Clue.KEYWORD)}
        for name, each in fields.items():
            own = each and not _is_currency(each) and not (depth and each.value_type is ValueType.NAME)
            if each and own and (sighting := self._sighting(each, self._value(each, node[name]), method)):
                sighting.currency = currency or sighting.currency
                yield sighting
        for name, value in node.items() if depth < _NESTING else ():
            if isinstance(value, dict | list) and key(name) in self._wording.parts:
                for part in (value if isinstance(value, list) else [value])[:MOST_PARTS]:
                    if isinstance(part := self._resolved(part), dict) and not self._is_aside(part):
                        yield from self._sightings(part, method, depth + 1)

    def _is_aside(self, part: Json) -> bool:
        """A price specification may be that of a list price."""
        kind = " ".join(_texts(part.get("priceType")))
        return bool(kind) and (hint := self._wording.hint(local_name(kind))) is not None and bool(hint.against)

    def _value(self, of: Field, value: Any) -> str:
        texts = []
        for each in map(self._resolved, value[:MOST_PARTS] if isinstance(value, list) else [value]):
            if isinstance(each, dict):
                each = next((each[name] for name in self._wording.value_keys if name in each), None)
            texts += _texts(each)[:1]
        if of.value_type is ValueType.TEXT:
            texts = [local_name(text) if "schema.org/" in text else text for text in texts]
        if of.value_type is ValueType.PERSON:
            return "\n".join(texts)
        return "\n".join(texts) if of.is_list or of.value_type is ValueType.ISBN else next(iter(texts), "")

    def _resolved(self, value: Any) -> Any:
        references = [value.get(name) for name in _REFERENCES] if isinstance(value, dict) else []
        return next((self._by_id[each] for each in references if isinstance(each, str) and each in self._by_id), value)

    def _sighting(self, of: Field, text: str, method: Clue) -> Sighting | None:
        parsed = self._scan.values.parse(of, text, self._scan.locale)
        if not parsed or not parsed.values:
            return None
        clues = {method} if parsed.values[0] else {method, Clue.ZERO}
        return Sighting(of, parsed.values, text.replace("\n", "; "), clues, currency=parsed.currency)

    def _read_tags(self, document: Document) -> None:
        stated: dict[tuple[str, Field], list[str]] = {}
        describing = set(self._wording.citation_prefixes)
        for meta in document.iter_elements("meta"):
            name = (meta.attr("property") or meta.attr("name") or "").lower()
            content = tidy(meta.attr("content") or "")
            prefix, *rest = _PREFIX.split(name, maxsplit=1)
            if (
                not rest
                or not content
                or not (prefix in self._wording.tag_prefixes or prefix.removesuffix("s") in self._wording.types)
            ):
                continue
            if self._read_page_tag(key(rest[0]), content):
                describing.add(prefix)
            elif of := self._wording.keys.get(key(rest[0])) or self._wording.keys.get(
                key(rest[0].removesuffix(":amount"))
            ):
                stated.setdefault((prefix, of), []).append(content)
            elif prefix in self._wording.citation_prefixes and Role.FOREIGN in self._wording.roles(words(rest[0])):
                self._found.tags.clues.add(Clue.OTHER_TYPE)
        describing |= {prefix for prefix, of in stated if of.value_type in (ValueType.ISBN, ValueType.MONEY)}
        for (prefix, of), texts in stated.items():
            # A name in OpenGraph is written for sharing, and often has the author or the shop in it.
            firm = prefix in describing and (of.value_type is not ValueType.NAME or prefix != "og")
            if _is_currency(of):
                self._found.currency = self._found.currency or self._scan.values.money.declared(texts[0])
            elif sighting := self._sighting(of, self._value(of, texts), Clue.META_RECORD if firm else Clue.META):
                self._found.tags.sightings.append(sighting)

    def _read_page_tag(self, name: str, content: str) -> bool:
        """Whether the tag says that those with its prefix describe a thing of the shape's class."""
        if name == "sitename":
            self._found.site_name = content
        clue = type_clue(self._wording, _PREFIX.split(content)) if name == "type" else None
        if clue:
            self._found.tags.clues.add(clue)
        return clue is Clue.DECLARED_TYPE


def _is_currency(of: Field | None) -> bool:
    return of is not None and of.value_type is ValueType.CURRENCY


def _decoded(script: str, *, whole: bool) -> Iterator[Any]:
    """The JSON that a script is, or that it assigns. Each is read alone, so that a bad one loses no other."""
    opening = re.search(r"[\[{]", script) if whole else None
    starts = (
        [opening.start()]
        if opening
        else [each.end() for each in islice(_ASSIGNMENT.finditer(script), _MOST_ASSIGNMENTS)]
    )
    end = 0
    for start in starts:
        if start >= end:
            try:
                value, end = _DECODER.raw_decode(script, start)
            except (ValueError, RecursionError):
                continue
            yield value


def _objects(roots: list[Any]) -> Iterator[Json]:
    stack = list(roots)
    while stack:
        node = stack.pop()
        if isinstance(node, dict):
            yield node
            stack += node.values()
        elif isinstance(node, list):
            stack += node


def _texts(value: Any) -> list[str]:
    values = value if isinstance(value, list) else [value]
    return [text for each in values if isinstance(each, str) and (text := tidy(html.unescape(each)))]
