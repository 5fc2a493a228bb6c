"""Triples as an owlready2 world."""

import io
from collections.abc import Iterable
from typing import TYPE_CHECKING

from pyoxigraph import RdfFormat, Triple, serialize

from ontocrawl.rdf import OWL, iri_of

if TYPE_CHECKING:
    import owlready2

_OWLREADY = "http://www.lesfleursdunormal.fr/static/_downloads/owlready_ontology.owl"


def load_world(triples: Iterable[Triple]) -> "owlready2.World":
    """Load triples, less the two kinds that owlready2 would act on: imports, and annotations that name modules."""
    import owlready2

    safe = (each for each in triples if each.predicate.value != iri_of(OWL.imports) and _OWLREADY not in str(each))
    source = io.BytesIO(serialize(safe, format=RdfFormat.N_TRIPLES) or b"")
    world = owlready2.World()
    world.get_ontology("urn:ontocrawl:world").load(fileobj=source, format="ntriples")
    return world
