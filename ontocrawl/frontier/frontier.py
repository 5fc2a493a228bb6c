"""The frontier: the URLs that a crawl knows, and which of them to fetch next. `order.py` says what comes first."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from math import inf
from sys import intern
from typing import NamedTuple

from ontocrawl.extraction.outlinks import Detail, Link
from ontocrawl.frontier.novelty import Brought, Gain, Novelty
from ontocrawl.frontier.order import FocusedOrder, Learned, Order, QueuedLink, SourcePage
from ontocrawl.frontier.scheduler import URGENT, Scheduler
from ontocrawl.frontier.scope import Scope
from ontocrawl.frontier.sites import SiteState
from ontocrawl.ontology.domain import Domain
from ontocrawl.pipeline.batches import Outcome
from ontocrawl.settings import Settings, Strategy
from ontocrawl.web import urls
from ontocrawl.web.problems import BUSY, TRANSIENT

# Priorities age as the crawl learns. These bound the work spent on renewing them, whatever the size of the queue.
_SWEPT_FOR_A_PAGE = 16
_CHECKED_FOR_A_VISIT = 32
_FINAL_REASONS = frozenset({"site-limit", "duplicate-url", "calendar"})
"""Any other reason for a drop may lie with the link, and a better link to the same URL is still followed."""


@dataclass(frozen=True, slots=True)
class Visit:
    """A URL to fetch, and the number of links between a seed and it."""

    url: str
    depth: int


@dataclass(slots=True)
class Known:
    """All that the frontier knows but the order of its queue."""

    queued: dict[str, QueuedLink] = field(default_factory=dict)
    done: dict[str, float] = field(default_factory=dict)
    """With their depths."""
    dropped: dict[str, str] = field(default_factory=dict)
    """With their reasons."""
    links: dict[str, tuple[tuple[str, str, bool], ...]] = field(default_factory=dict)
    """Kept under a limit on depth, since a shorter way to a page brings its links within reach."""
    sites: defaultdict[str, SiteState] = field(default_factory=lambda: defaultdict(SiteState))
    novelty: Novelty = field(default_factory=Novelty)


class Snapshot(NamedTuple):
    """A frontier as plain data."""

    known: Known
    learned: Learned
    visits: Counter[str]
    priorities: list[float]
    """Those of the queued URLs, in their order."""


def is_final(status: int, reason: str) -> bool:
    """Whether a later run should leave a URL alone after this answer."""
    return status not in BUSY and reason not in TRANSIENT


class Frontier:
    """An index in memory over the links in the graph. It hands out visits, and learns from their outcomes."""

    def __init__(
        self, domain: Domain, settings: Settings, scope: Scope, dropped: Counter[str], wait: Callable[[str], float]
    ) -> None:
        """`dropped` counts by reason. `wait` gives the seconds until a URL's host may be asked again."""
        self.settings = settings
        self.scope = scope
        is_focused = settings.strategy is Strategy.FOCUSED
        depths = {each.max_depth for each in settings.variants()}
        self.detail = Detail.NONE if depths == {0} else Detail.CONTEXT if is_focused else Detail.LINKS
        self._order = FocusedOrder(domain, settings) if self.detail is Detail.CONTEXT else Order()
        self._schedule = Scheduler(settings, self._order, wait)
        self._keeps_links = any(depths)
        self._known = Known()
        self._drop_counts = dropped
        self._new_drops: dict[str, str] = {}
        self._urgent: dict[str, bool] = {}
        """True for what a caller insists on; it will do so again in the next run."""
        self._unfinished: dict[str, QueuedLink] = {}
        """Visits under way, and those that a later run should try again."""
        self._under_way: Counter[str] = Counter()
        self._sweep: deque[str] = deque()

    def __len__(self) -> int:
        return len(self._known.queued)

    def depth(self, url: str) -> float:
        """The links from a seed to a URL that was queued or fetched; infinity if no way is known."""
        link = self._pending(url)
        return link.depth if link else self._known.done.get(url, inf)

    def is_done(self, url: str) -> bool:
        return url in self._known.done

    def mark_done(self, url: str) -> None:
        """Never queue this URL, unless `insist` says so."""
        self._known.done.setdefault(url, inf)
        self._withdraw(url)

    def follows_links_of(self, url: str, depth: int) -> bool:
        limit = self.settings.for_site(urls.site(url)).max_depth
        return limit is None or depth < limit

    def followed(self, url: str, links: Sequence[Link]) -> Sequence[Link]:
        """Those of a page's links that `nofollow` does not forbid."""
        return links if self.settings.is_own(urls.site(url)) else [link for link in links if not link.nofollow]

    def insist(self, url: str, depth: int = 0) -> None:
        """Queue a URL ahead of all links, past every filter, even if it was fetched before."""
        known = self._known.done.get(url, inf)
        self._hurry(url, self._unlinked(url, depth if known == inf else int(known)), insisted=True)

    def redirect(self, visit: Visit, target: str) -> bool:
        """Queue the target of a redirect, unless it was fetched already or is out of scope."""
        if target not in self._known.queued:
            if target in self._known.done or target in self._unfinished:
                return False
            if visit.depth and (reason := self.scope.refusal(target, source=urls.site(visit.url))):
                self._drop(target, reason)
                return False
        origin = self._unfinished.get(visit.url)
        # The target's reward goes to the shape of the link, if that is where it can be queued.
        if not origin or urls.authority(target) != urls.authority(visit.url):
            origin = replace(origin or QueuedLink(visit.depth), shape=self._unlinked(target, 0).shape)
        self._hurry(target, replace(origin), insisted=self._urgent.get(target, False))
        return True

    def learn(self, visit: Visit, outcome: Outcome) -> tuple[Brought, str] | None:
        """Take in an outcome and queue its links. For a page, gives what it brought and the shape of its URL."""
        url, known, site = visit.url, self._known, self._site(visit.url)
        self._under_way[urls.site(url)] -= url in self._unfinished
        link = self._unfinished.get(url) or self._unlinked(url, visit.depth)
        gain = known.novelty.gain(outcome)
        source = self._judge(outcome, gain, link)
        if stamped := site.second_try(outcome):
            self._queue_as_written(stamped, link)
        if is_final(outcome.status, outcome.reason):
            self._unfinished.pop(url, None)
            if url not in known.queued:  # A page that redirects to itself is queued again by now.
                self._urgent.pop(url, None)
            site.pages += outcome.is_page and known.done.get(url, inf) == inf
            known.done[url] = depth = min(visit.depth, link.depth)
            self._drop_counts.update({reason: count for reason, count in outcome.outlinks.dropped if count})
            self._follow(self._without_trap(outcome, link), depth, source)
        return (gain.of(outcome), link.shape) if outcome.is_page and self.detail else None

    def pop(self) -> Visit | None:
        """The next visit to a host that is ready and has a free slot. The slot is taken until `release`."""
        checks = self._order.effort(_CHECKED_FOR_A_VISIT)
        checked = None
        while url := self._schedule.peek():
            link = self._known.queued[url]
            if url not in self._urgent and (reason := self._late_refusal(url, link)):
                self._withdraw(url)
                self._drop(url, reason)
            elif self._site(url).needs_stamp(url):
                self.mark_done(url)
                self._queue_as_written(self._site(url).stamped.pop(url), link)
            elif checks and url != checked:
                checks, checked = checks - 1, url
                self._rescore(url)
            else:
                self._unfinished[url] = self._known.queued.pop(url)
                self._under_way[urls.site(url)] += 1
                self._schedule.take(url, link.shape)
                return Visit(url, link.depth)
        return None

    def release(self, visit: Visit) -> None:
        self._schedule.release(visit.url)

    def idle_for(self) -> float:
        """Seconds until `pop` may have a visit, if nothing is learned or released before then."""
        return self._schedule.idle_for()

    def take_drops(self) -> dict[str, str]:
        """The URLs that were dropped since the last call, with their reasons."""
        drops, self._new_drops = self._new_drops, {}
        return drops

    def snapshot(self) -> Snapshot:
        """All that `restore` needs. It shares objects with the frontier, so save it at once."""
        queued = self._unfinished | self._known.queued
        priorities = {url: self._priority(url, link) for url, link in self._unfinished.items()}
        priorities.update(self._schedule.priorities())
        for url in [url for url, insisted in self._urgent.items() if insisted]:
            queued.pop(url, None)
        known = replace(self._known, queued=queued)
        return Snapshot(known, self._order.learned, self._schedule.visits, [priorities[url] for url in queued])

    def restore(self, snapshot: Snapshot) -> None:
        """Go on from a snapshot. The frontier must be empty."""
        self._known, self._order.learned, self._schedule.visits, priorities = snapshot
        for (url, link), priority in zip(self._known.queued.items(), priorities, strict=True):
            self._schedule.put(url, link.shape, priority)
            if priority == URGENT:
                self._urgent[url] = False
        self._sweep.extend(self._known.queued)

    def _judge(self, outcome: Outcome, gain: Gain, link: QueuedLink) -> SourcePage:
        """Pages and failures teach something about links. Redirects and sitemaps do not."""
        if not self.detail or not (outcome.is_page or outcome.reason):
            return SourcePage(outcome.url)
        self._site(outcome.url).learn(outcome, gain, link.shape, self.scope.filter)
        source, hub = self._order.learn(outcome, gain, link)
        self._schedule.reconsider(link.shape, hub)
        self._schedule.credit(outcome.url, source.reward)
        for _ in range(min(self._order.effort(_SWEPT_FOR_A_PAGE), len(self._sweep))):
            if (url := self._sweep.popleft()) in self._known.queued:
                self._sweep.append(url)
                self._rescore(url)
        return source

    def _without_trap(self, outcome: Outcome, link: QueuedLink) -> Sequence[Link]:
        links = outcome.outlinks.links
        if not (folder := self._site(outcome.url).endless_folder(outcome.url, link.source)):
            return links
        self._drop_unknown([each for each in links if each.target.startswith(folder)], "growing-url")
        return [each for each in links if not each.target.startswith(folder)]

    def _follow(self, links: Sequence[Link], depth: int, source: SourcePage) -> None:
        """`depth` is that of the page that has the links."""
        known, work = self._known, deque([(links, depth, source)])
        if self._keeps_links and links:
            known.links[source.url] = tuple((intern(each.target), intern(each.anchor), each.nofollow) for each in links)
        while work:
            links, depth, source = work.popleft()
            if not self.follows_links_of(source.url, depth):
                continue
            followed = self.followed(source.url, links)
            offered: dict[str, None] = {}
            for link in followed:
                url = link.target
                if url not in known.done:
                    if self._offer(link, depth + 1, source, again=url in offered):
                        offered[url] = None
                elif url in known.links and depth + 1 < known.done[url]:
                    known.done[url] = depth + 1
                    work.append(([Link(*each) for each in known.links[url]], depth + 1, SourcePage(url)))
            if len(followed) < len(links):
                self._drop_unknown([link for link in links if link.nofollow], "nofollow")
            for url in filter(known.queued.__contains__, offered):
                known.queued[url].shape = known.queued[url].shape or self._site(url).shapes.of(url)
                self._rescore(url)

    def _offer(self, link: Link, depth: int, source: SourcePage, *, again: bool) -> bool:
        """Take in a link to a URL that is not done, and say whether its priority may have changed."""
        url = link.target
        if queued := self._pending(url):
            is_nearer, queued.depth = depth < queued.depth, min(depth, queued.depth)
            return self._order.add_link(queued, link, source, again=again) or is_nearer
        earlier = self._known.dropped.get(url)
        # A link without words says nothing against one that said "Add to cart".
        if earlier in _FINAL_REASONS or (earlier == "acting-link" and not link.anchor):
            return False
        if reason := self.scope.refusal(url, link.anchor, urls.site(source.url)):
            self._drop(url, reason)
            return False
        if earlier:
            del self._known.dropped[url]
            self._new_drops.pop(url, None)
            self._drop_counts[earlier] = max(0, self._drop_counts[earlier] - 1)
        if link.stamped:
            self._site(url).stamped[url] = link.stamped
        queued = self._known.queued[url] = QueuedLink(depth, source=source.url)
        self._site(url).shapes.count(url)
        self._sweep.append(url)
        self._order.add_link(queued, link, source, again=False)
        return True

    def _late_refusal(self, url: str, link: QueuedLink) -> str | None:
        """Why a queued URL is not fetched after all, given what its site has shown since."""
        name, site = urls.site(url), self._site(url)
        limit = self.settings.for_site(name).max_pages_per_site
        if limit is not None and site.pages + self._under_way[name] >= limit:
            return "site-limit"
        return site.refusal(url, link.shape, self.scope.filter)

    def _queue_as_written(self, stamped: str, link: QueuedLink) -> None:
        if self.depth(stamped) == inf and not self.scope.bar(stamped):
            self._hurry(stamped, replace(link), insisted=False)

    def _priority(self, url: str, link: QueuedLink) -> float:
        return URGENT if url in self._urgent else self._order.priority(link)

    def _rescore(self, url: str) -> None:
        link = self._known.queued[url]
        self._schedule.put(url, link.shape, self._priority(url, link))

    def _hurry(self, url: str, link: QueuedLink, *, insisted: bool) -> None:
        if queued := self._withdraw(url):
            link.depth = min(link.depth, queued.depth)
        self._known.queued[url] = link
        self._urgent[url] = insisted
        self._rescore(url)

    def _withdraw(self, url: str) -> QueuedLink | None:
        self._urgent.pop(url, None)
        if link := self._known.queued.pop(url, None):
            self._schedule.discard(url, link.shape)
        return link

    def _drop(self, url: str, reason: str) -> None:
        if url not in self._known.dropped:
            self._known.dropped[url] = self._new_drops[url] = reason
            self._drop_counts[reason] += 1

    def _drop_unknown(self, links: Sequence[Link], reason: str) -> None:
        for link in links:
            if link.target not in self._known.done and not self._pending(link.target):
                self._drop(link.target, reason)

    def _pending(self, url: str) -> QueuedLink | None:
        return self._known.queued.get(url) or self._unfinished.get(url)

    def _unlinked(self, url: str, depth: int) -> QueuedLink:
        """An entry for a URL that came by no link, such as a seed."""
        shapes = self._site(url).shapes
        shapes.count(url)
        return QueuedLink(depth, shapes.of(url))

    def _site(self, url: str) -> SiteState:
        return self._known.sites[urls.site(url)]
