"""The compiled ontology: all that the other stages know about a domain."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from enum import StrEnum
from functools import cached_property
from typing import Any

from pyoxigraph import RdfFormat, Store

from ontocrawl.ontology.fingerprint import fingerprint
from ontocrawl.ontology.index import Phrase as Phrase
from ontocrawl.ontology.index import TripleIndex
from ontocrawl.walks import distances, inverted


class Imports(StrEnum):
    """What to do about an owl:imports that no local file answers."""

    LOCAL = "local"
    FETCH = "fetch"
    SKIP = "skip"


class Kind(StrEnum):
    """Which sort of OWL entity a concept is."""

    CLASS = "class"
    PROPERTY = "property"
    INDIVIDUAL = "individual"


@dataclass(frozen=True, kw_only=True)
class Concept:
    """A class, property or individual of the user's ontology, with the words that name it."""

    iri: str
    name: str
    """The local part of the IRI."""
    kind: Kind
    parents: tuple[str, ...] = ()
    """The concepts directly above: superclasses, superproperties, an individual's classes, skos:broader."""
    depth: int = 0
    """Steps on the shortest way up to a concept without parents."""
    terms: tuple[Phrase, ...] = ()
    """Labels first, then synonyms. Without a label, the name split into words."""
    keywords: tuple[Phrase, ...] = ()
    """Words that stand beside a value or on a form. They do not count towards a page's relevance."""
    patterns: tuple[str, ...] = ()
    """RE2 expressions for the concept's values."""
    weight: float = 1.0


@dataclass(frozen=True, kw_only=True)
class Domain:
    """An ontology with its imports, weights, queries and shapes, compiled once and sent to every worker."""

    iri: str
    source: str
    """The name of a bundled ontology, or an absolute path."""
    imports: Imports = Imports.LOCAL
    focus: tuple[str, ...] = ()
    extra: tuple[str, ...] = ()
    """Absolute paths of further files that were merged in."""
    skipped: tuple[str, ...] = ()
    """Imports that were left out."""
    prefixes: dict[str, str] = field(repr=False)
    concepts: Mapping[str, Concept] = field(repr=False)
    """The concepts in focus, by IRI."""
    axioms: bytes = field(repr=False)
    """N-Triples of the ontology, its imports and the vocabulary."""
    weights: bytes = field(repr=False)
    """N-Triples of the weights files and of each concept's oc:conceptWeight."""
    queries: Mapping[str, str] = field(repr=False)
    """SPARQL by path without suffix, such as "entries" or "decide/10-relevance", in name order."""
    shapes: Mapping[str, str] = field(repr=False)
    """SHACL in Turtle by path without suffix, such as "graph/pages"."""

    @property
    def triples(self) -> bytes:
        return self.axioms + self.weights

    @cached_property
    def graph(self) -> Store:
        """The triples in the default graph of an in-memory store. It is shared, so never write to it."""
        store = Store()
        store.load(self.triples, RdfFormat.N_TRIPLES, lenient=True)
        return store

    @cached_property
    def index(self) -> TripleIndex:
        """Look-ups in the triples."""
        return TripleIndex.of_store(self.graph)

    @cached_property
    def classes(self) -> list[str]:
        return [iri for iri, concept in self.concepts.items() if concept.kind is Kind.CLASS]

    def below(self, iri: str) -> set[str]:
        """A concept and all the concepts under it."""
        return set(distances([iri], self._children.__getitem__))

    @cached_property
    def _children(self) -> dict[str, list[str]]:
        return inverted({iri: concept.parents for iri, concept in self.concepts.items()})

    @cached_property
    def fingerprint(self) -> str:
        """Differs between two domains that could give different graphs from one archive."""
        return fingerprint(self.triples, self.queries)

    def __hash__(self) -> int:
        """So that what is compiled from a domain can be cached."""
        return hash((self.axioms, self.weights))

    def __getstate__(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)}
