"""The ontology, the entries and the records as one OWL 2 DL file, which Protégé opens with nothing beside it."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import IO

import pyoxigraph as ox

from ontocrawl.graph.formats import RDF_FORMATS, Format
from ontocrawl.graph.graph import Graph
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.standalone import Declarations, standalone

_CHUNK = 10_000


def _triples(graph: Graph, domain: Domain) -> Iterator[ox.Triple]:
    # An IRI of its own, or the export could be taken for the ontology when it is saved beside a file that imports that.
    axioms = standalone(domain, f"{domain.iri.rstrip('#/')}/export")
    yield from axioms
    declarations = Declarations(axioms)
    facts = graph.construct("export/owl")
    while chunk := list(islice(facts, _CHUNK)):
        yield from declarations.missing(chunk)
        yield from chunk


def _write(format: ox.RdfFormat, graph: Graph, domain: Domain, out: IO[bytes]) -> None:
    # XML binds this prefix itself.
    prefixes = {prefix: iri for prefix, iri in domain.prefixes.items() if prefix != "xml"}
    ox.serialize(_triples(graph, domain), out, format, prefixes=prefixes)
    out.write(b"\n")


WRITERS = {name: partial(_write, RDF_FORMATS[name]) for name in (Format.RDFXML, Format.TURTLE, Format.JSONLD)}
