"""Which of several responses for one URL the graph holds: the latest that is a real page or a definite answer."""

from collections.abc import Iterable
from datetime import datetime
from enum import Enum, auto
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from ontocrawl.ontology.weights import texts
from ontocrawl.rdf import OC, PROV, iri
from ontocrawl.store.archived import ArchiveIndex
from ontocrawl.store.writable import WritableStore
from ontocrawl.web.archive.archive import Archived, Position
from ontocrawl.web.messages import NOT_MODIFIED, Response

if TYPE_CHECKING:
    from ontocrawl.pipeline.comparison import Comparison


class Version(Enum):
    """How a response stands to the one that the graph holds."""

    FIRST = auto()
    SAME = auto()
    """It is that very response."""
    UNCHANGED = auto()
    NEWER = auto()
    """It takes the other's place."""
    BETTER = auto()
    """It takes the place of a flawed copy, whose prices are no history."""
    STALE = auto()
    """It is older, and no better."""
    REFUSED = auto()
    """It is later, but the other holds."""


class Verdict(NamedTuple):
    """What to do with a response."""

    version: Version
    reason: str = ""
    """Why it was refused."""
    had_page: bool = False
    """What the graph holds is a page that was read."""


class Versions:
    """Knows the version of each URL that is in the graph, or on its way there."""

    def __init__(self, store: WritableStore) -> None:
        self._store = store
        self._index = ArchiveIndex(store.layout)
        self._unwritten: dict[str, tuple[str, Position]] = {}

    def judge(self, response: Response) -> Verdict:
        held = self._held(response.url)
        if not held:
            return Verdict(Version.STALE if response.status == NOT_MODIFIED else Version.FIRST)
        then, now = (datetime.fromisoformat(each.fetched_at) for each in (held, response))
        if now == then and (held.status, held.body) == (response.status, response.body):
            return Verdict(Version.SAME)
        if response.status == NOT_MODIFIED:
            return Verdict(Version.STALE if now < then else Version.UNCHANGED)
        comparison = self._comparison
        if now < then:
            return Verdict(Version.BETTER if comparison.objection(response, held) else Version.STALE)
        fault = held.problem or comparison.stand_ins.reason(held)
        if comparison.is_unchanged(held, response) and (fault or held.status == 200):
            return Verdict(Version.REFUSED, fault) if fault else Verdict(Version.UNCHANGED)
        had_page = held.status == 200 and not (fault or held.role or response.entry)
        if objection := comparison.objection(held, response):
            return Verdict(Version.REFUSED, objection, had_page)
        is_flawed = held.truncated or response.rendered > held.rendered
        return Verdict(Version.BETTER if is_flawed else Version.NEWER, "", had_page)

    def expect(self, response: Response, start: Position) -> None:
        """Note a response that is on its way to the graph, and where it starts in the archive."""
        self._unwritten[response.url] = response.fetched_at, start

    def written(self, end: Position) -> None:
        """The graph now holds the archive up to here."""
        self._unwritten = {url: each for url, each in self._unwritten.items() if each[1] >= end}

    @cached_property
    def _comparison(self) -> "Comparison":
        from ontocrawl.pipeline.comparison import Comparison  # It imports the parser, which a first crawl can spare.

        return Comparison(self._store.domain)

    def _held(self, url: str) -> Response | None:
        """If the archive has lost it, what the graph knows of it must do."""
        graph = self._store.graph
        time, start = self._unwritten.get(url) or (graph.value(iri(url), PROV.generatedAtTime), None)
        if not time:
            return None
        return self._index.find(url, time, start) or Response(url, graph.value(iri(url), OC.status) or 0, (), b"", time)


class Fate(Enum):
    """What a rebuilt graph takes from an archived response that is not the last version of its page."""

    PAST = auto()
    """Only its prices."""
    CONFIRMS = auto()
    """Only that the last version had not changed by then."""
    IGNORED = auto()


def sort_versions(draft: WritableStore, archive: Iterable[Archived]) -> dict[Position, Fate]:
    """The fate of each response that need not be stored whole, by where it ends. Replacing a page costs far more."""
    versions, start = Versions(draft), Position()
    has_prices = "money" in texts(draft.domain, OC.valueType)
    fates: dict[Position, Fate] = {}
    held: dict[str, list[Position]] = {}  # The end of each URL's version so far, and those of its confirmations.
    for archived in archive:
        response, end = archived.response, archived.end
        verdict = Verdict(Version.STALE) if response.run in draft.undone else versions.judge(response)
        if verdict.version in (Version.FIRST, Version.NEWER, Version.BETTER):
            is_past = has_prices and verdict.version is Version.NEWER
            for number, earlier in enumerate(held.get(response.url, [])):
                fates[earlier] = Fate.PAST if is_past and not number else Fate.IGNORED
            held[response.url] = [end]
            versions.expect(response, max(start, Position(end.file)))
        elif verdict.version is Version.UNCHANGED:
            held[response.url].append(end)
            fates[end] = Fate.CONFIRMS
        else:
            fates[end] = Fate.IGNORED
        start = end
    return fates
