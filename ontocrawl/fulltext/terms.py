"""The tokens of the full-text index: what a text is stored as, what typed words ask for, and which words they hit."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from stdnum import isbn

from ontocrawl.errors import InputError
from ontocrawl.text.tokens import Words, spans, spellings, stems, words

_MAX_CHARACTERS = 500
_TERM = re.compile(r'["“„«]([^"“”»]*)["“”»]?|[^\s,;"“„«]+')
_CAPITALS = re.compile("[A-Z]{2,3}")
_BETWEEN_INITIALS = re.compile(r"(?<=\b[^\W\d_]\.) +(?=[^\W\d_]\.)")
_HYPHENATED_NUMBER = re.compile(r"(?<![\d-])\d{1,7}(?:-\d{1,7}){2,3}-[\dXx]\b")
_SNIPPET_WORDS = 28
_SNIPPET_LEAD = 6


def tokens(text: str) -> Words:
    """The stem of each word. Accents go before stemming, so that "bronte" and "Brontë" end alike."""
    return stems(" ".join(words(text)))


def indexed(text: str) -> str:
    """A text's tokens, then the other spellings of its words and its hyphenated numbers in one piece."""
    usual, *others = spellings(text, tokens)
    respelled = set().union(*others).difference(usual) if others else ()
    numbers = " ".join(number.replace("-", "") for number in _HYPHENATED_NUMBER.findall(text))
    return " ".join([*usual, *sorted(respelled), *words(numbers)])


def initials(name: str) -> str:
    """Further words to find a person by: "Herbert George Wells" gives "h hg"."""
    family, comma, given = name.partition(",")
    letters = "".join(word[0] for word in (words(given) if comma else words(family)[:-1]))
    return f"{letters[:1]} {letters}"


@dataclass(frozen=True, slots=True)
class _Phrase:
    """Tokens in a row. One that ends in * is a prefix."""

    tokens: Words

    def __str__(self) -> str:
        """In FTS5's syntax. A token holds only letters and digits, so nothing that was typed is read as syntax."""
        return " + ".join(f'"{token[:-1]}" *' if token.endswith("*") else f'"{token}"' for token in self.tokens)

    def is_at(self, text: Words, start: int) -> bool:
        found = text[start : start + len(self.tokens)]
        return len(found) == len(self.tokens) and all(
            word.startswith(token[:-1]) if token.endswith("*") else word == token
            for token, word in zip(self.tokens, found, strict=True)
        )


class Search:
    """Typed words, all of which must occur in any order. "Quotes" keep words together, and `word*` is a prefix."""

    def __init__(self, typed: str) -> None:
        if len(typed) > _MAX_CHARACTERS:
            raise InputError(f"Search for a few words, of {_MAX_CHARACTERS} characters at most.")
        typed = _BETWEEN_INITIALS.sub("", typed)
        number = re.sub(r"(?i)^\s*isbn(?:-?1[03])?:?", "", typed)
        terms = [number] if isbn.is_valid(number) else [term[1] or term[0] for term in _TERM.finditer(typed)]
        self._terms = [list(dict.fromkeys(_phrases(term))) for term in terms if words(term)]
        if not self._terms:
            raise InputError("Give a word or a number to search for.")

    def __str__(self) -> str:
        """As an FTS5 query."""
        return " AND ".join(f"({' OR '.join(map(str, phrases))})" for phrases in self._terms)

    def snippet(self, text: str) -> tuple[str, list[tuple[int, int]]]:
        """The stretch of a text that holds the most terms, and where in that stretch each hit starts and ends."""
        text = " ".join(text.split())
        places, hits = spans(text), sorted(set(self._hits(text)))[:500]
        if not places:
            return "", []

        def terms_from(first: int) -> int:
            return len({term for start, _, term in hits if first <= start < first + _SNIPPET_WORDS - _SNIPPET_LEAD})

        first = max((start for start, _, _ in hits), key=terms_from, default=0)
        first = max(0, min(first - _SNIPPET_LEAD, len(places) - _SNIPPET_WORDS))
        last = min(first + _SNIPPET_WORDS, len(places))
        left, right = places[first][0] if first else 0, places[last - 1][1] if last < len(places) else len(text)
        opening, marks = "… " if first else "", list[tuple[int, int]]()
        for start, end, _ in hits:
            if first <= start and end <= last:
                mark = places[start][0] - left + len(opening), places[end - 1][1] - left + len(opening)
                if not marks or marks[-1][1] <= mark[0]:
                    marks.append(mark)
        return opening + text[left:right] + (" …" if right < len(text) else ""), marks

    def _hits(self, text: str) -> Iterator[tuple[int, int, int]]:
        """Each as its range of words and the number of its term."""
        for spelling in spellings(text, tokens):
            for number, phrases in enumerate(self._terms):
                for phrase in phrases:
                    opening = phrase.tokens[0].removesuffix("*")
                    starts = (at for at, word in enumerate(spelling) if word.startswith(opening))
                    yield from ((at, at + len(phrase.tokens), number) for at in starts if phrase.is_at(spelling, at))


def _phrases(term: str) -> Iterator[_Phrase]:
    """The ways in which a text may hold one term."""
    for spelling in spellings(term, tokens):
        yield _Phrase((*spelling[:-1], f"{spelling[-1]}*") if term.endswith("*") else spelling)
    joined = "".join(words(term))
    if isbn.is_valid(term):
        long = isbn.to_isbn13(isbn.compact(term))
        yield from (_Phrase(words(each)) for each in (long, isbn.to_isbn10(long) if long[:3] == "978" else long))
    elif " " not in term:  # "e-book" is also "ebook", and "H.G." is "HG".
        yield _Phrase(tokens(joined))
    if _CAPITALS.fullmatch(term):
        yield _Phrase(tuple(joined))
