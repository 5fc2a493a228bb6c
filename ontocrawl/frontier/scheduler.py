"""Whose turn it is: the best URL among the hosts that may be asked now, unless a far better one is worth waiting for.

URLs are ranked within their section, sections within their lane, and lanes against each other. So what is learned
about a section or a site moves all of its URLs in one step, however many are queued.
"""

import heapq
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from math import inf
from typing import Protocol

from ontocrawl.frontier.priority_queue import PriorityQueue
from ontocrawl.settings import Settings
from ontocrawl.web import urls

URGENT = 1e6
# A host that is paused or silent for this many seconds beyond the delay no longer keeps the others waiting.
_PATIENCE = 5.0
# One more URL hardly changes the bonus of a section of this size, so it is ranked anew only if its best URL changes.
_LARGE_SECTION = 50


class SchedulingPolicy(Protocol):
    def section_bonus(self, section: str, queued: int) -> float: ...

    def site_bonus(self, site: str, visits: int) -> float: ...

    def bar(self, best: float) -> float:
        """The least priority that is worth a page of the budget while one of `best` waits for its host."""

    def is_worthwhile(self, section: str, priority: float) -> bool:
        """Whether a section's best link is worth a page whatever waits. The priority has no site's bonus in it."""


@dataclass(eq=False, slots=True)
class _Lane:
    """The queue of one host and port."""

    url: str
    """Any of its URLs."""
    host: str
    site: str
    sections: PriorityQueue[str] = field(default_factory=PriorityQueue)
    resting: bool = False
    """It waits for its host."""
    in_flight: float = -inf
    """The priority of the visit under way, whose links are yet to come."""


class Scheduler:
    def __init__(
        self, settings: Settings, policy: SchedulingPolicy, wait: Callable[[str], float], spare: float
    ) -> None:
        """`wait` gives the seconds until a URL's host may be asked again. `spare` visits may fall below the bar."""
        self.visits: Counter[str] = Counter()
        """By site."""
        self._per_host = settings.per_host
        self._patience = settings.delay + _PATIENCE
        self._policy = policy
        self._wait = wait
        self._spare = spare
        self._sections: dict[str, tuple[PriorityQueue[str], _Lane]] = {}
        self._lanes: dict[str, _Lane] = {}
        self._changed: dict[str, None] = {}
        self._all: PriorityQueue[_Lane] = PriorityQueue()
        self._ready: PriorityQueue[_Lane] = PriorityQueue()
        self._worthwhile: PriorityQueue[_Lane] = PriorityQueue()
        """Those of the ready lanes that no bar holds back."""
        self._busy: Counter[str] = Counter()
        self._started: dict[str, float] = {}
        self._parked: defaultdict[str, list[_Lane]] = defaultdict(list)
        self._due: list[tuple[float, str]] = []

    def sections(self) -> Iterator[tuple[str, Iterable[tuple[str, float]]]]:
        """Each section's URLs with their own priorities."""
        return ((section, queue) for section, (queue, _) in self._sections.items())

    def put(self, url: str, section: str, priority: float) -> None:
        """Add a URL or change its priority. All URLs of a section have the same host and port."""
        queue = self._queue(url, section)
        best = queue.best() if len(queue) > _LARGE_SECTION else None
        if not best or priority > best[1] or url == best[0]:
            self._changed[section] = None
        queue.put(url, priority)

    def fill(self, section: str, entries: list[tuple[str, float]]) -> None:
        self._queue(entries[0][0], section).fill(entries)
        self._changed[section] = None

    def discard(self, url: str, section: str) -> None:
        self._sections[section][0].discard(url)
        self._changed[section] = None

    def reconsider(self, section: str) -> None:
        """The bonus of this section, or of its site, has changed."""
        if section in self._sections:
            self._changed[section] = None

    def peek(self) -> str | None:
        """The URL to visit now, if any."""
        self._catch_up()
        while best := self._ready.best():
            lane, priority = best
            if self._rest(lane):
                continue
            if self._spare < 1 and priority < self._bar():
                if not (best := self._worthwhile.best()):
                    return None
                if self._rest(lane := best[0]):
                    continue
            section = lane.sections.best()
            url = section and self._sections[section[0]][0].best()
            return url[0] if url else None
        return None

    def take(self, url: str, section: str) -> None:
        """Begin the visit that `peek` gave. It holds one of its host's slots until `release`."""
        lane = self._sections[section][1]
        lane.in_flight = self._priority(lane)
        self._started[lane.host] = time.monotonic()
        self._spare -= lane not in self._worthwhile and lane.in_flight < self._bar()
        self._busy[lane.host] += 1
        self.visits[lane.site] += 1
        self.discard(url, section)

    def release(self, url: str) -> None:
        lane = self._lane(url)
        lane.in_flight = -inf
        self._busy[lane.host] -= 1
        for parked in self._parked.pop(lane.host, ()):
            parked.resting = False
            self._rank(parked)
        self._rank(lane)

    def idle_for(self) -> float:
        return max(0.0, self._due[0][0] - time.monotonic()) if self._due else inf

    def _queue(self, url: str, section: str) -> PriorityQueue[str]:
        if section not in self._sections:
            self._sections[section] = PriorityQueue(), self._lane(url)
        return self._sections[section][0]

    def _lane(self, url: str) -> _Lane:
        authority = urls.authority(url)
        if authority not in self._lanes:
            self._lanes[authority] = _Lane(url, urls.host(url), urls.site(url))
        return self._lanes[authority]

    def _catch_up(self) -> None:
        """Pass changes up from sections to lanes, and wake the lanes whose host has waited long enough."""
        lanes: dict[_Lane, None] = {}
        for section in self._changed:
            queue, lane = self._sections[section]
            lanes[lane] = None
            if best := queue.best():
                lane.sections.put(section, best[1] + self._policy.section_bonus(section, len(queue)))
            else:
                lane.sections.discard(section)
        self._changed.clear()
        while self._due and self._due[0][0] <= time.monotonic():
            lane = self._lanes[heapq.heappop(self._due)[1]]
            lane.resting = False
            lanes[lane] = None
        for lane in lanes:
            self._rank(lane)

    def _priority(self, lane: _Lane) -> float:
        best = lane.sections.best()
        return self._policy.site_bonus(lane.site, self.visits[lane.site]) + best[1] if best else -inf

    def _rank(self, lane: _Lane) -> None:
        priority = self._priority(lane)
        self._all.put(lane, max(priority, lane.in_flight))
        self._worthwhile.discard(lane)
        if lane.resting or not (best := lane.sections.best()):
            self._ready.discard(lane)
        else:
            self._ready.put(lane, priority)
            if self._policy.is_worthwhile(*best):
                self._worthwhile.put(lane, priority)

    def _rest(self, lane: _Lane) -> bool:
        """Set a lane aside if its host cannot be asked now."""
        if self._busy[lane.host] >= self._per_host:
            self._parked[lane.host].append(lane)
        elif seconds := self._wait(lane.url):
            heapq.heappush(self._due, (time.monotonic() + seconds, urls.authority(lane.url)))
        else:
            return False
        lane.resting = True
        self._ready.discard(lane)
        self._worthwhile.discard(lane)
        return True

    def _bar(self) -> float:
        while best := self._all.best():
            lane, priority = best
            silent = self._busy[lane.host] and time.monotonic() - self._started[lane.host] > self._patience
            if not silent and self._wait(lane.url) <= self._patience:
                return self._policy.bar(priority)
            self._all.discard(lane)
        return -inf
