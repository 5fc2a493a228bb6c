"""Which properties each class of an ontology has, and which of them hold nested records."""

from collections import defaultdict
from typing import NamedTuple

from ontocrawl.ontology.domain import Domain, Kind
from ontocrawl.ontology.entities import DOMAIN_INCLUDES, domains_of
from ontocrawl.ontology.names import local_name, namespace
from ontocrawl.ontology.value_types import TYPE_OF_LOOSE_RANGE, word_list, word_table
from ontocrawl.rdf import OC, OWL, RDFS, Term

SCHEMA_ORG = ("https://schema.org/", "http://schema.org/")
_RANGE_INCLUDES, _SUPERSEDED_BY = (
    [Term(f"<{space}{name}>") for space in SCHEMA_ORG] for name in ("rangeIncludes", "supersededBy")
)
_FEW_PROPERTIES = 25
"""A class of schema.org that declares no more than this has all of them as columns, and not only the usual ones."""


class Nesting(NamedTuple):
    """The class and the properties of the records that an object property holds."""

    iri: str
    properties: set[str]


class Ownership:
    """Finds the properties of each class: those whose domain it is, and those that it restricts.

    schema.org gives every class hundreds of loose properties. They count only once --focus names a class, and then
    `ontologies/weights/markup.ttl` says which of them sites really publish.
    """

    def __init__(self, domain: Domain) -> None:
        self._domain, self._ontology = domain, domain.index
        self._stated = self._stated_properties()
        self.data = {
            owner: data
            for owner in domain.classes
            if (data := set(filter(self._is_data, self._stated_for(owner))) | self._loose_properties(owner))
        }
        """The data properties of each class in focus that has any."""

    def links(self, owner: str) -> set[str]:
        """The object properties of a class that hold nested records or choose among individuals."""
        links = (iri for iri in self._stated_for(owner) if not self._is_data(iri))
        return {iri for iri in links if self.nesting(iri) or self.options(iri)}

    def nesting(self, iri: str) -> Nesting | None:
        ontology = self._ontology
        if self.loose_ranges(iri):
            names = word_table(ontology, "schemaOrg", "nesting").get(local_name(iri), [])
            iris = [namespace(iri) + name for name in names]
            return Nesting(iris[0], set(iris[1:])) if iris else None
        if self._is_data(iri):
            return None
        for kind in self._ranges(iri):
            family = self._domain.below(kind) | ontology.above(kind)
            properties = {each for member in family for each in self._stated[member] if self._is_data(each)}
            # A class with a key and nothing else is what records point to, as a book does to its edition.
            is_bare = not ontology.members(kind, OWL.hasKey) and self._domain.below(kind) == {kind}
            if properties or (is_bare and not self.options(iri) and kind not in OWL and kind not in OC):
                return Nesting(kind, properties | self._object_properties(family))
        return None

    def options(self, iri: str) -> list[str]:
        """The individuals among which a property chooses."""
        ontology, concepts = self._ontology, self._domain.concepts
        if "Text" in map(local_name, self.loose_ranges(iri)):
            return []
        kinds = [kind for kind in self.loose_ranges(iri) if "Enumeration" in map(local_name, ontology.above(kind))]
        found = ontology.instances(*kinds) if kinds else set()
        for kind in self._ranges(iri):
            found |= {
                each for each in self._domain.below(kind) if each in concepts and concepts[each].kind is Kind.INDIVIDUAL
            }
        return sorted(found)

    def is_general(self, iri: str, owner: str) -> bool:
        """True for a property of schema.org whose value does not show a thing to be of this class."""
        general = word_table(self._ontology, "schemaOrg", "noEvidence")
        return any(local_name(iri) in general.get(local_name(kind), ()) for kind in self._ontology.above(owner))

    def loose_ranges(self, iri: str) -> list[str]:
        return self._ontology.texts(iri, *_RANGE_INCLUDES)

    def _ranges(self, iri: str) -> list[str]:
        return self._ontology.texts(iri, RDFS.range)

    def _is_data(self, iri: str) -> bool:
        return self._ontology.is_a(iri, OWL.DatatypeProperty)

    def _object_properties(self, classes: set[str]) -> set[str]:
        return {iri for owner in classes for iri in self._stated[owner] if not self._is_data(iri)}

    def _stated_properties(self) -> dict[str, set[str]]:
        ontology = self._ontology
        owned: dict[str, set[str]] = defaultdict(set)
        for iri in ontology.instances(OWL.DatatypeProperty, OWL.ObjectProperty):
            for owner in domains_of(ontology, iri):
                owned[owner].add(iri)
        return owned

    def _stated_for(self, owner: str) -> set[str]:
        """The properties of a class. One at the top of the focus also has those of the classes above it."""
        ontology = self._ontology
        found: set[str] = set()
        for source in [owner] if self._domain.concepts[owner].parents else ontology.above(owner):
            restrictions = ontology.blanks(source, RDFS.subClassOf)
            found.update(self._stated[source], *(ontology.texts(each, OWL.onProperty) for each in restrictions))
        return found & self._domain.concepts.keys()

    def _loose_properties(self, owner: str) -> set[str]:
        ontology = self._ontology
        if not self._domain.focus or self._domain.concepts[owner].parents:
            return set()
        declared = {kind: self._declared_loosely(kind) for kind in ontology.above(owner)}
        usual = {phrase.text for phrase in word_list(ontology, "schemaOrg", "usualProperty")}
        omissions = word_table(ontology, "schemaOrg", "omission")
        omitted = {name for kind in declared for name in omissions.get(local_name(kind), ())}
        inherited = {iri for iris in declared.values() for iri in iris if local_name(iri) not in omitted}
        own = declared[owner] if len(declared[owner]) <= _FEW_PROPERTIES else set()
        chosen = {iri for iri in inherited if local_name(iri) in usual}
        chosen |= set(filter(self._has_plain_values, own if usual else inherited))
        # A product's price is that of its offer, but whoever asks for products expects it as a column.
        lifts = word_table(ontology, "schemaOrg", "lifting")
        return chosen | {namespace(iri) + name for iri in inherited for name in lifts.get(local_name(iri), ())}

    def _declared_loosely(self, owner: str) -> set[str]:
        ontology = self._ontology
        current = ontology.subjects(*DOMAIN_INCLUDES) - ontology.subjects(*_SUPERSEDED_BY)
        return {iri for iri in current if owner in ontology.iris(iri, *DOMAIN_INCLUDES)}

    def _has_plain_values(self, iri: str) -> bool:
        return bool(self.options(iri)) or any(
            local_name(each) in TYPE_OF_LOOSE_RANGE for each in self.loose_ranges(iri)
        )
