"""Whether a value says what was asked for, given the ways in which sites and people spell the same thing."""

from difflib import SequenceMatcher

from ontocrawl.text.tokens import Words, spellings

_SHORTEST_PREFIX = 4
_LEAST_LIKENESS = 0.85


def has_name(value: str, asked: str) -> bool:
    """True if "Jane Austen" is asked for and the value is "Austen, J.", but not if it is "Jane Eyre"."""
    return any(_is_same_person(held, wanted) for held in spellings(value) for wanted in spellings(asked))


def has_phrase(value: str, asked: str) -> bool:
    """True if the value has each word asked for, or one that starts alike. Words as short as "and" may be missing."""
    for wanted in spellings(asked):
        telling = [word for word in wanted if len(word) > 3 or not word.isalpha() or not word.isascii()] or wanted
        held = {word for each in spellings(value) for word in each}
        if all(any(_is_alike(word, other) or _starts_alike(word, other) for other in held) for word in telling):
            return True
    return False


def _is_same_person(held: Words, wanted: Words) -> bool:
    """One word must be there in full, and each other in full or as an initial. A middle initial may be missing."""
    in_full = {word for word in wanted if any(_is_alike(word, other) for other in held)}
    others = [word for word in held if word not in in_full]
    initials = {word for word in others if len(word) == 1}
    for at, word in enumerate(wanted):
        if len(word) == 1 and word.isascii():
            is_met = word in in_full or at > 0 or any(other.startswith(word) for other in others)
        else:
            is_met = word in in_full or (word[0] in initials and len(initials) == len(others))
        if not is_met:
            return False
    return any(len(word) > 1 or not word.isascii() for word in in_full)


def _is_alike(word: str, other: str) -> bool:
    """The same word, or two transcriptions of it, as Dostoevsky and Dostoyevsky are."""
    if word == other or min(len(word), len(other)) < 8 or abs(len(word) - len(other)) > 1 or not word.isalpha():
        return word == other
    return (
        word[:_SHORTEST_PREFIX] == other[:_SHORTEST_PREFIX]
        and SequenceMatcher(None, word, other).ratio() > _LEAST_LIKENESS
    )


def _starts_alike(word: str, other: str) -> bool:
    """As search engines match, in any language: "magic" finds "magician", and "dragons" finds "dragon"."""
    is_long = len(word) >= _SHORTEST_PREFIX and word.isalpha()
    return is_long and (other.startswith(word) or (word.startswith(other) and len(word) - len(other) <= 2))
