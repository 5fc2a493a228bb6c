"""What a link's anchor and URL promise by themselves, before the crawl has learned anything."""

import re
from functools import lru_cache
from sys import intern
from typing import NamedTuple
from urllib.parse import unquote

from ontocrawl.frontier.scoring.topic import Topic
from ontocrawl.frontier.scoring.weights import LinkWeights
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.lexicon import Lexicon
from ontocrawl.ontology.weights import any_pattern
from ontocrawl.rdf import OC
from ontocrawl.text.tokens import words
from ontocrawl.web import urls

NOUN = "="
"""Marks the feature that is a WordNet noun rather than a stem."""

_PUNCTUATION = re.compile(r"[\W_]+")
_ARROWS = " >›→»…."
_MAX_STEMS = 8
# In a longer anchor, no single noun stands for the whole.
_MAX_NOUN_WORDS = 6
_MAX_ADDRESS = 200
_REMEMBERED = 20_000


class AnchorScore(NamedTuple):
    """What the words of one link say."""

    worth: float
    obscurity: float
    """The share of its words that are no part of a noun in WordNet."""
    features: tuple[str, ...]
    """What to learn by: the stems of its words, and last the noun that it names."""


class AnchorScorer:
    """Scores the words of a link against the ontology, and against the lists in the weights."""

    def __init__(self, domain: Domain, lexicon: Lexicon, topic: Topic, weights: LinkWeights) -> None:
        self._concepts = domain.concepts
        self._lexicon = lexicon
        self._topic = topic
        self._weights = weights
        lists = {OC.entryWords: weights.entry_words, OC.searchWords: weights.search_words}
        lists[OC.choreWords] = weights.chore_words
        # Names are in lower case already, and a pattern that ignores case is several times slower.
        self._patterns = [(re.compile(any_pattern(domain, term).pattern), lists[term]) for term in lists if lists[term]]
        self._defined = lru_cache(_REMEMBERED)(self._worth_of_definition)
        self._next_page = any_pattern(domain, OC.nextPageWord), any_pattern(domain, OC.nextPageSign)
        self.score = lru_cache(_REMEMBERED)(self._score)

    def concepts_in(self, text: str, language: str) -> float:
        """The sum of the weights of the concepts that a text mentions."""
        mentions = self._lexicon.read(text, language).mentions
        return sum([certainty * self._concepts[concept].weight for _, (concept, certainty) in mentions])

    def _score(self, anchor: str, url: str, language: str, is_next: bool) -> AnchorScore:
        address = words(end := _end_of(url))
        label = words(anchor) or address
        named = label + tuple(word for word in address if word not in label)
        features = self._topic.stems(named)[:_MAX_STEMS]
        worth = self._weights.concepts * min(1.0, self.concepts_in(" ".join(named), language))
        # What follows in brackets tells a sense, as in "Mercury (planet)"; the name itself comes before.
        label = (words(anchor.partition("(")[0]) or label) if "(" in anchor else label
        obscurity = 1.0
        if len(label) <= _MAX_NOUN_WORDS and (noun := self._topic.noun_in(label)):
            worth += self._defined(noun)
            obscurity -= (noun.count(" ") + 1) / len(label)
            features.append(NOUN + noun)
        worth += self._listed(anchor) or self._listed(end)
        if is_next or any(pattern.fullmatch(anchor.strip(_ARROWS) or anchor) for pattern in self._next_page):
            worth += self._weights.next_page
        return AnchorScore(worth, obscurity, tuple(map(intern, features)))

    def _worth_of_definition(self, noun: str) -> float:
        return self._weights.definition * self._topic.closeness(self._topic.explain(noun)[0])

    def _listed(self, text: str) -> float:
        name = _PUNCTUATION.sub(" ", text.lower()).strip()
        for pattern, weight in self._patterns:
            if pattern.search(name):
                return weight
        return 0.0


def _end_of(url: str) -> str:
    """The part of a URL that names the page. A home page is named by its host."""
    path, _, query = urls.target(url).partition("?")
    return unquote(f"{path.rstrip('/').rpartition('/')[2]} {query}").strip()[:_MAX_ADDRESS] or urls.host(url)
