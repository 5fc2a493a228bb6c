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
from ontocrawl.text.words import text_words
from ontocrawl.web import urls

NOUN = "="
"""Marks the cue that is a WordNet noun rather than a stem."""

_MAX_STEMS = 8
# In a longer anchor, no single noun stands for the whole.
_MAX_NOUN_WORDS = 6
_MAX_ADDRESS = 200
_REMEMBERED = 20_000


class AnchorScore(NamedTuple):
    worth: float
    obscurity: float
    """The share of its words that are no part of a noun in WordNet."""
    cues: tuple[str, ...]
    """What to learn by: the stems of its words, and last the noun that it names."""


class AnchorScorer:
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
        self.name = lru_cache(_REMEMBERED)(self._name)

    def concepts_in(self, text: str, language: str) -> float:
        """The sum of the weights of the concepts that a text mentions."""
        mentions = self._lexicon.read(text, language).mentions
        return sum([certainty * self._concepts[concept].weight for _, (concept, certainty) in mentions])

    def _name(self, anchor: str, url: str, language: str) -> AnchorScore:
        address = text_words(_end_of(url))
        label = text_words(anchor) or address
        words = label + [word for word in address if word not in label]
        cues = self._topic.stems(words)[:_MAX_STEMS]
        worth = self._weights.words * self._topic.closeness_of_stems(cues)
        # What follows in brackets tells a sense, as in "Mercury (planet)"; the name itself comes before.
        label = (text_words(anchor.partition("(")[0]) or label) if "(" in anchor else label
        obscurity = 1.0
        if len(label) <= _MAX_NOUN_WORDS and (noun := self._topic.noun_in(label)):
            worth += self._defined(noun)
            obscurity -= (noun.count(" ") + 1) / len(label)
            worth += self._weights.common_noun * (1 - obscurity)
            cues.append(NOUN + noun)
        worth += self._conceptual(label, words, language) + (self._listed(label) or self._listed(address))
        return AnchorScore(worth, obscurity, tuple(map(intern, cues)))

    def _worth_of_definition(self, noun: str) -> float:
        return self._weights.definition * self._topic.closeness(self._topic.explain(noun)[0])

    def _conceptual(self, label: list[str], words: list[str], language: str) -> float:
        if not (concepts := self.concepts_in(" ".join(words), language)):
            return 0.0
        head = self.concepts_in(" ".join(label), language) - self.concepts_in(" ".join(label[:-1]), language)
        return self._weights.concepts * min(1.0, concepts) + self._weights.head_concept * min(1.0, max(0.0, head))

    def _listed(self, words: list[str]) -> float:
        name = " ".join(words)
        for pattern, weight in self._patterns:
            if pattern.search(name):
                return weight
        return 0.0


def _end_of(url: str) -> str:
    """The part of a URL that names the page. A home page is named by its host."""
    path, _, query = urls.target(url).partition("?")
    return unquote(f"{path.rstrip('/').rpartition('/')[2]} {query}").strip()[:_MAX_ADDRESS] or urls.host(url)
