"""One ontology file as triples."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from pyoxigraph import NamedNode, Quad

from ontocrawl.ontology.index import TripleIndex
from ontocrawl.rdf import OWL, node

Parsed = tuple[list[Quad], dict[str, str]]
"""The triples and the prefixes of a file."""


def syntax_error(message: str, line: int | None = None) -> SyntaxError:
    return SyntaxError(message, (None, line, None, None))


@dataclass(frozen=True)
class Document:
    """A parsed ontology file, with the IRIs that it has and imports."""

    path: Path
    quads: list[Quad] = field(repr=False)
    prefixes: dict[str, str] = field(repr=False)

    @cached_property
    def imports(self) -> list[str]:
        return sorted(self._index.objects(OWL.imports))

    @cached_property
    def iri(self) -> str | None:
        """The ontology's IRI. Some files also declare the ontologies that they import."""
        ontology = node(OWL.Ontology)
        named = [q.subject.value for q in self.quads if q.object == ontology and isinstance(q.subject, NamedNode)]
        return min(named, key=lambda iri: iri in self.imports, default=None)

    @cached_property
    def names(self) -> set[str]:
        """The IRIs by which it may be imported."""
        return {self.iri, *self._index.objects(OWL.versionIRI)} if self.iri else set()

    @cached_property
    def _index(self) -> TripleIndex:
        return TripleIndex.of_quads(self.quads)
