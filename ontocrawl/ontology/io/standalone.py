"""A domain's ontology, imports and vocabulary as one OWL 2 DL ontology that needs no other file."""

from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, parse

from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.entities import ANNOTATION_PROPERTY, DATATYPE, RESERVED, entities
from ontocrawl.ontology.index import TripleIndex
from ontocrawl.rdf import OWL, RDF, iri_of

_TYPE = NamedNode(iri_of(RDF.type))
_ONTOLOGY = NamedNode(iri_of(OWL.Ontology))


def standalone(domain: Domain, iri: str) -> list[Triple]:
    """The axioms under one header of this IRI, with the declaration that OWL 2 DL wants for each term."""
    quads = list(parse(domain.axioms, RdfFormat.N_TRIPLES, lenient=True))
    headers = {quad.subject for quad in quads if quad.predicate == _TYPE and quad.object == _ONTOLOGY}
    body = [quad for quad in quads if quad.subject not in headers]
    kinds = {quad.object.datatype.value: DATATYPE for quad in body if isinstance(quad.object, Literal)}
    kinds |= {quad.predicate.value: ANNOTATION_PROPERTY for quad in body} | entities(TripleIndex.of_quads(body))
    declarations = [
        Triple(NamedNode(term), _TYPE, NamedNode(kinds[term]))
        for term in sorted(kinds)
        if not term.startswith(RESERVED)
    ]
    triples = [Triple(NamedNode(iri), _TYPE, _ONTOLOGY), *(quad.triple for quad in body), *declarations]
    return list(dict.fromkeys(triples))
