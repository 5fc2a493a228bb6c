"""The order of the queue: breadth-first, or focused on what promises something new about the domain.

A URL's place is the sum of three numbers: the `priority` of its links, the bonus of its shape, and that of its site.
The scheduler keeps them apart, so that what is learned about a shape or a site moves all of its URLs at once.
"""

from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from math import inf, log1p, sqrt
from operator import attrgetter

from ontocrawl.extraction.outlinks import Link
from ontocrawl.frontier.novelty import Gain
from ontocrawl.frontier.scoring.anchors import NOUN, AnchorScorer
from ontocrawl.frontier.scoring.topic import Tally, Topic, Vector
from ontocrawl.frontier.scoring.weights import read_weights
from ontocrawl.frontier.scoring.yields import Yields
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.lexicon import Lexicon
from ontocrawl.pipeline.batches import Outcome
from ontocrawl.settings import Settings
from ontocrawl.web import urls

_MAX_ANCHORS = 8
# A menu's links come again with every page, and each time say less.
_MAX_SOURCES = 64
# What is learned about a word is worked out anew once the crawl has grown by this factor.
_AGEING = 1.05
_YOUTH = 1000
_LEAST_EFFORT = 2
_STEADY_REWARD = 0.25


@dataclass(slots=True)
class QueuedLink:
    """What is known of a queued URL. A million of these must fit in memory."""

    depth: int
    shape: str = ""
    source: str = ""
    """The first page that linked here."""
    features: tuple[str, ...] = ()
    """The stems of its best anchor and of its URL, and the noun that they name."""
    anchor: float = 0.0
    """What that anchor and the URL are worth by the ontology alone."""
    obscurity: float = 0.0
    sources: int = 0
    """The pages that link here."""
    good: int = 0
    """How many of those were relevant or had an entry."""
    merit: float = 0.0
    """The sum of their merits."""
    nearby: float = 0.0
    """The sum of the concept densities around their links."""

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """Pickled as its values alone, which takes a fraction of the time and the memory."""
        return QueuedLink, _VALUES(self)


_VALUES = attrgetter(*QueuedLink.__slots__)


@dataclass(frozen=True, slots=True)
class SourcePage:
    """A fetched page, as evidence about its links."""

    url: str
    language: str = ""
    good: bool = False
    merit: float = 0.0
    is_copy: bool = False
    values: frozenset[str] = frozenset()
    """Those of its records, in lower case."""
    reward: float = 0.0


@dataclass(slots=True)
class Learned:
    """All that the focused order has learned from pages."""

    yields: Yields = field(default_factory=Yields)
    anchors: Tally = field(default_factory=lambda: Tally(caution=2))
    """The rewards of links, by their features."""
    openings: Tally = field(default_factory=lambda: Tally(caution=3))
    """The relevance of pages, by their first words."""
    sites: Tally = field(default_factory=lambda: Tally(caution=3))
    entries: Counter[str] = field(default_factory=Counter)
    hubs: dict[str, tuple[str, float]] = field(default_factory=dict)
    """The pages that earned less than the full reward, each with its shape and what it may still earn."""


class Order:
    """The plain order, breadth-first: sites take turns, each in order of depth, and nobody waits."""

    def __init__(self) -> None:
        self.learned = Learned()
        self.spare_visits = 0.0
        """How many visits may go to links below the `bar`."""
        self.spare_yield = 1.0
        """Such a visit is free if it earns this share of the usual reward."""

    def priority(self, link: QueuedLink) -> float:
        return 1 / (1 + link.depth)  # Under 1, so that it never outweighs the turns.

    def shape_bonus(self, shape: str) -> float:
        return 0.0

    def site_bonus(self, site: str, visits: int) -> float:
        return -visits

    def bar(self, best: float) -> float:
        """The least priority that is worth a page of the budget while one of `best` waits for its host."""
        return -inf

    def is_worthwhile(self, shape: str, priority: float) -> bool:
        """Whether a shape's best link is worth a page whatever waits. The priority has no site's bonus in it."""
        return False

    def effort(self, at_first: int) -> int:
        """How many aged priorities to renew, given the number for a young crawl."""
        return 0

    def learn(self, outcome: Outcome, gain: Gain, link: QueuedLink) -> tuple[SourcePage, str]:
        """Learn from a fetched page. Gives what it says for its links, and another shape whose bonus rose, if any."""
        return SourcePage(outcome.url), ""

    def add_link(self, queued: QueuedLink, link: Link, source: SourcePage, *, again: bool) -> bool:
        """Pool the evidence of one more link to a queued URL, and say whether it counted.

        If its page links there `again`, only its words count.
        """
        return False


class FocusedOrder(Order):
    """A weighted sum of signals. `ontologies/weights/links.ttl` has the weights for each goal, and their meanings."""

    def __init__(self, domain: Domain, settings: Settings) -> None:
        super().__init__()
        self._weights = read_weights(domain, settings.goal)
        self.spare_visits = self._weights.spare_share * settings.max_pages
        self.spare_yield = self._weights.spare_yield
        lexicon = Lexicon(domain)
        self._topic = Topic(domain, lexicon)
        self._anchors = AnchorScorer(domain, lexicon, self._topic, self._weights)
        self._feature_worths: dict[str, float] = {}
        self._stale_at = 0.0

    def priority(self, link: QueuedLink) -> float:
        weights = self._weights
        merit = (weights.merit + weights.obscure_merit * link.obscurity) * link.merit
        return (
            link.anchor
            + sum(map(self._worth_of, link.features)) / sqrt(len(link.features) or 1)
            + weights.good_sources * log1p(link.good)
            + weights.dull_sources * log1p(link.sources - link.good)
            + (merit + weights.nearby * link.nearby) / (link.sources + 0.5)
        )

    def shape_bonus(self, shape: str) -> float:
        return self._weights.shape_yield * self.learned.yields.lift(shape)

    def site_bonus(self, site: str, visits: int) -> float:
        weights, sites = self._weights, self.learned.sites
        spent = weights.site_visits * log1p(visits) + weights.site_entries * min(2, self.learned.entries[site])
        return weights.site_yield * sites.lift(site) + weights.young_site * sites.mean(site) / sqrt(visits or 1) + spent

    def bar(self, best: float) -> float:
        return min(best - self._weights.margin, self._weights.promising)

    def is_worthwhile(self, shape: str, priority: float) -> bool:
        return priority >= self._weights.promising and self.learned.yields.expected(shape) >= _STEADY_REWARD

    def effort(self, at_first: int) -> int:
        return max(_LEAST_EFFORT, at_first // self._age**2)

    def learn(self, outcome: Outcome, gain: Gain, link: QueuedLink) -> tuple[SourcePage, str]:
        weights, learned, site = self._weights, self.learned, urls.site(outcome.url)
        good = outcome.relevant or outcome.entries > 0
        learned.entries[site] += outcome.entries
        learned.sites.add({site: 1.0}, good)
        reward = self._reward(outcome, gain)
        learned.yields.add(link.shape, reward)
        learned.anchors.add(self._vector(link.features), reward)
        if reward < 1:
            learned.hubs[outcome.url] = link.shape, 1 - reward
        if (opening := outcome.outlinks.summary.opening) and not gain.is_copy and not learned.anchors.pages % self._age:
            learned.openings.add(dict.fromkeys(self._topic.stems_in(opening), 1.0), outcome.relevant)
        if learned.anchors.pages >= self._stale_at:
            self._stale_at = _AGEING * learned.anchors.pages
            self._feature_worths.clear()
        merit = max(min(1.0, outcome.relevance / weights.full_relevance), 0.5 * good)
        values = frozenset(outcome.values.splitlines())
        page = SourcePage(outcome.url, outcome.outlinks.language, good, merit, gain.is_copy, values, reward)
        return page, self._pay_hub(link, reward)

    def add_link(self, queued: QueuedLink, link: Link, source: SourcePage, *, again: bool) -> bool:
        if queued.sources >= _MAX_SOURCES:
            return False
        if queued.sources < _MAX_ANCHORS:
            # Of the anchors that lead to a URL, the most promising one speaks for it.
            worth, obscurity, features = self._anchors.score(link.anchor, link.target, source.language, link.is_next)
            worth += self._weights.record_value * (link.anchor.lower() in source.values)
            if worth > queued.anchor or not queued.sources:
                queued.anchor, queued.obscurity, queued.features = worth, _shared(obscurity), features
        if again or (source.is_copy and queued.sources):
            return True
        queued.sources += 1
        queued.good += source.good
        queued.merit = _shared(queued.merit + source.merit)
        if link.nearby:
            density = min(1.0, self._anchors.concepts_in(link.nearby, source.language) / 3)
            queued.nearby = _shared(queued.nearby + density)
        return True

    def _reward(self, outcome: Outcome, gain: Gain) -> float:
        """From 0 to 1."""
        weights = self._weights
        text = weights.text_reward * gain.text * (outcome.relevant or outcome.entries > 0)
        values = weights.value_reward * max(gain.values, gain.is_own_page)
        return min(1.0, max(text, values, weights.entry_reward * outcome.entries))

    def _pay_hub(self, link: QueuedLink, reward: float) -> str:
        """The page that first led to a rewarding one gets a share, which is how a list without records pays."""
        shape, unpaid = self.learned.hubs.get(link.source, ("", 0.0))
        if not (share := min(unpaid, self._weights.hub_reward * reward)):
            return ""
        self.learned.hubs[link.source] = shape, unpaid - share
        self.learned.yields.add(shape, share, is_new_page=False)
        return shape

    @property
    def _age(self) -> int:
        """1 for the first thousand pages, then 2, and so on. Each page teaches ever less, so effort falls with age."""
        return 1 + self.learned.anchors.pages // _YOUTH

    def _vector(self, features: tuple[str, ...]) -> Vector:
        if features and features[-1].startswith(NOUN):
            return dict.fromkeys(features[:-1], 1.0) | self._topic.explain(features[-1][1:])[1]
        return dict.fromkeys(features, 1.0)

    def _worth_of(self, feature: str) -> float:
        """What the crawl has learned about a word or a noun."""
        if feature not in self._feature_worths:
            openings, anchors = self.learned.openings, self.learned.anchors
            if feature.startswith(NOUN):
                defining, above = self._topic.explain(feature[1:])
                topic, links = openings.weigh(defining), anchors.weigh(above)
            else:
                topic, links = openings.lift(feature), anchors.lift(feature)
            self._feature_worths[feature] = self._weights.learned_topic * topic + self._weights.learned_links * links
        return self._feature_worths[feature]


@lru_cache(maxsize=1000)
def _shared(number: float) -> float:
    """The links of a page get equal numbers. One object for them all saves 160 bytes for each queued URL."""
    return number
