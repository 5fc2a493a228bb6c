"""The frontier's copy on disk. The graph has all that is needed, but reading every link takes minutes on a large crawl.

The file holds the whole frontier, and then what changed, every few seconds, so a killed run leaves little to make up.
It is only an index: it is ignored from the first damage on, and altogether if it was made under other settings.
"""

import gc
import marshal
import os
import sys
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from time import monotonic
from typing import Any, BinaryIO

from isal.isal_zlib import crc32

from ontocrawl.extraction.outlinks import Detail
from ontocrawl.frontier.frontier import Frontier
from ontocrawl.pipeline.backoff import BackOff
from ontocrawl.settings import VERSION
from ontocrawl.store.writable import WritableStore
from ontocrawl.web.archive.archive import Position

_WORD = 4
_END = b"end"
_SECONDS = 2.0
_REST_FROM_WHOLE = BackOff(least=60, factor=100)
_AS_LONG_AGAIN = BackOff(least=0, factor=1)


class FrontierCheckpoint:
    """A `position` is the place in the archive up to which the frontier has learned every outcome."""

    def __init__(self, frontier: Frontier, store: WritableStore, seeds: Sequence[str]) -> None:
        self._frontier = frontier
        self._store = store
        # A reload makes a new folder, which leaves the copy behind with the graph that it was made from.
        self._path = store.layout.generation(store.layout.read_manifest().generation) / "frontier"
        self._heading = _heading(frontier, seeds)
        self._due = monotonic() + _SECONDS
        self._whole_due = self._worth_saving_at = 0.0

    def load(self) -> Position | None:
        """Fill the frontier from its copy, if there is one that serves."""
        position, started = None, monotonic()
        with suppress(OSError, EOFError), self._path.open("r+b") as file, no_collection():
            if _read(file) != self._heading:
                return None
            sound = file.tell()
            # A copy that is ahead of the graph knows of pages that were lost with a torn archive.
            with suppress(EOFError):
                while (reached := Position(*marshal.loads(_read(file)))) <= self._store.checkpoint:
                    self._frontier.restore(_thawed(deque(iter(lambda: _read(file), _END))))
                    position, sound = reached, file.tell()
            os.truncate(self._path, sound)
        if position:
            self._whole_due, self._worth_saving_at = _REST_FROM_WHOLE.end(started), _AS_LONG_AGAIN.end(started)
        return position

    def keep_up(self, position: Position) -> None:
        """Call it often."""
        if monotonic() >= self._due:
            (self._save_whole if monotonic() >= self._whole_due else self._save_changes)(position)
            self._due = monotonic() + _SECONDS

    def finish(self, position: Position) -> None:
        """Only the whole has what the scorer learned. A run that was over quicker than the loading learned little."""
        (self._save_whole if monotonic() >= self._worth_saving_at else self._save_changes)(position)

    def _save_changes(self, position: Position) -> None:
        try:
            with self._path.open("r+b") as file:
                file.seek(0, os.SEEK_END)
                _write_state(file, position, self._frontier.state(whole=False))
        except OSError:
            self._whole_due = self._worth_saving_at = 0.0

    def _save_whole(self, position: Position) -> None:
        if self._frontier.detail is Detail.NONE:
            return
        draft, started = self._path.with_suffix(".new"), monotonic()
        try:
            with draft.open("wb") as file:
                _write(file, self._heading)
                _write_state(file, position, self._frontier.state(whole=True))
            draft.replace(self._path)
        except OSError:  # On a full disk the older copy, or the graph, still serves.
            draft.unlink(missing_ok=True)
            self._whole_due = self._worth_saving_at = 0.0
        else:
            self._whole_due = _REST_FROM_WHOLE.end(started)


@contextmanager
def no_collection() -> Iterator[None]:
    """Making millions of objects sets off the garbage collector again and again, which doubles the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _heading(frontier: Frontier, seeds: Sequence[str]) -> bytes:
    """All that decides which URLs are queued, and in what order."""
    settings = frontier.settings
    filters = (settings.same_site, settings.include, settings.exclude, settings.max_depth, settings.max_pages_per_site)
    starts = sorted(seeds) if settings.same_site or settings.max_depth is not None else []
    return repr((VERSION, sys.version_info[:2], settings.strategy, settings.goal, filters, starts)).encode()


def _thawed(parts: deque[bytes]) -> Iterator[Any]:
    while parts:
        yield marshal.loads(parts.popleft())


def _write_state(file: BinaryIO, position: Position, state: Iterator[Any]) -> None:
    with no_collection():
        for part in chain([tuple(position)], state):
            _write(file, marshal.dumps(part))
    _write(file, _END)


def _write(file: BinaryIO, data: bytes) -> None:
    file.writelines((len(data).to_bytes(_WORD), crc32(data).to_bytes(_WORD), data))


def _read(file: BinaryIO) -> bytes:
    """marshal trusts its input, so nothing reaches it unchecked."""
    length, checksum = int.from_bytes(file.read(_WORD)), int.from_bytes(file.read(_WORD))
    data = file.read(length)
    if not data or crc32(data) != checksum:
        raise EOFError
    return data
