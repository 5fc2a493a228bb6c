"""Microdata and RDFa Lite, which say the same with different attributes, read as nodes.

turbohtml's own readers follow the standards to the letter. Sites do not: they put `content` on any element, name an
author with a link, and leave properties outside any item. Those readers also lose the breaks between a recipe's steps.
"""

from typing import NamedTuple

from turbohtml import Document, Element

from ontocrawl.extraction.markup.budget import Budget
from ontocrawl.extraction.values.node import Item, Node, element_text, plain_text
from ontocrawl.ontology.names import local_name

_MOST_REFERENCES = 1000
_VALUE_ATTRIBUTES = ("content", "datetime", "value")
_URL_ATTRIBUTES = ("href", "resource", "data-src", "data-lazy-src", "src", "data")


class Syntax(NamedTuple):
    """The attributes of one syntax."""

    name: str
    scope: str
    """A selector for the elements that open an item."""
    type: str
    property: str
    ids: tuple[str, ...]


MICRODATA = Syntax("microdata", "[itemscope], [itemtype]", "itemtype", "itemprop", ("itemid",))
RDFA = Syntax("rdfa", "[typeof]", "typeof", "property", ("about", "resource"))


class AttributeGraph:
    """The items of one syntax on a page."""

    def __init__(self, document: Document, syntax: Syntax, budget: Budget) -> None:
        self._syntax, self._budget = syntax, budget
        self._nodes = {element: self._node(element) for element in document.select(syntax.scope)}
        self._by_id = {node.id: node for node in self._nodes.values() if node.id}
        self.nodes = list(self._nodes.values())
        self.loose = Node(syntax.name, resolve=self._resolve)
        """The properties that lie in no item."""
        held = set()
        for element in document.select(f"[{syntax.property}]"):
            parent = element.parent
            scope = parent.closest(syntax.scope) if isinstance(parent, Element) else None
            self._add(self._nodes[scope] if scope else self.loose, element)
            held |= {element} if scope else set()
        held |= self._follow_itemrefs(document)
        self.roots = [node for element, node in self._nodes.items() if element not in held]

    def _node(self, element: Element) -> Node:
        types = tuple(map(local_name, (element.attr(self._syntax.type) or "").split()))
        identifier = next(filter(None, map(element.attr, self._syntax.ids)), "")
        return Node(self._syntax.name, types, identifier, self._resolve)

    def _add(self, node: Node, element: Element) -> None:
        for name in (element.attr(self._syntax.property) or "").split():
            if not name.startswith(("og:", "article:")):  # These describe the page, in whatever item they lie.
                node.add(name, [element])

    def _follow_itemrefs(self, document: Document) -> set[Element]:
        """Give items the properties that they refer to elsewhere, and return those."""
        wanted = [
            (node, name) for element, node in self._nodes.items() for name in (element.attr("itemref") or "").split()
        ]
        targets = {each.attr("id"): each for each in document.select("[id]")} if wanted else {}
        added: list[Element] = []
        for node, name in wanted[:_MOST_REFERENCES]:
            if (target := targets.get(name)) and len(added) < _MOST_REFERENCES:
                scope = target.closest(self._syntax.scope)
                inner = [] if scope == target else target.select("[itemprop]")
                own = [
                    each
                    for each in inner
                    if isinstance(up := each.parent, Element) and up.closest(self._syntax.scope) == scope
                ]
                for element in (target, *own):
                    self._add(node, element)
                added += [target, *own]
        return set(added)

    def _resolve(self, element: Element) -> Item | None:
        self._budget.spend(len(element.attr("content") or ""))
        node = self._nodes.get(element)
        if node and node.properties:
            return node
        if stated := next(filter(None, map(element.attr, _VALUE_ATTRIBUTES)), ""):
            return plain_text(stated)
        url = next(filter(None, map(element.attr, _URL_ATTRIBUTES)), "").strip()
        if (target := self._by_id.get(url)) and target.properties and element.tag != "a":
            return target
        self._budget.spend(len(element.html))
        text = element_text(element)
        picture = None if url or text else element.select_one("img")
        url = url or (picture and next(filter(None, map(picture.attr, _URL_ATTRIBUTES)), "")) or ""
        name = text or (picture or element).attr("alt")
        # A link or a picture is both an address and a text, and the field that asks decides which it takes.
        if url and name:
            return Node(self._syntax.name, id=url, properties={"url": [url], "name": [name]})
        return url or text
