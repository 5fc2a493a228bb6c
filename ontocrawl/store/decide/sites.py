"""Site decisions: the queries in `queries/decide/site/`, which revise earlier pages in the light of the whole site."""

from collections.abc import Mapping, Set

import pyoxigraph as ox

from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.sparql import parameters
from ontocrawl.store.decide.items import ItemDecider
from ontocrawl.store.decide.pages import queries_in
from ontocrawl.store.decide.templates import Apply, SiteTemplates
from ontocrawl.store.graph import Graph, python_value, to_ntriples


class SiteDecider:
    def __init__(self, domain: Domain, graph: Graph, apply: Apply) -> None:
        """`apply` takes the triples to assert and those to retract, and keeps inferences in step."""
        self._decisions = queries_in(domain, "decide/site")
        self._graph = graph
        self._apply = apply
        self._lessons = SiteTemplates(domain, graph, apply)
        self._items = ItemDecider(domain, graph, apply)

    def decide(self, new_pages: Mapping[str, Set[str]]) -> None:
        """Revise each site, given by IRI with the pages that it has gained or changed since the last call.

        A query takes those sites as `?site`, or as `?resampled` only the ones whose sample of pages is not as it was.
        """
        sites = {ox.NamedNode(site): [ox.NamedNode(page) for page in pages] for site, pages in new_pages.items()}
        resampled = self._lessons.resample(sites)
        by_sample = [name for name in self._decisions if "resampled" in parameters(self._graph.queries[name])]
        for name in by_sample if resampled else ():
            self._run(name, resampled=resampled)
        self._lessons.teach(sites)
        for name in self._decisions:
            if name not in by_sample:
                self._run(name, site=list(sites))
        self._items.decide(list(sites))

    def _run(self, name: str, **values: list[ox.NamedNode]) -> None:
        added: set[ox.Triple] = set()
        removed: set[ox.Triple] = set()
        for row in self._graph.solutions(name, **values):
            quad = ox.Quad(row["subject"], row["predicate"], row["object"])
            holds = python_value(row["holds"]) is True
            if holds != (quad in self._graph.store):
                (added if holds else removed).add(quad.triple)
        if added or removed:
            self._apply(to_ntriples(added), to_ntriples(removed))
