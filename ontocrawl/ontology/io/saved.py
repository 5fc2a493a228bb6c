"""A domain as plain files in a store, so that the store opens without the ontology's source, in any release."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ontocrawl.errors import StoreError
from ontocrawl.ontology.domain import Concept, Domain, Imports, Kind, Phrase

_HEAD, _CONCEPTS, _AXIOMS, _WEIGHTS = "domain.json", "concepts.json", "axioms.nt", "weights.nt"
_HEAD_FIELDS = ("iri", "source", "imports", "focus", "extra", "skipped", "prefixes", "queries", "shapes")


def save_domain(domain: Domain, folder: Path) -> None:
    """To replace a saved domain at one stroke, write a new folder and swap."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _AXIOMS).write_bytes(domain.axioms)
    (folder / _WEIGHTS).write_bytes(domain.weights)
    (folder / _CONCEPTS).write_text(json.dumps([asdict(concept) for concept in domain.concepts.values()]))
    (folder / _HEAD).write_text(json.dumps({name: getattr(domain, name) for name in _HEAD_FIELDS}, indent=1))


def saved_domain(folder: Path) -> Domain:
    try:
        head = json.loads((folder / _HEAD).read_bytes())
        head |= {name: tuple(head[name]) for name in ("focus", "extra", "skipped")}
        concepts = {row["iri"]: _concept(row) for row in json.loads((folder / _CONCEPTS).read_bytes())}
        head["imports"] = Imports(head["imports"])
        axioms, weights = (folder / _AXIOMS).read_bytes(), (folder / _WEIGHTS).read_bytes()
        return Domain(**head, concepts=concepts, axioms=axioms, weights=weights)
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise StoreError(
            f"The ontology saved in {folder} is missing or damaged ({error}). Run `ontocrawl reload FILE`."
        ) from error


def _concept(row: dict[str, Any]) -> Concept:
    row |= {name: tuple(Phrase(*term) for term in row[name]) for name in ("terms", "keywords")}
    row |= {name: tuple(row[name]) for name in ("parents", "patterns")}
    row["kind"] = Kind(row["kind"])
    return Concept(**row)
