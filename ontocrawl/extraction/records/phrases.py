"""Finding known phrases in short text, in any script and whatever the case and accents."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Generic, TypeVar

T = TypeVar("T")
Words = tuple[str, ...]
Found = tuple[int, int, T]
"""The words at which a phrase starts and ends, and its meaning."""
MEANING = itemgetter(2)

# Thai, kana and Han are written without spaces, so there each character counts as a word.
FIRST_UNSPACED = "\u0e00"
UNSPACED = "\u0e00-\u0e7f\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff"
WORD = re.compile(rf"[^\W\d_{UNSPACED}]+|\d+|[{UNSPACED}]")
_ASCII_WORD = re.compile(r"[a-z]+|[0-9]+")
_LOWER_OR_SPACE = bytes(ord(each.lower() if each.isalnum() else " ") for each in map(chr, range(128))).ljust(256)
_ACCENTS = re.compile("[\u0300-\u036f]")
# Letters that Unicode does not decompose, and the Arabic forms of two Persian letters.
_PLAIN_LETTERS = str.maketrans("ıłøđیک", "ilodيك")


def fold(text: str) -> str:
    """Lower case of the same length, so that a position in it is a position in `text`."""
    return text.replace("İ", "i").lower()


def words(text: str) -> Words:
    if text.isascii():
        text = text.encode().translate(_LOWER_OR_SPACE).decode()
        return tuple(text.split() if text.replace(" ", "").isalpha() else _ASCII_WORD.findall(text))
    return tuple(WORD.findall(fold(text)))


def unaccented(text: str) -> str:
    if text.isascii():
        return text
    plain = _ACCENTS.sub("", unicodedata.normalize("NFD", text))
    return plain if plain.isascii() else unicodedata.normalize("NFC", plain.translate(_PLAIN_LETTERS))


def any_of(texts: Iterable[str]) -> str:
    """A regular expression that prefers the longest. Texts share their beginnings, so each character is tried once."""
    return _branches(sorted(set(texts))) or "(?!)"


def _branches(texts: list[str]) -> str:
    if len(texts) < 2:
        return re.escape("".join(texts))
    groups = groupby(filter(None, texts), key=itemgetter(0))
    options = [re.escape(first) + _branches([text[1:] for text in alike]) for first, alike in groups]
    options += [] if texts[0] else [""]
    return f"(?:{'|'.join(options)})" if len(options) > 1 else options[0]


def spellings(phrase: str) -> set[Words]:
    """A phrase as it is, without its accents, and with the plural ending that most of the web's languages share."""
    forms = set()
    for text in (phrase,) if phrase.isascii() else {fold(phrase), unaccented(fold(phrase))}:
        if form := words(text):
            forms.add(form)
            if len(form[-1]) > 3:
                forms.add((*form[:-1], form[-1] + "s"))
    return forms


class Phrases(Generic[T]):
    """Phrases with what each means."""

    def __init__(self, entries: Iterable[tuple[str, T]]) -> None:
        self._meanings: dict[Words, tuple[T, ...]] = {}
        for phrase, meaning in entries:
            for form in spellings(phrase):
                if meaning not in (known := self._meanings.get(form, ())):
                    self._meanings[form] = (*known, meaning)
        self._lengths: dict[str, list[int]] = {}
        """Of the phrases that begin with each word, longest first."""
        for form in sorted(self._meanings, key=len, reverse=True):
            if len(form) not in (lengths := self._lengths.setdefault(form[0], [])):
                lengths.append(len(form))

    def exactly(self, text: Words) -> Sequence[T]:
        return self._meanings.get(text, ())

    def within(self, text: Words) -> list[Found[T]]:
        """Each phrase in the text, by word positions, less those that lie inside a longer one."""
        found: list[Found[T]] = []
        lengths, covered = self._lengths, 0
        if lengths.keys().isdisjoint(text):
            return found
        for start, word in enumerate(text):
            if word in lengths:
                for length in lengths[word]:
                    end = start + length
                    if covered < end <= len(text) and (meanings := self._meanings.get(text[start:end])):
                        for meaning in meanings:
                            found.append((start, end, meaning))
                        covered = end
        return found
