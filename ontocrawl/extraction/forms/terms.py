"""Find the ontology's terms in a short text: as they are, by stem, inside a compound, or through WordNet."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import starmap, zip_longest
from operator import ne
from typing import NamedTuple

from ontocrawl.extraction.forms.words import words_of
from ontocrawl.memo import Memo, characters
from ontocrawl.ontology.domain import Domain, Kind
from ontocrawl.ontology.index import Phrase
from ontocrawl.ontology.senses import english_terms
from ontocrawl.rdf import OC, Term
from ontocrawl.text.phrases import PhraseIndex
from ontocrawl.text.tokens import Words, primary_language
from ontocrawl.text.wordnet import wordnet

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
    """A concept that the words from `start` up to `end` name, and how they name it."""

    concept: str
    by: Term
    start: int
    end: int


class _Entry(NamedTuple):
    concept: str
    by: Term
    language: str
    text: str


class TermMatcher:
    """Finds the concepts that a label names."""

    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self._exact = PhraseIndex[_Entry]()
        self._stemmed: dict[str, PhraseIndex[_Entry]] = {}
        self._languages: dict[str, set[str]] = defaultdict(set)
        """The languages of the terms that begin with some four letters. No other stemmer need be tried on them."""
        self._parts: dict[str, list[_Entry]] = defaultdict(list)
        for concept in domain.concepts.values():
            for by, phrases in ((OC.ByTerm, concept.terms), (OC.ByKeyword, concept.keywords)):
                for phrase in phrases:
                    self._learn(concept.iri, by, phrase)
        for subject in sorted(domain.index.subjects(OC.foreignTerm, blank=True)):
            for phrase in domain.index.phrases(subject, OC.foreignTerm):
                self._learn(FOREIGN, OC.ByTerm, phrase)
        self._matches = Memo(self._find, _ROOM, lambda asked: characters(asked[0]))
        self._loose = Memo(self._find_loose, _ROOM, lambda asked: len(asked[0]))

    def find(self, words: Words, language: str, loosely: bool) -> tuple[TermMatch, ...]:
        """The longest matches from left to right. `loosely` also tries compounds and WordNet."""
        return self._matches[words, language, loosely] if words else ()

    def _learn(self, concept: str, by: Term, phrase: Phrase) -> None:
        if words := words_of(phrase.text):
            entry = _Entry(concept, by, primary_language(phrase.language) or "en", " ".join(words))
            self._exact.add(phrase.text if phrase.text.isalpha() else entry.text, entry)
            self._stemmed.setdefault(entry.language, PhraseIndex(stemmed=entry.language)).add(entry.text, entry)
            self._languages[words[0][:4]].add(entry.language)
            if entry.language in _COMPOUNDING and len(words) == 1 and len(entry.text) >= _SHORTEST_PART:
                self._parts[entry.text].append(entry)

    def _find(self, asked: tuple[Words, str, bool]) -> tuple[TermMatch, ...]:
        words, language, loosely = asked
        spelled = [*self._spelled(words, language)]
        found: list[TermMatch] = []
        for at, word in enumerate(words):
            if found and at < found[-1].end:
                continue
            # "Publishers" is nearer to "publisher" than to "published", though all three have one stem.
            if here := [((-match.end, change), match) for change, match in spelled if match.start == at]:
                nearest = min(rank for rank, _ in here)
                found += [match for rank, match in here if rank == nearest]
            elif loosely:
                found += [
                    TermMatch(concept, by, at, at + 1) for concept, by in self._loose[word, language in ("", "en")]
                ]
        return tuple(found)

    def _spelled(self, words: Words, language: str) -> Iterator[tuple[int, TermMatch]]:
        """The matches as written or by stem, each with the number of letters that differ from the term's."""
        for start, end, entry in self._exact.find(words, nested=True):
            if not (language == "en" and _is_english_too(entry, words[start])):
                yield -1, TermMatch(entry.concept, entry.by, start, end)
        for tag in sorted({tag for word in words for tag in self._languages.get(word[:4], ())}):
            for start, end, entry in self._stemmed[tag].find(" ".join(words), nested=True):
                said, by = " ".join(words[start:end]), OC.ByStem if entry.by == OC.ByTerm else entry.by
                is_inflection = _is_inflection(said, entry.text, _LONGEST_ENDING * (end - start))
                if is_inflection and not (language in ("", "en") and _is_english_too(entry, words[start])):
                    yield sum(starmap(ne, zip_longest(said, entry.text))), TermMatch(entry.concept, by, start, end)

    def _find_loose(self, asked: tuple[str, bool]) -> list[tuple[str, Term]]:
        word, may_be_english = asked
        compound = [(concept, OC.ByCompound) for concept in self._in_compound(word)]
        related = self._related(word) if may_be_english and not compound and len(word) > 3 and word.isascii() else None
        return [(related, OC.ByWordNet)] if related else compound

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


def _is_inflection(said: str, term: str, most: int) -> bool:
    """Of two texts with one stem: "editions" is an inflection of "edition", but "edits" is not."""
    is_close = said[:4] == term[:4] and abs(len(said) - len(term)) <= most
    return is_close and (" " in term or said.startswith(term[:-most]))


def _is_english_too(entry: _Entry, word: str) -> bool:
    """On an English page, "editorial" is not the Spanish for a publisher."""
    return entry.language != "en" and " " not in entry.text and wordnet().lemma(word) is not None
