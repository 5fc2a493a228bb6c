"""Find the ontology's terms in a short text: as they are, by stem, inside a compound, or through WordNet."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import starmap, zip_longest
from operator import ne
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode

from ontocrawl.extraction.forms.words import Words, all_unaccented, words_of
from ontocrawl.memo import Memo, characters
from ontocrawl.ontology.domain import Domain, Kind, Phrase
from ontocrawl.ontology.senses import english_terms
from ontocrawl.rdf import OC, Term, iri_of
from ontocrawl.text.wordnet import wordnet
from ontocrawl.text.words import stemmer

FOREIGN = ""
"""Stands where a concept would, for an `oc:foreignTerm`."""

_COMPOUNDING = frozenset({"de", "nl", "sv", "da", "no", "fi", "hu"})
_SHORTEST_PART = 5
_LONGEST_ENDING = 2
"""A stem also joins "book" to "booking" and "author" to "authority". An inflection changes the length less."""
_LEAST_SHARE = 0.3
_MOST_STEPS = 2
_ROOM = 2_000_000


class TermMatch(NamedTuple):
    concept: str
    by: Term
    start: int
    end: int
    """The words `start` up to `end` matched."""


class _Entry(NamedTuple):
    concept: str
    by: Term
    language: str
    words: Words
    plain: Words
    """Its words without accents."""


class TermMatcher:
    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self._by_word: dict[str, list[_Entry]] = defaultdict(list)
        self._by_start: dict[str, list[_Entry]] = defaultdict(list)
        self._parts: dict[str, list[_Entry]] = defaultdict(list)
        for concept in domain.concepts.values():
            for by, phrases in ((OC.ByTerm, concept.terms), (OC.ByKeyword, concept.keywords)):
                for phrase in phrases:
                    self._learn(concept.iri, by, phrase)
        for quad in domain.graph.quads_for_pattern(None, NamedNode(iri_of(OC.foreignTerm)), None):
            if isinstance(quad.object, Literal):
                self._learn(FOREIGN, OC.ByTerm, Phrase(quad.object.value, quad.object.language or ""))
        self._hits = Memo(self._find, _ROOM, lambda asked: characters(asked[0]))
        self._loose = Memo(self._find_loose, _ROOM, lambda asked: len(asked[0]))

    def find(self, words: Words, language: str, loosely: bool) -> tuple[TermMatch, ...]:
        """The longest matches from left to right. `loosely` also tries compounds and WordNet."""
        return self._hits[words, language, loosely] if words else ()

    def _learn(self, concept: str, by: Term, phrase: Phrase) -> None:
        if words := words_of(phrase.text):
            entry = _Entry(concept, by, phrase.language.partition("-")[0], words, all_unaccented(words))
            first = entry.plain[0]
            self._by_word[first].append(entry)
            self._by_start[first[:4]].append(entry)
            if entry.language in _COMPOUNDING and len(words) == 1 and len(first) >= _SHORTEST_PART:
                self._parts[first].append(entry)

    def _find(self, asked: tuple[Words, str, bool]) -> tuple[TermMatch, ...]:
        words, language, loosely = asked
        plain = all_unaccented(words)
        found: list[TermMatch] = []
        for at, word in enumerate(plain):
            if found and at < found[-1].end:
                continue
            hits = self._spelled(words, plain, at, language) if word[:4] in self._by_start else []
            if not hits and loosely:
                hits = [TermMatch(concept, by, at, at + 1) for concept, by in self._loose[word, language in ("", "en")]]
            found += hits
        return tuple(found)

    def _spelled(self, words: Words, plain: Words, at: int, language: str) -> list[TermMatch]:
        hits = [*self._exact(plain, at, language)]
        reach = max((hit.end for hit in hits), default=at)
        if not (stemmed := list(self._stemmed(words, plain, at, reach, language))):
            return [hit for hit in hits if hit.end == reach]
        # "Publishers" is nearer to "publisher" than to "published", though all three have one stem.
        nearest = min((-hit.end, change) for change, hit in stemmed)
        return [hit for change, hit in stemmed if (-hit.end, change) == nearest]

    def _find_loose(self, asked: tuple[str, bool]) -> list[tuple[str, Term]]:
        word, may_be_english = asked
        compound = [(concept, OC.ByCompound) for concept in self._in_compound(word)]
        related = self._related(word) if may_be_english and not compound and len(word) > 3 and word.isascii() else None
        return [(related, OC.ByWordNet)] if related else compound

    def _exact(self, plain: Words, at: int, language: str) -> Iterator[TermMatch]:
        for entry in self._by_word.get(plain[at], ()):
            end = at + len(entry.words)
            if entry.plain == plain[at:end] and not (language == "en" and _is_english_too(entry, plain[at])):
                yield TermMatch(entry.concept, entry.by, at, end)

    def _stemmed(
        self, words: Words, plain: Words, at: int, reach: int, language: str
    ) -> Iterator[tuple[int, TermMatch]]:
        """Those that end past `reach`, each with the number of letters that differ from the term's."""
        for entry in self._by_start.get(plain[at][:4], ()):
            said = words[at : at + len(entry.words)]
            if (
                len(said) == len(entry.words) > reach - at
                and abs(len("".join(said)) - len("".join(entry.words))) <= _LONGEST_ENDING * len(said)
                and (snowball := stemmer(entry.language or "en"))
                and snowball.stemWords(said) == snowball.stemWords(entry.words)
                and not (language in ("", "en") and _is_english_too(entry, plain[at]))
            ):
                change = sum(starmap(ne, zip_longest(" ".join(said), " ".join(entry.words))))
                yield (
                    change,
                    TermMatch(entry.concept, OC.ByStem if entry.by == OC.ByTerm else entry.by, at, at + len(said)),
                )

    def _in_compound(self, word: str) -> list[str]:
        for size in range(min(len(word) - 3, 30), _SHORTEST_PART - 1, -1):
            entries = self._parts.get(word[-size:]) or self._parts.get(word[:size])
            if entries and not wordnet().lemma(word):
                return [entry.concept for entry in entries if entry.by == OC.ByTerm]
        return []

    def _related(self, word: str) -> str | None:
        """The word's main sense is a concept's, or a kind of it: "cost" for price, "poet" for author."""
        senses = wordnet().senses(word)
        level = [senses[0].synset] if senses and senses[0].share >= _LEAST_SHARE else []
        for steps in range(_MOST_STEPS + 1):
            for concept in filter(None, map(self._synsets.get, level)):
                return concept if steps < _MOST_STEPS or self._domain.concepts[concept].kind is Kind.CLASS else None
            level = [above for synset in level for above in wordnet().synset(synset).hypernyms]
        return None

    @cached_property
    def _synsets(self) -> dict[int, str]:
        """The usual senses of each concept's English label."""
        return {
            sense.synset: concept.iri
            for concept in sorted(self._domain.concepts.values(), key=lambda concept: concept.weight)
            for term in english_terms(concept)[:1]
            for sense in wordnet().senses(term)[:2]
            if sense.share >= _LEAST_SHARE
        }


def _is_english_too(entry: _Entry, word: str) -> bool:
    """On an English page, "editorial" is not the Spanish for a publisher."""
    return entry.language not in ("", "en") and len(entry.words) == 1 and wordnet().lemma(word) is not None
