"""Reading one ontology file."""

from pathlib import Path

from pyoxigraph import RdfFormat, parse

from ontocrawl.errors import OntologyError
from ontocrawl.ontology.document import Document


def read_document(path: Path) -> Document:
    try:
        text = path.read_text(encoding="utf-8-sig")
        syntax = RdfFormat.RDF_XML if text.startswith(("<?xml", "<rdf:")) else RdfFormat.TURTLE
        parser = parse(text, syntax, base_iri=path.as_uri(), rename_blank_nodes=True)
        return Document(path, list(parser), parser.prefixes)
    except (OSError, SyntaxError, UnicodeDecodeError) as error:
        raise OntologyError(f"Cannot read {path}: {error}") from error
