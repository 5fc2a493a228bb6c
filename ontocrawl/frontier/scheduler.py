"""The scheduler: the best URL among the hosts that may be asked now, unless a far better one is worth waiting for.

URLs are ranked within their shape, shapes within their host's lane, and lanes against each other. So what is learned
about a shape or a site moves all of its URLs in one step, however many are queued.
"""

import heapq
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from math import inf

from ontocrawl.frontier.order import Order
from ontocrawl.frontier.priority_queue import PriorityQueue
from ontocrawl.settings import Settings
from ontocrawl.web import urls

URGENT = 1e6
# A host that is paused or silent for this many seconds beyond the delay no longer keeps the others waiting.
_PATIENCE = 5.0
_TOLERANCE = 0.05


@dataclass(eq=False, slots=True)
class _Lane:
    """The queue of one host and port."""

    url: str
    """Any of its URLs."""
    host: str
    site: str
    slots: int
    patience: float
    shapes: PriorityQueue[str] = field(default_factory=PriorityQueue)
    resting: bool = False
    """It waits for its host."""
    in_flight: float = -inf
    """The priority of the visit under way, whose links are yet to come."""


class Scheduler:
    """Ranks URLs as an order says, and keeps each host's slots and delay."""

    def __init__(self, settings: Settings, order: Order, wait: Callable[[str], float]) -> None:
        """`wait` gives the seconds until a URL's host may be asked again."""
        self.visits: Counter[str] = Counter()
        """By site."""
        self._settings = settings
        self._order = order
        self._wait = wait
        self._spare = order.spare_visits
        self._on_spare: set[str] = set()
        self._usual_pages = self._usual_reward = 1.0
        self._shapes: dict[str, tuple[PriorityQueue[str], _Lane]] = {}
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

    def priorities(self) -> Iterator[tuple[str, float]]:
        """Each URL with its own priority."""
        return (entry for queue, _ in self._shapes.values() for entry in queue)

    def put(self, url: str, shape: str, priority: float) -> None:
        """Add a URL or change its priority. All URLs of a shape have the same host and port."""
        queue = self._queue(url, shape)
        best = queue.best()
        if not best or priority > best[1] or url == best[0]:
            self._changed[shape] = None
        queue.put(url, priority)

    def discard(self, url: str, shape: str) -> None:
        self._shapes[shape][0].discard(url)
        self._changed[shape] = None

    def reconsider(self, *shapes: str) -> None:
        """The bonuses of these shapes, or of their sites, have changed."""
        self._changed.update((shape, None) for shape in shapes if shape in self._shapes)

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
            shape = lane.shapes.best()
            url = shape and self._shapes[shape[0]][0].best()
            return url[0] if url else None
        return None

    def take(self, url: str, shape: str) -> None:
        """Begin the visit that `peek` gave. It holds one of its host's slots until `release`."""
        lane = self._shapes[shape][1]
        lane.in_flight = self._priority(lane)
        self._started[lane.host] = time.monotonic()
        if lane not in self._worthwhile and lane.in_flight < self._bar():
            self._spare -= 1
            self._on_spare.add(url)
        self._busy[lane.host] += 1
        self.visits[lane.site] += 1
        self.discard(url, shape)

    def credit(self, url: str, reward: float) -> None:
        """Spare visits that pay earn more of them, so hosts stand idle only where waiting finds better pages."""
        if url not in self._on_spare:
            self._usual_pages += 1
            self._usual_reward += reward
        elif reward:
            par = self._order.spare_yield * self._usual_reward / self._usual_pages
            self._spare = min(self._order.spare_visits, self._spare + (reward / par if par else inf))

    def release(self, url: str) -> None:
        self._on_spare.discard(url)
        lane = self._lane(url)
        lane.in_flight = -inf
        self._busy[lane.host] -= 1
        for parked in self._parked.pop(lane.host, ()):
            parked.resting = False
            self._rank(parked)
        self._rank(lane)

    def idle_for(self) -> float:
        return max(0.0, self._due[0][0] - time.monotonic()) if self._due else inf

    def _queue(self, url: str, shape: str) -> PriorityQueue[str]:
        if shape not in self._shapes:
            self._shapes[shape] = PriorityQueue(), self._lane(url)
        return self._shapes[shape][0]

    def _lane(self, url: str) -> _Lane:
        authority = urls.authority(url)
        if authority not in self._lanes:
            own = self._settings.for_site(site := urls.site(url))
            self._lanes[authority] = _Lane(url, urls.host(url), site, own.per_host, own.delay + _PATIENCE)
        return self._lanes[authority]

    def _catch_up(self) -> None:
        """Pass changes up from shapes to lanes, and wake the lanes whose host has waited long enough."""
        lanes: dict[_Lane, None] = {}
        for shape in self._changed:
            queue, lane = self._shapes[shape]
            lanes[lane] = None
            if queue:
                lane.shapes.put(shape, self._best_of(shape))
            else:
                lane.shapes.discard(shape)
        self._changed.clear()
        while self._due and self._due[0][0] <= time.monotonic():
            lane = self._lanes[heapq.heappop(self._due)[1]]
            lane.resting = False
            lanes[lane] = None
        for lane in lanes:
            # A shape also sinks with those that are like it. Only the best needs to be up to date.
            while (best := lane.shapes.best()) and (now := self._best_of(best[0])) < best[1] - _TOLERANCE:
                lane.shapes.put(best[0], now)
            self._rank(lane)

    def _best_of(self, shape: str) -> float:
        best = self._shapes[shape][0].best()
        return best[1] + self._order.shape_bonus(shape) if best else -inf

    def _priority(self, lane: _Lane) -> float:
        best = lane.shapes.best()
        return self._order.site_bonus(lane.site, self.visits[lane.site]) + best[1] if best else -inf

    def _rank(self, lane: _Lane) -> None:
        priority = self._priority(lane)
        self._all.put(lane, max(priority, lane.in_flight))
        self._worthwhile.discard(lane)
        if lane.resting or not (best := lane.shapes.best()):
            self._ready.discard(lane)
        else:
            self._ready.put(lane, priority)
            if self._order.is_worthwhile(*best):
                self._worthwhile.put(lane, priority)

    def _rest(self, lane: _Lane) -> bool:
        """Set a lane aside if its host cannot be asked now."""
        if self._busy[lane.host] >= lane.slots:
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
            silent = self._busy[lane.host] and time.monotonic() - self._started[lane.host] > lane.patience
            if not silent and self._wait(lane.url) <= lane.patience:
                return self._order.bar(priority)
            self._all.discard(lane)
        return -inf
