"""What a record of each class holds, as the ontology states it: fields, their types and their cardinalities."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from itertools import chain

from pyoxigraph import BlankNode

from ontocrawl.errors import OntologyError
from ontocrawl.ontology.domain import Concept, Domain, Phrase
from ontocrawl.ontology.names import OC, OWL, RDF, RDFS, XSD, local_name
from ontocrawl.ontology.statements import Statements

SCHEMA_ORG = ("https://schema.org/", "http://schema.org/")
_ROW_KEYS = ("page", "main", "type", "incomplete", "detailPage", "record")


class ValueType(StrEnum):
    NAME = "name"
    TEXT = "text"
    PERSON = "person"
    ORGANIZATION = "organization"
    MONEY = "money"
    CURRENCY = "currency"
    DATE = "date"
    ISBN = "isbn"
    INTEGER = "integer"
    NUMBER = "number"
    LANGUAGE = "language"


_INTEGERS = ("integer", "int", "long", "short", "nonNegativeInteger", "positiveInteger", "unsignedInt")
_TYPE_OF_RANGE = {
    **{XSD + name: ValueType.INTEGER for name in _INTEGERS},
    **{XSD + name: ValueType.NUMBER for name in ("decimal", "double", "float")},
    **{XSD + name: ValueType.DATE for name in ("date", "dateTime", "gYear", "gYearMonth")},
}
_TYPE_OF_LOOSE_RANGE = {
    "Person": ValueType.PERSON,
    "Date": ValueType.DATE,
    "Text": ValueType.TEXT,
    "Integer": ValueType.INTEGER,
    "Number": ValueType.NUMBER,
}


@dataclass(frozen=True, eq=False, kw_only=True)
class Field:
    """One data property of a record: the paper's concept item."""

    iri: str
    name: str
    key: str
    """The name in exports: the local name, with a mark after it if that is taken."""
    value_type: ValueType
    terms: tuple[Phrase, ...] = ()
    keywords: tuple[Phrase, ...] = ()
    counter_keywords: tuple[Phrase, ...] = ()
    known_values: tuple[Phrase, ...] = ()
    value_keywords: tuple[Phrase, ...] = ()
    patterns: tuple[str, ...] = ()
    maps_to: tuple[str, ...] = ()
    evidence: float | None = None
    necessary: bool = False
    most: int | None = 1
    """How many values a record may have; None for any number."""

    @cached_property
    def is_list(self) -> bool:
        return self.most != 1


@dataclass(frozen=True, eq=False, kw_only=True)
class RecordShape:
    iri: str
    name: str
    key: str
    fields: tuple[Field, ...]
    """The record's name comes first."""
    kinds: tuple[Phrase, ...]
    """The terms of the class and of its subclasses."""
    topics: tuple[Phrase, ...]
    """The terms of the classes that belong to no shape."""
    counter_keywords: tuple[Phrase, ...]
    own_maps_to: tuple[str, ...]
    maps_to: tuple[str, ...]
    """What embedded markup calls the class or one of its subclasses."""

    @property
    def name_field(self) -> Field:
        return self.fields[0]


# A class with no property for its name still has one on the page.
_LABEL = Field(iri=RDFS + "label", name="label", key="label", value_type=ValueType.NAME, necessary=True)


def _distinct(names: Iterable[str], taken: Iterable[str]) -> list[str]:
    """Names that differ by more than case, which SQL ignores."""
    used, distinct = {name.lower() for name in taken}, []
    for name in names:
        while name.lower() in used:
            name += "_"
        used.add(name.lower())
        distinct.append(name)
    return distinct


def schema_org_name(iris: Iterable[str]) -> str | None:
    return next((local_name(iri) for iri in iris if iri.startswith(SCHEMA_ORG)), None)


def compile_shapes(domain: Domain) -> tuple[RecordShape, ...]:
    """A shape for each topmost class that has data properties. Those of its subclasses are optional fields of it."""
    ontology = Statements(domain)
    owned = _properties_by_class(ontology, bool(domain.focus))
    roots = [iri for iri in sorted(owned) if not owned.keys() & (ontology.above(iri) - ontology.below(iri))]
    in_shapes = {iri for root in roots for iri in ontology.below(root) | ontology.above(root)}
    topics = _terms(ontology, [iri for iri in ontology.classes if iri not in in_shapes])
    keys = _distinct(map(local_name, roots), taken=())
    return tuple(_shape(ontology, root, key, owned, topics) for root, key in zip(roots, keys, strict=True))


def _shape(
    ontology: Statements, root: str, key: str, owned: Mapping[str, set[str]], topics: tuple[Phrase, ...]
) -> RecordShape:
    family = [root, *sorted(ontology.below(root) - {root})]
    restrictions = [each for iri in ontology.above(root) for each in ontology.blanks(iri, RDFS + "subClassOf")]
    properties = sorted({iri for member in family for iri in owned.get(member, ())})
    type_names = _type_names(ontology)
    fields = [_field(ontology, ontology.concepts[iri], restrictions, type_names) for iri in properties]
    # The first field of a type takes the values that no label claims: the price, rather than a list price.
    fields.sort(key=lambda field: (field.name.lower() not in type_names, not field.maps_to))
    fields.sort(key=lambda field: (not field.necessary, list(ValueType).index(field.value_type)))
    names = [field for field in fields if field.value_type is ValueType.NAME]
    name = replace(names[0], most=1) if names else _LABEL
    others = [
        replace(field, value_type=ValueType.TEXT) if field in names else field
        for field in fields
        if field.iri != name.iri
    ]
    keys = _distinct((field.name for field in (name, *others)), taken=_ROW_KEYS)
    return RecordShape(
        iri=root,
        name=local_name(root),
        key=key,
        fields=tuple(replace(field, key=own) for field, own in zip((name, *others), keys, strict=True)),
        own_maps_to=_mappings(ontology, root),
        kinds=_terms(ontology, family),
        topics=topics,
        counter_keywords=ontology.phrases(root, OC + "counterKeyword"),
        maps_to=tuple(dict.fromkeys(iri for member in family for iri in _mappings(ontology, member))),
    )


def _field(
    ontology: Statements, concept: Concept, restrictions: list[BlankNode], type_names: Mapping[str, ValueType]
) -> Field:
    iri = concept.iri
    own = [each for each in restrictions if iri in ontology.texts(each, OWL + "onProperty")]
    exact = ontology.numbers(own, OWL + "cardinality", OWL + "qualifiedCardinality")
    least = exact + ontology.numbers(own, OWL + "minCardinality", OWL + "minQualifiedCardinality")
    most = exact + ontology.numbers(own, OWL + "maxCardinality", OWL + "maxQualifiedCardinality")
    if OWL + "FunctionalProperty" in ontology.texts(iri, RDF + "type"):
        most.append(1)
    value_type = _value_type(ontology, concept, type_names)
    kinds = [member for kind in ontology.texts(iri, OC + "valuesFrom") for member in sorted(ontology.below(kind))]
    return Field(
        iri=iri,
        name=concept.name,
        key=concept.name,
        value_type=value_type,
        terms=concept.terms,
        keywords=concept.keywords,
        counter_keywords=ontology.phrases(iri, OC + "counterKeyword"),
        known_values=_terms(ontology, kinds),
        value_keywords=ontology.phrases(iri, OC + "valueKeyword"),
        patterns=concept.patterns,
        maps_to=_mappings(ontology, iri),
        evidence=min(ontology.numbers([iri], OC + "evidence"), default=None),
        necessary=any(least) or any(ontology.texts(each, OWL + "someValuesFrom") for each in own),
        most=max(1, int(min(most))) if most else None if value_type is ValueType.PERSON else 1,
    )


def _value_type(ontology: Statements, concept: Concept, type_names: Mapping[str, ValueType]) -> ValueType:
    for stated in ontology.texts(concept.iri, OC + "valueType"):
        try:
            return ValueType(local_name(stated).strip().lower().replace("organisation", "organization"))
        except ValueError:
            choices = ", ".join(ValueType)
            raise OntologyError(f"oc:valueType of {concept.name} is {stated!r}. Give one of: {choices}.") from None
    ranges = ontology.texts(concept.iri, RDFS + "range")
    by_range = next((_TYPE_OF_RANGE[iri] for iri in ranges if iri in _TYPE_OF_RANGE), ValueType.TEXT)
    loose = set(map(local_name, ontology.texts(concept.iri, *_includes("range"))))
    by_range = next((kind for name, kind in _TYPE_OF_LOOSE_RANGE.items() if name in loose), by_range)
    # A property that is called what a type's own words call it, such as "price", needs no annotation.
    called = {term.text.lower() for term in concept.terms} | {concept.name.lower()}
    return next((kind for word, kind in type_names.items() if word in called), by_range)


def _properties_by_class(ontology: Statements, is_focused: bool) -> dict[str, set[str]]:
    """Data properties by their domain, or by a restriction. A class in focus inherits from those outside it."""
    data = {iri for iri in ontology.concepts if _has_plain_values(ontology, iri, is_focused)}
    owned: dict[str, set[str]] = defaultdict(set)
    for iri in data:
        unions = (ontology.members(union, OWL + "unionOf") for union in ontology.blanks(iri, RDFS + "domain"))
        for owner in chain(ontology.texts(iri, RDFS + "domain", *_includes("domain")), *unions):
            owned[owner].add(iri)
    for owner in ontology.classes:
        for source in [owner] if ontology.concepts[owner].parents else sorted(ontology.above(owner)):
            restrictions = ontology.blanks(source, RDFS + "subClassOf")
            restricted = (iri for each in restrictions for iri in ontology.texts(each, OWL + "onProperty"))
            owned[owner] |= owned[source] | data.intersection(restricted)
    return {owner: iris for owner, iris in owned.items() if iris and owner in ontology.concepts}


def _has_plain_values(ontology: Statements, iri: str, is_focused: bool) -> bool:
    """schema.org gives every class hundreds of loose properties, which count only once --focus narrows them."""
    loose = ontology.texts(iri, *_includes("range")) if is_focused else []
    is_plain = any(local_name(each) in _TYPE_OF_LOOSE_RANGE for each in loose)
    return is_plain or OWL + "DatatypeProperty" in ontology.texts(iri, RDF + "type")


def _includes(what: str) -> list[str]:
    return [f"{namespace}{what}Includes" for namespace in SCHEMA_ORG]


def _type_names(ontology: Statements) -> dict[str, ValueType]:
    return {word: kind for kind in ValueType for word in ontology.texts(f"{OC}{kind}Words", OC + "propertyName")}


def _terms(ontology: Statements, classes: Iterable[str]) -> tuple[Phrase, ...]:
    """The terms of these classes, less those of a class whose oc:evidence is 0."""
    telling = (iri for iri in classes if iri in ontology.concepts and 0 not in ontology.numbers([iri], OC + "evidence"))
    return tuple(term for iri in telling for term in ontology.concepts[iri].terms)


def _mappings(ontology: Statements, iri: str) -> tuple[str, ...]:
    """The stated mappings, and alignments with schema.org by an axiom."""
    axioms = (RDFS + "subClassOf", RDFS + "subPropertyOf", OWL + "equivalentClass", OWL + "equivalentProperty")
    aligned = [other for other in [iri, *ontology.texts(iri, *axioms)] if other.startswith(SCHEMA_ORG)]
    return (*ontology.texts(iri, OC + "mapsTo"), *aligned)
