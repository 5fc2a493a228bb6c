"""What must go from the graph when a newer response replaces a page."""

from collections.abc import Iterable

import pyoxigraph as ox

from ontocrawl.graph.graph import Graph, node, to_ntriples
from ontocrawl.rdf import MINTED, OC, PROV

_OUTLIVE_PAGES = frozenset(map(node, (OC.site, OC.answers, PROV.wasGeneratedBy)))


def facts_of(graph: Graph, pages: Iterable[ox.NamedNode]) -> bytes:
    """The triples about these pages, and about the links, forms and records that no other page has."""
    doomed: set[ox.Quad] = set()
    gone, default = list(pages), ox.DefaultGraph()
    while gone:
        quads = set(graph.store.quads_for_pattern(gone.pop(), None, None, default)) - doomed
        doomed |= quads
        for part in {quad.object for quad in quads if quad.predicate not in _OUTLIVE_PAGES}:
            is_ours = isinstance(part, ox.NamedNode) and part.value.startswith(MINTED)
            if is_ours and all(user in doomed for user in graph.store.quads_for_pattern(None, None, part, default)):
                gone.append(ox.NamedNode(part.value))
    return to_ntriples(quad.triple for quad in doomed)
