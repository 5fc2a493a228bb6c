"""What a record of each class holds, as the ontology states it: fields, their types and their cardinalities."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import chain

from pyoxigraph import BlankNode, Literal, NamedNode, Store

from ontocrawl.errors import OntologyError
from ontocrawl.ontology.domain import Concept, Domain, Kind, Phrase
from ontocrawl.ontology.names import OC, OWL, RDF, RDFS, XSD, local_name

SCHEMA_ORG = ("https://schema.org/", "http://schema.org/")
_ROW_KEYS = ("page", "main", "type", "incomplete", "detailPage", "record")
Subject = str | BlankNode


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

    @property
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
    ontology = _Ontology(domain)
    owned = ontology.properties_by_class()
    roots = [iri for iri in sorted(owned) if not owned.keys() & (ontology.above(iri) - ontology.below(iri))]
    in_shapes = {iri for root in roots for iri in ontology.below(root) | ontology.above(root)}
    topics = ontology.terms(iri for iri in ontology.classes if iri not in in_shapes)
    keys = _distinct(map(local_name, roots), taken=())
    return tuple(_shape(ontology, root, key, owned, topics) for root, key in zip(roots, keys, strict=True))


def _shape(
    ontology: "_Ontology", root: str, key: str, owned: Mapping[str, set[str]], topics: tuple[Phrase, ...]
) -> RecordShape:
    family = [root, *sorted(ontology.below(root) - {root})]
    restrictions = [each for iri in ontology.above(root) for each in ontology.blanks(iri, RDFS + "subClassOf")]
    properties = sorted({iri for member in family for iri in owned.get(member, ())})
    fields = [_field(ontology, ontology.concepts[iri], restrictions) for iri in properties]
    # The first field of a type takes the values that no label claims: the price, rather than a list price.
    fields.sort(key=lambda field: (field.name.lower() not in ontology.type_names, not field.maps_to))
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
        own_maps_to=ontology.mappings(root),
        kinds=ontology.terms(family),
        topics=topics,
        counter_keywords=ontology.phrases(root, OC + "counterKeyword"),
        maps_to=tuple(dict.fromkeys(iri for member in family for iri in ontology.mappings(member))),
    )


def _field(ontology: "_Ontology", concept: Concept, restrictions: list[BlankNode]) -> Field:
    iri = concept.iri
    own = [each for each in restrictions if iri in ontology.texts(each, OWL + "onProperty")]
    exact = ontology.numbers(own, OWL + "cardinality", OWL + "qualifiedCardinality")
    least = exact + ontology.numbers(own, OWL + "minCardinality", OWL + "minQualifiedCardinality")
    most = exact + ontology.numbers(own, OWL + "maxCardinality", OWL + "maxQualifiedCardinality")
    if OWL + "FunctionalProperty" in ontology.texts(iri, RDF + "type"):
        most.append(1)
    value_type = _value_type(ontology, concept)
    return Field(
        iri=iri,
        name=concept.name,
        key=concept.name,
        value_type=value_type,
        terms=concept.terms,
        keywords=concept.keywords,
        counter_keywords=ontology.phrases(iri, OC + "counterKeyword"),
        known_values=ontology.terms(
            member for kind in ontology.texts(iri, OC + "valuesFrom") for member in sorted(ontology.below(kind))
        ),
        value_keywords=ontology.phrases(iri, OC + "valueKeyword"),
        patterns=concept.patterns,
        maps_to=ontology.mappings(iri),
        evidence=min(ontology.numbers([iri], OC + "evidence"), default=None),
        necessary=any(least) or any(ontology.texts(each, OWL + "someValuesFrom") for each in own),
        most=max(1, int(min(most))) if most else None if value_type is ValueType.PERSON else 1,
    )


def _value_type(ontology: "_Ontology", concept: Concept) -> ValueType:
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
    return next((kind for word, kind in ontology.type_names.items() if word in called), by_range)


def values_of(store: Store, subject: Subject, predicate: str) -> Iterator[NamedNode | BlankNode | Literal]:
    node = NamedNode(subject) if isinstance(subject, str) else subject
    for quad in store.quads_for_pattern(node, NamedNode(predicate), None):
        if isinstance(quad.object, NamedNode | BlankNode | Literal):
            yield quad.object


def phrases_of(store: Store, subject: Subject, predicate: str) -> tuple[Phrase, ...]:
    literals = (value for value in values_of(store, subject, predicate) if isinstance(value, Literal))
    return tuple(sorted(Phrase(value.value, (value.language or "").lower()) for value in literals))


class _Ontology:
    """The few questions that shapes ask of a domain's triples."""

    def __init__(self, domain: Domain) -> None:
        self._store = domain.graph
        self.concepts = domain.concepts
        self.classes = [iri for iri, concept in domain.concepts.items() if concept.kind is Kind.CLASS]
        self._is_focused = bool(domain.focus)
        self._children: dict[str, list[str]] = defaultdict(list)
        for iri, concept in domain.concepts.items():
            for parent in concept.parents:
                self._children[parent].append(iri)
        self.type_names = {
            word: kind for kind in ValueType for word in self.texts(f"{OC}{kind}Words", OC + "propertyName")
        }

    def properties_by_class(self) -> dict[str, set[str]]:
        """Data properties by their domain, or by a restriction. A class in focus inherits from those outside it."""
        data = set(filter(self._has_plain_values, self.concepts))
        owned: dict[str, set[str]] = defaultdict(set)
        for iri in data:
            unions = (self._items(each) for union in self.blanks(iri, RDFS + "domain") for each in self._lists(union))
            for owner in [
                *self.texts(iri, RDFS + "domain", *_includes("domain")),
                *(member for union in unions for member in union),
            ]:
                owned[owner].add(iri)
        for owner in self.classes:
            for source in [owner] if self.concepts[owner].parents else sorted(self.above(owner)):
                restricted = (self.texts(each, OWL + "onProperty") for each in self.blanks(source, RDFS + "subClassOf"))
                owned[owner] |= owned[source] | data.intersection(chain.from_iterable(restricted))
        return {owner: iris for owner, iris in owned.items() if iris and owner in self.concepts}

    def _has_plain_values(self, iri: str) -> bool:
        """schema.org gives every class hundreds of loose properties, which count only once --focus narrows them."""
        loose = self.texts(iri, *_includes("range")) if self._is_focused else []
        is_plain = any(local_name(each) in _TYPE_OF_LOOSE_RANGE for each in loose)
        return is_plain or OWL + "DatatypeProperty" in self.texts(iri, RDF + "type")

    def above(self, iri: str) -> set[str]:
        return _reach(iri, lambda each: self.texts(each, RDFS + "subClassOf"))

    def below(self, iri: str) -> set[str]:
        return _reach(iri, lambda each: self._children.get(each, ()))

    def terms(self, iris: Iterable[str]) -> tuple[Phrase, ...]:
        """The terms of these classes, less those of a class whose oc:evidence is 0."""
        telling = (iri for iri in iris if iri in self.concepts and 0 not in self.numbers([iri], OC + "evidence"))
        return tuple(term for iri in telling for term in self.concepts[iri].terms)

    def mappings(self, iri: str) -> tuple[str, ...]:
        """The stated mappings, and alignments with schema.org by an axiom."""
        axioms = (RDFS + "subClassOf", RDFS + "subPropertyOf", OWL + "equivalentClass", OWL + "equivalentProperty")
        aligned = [other for other in [iri, *self.texts(iri, *axioms)] if other.startswith(SCHEMA_ORG)]
        return (*self.texts(iri, OC + "mapsTo"), *aligned)

    def phrases(self, subject: str, predicate: str) -> tuple[Phrase, ...]:
        return phrases_of(self._store, subject, predicate)

    def texts(self, subject: Subject, *predicates: str) -> list[str]:
        values = (value for predicate in predicates for value in values_of(self._store, subject, predicate))
        return sorted(value.value for value in values if not isinstance(value, BlankNode))

    def blanks(self, subject: Subject, predicate: str) -> list[BlankNode]:
        return [value for value in values_of(self._store, subject, predicate) if isinstance(value, BlankNode)]

    def numbers(self, subjects: Iterable[Subject], *predicates: str) -> list[float]:
        texts = [text for subject in subjects for text in self.texts(subject, *predicates)]
        try:
            return [float(text) for text in texts]
        except ValueError:
            raise OntologyError(f"{local_name(predicates[0])} is {' and '.join(texts)}. Give a number.") from None

    def _lists(self, union: BlankNode) -> list[BlankNode]:
        return self.blanks(union, OWL + "unionOf")

    def _items(self, head: BlankNode) -> list[str]:
        cells = [head]
        for cell in cells:
            cells.extend(rest for rest in self.blanks(cell, RDF + "rest") if rest not in cells)
        return [item for cell in cells for item in self.texts(cell, RDF + "first")]


def _includes(what: str) -> list[str]:
    return [f"{namespace}{what}Includes" for namespace in SCHEMA_ORG]


def _reach(start: str, steps: Callable[[str], Iterable[str]]) -> set[str]:
    """`start` and all that steps lead to from it."""
    reached, queue = {start}, [start]
    for iri in queue:
        fresh = [each for each in steps(iri) if each not in reached]
        reached.update(fresh)
        queue.extend(fresh)
    return reached
