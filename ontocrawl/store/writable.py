"""A store, open for writing: the archive and the journal, and the graph that follows from them."""

import os
import re
import shutil
import sys
import traceback
from collections.abc import Iterator, Mapping, Sequence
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
from ontocrawl.store.files.ontology import describe_ontology
from ontocrawl.store.files.snapshots import SnapshotServer
from ontocrawl.store.graph import ONTOLOGY_GRAPH, Graph, to_ntriples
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
        self.queued = 0
        self._snapshots = SnapshotServer(layout, manifest.generation)
        self.graph = Graph(self._snapshots.store, domain.prefixes, domain.queries)

    @classmethod
    def open(cls, layout: StoreFolder, domain: Domain) -> "WritableStore":
        """The current generation, as far as its checkpoint. What follows in the archive has yet to be replayed."""
        manifest = replace(layout.read_manifest(), ontology=describe_ontology(domain, layout))
        store = cls(layout, manifest, domain, current=True)
        with store._closed_on_failure():
            _remove_neighbours(layout, manifest.generation)
            if manifest.retracting:
                store._reasoner.rebuild(store.graph.store)
                store._update(retracting=False)
            store._load_journal()
        return store

    @classmethod
    def draft(cls, layout: StoreFolder, domain: Domain, undone: Sequence[str] = ()) -> "WritableStore":
        """The next generation, with no pages yet. Nobody sees it until `publish`. It leaves out the `undone` runs."""
        current = layout.read_manifest() if layout.exists() else Manifest()
        number = current.generation + 1
        _remove_neighbours(layout, current.generation)
        layout.archive.mkdir(exist_ok=True)
        save_domain(domain, layout.domain(number))
        manifest = Manifest(
            generation=number,
            ontology=describe_ontology(domain, layout),
            renamed=current.renamed,
            undone=[*current.undone, *undone],
        )
        store = cls(layout, manifest, domain, current=False)
        with store._closed_on_failure():
            store.graph.write(domain.triples, ONTOLOGY_GRAPH)
            store._reasoner.rebuild(store.graph.store)
            store._load_journal()
            if manifest.undone:
                runs = [ox.NamedNode(run) for run in manifest.undone]
                store.change(b"", to_ntriples(store.graph.construct("crawl/undone", run=runs)))
        return store

    def publish(self) -> None:
        """Make this the current generation, at one stroke."""
        self.graph.store.flush()
        self.is_current = True
        self._update()
        _remove_neighbours(self.layout, self._manifest.generation)

    @property
    def checkpoint(self) -> Position:
        return Position(*self._manifest.checkpoint)

    @property
    def written(self) -> Position:
        return max(self.checkpoint, Position(*self._manifest.written))

    @property
    def undone(self) -> list[str]:
        return self._manifest.undone

    def advance(self, **places: Position) -> None:
        """Move `written` or `checkpoint` on."""
        self.archive.sync()
        sources = self._manifest.sources | self.layout.archive_sizes(max(places.values()))
        self._update(sources=sources, queued=self.queued, **{name: tuple(place) for name, place in places.items()})

    def present_name(self, entry: str) -> str:
        """The IRI of an entry that the archive names."""
        return self._manifest.renamed.get(entry, entry)

    def rename(self, entries: Mapping[str, str]) -> None:
        """Let what the journal and the archive say of these entries hold for others, now and after each reload."""
        if not entries:
            return
        stale = to_ntriples(quad.triple for old in entries for quad in self.graph.facts(value=ox.NamedNode(old)))
        self._update(
            renamed={old: entries.get(new, new) for old, new in self._manifest.renamed.items()} | dict(entries)
        )
        self.change(self._renamed(stale), stale)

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
        self._take_from_journal()

    def close(self) -> None:
        try:
            self.archive.close()
            self.graph.store.flush()  # Otherwise the next command to open the graph must replay Oxigraph's log.
        finally:
            self.graph.store = ox.Store()  # Oxigraph has no close: it lets go of its files with the last reference.
            _clear_frames(sys.exception())
            self._snapshots.close()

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
            self._take_from_journal()
        if (proposals := LearningFiles.of(self.layout).proposals).exists():
            self.add(proposals.read_bytes())

    def _take_from_journal(self) -> None:
        """Add what the graph does not have yet. A line that a crash tore is cut off."""
        name = self.layout.journal.name
        start = self._manifest.sources.get(name, 0)
        with self.layout.journal.open("r+b") as journal:
            journal.seek(start)
            whole, newline, _ = journal.read().rpartition(b"\n")
            end = journal.truncate(start + len(whole + newline))
        self.add(self._renamed(whole + newline))
        self._update(sources=self._manifest.sources | {name: end})

    def _renamed(self, ntriples: bytes) -> bytes:
        if not self._manifest.renamed:
            return ntriples
        return re.sub(r"(?<=<)urn:[^>]+", lambda found: self.present_name(found[0]), ntriples.decode()).encode()


def _remove_neighbours(layout: StoreFolder, generation: int) -> None:
    """The graph before this one, and any unfinished draft of the next. Other folders may be the user's copies."""
    for number in {generation - 1, generation + 1} - {-1, 0}:
        shutil.rmtree(layout.generation(number), ignore_errors=True)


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
