"""Find the concepts that a text mentions: by their own terms, or by any kind of them that WordNet knows."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property, partial
from math import sqrt
from typing import NamedTuple

from ontocrawl.ontology.domain import Domain, Kind
from ontocrawl.ontology.senses import ChosenSense, disambiguate, english_terms
from ontocrawl.ontology.weights import listed_words, number
from ontocrawl.rdf import OC
from ontocrawl.text.phrases import PhraseIndex
from ontocrawl.text.tokens import UNSPACED, Words, primary_language, spellings, stems, word_count, words
from ontocrawl.text.wordnet import wordnet

# A concept as broad as "animal" has thousands of kinds. Each costs start-up time in every worker.
MAX_KINDS = 6000
_UNSPACED = re.compile(f"[{UNSPACED}]")


class Mention(NamedTuple):
    """A concept that some words name."""

    concept: str
    """Its IRI."""
    certainty: float
    """How likely the words are to mean the concept, from 0 to 1."""


class TextMentions(NamedTuple):
    """The mentions in one text."""

    length: int
    """The number of words."""
    mentions: list[tuple[int, Mention]]
    """Each with the index of its first word."""


class Lexicon:
    """All the phrases that name the concepts of a domain. Page relevance and link scoring count them."""

    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        # Where two concepts share a term, the weightier has it.
        self._concepts = sorted(domain.concepts.values(), key=lambda concept: -concept.weight)
        self._languages = {primary_language(term.language) for concept in self._concepts for term in concept.terms}
        self._foreign = cache(self._foreign_index)
        self.stop_words = frozenset(listed_words(domain, OC.stopWords))

    @cached_property
    def meanings(self) -> dict[str, ChosenSense]:
        """The concepts whose WordNet sense is beyond reasonable doubt, by IRI."""
        support, share = number(self._domain, OC.leastSenseSupport), number(self._domain, OC.obviousSenseShare)
        meanings = disambiguate(self._domain.concepts)
        return {
            iri: meaning for iri, meaning in meanings.items() if meaning.support >= support or meaning.share >= share
        }

    def count(self, text: str, language: str = "") -> dict[str, float]:
        """Mentions by concept IRI. A doubtful mention counts for less than one."""
        counts: dict[str, float] = {}
        for _, (concept, certainty) in self.read(text, language).mentions:
            counts[concept] = counts.get(concept, 0) + certainty
        return counts

    def read(self, text: str, language: str = "") -> TextMentions:
        """The mentions in a text. `language` is a tag such as "de-AT", if it is known."""
        language = primary_language(language)
        index = self._english if language in ("", "en") or language not in self._languages else self._foreign(language)
        said = index.split(text)
        length = word_count(text, said)  # Less than len(said) where each character was taken for a word.
        return TextMentions(length, [(start * length // len(said), mention) for start, _, mention in index.find(said)])

    @cached_property
    def _english(self) -> PhraseIndex[Mention]:
        """The index for English pages. It also serves those of unknown language, so it has the foreign terms too."""
        own = [(term, Mention(concept.iri, 1.0)) for concept in self._concepts for term in english_terms(concept)]
        entries = [(form, mention) for term, mention in own for form in spellings(term)]
        for term, mention in [*own, *self._kinds()]:
            forms = _singular_and_plural(words(term))
            entries += [(form, mention) for form in forms if len(form) > 1 or form[0] not in self.stop_words]
        for concept in self._concepts:
            foreign = (term for term, _ in concept.terms if not _may_be_english(term))
            entries += [(form, Mention(concept.iri, 1.0)) for term in foreign for form in spellings(term)]
        return PhraseIndex(_first_of_each(entries))

    def _foreign_index(self, language: str) -> PhraseIndex[Mention]:
        """The terms for one of the ontology's other languages, by their stems."""
        entries = [
            (form, Mention(concept.iri, 1.0))
            for concept in self._concepts
            for term in concept.terms
            if primary_language(term.language) in (language, "", "en") or _UNSPACED.search(term.text)
            for form in spellings(term.text, partial(stems, language=language))
        ]
        return PhraseIndex(_first_of_each(entries), stemmed=language)

    def _kinds(self) -> Iterator[tuple[str, Mention]]:
        """WordNet's words for each concept and for all below it, each folded into the nearest concept."""
        owners = self._owners()
        least = number(self._domain, OC.leastSenseShare)
        # Short forms such as "As" and "TB" are mostly something else.
        lemmas = (lemma for synset in owners for lemma in wordnet().synset(synset).lemmas if len(lemma) > 2)
        for lemma in dict.fromkeys(lemmas):
            senses = [sense for sense in wordnet().senses(lemma) if sense.synset in owners]
            if (share := sum(sense.share for sense in senses)) >= least:
                # The root allows for context: beside other birds, an albatross is seldom a burden.
                yield lemma, Mention(owners[senses[0].synset], sqrt(share))

    def _owners(self) -> dict[int, str]:
        """The concept that each synset counts for."""
        below = [
            (distance, synset, iri)
            for iri, meaning in self.meanings.items()
            for synset, distance in wordnet().descendants(meaning.synset).items()
            if not distance or self._domain.concepts[iri].kind is Kind.CLASS
        ]
        return {synset: iri for _, synset, iri in reversed(sorted(below, key=lambda each: each[0])[:MAX_KINDS])}


def _first_of_each(entries: list[tuple[Words, Mention]]) -> Iterable[tuple[Words, Mention]]:
    """Keep the first mention of each phrase, so that it counts for one concept only."""
    return dict(reversed(entries)).items()


def _may_be_english(term: str) -> bool:
    """True for a term that reads as an English word. Accents do not count, so "thé" would match every "the"."""
    plain = " ".join(words(term))
    return plain.isascii() and (len(plain) <= 3 or wordnet().lemma(plain) is not None)


def _singular_and_plural(phrase: Words) -> Iterator[Words]:
    """A phrase in the singular and the plural. Listing them once is far cheaper than stemming every page."""
    if not phrase:
        return
    yield phrase
    head = phrase.index("of", 1) - 1 if "of" in phrase[1:] else len(phrase) - 1
    for form in wordnet().other_numbers(phrase[head]):
        yield (*phrase[:head], form, *phrase[head + 1 :])
