"""What WordNet says about terms: how common and specific a noun each is, and where it stands to concepts and others."""

from collections import Counter, defaultdict
from collections.abc import Collection
from math import sqrt

from ontocrawl.learn.candidates import TermCandidate
from ontocrawl.ontology.domain import Concept, Domain, Kind
from ontocrawl.ontology.senses import disambiguate, english_terms, senses_of
from ontocrawl.rdf import OC
from ontocrawl.text.wordnet import Sense, wordnet


def classes(domain: Domain) -> list[Concept]:
    """The classes that a new one may go under. One of weight 0 names what the domain is not about."""
    return [concept for concept in domain.concepts.values() if concept.kind is Kind.CLASS and concept.weight]


class WordNetFeatures:
    """Measures candidate terms against WordNet, and ties each to the concepts that are above it there."""

    def __init__(self, domain: Domain) -> None:
        meanings = disambiguate({concept.iri: concept for concept in classes(domain)})
        self._concepts: dict[int, dict[str, float]] = defaultdict(dict)
        for iri, meaning in meanings.items():
            for sense in senses_of(domain.concepts[iri]):
                self._concepts[sense.synset][iri] = 1.0 if sense.synset == meaning.synset else sense.share / 2
        self._broader = {above for each in meanings.values() for above in wordnet().ancestors(each.synset)}
        self._broader -= self._concepts.keys()
        self._words = {word for concept in classes(domain) for term in english_terms(concept) for word in term.split()}

    def measure(self, candidates: Collection[TermCandidate]) -> None:
        inside: dict[str, int] = {}
        for candidate in candidates:
            senses = wordnet().senses(candidate.term)
            common = [sense for sense in senses if not wordnet().synset(sense.synset).lemmas[0][0].isupper()]
            candidate.measures |= {
                OC.nounShare: sum(sense.share for sense in common),
                OC.broaderShare: sum(sense.share for sense in common if sense.synset in self._broader),
                OC.partOfLabel: int(candidate.term in self._words),
                OC.wordNetDepth: _depth(common),
            }
            if placed := [sense.synset for sense in common if self._tie(candidate, sense)]:
                inside[candidate.term] = placed[0]
        self._measure_levels(candidates, inside)

    def _tie(self, candidate: TermCandidate, sense: Sense) -> bool:
        """Tie a candidate to the concepts above one of its senses. True if there are any."""
        above = wordnet().ancestors(sense.synset)
        for synset, distance in above.items():
            for concept, certainty in self._concepts.get(synset, {}).items():
                # Among the domain's own pages a rare sense is likelier than in ordinary text, hence the root.
                strength = certainty * sqrt(sense.share) * 0.9 ** max(0, distance - 1)
                key = concept, OC.wordNetKind if distance else OC.wordNetSynonym
                candidate.ties[key] = max(candidate.ties.get(key, 0), strength)
        return not self._concepts.keys().isdisjoint(above)

    def _measure_levels(self, candidates: Collection[TermCandidate], inside: dict[str, int]) -> None:
        """Count the other candidates above and below each, since "eagle" is wanted before "golden eagle"."""
        named = set(inside.values()) - self._concepts.keys()
        between = {term: named & wordnet().ancestors(synset).keys() - {synset} for term, synset in inside.items()}
        kinds = Counter(synset for synsets in between.values() for synset in synsets)
        for candidate in candidates:
            candidate.measures[OC.kindsFound] = kinds[inside.get(candidate.term, -1)]
            candidate.measures[OC.broaderFound] = len(between.get(candidate.term, ()))


def _depth(senses: list[Sense]) -> float:
    """How specific a noun is: the mean number of steps from its senses to the top of WordNet."""
    steps = sum(sense.share * max(wordnet().ancestors(sense.synset).values()) for sense in senses)
    return steps / sum(sense.share for sense in senses) if senses else 0.0
