"""The words of a form, and the groups of `ontologies/weights/forms-words.ttl` that they belong to."""

import re
import unicodedata
from collections import defaultdict
from operator import add

from pyoxigraph import Literal, NamedNode, Store

from ontocrawl.memo import Memo, characters
from ontocrawl.ontology.names import local_name
from ontocrawl.rdf import OC, RDF, iri_of
from ontocrawl.text.words import fold

Words = tuple[str, ...]

# In scripts that are written without spaces each character counts as a word, so that their terms match as phrases.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = re.compile(f"[^\\s\\d{_UNSPACED}]+|[^\\s\\d]")
_ASCII_LETTERS = bytes(code if chr(code).isalpha() else ord(" ") for code in range(256)).lower()
_HUMP = re.compile(r"(?=[A-Z])(?:(?<=[a-z])|(?<=[A-Z])(?=.[a-z]{2}))")
_ACCENTS = re.compile("[\u0300-\u036f\u064b-\u0655]")
_LONGEST_WORD = 40
_ROOM = 2_000_000
_NONE: frozenset[str] = frozenset()
_BEYOND_ASCII = Memo[str, Words](lambda text: tuple(_WORD.findall(fold(text).decode())), _ROOM // 10)
"""Folding is slow, and a label is split into words several times."""


def words_of(text: str) -> Words:
    """In lower case, without digits and punctuation."""
    return tuple(text.encode().translate(_ASCII_LETTERS).decode().split()) if text.isascii() else _BEYOND_ASCII[text]


def words_of_name(name: str) -> Words:
    """The words of an identifier such as `txtFirstName` or `search[min_price]`."""
    return words_of(name if name.islower() else _HUMP.sub(" ", name))


def unaccented(word: str) -> str:
    """People and control names often leave accents out."""
    if word.isascii():
        return word
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", word)))


def all_unaccented(words: Words) -> Words:
    return words if "".join(words).isascii() else tuple(map(unaccented, words))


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
        self._firsts = frozenset(self._phrases)
        self.of_word = Memo(self._of_word, _ROOM).__getitem__
        self.find = Memo(self._find, _ROOM, characters).__getitem__
        self._cues = Memo(self._find_cues, _ROOM, characters)

    def cues(self, text: str, place: str) -> frozenset[str]:
        """Names such as `search-in-button`, for a text or a run of identifiers."""
        return self._cues[text, place] if text else _NONE

    def is_common(self, words: Words) -> bool:
        """Whether the forms of any domain might say this."""
        if _WORD.fullmatch(words[0][:1] * 2) is None:  # An unspaced script, in which the entries are phrases.
            return "common" in self.find(words) and len(words) <= 4
        return all(not self.of_word(word).isdisjoint(("common", "filler")) for word in words)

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
        found = _NONE.union(*filter(None, map(self.of_word, words)))
        if len(words) < 2:
            return found
        text = unaccented(f" {' '.join(words)} ")
        if not (firsts := self._firsts.intersection(text.split())):
            return found
        return found.union([group for first in firsts for phrase, group in self._phrases[first] if phrase in text])

    def _find_cues(self, asked: tuple[str, str]) -> frozenset[str]:
        text, place = asked
        return frozenset([f"{group}-in-{place}" for group in self._find(words_of_name(text)) & self._cue_groups])
