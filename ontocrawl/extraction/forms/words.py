"""The groups of `ontologies/weights/forms-words.ttl`, such as "search" or "password", that a form's words belong to."""

from collections import defaultdict
from operator import add

from ontocrawl.memo import Memo, characters
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.names import local_name
from ontocrawl.rdf import OC
from ontocrawl.text.tokens import Words, split_humps, words

_LONGEST_WORD = 40
_ROOM = 2_000_000
_NONE: frozenset[str] = frozenset()


def words_of(text: str) -> Words:
    """The words of a text, without its numbers."""
    return tuple([word for word in words(text) if not word.isdigit()])


def words_of_name(name: str) -> Words:
    """The words of an identifier such as `txtFirstName` or `search[min_price]`."""
    return words_of(name if name.islower() else split_humps(name))


class WordGroups:
    """Looks words up in the `oc:words` lists.

    A `*` at either end of an entry stands for any letters, which finds "search" in `sitesearchbox`. A `PhraseIndex`
    matches only whole words, so it cannot serve here.
    """

    def __init__(self, domain: Domain) -> None:
        self._words: dict[str, set[str]] = defaultdict(set)
        self._parts: dict[str, list[tuple[str, str]]] = defaultdict(list)
        self._phrases: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for group in domain.index.subjects(OC.words):
            for entry in domain.index.word_list(group, OC.words):
                self._learn(entry.text, local_name(group))
        self._cue_groups = set(map(local_name, domain.index.instances(OC.CueWords)))
        self.of_word = Memo(self._of_word, _ROOM).__getitem__
        self.find = Memo(self._find, _ROOM, characters).__getitem__
        self._cues = Memo(self._find_cues, _ROOM, characters)

    def cues(self, text: str, place: str) -> frozenset[str]:
        """Names such as `search-in-button`, for a text or a run of identifiers."""
        return self._cues[text, place] if text else _NONE

    def is_common(self, said: Words) -> bool:
        """Whether the forms of any domain might say this."""
        if all(len(word) == 1 for word in said):  # An unspaced script, in which the entries are phrases.
            return "common" in self.find(said) and len(said) <= 4
        return all(not self.of_word(word).isdisjoint(("common", "filler")) for word in said)

    def _learn(self, entry: str, group: str) -> None:
        said = words_of(entry)
        padded = " " * (not entry.startswith("*")) + " ".join(said) + " " * (not entry.endswith("*"))
        if len(said) > 1:
            self._phrases[said[0]].append((padded, group))
        elif said and "*" in entry:
            self._parts[said[0][:2]].append((padded, group))
        elif said:
            self._words[said[0]].add(group)

    def _of_word(self, word: str) -> frozenset[str]:
        word = word[:_LONGEST_WORD]
        pairs, padded = self._parts.keys() & map(add, word, word[1:]), f" {word} "
        found = [group for pair in pairs for part, group in self._parts[pair] if part in padded]
        return _NONE.union(self._words.get(word, ()), found)

    def _find(self, said: Words) -> frozenset[str]:
        """The groups that have a word or a phrase among these words."""
        text, firsts = f" {' '.join(said)} ", self._phrases.keys() & said
        in_phrases = [group for first in firsts for phrase, group in self._phrases[first] if phrase in text]
        return _NONE.union(in_phrases, *filter(None, map(self.of_word, said)))

    def _find_cues(self, asked: tuple[str, str]) -> frozenset[str]:
        text, place = asked
        return frozenset([f"{group}-in-{place}" for group in self._find(words_of_name(text)) & self._cue_groups])
