"""Random access to the archive: the response from which the graph took a page."""

import sqlite3
import weakref
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from datetime import datetime
from functools import cached_property
from hashlib import blake2b

from ontocrawl.rdf import PROV, iri
from ontocrawl.store.files.folder import StoreFolder
from ontocrawl.store.graph import Graph
from ontocrawl.web.archive.archive import Archive, Position
from ontocrawl.web.messages import Response

Place = tuple[str, str, Position]
"""A response's URL and time of fetching, and where its record starts."""


class ArchiveIndex:
    """Where each response starts, in an SQLite file. It is only an index: `reload` fills it again."""

    def __init__(self, layout: StoreFolder) -> None:
        self._path = layout.index
        self._archive = Archive(layout.archive)

    def add(self, places: Iterable[Place]) -> None:
        rows = [(_key(url, time), *start) for url, time, start in places]
        try:
            with closing(sqlite3.connect(self._path)) as index, index:
                index.execute("CREATE TABLE IF NOT EXISTS places (key INTEGER PRIMARY KEY, file, offset)")
                index.executemany("REPLACE INTO places VALUES (?, ?, ?)", rows)
        except sqlite3.OperationalError as error:
            raise OSError(str(error)) from error
        except sqlite3.DatabaseError:  # It is damaged.
            self._path.unlink()

    def find(self, url: str, time: str, start: Position | None = None) -> Response | None:
        """The response that was fetched at this time. A caller that knows where it starts saves the look-up."""
        if start := start or self._start(_key(url, time)):
            with closing(each.response for each in self._archive.read(start)) as responses:
                found = next(responses, None)
            if found and _key(found.url, found.fetched_at) == _key(url, time):
                return found
        return None

    def _start(self, key: int) -> Position | None:
        with suppress(sqlite3.Error):
            for row in self._reading.execute("SELECT file, offset FROM places WHERE key = ?", (key,)).fetchall():
                return Position(*row)
        return None

    @cached_property
    def _reading(self) -> sqlite3.Connection:
        """Kept open, since connecting costs as much as reading a page. It is closed when the index is dropped."""
        connection = sqlite3.connect(f"{self._path.absolute().as_uri()}?mode=ro", uri=True, check_same_thread=False)
        weakref.finalize(self, connection.close)
        return connection


def archived_pages(layout: StoreFolder, graph: Graph, urls: Iterable[str]) -> Iterator[Response]:
    """The version that the graph holds of each URL that has one. Any that the index lacks come last, from a scan."""
    index, missing = ArchiveIndex(layout), set()
    for url in urls:
        if time := graph.value(iri(url), PROV.generatedAtTime):
            if response := index.find(url, time):
                yield response
            else:
                missing.add(_key(url, time))
    if missing:
        for response in Archive(layout.archive):
            if (key := _key(response.url, response.fetched_at)) in missing:
                missing.remove(key)
                yield response


def _key(url: str, time: str) -> int:
    """A number for a URL and a time. Oxigraph respells times, so their text would not do."""
    name = f"{datetime.fromisoformat(time).timestamp()} {url}"
    return int.from_bytes(blake2b(name.encode(), digest_size=8).digest(), signed=True)
