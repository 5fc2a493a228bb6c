"""Find known phrases in text, in any script and whatever the case and accents."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import filterfalse, groupby
from operator import itemgetter
from typing import Generic, TypeVar

from ontocrawl.text.tokens import Words, may_have_digraphs, spellings, stems, words

T = TypeVar("T")
PhraseMatch = tuple[int, int, T]
"""The index of a phrase's first word, the index past its last, and its meaning."""


class PhraseIndex(Generic[T]):
    """A dictionary of phrases, each with one or more meanings, that can be searched for in a text.

    With `stemmed`, a language tag, phrases and texts are compared by their stems. With `plurals`, a phrase also
    matches with the final "s" that most of the web's languages share.
    """

    def __init__(
        self, entries: Iterable[tuple[str | Words, T]] = (), *, stemmed: str = "", plurals: bool = False
    ) -> None:
        self._split: Callable[[str], Words] = partial(stems, language=stemmed) if stemmed else words
        self._plurals = plurals
        self._meanings: dict[Words, tuple[T, ...]] = {}
        self._known_words: set[str] = set()
        # Phrases are filed under their last word, the head noun, which is rarer than the words before it.
        self._lengths: dict[str, list[int]] = {}
        for phrase, meaning in entries:
            self.add(phrase, meaning)

    def add(self, phrase: str | Words, meaning: T) -> None:
        """A phrase that is given as words is taken as it is."""
        for form in filter(None, spellings(phrase, self._split) if isinstance(phrase, str) else [phrase]):
            self._add(form, meaning)
            if self._plurals and len(form[-1]) > 3:
                self._add((*form[:-1], form[-1] + "s"), meaning)

    def split(self, text: str) -> Words:
        """The words of a text, or their stems, for `exactly` and `find`. "Bücher" is "buecher" if a phrase says so."""
        if not may_have_digraphs(text) or not self._needs_digraphs(text):
            return self._split(text)
        pairs = zip(*spellings(text, self._split), strict=True)
        return tuple(long if long in self._known_words else short for short, long in pairs)

    def exactly(self, text: str | Words) -> Sequence[T]:
        """The meanings of the text as one whole phrase, in the order in which they were added."""
        return self._meanings.get(self.split(text) if isinstance(text, str) else text, ())

    def find(self, text: str | Words, *, nested: bool = False) -> list[PhraseMatch[T]]:
        """Each meaning of each phrase in the text, left to right. A phrase hides those inside it, unless `nested`."""
        text = self.split(text) if isinstance(text, str) else text
        found: list[PhraseMatch[T]] = []
        may_end = bytes(map(self._lengths.__contains__, text))
        last = covered = len(text)
        while (last := may_end.rfind(True, 0, last)) >= 0:
            end = last + 1
            for length in self._lengths[text[last]]:
                start = end - length
                if start >= 0 and (nested or start < covered) and (meanings := self._meanings.get(text[start:end])):
                    found += [(start, end, meaning) for meaning in reversed(meanings)]
                    covered = start
        return found[::-1]

    def _needs_digraphs(self, text: str) -> bool:
        """Most texts with an umlaut have it in a name or two, so only those sentences are tried in both spellings."""
        found = spellings(" ".join(filter(may_have_digraphs, filterfalse(str.isascii, text.split(".")))), self._split)
        return not self._known_words.isdisjoint(
            long for short, long in zip(found[0], found[-1], strict=True) if long != short
        )

    def _add(self, form: Words, meaning: T) -> None:
        if meaning not in (known := self._meanings.get(form, ())):
            self._meanings[form] = (*known, meaning)
        self._known_words.update(form)
        if len(form) not in (lengths := self._lengths.setdefault(form[-1], [])):
            lengths[:] = sorted([*lengths, len(form)], reverse=True)


def any_of(texts: Iterable[str]) -> str:
    """A regular expression for the longest of these texts, as written: for symbols and units, which are no words.

    The texts share their beginnings in it, so each character is tried once.
    """
    return _branches(sorted(set(texts))) or "(?!)"


def _branches(texts: list[str]) -> str:
    if len(texts) < 2:
        return re.escape("".join(texts))
    groups = groupby(filter(None, texts), key=itemgetter(0))
    options = [re.escape(first) + _branches([text[1:] for text in alike]) for first, alike in groups]
    options += [] if texts[0] else [""]
    return f"(?:{'|'.join(options)})" if len(options) > 1 else options[0]
