"""Following owl:imports."""

from ontocrawl.errors import OntologyError
from ontocrawl.ontology.document import Document
from ontocrawl.ontology.domain import Imports
from ontocrawl.ontology.project import bundled_files, bundled_names
from ontocrawl.ontology.reading import read_document

BUNDLED_BASE = "https://w3id.org/ontocrawl/"
VOCABULARY_IRI = BUNDLED_BASE + "ns"


def with_imports(documents: list[Document], imports: Imports) -> tuple[list[Document], list[str]]:
    """The documents and all that they import, and the IRIs of the imports that were skipped."""
    closure, skipped = list(documents), []
    seen = {VOCABULARY_IRI, *(name for document in documents for name in document.names)}
    for document in closure:
        for iri in document.imports:
            if iri.rstrip("#/") in seen:
                continue
            seen.add(iri.rstrip("#/"))
            if (name := iri.removeprefix(BUNDLED_BASE)) in bundled_names():
                closure.extend(map(read_document, bundled_files(name)))
            elif imports is Imports.SKIP:
                skipped.append(iri)
            else:
                raise OntologyError(f"{document.path} imports <{iri}>, which was not found.")
    return closure, skipped
