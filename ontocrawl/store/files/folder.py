"""The store folder on disk: its manifest, its lock, and the guard that keeps it off other people's files."""

import fcntl
import json
import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import IO, Any

from ontocrawl.errors import StoreBusyError, StoreError
from ontocrawl.settings import DEFAULT_STORE, DEMO_STORE

FORMAT = 2
"""Raise it when this release cannot read the graphs of the last. Older stores are rebuilt from their archives."""
_MANIFEST = "ontocrawl.json"
_LOCK = "ontocrawl.lock"
_GLANCE = 0.25
"""Seconds that a writer waits, since `StoreFolder.writer` takes the lock for an instant."""


@dataclass(frozen=True)
class Manifest:
    """Which graph is current, and what it was made from. It is replaced at one stroke."""

    format: int = FORMAT
    generation: int = 0
    """Which `graph-N` folder is current; 0 until the first is whole. A reload builds the next, then moves this on."""
    checkpoint: tuple[int, int] = (0, 0)
    """The archive up to this file and offset is in the graph, decided and reasoned over."""
    written: tuple[int, int] = (0, 0)
    """If later than the checkpoint: the pages up to here are in the graph too, but their sites are not revised."""
    retracting: bool = False
    """Facts were being retracted, so inferences may have outlived their grounds."""
    sources: dict[str, int] = field(default_factory=dict)
    """The files of the archive and the journal, each with the number of its bytes that the graph was made from."""
    ontology: dict[str, Any] = field(default_factory=dict)
    """How to load the ontology again: see `store.files.ontology`."""
    renamed: dict[str, str] = field(default_factory=dict)
    """The IRIs that the journal and the archive give for entries of an earlier format, with their present ones."""
    undone: list[str] = field(default_factory=list)
    """The runs whose responses and submissions are left out of the graph."""
    queued: int = 0
    """The URLs that were waiting at the last write, for whoever watches a crawl."""


@dataclass(frozen=True)
class StoreFolder:
    """Where each part of a store is."""

    folder: Path

    @property
    def archive(self) -> Path:
        return self.folder / "archive"

    @property
    def journal(self) -> Path:
        return self.folder / "journal.nt"

    @property
    def index(self) -> Path:
        return self.folder / "index.sqlite"

    @property
    def site_options(self) -> Path:
        return self.folder / "sites.json"

    @property
    def snapshots(self) -> Path:
        return self.folder / "snapshots"

    def generation(self, number: int) -> Path:
        return self.folder / f"graph-{number}"

    def oxigraph(self, number: int) -> Path:
        return self.generation(number) / "oxigraph"

    def domain(self, number: int) -> Path:
        return self.generation(number) / "domain"

    def exists(self) -> bool:
        return (self.folder / _MANIFEST).is_file()

    def has_graph(self, number: int) -> bool:
        return (self.oxigraph(number) / "CURRENT").is_file()

    def archive_sizes(self, end: tuple[int, int]) -> dict[str, int]:
        """The archive's files as far as a file number and offset, for `Manifest.sources`."""
        last = _archive_name(end[0])
        sizes = {f"archive/{path.name}": path.stat().st_size for path in self.archive.glob("[0-9]*.warc.gz")}
        return {name: size for name, size in sizes.items() if name < last} | ({last: end[1]} if end[0] else {})

    def missing(self, manifest: Manifest) -> list[str]:
        """The files that the graph was made from, and that are gone or cut short."""
        paths = {name: self.folder / name for name in manifest.sources}
        return [
            name for name, path in paths.items() if not path.is_file() or path.stat().st_size < manifest.sources[name]
        ]

    def needs_upgrade(self) -> bool:
        """Whether it has an earlier format. If its graph is the only copy of something, it is read as it is."""
        manifest = self.read_manifest()
        return manifest.format < FORMAT and not self.missing(manifest)

    def check_free(self) -> None:
        """Refuse any place that holds something other than a store."""
        if self.exists() or not self.folder.exists():
            return
        # The lock comes first, so it marks a store whose making was cut short.
        if not self.folder.is_dir() or (any(self.folder.iterdir()) and not (self.folder / _LOCK).exists()):
            raise StoreError(f"{self.folder} exists and is not an ontocrawl store. Give --store a new or empty folder.")

    def read_manifest(self) -> Manifest:
        path = self.folder / _MANIFEST
        if not self.exists():
            advice = "Make one with `ontocrawl run`, or name one with --store."
            if self.folder == DEFAULT_STORE and StoreFolder(DEMO_STORE).exists():
                advice = f"For the demo's, add --store {DEMO_STORE}."
            raise StoreError(f"There is no store at {self.folder}. {advice}")
        try:
            fields = json.loads(path.read_bytes())
            if fields["format"] > FORMAT:
                raise StoreError(f"{self.folder} has store format {fields['format']}. Upgrade ontocrawl to open it.")
            checkpoint = tuple(fields["checkpoint"])
            written = tuple(fields.get("written", checkpoint))
            file, offset = max(checkpoint, written)
            if "sources" not in fields:
                fields["sources"] = {_archive_name(n): offset if n == file else 0 for n in range(1, file + 1)}
            return Manifest(**fields | {"checkpoint": checkpoint, "written": written})
        except (ValueError, KeyError, TypeError) as error:
            raise StoreError(f"{path} is damaged. The pages are safe in {self.archive}: ingest them anew.") from error

    def write_manifest(self, manifest: Manifest) -> None:
        draft = self.folder / f"{_MANIFEST}.new"
        with draft.open("w") as file:
            json.dump(asdict(manifest), file)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self.folder / _MANIFEST)

    @contextmanager
    def lock(self, *, shared: bool = False) -> Iterator[None]:
        """Hold the store, alone to write or with others to read in place."""
        with ExitStack() as held:
            try:
                file = held.enter_context(locked(self.folder / _LOCK, shared=shared, wait=0 if shared else _GLANCE))
            except BlockingIOError:
                holder = self.writer() or "another ontocrawl command"
                raise StoreBusyError(f"{self.folder} is in use by {holder}. Wait, or use another --store.") from None
            if not shared:
                file.truncate(0)
                print(os.getpid(), file=file, flush=True)
            yield

    def writer(self) -> str | None:
        """Who is writing the store, if anybody."""
        try:
            with locked(self.folder / _LOCK, shared=True):
                return None
        except BlockingIOError:
            return f"process {(self.folder / _LOCK).read_text().strip()}"
        except OSError:
            return None


def _archive_name(number: int) -> str:
    return f"archive/{number:06}.warc.gz"


@contextmanager
def locked(path: Path, *, shared: bool = False, wait: float = 0) -> Iterator[IO[str]]:
    """Lock a file, or raise BlockingIOError after `wait` seconds. The system lets go when a process dies."""
    deadline = time.monotonic() + wait
    with path.open("r" if shared and path.exists() else "a+") as file:
        while True:
            try:
                fcntl.flock(file, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                if time.monotonic() >= deadline:
                    raise
                time.sleep(0.005)
        yield file
