"""The topic vector: how much each word speaks for the domain."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from math import log, sqrt, tanh

from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.lexicon import Lexicon
from ontocrawl.ontology.senses import english_terms, stems_of
from ontocrawl.ontology.weights import number
from ontocrawl.rdf import OC
from ontocrawl.text.tokens import Words, long_stems, words
from ontocrawl.text.wordnet import wordnet

Vector = dict[str, float]
"""Weights by stem."""

_SOURCES = (OC.termStemWeight, OC.definingStemWeight, OC.neighbourStemWeight)
_MAX_FEATURES = 300_000
_LEAST_SHARE = 0.1
_MAX_NEIGHBOURS = 60
_REMEMBERED = 20_000


@dataclass(slots=True)
class Tally:
    """How the pages with each feature turned out, beside the average page."""

    caution: float
    """The number of average pages that every feature is credited with from the start."""
    pages: int = 0
    reward: float = 0.0
    features: dict[str, tuple[float, float]] = field(default_factory=dict)
    """Pages and reward, by feature."""

    def add(self, features: Vector, reward: float, *, is_new_page: bool = True) -> None:
        self.pages += is_new_page
        self.reward += reward
        known, unknown = self.features, (0.0, 0.0) if len(self.features) < _MAX_FEATURES else None
        for feature, weight in features.items():
            if counts := known.get(feature, unknown):
                known[feature] = counts[0] + weight * is_new_page, counts[1] + weight * reward

    def mean(self, feature: str) -> float:
        pages, gained = self.features.get(feature, (0.0, 0.0))
        return gained / (pages or 1)

    def lift(self, feature: str) -> float:
        """From -1 to about 1: by how much the feature's pages beat the average."""
        if not (counts := self.features.get(feature)):
            return 0.0
        return (counts[1] - counts[0] * (self.reward + 0.5) / (self.pages + 2)) / (counts[0] + self.caution)

    def weigh(self, vector: Vector) -> float:
        """The sum of the features' lifts, each times its weight."""
        known, lift = self.features, self.lift
        return sum([weight * lift(feature) for feature, weight in vector.items() if feature in known])


class Topic:
    """Relates words and nouns to the ontology, through their stems and WordNet's definitions."""

    def __init__(self, domain: Domain, lexicon: Lexicon) -> None:
        self._domain = domain
        self._lexicon = lexicon
        self._stop_stems = frozenset(long_stems(" ".join(lexicon.stop_words)))
        self._stem = lru_cache(5 * _REMEMBERED)(self._telling_stem)
        self._is_noun = lru_cache(5 * _REMEMBERED)(self._is_telling_noun)
        self.explain = lru_cache(_REMEMBERED)(self._explain)

    def stems(self, words: Words) -> list[str]:
        """Without repeats, numbers or stop words."""
        return list(filter(None, dict.fromkeys(map(self._stem, filter(str.isalpha, words)))))

    def stems_in(self, text: str) -> list[str]:
        return self.stems(words(text))

    def noun_in(self, words: Words) -> str:
        """The longest noun that WordNet knows among some words; the last, of equals."""
        compounds = wordnet().compounds
        for length in (3, 2):
            for start in range(len(words) - length, -1, -1):
                phrase = " ".join(words[start : start + length])
                if phrase in compounds or (phrase[-1] == "s" and phrase[:-1] in compounds):
                    return phrase
        return next(filter(self._is_noun, filter(str.isalpha, reversed(words))), "")

    def closeness(self, vector: Vector) -> float:
        """To the ontology, before any learning."""
        start = self._start
        return sum([weight * start[stem] for stem, weight in vector.items() if stem in start])

    def _telling_stem(self, word: str) -> str:
        return next((stem for stem in long_stems(word) if stem not in self._stop_stems), "")

    def _is_telling_noun(self, word: str) -> bool:
        return bool(self._stem(word) and wordnet().lemma(word))

    def _explain(self, noun: str) -> tuple[Vector, Vector]:
        """What WordNet says of a noun, as two unit vectors: the stems that define it, and the synsets above it."""
        defining: Vector = {}
        above: Vector = {}
        senses = wordnet().senses(noun)
        as_noun = sum(sense.share for sense in senses)
        for sense in senses[:3]:
            share = sense.share / as_noun
            if share >= _LEAST_SHARE:
                _add(defining, stems_of(sense.synset), share)
                for hypernym in wordnet().synset(sense.synset).hypernyms:
                    _add(defining, stems_of(hypernym), share / 2)
                    _add(above, _lineage(hypernym), share)
        telling = (stem for stem in defining if stem not in self._stop_stems)
        return unit({stem: min(1, defining[stem]) * rarity(stem) for stem in telling}), unit(above)

    @cached_property
    def _start(self) -> Vector:
        """The ontology's own words, those that define its concepts, and those of the synsets next to them."""
        own, defining, neighbouring = (number(self._domain, term) for term in _SOURCES)
        sums: Vector = {}
        for concept in self._domain.concepts.values():
            for term in map(long_stems, english_terms(concept)):
                _add(sums, term, own * concept.weight / (len(term) or 1))
        for meaning in self._lexicon.meanings.values():
            _add(sums, stems_of(meaning.synset), defining)
            synset = wordnet().synset(meaning.synset)
            neighbours = (synset.related + synset.hyponyms + synset.instances)[:_MAX_NEIGHBOURS]
            for neighbour in neighbours:
                _add(sums, stems_of(neighbour), neighbouring / sqrt(len(neighbours)))
        return {stem: tanh(total) * rarity(stem) for stem, total in sums.items()}


def _add(vector: Vector, keys: Iterable[str], weight: float) -> None:
    for key in keys:
        vector[key] = vector.get(key, 0.0) + weight


@lru_cache(_REMEMBERED)
def _lineage(synset: int) -> list[str]:
    return [f"#{above}" for above, distance in wordnet().ancestors(synset).items() if distance <= 3]


@lru_cache(_REMEMBERED)
def rarity(stem: str) -> float:
    """Inverse document frequency among WordNet's definitions: 1 for the rarest stems, 0.4 for the commonest."""
    return 1 - log(1 + wordnet().uses_in_definitions(stem) / 20) / 8


def unit(vector: Vector) -> Vector:
    """Scaled to a length just under 1, and less the less there is of it."""
    length = sqrt(0.25 + sum(weight * weight for weight in vector.values()))
    return {key: weight / length for key, weight in vector.items()}
