"""Put the programs that the graph lists into a folder. Their text comes from the archive, so nothing is fetched."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ontocrawl.errors import InputError
from ontocrawl.extraction.page import UnfitPageError, parse_page
from ontocrawl.extraction.programs import Code, FileExtractor, file_name
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.weights import texts
from ontocrawl.rdf import OC, Facts, iri, literal
from ontocrawl.store.archived import archived_pages
from ontocrawl.store.files.output import replacing
from ontocrawl.store.graph import Row
from ontocrawl.store.writable import WritableStore
from ontocrawl.web.messages import Response

_MARK = 12
_MAX_STEM = 60
_OUR_NAME = re.compile(rf"[\w-]+-([0-9a-f]{{{_MARK}}})\.\w+", re.ASCII)


def prepare_folder(domain: Domain, folder: Path) -> None:
    """Call it before a crawl, so that none is spent on files that could not be kept."""
    if not texts(domain, OC.fileExtension):
        raise InputError("--download needs an ontology that gives an oc:fileExtension, such as --ontology java.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {folder}: {error.strerror}.") from error
    if not os.access(folder, os.R_OK | os.W_OK):
        raise InputError(f"Cannot write in the folder {folder}. Name another with --download.")


def save_files(store: WritableStore, folder: Path) -> int:
    """Save the programs that the folder lacks, and say how many. No file is ever replaced."""
    prepare_folder(store.domain, folder)
    programs: dict[str, Row] = {}
    for row in store.graph.select("files/wanted"):
        programs.setdefault(row["digest"], row)
    names = {found[1]: path.name for path in folder.iterdir() if (found := _OUR_NAME.fullmatch(path.name))}
    before = len(names)
    for response, code in _from_archive(
        store, [row for digest, row in programs.items() if digest[:_MARK] not in names]
    ):
        name = names[code.digest[:_MARK]] = _safe_name(response, code, programs[code.digest]["extension"])
        with replacing(folder / name) as out:
            out.write(code.original or f"{code.text}\n".encode(errors="replace"))
    facts = Facts()
    for digest, row in programs.items():
        if digest[:_MARK] in names and names[digest[:_MARK]] != row["name"]:
            facts.add(iri(row["code"]), OC.savedAs, literal(names[digest[:_MARK]]))
    store.record(facts)
    return len(names) - before


def _from_archive(store: WritableStore, programs: list[Row]) -> Iterator[tuple[Response, Code]]:
    """Each of the programs once, with its page."""
    missing, extractor = {row["digest"] for row in programs}, FileExtractor(store.domain)
    for response in archived_pages(store.layout, store.graph, dict.fromkeys(row["page"] for row in programs)):
        with suppress(UnfitPageError):
            for code in extractor.pieces(parse_page(response)):
                if code.digest in missing:
                    missing.remove(code.digest)
                    yield response, code


def _safe_name(response: Response, code: Code, extension: str) -> str:
    """Only letters, digits and hyphens come from the web. The digest keeps names apart, whatever their case."""
    stem = "-".join(re.findall(r"\w+", file_name(response).stem, re.ASCII))[:_MAX_STEM] or "code"
    return f"{stem}-{code.digest[:_MARK]}.{''.join(re.findall(r'[A-Za-z0-9]', extension)) or 'txt'}"
