"""A link's priority: a weighted sum of signals, with the weights that ontologies/weights/links.ttl gives the goal."""

import re
from collections import Counter, defaultdict, deque
from dataclasses import dataclass
from math import log1p, sqrt
from sys import intern
from typing import Any
from urllib.parse import unquote

from ontocrawl.crawl.analysis import Outcome
from ontocrawl.crawl.topic import Tally, Topic, Vector, rarity, unit
from ontocrawl.crawl.weights import Weights, read_weights
from ontocrawl.observe.links import Link
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.lexicon import Lexicon
from ontocrawl.ontology.spelling import words
from ontocrawl.ontology.tuning import any_pattern
from ontocrawl.rdf import OC
from ontocrawl.settings import Goal
from ontocrawl.web import urls

_MAX_STEMS = 8
_MAX_NOUN_WORDS = 6
_MAX_ANCHORS = 8
_MAX_SECTIONS = 100
_RECENT = 12
_MAX_WATCHED = 100_000
_NOUN = "="
_VARIABLE = re.compile(r"[^/]*(?:[^a-zA-Z/]|[a-zA-Z]{14})[^/]*")
_PARAMETER = re.compile(r"(?:^|&)([a-zA-Z_]{1,12})=")
_ASIDE = re.compile(r"\(.*\)")


@dataclass(slots=True)
class Candidate:
    """What is known of a queued URL. A million of these must fit in memory."""

    depth: int
    section: str
    cues: tuple[str, ...] = ()
    """The stems of its best anchor and of its URL, and the noun that they name."""
    name: float = 0.0
    """What that anchor and the URL are worth by the ontology alone."""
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
class Source:
    """A fetched page, as evidence about its links."""

    url: str = ""
    language: str = ""
    good: bool = False
    merit: float = 0.0
    trail: float = 0.0
    is_copy: bool = False


class Scorer:
    def __init__(self, domain: Domain, goal: Goal) -> None:
        self.weights: Weights = read_weights(domain, goal)
        self._concepts = domain.concepts
        self._lexicon = Lexicon(domain)
        self._topic = Topic(domain, self._lexicon)
        self._patterns = (
            (any_pattern(domain, OC.entryWords), self.weights.entry_words),
            (any_pattern(domain, OC.searchWords), self.weights.search_words),
            (any_pattern(domain, OC.choreWords), self.weights.chore_words),
        )
        self._by_name = Tally(caution=2)
        self._by_section = Tally(caution=4)
        self._by_site = Tally(caution=3)
        self._entries: Counter[str] = Counter()
        self._originals: dict[str, str] = {}
        """The first page with each fingerprint."""
        self._unrewarded: dict[str, tuple[str, tuple[str, ...]]] = {}
        self._sections: defaultdict[str, set[str]] = defaultdict(set)
        self._watchers: dict[str, deque[str]] = {}
        self._learned: dict[str, float] = {}

    def section(self, url: str) -> str:
        """The part of a site that a URL belongs to by its shape: its folders and the names of its parameters."""
        authority = urls.authority(url)
        path, _, query = url[len(urls.origin(url)) :].partition("?")
        folders, _, file = path.rstrip("/").rpartition("/")
        parameters = f"{file[:20]}?{'&'.join(_PARAMETER.findall(query)[:3])}" if query else ""
        section = intern(f"{authority}{_VARIABLE.sub('*', folders)}/{parameters}")
        known = self._sections[authority]
        if section not in known and len(known) >= _MAX_SECTIONS:
            return intern(authority)
        known.add(section)
        return section

    def judge(self, outcome: Outcome, candidate: Candidate) -> tuple[Source, list[str]]:
        """Learn from a fetched page. Also gives queued URLs that are named like it, if it came as a surprise."""
        weights, gist, site = self.weights, outcome.leads.gist, urls.site(outcome.url)
        is_copy = bool({self._originals.setdefault(each, outcome.url) for each in gist.fingerprints} - {outcome.url})
        self._entries[site] += outcome.entries
        good = outcome.relevant or outcome.entries > 0
        gains = (weights.page_reward * good, weights.entry_reward * bool(outcome.entries))
        reward = 0.0 if is_copy else min(1.0, sum(gains) + weights.record_reward * bool(outcome.records))
        expected = self._by_name.reward / (self._by_name.pages + 1)
        self._reward(outcome.url, candidate, reward)
        self._by_site.add({site: 1.0}, good and not is_copy)
        if gist.opening and not is_copy:
            self._topic.learn(gist.opening, outcome.relevant)
        self._learned.clear()
        merit = max(min(1.0, outcome.relevance / weights.full_relevance), 0.5 * good)
        trail = max(merit, weights.trail_decay * candidate.trail)
        alike = [url for cue in candidate.cues for url in self._watchers.get(cue, ())]
        source = Source(outcome.url, outcome.leads.language, good, merit, trail, is_copy)
        return source, alike if abs(reward - expected) > 0.3 else []

    def add_link(self, candidate: Candidate, link: Link, source: Source, *, again: bool) -> None:
        """Pool the evidence of one more link to a queued URL. If its page links there `again`, only its words count."""
        if candidate.sources < _MAX_ANCHORS:
            self._name(candidate, link, source.language)
        if again or (source.is_copy and candidate.sources):
            return
        share = self.weights.copy_share if source.is_copy else self.weights.aside_share if link.aside else 1.0
        candidate.sources += 1
        candidate.good += share * source.good
        candidate.merit += share * source.merit
        if link.nearby:
            candidate.nearby += share * min(1.0, self._concepts_in(link.nearby, source.language) / 3)
        if share * source.trail > candidate.trail or not candidate.source:
            candidate.trail, candidate.source = share * source.trail, source.url

    def priority(self, candidate: Candidate) -> float:
        weights, cues = self.weights, candidate.cues
        return (
            candidate.name
            + sum(map(self._learned_about, cues)) / sqrt(len(cues) or 1)
            + weights.good_sources * log1p(candidate.good)
            + weights.dull_sources * log1p(candidate.sources - candidate.good)
            + (weights.merit * candidate.merit + weights.nearby * candidate.nearby) / (candidate.sources + 0.5)
            + weights.trail * candidate.trail
        )

    def section_bonus(self, section: str) -> float:
        return self.weights.section_yield * self._by_section.lift(section)

    def site_bonus(self, site: str, visits: int) -> float:
        weights = self.weights
        spent = weights.site_visits * log1p(visits) + weights.site_entries * min(2, self._entries[site])
        return weights.site_yield * self._by_site.lift(site) + spent

    def bar(self, best: float) -> float:
        return min(best - self.weights.margin, self.weights.promising)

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

    def _reward(self, url: str, candidate: Candidate, reward: float) -> None:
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
        if cues and cues[-1].startswith(_NOUN):
            return dict.fromkeys(cues[:-1], 1.0) | self._topic.explain(cues[-1][1:])[1]
        return dict.fromkeys(cues, 1.0)

    def _learned_about(self, cue: str) -> float:
        if cue not in self._learned:
            in_pages, in_links = self._topic.openings.lift, self._by_name.lift
            if cue.startswith(_NOUN):
                defining, above = self._topic.explain(cue[1:])
                topic = sum([weight * in_pages(stem) for stem, weight in defining.items()])
                links = sum([weight * in_links(synset) for synset, weight in above.items()])
            else:
                topic, links = in_pages(cue), in_links(cue)
            self._learned[cue] = self.weights.learned_topic * topic + self.weights.learned_links * links
        return self._learned[cue]

    def _name(self, candidate: Candidate, link: Link, language: str) -> None:
        """Of the anchors that lead to a URL, the most promising one speaks for it."""
        weights, address = self.weights, _words_of(link.target)
        label = [word.decode() for word in words(_ASIDE.sub("", link.anchor) or address)]
        text = f"{link.anchor} {address}"
        stems = self._topic.stems(text)[:_MAX_STEMS]
        noun, length = self._topic.noun_in(label) if len(label) <= _MAX_NOUN_WORDS else ("", 0)
        name = weights.words * self._topic.closeness(unit({stem: rarity(stem) for stem in stems}))
        if noun:
            name += weights.definition * self._topic.closeness(self._topic.explain(noun)[0])
            name += weights.common_noun * length / len(label)
        if concepts := self._concepts_in(text, language):
            head = self._concepts_in(" ".join(label), language) - self._concepts_in(" ".join(label[:-1]), language)
            name += weights.concepts * min(1.0, concepts) + weights.head_concept * min(1.0, max(0.0, head))
        spoken = " ".join(label), b" ".join(words(address)).decode()
        name += next((weight for pattern, weight in self._patterns if any(map(pattern.search, spoken))), 0.0)
        if name > candidate.name or not candidate.sources:
            candidate.name = name
            candidate.cues = tuple(map(intern, [*stems, _NOUN + noun] if noun else stems))
            self._watch(link.target, stems)

    def _watch(self, url: str, stems: list[str]) -> None:
        for stem in stems:
            if stem in self._watchers:
                self._watchers[stem].append(url)
            elif len(self._watchers) < _MAX_WATCHED:
                self._watchers[stem] = deque([url], _RECENT)

    def _concepts_in(self, text: str, language: str) -> float:
        mentions = self._lexicon.read(text, language).mentions
        return sum([certainty * self._concepts[concept].weight for _, (concept, certainty) in mentions])


def _words_of(url: str) -> str:
    """The end of a URL, which names the page; a home page is named by its host."""
    path, _, query = url[len(urls.origin(url)) :].partition("?")
    return unquote(f"{path.rstrip('/').rpartition('/')[2]} {query}").strip()[:200] or urls.host(url)
