"""The ontology, the entries and the records as one OWL 2 DL file, which Protégé opens with nothing beside it."""

from functools import partial
from typing import IO

import pyoxigraph as ox

from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.io.standalone import standalone
from ontocrawl.store.graph import Graph
from ontocrawl.store.query.formats import RDF_FORMATS, Format


def _write(format: ox.RdfFormat, graph: Graph, domain: Domain, out: IO[bytes]) -> None:
    # An IRI of its own, or a file saved beside it that imports the ontology could get the export instead.
    triples = standalone(domain, f"{domain.iri.rstrip('#/')}/export", graph.construct("export/owl"))
    # XML binds this prefix itself.
    prefixes = {prefix: iri for prefix, iri in domain.prefixes.items() if prefix != "xml"}
    ox.serialize(triples, out, format, prefixes=prefixes)
    out.write(b"\n")


WRITERS = {name: partial(_write, RDF_FORMATS[name]) for name in (Format.RDFXML, Format.TURTLE, Format.JSONLD)}
