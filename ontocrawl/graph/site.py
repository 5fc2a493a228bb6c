"""Site decisions: the queries in `queries/decide/site/`, which revise earlier pages in the light of the whole site."""

from collections.abc import Callable, Mapping, Set

import pyoxigraph as ox

from ontocrawl.graph.decide import queries_in
from ontocrawl.graph.graph import Graph, python_value, to_ntriples
from ontocrawl.ontology.domain import Domain


class SiteDecider:
    def __init__(self, domain: Domain, graph: Graph, apply: Callable[[bytes, bytes], None]) -> None:
        """`apply` takes the triples to assert and those to retract, and keeps inferences in step."""
        self._decisions = queries_in(domain, "decide/site")
        self._graph = graph
        self._apply = apply

    def decide(self, new_pages: Mapping[str, Set[str]]) -> None:
        """Revise each site, given by IRI with the pages that it has gained or changed since the last call."""
        sites = [ox.NamedNode(site) for site in new_pages]
        for name in self._decisions:
            added, removed = set(), set()
            for row in self._graph.solutions(name, site=sites):
                quad = ox.Quad(row["subject"], row["predicate"], row["object"])
                holds = python_value(row["holds"]) is True
                if holds != (quad in self._graph.store):
                    (added if holds else removed).add(quad.triple)
            if added or removed:
                self._apply(to_ntriples(added), to_ntriples(removed))
