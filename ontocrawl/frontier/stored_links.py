"""A page's links, read back from the graph. Pages share most of them, which a query would look up again each time."""

from functools import lru_cache
from typing import Any

from pyoxigraph import DefaultGraph, NamedNode

from ontocrawl.extraction.outlinks import Link
from ontocrawl.rdf import OC
from ontocrawl.store.graph import Graph, node

_REMEMBERED = 20_000
_GROUP, _LINK, _LISTS = map(node, (OC.hasLinkGroup, OC.hasLink, OC.lists))
_TARGET, _ANCHOR, _NOFOLLOW = map(node, (OC.target, OC.anchor, OC.nofollow))


class StoredLinks:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._link = lru_cache(_REMEMBERED)(self._read_link)
        self._group = lru_cache(_REMEMBERED)(self._read_group)

    def of(self, url: str) -> tuple[Link, ...]:
        """The links of a page, or the entries of a sitemap."""
        page = NamedNode(url)
        links = {link for quad in self._about(page, _GROUP) for link in self._group(quad.object)}
        return tuple(sorted(links or (Link(quad.object.value) for quad in self._about(page, _LISTS))))

    def _read_group(self, group: NamedNode) -> list[Link]:
        return [self._link(quad.object) for quad in self._about(group, _LINK)]

    def _read_link(self, link: NamedNode) -> Link:
        values = {quad.predicate: quad.object.value for quad in self._about(link)}
        return Link(values[_TARGET], values[_ANCHOR], _NOFOLLOW in values)

    def _about(self, subject: NamedNode, predicate: NamedNode | None = None) -> Any:
        return self._graph.store.quads_for_pattern(subject, predicate, None, DefaultGraph())
