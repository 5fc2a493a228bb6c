"""Snapshots, so that readers and the writer never wait long for one another.

Oxigraph's files must not be read while another process writes them, so a reader gets hard links to them in a folder
of its own. If nobody is writing, it makes the links itself. Otherwise it leaves a request, and the writer, who looks
for requests on a thread, answers with a backup. Locks tell the living from the dead, so kills leave nothing for long.
"""

import os
import secrets
import shutil
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import pyoxigraph as ox

from ontocrawl.errors import StoreBusyError, StoreError
from ontocrawl.store.files.folder import StoreFolder, locked

_LOOK_SECONDS = 0.05
_PATIENCE_SECONDS = 60
_LOCK = "lock"


class SnapshotServer:
    """Opens one generation's Oxigraph for writing, and lends snapshots of it until closed."""

    def __init__(self, layout: StoreFolder, generation: int) -> None:
        self._closing = threading.Event()
        with ExitStack() as held:
            held.enter_context(locked(layout.generation(generation) / _LOCK, wait=_PATIENCE_SECONDS))
            self.store = ox.Store(layout.oxigraph(generation))
            self._held = held.pop_all()
        self._thread = threading.Thread(target=self._lend, args=(layout, generation), name="snapshots", daemon=True)
        self._thread.start()

    def close(self) -> None:
        """Every other reference to `store` must be gone: Oxigraph lets go of its files with the last one."""
        self._closing.set()
        self._thread.join()
        self.store = ox.Store()
        self._held.close()

    def _lend(self, layout: StoreFolder, generation: int) -> None:
        with suppress(OSError), _sweeping(layout):
            pass
        while not self._closing.wait(_LOOK_SECONDS):
            with suppress(OSError):  # The reader has gone.
                for request in layout.snapshots.glob(f"*/wanted-{generation}"):
                    self._answer(request)

    def _answer(self, request: Path) -> None:
        try:
            self.store.backup(request.with_name("oxigraph"))
        except (OSError, RuntimeError) as error:
            request.with_name("failure").write_text(str(error))
        request.unlink()


@contextmanager
def snapshot(layout: StoreFolder, generation: int) -> Iterator[Path]:
    """A folder with a generation's Oxigraph files as they are now. OSError means that there can be none."""
    folder = layout.snapshots / secrets.token_hex(8)
    with ExitStack() as held:
        with _sweeping(layout):
            folder.mkdir()
            held.enter_context(locked(folder / _LOCK, wait=_PATIENCE_SECONDS))
        held.callback(shutil.rmtree, folder, ignore_errors=True)
        _fill(folder / "oxigraph", layout, generation)
        yield folder / "oxigraph"


def _fill(target: Path, layout: StoreFolder, generation: int) -> None:
    request, failure = target.with_name(f"wanted-{generation}"), target.with_name("failure")
    if _link(target, layout, generation):
        return
    request.touch()
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while request.exists():
        if time.monotonic() > deadline:
            raise StoreBusyError(
                f"{layout.folder} is held by {layout.writer()}, which does not answer. Is it suspended?"
            )
        time.sleep(_LOOK_SECONDS / 5)
        if _link(target, layout, generation):  # The writer has ended.
            return
    if failure.exists():
        raise StoreError(f"Cannot take a snapshot of {layout.folder} while it is written: {failure.read_text()}.")


def _link(target: Path, layout: StoreFolder, generation: int) -> bool:
    """Once a writer has closed them, Oxigraph's files are replaced or deleted but never changed."""
    try:
        with locked(layout.generation(generation) / _LOCK, shared=True):
            shutil.rmtree(target, ignore_errors=True)
            target.mkdir()
            for file in layout.oxigraph(generation).iterdir():
                os.link(file, target / file.name)
    except BlockingIOError:
        return False
    return True


@contextmanager
def _sweeping(layout: StoreFolder) -> Iterator[None]:
    """Remove the snapshots of dead readers. Meanwhile no other can be begun, which would look dead at first."""
    layout.snapshots.mkdir(exist_ok=True)
    with locked(layout.snapshots / _LOCK, wait=_PATIENCE_SECONDS):
        for folder in layout.snapshots.glob("*/"):
            with suppress(OSError), locked(folder / _LOCK):
                shutil.rmtree(folder)
        yield
