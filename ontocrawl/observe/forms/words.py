"""The words of a form, and the groups of `ontologies/weights/forms-words.ttl` that they belong to."""

import re
import unicodedata
from collections import defaultdict
from functools import lru_cache
from operator import add

from pyoxigraph import Literal, NamedNode, Store

from ontocrawl.ontology.names import local_name
from ontocrawl.ontology.spelling import fold
from ontocrawl.rdf import OC, RDF, iri_of

Words = tuple[str, ...]

# In scripts that are written without spaces each character counts as a word, so that their terms match as phrases.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = re.compile(f"[^\\s\\d{_UNSPACED}]+|[^\\s\\d]")
_ASCII_WORD = re.compile("[a-z]+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_ACCENTS = re.compile("[\u0300-\u036f\u064b-\u0655]")
_LONGEST_WORD = 40
_NONE: frozenset[str] = frozenset()


def words_of(text: str) -> Words:
    """In lower case, without digits and punctuation."""
    return tuple(_ASCII_WORD.findall(text.lower()) if text.isascii() else _WORD.findall(fold(text).decode()))


def words_of_name(name: str) -> Words:
    """The words of an identifier such as `txtFirstName` or `search[min_price]`."""
    return words_of(name if name.islower() else _HUMP.sub(" ", name))


def unaccented(word: str) -> str:
    """People and control names often leave accents out."""
    if word.isascii():
        return word
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", word)))


class WordGroups:
    """Looks words up in the `oc:words` lists. A `*` at either end of an entry stands for any letters."""

    def __init__(self, graph: Store) -> None:
        self._words: dict[str, set[str]] = defaultdict(set)
        self._starts: dict[str, list[tuple[str, str]]] = defaultdict(list)
        self._inner: dict[str, list[tuple[str, str]]] = defaultdict(list)
        self._phrases: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for quad in graph.quads_for_pattern(None, NamedNode(iri_of(OC.words)), None):
            if isinstance(quad.subject, NamedNode) and isinstance(quad.object, Literal):
                group = local_name(quad.subject.value)
                for entry in unaccented(quad.object.value).split(","):
                    self._learn(entry.strip(), group)
        telling = graph.quads_for_pattern(None, NamedNode(iri_of(RDF.type)), NamedNode(iri_of(OC.CueWords)))
        self._cue_groups = {local_name(quad.subject.value) for quad in telling if isinstance(quad.subject, NamedNode)}
        self.of_word = lru_cache(50_000)(self._of_word)
        self.find = lru_cache(10_000)(self._find)
        self.cues = lru_cache(10_000)(self._cues)

    def _learn(self, entry: str, group: str) -> None:
        words, open_start, open_end = words_of(entry), entry.startswith("*"), entry.endswith("*")
        if len(words) > 1:
            self._phrases[words[0]].append((f" {' '.join(words)}{'' if open_end else ' '}", group))
        elif words and open_start:
            self._inner[words[0][:2]].append((words[0] + ("" if open_end else " "), group))
        elif words and open_end:
            self._starts[words[0][:2]].append((words[0], group))
        elif words:
            self._words[words[0]].add(group)

    def _of_word(self, word: str) -> frozenset[str]:
        word = unaccented(word[:_LONGEST_WORD])
        found = [group for part, group in self._starts.get(word[:2], ()) if word.startswith(part)]
        for pair in self._inner.keys() & map(add, word, word[1:]):
            found += [group for part, group in self._inner[pair] if part in f"{word} "]
        return _NONE.union(self._words.get(word, ()), found)

    def _find(self, words: Words) -> frozenset[str]:
        """The groups that have a word or a phrase among these words."""
        found = _NONE.union(*map(self.of_word, words))
        if len(words) < 2:
            return found
        text = unaccented(f" {' '.join(words)} ")
        firsts = self._phrases.keys() & text.split()
        return found.union([group for first in firsts for phrase, group in self._phrases[first] if phrase in text])

    def _cues(self, text: str, place: str) -> frozenset[str]:
        """Names such as `search-in-button`, for a text or a run of identifiers."""
        return frozenset([f"{group}-in-{place}" for group in self._find(words_of_name(text)) & self._cue_groups])

    def is_common(self, words: Words) -> bool:
        """Whether the forms of any domain might say this."""
        if _WORD.fullmatch(words[0][:1] * 2) is None:  # An unspaced script, in which the entries are phrases.
            return "common" in self.find(words) and len(words) <= 4
        return all(not self.of_word(word).isdisjoint(("common", "filler")) for word in words)
