"""Which ontology a store was made with, and where that file is now."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from ontocrawl.errors import StoreError
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.io.saved import saved_domain, saved_head
from ontocrawl.ontology.project import bundled_names
from ontocrawl.store.files.folder import Manifest, StoreFolder


def describe_ontology(domain: Domain, layout: StoreFolder) -> dict[str, Any]:
    """For the manifest. A file is known by its place beside the store too, since the two are copied together."""
    relative = "" if domain.source in bundled_names() else os.path.relpath(domain.source, layout.folder.resolve())
    return {"source": domain.source, "relative": relative, "imports": domain.imports.value, "focus": [*domain.focus]}


def remembered_ontology(layout: StoreFolder, manifest: Manifest) -> dict[str, Any]:
    """Its `source`, `imports` and `focus`, or nothing if the store no longer knows."""
    known = manifest.ontology or _of_format_1(layout, manifest)
    if known.get("relative") and (beside := layout.folder.resolve() / known["relative"]).is_file():
        return known | {"source": str(beside.resolve())}
    return known


def stored_domain(layout: StoreFolder, manifest: Manifest) -> Domain:
    """The store's own copy of its ontology."""
    domain = saved_domain(layout.domain(manifest.generation))
    return replace(domain, source=remembered_ontology(layout, manifest)["source"])


def _of_format_1(layout: StoreFolder, manifest: Manifest) -> dict[str, Any]:
    """Only the absolute path was kept. A store of the same name beside that file shows that this one is a copy."""
    try:
        head = saved_head(layout.domain(manifest.generation))
    except StoreError:
        return {}
    source = Path(head["source"])
    has_moved = not source.exists() or StoreFolder(source.parent / layout.folder.resolve().name).exists()
    return head | {"relative": f"../{source.name}" if source.is_absolute() and has_moved else ""}
