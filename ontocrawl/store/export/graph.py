"""Every fact in the store. N-Quads, TriG and JSON-LD keep the graphs apart; the other formats hold their union."""

from functools import partial
from typing import IO

import pyoxigraph as ox

from ontocrawl.ontology.domain import Domain
from ontocrawl.store.graph import Graph
from ontocrawl.store.query.formats import RDF_FORMATS


def _write(format: ox.RdfFormat, graph: Graph, domain: Domain, out: IO[bytes]) -> None:
    if format.supports_datasets:
        graph.store.dump(out, format, prefixes=graph.prefixes)
    else:
        ox.serialize((quad.triple for quad in graph.store), out, format, prefixes=graph.prefixes)


WRITERS = {name: partial(_write, format) for name, format in RDF_FORMATS.items()}
