"""A new project folder: an ontology that opens in Protégé offline, a seeds file, and copies of the decisions."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from string import Template

from pyoxigraph import Literal

from ontocrawl.errors import InputError
from ontocrawl.ontology.io.imports import BUNDLED_BASE, CATALOG, VOCABULARY_IRI, catalog_text
from ontocrawl.ontology.io.reading import read_document
from ontocrawl.ontology.labels import split_name
from ontocrawl.ontology.project import ONTOLOGY_FILE, VOCABULARY, bundled_file, bundled_names
from ontocrawl.paths import BUNDLED, ONTOLOGIES

_TEMPLATES = ONTOLOGIES / "project"


@dataclass(frozen=True)
class Scaffold:
    """The files of a new project, by name."""

    written: list[str]
    kept: list[str]
    """Files that were there already. None is ever overwritten."""


def init_project(folder: Path, base: str | None = None, copies: Iterable[str] = ()) -> Scaffold:
    """`base` is a bundled ontology to build on. Each of `copies` is a file or folder of queries, shapes or weights."""
    if base is not None and base not in bundled_names():
        raise InputError(f"--from {base}: no such ontology is bundled. Give one of: {', '.join(bundled_names())}.")
    files = {name: text for wanted in copies for name, text in _copies(wanted).items()}
    # Copying decisions into a project that has its ontology, under whatever name, must not add a second.
    if not (files and (folder / CATALOG).exists()):
        files = _project(folder.resolve().name, base) | files
    try:
        kept = [name for name in files if (folder / name).exists()]
        for name in files.keys() - kept:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(files[name], encoding="utf-8")
    except OSError as error:
        raise InputError(f"Cannot make a project in {folder}: {error.strerror}. Choose another folder.") from error
    return Scaffold([name for name in files if name not in kept], kept)


def _project(name: str, base: str | None) -> dict[str, str]:
    words = split_name(name) or "topic"
    imported = {VOCABULARY_IRI: VOCABULARY} | ({BUNDLED_BASE + base: base} if base else {})
    borrowed = read_document(bundled_file(base)).prefixes if base else {}
    values = {
        "iri": f"http://example.org/{'-'.join(words.lower().split())}",
        "label": str(Literal(words, language="en")),
        "imports": " , ".join(f"<{iri}>" for iri in imported),
        "prefixes": "".join(
            f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in borrowed.items() if iri == f"{BUNDLED_BASE}{base}#"
        ),
        "topic": re.sub(r"\s", "", words.title()),
    }
    copies = {f"imports/{stem}.ttl": _text(bundled_file(stem)) for stem in imported.values()}
    return {
        ONTOLOGY_FILE: _filled("header.ttl", values) + ("" if base else _filled("topic.ttl", values)),
        "seeds.txt": _filled("seeds.txt", values),
        CATALOG: catalog_text({iri: f"imports/{stem}.ttl" for iri, stem in imported.items()}),
        **copies,
    }


def _filled(template: str, values: Mapping[str, str]) -> str:
    return Template(_text(_TEMPLATES / f"{template}.in")).substitute(values)


def _copies(wanted: str) -> dict[str, str]:
    sources = {BUNDLED / "queries": ".rq", BUNDLED / "shapes": ".ttl", ONTOLOGIES / "weights": ".ttl"}
    paths = {
        path.relative_to(folder.parent).as_posix(): path
        for folder, suffix in sources.items()
        for path in sorted(folder.rglob(f"*{suffix}"))
    }
    stem = wanted.strip("/")
    chosen = {name: path for name, path in paths.items() if name == stem or name.startswith((f"{stem}/", f"{stem}."))}
    if not chosen:
        raise InputError(
            f"--copy {wanted}: nothing is bundled under that name. "
            "Give queries, shapes or weights, or a folder or file in them, such as queries/decide."
        )
    return {name: _text(path) for name, path in chosen.items()}


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8")
