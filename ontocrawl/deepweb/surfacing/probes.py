"""Families of queries, each with its own estimate of how many new records its next request would bring.

The probes of some families never overlap, such as those for given names or for the options of one menu. These keep
paying while words of titles fade, and so they come to the front without being told to.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ontocrawl.deepweb.forms.controls import Pair

_MEMORY = 0.9
"""What a family's experience still counts for after each further request."""
_HOPE = 3.0
"""Unknown records for each known one, as assumed of a family that has not been tried."""
_UNSEEN = 0.1
"""The evidence that any term has, before a record vouches for it."""


class Probe(NamedTuple):
    """One query to one entry."""

    entry: str
    values: tuple[Pair, ...] = ()
    """Sorted, so that a query is the same probe however it was arrived at."""

    def adding(self, values: Mapping[str, str]) -> "Probe":
        return Probe(self.entry, tuple(sorted({**dict(self.values), **values}.items())))

    def wider(self) -> list["Probe"]:
        """The probes that set one control fewer."""
        return [Probe(self.entry, self.values[:at] + self.values[at + 1 :]) for at in range(len(self.values))]


class QueryCoverage(NamedTuple):
    """What the known records say of a probe."""

    known: int = 0
    """How many of them it would return."""
    evidence: int = 0
    """The same, less those that only repeat a value which led to them."""


@dataclass(frozen=True, slots=True)
class QueryYield:
    """One page of results."""

    hits: int
    new: int
    more: bool
    met: int
    """The known records on this page and on the probe's earlier ones."""


class OptionProbe:
    """Probes that records say nothing about, such as a menu's options. They go in order, and are judged as a whole."""

    def __init__(self, hope: float = 1.0) -> None:
        """`hope` is the share of a page that the first is expected to fill with new records."""
        self._waiting: dict[Probe, None] = {}
        self._hope, self._gained, self._requests = hope, 0.0, 0.0

    def offer(self, probes: Iterable[Probe]) -> None:
        self._waiting |= dict.fromkeys(probes)

    def best(self, page_size: int) -> tuple[float, Probe] | None:
        rate = (self._gained + self._hope * page_size) / (self._requests + 1)
        return next(((rate, probe) for probe in self._waiting), None)

    def withdraw(self, probe: Probe) -> QueryCoverage:
        self._waiting.pop(probe, None)
        return QueryCoverage()

    def learn(self, coverage: QueryCoverage, page: QueryYield) -> None:
        self._gained = _MEMORY * self._gained + page.new
        self._requests = _MEMORY * self._requests + 1
        self._hope *= _MEMORY if page.hits else 0.5


class TermProbe:
    """Probes for one kind of term from records, such as family names.

    The known records are a sample of the catalogue, so a term that many of them share is common among the unknown
    ones too. How many unknown records stand behind each known one is learned from the family's latest pages.
    """

    def __init__(self) -> None:
        self._coverages: dict[Probe, QueryCoverage] = {}
        self._waiting: dict[QueryCoverage, dict[Probe, None]] = defaultdict(dict)
        self._gained, self._staked = _HOPE, 1.0

    def offer(self, probe: Probe, *, is_evidence: bool) -> None:
        """Count one more known record that the probe would return."""
        before = self.withdraw(probe)
        coverage = self._coverages[probe] = QueryCoverage(before.known + 1, before.evidence + is_evidence)
        self._waiting[coverage][probe] = None

    def withdraw(self, probe: Probe) -> QueryCoverage:
        coverage = self._coverages.pop(probe, QueryCoverage())
        if coverage.known:
            del self._waiting[coverage][probe]
            if not self._waiting[coverage]:
                del self._waiting[coverage]
        return coverage

    def best(self, page_size: int) -> tuple[float, Probe] | None:
        def rate(coverage: QueryCoverage) -> float:
            unknown = self._gained / self._staked * (coverage.evidence + _UNSEEN)
            return unknown / max(1, (unknown + coverage.known) / page_size + 0.5)  # The last page is half full.

        top = max(self._waiting, key=rate, default=None)
        return None if top is None else (rate(top), next(iter(self._waiting[top])))

    def learn(self, coverage: QueryCoverage, page: QueryYield) -> None:
        # Known records that fail to show count against the family: the box does not search where its terms come from.
        missed = coverage.known - page.met if not page.more and page.met < coverage.known / 2 else 0
        known = page.hits - page.new + missed
        self._gained = _MEMORY * self._gained + page.new
        self._staked = _MEMORY * self._staked + known * coverage.evidence / coverage.known + _UNSEEN * (not page.more)


Family = OptionProbe | TermProbe
