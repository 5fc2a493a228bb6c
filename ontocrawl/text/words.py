"""Text as comparable words. They are UTF-8 bytes, which split and hash several times faster than strings."""

import unicodedata
from functools import cache, lru_cache

import Stemmer

_ASCII = bytes(range(128))
_FOLDED_ASCII = bytes(code if code > 127 or chr(code).isalnum() else ord(" ") for code in range(256)).lower()
# Up to this many distinct characters, replacing each in turn beats visiting every character of the text.
_FEW = 40


def fold(text: str) -> bytes:
    """The text in lower case and one Unicode form, with a space for all that is no part of a word."""
    return (text if text.isascii() else _fold_beyond_ascii(text)).encode().translate(_FOLDED_ASCII)


def _fold_beyond_ascii(text: str) -> str:
    rare = _beyond_ascii(text)
    if any(map(unicodedata.combining, rare)):
        text = unicodedata.normalize("NFC", text)
        rare = _beyond_ascii(text)
    changes = {char: folded for char in rare if (folded := _folded(char)) != char}
    # "½" becomes "1⁄2", whose slash must not be replaced in its turn: the result would depend on the set's order.
    if len(changes) > _FEW or not changes.keys().isdisjoint("".join(changes.values())):
        return text.translate(str.maketrans(changes))
    for char, folded in changes.items():
        text = text.replace(char, folded)
    return text


def _beyond_ascii(text: str) -> set[str]:
    return set(text.encode(errors="surrogatepass").translate(None, _ASCII).decode(errors="surrogatepass"))


def words(text: str) -> list[bytes]:
    return fold(text).split()


def text_words(text: str) -> list[str]:
    """The same words as strings."""
    return fold(text).decode().split()


@lru_cache(maxsize=256)
def stemmer(language: str) -> Stemmer.Stemmer | None:
    """Snowball's stemmer for a two-letter language code, if it has one."""
    try:
        return Stemmer.Stemmer(language, 0)  # Its own cache is no faster than stemming, and keeps words of any length.
    except (KeyError, UnicodeError):
        return None


@cache
def _english() -> Stemmer.Stemmer:
    return Stemmer.Stemmer("english", 0)


def stems(text: str) -> list[str]:
    """The English stems of the words that are long enough to name something."""
    found: list[str] = _english().stemWords([word for word in text_words(text) if len(word) > 2])
    return found


@lru_cache(maxsize=20_000)
def _folded(char: str) -> str:
    category = unicodedata.category(char)
    if category == "Cf" and char != "\N{ZERO WIDTH SPACE}":
        return ""  # Soft hyphens and joiners sit inside words.
    return unicodedata.normalize("NFKC", char.casefold()).lower() if category[0] in "LMN" else " "
