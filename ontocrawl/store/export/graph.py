"""The exports that are RDF: the whole graph, and an OWL file for Protégé."""

from typing import IO

import pyoxigraph as ox

from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.io.standalone import standalone
from ontocrawl.store.graph import Graph


def write_graph(graph: Graph, format: ox.RdfFormat, out: IO[bytes]) -> None:
    """Every fact. N-Quads, TriG and JSON-LD keep the graphs apart; the other formats hold their union."""
    if format.supports_datasets:
        graph.store.dump(out, format, prefixes=graph.prefixes)
    else:
        ox.serialize((quad.triple for quad in graph.store), out, format, prefixes=graph.prefixes)


def write_owl(graph: Graph, domain: Domain, format: ox.RdfFormat, out: IO[bytes]) -> None:
    """The ontology, the entries and the records as one OWL 2 DL file, which opens with nothing beside it."""
    # An IRI of its own, or a file saved beside it that imports the ontology could get the export instead.
    triples = standalone(domain, f"{domain.iri.rstrip('#/')}/export", graph.construct("export/owl"))
    # XML binds this prefix itself.
    prefixes = {prefix: iri for prefix, iri in domain.prefixes.items() if prefix != "xml"}
    ox.serialize(triples, out, format, prefixes=prefixes)
    out.write(b"\n")
