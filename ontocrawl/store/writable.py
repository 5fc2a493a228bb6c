"""A store, open for writing: the archive and the journal, and the graph that follows from them."""

import os
import shutil
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyoxigraph as ox

from ontocrawl.errors import StoreError
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.io.saved import save_domain
from ontocrawl.rdf import Facts
from ontocrawl.store.files.folder import Manifest, StoreFolder
from ontocrawl.store.files.learned import LearningFiles
from ontocrawl.store.files.snapshots import SnapshotServer
from ontocrawl.store.graph import ONTOLOGY_GRAPH, Graph
from ontocrawl.store.reasoning import Reasoner
from ontocrawl.web.archive.archive import Archive, Position


class WritableStore:
    """One generation of a store's graph. Whoever has one must hold the store's lock: see `hold`."""

    def __init__(self, layout: StoreFolder, manifest: Manifest, domain: Domain, *, current: bool) -> None:
        self.layout = layout
        self.domain = domain
        self.archive = Archive(layout.archive)
        self._reasoner = Reasoner(domain.graph)
        self._manifest = manifest
        self.is_current = current
        self._lender = SnapshotServer(layout, manifest.generation)
        self.graph = Graph(self._lender.store, domain.prefixes, domain.queries)

    @classmethod
    def open(cls, layout: StoreFolder, domain: Domain) -> "WritableStore":
        """The current generation, as far as its checkpoint. What follows in the archive has yet to be replayed."""
        manifest = layout.read_manifest()
        store = cls(layout, manifest, domain, current=True)
        with store._closed_on_failure():
            store._remove_other_generations()
            if manifest.retracting:
                store._reasoner.rebuild(store.graph.store)
                store._update(retracting=False)
            store._load_journal()
        return store

    @classmethod
    def draft(cls, layout: StoreFolder, domain: Domain) -> "WritableStore":
        """The next generation, with no pages yet. Nobody sees it until `publish`."""
        number = layout.read_manifest().generation + 1 if layout.exists() else 1
        shutil.rmtree(layout.generation(number), ignore_errors=True)
        layout.archive.mkdir(exist_ok=True)
        save_domain(domain, layout.domain(number))
        store = cls(layout, Manifest(generation=number), domain, current=False)
        with store._closed_on_failure():
            store.graph.write(domain.triples, ONTOLOGY_GRAPH)
            store._reasoner.rebuild(store.graph.store)
            store._load_journal()
        return store

    def publish(self) -> None:
        """Make this the current generation, at one stroke."""
        self.graph.store.flush()
        self.is_current = True
        self._update()
        self._remove_other_generations()

    @property
    def checkpoint(self) -> Position:
        return Position(*self._manifest.checkpoint)

    @property
    def written(self) -> Position:
        return max(self.checkpoint, Position(*self._manifest.written))

    def advance(self, **places: Position) -> None:
        """Move `written` or `checkpoint` on."""
        self.archive.sync()
        self._update(**{name: tuple(place) for name, place in places.items()})

    def add(self, ntriples: bytes) -> None:
        """Assert triples, and infer from them. Doing so twice changes nothing."""
        self.graph.write(ntriples)
        self._reasoner.add(self.graph.store, ntriples)

    def change(self, added: bytes, removed: bytes) -> None:
        """Assert and retract triples, and keep inferences in step."""
        # Replay could not finish this after a crash, since the graph would seem to need no change.
        self._update(retracting=True)
        if removed:
            self.graph.retract(removed)
            self._reasoner.remove(self.graph.store, removed)
        self.add(added)
        self._update(retracting=False)

    def record(self, facts: Facts) -> None:
        """Keep facts that no response implies, such as a run's seeds. They go to the journal and survive a reload."""
        ntriples = "".join(facts.evidence + facts.bulk).encode()
        with self.layout.journal.open("ab") as journal:
            journal.write(ntriples)
            journal.flush()
            os.fsync(journal.fileno())
        self.add(ntriples)

    def close(self) -> None:
        try:
            self.archive.close()
            self.graph.store.flush()  # Otherwise the next command to open the graph must replay Oxigraph's log.
        finally:
            self.graph.store = ox.Store()  # Oxigraph has no close: it lets go of its files with the last reference.
            _clear_frames(sys.exception())
            self._lender.close()

    @contextmanager
    def _closed_on_failure(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            self.close()
            raise

    def _update(self, **changes: Any) -> None:
        self._manifest = replace(self._manifest, **changes)
        if self.is_current:
            self.layout.write_manifest(self._manifest)

    def _load_journal(self) -> None:
        if self.layout.journal.exists():
            text = self.layout.journal.read_bytes()
            whole = text[: text.rfind(b"\n") + 1]
            os.truncate(self.layout.journal, len(whole))
            self.add(whole)
        if (proposals := LearningFiles.of(self.layout).proposals).exists():
            self.add(proposals.read_bytes())

    def _remove_other_generations(self) -> None:
        for folder in self.layout.folder.glob("graph-[0-9]*"):
            if folder != self.layout.generation(self._manifest.generation):
                shutil.rmtree(folder)


def _clear_frames(error: BaseException | None, seen: frozenset[int] = frozenset()) -> None:
    """A traceback that the caller keeps, as a notebook does, would hold such a reference among its locals."""
    if error and id(error) not in seen:
        traceback.clear_frames(error.__traceback__)
        for earlier in (error.__cause__, error.__context__):
            _clear_frames(earlier, seen | {id(error)})


@contextmanager
def hold(folder: Path, *, create: bool) -> Iterator[StoreFolder]:
    """Take a store's folder for writing, and turn failures of the disk into one clear error."""
    layout = StoreFolder(folder)
    try:
        layout.check_free()
        if create:
            folder.mkdir(parents=True, exist_ok=True)
        else:
            layout.read_manifest()
        with layout.lock():
            yield layout
    except OSError as error:
        problem = error.strerror or str(error)
        raise StoreError(
            f"Cannot write the store {folder}: {problem}. Once that is mended, the same command continues."
        ) from error
