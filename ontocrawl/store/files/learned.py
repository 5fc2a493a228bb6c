"""The learned terms that a store adds to its ontology."""

from dataclasses import dataclass
from pathlib import Path

from pyoxigraph import NamedNode, Quad

from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.io.reading import read_document
from ontocrawl.ontology.load import load_domain
from ontocrawl.rdf import OWL, RDF, node
from ontocrawl.store.files.folder import StoreFolder


@dataclass(frozen=True)
class LearningFiles:
    """Where a store keeps its proposed, accepted and rejected terms."""

    folder: Path

    @classmethod
    def of(cls, layout: StoreFolder) -> "LearningFiles":
        return cls(layout.folder / "learning")

    @property
    def proposals(self) -> Path:
        """The latest proposals with their evidence, as the graph holds them."""
        return self.folder / "proposals.nt"

    @property
    def review(self) -> Path:
        """The same as an ontology, to be marked in Protégé."""
        return self.folder / "review.ttl"

    @property
    def learned(self) -> Path:
        """What the user accepted and rejected."""
        return self.folder / "learned.ttl"

    @property
    def provisional(self) -> Path:
        """What `run --learn` took up by itself."""
        return self.folder / "provisional.ttl"


def with_learned(domain: Domain, layout: StoreFolder) -> Domain:
    """Terms that were learned for another ontology are left out."""
    files = LearningFiles.of(layout)
    return with_files(domain, [path for path in (files.learned, files.provisional) if extends(path, domain)])


def with_files(domain: Domain, extra: list[Path]) -> Domain:
    if tuple(str(path.resolve()) for path in extra) == domain.extra:
        return domain
    return load_domain(domain.source, imports=domain.imports, focus=domain.focus, extra=extra)


def extends(path: Path, domain: Domain) -> bool:
    """Whether the file exists, and imports this ontology or one that this ontology imports."""
    return path.is_file() and any(
        iri == domain.iri or Quad(NamedNode(iri), node(RDF.type), node(OWL.Ontology)) in domain.graph
        for iri in read_document(path).imports
    )
