"""Which of several responses for one URL the graph holds: the latest, unless it is only a passing failure."""

from datetime import datetime
from enum import Enum, auto
from typing import NamedTuple

from ontocrawl.extraction.response import digest
from ontocrawl.rdf import OC, PROV, iri
from ontocrawl.store.graph import Graph
from ontocrawl.web.archive.archive import Position
from ontocrawl.web.messages import NOT_MODIFIED, Response


class Version(Enum):
    FIRST = auto()
    SAME = auto()
    UNCHANGED = auto()
    NEWER = auto()
    STALE = auto()


class _Version(NamedTuple):
    time: datetime
    digest: str | None
    status: int


class Versions:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._unwritten: dict[str, tuple[Position, _Version]] = {}

    def standing(self, response: Response) -> Version:
        known = self._version(response.url)
        if not known:
            return Version.STALE if response.status == NOT_MODIFIED else Version.FIRST
        time = datetime.fromisoformat(response.fetched_at)
        if time == known.time and known.digest in (None, digest(response)):
            return Version.SAME
        if time < known.time or (200 <= known.status < 300 and _tells_nothing(response.status)):
            return Version.STALE
        is_repeat = response.status == known.status == 200 and known.digest == digest(response) and not response.entry
        return Version.UNCHANGED if is_repeat or response.status == NOT_MODIFIED else Version.NEWER

    def expect(self, response: Response, end: Position) -> None:
        """Note a response that is on its way to the graph."""
        version = _Version(datetime.fromisoformat(response.fetched_at), digest(response), response.status)
        self._unwritten[response.url] = end, version

    def written(self, end: Position) -> None:
        """The graph now holds the archive up to here."""
        self._unwritten = {url: each for url, each in self._unwritten.items() if each[0] > end}

    def _version(self, url: str) -> _Version | None:
        if url in self._unwritten:
            return self._unwritten[url][1]
        page = iri(url)
        if time := self._graph.value(page, PROV.generatedAtTime):
            status = self._graph.value(page, OC.status) or 0
            return _Version(datetime.fromisoformat(time), self._graph.value(page, OC.digest), status)
        return None


def _tells_nothing(status: int) -> bool:
    """No answer, a part only, or "not now"."""
    return status in (0, 206, 408, 429) or status >= 500
