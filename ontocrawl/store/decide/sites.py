"""Site decisions: the queries in `queries/decide/site/`, which revise earlier pages in the light of the whole site."""

from collections.abc import Callable, Iterable

import pyoxigraph as ox

from ontocrawl.ontology.domain import Domain
from ontocrawl.store.decide.items import ItemDecider
from ontocrawl.store.decide.pages import queries_in
from ontocrawl.store.graph import Graph, python_value, to_ntriples


class SiteDecider:
    """Runs the site decisions, and asserts or retracts what they conclude."""

    def __init__(self, domain: Domain, graph: Graph, apply: Callable[[bytes, bytes], None]) -> None:
        """`apply` takes the triples to assert and those to retract, and keeps inferences in step."""
        self._decisions = queries_in(domain, "decide/site")
        self._graph = graph
        self._apply = apply
        self._items = ItemDecider(domain, graph, apply)
        self._itemless: set[ox.NamedNode] = set()

    def decide(self, sites: Iterable[str], *, with_items: bool = True) -> None:
        """Revise the sites of these IRIs, which each query takes as `?site`. Items may wait for a later call."""
        nodes = [ox.NamedNode(site) for site in sites]
        for name in self._decisions:
            self._run(name, nodes)
        self._itemless.update(nodes)
        if with_items:
            self._items.decide(sorted(self._itemless, key=str))
            self._itemless.clear()

    def _run(self, name: str, sites: list[ox.NamedNode]) -> None:
        added: set[ox.Triple] = set()
        removed: set[ox.Triple] = set()
        for row in self._graph.solutions_for(name, "site", sites):
            quad = ox.Quad(row["subject"], row["predicate"], row["object"])
            holds = python_value(row["holds"]) is True
            if holds != (quad in self._graph.store):
                (added if holds else removed).add(quad.triple)
        if added or removed:
            self._apply(to_ntriples(added), to_ntriples(removed))
