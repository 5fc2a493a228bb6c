"""What must go from the graph when a newer response replaces a page."""

from collections.abc import Iterable

import pyoxigraph as ox

from ontocrawl.rdf import MINTED, OC, PROV, node
from ontocrawl.store.graph import Graph, to_ntriples

_OUTLIVE_PAGES = frozenset(map(node, (OC.site, OC.answers, PROV.wasGeneratedBy)))
_SAID_BY_OTHERS = frozenset(map(node, (OC.anchor, OC.droppedAs)))
_MERELY_MENTION = frozenset(map(node, (OC.answers, OC.submittedTo, OC.verifies, OC.rulesOn)))


class Forgetter:
    """Finds the triples to retract, and spares what other pages share."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._spared: set[ox.NamedNode] = set()

    def facts_of(self, things: Iterable[ox.NamedNode]) -> bytes:
        """The triples about these pages, and about the anchors, forms and records that nothing else points to."""
        doomed: set[ox.Quad] = set()
        gone = list(things)
        while gone:
            quads = {quad for quad in self._graph.facts(gone.pop()) if quad.predicate not in _SAID_BY_OTHERS} - doomed
            doomed |= quads
            for part in {quad.object for quad in quads if quad.predicate not in _OUTLIVE_PAGES}:
                if isinstance(part, ox.NamedNode) and part.value.startswith(MINTED):
                    if self._is_unused(part, doomed):
                        gone.append(part)
                    else:
                        self._spared.add(part)
        for target in {quad.object for quad in doomed if quad.predicate == node(OC.linksTo)}:
            assert isinstance(target, ox.NamedNode)
            if all(link in doomed for link in self._graph.facts(None, OC.linksTo, target)):
                doomed.update(self._graph.facts(target, OC.anchor))
        return to_ntriples(quad.triple for quad in doomed)

    def leftovers(self) -> bytes:
        """What was spared only for the sake of a site decision that has since been revised."""
        spared, self._spared = self._spared, set()
        return self.facts_of(part for part in spared if self._is_unused(part, set()))

    def _is_unused(self, part: ox.NamedNode, doomed: set[ox.Quad]) -> bool:
        return all(user in doomed or user.predicate in _MERELY_MENTION for user in self._graph.facts(None, None, part))
