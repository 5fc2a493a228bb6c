"""An ontology's classes, properties and datatypes. As in Protégé, a term's use stands in for a declaration."""

from ontocrawl.ontology.io.document import Index
from ontocrawl.ontology.names import OWL, RDF, RDFS, SWRL, XSD

CLASS, DATATYPE = OWL + "Class", RDFS + "Datatype"
ANNOTATION_PROPERTY, DATA_PROPERTY, OBJECT_PROPERTY = (
    f"{OWL}{of}Property" for of in ("Annotation", "Datatype", "Object")
)
_PROPERTIES = (ANNOTATION_PROPERTY, DATA_PROPERTY, OBJECT_PROPERTY)
RESERVED = (OWL, RDF, RDFS, SWRL, XSD)


def _owl(names: str) -> list[str]:
    return [OWL + name for name in names.split()]


_BETWEEN_CLASSES = [RDFS + "subClassOf", *_owl("equivalentClass disjointWith")]
_TO_CLASS = [RDF + "type", RDFS + "domain", RDFS + "range", *_owl("someValuesFrom allValuesFrom onClass complementOf")]
_BETWEEN_PROPERTIES = [RDFS + "subPropertyOf", *_owl("equivalentProperty inverseOf propertyDisjointWith")]
_CHARACTERISTICS = "Functional InverseFunctional Transitive Symmetric Asymmetric Reflexive Irreflexive"


def entities(ontology: Index) -> dict[str, str]:
    """Each term's kind, as the IRI of the type that would declare it."""
    kinds = _property_kinds(ontology)
    kinds |= dict.fromkeys(_used_as_classes(ontology), CLASS) | dict.fromkeys(_used_as_datatypes(ontology), DATATYPE)
    kinds |= {iri: kind for kind in (*_PROPERTIES, DATATYPE, CLASS) for iri in ontology.instances(kind)}
    return {iri: kind for iri, kind in kinds.items() if not iri.startswith(RESERVED)}


def _used_as_classes(ontology: Index) -> set[str]:
    found = ontology.instances(RDFS + "Class") | ontology.subjects(*_BETWEEN_CLASSES, OWL + "hasKey")
    found |= ontology.objects(*_BETWEEN_CLASSES, *_TO_CLASS)
    found |= ontology.listed(*_owl("intersectionOf unionOf disjointUnionOf"))
    groups = ontology.blank_instances(OWL + "AllDisjointClasses")
    return found | {iri for group in groups for iri in ontology.members(group, OWL + "members")}


def _used_as_datatypes(ontology: Index) -> set[str]:
    ranges = ontology.blank_instances(DATATYPE)
    defined = ontology.subjects(OWL + "equivalentClass")
    found = {iri for iri in defined if not ranges.isdisjoint(ontology.blanks(iri, OWL + "equivalentClass"))}
    found.update(iri for data in ontology.instances(DATA_PROPERTY) for iri in ontology.iris(data, RDFS + "range"))
    return found | ontology.objects(*_owl("onDatatype onDataRange datatypeComplementOf"))


def _used_as_properties(ontology: Index) -> set[str]:
    found = ontology.instances(RDF + "Property", *(f"{name}Property" for name in _owl(_CHARACTERISTICS)))
    found |= ontology.subjects(*_BETWEEN_PROPERTIES, RDFS + "domain", RDFS + "range", OWL + "propertyChainAxiom")
    found |= ontology.objects(*_BETWEEN_PROPERTIES, *_owl("onProperty assertionProperty"))
    return found | ontology.listed(*_owl("propertyChainAxiom hasKey"))


def _property_kinds(ontology: Index) -> dict[str, str]:
    """A property is like its range, or else like a declared relative, or else like its values."""
    like: dict[str, str] = {}
    for one in sorted(ontology.subjects(*_BETWEEN_PROPERTIES)):
        for other in ontology.iris(one, *_BETWEEN_PROPERTIES):
            for iri, relative in ((one, other), (other, one)):
                like.update((iri, kind) for kind in ontology.iris(relative, RDF + "type") if kind in _PROPERTIES)
            if other.startswith(RDFS):
                like[one] = ANNOTATION_PROPERTY
    for iri in ontology.subjects(RDFS + "range"):
        for kind in ontology.iris(iri, RDFS + "range"):
            like[iri] = DATA_PROPERTY if kind.startswith((XSD, RDFS + "Literal")) else OBJECT_PROPERTY
    return {
        iri: like.get(iri)
        or (DATA_PROPERTY if ontology.subjects(iri) and not ontology.objects(iri) else OBJECT_PROPERTY)
        for iri in _used_as_properties(ontology)
    }
