"""What to fetch next: an index in memory over the link facts in the graph."""

import heapq
import itertools
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from ontocrawl.crawl.analysis import Outcome
from ontocrawl.crawl.scope import Scope
from ontocrawl.ontology.domain import Domain
from ontocrawl.settings import Settings, Strategy
from ontocrawl.web import urls

_URGENT = -1e9


@dataclass(frozen=True, slots=True)
class Visit:
    url: str
    depth: int


@dataclass
class _Host:
    queue: list[tuple[float, int, str]] = field(default_factory=list)
    busy: int = 0
    visits: int = 0
    listed: bool = False


class Frontier:
    def __init__(
        self, domain: Domain, settings: Settings, scope: Scope, dropped: Counter[str], wait: Callable[[str], float]
    ) -> None:
        """`wait` gives the seconds until a URL's host may be asked again."""
        self._settings = settings
        self._scope = scope
        self._dropped = dropped
        self._wait = wait
        self._seen: set[str] = set()
        self._queued: dict[str, int] = {}
        self._hosts: dict[str, _Host] = {}
        self._due: list[tuple[float, int, str]] = []
        self._order = itertools.count()

    def __len__(self) -> int:
        return len(self._queued)

    def mark_done(self, url: str) -> None:
        """Never queue this URL, unless `insist` says so."""
        self._seen.add(url)

    def insist(self, url: str, depth: int = 0) -> None:
        """Queue a URL ahead of all links, past every filter, even if it was fetched before."""
        self._push(url, depth, _URGENT)

    def redirect(self, visit: Visit, target: str) -> bool:
        """Queue the target of a redirect, unless it was fetched already or is out of scope."""
        if target not in self._queued and (target in self._seen or (visit.depth and self._refuse(target))):
            return False
        self.insist(target, visit.depth)
        return True

    def learn(self, visit: Visit, outcome: Outcome) -> None:
        """Take in what a page yielded, and queue its links."""
        limit = self._settings.max_depth
        if limit is not None and visit.depth >= limit:
            return
        cost = visit.depth if self._settings.strategy is Strategy.BREADTH_FIRST else -outcome.relevance
        for link in outcome.leads.links:
            if link.target in self._seen:
                continue
            if link.nofollow:
                self._dropped["nofollow"] += 1
            elif not self._refuse(link.target, link.anchor):
                self._push(link.target, visit.depth + 1, cost)

    def pop(self) -> Visit | None:
        """The next visit to a host that is ready and has a free slot. The slot is taken until `release`."""
        while self._due and self._due[0][0] <= time.monotonic():
            name = heapq.heappop(self._due)[2]
            host = self._hosts[name]
            host.listed = False
            while host.queue and host.queue[0][2] not in self._queued:
                heapq.heappop(host.queue)
            if host.queue and not self._wait(host.queue[0][2]):
                url = heapq.heappop(host.queue)[2]
                host.busy += 1
                host.visits += 1
                self._list(name)
                return Visit(url, self._queued.pop(url))
            self._list(name)
        return None

    def release(self, visit: Visit) -> None:
        name = urls.host(visit.url)
        self._hosts[name].busy -= 1
        self._list(name)

    def idle_for(self) -> float:
        """Seconds until `pop` may have a visit, if nothing is learned or released before then."""
        return max(0.0, self._due[0][0] - time.monotonic()) if self._due else float("inf")

    def _refuse(self, url: str, anchor: str = "") -> bool:
        if reason := self._scope.refusal(url, anchor):
            self._seen.add(url)
            self._dropped[reason] += 1
        return bool(reason)

    def _push(self, url: str, depth: int, cost: float) -> None:
        self._seen.add(url)
        self._queued[url] = depth
        name = urls.host(url)
        heapq.heappush(self._hosts.setdefault(name, _Host()).queue, (cost, next(self._order), url))
        self._list(name)

    def _list(self, name: str) -> None:
        host = self._hosts[name]
        if host.queue and not host.listed and host.busy < self._settings.per_host:
            host.listed = True
            heapq.heappush(self._due, (time.monotonic() + self._wait(host.queue[0][2]), next(self._order), name))
