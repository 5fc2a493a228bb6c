"""What must go from the graph when a newer response replaces a page."""

from collections.abc import Iterable

import pyoxigraph as ox

from ontocrawl.rdf import MINTED, OC, PROV
from ontocrawl.store.graph import Graph, node, to_ntriples

_OUTLIVE_PAGES = frozenset(map(node, (OC.site, OC.answers, PROV.wasGeneratedBy)))
_MERELY_MENTION = frozenset(map(node, (OC.answers, OC.submittedTo)))


class Forgetter:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._spared: set[ox.NamedNode] = set()

    def facts_of(self, things: Iterable[ox.NamedNode]) -> bytes:
        """The triples about these pages, and about the links, forms and records that nothing else points to."""
        doomed: set[ox.Quad] = set()
        gone = list(things)
        while gone:
            quads = set(self._graph.store.quads_for_pattern(gone.pop(), None, None, ox.DefaultGraph())) - doomed
            doomed |= quads
            for part in {quad.object for quad in quads if quad.predicate not in _OUTLIVE_PAGES}:
                if isinstance(part, ox.NamedNode) and part.value.startswith(MINTED):
                    if self._is_unused(part, doomed):
                        gone.append(part)
                    else:
                        self._spared.add(part)
        return to_ntriples(quad.triple for quad in doomed)

    def leftovers(self) -> bytes:
        """What was spared only for the sake of a site decision that has since been revised."""
        spared, self._spared = self._spared, set()
        return self.facts_of(part for part in spared if self._is_unused(part, set()))

    def _is_unused(self, part: ox.NamedNode, doomed: set[ox.Quad]) -> bool:
        users = self._graph.store.quads_for_pattern(None, None, part, ox.DefaultGraph())
        return all(user in doomed or user.predicate in _MERELY_MENTION for user in users)
