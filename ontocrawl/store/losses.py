"""Guards for a graph that has become the only copy of something, because its archive or journal is damaged."""

import shutil
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

import pyoxigraph as ox

from ontocrawl.errors import StoreError
from ontocrawl.rdf import OC, PROV, Term, node
from ontocrawl.store.files.folder import StoreFolder
from ontocrawl.store.graph import Graph

_TORN_SHARE = 0.1
"""The share of pages that a torn end or a bad block may cost. A greater loss is refused."""


class Loss(NamedTuple):
    """How many of an old graph's responses a rebuilt one lacks."""

    lost: int
    total: int

    def __str__(self) -> str:
        return f"{self.lost:,} of its {self.total:,} responses"


def check_sources(layout: StoreFolder) -> None:
    """Refuse to change a store that lacks a whole file of its archive, or any of its journal."""
    manifest = layout.read_manifest()
    paths = (layout.folder / name for name in layout.missing(manifest))
    gone = [path for path in paths if path == layout.journal or not path.exists()]
    if gone and layout.has_graph(manifest.generation):
        more = f", with {len(gone) - 1:,} more" if gone[1:] else ""
        raise _only_copy(layout, f"{gone[0]} is {'cut short' if gone[0].exists() else 'gone'}{more}")


def find_loss(old: Graph, new: Graph, undone: Collection[str]) -> Loss:
    answers = old.store.quads_for_pattern(None, node(OC.status), None, ox.DefaultGraph())
    if undone:
        answers = (quad for quad in answers if old.value(Term(str(quad.subject)), PROV.wasGeneratedBy) not in undone)
    lost = [not any(new.store.quads_for_pattern(quad.subject, node(OC.site), None)) for quad in answers]
    return Loss(sum(lost), len(lost))


def set_aside(layout: StoreFolder, loss: Loss) -> Path:
    """Keep a copy of the current graph before one with a small loss replaces it. Refuse a large loss."""
    if loss.lost > _TORN_SHARE * loss.total:
        raise _only_copy(layout, f"The archive is damaged, and has lost {loss}")
    current = layout.generation(layout.read_manifest().generation)
    return shutil.copytree(current, current.with_suffix(".kept"), dirs_exist_ok=True)


def _only_copy(layout: StoreFolder, problem: str) -> StoreError:
    graph = layout.oxigraph(layout.read_manifest().generation)
    return StoreError(
        f"{problem}. The graph is the only copy, so the store is left as it is, and can still be read. "
        f"Put the files back; or export what you need, delete {graph}, and reload from what is left."
    )
