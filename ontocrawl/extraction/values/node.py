"""One thing that markup describes, whatever the syntax."""

import html
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, TypeAlias

import turbohtml
from turbohtml import Element

from ontocrawl.extraction.dom import Layout, tidy
from ontocrawl.extraction.page import MAX_DEPTH

_TAG = re.compile(r"</[a-zA-Z]\w*>|<(?:br|p|li|img|a href)\b[^<>]*>", re.IGNORECASE)
_LONGEST_KEY = 200
_DEEPEST_VALUE = 3


@lru_cache(10_000)
def _key(name: str) -> str:
    return "".join(filter(str.isalnum, re.split("[#/:]", name.rstrip("#/"))[-1].lower()))


def key(name: str) -> str:
    """A name as it is compared: `schema:datePublished` and `date_published` are both "datepublished"."""
    return _key(name[-_LONGEST_KEY:])


def plain_text(text: str) -> str:
    """A string of markup as a reader would see it. Sites leave tags and entities in these, often escaped twice."""
    if "&" in text:
        text = html.unescape(html.unescape(text))
    if "<" in text and _TAG.search(text) and (root := turbohtml.parse(text.replace("\n", "<br>")).root):
        return root.text.strip() if root.xpath(f"boolean({'/*' * (MAX_DEPTH // 10)})") else element_text(root)
    return "\n".join(filter(None, map(tidy, text.splitlines())))


def element_text(element: Element) -> str:
    """The visible text of an element, with a line break between its blocks."""
    layout = Layout(element)
    return "\n".join(layout.text(*line) for line in layout.lines(0, len(layout.texts)))


@dataclass(slots=True, eq=False)
class Node:
    """A thing with types and properties. A value is read only when it is asked for, since most never are."""

    syntax: str
    types: tuple[str, ...] = ()
    """Local names, as written."""
    id: str = ""
    resolve: "Callable[[Any], Item | None]" = plain_text
    """Turns a raw value, such as a JSON object or an element, into a text or a node."""
    properties: dict[str, list[Any]] = field(default_factory=dict)
    """Raw values by `key`."""

    def add(self, name: str, raw: Iterable[Any]) -> None:
        self.properties.setdefault(key(name), []).extend(raw)

    def values(self, name: str) -> "list[Item]":
        """The values of a property in their order, less the empty ones."""
        raw = self.properties.get(key(name), ())
        return [value for each in raw if (value := each if isinstance(each, Node) else self.resolve(each))]

    def first(self, *names: str) -> "list[Item]":
        """The values of the first of these properties that has any."""
        return next(filter(None, map(self.values, names)), [])

    def texts(self, *names: str) -> list[str]:
        """As `first`, with each node replaced by its own text under the same names, as a salary's value has a value."""
        found = []
        for value in self.first(*names):
            for _ in range(_DEEPEST_VALUE):
                value = next(iter(value.first(*names, "name", "value")), "") if isinstance(value, Node) else value
            found += [value] if value and isinstance(value, str) else []
        return found

    def text(self, *names: str) -> str:
        return next(iter(self.texts(*names)), "")

    def nodes(self, name: str) -> "list[Node]":
        """The values that are nodes. This reads none of the texts."""
        raw = self.properties.get(key(name), ())
        found = (each if isinstance(each, Node) else self.resolve(each) for each in raw if _may_be_node(each))
        return [each for each in found if isinstance(each, Node)]


def _may_be_node(raw: Any) -> bool:
    if isinstance(raw, Element):
        return raw.matches("[itemscope], [itemtype], [typeof], [resource], link")
    return not isinstance(raw, str) or raw.startswith(("#", "_:"))


Item: TypeAlias = str | Node
