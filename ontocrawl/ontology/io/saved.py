"""A domain as plain files in a store, so that the store opens without the ontology's source."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from itertools import takewhile
from pathlib import Path
from typing import Any

from pyoxigraph import NamedNode, RdfFormat, parse, serialize

from ontocrawl.errors import StoreError
from ontocrawl.ontology.domain import Concept, Domain, Imports, Kind, Phrase
from ontocrawl.ontology.io.imports import VOCABULARY_IRI
from ontocrawl.ontology.project import ONTOLOGY_FILE, Project
from ontocrawl.rdf import OWL, iri_of

_HEAD, _CONCEPTS, _AXIOMS, _WEIGHTS = "domain.json", "concepts.json", "axioms.nt", "weights.nt"
_HEAD_FIELDS = ("iri", "source", "imports", "focus", "extra", "skipped", "prefixes", "queries", "shapes")


def save_domain(domain: Domain, folder: Path) -> None:
    """Write the files. To replace a saved domain atomically, write a new folder and swap."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _AXIOMS).write_bytes(domain.axioms)
    (folder / _WEIGHTS).write_bytes(domain.weights)
    (folder / _CONCEPTS).write_text(json.dumps([asdict(concept) for concept in domain.concepts.values()]))
    (folder / _HEAD).write_text(json.dumps({name: getattr(domain, name) for name in _HEAD_FIELDS}, indent=1))


def saved_domain(folder: Path) -> Domain:
    head = saved_head(folder)
    with _reading(folder):
        head |= {name: tuple(head[name]) for name in ("focus", "extra", "skipped")}
        concepts = {row["iri"]: _concept(row) for row in json.loads((folder / _CONCEPTS).read_bytes())}
        head["imports"] = Imports(head["imports"])
        axioms, weights = (folder / _AXIOMS).read_bytes(), (folder / _WEIGHTS).read_bytes()
        return Domain(**head, concepts=concepts, axioms=axioms, weights=weights)


def saved_head(folder: Path) -> dict[str, Any]:
    """The plain fields of a saved domain, of whichever release."""
    with _reading(folder):
        return dict(json.loads((folder / _HEAD).read_bytes()))


def restore_project(folder: Path, project: Path) -> Path:
    """Write out a saved domain as a project that the running release can load, and give its ontology file.

    It has the ontology with its imports merged in, and the named queries that are not bundled.
    """
    head = saved_head(folder)
    with _reading(folder):
        quads = list(parse((folder / _AXIOMS).read_bytes(), RdfFormat.N_TRIPLES, lenient=True))
    own = takewhile(lambda quad: quad.subject != NamedNode(VOCABULARY_IRI), quads)  # The vocabulary comes last.
    triples = [quad.triple for quad in own if quad.predicate.value != iri_of(OWL.imports)]
    (project / "queries").mkdir(parents=True, exist_ok=True)
    for name in head["queries"].keys() - Project().queries().keys():
        if "/" not in name:
            (project / "queries" / f"{name}.rq").write_text(head["queries"][name], encoding="utf-8")
    serialize(triples, project / ONTOLOGY_FILE, RdfFormat.TURTLE, prefixes=head["prefixes"])
    return project / ONTOLOGY_FILE


@contextmanager
def _reading(folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, KeyError, TypeError, SyntaxError) as error:
        raise StoreError(
            f"The ontology saved in {folder} is missing or damaged ({error}). `ontocrawl reload` rebuilds the graph."
        ) from error


def _concept(row: dict[str, Any]) -> Concept:
    row |= {name: tuple(Phrase(*term) for term in row[name]) for name in ("terms", "keywords")}
    row |= {name: tuple(row[name]) for name in ("parents", "patterns")}
    row["kind"] = Kind(row["kind"])
    return Concept(**row)
