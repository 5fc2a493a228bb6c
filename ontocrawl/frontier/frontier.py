"""What to fetch next: an index in memory over the link facts in the graph."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, fields, replace
from itertools import chain, starmap
from math import inf
from operator import attrgetter, itemgetter
from sys import intern
from typing import Any

from ontocrawl.extraction.outlinks import Detail, Link
from ontocrawl.frontier.scheduler import URGENT, Scheduler
from ontocrawl.frontier.scope import Scope
from ontocrawl.frontier.scoring.scorer import LinkScorer, QueuedLink, SourcePage
from ontocrawl.ontology.domain import Domain
from ontocrawl.pipeline.batches import Outcome
from ontocrawl.settings import Settings, Strategy
from ontocrawl.web import urls
from ontocrawl.web.problems import BUSY, TRANSIENT

# Priorities age as the crawl learns. These bound the work spent on renewing them, whatever the size of the queue.
_SWEPT_FOR_A_PAGE = 16
_CHECKED_FOR_A_VISIT = 32
_LEAST_EFFORT = 2
# A menu's links come again with every page, and each time say less.
_TELLING_SOURCES = 64
_VALUES = attrgetter(*(field.name for field in fields(QueuedLink)))


@dataclass(frozen=True, slots=True)
class Visit:
    url: str
    depth: int


class _TakeTurns:
    """The policy of a crawl without scores: the site with the fewest visits goes next, and nobody waits."""

    def section_bonus(self, section: str, queued: int) -> float:
        return 0.0

    def site_bonus(self, site: str, visits: int) -> float:
        return -visits

    def bar(self, best: float) -> float:
        return -inf

    def is_worthwhile(self, section: str, priority: float) -> bool:
        return False


def is_final(status: int, reason: str) -> bool:
    """Whether a later run should leave a URL alone after this answer."""
    return status not in BUSY and reason not in TRANSIENT


class Frontier:
    def __init__(
        self, domain: Domain, settings: Settings, scope: Scope, dropped: Counter[str], wait: Callable[[str], float]
    ) -> None:
        """`wait` gives the seconds until a URL's host may be asked again."""
        self.settings = settings
        self.scope = scope
        is_focused = settings.strategy is Strategy.FOCUSED
        self.detail = Detail.NONE if settings.max_depth == 0 else Detail.CONTEXT if is_focused else Detail.LINKS
        self._dropped = dropped
        self._scorer = LinkScorer(domain, settings.goal) if self.detail is Detail.CONTEXT else None
        spare = self._scorer.weights.spare_share * settings.max_pages if self._scorer else 0
        self._schedule = Scheduler(settings, self._scorer or _TakeTurns(), wait, spare)
        self._queued: dict[str, QueuedLink] = {}
        self._urgent: dict[str, bool] = {}
        """True for what a caller insists on; it will do so again in the next run."""
        self._unfinished: dict[str, QueuedLink] = {}
        """Visits under way, and those that a later run should try again."""
        self._done: dict[str, float] = {}
        """With their depths."""
        self._refused: set[str] = set()
        self._links: dict[str, tuple[tuple[str, str, bool], ...]] = {}
        """Kept under a limit on depth, since a shorter way to a page brings its links within reach."""
        self._pages: Counter[str] = Counter()
        self._under_way: Counter[str] = Counter()
        self._sweep: deque[str] = deque()
        self._changed: dict[str, None] = {}
        """The URLs of which something other than the priority has changed since the last `state`."""

    def __len__(self) -> int:
        return len(self._queued)

    def depth(self, url: str) -> float:
        """The links from a seed to a URL that was queued or fetched; infinity if no way is known."""
        candidate = self._queued.get(url) or self._unfinished.get(url)
        return candidate.depth if candidate else self._done.get(url, inf)

    def is_done(self, url: str) -> bool:
        return url in self._done

    def mark_done(self, url: str) -> None:
        """Never queue this URL, unless `insist` says so."""
        self._done.setdefault(url, inf)
        self._changed[url] = None
        self._withdraw(url)

    def follows_links_at(self, depth: int) -> bool:
        return self.settings.max_depth is None or depth < self.settings.max_depth

    def insist(self, url: str, depth: int = 0) -> None:
        """Queue a URL ahead of all links, past every filter, even if it was fetched before."""
        known = self._done.get(url, inf)
        self._hurry(url, self._candidate(url, depth if known == inf else int(known)), insisted=True)

    def redirect(self, visit: Visit, target: str) -> bool:
        """Queue the target of a redirect, unless it was fetched already or is out of scope."""
        if target not in self._queued and (self._is_spent(target) or (visit.depth and self._refuse(target))):
            return False
        origin = self._unfinished.get(visit.url) or self._candidate(target, visit.depth)
        self._hurry(target, replace(origin, section=self._section(target)), insisted=self._urgent.get(target, False))
        return True

    def learn(self, visit: Visit, outcome: Outcome) -> None:
        """Take in what a page yielded, and queue its links."""
        url, leads, site = visit.url, outcome.leads, urls.site(visit.url)
        self._under_way[site] -= url in self._unfinished
        if not is_final(outcome.status, outcome.reason):
            self._judge(outcome, self._unfinished.get(url) or self._candidate(url, visit.depth))
            return
        candidate = self._unfinished.pop(url, None) or self._candidate(url, visit.depth)
        if url not in self._queued:  # A page that redirects to itself is queued again by now.
            self._urgent.pop(url, None)
        is_news = self._done.get(url, inf) == inf
        self._done[url] = depth = min(visit.depth, candidate.depth)
        self._changed[url] = None
        if leads.dropped:
            self._dropped += Counter(dict(leads.dropped))
        source = self._judge(outcome, candidate)
        self._pages[site] += is_news and outcome.is_page
        if self.settings.max_depth and leads.links:
            self._links[url] = tuple((intern(link.target), intern(link.anchor), link.nofollow) for link in leads.links)
        self._follow(leads.links, depth, source)

    def pop(self) -> Visit | None:
        """The next visit to a host that is ready and has a free slot. The slot is taken until `release`."""
        checks = self._effort(_CHECKED_FOR_A_VISIT)
        checked = None
        while url := self._schedule.peek():
            if url not in self._urgent and self._is_full(url):
                self._withdraw(url)
                self._drop(url, "site-limit")
            elif checks and url != checked:
                checks, checked = checks - 1, url
                self._rescore(url)
            else:
                candidate = self._unfinished[url] = self._queued.pop(url)
                self._under_way[urls.site(url)] += 1
                self._schedule.take(url, candidate.section)
                return Visit(url, candidate.depth)
        return None

    def release(self, visit: Visit) -> None:
        self._schedule.release(visit.url)

    def idle_for(self) -> float:
        """Seconds until `pop` may have a visit, if nothing is learned or released before then."""
        return self._schedule.idle_for()

    def state(self, *, whole: bool) -> Iterator[Any]:
        """All that `restore` needs, or only what changed since the last call. Plain values, a section at a time."""
        changed, self._changed = self._changed, {}
        counts = [dict(counter) for counter in self._counters()]
        queues: Iterable[tuple[str, Iterable[tuple[str, float]]]]
        if whole:
            yield self._done, self._refused, self._links, counts, self._scorer.state() if self._scorer else None
            queues = chain(self._by_section(self._unfinished), self._schedule.sections())
        else:
            done, links = ({url: known[url] for url in changed if url in known} for known in (self._done, self._links))
            yield done, self._refused.intersection(changed), links, counts, None
            queues = self._by_section(changed)
        for section, queue in queues:
            if entries := [entry for entry in queue if not self._urgent.get(entry[0])]:
                yield section, entries, [_VALUES(self._queued.get(url) or self._unfinished[url]) for url, _ in entries]

    def restore(self, state: Iterator[Any]) -> None:
        """Take in a whole state, or the changes that followed it."""
        done, refused, links, counts, learned = next(state)
        for url in chain(done, refused) if self._queued else ():
            self._withdraw(url)
        self._done |= done
        self._refused |= refused
        self._links |= links
        for counter, saved in zip(self._counters(), counts, strict=True):
            counter.clear()
            counter.update(saved)
        if self._scorer and learned:
            self._scorer.restore(learned)
        for section, entries, values in state:
            names = list(map(itemgetter(0), entries))
            for url in list(filter(self._queued.__contains__, names)):
                self._withdraw(url)
            self._queued.update(zip(names, starmap(QueuedLink, values), strict=True))
            self._urgent.update((url, False) for url, priority in entries if priority == URGENT)
            self._schedule.fill(section, entries)
            self._sweep.extend(names if self._scorer else ())

    def _counters(self) -> tuple[Counter[str], ...]:
        return self._pages, self._schedule.visits, self.scope.calendars

    def _by_section(self, some: Iterable[str]) -> Iterable[tuple[str, Iterable[tuple[str, float]]]]:
        """Those of the URLs that are queued or unfinished, with their priorities."""
        sections = defaultdict(list)
        for url in some:
            if candidate := self._queued.get(url) or self._unfinished.get(url):
                sections[candidate.section].append((url, self._priority(url, candidate)))
        return sections.items()

    def _follow(self, links: Iterable[Link], depth: int, source: SourcePage) -> None:
        """`depth` is that of the page that has the links."""
        work = deque([(links, depth, source)])
        while work:
            links, depth, source = work.popleft()
            met: set[str] = set()
            for link in links if self.follows_links_at(depth) else ():
                url = link.target
                if url in self._links and depth + 1 < self._done[url] and not link.nofollow:
                    self._done[url], self._changed[url] = depth + 1, None
                    work.append(([Link(*each) for each in self._links[url]], depth + 1, SourcePage()))
                elif url not in self._done and url not in self._refused:
                    self._offer(link, depth + 1, source, again=url in met)
                    met.add(url)

    def _offer(self, link: Link, depth: int, source: SourcePage, *, again: bool) -> None:
        url = link.target
        candidate = self._queued.get(url) or self._unfinished.get(url)
        if link.nofollow:
            if not candidate:
                self._dropped["nofollow"] += 1
            return
        if not candidate:
            if self._refuse(url, link.anchor):
                return
            candidate = self._queued[url] = self._candidate(url, depth)
            if self._scorer:
                self._sweep.append(url)
        elif depth >= candidate.depth and (not self._scorer or candidate.sources >= _TELLING_SOURCES):
            return
        candidate.depth = min(depth, candidate.depth)
        self._changed[url] = None
        if self._scorer:
            self._scorer.add_link(candidate, link, source, again=again)
        if url in self._queued:
            self._rescore(url)

    def _judge(self, outcome: Outcome, candidate: QueuedLink) -> SourcePage:
        """Pages and failures teach something about links. Redirects and sitemaps do not."""
        if not self._scorer or not (outcome.is_page or outcome.reason):
            return SourcePage()
        source = self._scorer.judge(outcome, candidate)
        self._schedule.reconsider(candidate.section)
        for _ in range(min(self._effort(_SWEPT_FOR_A_PAGE), len(self._sweep))):
            if (url := self._sweep.popleft()) in self._queued:
                self._sweep.append(url)
                self._rescore(url)
        return source

    def _effort(self, at_first: int) -> int:
        return max(_LEAST_EFFORT, at_first // self._scorer.age**2) if self._scorer else 0

    def _priority(self, url: str, candidate: QueuedLink) -> float:
        if url in self._urgent:
            return URGENT
        # Depth orders a site's own links, and is scaled so as never to outweigh the turns that sites take.
        return self._scorer.priority(candidate) if self._scorer else 1 / (1 + candidate.depth)

    def _rescore(self, url: str) -> None:
        candidate = self._queued[url]
        self._schedule.put(url, candidate.section, self._priority(url, candidate))

    def _hurry(self, url: str, candidate: QueuedLink, *, insisted: bool) -> None:
        if queued := self._withdraw(url):
            candidate.depth = min(candidate.depth, queued.depth)
        self._queued[url] = candidate
        self._urgent[url] = insisted
        self._changed[url] = None
        self._rescore(url)

    def _withdraw(self, url: str) -> QueuedLink | None:
        self._urgent.pop(url, None)
        if candidate := self._queued.pop(url, None):
            self._schedule.discard(url, candidate.section)
        return candidate

    def _candidate(self, url: str, depth: int) -> QueuedLink:
        return QueuedLink(depth, self._section(url))

    def _section(self, url: str) -> str:
        return self._scorer.section(url) if self._scorer else intern(urls.authority(url))

    def _is_spent(self, url: str) -> bool:
        return url in self._done or url in self._unfinished or url in self._refused

    def _is_full(self, url: str) -> bool:
        limit = self.settings.max_pages_per_site
        return limit is not None and self._pages[urls.site(url)] + self._under_way[urls.site(url)] >= limit

    def _refuse(self, url: str, anchor: str = "") -> bool:
        if reason := self.scope.refusal(url, anchor):
            self._drop(url, reason)
        return bool(reason)

    def _drop(self, url: str, reason: str) -> None:
        self._refused.add(url)
        self._changed[url] = None
        self._dropped[reason] += 1
