"""What a record of each class holds, as the ontology states it: fields, their types and their cardinalities."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from ontocrawl.ontology.domain import Concept, Domain, Kind, Phrase
from ontocrawl.ontology.labels import split_name
from ontocrawl.ontology.names import local_name
from ontocrawl.ontology.ownership import SCHEMA_ORG, Ownership
from ontocrawl.ontology.value_types import TypeChooser, word_list, word_table
from ontocrawl.ontology.value_types import ValueType as ValueType
from ontocrawl.rdf import OC, OWL, RDF, RDFS, SCHEMA, iri_of
from ontocrawl.walks import distances

_ROW_KEYS = ("page", "main", "type", "incomplete", "detailPage", "record", "item", "records", "seenOn")
_PART_KEYS = ("record", "item", "position")
_DEEPEST_NESTING = 2


class Option(NamedTuple):
    """One value of an enumeration, and the words by which pages say it."""

    name: str
    terms: tuple[Phrase, ...]
    iri: str = ""
    """The individual that stands in the graph for it. Without one, its name does."""
    is_of_schema_org: bool = False


@dataclass(frozen=True, eq=False, kw_only=True)
class Field:
    """One property of a record: the paper's concept item."""

    iri: str
    name: str
    key: str
    """The name in exports: the local name, with a mark after it if that is taken."""
    value_type: ValueType
    scheme: str = ""
    """For an identifier with a check digit, which one it is, such as "gtin"."""
    declared: str = ""
    """The local name of the XML Schema datatype that is its range."""
    options: tuple[Option, ...] = ()
    """The values of an enumeration."""
    nested: "RecordShape | None" = None
    """The shape of the records that an object property holds."""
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
    """How many values it may have; None for any number. A longer list is kept whole, for `validate` to report."""

    @cached_property
    def is_list(self) -> bool:
        return self.most != 1

    @property
    def datatype(self) -> str:
        """The one that it declares if its values can be written so, lest they contradict the ontology."""
        return self.declared if self.declared in self.value_type.datatypes else self.value_type.datatypes[0]


@dataclass(frozen=True, eq=False, kw_only=True)
class RecordShape:
    """A class of record, with its fields and the words that speak of it."""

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

    def first(self, value_type: ValueType) -> Field | None:
        """The main field of a type, such as the price among several amounts."""
        return next((field for field in self.fields if field.value_type is value_type), None)


# A class with no property for its name still has one on the page.
_LABEL = Field(iri=iri_of(RDFS.label), name="label", key="label", value_type=ValueType.NAME, necessary=True)
# An amount means nothing without its currency.
_CURRENCY = Field(
    iri=iri_of(SCHEMA.priceCurrency),
    name="currency",
    key="currency",
    value_type=ValueType.CURRENCY,
    maps_to=(iri_of(SCHEMA.priceCurrency),),
)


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


@lru_cache(maxsize=4)
def compile_shapes(domain: Domain) -> tuple[RecordShape, ...]:
    """A shape for each topmost class that has data properties. Those of its subclasses are optional fields of it.

    A class whose records other records hold, as a job does its employer, has none unless it is the focus.
    """
    compiler = _Compiler(domain)
    keys = _distinct(map(local_name, compiler.roots), taken=())
    shapes = [compiler.root_shape(root, key) for root, key in zip(compiler.roots, keys, strict=True)]
    holds = {shape.iri: {field.nested.iri for field in shape.fields if field.nested} for shape in shapes}
    held = {inner for outer in holds for inner in holds[outer] if outer not in holds.get(inner, ())}
    return tuple(shape for shape in shapes if domain.focus or shape.iri not in held)


class _Compiler:
    def __init__(self, domain: Domain) -> None:
        ontology = self._ontology = domain.index
        self._domain, self._ownership = domain, Ownership(domain)
        self._types = TypeChooser(ontology)
        self._lists = {phrase.text for phrase in word_list(ontology, "schemaOrg", "listProperty")}
        owners = self._ownership.data.keys()
        self.roots = [iri for iri in sorted(owners) if not owners & (ontology.above(iri) - self._domain.below(iri))]
        in_shapes = {iri for root in self.roots for iri in self._domain.below(root) | ontology.above(root)}
        self._topics = self._terms(iri for iri in domain.classes if iri not in in_shapes)

    def root_shape(self, root: str, key: str) -> RecordShape:
        ownership = self._ownership
        family = self._domain.below(root).intersection(self._domain.classes)
        properties = {iri for member in family for iri in (*ownership.data.get(member, ()), *ownership.links(member))}
        return self._shape(root, key, properties, holders=())

    def _shape(self, root: str, key: str, properties: set[str], holders: tuple[str, ...]) -> RecordShape:
        ontology = self._ontology
        family = [root, *sorted(self._domain.below(root) - {root})]
        restrictions = [each for iri in ontology.above(root) for each in ontology.blanks(iri, RDFS.subClassOf)]
        fields = list(filter(None, (self._field(iri, restrictions, (*holders, root)) for iri in sorted(properties))))
        # The first field of a type takes the values that no label claims: the price, rather than a list price.
        fields.sort(key=lambda field: (self._types.rank(field.name), not field.maps_to))
        fields.sort(key=lambda field: (not field.necessary, list(ValueType).index(field.value_type)))
        names = [field for field in fields if field.value_type is ValueType.NAME]
        name = replace(names[0], most=1) if names else _LABEL
        others = [
            replace(field, value_type=ValueType.TEXT) if field in names else field
            for field in fields
            if field.iri != name.iri
        ]
        kinds = [field.value_type for field in others]
        if ValueType.MONEY in kinds and ValueType.CURRENCY not in kinds:
            others.insert(kinds.index(ValueType.MONEY) + 1, _CURRENCY)
        keys = _distinct((field.name for field in (name, *others)), taken=_PART_KEYS if holders else _ROW_KEYS)
        return RecordShape(
            iri=root,
            name=local_name(root),
            key=key,
            fields=tuple(replace(field, key=own) for field, own in zip((name, *others), keys, strict=True)),
            own_maps_to=self._mappings(root),
            kinds=self._terms(family),
            topics=self._topics,
            counter_keywords=ontology.phrases(root, OC.counterKeyword),
            maps_to=tuple(dict.fromkeys(iri for member in family for iri in self._mappings(member))),
        )

    def _field(self, iri: str, restrictions: list[str], holders: tuple[str, ...]) -> Field | None:
        """`holders` are the classes from the outermost record to the field's own. None if it would nest too deep."""
        ontology, concept, maps_to = self._ontology, self._concept(iri), self._mappings(iri)
        loose_ranges = self._ownership.loose_ranges(iri)
        value_type, scheme = self._types.choose(concept, maps_to, loose_ranges)
        options, nested = self._options(iri, maps_to), None
        if nesting := self._ownership.nesting(iri):
            if len(holders) > _DEEPEST_NESTING or nesting.iri in holders[:-1]:
                return None
            value_type, options = ValueType.RECORD, ()
            nested = self._shape(nesting.iri, local_name(nesting.iri), nesting.properties, holders)
        elif options and not ontology.texts(iri, OC.valueType) and value_type is ValueType.TEXT:
            value_type = ValueType.ENUMERATION
        elif not options and ontology.is_a(iri, OWL.ObjectProperty):
            return None
        least, most = self._cardinalities(iri, restrictions)
        is_many = least > 1 or value_type is ValueType.PERSON or not self._lists.isdisjoint(map(local_name, maps_to))
        is_many = is_many or bool(nested and not loose_ranges)
        is_general = bool(loose_ranges) and self._ownership.is_general(iri, holders[0])
        kinds = [member for kind in ontology.texts(iri, OC.valuesFrom) for member in sorted(self._domain.below(kind))]
        return Field(
            iri=iri,
            name=concept.name,
            key=concept.name,
            value_type=value_type,
            scheme=scheme,
            declared=next((local_name(each) for each in ontology.iris(iri, RDFS.range)), ""),
            options=options if value_type is ValueType.ENUMERATION else (),
            nested=nested,
            terms=concept.terms,
            keywords=concept.keywords,
            counter_keywords=ontology.phrases(iri, OC.counterKeyword),
            known_values=self._terms(kinds),
            value_keywords=ontology.phrases(iri, OC.valueKeyword),
            patterns=concept.patterns,
            maps_to=maps_to,
            evidence=min(ontology.numbers([iri], OC.evidence), default=0 if is_general else None),
            necessary=least > 0,
            most=most or (None if is_many else 1),
        )

    def _cardinalities(self, iri: str, restrictions: list[str]) -> tuple[int, int | None]:
        """The least and the most values that the ontology states."""
        ontology = self._ontology
        own = [each for each in restrictions if iri in ontology.texts(each, OWL.onProperty)]
        exact = ontology.numbers(own, OWL.cardinality, OWL.qualifiedCardinality)
        least = exact + ontology.numbers(own, OWL.minCardinality, OWL.minQualifiedCardinality)
        most = exact + ontology.numbers(own, OWL.maxCardinality, OWL.maxQualifiedCardinality)
        least += [1 for each in own if ontology.texts(each, OWL.someValuesFrom)]
        most += [1] * ontology.is_a(iri, OWL.FunctionalProperty)
        return int(max(least, default=0)), max(1, int(min(most))) if most else None

    def _options(self, iri: str, maps_to: tuple[str, ...]) -> tuple[Option, ...]:
        """From the individuals of its range, an owl:oneOf of texts, or the weights' words for what it maps to."""
        ontology = self._ontology
        is_link = ontology.is_a(iri, OWL.ObjectProperty)
        options = {
            local_name(each): Option(
                local_name(each), self._concept(each).terms, each if is_link else "", each.startswith(SCHEMA_ORG)
            )
            for each in self._ownership.options(iri)
        }
        for expression in ontology.blanks(iri, RDFS.range):
            cells = distances(ontology.blanks(expression, OWL.oneOf), lambda cell: ontology.blanks(cell, RDF.rest))
            options |= {
                each.text: Option(each.text, (each,)) for cell in cells for each in ontology.phrases(cell, RDF.first)
            }
        worded = word_table(ontology, "enumeration", "option")
        listed = [name for each in maps_to for name in worded.get(local_name(each), ())]
        for name in listed:
            if name in options or not is_link:
                known = options.pop(name, Option(name, (Phrase(split_name(name)),), is_of_schema_org=True))
                options[name] = known._replace(terms=(*known.terms, *ontology.word_list(SCHEMA[name], OC.word)))
        return tuple(sorted(options.values(), key=lambda option: option.name not in listed))

    def _concept(self, iri: str) -> Concept:
        """A term outside the focus, such as the price in a product's offer, is known only by its name."""
        name = local_name(iri)
        unfocused = Concept(iri=iri, name=name, kind=Kind.PROPERTY, terms=(Phrase(split_name(name)),))
        return self._domain.concepts.get(iri, unfocused)

    def _terms(self, classes: Iterable[str]) -> tuple[Phrase, ...]:
        """The terms of these classes, less those of a class whose oc:evidence is 0."""
        concepts, numbers = self._domain.concepts, self._ontology.numbers
        kept = (iri for iri in classes if iri in concepts and 0 not in numbers([iri], OC.evidence))
        return tuple(term for iri in kept for term in concepts[iri].terms)

    def _mappings(self, iri: str) -> tuple[str, ...]:
        """The stated mappings, and alignments with schema.org by an axiom."""
        axioms = (RDFS.subClassOf, RDFS.subPropertyOf, OWL.equivalentClass, OWL.equivalentProperty)
        # A term of schema.org stands for itself: not every Thing is a Product, nor every identifier an SKU.
        aligned = [iri] if iri.startswith(SCHEMA_ORG) else self._ontology.texts(iri, *axioms)
        return (*self._ontology.texts(iri, OC.mapsTo), *(each for each in aligned if each.startswith(SCHEMA_ORG)))
