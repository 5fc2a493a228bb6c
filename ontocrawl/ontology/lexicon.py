"""Find the concepts that a text mentions: by their own terms, or by any kind of them that WordNet knows."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property, lru_cache
from math import sqrt
from typing import Any, NamedTuple

from ontocrawl.memo import Memo
from ontocrawl.ontology.domain import Domain, Kind
from ontocrawl.ontology.senses import Meaning, disambiguate, english_terms
from ontocrawl.ontology.weights import listed_words, number
from ontocrawl.rdf import OC
from ontocrawl.text.wordnet import wordnet
from ontocrawl.text.words import fold, stemmer, text_words, words

# Thai, Lao, Myanmar, Khmer, Chinese and Japanese put no space between words, and Korean none before a particle.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
# A concept as broad as "animal" has thousands of kinds. Each costs start-up time in every worker.
MAX_KINDS = 6000
_ROOM_FOR_STEMS = 2_000_000


class Mention(NamedTuple):
    concept: str
    """Its IRI."""
    certainty: float
    """How likely the words are to mean the concept, from 0 to 1."""


class _Phrases:
    """A trie from last word to first. A phrase ends in its head noun, which is rarer than the words before it."""

    def __init__(self) -> None:
        self._root: dict[bytes, Any] = {}

    def add(self, phrase: Iterable[bytes], mention: Mention) -> None:
        """The first mention given for a phrase stands."""
        node = self._root
        for word in reversed(list(phrase)):
            node = node.setdefault(word, {})
        node.setdefault(b"", mention)

    def find(self, text: list[bytes]) -> list[tuple[int, Mention]]:
        """The longest phrases that do not overlap, last first, each with the index of its first word."""
        found = []
        is_head = bytes(map(self._root.__contains__, text))
        free = len(text)
        while (at := is_head.rfind(True, 0, free)) >= 0:
            free, node, longest = at, self._root, None
            while at >= 0 and text[at] in node:
                node = node[text[at]]
                if b"" in node:
                    free, longest = at, node[b""]
                at -= 1
            if longest:
                found.append((free, longest))
        return found


class TextMentions(NamedTuple):
    length: int
    """The number of words."""
    mentions: list[tuple[int, Mention]]
    """Each with the index of its first word."""


class Lexicon:
    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        # Where two concepts share a term, the weightier has it.
        self._concepts = sorted(domain.concepts.values(), key=lambda concept: -concept.weight)
        self._languages = {_primary(term.language) for concept in self._concepts for term in concept.terms}
        self._foreign = cache(self._prepare)
        self.stop_words = frozenset(listed_words(domain, OC.stopWords))

    @cached_property
    def meanings(self) -> dict[str, Meaning]:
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
        folded = fold(text)
        spaced = folded.split()
        language = _primary(language)
        if language in ("", "en") or language not in self._languages:
            reading = TextMentions(len(spaced), self._english.find(spaced))
        else:
            phrases, stem = self._foreign(language)
            reading = TextMentions(len(spaced), phrases.find(list(map(stem, spaced))))
        # Characters of the unspaced scripts take three bytes each, which spares most texts the search for them.
        return self._with_unspaced(folded.decode(), reading) if len(folded) > 1.02 * len(text) else reading

    def _with_unspaced(self, text: str, spaced: TextMentions) -> TextMentions:
        """Words in these scripts are about two characters long."""
        length = spaced.length + (len(text) - len(_UNSPACED.sub("", text))) // 2
        terms, pattern = self._unspaced
        found = [(match.start() * length // len(text), terms[match[0]]) for match in pattern.finditer(text)]
        return TextMentions(length, spaced.mentions + found)

    @cached_property
    def _unspaced(self) -> tuple[dict[str, Mention], re.Pattern[str]]:
        terms = {
            " ".join(text_words(term.text)): Mention(concept.iri, 1.0)
            for concept in reversed(self._concepts)
            for term in concept.terms
            if _UNSPACED.search(term.text)
        }
        return terms, re.compile("|".join(map(re.escape, sorted(terms, key=len, reverse=True))) or "(?!)")

    @cached_property
    def _english(self) -> _Phrases:
        """Also serves pages that state no language, or a wrong one, so it has every term that is no English word."""
        phrases = _Phrases()
        own = [(term, Mention(concept.iri, 1.0)) for concept in self._concepts for term in english_terms(concept)]
        for term, mention in own:
            phrases.add(_spaced(term), mention)
        for term, mention in [*own, *self._kinds()]:
            for form in _numbers(_spaced(term)):
                if len(form) > 1 or form[0].decode() not in self.stop_words:
                    phrases.add(form, mention)
        for concept in self._concepts:
            for term, _ in concept.terms:
                if (len(term) > 3 or not term.isascii()) and not wordnet().lemma(term):
                    phrases.add(_spaced(term), Mention(concept.iri, 1.0))
        return phrases

    def _prepare(self, language: str) -> tuple[_Phrases, Callable[[bytes], bytes]]:
        """The terms for one of the ontology's other languages, as stems, and what gives the stem of a word."""
        snowball, phrases = stemmer(language), _Phrases()
        stem = Memo[bytes, bytes](snowball.stemWord, _ROOM_FOR_STEMS).__getitem__ if snowball else bytes
        for concept in self._concepts:
            for term in concept.terms:
                if _primary(term.language) in (language, "", "en"):
                    phrases.add(map(stem, _spaced(term.text)), Mention(concept.iri, 1.0))
        return phrases, stem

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


@lru_cache
def _primary(language: str) -> str:
    return language.lower().replace("_", "-").partition("-")[0]


def _spaced(term: str) -> list[bytes]:
    return [] if _UNSPACED.search(term) else words(term)


def _numbers(phrase: list[bytes]) -> Iterator[list[bytes]]:
    """A phrase in the singular and the plural. Listing them once is far cheaper than stemming every page."""
    if not phrase:
        return
    yield phrase
    head = phrase.index(b"of", 1) - 1 if b"of" in phrase[1:] else len(phrase) - 1
    for form in wordnet().other_numbers(phrase[head].decode()):
        yield [*phrase[:head], form.encode(), *phrase[head + 1 :]]
