"""Following owl:imports: through Protégé's catalog, the bundled ontologies, files nearby and, if asked, the web."""

import os
from collections.abc import Iterator, Mapping
from hashlib import sha256
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

from ontocrawl import network
from ontocrawl.errors import OntologyError
from ontocrawl.ontology.domain import Imports
from ontocrawl.ontology.io.document import Document
from ontocrawl.ontology.io.reading import read_document
from ontocrawl.ontology.names import local_name
from ontocrawl.ontology.project import bundled_file, bundled_names

BUNDLED_BASE = "https://w3id.org/ontocrawl/"
VOCABULARY_IRI = BUNDLED_BASE + "ns"
CATALOG = "catalog-v001.xml"
MAX_DOWNLOAD = 64 * 2**20
_SUFFIXES = {
    ".owl",
    ".rdf",
    ".rdfs",
    ".xml",
    ".ttl",
    ".n3",
    ".nt",
    ".owx",
    ".ofn",
    ".omn",
    ".obo",
    ".jsonld",
    ".json",
    ".txt",
}
_ACCEPT = "application/rdf+xml, text/turtle;q=0.9, application/owl+xml;q=0.8, application/ld+json;q=0.7, */*;q=0.1"


def with_imports(documents: list[Document], imports: Imports) -> tuple[list[Document], list[str]]:
    """The documents and all that they import, and the IRIs of the imports that were skipped."""
    closure, skipped = list(documents), []
    # The vocabulary is always the running release's, whatever copy a project keeps for Protégé.
    seen = {VOCABULARY_IRI, *(_bare(name) for document in documents for name in document.names)}
    for importer in closure:
        for iri in importer.imports:
            if _bare(iri) in seen:
                continue
            found = _find(iri, documents[0], importer, imports)
            if not found and imports is not Imports.SKIP:
                raise OntologyError(
                    f"{importer.path} imports <{iri}>, which is not bundled, in {CATALOG} or in that folder. "
                    "Put a copy there, or add `--imports fetch` to download it once, or `--imports skip` to go without."
                )
            skipped += [] if found else [iri]
            seen.update(_bare(name) for document in found for name in document.names)
            seen.add(_bare(iri))
            closure += [document for document in found if all(document.path != known.path for known in closure)]
    return closure, skipped


def _bare(iri: str) -> str:
    return iri.rstrip("#/")


def _find(iri: str, root: Document, importer: Document, imports: Imports) -> list[Document]:
    # A downloaded ontology has no say over which local files are read.
    is_local = importer.path.parent != _cache()
    folders = list(dict.fromkeys([root.path.parent, importer.path.parent] if is_local else [root.path.parent]))
    # The catalog comes first, so that the file that Protégé shows is the one that counts.
    listed = [catalog(folder).get(_bare(iri)) for folder in folders] + [_path_of(iri) if is_local else None]
    if path := next((path for path in listed if path and path.is_file()), None):
        return [read_document(path.resolve())]
    if (name := _bare(iri).removeprefix(BUNDLED_BASE)) in bundled_names():
        return [read_document(bundled_file(name))]
    if document := next((found for folder in folders for found in _nearby(iri, folder, importer)), None):
        return [document]
    cached = _cache() / f"{sha256(iri.encode()).hexdigest()[:32]}.owl"
    if imports is Imports.FETCH and not cached.is_file():
        _download(iri, cached)
    return [read_document(cached, iri)] if cached.is_file() and imports is not Imports.SKIP else []


def catalog(folder: Path) -> dict[str, Path]:
    """The local files that the folder's OASIS catalog gives for IRIs."""
    if not (path := folder / CATALOG).is_file():
        return {}
    from xml.etree import ElementTree

    try:
        pending = [(ElementTree.parse(path).getroot(), path.as_uri())]
    except (ElementTree.ParseError, OSError) as error:
        raise OntologyError(f"Cannot read {path}: {error}. Delete it, and Protégé writes a new one.") from error
    files: dict[str, Path] = {}
    for element, outer_base in pending:
        base = urljoin(outer_base, element.get("{http://www.w3.org/XML/1998/namespace}base", ""))
        pending.extend((child, base) for child in element)
        if element.get("name") and (file := _path_of(urljoin(base, element.get("uri", "").replace("\\", "/")))):
            files.setdefault(_bare(element.attrib["name"]), file)
    return files


def catalog_text(files: Mapping[str, str]) -> str:
    """An OASIS catalog, which tells Protégé the file for each IRI."""
    from xml.sax.saxutils import quoteattr

    entries = "".join(f"    <uri name={quoteattr(iri)} uri={quoteattr(file)}/>\n" for iri, file in files.items())
    root = '<catalog prefer="public" xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">'
    return f'<?xml version="1.0" encoding="UTF-8" standalone="no"?>\n{root}\n{entries}</catalog>\n'


def _path_of(url: str) -> Path | None:
    if not url.startswith("file:"):
        return None
    from urllib.request import url2pathname

    return Path(url2pathname(urlsplit(url).path))


def _nearby(iri: str, folder: Path, importer: Document) -> Iterator[Document]:
    """Files that say they are this ontology; failing those, one that has its file name."""
    name = unquote(local_name(iri))
    paths = [path for path in sorted(folder.iterdir()) if path.is_file() and path != importer.path]
    for path in sorted(paths, key=lambda path: name not in (path.name, path.stem)):
        is_namesake = name in (path.name, path.stem)
        try:
            if (path.suffix.lower() in _SUFFIXES or path.name == name) and _mentions(path, _bare(iri)):
                document = read_document(path)
                if _bare(iri) in map(_bare, document.names):
                    yield document
        except (OntologyError, OSError):
            if is_namesake:
                raise
    yield from (read_document(path) for path in paths if path.name == name and path.suffix)


def _mentions(path: Path, iri: str) -> bool:
    """True if the IRI is near the top of the file. That spares parsing every file in a folder."""
    with path.open("rb") as file:
        return iri.encode() in file.read(2**18)


def _cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "ontocrawl" / "imports"


def _download(iri: str, target: Path) -> None:
    import requests

    partial = target.with_suffix(f".{os.getpid()}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with (
            network.session() as session,
            session.get(iri, headers={"Accept": _ACCEPT}, timeout=30, stream=True) as reply,
            partial.open("wb") as out,
        ):
            reply.raise_for_status()
            for chunk in reply.iter_content(2**16):
                if out.write(chunk) and out.tell() > MAX_DOWNLOAD:
                    raise OSError(f"it is larger than {MAX_DOWNLOAD >> 20} MiB")
        # Only an ontology is kept: a cached error page would never be replaced.
        read_document(partial, iri)
        partial.replace(target)
    except (OSError, OntologyError) as error:
        reason = "no connection" if isinstance(error, requests.ConnectionError) else str(error).rstrip(".")
        raise OntologyError(
            f"Cannot download the import <{iri}>: {reason.replace(str(partial), 'the reply')}. "
            "Put a copy beside the ontology, or use `--imports skip`."
        ) from error
    finally:
        if partial.exists():
            partial.unlink()
