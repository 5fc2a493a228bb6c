"""Names of people and of organisations, freed from the roles, dates and places that pages write around them."""

import re
from collections.abc import Container, Sequence
from typing import NamedTuple

from ontocrawl.extraction.records.phrases import FIRST_UNSPACED, UNSPACED, Found, Words, any_of, words
from ontocrawl.extraction.records.wording import LABELLING, Meaning, Role, Wording
from ontocrawl.ontology.shape import Field, ValueType

_BRACKETED = r"[(\[（【〔][^)\]）】〕]*[)\]）】〕]?"
_LIFE = re.compile(r"(?:(?:b|d|ca|fl)\. ?)?\d{3,4}\??(?: ?[-–] ?(?:\d{3,4}\??|\.+)?)?")
_COMMA = re.compile("[,，،]")
_ARABIC = re.compile("[\u0600-\u06ff]")
_TRAILING_DOTS = re.compile(r"(?<=\w{3})\.+$|…$")
_INITIALS = re.compile(r"(?:[^\W\d_]\.? ?-?){1,3}")
_SUFFIXED = rf"(?<=[{UNSPACED}가-힣]) ?[／/ ]([{UNSPACED}가-힣]{{1,3}})$"
"""Compiled only when a page needs it, since ranges this wide take milliseconds."""
_NOT_PEOPLE = re.compile(r"https?://\S+|(?<=\w\w)\.? (?:[-–—] (?!\d{4})|[$€£¥]|\d+[.,]\d\d\b).*")
_NOISE = re.compile(r"[\d:$€£¥–—-]")
"""`_LIFE` and `_NOT_PEOPLE` are slow to search for, and each needs one of these."""
_NO_NAME = re.compile(r"[\d@:?!<>=%$€£]|www\.|\.com")
_YEAR = re.compile(r"\d{4}")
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
        self._fillers = {words(text) for kind in ("filler", "honorific") for text in general.texts("person", kind)}
        self._particles = frozenset(general.texts("person", "particle"))
        self._subtitle = re.compile(rf"(?:{any_of(general.texts('subtitle'))}) \w\w")
        conjunctions = any_of(general.texts("person", "conjunction"))
        self._parts = re.compile(rf"({_BRACKETED})|[;；、|/／•\n]|(?:^| )(?:{conjunctions})(?: |$)")

    def read(self, field: Field, text: str) -> Named:
        """The names in a text in which a line break parts what the page has in separate elements."""
        names: list[str] = []
        others: list[str] = []
        if has_noise := _NOISE.search(text):
            text = _NOT_PEOPLE.sub("", text)
        parts = self._parts.split(re.sub(_SUFFIXED, r" (\1)", text) if text[-1:] >= FIRST_UNSPACED else text)
        for part, remark in zip(parts[::2], [*parts[1::2], None], strict=True):
            pieces = [each.strip(_TRIM) for each in _COMMA.split(_LIFE.sub("", part) if has_noise else part)]
            # In "More, Thomas" the first word is a surname, whatever else it means.
            kept = pieces[:1] if len(pieces) > 1 and pieces[0].isalpha() and pieces[0].istitle() and pieces[1] else []
            end = self._keep_names(field, pieces, kept)
            names += [", ".join(kept)] if len(kept) == 2 and _LIFE.search(part) else _uninverted(kept)
            # "translated by ..." ends the list, and "..., translator" takes one person off it.
            if end is not None and (not end or " " in pieces[end]):
                break
            if names and (end or (remark and self._has_other_role(field, words(remark)))):
                others.append(names.pop())
        return Named(tuple(dict.fromkeys(filter(is_name, names))), tuple(others))

    def is_full_name(self, name: str) -> bool:
        """Whether a name is written as those of people are: a few words with capitals, and perhaps a "van"."""
        if name.lower() == name.upper():
            return len(name) <= _LONGEST_NAME // 2
        parts = [part for part in name.split() if part not in self._particles]
        return 1 < len(parts) < _MOST_WORDS and not any(map(str.islower, parts)) and not self._subtitle.match(name)

    def _keep_names(self, field: Field, pieces: list[str], kept: list[str]) -> int | None:
        """Add to `kept` the names among the further pieces, up to one that opens with another role. Returns which."""
        for n in range(len(kept), len(pieces)):
            said = words(pieces[n])
            found = self._phrases.within(said)
            if found and any(not start and meaning[:2] == (Role.COUNTER, field) for start, _, meaning in found):
                return n
            if name := self._name(field, pieces[n], said, found):
                kept.append(name)
        return None

    def _name(self, field: Field, piece: str, said: Words, found: list[Found[Meaning]]) -> str:
        """The piece without a word such as "by" before it; nothing if it is only such a word, or a degree."""
        if not said or said in self._fillers:
            return ""
        for start, end, (role, owner, language) in found:
            is_label = owner is field and role in LABELLING
            # In German the one word "Herausgeber" labels an editor or a publisher; "Suhrkamp Verlag" says which.
            is_firm = role is Role.TERM and language != "en" and owner and owner.value_type is ValueType.ORGANIZATION
            is_control = owner is field and role is Role.TERM and start > 0  # Such as "Follow author".
            if is_firm or is_control or (end - start == len(said) and (is_label or role is Role.VALUE)):
                return ""
            if is_label and language == "zh" and 1 < start < end == len(said):  # The role, with no space before it.
                return piece[: start - end].strip(_TRIM)
            # "Von" and "De" with a capital begin names.
            if is_label and not start and (piece[0].islower() or language == "en" or len(said[0]) > 3):
                if " " not in piece:
                    return piece
                said = words(rest := piece.split(" ", end)[-1].strip(_TRIM))
                return self._name(field, rest, said, self._phrases.within(said))
        return _TRAILING_DOTS.sub("", piece) if piece[-1] in ".…" else piece

    def _has_other_role(self, field: Field, said: Words) -> bool:
        roles = {meaning.role for _, _, meaning in self._phrases.within(said) if meaning.field is field}
        return Role.COUNTER in roles and roles.isdisjoint(LABELLING)


def _uninverted(pieces: Sequence[str]) -> list[str]:
    """Commas part two people, but also "Melville, Herman"; a piece of one word or of initials tells which."""
    names: list[str] = []
    rest = list(pieces)
    while rest:
        first = rest.pop(0)
        cased = first.lower() != first.upper()
        if rest and cased and (" " not in first or " " not in rest[0] or _INITIALS.fullmatch(rest[0])):
            first = f"{first}, {rest.pop(0)}"
        elif len(pieces) == 2 and rest and _ARABIC.match(first) and first.count(" ") < 2:
            first = f"{first}، {rest.pop(0)}"
        names.append(first)
    return names


def is_name(text: str) -> bool:
    fits = 1 < len(text) <= _LONGEST_NAME and text.count(" ") < _MOST_WORDS
    return fits and not _NO_NAME.search(text)


def is_capitalised(name: str) -> bool:
    return not name.partition(" ")[0].islower() and (", " in name or not name.rpartition(" ")[2].islower())


def organisation(text: str, places: Container[str]) -> str:
    """The name in an imprint such as "London : Chapman & Hall, 1861" or "Tor; 1st edition (May 2010)"."""
    name = text.strip(_TRIM)
    if " : " in name or (": " in name and _YEAR.search(name)):
        name = _PLACE.sub("", name)
    name = _AFTER_ORGANISATION.sub("", name).strip(_TRIM)
    name = ", ".join(piece for piece in name.split(", ") if piece not in places)
    is_sentence = name.count(" ") > (3 if name[:1].islower() else 11)
    return name if not is_sentence and 1 < len(name) <= 100 and any(map(str.isalpha, name)) else ""
