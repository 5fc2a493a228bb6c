"""Names of people and of organisations, freed from the roles, dates and places that pages write around them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ontocrawl.observe.records.phrases import UNSPACED, Words, words
from ontocrawl.observe.records.wording import Role, Wording
from ontocrawl.ontology.shape import Field, ValueType

_BRACKETED = r"[(\[（【〔][^)\]）】〕]*[)\]）】〕]?"
_LIFE = r"(?:(?:b|d|ca|fl)\. ?)?\d{3,4}\??(?: ?[-–] ?(?:\d{3,4}\??|\.+)?)?"
_INITIALS = re.compile(r"(?:[^\W\d_]\.? ?-?){1,3}")
_SUFFIXED = re.compile(rf"(?<=[{UNSPACED}가-힣]) ?[／/ ]([{UNSPACED}가-힣]{{1,3}})$")
_AFTER_PEOPLE = re.compile(r"(?<=\w\w)\.? (?:[-–—] (?!\d{4})|[$€£¥]|\d+[.,]\d\d\b).*")
_TRIM = ' ,;:/|·•-–—"“”«»，、：>'
_LONGEST_NAME = 60
_MOST_WORDS = 6
_PLACE = re.compile(r"^[^:]{2,60}? ?: (?=\S)")
_AFTER_ORGANISATION = re.compile(
    r" ?[;|•].*| ?[(（][^)）]*\d.*| [-–/] .*|[,，/ ]+\[?(?:c|©|℗|cop\. ?|impr\. )? ?\d{4}\b.*"
)


class Named(NamedTuple):
    people: tuple[str, ...]
    others: tuple[str, ...]
    """Those whose stated role is not the field's."""


class People:
    def __init__(self, wording: Wording) -> None:
        self._phrases = wording.phrases
        general = wording.general
        self._fillers = {words(text) for text in general.texts("person", "filler")}
        self._titles = {words(text) for text in general.texts("person", "honorific")}
        self._particles = frozenset(general.texts("person", "particle"))
        conjunctions = "|".join(map(re.escape, general.texts("person", "conjunction"))) or "&"
        self._parts = re.compile(rf"({_BRACKETED})|[;；、|/／•\n]|(?:^| )(?:{conjunctions})(?: |$)|([,，،])")

    def read(self, field: Field, text: str) -> Named:
        """The names in a text in which a line break parts what the page has in separate elements."""
        names: list[str] = []
        others: list[str] = []
        for group in self._groups(field, _SUFFIXED.sub(r" (\1)", _AFTER_PEOPLE.sub("", text))):
            if group is True and names:
                others.append(names.pop())
            elif isinstance(group, list):
                names += _uninverted(group)
            elif group is None:
                break
        return Named(tuple(dict.fromkeys(filter(is_name, names))), tuple(others))

    def is_full_name(self, name: str) -> bool:
        """Whether a name is written as those of people are: a few words with capitals, and perhaps a "van"."""
        if name.lower() == name.upper():
            return len(name) <= _LONGEST_NAME // 2
        parts = [part for part in name.split() if part not in self._particles]
        return 1 < len(parts) < _MOST_WORDS and not any(part.islower() for part in parts)

    def _groups(self, field: Field, text: str) -> list[list[str] | bool | None]:
        """Runs of pieces that only commas part; True after someone in another role; None where such people begin."""
        groups: list[list[str] | bool | None] = [[]]
        pieces = self._parts.split(text)
        for piece, bracketed, comma in zip(pieces[::3], [*pieces[1::3], None], [*pieces[2::3], None], strict=True):
            piece = re.sub(_LIFE, "", piece).strip(_TRIM) if not piece.isalpha() else piece
            said = words(piece)
            counters = self._found(field, said, Role.COUNTER)
            if counters and counters[0][0] == 0:
                groups += [True if counters[0][1] == len(said) and groups[-1] else None, []]
            elif (name := self._name(field, piece, said)) and isinstance(groups[-1], list):
                groups[-1].append(name)
            if bracketed and self._other_role(field, words(bracketed)):
                groups += [True, []]
            elif bracketed or not comma:
                groups.append([])
        return groups

    def _name(self, field: Field, piece: str, said: Words) -> str:
        """The piece without a word such as "by" before it; nothing if it is only such a word, or a degree."""
        if not said or said in self._fillers or said in self._titles or self._phrases.exactly(said):
            return ""
        # In German the one word "Herausgeber" labels an editor or a publisher; "Suhrkamp Verlag" says which it is.
        owners = (
            each.meaning.field
            for each in self._phrases.within(said)
            if each.meaning.role is Role.TERM and each.meaning.language != "en"
        )
        if any(owner and owner.value_type is ValueType.ORGANIZATION for owner in owners):
            return ""
        for start, end in self._found(field, said, Role.KEYWORD, Role.TERM):
            if start == 0 and (piece[0].islower() or said[0] == "by" or len(said[0]) > 3):
                piece = piece.split(" ", end)[-1].strip(_TRIM)
        return re.sub(r"(?<=\w{3})\.+$|…$", "", piece)

    def _other_role(self, field: Field, said: Words) -> bool:
        return bool(self._found(field, said, Role.COUNTER)) and not self._found(field, said, Role.TERM)

    def _found(self, field: Field, said: Words, *roles: Role) -> list[tuple[int, int]]:
        found = self._phrases.within(said)
        return [(start, end) for start, end, meaning in found if meaning.field is field and meaning.role in roles]


def _uninverted(pieces: Sequence[str]) -> list[str]:
    """Commas part two people, but also "Melville, Herman"; a piece of one word or of initials tells which."""
    names: list[str] = []
    rest = list(pieces)
    while rest:
        first = rest.pop(0)
        cased = first.lower() != first.upper()
        if rest and cased and (" " not in first or " " not in rest[0] or _INITIALS.fullmatch(rest[0])):
            first = f"{first}, {rest.pop(0)}"
        elif len(pieces) == 2 and rest and "\u0600" <= first[0] <= "\u06ff" and first.count(" ") < 2:
            first = f"{first}، {rest.pop(0)}"
        names.append(first)
    return names


def is_name(text: str) -> bool:
    fits = 1 < len(text) <= _LONGEST_NAME and text.count(" ") < _MOST_WORDS
    return fits and not re.search(r"[\d@:?!<>=%$€£]|www\.|\.com", text)


def is_capitalised(name: str) -> bool:
    return not name.partition(" ")[0].islower() and not name.rpartition(" ")[2].islower()


def organisation(text: str) -> str:
    """The name in an imprint such as "London : Chapman & Hall, 1861" or "Tor; 1st edition (May 2010)"."""
    name = text.strip(_TRIM)
    if " : " in name or (re.search(r"\d{4}", name) and ": " in name):
        name = _PLACE.sub("", name)
    name = _AFTER_ORGANISATION.sub("", name).strip(_TRIM)
    is_sentence = name.count(" ") > 3 and name[:1].islower()
    return (
        name
        if not is_sentence and 1 < len(name) <= 100 and name.count(" ") < 12 and any(map(str.isalpha, name))
        else ""
    )
