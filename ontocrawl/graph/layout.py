"""The store folder on disk: its manifest, its lock, and the guard that keeps it off other people's files."""

import fcntl
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from ontocrawl.errors import StoreBusyError, StoreError

FORMAT = 1
_MANIFEST = "ontocrawl.json"
_LOCK = "ontocrawl.lock"


@dataclass(frozen=True)
class Manifest:
    format: int = FORMAT
    generation: int = 0
    """Which `graph-N` folder is current; 0 until the first is whole. A reload builds the next, then moves this on."""
    checkpoint: tuple[int, int] = (0, 0)
    """The archive up to this file and offset is in the graph, decided and reasoned over."""
    retracting: bool = False
    """Facts were being retracted, so inferences may have outlived their grounds."""


@dataclass(frozen=True)
class Layout:
    folder: Path

    @property
    def archive(self) -> Path:
        return self.folder / "archive"

    @property
    def journal(self) -> Path:
        return self.folder / "journal.nt"

    def generation(self, number: int) -> Path:
        return self.folder / f"graph-{number}"

    def oxigraph(self, number: int) -> Path:
        return self.generation(number) / "oxigraph"

    def domain(self, number: int) -> Path:
        return self.generation(number) / "domain"

    def exists(self) -> bool:
        return (self.folder / _MANIFEST).is_file()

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
            raise StoreError(f"There is no store at {self.folder}. Make one with `ontocrawl run`, or name one with --store.")
        try:
            fields = json.loads(path.read_bytes())
            if fields["format"] > FORMAT:
                raise StoreError(f"{self.folder} has store format {fields['format']}. Upgrade ontocrawl to open it.")
            return Manifest(**fields | {"checkpoint": tuple(fields["checkpoint"])})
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
        """Hold the store, alone to write or with others to read. The system lets go of it when a process dies."""
        path = self.folder / _LOCK
        with path.open("r" if shared and path.exists() else "a+") as file:
            try:
                fcntl.flock(file, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
            except BlockingIOError:
                holder = f"process {pid}" if (pid := path.read_text().strip()) else "another ontocrawl command"
                raise StoreBusyError(f"{self.folder} is in use by {holder}. Wait for it, or use another --store.") from None
            if not shared:
                file.truncate(0)
                print(os.getpid(), file=file, flush=True)
            try:
                yield
            finally:
                if not shared:
                    file.truncate(0)
