"""An ontology's classes, properties and datatypes. As in Protégé, a term's use stands in for a declaration."""

from ontocrawl.ontology.index import TripleIndex
from ontocrawl.rdf import OWL, RDF, RDFS, SCHEMA, SWRL, XSD, Term, iri_of

CLASS, DATATYPE = iri_of(OWL.Class), iri_of(RDFS.Datatype)
_PROPERTIES = [iri_of(kind) for kind in (OWL.AnnotationProperty, OWL.DatatypeProperty, OWL.ObjectProperty)]
ANNOTATION_PROPERTY, DATA_PROPERTY, OBJECT_PROPERTY = _PROPERTIES
RESERVED = tuple(map(str, (OWL, RDF, RDFS, SWRL, XSD)))
DOMAIN_INCLUDES = (SCHEMA.domainIncludes, Term("<http://schema.org/domainIncludes>"))
"""schema.org states loose domains of its own, in either scheme."""


def _owl(names: str) -> list[Term]:
    return [OWL[name] for name in names.split()]


_BETWEEN_CLASSES = [RDFS.subClassOf, *_owl("equivalentClass disjointWith")]
_TO_CLASS = [RDF.type, RDFS.domain, RDFS.range, *_owl("someValuesFrom allValuesFrom onClass complementOf")]
_BETWEEN_PROPERTIES = [RDFS.subPropertyOf, *_owl("equivalentProperty inverseOf propertyDisjointWith")]
_CHARACTERISTICS = "Functional InverseFunctional Transitive Symmetric Asymmetric Reflexive Irreflexive"


def entities(ontology: TripleIndex) -> dict[str, str]:
    """Each term's kind, as the IRI of the type that would declare it."""
    kinds = _property_kinds(ontology)
    kinds |= dict.fromkeys(_used_as_classes(ontology), CLASS) | dict.fromkeys(_used_as_datatypes(ontology), DATATYPE)
    kinds |= {iri: kind for kind in (*_PROPERTIES, DATATYPE, CLASS) for iri in ontology.instances(kind)}
    return {iri: kind for iri, kind in kinds.items() if not iri.startswith(RESERVED)}


def domains_of(ontology: TripleIndex, iri: str) -> set[str]:
    """The classes that have a property: its domains, the members of a union that is one, or its loose domains."""
    unions = (ontology.members(union, OWL.unionOf) for union in ontology.blanks(iri, RDFS.domain))
    return set(ontology.iris(iri, RDFS.domain, *DOMAIN_INCLUDES)).union(*unions)


def _listed(ontology: TripleIndex, *predicates: Term) -> set[str]:
    """The IRIs in the RDF lists that anything has for these predicates."""
    holders = ontology.subjects(*predicates, blank=True)
    return {iri for predicate in predicates for holder in holders for iri in ontology.members(holder, predicate)}


def _has_only_literals(ontology: TripleIndex, predicate: Term) -> bool:
    return bool(ontology.subjects(predicate)) and not ontology.objects(predicate)


def _used_as_classes(ontology: TripleIndex) -> set[str]:
    found = ontology.instances(RDFS.Class) | ontology.subjects(*_BETWEEN_CLASSES, OWL.hasKey)
    found |= ontology.objects(*_BETWEEN_CLASSES, *_TO_CLASS)
    found |= _listed(ontology, *_owl("intersectionOf unionOf disjointUnionOf"))
    groups = ontology.instances(OWL.AllDisjointClasses, blank=True)
    return found | {iri for group in groups for iri in ontology.members(group, OWL.members)}


def _used_as_datatypes(ontology: TripleIndex) -> set[str]:
    ranges = ontology.instances(DATATYPE, blank=True)
    defined = ontology.subjects(OWL.equivalentClass)
    found = {iri for iri in defined if not ranges.isdisjoint(ontology.blanks(iri, OWL.equivalentClass))}
    found.update(iri for data in ontology.instances(DATA_PROPERTY) for iri in ontology.iris(data, RDFS.range))
    return found | ontology.objects(*_owl("onDatatype onDataRange datatypeComplementOf"))


def _used_as_properties(ontology: TripleIndex) -> set[str]:
    found = ontology.instances(RDF.Property, *(OWL[f"{name}Property"] for name in _CHARACTERISTICS.split()))
    found |= ontology.subjects(*_BETWEEN_PROPERTIES, RDFS.domain, RDFS.range, OWL.propertyChainAxiom)
    found |= ontology.objects(*_BETWEEN_PROPERTIES, *_owl("onProperty assertionProperty"))
    return found | _listed(ontology, *_owl("propertyChainAxiom hasKey"))


def _property_kinds(ontology: TripleIndex) -> dict[str, str]:
    """The kind of each undeclared property: by its range, or else by a declared relative, or else by its values."""
    like: dict[str, str] = {}
    for one in sorted(ontology.subjects(*_BETWEEN_PROPERTIES)):
        for other in ontology.iris(one, *_BETWEEN_PROPERTIES):
            for iri, relative in ((one, other), (other, one)):
                like.update((iri, kind) for kind in ontology.iris(relative, RDF.type) if kind in _PROPERTIES)
            if other in RDFS:
                like[one] = ANNOTATION_PROPERTY
    for iri in ontology.subjects(RDFS.range):
        for kind in ontology.iris(iri, RDFS.range):
            like[iri] = DATA_PROPERTY if kind in XSD or kind == iri_of(RDFS.Literal) else OBJECT_PROPERTY
    return {
        iri: like.get(iri) or (DATA_PROPERTY if _has_only_literals(ontology, Term(f"<{iri}>")) else OBJECT_PROPERTY)
        for iri in _used_as_properties(ontology)
    }
