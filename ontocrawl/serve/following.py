"""The latest snapshot of a store, renewed as the store changes and kept while a query still reads it."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path

from ontocrawl.pipeline.upgrade import open_reader
from ontocrawl.store.files.folder import StoreFolder
from ontocrawl.store.reader import StoreReader

_LIVE_SECONDS = 2.0
"""How far behind a running crawl the answers may be. Each snapshot makes the crawl flush its graph."""


@dataclass
class SharedReader:
    """A reader, the state of the store when it was taken, and how many requests use it."""

    reader: StoreReader
    stamp: tuple[object, ...]
    writer: str | None
    held: ExitStack
    taken: float = field(default_factory=time.monotonic)
    users: int = 1

    @property
    def version(self) -> str:
        """Differs between any two states of the store, even across servers."""
        return str(self.taken if self.writer else hash(self.stamp))


class Follower:
    """Gives each request the latest snapshot of a store, and takes a new one when the store has changed."""

    def __init__(self, folder: Path) -> None:
        self.layout = StoreFolder(folder)
        self._latest: SharedReader | None = None
        self._renewing: asyncio.Task[None] | None = None

    @asynccontextmanager
    async def latest(self) -> AsyncIterator[SharedReader]:
        if not self._is_fresh():
            if not self._renewing or self._renewing.done():
                self._renewing = asyncio.create_task(self._renew())
            await asyncio.shield(self._renewing)
        snapshot = self._latest
        assert snapshot
        snapshot.users += 1
        try:
            yield snapshot
        finally:
            _release(snapshot)

    async def close(self) -> None:
        if self._renewing:
            await asyncio.gather(self._renewing, return_exceptions=True)
        _release(self._latest)

    def _is_fresh(self) -> bool:
        latest = self._latest
        if not latest or latest.writer != self.layout.writer():
            return False
        return time.monotonic() - latest.taken < _LIVE_SECONDS if latest.writer else latest.stamp == self._stamp()

    async def _renew(self) -> None:
        stamp, writer, held = self._stamp(), self.layout.writer(), ExitStack()
        reader = await asyncio.to_thread(held.enter_context, open_reader(self.layout.folder))
        previous, self._latest = self._latest, SharedReader(reader, stamp, writer, held)
        _release(previous)

    def _stamp(self) -> tuple[object, ...]:
        """When the manifest and the lock file changed. Any writer touches the lock, even one that is killed at once."""
        try:
            return tuple((self.layout.folder / f"ontocrawl.{end}").stat().st_mtime_ns for end in ("json", "lock"))
        except OSError:
            return ()


def _release(snapshot: SharedReader | None) -> None:
    if snapshot:
        snapshot.users -= 1
        if not snapshot.users:
            snapshot.held.close()
