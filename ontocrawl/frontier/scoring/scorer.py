"""A link's priority: a weighted sum of signals, with the weights that ontologies/weights/links.ttl gives the goal."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import lru_cache
from math import log, log1p, sqrt
from sys import intern
from typing import Any

from ontocrawl.extraction.outlinks import Link
from ontocrawl.frontier.scoring.anchors import NOUN, AnchorScorer
from ontocrawl.frontier.scoring.topic import Tally, Topic, Vector
from ontocrawl.frontier.scoring.weights import LinkWeights, read_weights
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.lexicon import Lexicon
from ontocrawl.pipeline.batches import Outcome
from ontocrawl.settings import Goal
from ontocrawl.web import urls

_MAX_ANCHORS = 8
_MAX_SECTIONS = 100
# What is learned about a cue is worked out anew once the crawl has grown by this factor.
_AGEING = 1.05
_YOUTH = 1000
_VARIABLE = re.compile(r"[^/]*(?:[^a-zA-Z/]|[a-zA-Z]{14})[^/]*")
_PARAMETER = re.compile(r"(?:^|&)([a-zA-Z_]{1,12})=")


@lru_cache(maxsize=1000)
def _shared(number: float) -> float:
    """The links of a page get equal numbers. One object for them all saves 160 bytes for each queued URL."""
    return number


@dataclass(slots=True)
class QueuedLink:
    """What is known of a queued URL. A million of these must fit in memory."""

    depth: int
    section: str
    cues: tuple[str, ...] = ()
    """The stems of its best anchor and of its URL, and the noun that they name."""
    name: float = 0.0
    """What that anchor and the URL are worth by the ontology alone."""
    obscurity: float = 0.0
    sources: int = 0
    """The pages that link here."""
    good: float = 0.0
    """How many of those were relevant or yielded something."""
    merit: float = 0.0
    """The sum of their merits."""
    nearby: float = 0.0
    """The sum of the concept densities around their links."""
    trail: float = 0.0
    """The best merit on a way here, fading with each page."""
    source: str = ""
    """The page that the trail came through."""


@dataclass(frozen=True, slots=True)
class SourcePage:
    """A fetched page, as evidence about its links."""

    url: str = ""
    language: str = ""
    good: bool = False
    merit: float = 0.0
    trail: float = 0.0
    is_copy: bool = False


class LinkScorer:
    def __init__(self, domain: Domain, goal: Goal) -> None:
        self.weights: LinkWeights = read_weights(domain, goal)
        lexicon = Lexicon(domain)
        self._topic = Topic(domain, lexicon)
        self._namer = AnchorScorer(domain, lexicon, self._topic, self.weights)
        self._by_name = Tally(caution=2)
        self._by_section = Tally(caution=4)
        self._by_site = Tally(caution=3)
        self._entries: Counter[str] = Counter()
        self._originals: dict[str, str] = {}
        """The first page with each fingerprint."""
        self._unrewarded: dict[str, tuple[str, tuple[str, ...]]] = {}
        self._sections: defaultdict[str, set[str]] = defaultdict(set)
        self._learned: dict[str, float] = {}
        self._stale_at = 0.0

    @property
    def age(self) -> int:
        """1 for the first thousand pages, then 2, and so on. Each page teaches ever less, so effort falls with age."""
        return 1 + self._by_name.pages // _YOUTH

    def section(self, url: str) -> str:
        """The part of a site that a URL belongs to by its shape: its folders and the names of its parameters."""
        authority = urls.authority(url)
        path, _, query = urls.target(url).partition("?")
        folders, _, file = path.rstrip("/").rpartition("/")
        parameters = f"{file[:20]}?{'&'.join(_PARAMETER.findall(query)[:3])}" if query else ""
        section = intern(f"{authority}{_VARIABLE.sub('*', folders)}/{parameters}")
        known = self._sections[authority]
        if section not in known and len(known) >= _MAX_SECTIONS:
            return intern(authority)
        known.add(section)
        return section

    def judge(self, outcome: Outcome, candidate: QueuedLink) -> SourcePage:
        """Learn from a fetched page."""
        weights, gist, site = self.weights, outcome.leads.gist, urls.site(outcome.url)
        is_copy = bool({self._originals.setdefault(each, outcome.url) for each in gist.fingerprints} - {outcome.url})
        self._entries[site] += outcome.entries
        good = outcome.relevant or outcome.entries > 0
        gains = (weights.page_reward * good, weights.entry_reward * bool(outcome.entries))
        reward = 0.0 if is_copy else min(1.0, sum(gains) + weights.record_reward * bool(outcome.records))
        self._reward(outcome.url, candidate, reward)
        self._by_site.add({site: 1.0}, good)
        if gist.opening and not is_copy and not self._by_name.pages % self.age:
            self._topic.learn(gist.opening, outcome.relevant)
        if self._by_name.pages >= self._stale_at:
            self._stale_at = _AGEING * self._by_name.pages
            self._learned.clear()
        merit = max(min(1.0, outcome.relevance / weights.full_relevance), 0.5 * good)
        trail = max(merit, weights.trail_decay * candidate.trail)
        return SourcePage(outcome.url, outcome.leads.language, good, merit, trail, is_copy)

    def add_link(self, candidate: QueuedLink, link: Link, source: SourcePage, *, again: bool) -> None:
        """Pool the evidence of one more link to a queued URL. If its page links there `again`, only its words count."""
        if candidate.sources < _MAX_ANCHORS:
            # Of the anchors that lead to a URL, the most promising one speaks for it.
            name, obscurity, cues = self._namer.name(link.anchor, link.target, source.language)
            name += self.weights.menu * link.aside
            if name > candidate.name or not candidate.sources:
                candidate.name, candidate.obscurity, candidate.cues = name, _shared(obscurity), cues
        if again or (source.is_copy and candidate.sources):
            return
        share = self.weights.copy_share if source.is_copy else self.weights.aside_share if link.aside else 1.0
        candidate.sources += 1
        candidate.good = _shared(candidate.good + share * source.good)
        candidate.merit = _shared(candidate.merit + share * source.merit)
        if link.nearby:
            density = min(1.0, self._namer.concepts_in(link.nearby, source.language) / 3)
            candidate.nearby = _shared(candidate.nearby + share * density)
        if share * source.trail > candidate.trail or not candidate.source:
            candidate.trail, candidate.source = _shared(share * source.trail), source.url

    def priority(self, candidate: QueuedLink) -> float:
        weights, cues = self.weights, candidate.cues
        merit = (weights.merit + weights.obscure_merit * candidate.obscurity) * candidate.merit
        return (
            candidate.name
            + sum(map(self._learned_about, cues)) / sqrt(len(cues) or 1)
            + weights.good_sources * log1p(candidate.good)
            + weights.dull_sources * log1p(candidate.sources - candidate.good)
            + (merit + weights.nearby * candidate.nearby) / (candidate.sources + 0.5)
            + weights.trail * candidate.trail
        )

    def section_bonus(self, section: str, queued: int) -> float:
        size = queued + self._by_section.pages_with(section)
        return self.weights.section_yield * self._by_section.lift(section) + self.weights.section_size * log(size)

    def site_bonus(self, site: str, visits: int) -> float:
        weights = self.weights
        spent = weights.site_visits * log1p(visits) + weights.site_entries * min(2, self._entries[site])
        youth = self._by_site.mean(site) / sqrt(visits or 1)
        return weights.site_yield * self._by_site.lift(site) + weights.young_site * youth + spent

    def bar(self, best: float) -> float:
        return min(best - self.weights.margin, self.weights.promising)

    def is_worthwhile(self, section: str, priority: float) -> bool:
        return priority >= self.weights.promising and self._by_section.expected(section) >= self.weights.steady_reward

    def state(self) -> tuple[Any, ...]:
        """All that was learned, in plain values."""
        tallies = [(tally.pages, tally.reward, tally.cues) for tally in self._tallies()]
        return tallies, dict(self._entries), self._originals, self._unrewarded, dict(self._sections)

    def restore(self, state: tuple[Any, ...]) -> None:
        tallies, entries, self._originals, self._unrewarded, sections = state
        for tally, values in zip(self._tallies(), tallies, strict=True):
            tally.pages, tally.reward, tally.cues = values
        self._entries.update(entries)
        self._sections.update(sections)

    def _tallies(self) -> tuple[Tally, ...]:
        return self._by_name, self._by_section, self._by_site, self._topic.openings

    def _reward(self, url: str, candidate: QueuedLink, reward: float) -> None:
        """A dull page that leads to a rewarding one is paid too, once: that is how hubs get their due."""
        self._by_name.add(self._features(candidate.cues), reward)
        self._by_section.add({candidate.section: 1.0}, reward)
        if reward < 0.5:
            self._unrewarded[url] = candidate.section, candidate.cues
        elif hub := self._unrewarded.pop(candidate.source, None):
            share = self.weights.hub_reward * reward
            self._by_section.add({hub[0]: 1.0}, share, is_new_page=False)
            self._by_name.add(self._features(hub[1]), share, is_new_page=False)

    def _features(self, cues: tuple[str, ...]) -> Vector:
        if cues and cues[-1].startswith(NOUN):
            return dict.fromkeys(cues[:-1], 1.0) | self._topic.explain(cues[-1][1:])[1]
        return dict.fromkeys(cues, 1.0)

    def _learned_about(self, cue: str) -> float:
        if cue not in self._learned:
            if cue.startswith(NOUN):
                defining, above = self._topic.explain(cue[1:])
                topic, links = self._topic.openings.weigh(defining), self._by_name.weigh(above)
            else:
                topic, links = self._topic.openings.lift(cue), self._by_name.lift(cue)
            self._learned[cue] = self.weights.learned_topic * topic + self.weights.learned_links * links
        return self._learned[cue]
