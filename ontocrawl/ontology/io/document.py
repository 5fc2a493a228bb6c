"""One ontology file as triples, and look-ups in it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from pyoxigraph import BlankNode, Literal, NamedNode, Quad

from ontocrawl.ontology.names import OWL, RDF
from ontocrawl.walks import distances

Parsed = tuple[list[Quad], dict[str, str]]
"""The triples and the prefixes of a file."""


def syntax_error(message: str, line: int | None = None) -> SyntaxError:
    return SyntaxError(message, (None, line, None, None))


class Index:
    """Triples by predicate and subject. Unlike a store it keeps literals as written, and needs no query to read."""

    def __init__(self, quads: Iterable[Quad]) -> None:
        self._objects: dict[str, dict[str, list[object]]] = defaultdict(lambda: defaultdict(list))
        for subject, predicate, value, _ in quads:
            if isinstance(subject, NamedNode | BlankNode):
                self._objects[predicate.value][_key(subject)].append(value)
        self._typed: dict[str, list[str]] = defaultdict(list)
        for key in self._objects[RDF + "type"]:
            for kind in self.iris(key, RDF + "type"):
                self._typed[kind].append(key)

    def subjects(self, *predicates: str) -> set[str]:
        """The IRIs that have any of these predicates."""
        return {key for predicate in predicates for key in self._objects[predicate] if not key.startswith("_:")}

    def objects(self, *predicates: str) -> set[str]:
        """The IRIs that anything has for these predicates."""
        return {
            iri for predicate in predicates for key in self._objects[predicate] for iri in self.iris(key, predicate)
        }

    def listed(self, *predicates: str) -> set[str]:
        """The IRIs in the RDF lists that anything has for these predicates."""
        return {iri for each in predicates for key in self._objects[each] for iri in self.members(key, each)}

    def iris(self, subject: str, *predicates: str) -> list[str]:
        return [value.value for value in self._values(subject, predicates) if isinstance(value, NamedNode)]

    def blanks(self, subject: str, *predicates: str) -> list[str]:
        return [_key(value) for value in self._values(subject, predicates) if isinstance(value, BlankNode)]

    def literals(self, subject: str, *predicates: str) -> list[Literal]:
        return [value for value in self._values(subject, predicates) if isinstance(value, Literal)]

    def members(self, subject: str, predicate: str) -> list[str]:
        """The IRIs in the RDF lists that the subject has for this predicate."""
        cells = distances(self.blanks(subject, predicate), lambda cell: self.blanks(cell, RDF + "rest"))
        return [member for cell in cells for member in self.iris(cell, RDF + "first")]

    def instances(self, *classes: str) -> set[str]:
        return {key for kind in classes for key in self._typed[kind] if not key.startswith("_:")}

    def blank_instances(self, kind: str) -> set[str]:
        return {key for key in self._typed[kind] if key.startswith("_:")}

    def _values(self, subject: str, predicates: Iterable[str]) -> list[object]:
        return [value for predicate in predicates for value in self._objects[predicate].get(subject, ())]


def _key(node: NamedNode | BlankNode) -> str:
    return node.value if isinstance(node, NamedNode) else str(node)


@dataclass(frozen=True)
class Document:
    path: Path
    quads: list[Quad] = field(repr=False)
    prefixes: dict[str, str] = field(repr=False)

    @cached_property
    def imports(self) -> list[str]:
        return sorted({value for _, value in self._links(OWL + "imports")})

    @cached_property
    def iri(self) -> str | None:
        """The ontology's IRI. Some files also declare the ontologies that they import."""
        ontology = NamedNode(OWL + "Ontology")
        named = [q.subject.value for q in self.quads if q.object == ontology and isinstance(q.subject, NamedNode)]
        return min(named, key=lambda iri: iri in self.imports, default=None)

    @cached_property
    def names(self) -> set[str]:
        """The IRIs by which it may be imported."""
        return {self.iri, *(value for _, value in self._links(OWL + "versionIRI"))} if self.iri else set()

    def _links(self, predicate: str) -> list[tuple[object, str]]:
        wanted = NamedNode(predicate)
        found = (quad for quad in self.quads if quad.predicate == wanted)
        return [(quad.subject, quad.object.value) for quad in found if isinstance(quad.object, NamedNode)]
