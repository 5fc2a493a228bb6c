"""The topic vector: how much each word speaks for the domain. It starts from the ontology and learns from pages."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from math import log, sqrt, tanh

from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.lexicon import Lexicon
from ontocrawl.ontology.senses import english_terms, stems_of
from ontocrawl.ontology.spelling import stems
from ontocrawl.ontology.tuning import number
from ontocrawl.ontology.wordnet import wordnet
from ontocrawl.rdf import OC

Vector = dict[str, float]
"""Weights by stem."""

_SOURCES = (OC.termStemWeight, OC.definingStemWeight, OC.neighbourStemWeight)
_MAX_CUES = 300_000
_MAX_NEIGHBOURS = 60
_REMEMBERED = 20_000


@dataclass(slots=True)
class Tally:
    """How the pages with each cue turned out, beside the average page."""

    caution: float
    """The number of average pages that every cue is credited with from the start."""
    pages: int = 0
    reward: float = 0.0
    cues: dict[str, tuple[float, float]] = field(default_factory=dict)
    """Pages and reward, by cue."""

    def add(self, cues: Vector, reward: float, *, is_new_page: bool = True) -> None:
        self.pages += is_new_page
        self.reward += reward
        for cue, weight in cues.items():
            if cue in self.cues or len(self.cues) < _MAX_CUES:
                pages, gained = self.cues.get(cue, (0.0, 0.0))
                self.cues[cue] = pages + weight * is_new_page, gained + weight * reward

    def lift(self, cue: str) -> float:
        """From -1 to about 1: by how much the cue's pages beat the average."""
        if cue not in self.cues:
            return 0.0
        pages, gained = self.cues[cue]
        return (gained - pages * (self.reward + 0.5) / (self.pages + 2)) / (pages + self.caution)


class Topic:
    def __init__(self, domain: Domain, lexicon: Lexicon) -> None:
        self._domain = domain
        self._lexicon = lexicon
        self._stop_stems = frozenset(stems(" ".join(lexicon.stop_words)))
        self.openings = Tally(caution=3)
        """What the first words of pages say about their relevance."""
        self.explain = lru_cache(_REMEMBERED)(self._explain)

    def stems(self, text: str) -> list[str]:
        return [stem for stem in dict.fromkeys(stems(text)) if stem.isalpha() and stem not in self._stop_stems]

    def noun_in(self, words: list[str]) -> tuple[str, int]:
        """The longest noun that WordNet knows among some words, the last of equals, with its number of words."""
        for length in range(min(3, len(words)), 0, -1):
            for start in range(len(words) - length, -1, -1):
                phrase = " ".join(words[start : start + length])
                if len(phrase) > 2 and phrase not in self._lexicon.stop_words and _is_noun(phrase):
                    return phrase, length
        return "", 0

    def closeness(self, vector: Vector) -> float:
        """To the ontology, before any learning."""
        start = self._start
        return sum([weight * start[stem] for stem, weight in vector.items() if stem in start])

    def learn(self, opening: str, relevant: bool) -> None:
        self.openings.add(dict.fromkeys(self.stems(opening), 1.0), relevant)

    def _explain(self, noun: str) -> tuple[Vector, Vector]:
        """What WordNet says of a noun, as two unit vectors: the stems that define it, and the synsets above it."""
        defining: Vector = {}
        above: Vector = {}
        senses = wordnet().senses(noun)
        for sense in senses[:3]:
            share = sense.share / sum(each.share for each in senses)
            for synset, distance in wordnet().ancestors(sense.synset).items():
                if distance < 2:
                    _add(defining, stems_of(synset), share / (1 + distance))
                if 0 < distance <= 4:
                    _add(above, [f"#{synset}"], share)
        telling = {stem: min(1, weight) * rarity(stem) for stem, weight in defining.items()}
        return unit({stem: weight for stem, weight in telling.items() if stem not in self._stop_stems}), unit(above)

    @cached_property
    def _start(self) -> Vector:
        """The ontology's own words, those that define its concepts, and those of the synsets next to them."""
        own, defining, neighbouring = (number(self._domain, term) for term in _SOURCES)
        sums: Vector = {}
        for concept in self._domain.concepts.values():
            for term in map(stems, english_terms(concept)):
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


def rarity(stem: str) -> float:
    """Inverse document frequency among WordNet's definitions: 1 for the rarest stems, 0.4 for the commonest."""
    return 1 - log(1 + wordnet().uses_in_definitions(stem) / 20) / 8


def unit(vector: Vector) -> Vector:
    """Scaled to a length just under 1, and less the less there is of it."""
    length = sqrt(0.25 + sum(weight * weight for weight in vector.values()))
    return {key: weight / length for key, weight in vector.items()}


@lru_cache(_REMEMBERED)
def _is_noun(phrase: str) -> bool:
    return bool(wordnet().lemma(phrase))
