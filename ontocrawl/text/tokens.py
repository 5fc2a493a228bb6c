"""Split text into words that can be compared. Relevance, forms, records and search all use these.

A word is a run of letters or a run of digits, in lower case and without accents: "Straße 12b" has the words "strasse",
"12" and "b". In scripts that put no space between words, each character is a word, so their terms match as phrases.
`words`, `accented_words`, `stems` and `spans` give one item for each word, so an index into one serves for all.
"""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise

import Stemmer

from ontocrawl.memo import Memo

Words = tuple[str, ...]

UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003ffff"
"""For a character class: Thai, Lao, Myanmar, Khmer, Chinese, Japanese, and Korean, whose particles join the noun."""

_UNSPACED = re.compile(f"[{UNSPACED}]+")
# Accents, Hebrew and Arabic vowel marks, the Arabic stretching stroke, and variation selectors.
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05c7\u0640\u064b-\u065f\u0670\ufe00-\ufe0f]")
# Letters that Unicode does not decompose, and the Arabic forms of two Persian letters.
_PLAIN_LETTERS = str.maketrans(dict(zip("ıłøđðħیک", "iloddhيك", strict=True)) | {"æ": "ae", "œ": "oe", "þ": "th"})
_DIGRAPHS = {"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"}
_ASCII = bytes(range(128))
_FOLDED_ASCII = bytes(code if code > 127 or chr(code).isalnum() else ord(" ") for code in range(256)).lower()
_LETTER_OR_DIGIT = bytes(code if code == 32 else ord("0" if 48 <= code <= 57 else "a") for code in range(256))
_DIGIT_BY_LETTER = re.compile(b"0(?:(?=a)|(?<=a0))")  # `re` skips to one literal four times as fast as to a class.
_HUMP = re.compile(r"(?=[A-Z])(?:(?<=[a-z0-9])|(?<=[A-Z])(?=.(?!s(?![a-z]))[a-z]))")
_WRITTEN = re.compile(r"[^\W\d_]++(?:-[^\W\d_]++)*+(?!\w)|\w++|\S")
# Up to this many distinct characters, replacing each in turn beats visiting every character of the text.
_FEW = 40
_ROOM = 2_000_000


def words(text: str) -> Words:
    """The words of a text, as they are compared."""
    return tuple(_fold(text, _PLAIN).split())


def accented_words(text: str) -> Words:
    """The words with their accents, to show, to stem, or to type into a site's form."""
    return tuple(_fold(text, _LOWER).split())


def stems(text: str, language: str = "en") -> Words:
    """The Snowball stem of each word, for a language tag such as "de-AT". Without a stemmer, the words themselves."""
    return tuple(map(_stemmer(primary_language(language)), _fold(text, _LOWER).split()))


def spellings(text: str, split: Callable[[str], Words] = words) -> list[Words]:
    """`split(text)` and, if it differs, the same with "ue" for "ü" and so on: "Müller" is Muller and also Mueller.

    Two texts have the same words if they share a spelling. Folding "ue" to "u" instead would turn a poet into a pot.
    """
    if not may_have_digraphs(text):
        return [split(text)]
    long = unicodedata.normalize("NFC", text).lower()
    for letter, digraph in _DIGRAPHS.items():
        long = long.replace(letter, digraph)
    return list(dict.fromkeys([split(text), split(long)]))


def may_have_digraphs(text: str) -> bool:
    """A quick test for a second spelling. The last two characters are the dots and the ring of decomposed text."""
    return not text.isascii() and any(map(text.__contains__, "äöüøåÄÖÜØÅ\u0308\u030a"))


def spans(text: str) -> list[tuple[int, int]]:
    """Where each word starts and ends in the text."""
    if text.isascii():
        return [word.span() for word in re.finditer("[A-Za-z]+|[0-9]+", text)]
    cuts = [at for at, char in enumerate(text) if not at or not _joins_previous(char)]
    folded, origins = [], []
    for start, end in pairwise([*cuts, len(text)]):
        folded.append(unicodedata.normalize("NFC", text[start:end]).translate(_PLAIN))
        origins += [(start, end)] * len(folded[-1])
    found = re.finditer("[^ 0-9]+|[0-9]+", "".join(folded))
    return [(origins[word.start()][0], origins[word.end() - 1][1]) for word in found]


def long_stems(text: str) -> list[str]:
    """The English stems of the words that are long enough to tell a topic."""
    return list(map(_stemmer("en"), [word for word in _fold(text, _LOWER).split() if len(word) > 2]))


def written_tokens(text: str) -> list[str]:
    """Words and punctuation as they are written, with hyphenated words whole: for reading grammar, not for matching."""
    return _WRITTEN.findall(text)


def word_count(text: str, found: Words) -> int:
    """The length of a text whose words are `found`. In unspaced scripts, about two characters make a word."""
    # Those characters take three bytes or more, which spares most texts the search for them.
    if text.isascii() or len(text.encode(errors="replace")) < 1.02 * len(text):
        return len(found)
    return max(0, len(found) - sum(map(len, _UNSPACED.findall(text))) // 2)


def split_humps(name: str) -> str:
    """An identifier with a space before each inner capital that opens a word: "txtISBNCode" gives "txt ISBN Code"."""
    if name.isascii():
        return _HUMP.sub(" ", name)
    cases = "".join("A" if char.isupper() else char if char.isascii() else "a" for char in name)
    cuts = [hump.start() for hump in _HUMP.finditer(cases)]
    return " ".join(name[start:end] for start, end in pairwise([0, *cuts, len(name)]))


def unaccented(text: str) -> str:
    """Text in lower case and without accents. Unlike `words`, it keeps spaces and punctuation."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", text.casefold()))
    return unicodedata.normalize("NFC", bare.translate(_PLAIN_LETTERS))


@lru_cache
def primary_language(tag: str) -> str:
    """The "de" of "de-AT" or "DE_at"."""
    return tag.lower().replace("_", "-").partition("-")[0]


def _fold(text: str, table: Memo[int, str]) -> str:
    """The text with spaces between its words. ASCII is folded as bytes, which is several times as fast."""
    if not text.isascii():
        text = _fold_beyond_ascii(text, table)
    folded = text.encode().translate(_FOLDED_ASCII)
    kinds = folded.translate(_LETTER_OR_DIGIT)
    if not _DIGIT_BY_LETTER.search(kinds):
        return folded.decode()
    ends = (at for digit in _DIGIT_BY_LETTER.finditer(kinds) for at in digit.span())
    cuts = [at for at in ends if kinds[at - 1 : at + 1] in (b"a0", b"0a")]
    return b" ".join([folded[start:end] for start, end in pairwise([0, *cuts, len(folded)])]).decode()


def _fold_beyond_ascii(text: str, table: Memo[int, str]) -> str:
    if len(text) < _FEW:
        return unicodedata.normalize("NFC", text).translate(table)
    rare = set(text.encode(errors="surrogatepass").translate(None, _ASCII).decode(errors="surrogatepass"))
    changes = {char: folded for char in rare if (folded := table[ord(char)]) != char}
    # A character that folds to itself between spaces may be replaced twice, which only adds spaces.
    if len(changes) > _FEW or any(map(_joins_previous, rare)):
        return unicodedata.normalize("NFC", text).translate(table)
    for char, folded in changes.items():
        text = text.replace(char, folded)
    return text


@lru_cache(maxsize=20_000)
def _joins_previous(char: str) -> bool:
    """True for a combining mark, and for the vowel or last consonant of a decomposed Korean syllable."""
    return unicodedata.category(char)[0] == "M" or "\u1160" <= char <= "\u11ff"


def _lower(code: int) -> str:
    """What stands for one character: itself in lower case, a space if it parts words, or nothing."""
    category = unicodedata.category(chr(code))
    if category == "Cf" and chr(code) != "\N{ZERO WIDTH SPACE}":
        return ""  # Soft hyphens and joiners sit inside words.
    if category[0] not in "LMN":
        return " "
    usual = unicodedata.normalize("NFKC", chr(code)).lower()  # "ﬁ" is two letters, and "½" two numbers.
    return "".join(map(_in_word, usual))


def _in_word(char: str) -> str:
    if char.isdecimal():
        return str(int(char))
    if unicodedata.category(char)[0] not in "LMN":
        return " "
    return f" {char} " if _UNSPACED.match(char) else "" if _ACCENTS.match(char) else char


@lru_cache(maxsize=64)
def _stemmer(language: str) -> Callable[[str], str]:
    try:
        snowball = Stemmer.Stemmer(language, 0)  # Its own cache is no faster than stemming, and is not bounded by size.
    except (KeyError, UnicodeError):
        return unaccented
    return Memo[str, str](lambda word: unaccented(snowball.stemWord(word) or word), _ROOM).__getitem__


_LOWER = Memo[int, str](_lower, _ROOM, lambda _: 1)
_PLAIN = Memo[int, str](lambda code: unaccented(_lower(code)), _ROOM, lambda _: 1)
