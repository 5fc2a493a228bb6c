"""JSON as sites really write it, in JSON-LD scripts and in the state of other scripts, read as nodes."""

import html
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from ontocrawl.extraction.markup.budget import Budget
from ontocrawl.extraction.values.node import Item, Node, plain_text
from ontocrawl.ontology.names import local_name

Json = dict[str, Any]

MOST_OBJECTS = 200_000
_MOST_ASSIGNMENTS = 50
"""How many assignments are tried in one script."""
# Real pages have raw line breaks inside their strings. Numbers stay text, so that no price passes through a float.
_DECODER = json.JSONDecoder(strict=False, parse_float=str, parse_int=str, parse_constant=lambda _: None)
_OPENING = re.compile(r"(?<!CDATA)\[\s*+\{|\{")
_ASSIGNED = re.compile(r'(?:^|[=(])\s*+(?=\[?\s*+\{\s*+")')
_STRING_OR_NOISE = re.compile(
    r'("(?:[^"\\]++|\\.)*+"?)|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?|//[^\n]*+|,(?=\s*+[,\]}])', re.S
)
_ESCAPE = re.compile(r'(\\(?:["\\/bfnrt]|u[0-9a-fA-F]{4}))|\\')
_AGENTS = ("Person", "Organization", "Brand")
"""A URL that is the `@id` of one of these refers to it. Any other URL stays an address."""
_NOT_PROPERTIES = frozenset({"@context", "@id", "@type", "@reverse", "__typename", "__ref"})


def decode_linked_data(script: str) -> list[Any]:
    """Each JSON value in a script. Wrappers such as CDATA, comments, and stray commas and backslashes do no harm."""
    text = script if '"' in script else html.unescape(script)
    if not (opening := _OPENING.search(text)):
        return []
    text = text[opening.start() :]
    values, is_whole = _values(text)
    return values if is_whole else _values(_STRING_OR_NOISE.sub(r"\1", _ESCAPE.sub(r"\1", text)))[0]


def _values(text: str) -> tuple[list[Any], bool]:
    """The JSON values that follow one another in a text, and False if a bad one ends them."""
    values: list[Any] = []
    at = 0
    while opening := _OPENING.search(text, at):
        try:
            value, at = _DECODER.raw_decode(text, opening.start())
        except (ValueError, RecursionError):
            return values, False
        values.append(value)
    return values, True


def decode_assignments(script: str) -> Iterator[Any]:
    """The JSON that a script is, or that it assigns or passes on. Each is read alone, so a bad one loses no other."""
    end = 0
    for start in (each.end() for each in islice(_ASSIGNED.finditer(script), _MOST_ASSIGNMENTS)):
        if start >= end:
            try:
                value, end = _DECODER.raw_decode(script, start)
            except (ValueError, RecursionError):
                continue
            yield value


class JsonGraph:
    """JSON values as nodes. Objects with one `@id` are one node, also across scripts, and references lead to it."""

    def __init__(self, values: Iterable[Any], syntax: str, budget: Budget) -> None:
        self._syntax, self._budget = syntax, budget
        self._values = list(values)
        self._nodes: dict[object, Node] = {}
        self._by_id: dict[str, list[Json]] = defaultdict(list)
        self._by_fragment: dict[str, str] = {}
        """Sites write one `@id` both as "#author" and in full."""
        self._reversed: dict[object, list[tuple[str, Json]]] = defaultdict(list)
        self.objects = list(islice(json_objects(self._values), MOST_OBJECTS))
        for each in self.objects:
            self._index(each)

    def roots(self) -> list[Node]:
        """The nodes at the top of a script, or of its `@graph`."""
        tops = [each for each in _flat(self._values) if isinstance(each, dict)]
        found = (each for top in tops for each in (top, *_flat([top.get("@graph")])) if isinstance(each, dict))
        return list(dict.fromkeys(self.node(each) for each in found if "@type" in each or "@graph" not in each))

    def node(self, json_object: Json) -> Node:
        identity = _identity(json_object)
        if isinstance(identity, str) and identity not in self._by_id:
            identity = self._by_fragment.get(
                identity, _fragment(identity) if _fragment(identity) in self._by_id else identity
            )
        if identity not in self._nodes:
            node = self._nodes[identity] = Node(self._syntax, id=identity if isinstance(identity, str) else "")
            node.resolve = self._resolve
            for description in self._by_id.get(node.id) or [json_object]:
                _describe(node, description)
            for name, value in self._reversed.get(identity, ()):
                node.add(name, [value])
        return self._nodes[identity]

    def _resolve(self, raw: Any) -> Item | None:
        self._budget.spend(len(raw) if isinstance(raw, str) else 0)
        if isinstance(raw, str):
            known = self._by_id.get(raw, [{}])[0]
            is_reference = bool(known) and (raw.startswith(("#", "_:")) or known.get("@type") in _AGENTS)
            return self.node({"@id": raw}) if is_reference else plain_text(raw)
        if isinstance(raw, dict):
            return self.node(raw)
        return str(raw).lower() if isinstance(raw, bool) else None

    def _index(self, json_object: Json) -> None:
        if isinstance(identifier := json_object.get("@id"), str) and identifier and len(json_object) > 1:
            known = self._by_id[identifier]
            self._by_fragment.setdefault(_fragment(identifier), identifier)
            # Sites give one @id, the page's URL, to things of different types or names, which are not one thing.
            if known and not _may_be_one(known[0], json_object):
                del json_object["@id"]
            else:
                known.append(json_object)
        for name, value in json_object.items():
            if ":" in name and isinstance(value, dict):  # A script's cache keeps objects under keys like "Author:17".
                self._by_id.setdefault(name, [value])
            elif name == "@reverse" and isinstance(value, dict):
                for reversed_name, subjects in value.items():
                    for subject in (each for each in _flat([subjects]) if isinstance(each, dict)):
                        self._reversed[_identity(subject)].append((reversed_name, json_object))


def _identity(json_object: Json) -> object:
    identifier = json_object.get("@id") or json_object.get("__ref")
    return identifier if identifier and isinstance(identifier, str) else id(json_object)


def _fragment(identifier: str) -> str:
    return identifier[max(0, identifier.find("#")) :]


def _may_be_one(one: Json, other: Json) -> bool:
    return all(one[name] == other[name] for name in ("@type", "name", "sku") if name in one and name in other)


def _describe(node: Node, description: Json) -> None:
    """Add what an object says. Where two describe one node, the first to give a property stands."""
    type_key = "type" if "@type" not in description and node.syntax == "json-ld" else "@type"
    types = _flat([description.get(type_key) or description.get("__typename")])
    node.types = node.types or tuple(local_name(each.strip()) for each in types if isinstance(each, str))
    own = Node(node.syntax)
    for name, value in description.items():
        if name not in _NOT_PROPERTIES and name != type_key:
            own.add(name, _flat([value]))
    node.properties |= {name: values for name, values in own.properties.items() if not node.properties.get(name)}


def _flat(values: list[Any]) -> list[Any]:
    """The members of lists within lists, and of `@list` and `@set` objects."""
    found, stack = [], values[::-1]
    while stack:
        value = stack.pop()
        if isinstance(value, dict) and ("@list" in value or "@set" in value):
            stack.append(value.get("@list") or value.get("@set"))
        elif isinstance(value, list):
            stack += value[::-1]
        elif value is not None:
            found.append(value)
    return found


def json_objects(values: list[Any]) -> Iterator[Json]:
    """Each object, in document order."""
    stack = values[::-1]
    while stack:
        value = stack.pop()
        if isinstance(value, dict):
            yield value
            value = [each for name, each in value.items() if name != "@context"]
        if isinstance(value, list):
            stack += [each for each in reversed(value) if isinstance(each, dict | list)]
