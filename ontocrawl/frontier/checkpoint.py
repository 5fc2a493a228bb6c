"""Saves the frontier to disk, so that a run resumes without reading every link of the graph again.

The file is only a cache. It is ignored if it is damaged or was made under other settings.
"""

import gc
import gzip
import pickle
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from time import monotonic
from typing import Any

from ontocrawl.frontier.duplicates import Duplicates
from ontocrawl.frontier.frontier import Frontier, Known, Snapshot
from ontocrawl.frontier.novelty import Novelty
from ontocrawl.frontier.order import Learned, QueuedLink
from ontocrawl.frontier.scoring.topic import Tally
from ontocrawl.frontier.scoring.yields import Yields
from ontocrawl.frontier.shapes import UrlShapes
from ontocrawl.frontier.sites import SiteState
from ontocrawl.pipeline.backoff import BackOff
from ontocrawl.settings import VERSION
from ontocrawl.store.writable import WritableStore
from ontocrawl.web.archive.archive import Position

_REST = BackOff(least=10, factor=30)
_RECORDS = (Known, SiteState, Duplicates, UrlShapes, Novelty, Learned, QueuedLink, Tally, Yields)
_CLASSES = {each.__name__: each for each in (*_RECORDS, Snapshot, Position, Counter, defaultdict)}


class FrontierCheckpoint:
    """The saved queue. A `position` is the place in the archive up to which the frontier has seen every outcome."""

    def __init__(self, frontier: Frontier, store: WritableStore, seeds: Sequence[str]) -> None:
        self._frontier = frontier
        self._store = store
        # A reload makes a new folder, which leaves the file behind with the graph that it was made from.
        self._path = store.layout.generation(store.layout.read_manifest().generation) / "frontier"
        self._heading = _heading(frontier, seeds)
        self._due = _REST.end(monotonic())

    def load(self) -> Position | None:
        """Fill the frontier from the file, if there is one that serves."""
        started = monotonic()
        try:
            with gzip.open(self._path) as file, _no_collection():
                if file.readline() != self._heading:
                    return None
                position, snapshot = _Unpickler(file).load()
                file.read()  # The checksum is at the end.
        except Exception:  # Damaged data makes pickle raise almost anything.
            return None
        if position > self._store.written:  # It knows of pages that were lost with a torn archive.
            return None
        with _no_collection():
            self._frontier.restore(snapshot)
        self._due = _REST.end(started)
        return Position(*position)

    def keep_up(self, position: Position) -> None:
        """Save if it is time to. Call it often."""
        if monotonic() >= self._due:
            self.save(position)

    def save(self, position: Position) -> None:
        if not self._frontier.detail:
            return
        draft, started = self._path.with_suffix(".new"), monotonic()
        try:
            with gzip.open(draft, "wb", compresslevel=1) as file, _no_collection():
                file.write(self._heading)
                pickle.dump((position, self._frontier.snapshot()), file, protocol=5)
            draft.replace(self._path)
        except OSError:  # On a full disk the older file, or the graph, still serves.
            draft.unlink(missing_ok=True)
        self._due = _REST.end(started)


class _Unpickler(pickle.Unpickler):
    """A store may come from someone else, so its file may name only the frontier's own plain data."""

    def find_class(self, module: str, name: str) -> Any:
        return _CLASSES[name]


@contextmanager
def _no_collection() -> Iterator[None]:
    """Making millions of objects sets off the garbage collector again and again, which doubles the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _heading(frontier: Frontier, seeds: Sequence[str]) -> bytes:
    """All that decides which URLs are queued and in what order, and how they are saved."""
    settings = frontier.settings
    bounds = {
        repr((each.same_site, each.include, each.exclude, each.max_depth, each.max_pages_per_site, each.own_sites))
        for each in settings.variants()
    }
    starts = sorted(seeds) if any(each.same_site or each.max_depth is not None for each in settings.variants()) else []
    layout = [each.__slots__ for each in _RECORDS]
    return f"{(VERSION, layout, settings.strategy, settings.goal, sorted(bounds), starts)!r}\n".encode()
