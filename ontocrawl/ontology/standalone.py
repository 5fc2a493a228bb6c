"""A domain's ontology, imports and vocabulary as one OWL 2 DL ontology that needs no other file."""

from collections.abc import Iterable, Iterator

from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, parse

from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.names import OWL, RDF, RDFS, SWRL, XSD

_TYPE = NamedNode(RDF + "type")
_ONTOLOGY = NamedNode(OWL + "Ontology")
_BUILT_IN = (OWL, RDF, RDFS, XSD, SWRL)
_ANNOTATION, _DATA, _OBJECT = (OWL + kind + "Property" for kind in ("Annotation", "Datatype", "Object"))
_DECLARING = {OWL + "Class", RDFS + "Datatype", _ANNOTATION, _DATA, _OBJECT}
_BETWEEN_CLASSES = {RDFS + "subClassOf", OWL + "equivalentClass", OWL + "disjointWith"}
_BETWEEN_PROPERTIES = {RDFS + "subPropertyOf", OWL + "equivalentProperty", OWL + "inverseOf"}
_OF_PROPERTIES = _BETWEEN_PROPERTIES | {RDFS + "domain", RDFS + "range"}
_TO_CLASS = {RDF + "type", RDFS + "domain", OWL + "onClass"}


def standalone(domain: Domain, iri: str) -> list[Triple]:
    """The axioms under one header of this IRI, with a declaration for each term that lacks one."""
    triples = [quad.triple for quad in parse(domain.axioms, RdfFormat.N_TRIPLES, lenient=True)]
    headers = {triple.subject for triple in triples if triple.predicate == _TYPE and triple.object == _ONTOLOGY}
    body = [triple for triple in triples if triple.subject not in headers]
    header = Triple(NamedNode(iri), _TYPE, _ONTOLOGY)
    return [header, *body, *Declarations(body).missing(body)]


class Declarations:
    """OWL 2 DL wants each class and property declared. One that is not is taken for what its use suggests."""

    def __init__(self, axioms: Iterable[Triple]) -> None:
        self._kinds: dict[str, str] = {}
        self._ranges: dict[str, str] = {}
        for subject, predicate, value in axioms:
            if isinstance(subject, NamedNode) and isinstance(value, NamedNode):
                if predicate == _TYPE and value.value in _DECLARING:
                    self._kinds[subject.value] = value.value
                elif predicate.value == RDFS + "range":
                    self._ranges[subject.value] = value.value

    def missing(self, triples: Iterable[Triple]) -> Iterator[Triple]:
        """Declarations for the terms in these triples that have had none so far."""
        uses = [use for triple in triples for use in self._uses(triple)]
        # Any use as a predicate fits an annotation property, so that is the last resort.
        for iri, kind in sorted(uses, key=lambda use: use[1] == _ANNOTATION):
            if iri not in self._kinds and not iri.startswith(_BUILT_IN):
                self._kinds[iri] = kind
                yield Triple(NamedNode(iri), _TYPE, NamedNode(kind))

    def _uses(self, triple: Triple) -> Iterator[tuple[str, str]]:
        subject, predicate, value = triple.subject, triple.predicate.value, triple.object
        yield predicate, _ANNOTATION
        if isinstance(value, Literal):
            yield value.datatype.value, RDFS + "Datatype"
        if isinstance(value, NamedNode) and predicate in _BETWEEN_CLASSES | _TO_CLASS:
            yield value.value, OWL + "Class"
        if not isinstance(subject, NamedNode):
            return
        if predicate in _BETWEEN_CLASSES:
            yield subject.value, OWL + "Class"
        elif predicate in _OF_PROPERTIES:
            is_data = self._ranges.get(subject.value, XSD).startswith((XSD, RDFS + "Literal"))
            yield subject.value, (kind := self._kinds.get(subject.value, _DATA if is_data else _OBJECT))
            if isinstance(value, NamedNode) and predicate in _BETWEEN_PROPERTIES:
                yield value.value, kind
            elif isinstance(value, NamedNode) and kind == _OBJECT:
                yield value.value, OWL + "Class"
