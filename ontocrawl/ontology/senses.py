"""Which WordNet sense each concept has, judged by the rest of the ontology: "crane" among birds is no machine."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from math import sqrt

from ontocrawl.ontology.domain import Concept, Kind
from ontocrawl.text.tokens import long_stems
from ontocrawl.text.wordnet import Sense, wordnet

# A vast ontology already names its own kinds, so only its weightiest concepts are looked up.
MAX_CONCEPTS = 300


@dataclass(frozen=True, slots=True)
class ChosenSense:
    """The WordNet sense that was chosen for a concept."""

    synset: int
    share: float
    """How often the concept's label has this sense in ordinary text."""
    support: float
    """How well the sense agrees with the other concepts; 0 is not at all."""


def english_terms(concept: Concept) -> list[str]:
    return [term.text for term in concept.terms if term.serves_english]


def disambiguate(concepts: Mapping[str, Concept]) -> dict[str, ChosenSense]:
    """The likeliest sense of each class and individual that WordNet knows, by IRI."""
    ranked = sorted((each for each in concepts.values() if each.weight), key=lambda each: -each.weight)[:MAX_CONCEPTS]
    candidates = {concept.iri: senses_of(concept) for concept in ranked if concept.kind is not Kind.PROPERTY}
    said = {concept.iri: _context_of(concept, candidates.get(concept.iri, [])) for concept in ranked}
    context: Counter[str] = Counter()
    for own in said.values():
        context.update(own)
    kin = Counter(_kinships(concepts, candidates))
    meanings = {}
    for iri, senses in candidates.items():
        label = set(long_stems(" ".join(english_terms(concepts[iri])[:1])))
        options = []
        for sense in senses:
            signature = _signature(sense.synset)
            overlap = sum(
                weight * min(1.0, context[stem] - said[iri].get(stem, 0))
                for stem, weight in signature.items()
                if stem in context and stem not in label
            )
            options.append(ChosenSense(sense.synset, sense.share, overlap + 2 * kin[iri, sense.synset]))
        if options:
            meanings[iri] = max(options, key=lambda option: option.share**0.3 * (option.support + 0.3))
    return meanings


def senses_of(concept: Concept) -> list[Sense]:
    """The senses of the concept's first term that WordNet knows."""
    return next(filter(None, map(wordnet().senses, english_terms(concept))), [])


def _context_of(concept: Concept, senses: Iterable[Sense]) -> dict[str, float]:
    """What a concept says about the domain: its own words, and less surely those that define its senses."""
    context: dict[str, float] = {}
    for sense in senses:
        for stem in wordnet().clues(sense.synset):
            context[stem] = context.get(stem, 0) + 0.4 * sense.share
    return context | dict.fromkeys(long_stems(" ".join(english_terms(concept))), 1.0)


def _kinships(concepts: Mapping[str, Concept], candidates: Mapping[str, list[Sense]]) -> Iterator[tuple[str, int]]:
    """Each pair of concept and synset that WordNet confirms, by putting a sense of a child below one of its parent."""
    for iri, senses in candidates.items():
        for parent in concepts[iri].parents:
            above = {sense.synset for sense in candidates.get(parent, ())}
            for sense in senses:
                for synset in above & wordnet().ancestors(sense.synset).keys():
                    yield from ((iri, sense.synset), (parent, synset))


def _signature(number: int) -> dict[str, float]:
    """The stems around a synset. Many neighbours weigh less each, or the broadest sense would always win."""
    synset = wordnet().synset(number)
    signature: dict[str, float] = {}
    for group in (synset.hyponyms, synset.related, synset.hypernyms):
        for neighbour in group[:40]:
            for stem in stems_of(neighbour):
                signature[stem] = min(1.0, signature.get(stem, 0) + 0.5 / sqrt(min(40, len(group))))
    return signature | dict.fromkeys(stems_of(number), 1.0)


@lru_cache(maxsize=20_000)
def stems_of(number: int) -> list[str]:
    """The stems of a synset's names and of its definition."""
    return list(dict.fromkeys([*long_stems(" ".join(wordnet().synset(number).lemmas)), *wordnet().clues(number)]))
