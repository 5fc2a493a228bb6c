"""What one run of text says by itself: its labels, and the values that their form gives away."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from ontocrawl.observe.records.clues import Clue
from ontocrawl.observe.records.locales import PageLocale
from ontocrawl.observe.records.money import NUMBER
from ontocrawl.observe.records.phrases import WORD, Found, Words, words
from ontocrawl.observe.records.values import LONGEST_VALUE, Parsed, Spotted, Values
from ontocrawl.observe.records.wording import CACHED, Meaning, Role, Wording
from ontocrawl.ontology.shape import Field, ValueType

COLONS = ":：︰"
_COLON = re.compile(rf"[{COLONS}](?!//|\d\d\b)")
_DIGIT = re.compile(r"\d")
_BRACKETS = re.compile(r"[(（][^)）]*[)）]")
_FRAGMENT = re.compile(rf"{NUMBER}[.,]?|[.,]")
_CLAUSE = re.compile(r"[,;|•·(–—/-] ?$|^$")
_ROLE_AFTER = re.compile(r"[(（\[【][^\d)）\]】]{1,20}[)）\]】]|[ ／/][\u3400-\u9fff가-힣]{1,3}(?=$|[ ,;|/、，])")
IMPRINT = re.compile(r"(?<=[\w\].] )(:) ([^:\d\n]{2,60}, \[?[c©]?\d{4})")
_RESPONSIBILITY = re.compile(r"(^/| /(?=.* [-–—] )) ([^;:/]{3,100}?)(?:\.? [-–—] | ;|$)")
_LONGEST_LABEL = 50
_MOST_LABEL_WORDS = 8
_CONTEXT = 32
_PROSE_WORDS = 14
_COMPOUND_PART = 5
_COUNTED = (ValueType.INTEGER, ValueType.NUMBER)
_NAMED = (ValueType.PERSON, ValueType.ORGANIZATION)

Claims = tuple[tuple[Field, Clue], ...]


class Mark(Enum):
    """What makes a text a label."""

    COLON = auto()
    WHOLE = auto()  # The run is a known phrase and nothing else.
    LOOSE = auto()  # The run is short and has a known phrase in it.
    LEAD_IN = auto()  # A phrase such as "by" runs into its value.


class Label(NamedTuple):
    text: str
    mark: Mark
    claims: Claims
    start: int
    end: int
    """The value's place in the run; it is empty where the value is in the runs that follow."""


@dataclass(frozen=True, slots=True)
class Reading:
    labels: tuple[Label, ...] = ()
    spots: tuple[tuple[Spotted, frozenset[Clue]], ...] = ()
    marks: tuple[Clue, ...] = ()
    is_phrase: bool = False
    """The run is a term of the ontology, and so not the name of anything."""
    is_fragment: bool = False
    """The run may be a part of an amount that markup has cut up."""


class Reader:
    def __init__(self, wording: Wording, values: Values) -> None:
        self._wording = wording
        self._phrases = wording.phrases
        self._values = values
        self._stems = {
            said[0]: field
            for field in wording.fields[1:]
            for term in field.terms
            if len(said := words(term.text)) == 1 and len(said[0]) >= _COMPOUND_PART and term.language != "en"
        }
        self.claims = lru_cache(CACHED)(self._claims)
        self._read = lru_cache(CACHED)(self._reading)

    def read_all(self, texts: Sequence[str], locale: PageLocale) -> dict[int, Reading]:
        read = self._read
        return {at: got for at, text in enumerate(texts) if len(text) <= LONGEST_VALUE and (got := read(text, locale))}

    def _claims(self, label: str, language: str) -> Claims:
        """The fields that a label names, wholly or in part, or that it speaks against."""
        said = words(label)
        found = self._phrases.within(said)
        exact = self._phrases.exactly(said) or self._phrases.exactly(words(_BRACKETS.sub("", label)))
        clues = {field: Clue.PART_LABEL for word in said for field in self._compounds(word)}
        for start, end, (role, field, _) in found:
            telling = role is Role.TERM or (role is Role.KEYWORD and len("".join(said[start:end])) > 3)
            if field and telling and field.value_type is not ValueType.NAME:
                clues[field] = Clue.PART_LABEL
        if any(meaning.role in (Role.TERM, Role.KEYWORD) for meaning in exact):
            clues = {}
        clues |= {field: Clue.KEYWORD for role, field, _ in exact if field and role is Role.KEYWORD}
        clues |= {field: Clue.LABEL for role, field, _ in exact if field and role is Role.TERM}
        # "Editor" is the publisher in Spanish, and a counter-keyword of it in English.
        native = {field for role, field, tongue in exact if role is not Role.COUNTER and tongue == (language or "en")}
        clues |= {
            field: Clue.COUNTER_KEYWORD
            for _, _, (role, field, _) in found
            if field and role is Role.COUNTER and field not in native
        }
        return tuple(clues.items())

    def _compounds(self, word: str) -> list[Field]:
        """German, Dutch and others write "main publisher" as one word."""
        ends = (word[cut:] for cut in range(3, len(word) - _COMPOUND_PART + 1))
        return [self._stems[end] for end in ends if end in self._stems]

    def _reading(self, text: str, locale: PageLocale) -> Reading | None:
        said = words(text)
        found = self._phrases.within(said)
        spots = list(self._values.spot_patterns(text, locale)) if self._values.patterns else []
        if has_digits := bool(_DIGIT.search(text)):
            spots += self._values.spot(text, locale)
        labels = list(self._colon_labels(text, locale)) if ":" in text or not text.isascii() else []
        is_fragment = (
            self._is_fragment(text, spots)
            if len(text) < _CONTEXT and (has_digits or not text.isalpha() or len(text) < 4)
            else False
        )
        imprinted = " : " in text or text[0] == "/" or " / " in text
        if not (found or spots or labels or imprinted or is_fragment or (len(said) == 1 and self._compounds(said[0]))):
            return None
        is_phrase = bool(found) and bool(self._phrases.exactly(said))
        if not labels:
            labels = list(self._bare_labels(text, said, found, locale, bool(spots)))
        if imprinted:
            labels += self._catalogue_labels(text)
        if found:
            spots += self._beside_phrases(text, said, found, locale)
        clued = tuple((spot, self._context(text, spot, spots, len(said), bool(found))) for spot in spots)
        return Reading(tuple(labels), clued, self._marks(said, found, labels), is_phrase, is_fragment)

    def _is_fragment(self, text: str, spots: list[Spotted]) -> bool:
        amounts = [spot for spot in spots if spot.clue is Clue.CURRENCY_SIGN]
        if amounts:
            return len(text) == amounts[0].end - amounts[0].start and not re.search(r"\d[.,]\d\d(?!\d)", text)
        return bool(_FRAGMENT.fullmatch(text)) or self._values.money.borders_on_sign(text)

    def _marks(self, said: Words, found: list[Found[Meaning]], labels: list[Label]) -> tuple[Clue, ...]:
        marks = []
        whole = [meaning.role for meaning in self._phrases.exactly(words(labels[0].text) if labels else said)]
        if Role.FOREIGN in whole:
            marks.append(Clue.FOREIGN_WORD)
        known = any(each.meaning.role is Role.VALUE for each in found) and len(said) <= _PROSE_WORDS
        if (
            known
            or Role.KIND in whole
            or any(
                Role.KIND in self._wording.whole(said[-n:])
                for n in (1, 2)
                if labels[:1] and labels[0].mark is Mark.COLON and len(said) <= 3
            )
        ):
            marks.append(Clue.KIND_WORD)
        return tuple(marks)

    def _colon_labels(self, text: str, locale: PageLocale) -> Iterator[Label]:
        """The first label is all that comes before the first colon; a later one must be a known phrase."""
        openings: list[tuple[int, int, int]] = []
        for colon in _COLON.finditer(text):
            since = openings[-1][2] if openings else 0
            start = self._phrase_before(text, since, colon.start())
            if not openings and 0 < colon.start() <= _LONGEST_LABEL and not _DIGIT.search(text, 0, start or 0):
                start = 0
            if start is not None:
                openings.append((start, colon.start(), colon.end()))
        for (start, stop, value), end in zip(openings, [*(each[0] for each in openings[1:]), len(text)], strict=False):
            label = text[start:stop].strip()
            yield Label(label, Mark.COLON, self.claims(label, locale.language), value, end)

    def _phrase_before(self, text: str, since: int, end: int) -> int | None:
        starts = [word.start() for word in WORD.finditer(text, max(since, end - _LONGEST_LABEL), end)]
        said = words(text[starts[0] : end]) if starts else ()
        found = [each for each in self._phrases.within(said) if each.end == len(said) and each.meaning.field]
        return starts[found[0].start] if found and len(starts) == len(said) else None

    def _bare_labels(
        self, text: str, said: Words, found: list[Found[Meaning]], locale: PageLocale, has_value: bool
    ) -> Iterator[Label]:
        roles = self._wording.whole(said) or self._wording.whole(words(_BRACKETS.sub("", text)))
        if any(role in (Role.TERM, Role.KEYWORD) for role in roles) and not has_value:
            yield Label(text, Mark.WHOLE, self.claims(text, locale.language), len(text), len(text))
            return
        if roles_after := list(self._roles_after(text, said, found)):
            yield from roles_after
            return
        lead_ins = list(self._lead_ins(text, said, found, locale))
        yield from lead_ins
        if (
            not lead_ins
            and not has_value
            and len(said) <= _MOST_LABEL_WORDS
            and (claims := self.claims(text, locale.language))
        ):
            yield Label(text, Mark.LOOSE, claims, len(text), len(text))

    def _catalogue_labels(self, text: str) -> Iterator[Label]:
        """The punctuation of a library's record: "/ Jane Austen. - London : Penguin, 2003"."""
        for pattern, kind, clue in (
            (_RESPONSIBILITY, ValueType.PERSON, Clue.LEAD_IN),
            (IMPRINT, ValueType.ORGANIZATION, Clue.IMPRINT),
        ):
            if (match := pattern.search(text)) and (fields := self._wording.of_type(kind)):
                yield Label(match[1], Mark.LEAD_IN, ((fields[0], clue),), *match.span(2))

    def _roles_after(self, text: str, said: Words, found: list[Found[Meaning]]) -> Iterator[Label]:
        """ "Jane Austen (Author)", or "夏目漱石 著"."""
        role = _ROLE_AFTER.search(text) if found else None
        for kind, field, _ in self._phrases.exactly(words(role[0])) if role and role.start() else ():
            if role and field and field.value_type is ValueType.PERSON and kind in (Role.TERM, Role.KEYWORD):
                yield Label(role[0], Mark.LEAD_IN, ((field, Clue.KEYWORD),), 0, len(text))
                return

    def _lead_ins(self, text: str, said: Words, found: list[Found[Meaning]], locale: PageLocale) -> Iterator[Label]:
        """ "by Jane Austen", "ISBN 0141439513", "Published May 2003 by Penguin", or "A novel by" before a link."""
        spans = [word.span() for word in WORD.finditer(text)] if found else []
        if len(spans) != len(said):
            return
        date = self._values.dates.find(text, locale) if found and found[0].start == 0 else None
        if date and any(each.meaning.role is Role.KEYWORD and not each.start for each in found):
            kept = [at for at, (start, _) in enumerate(spans) if not date.start <= start < date.end]
            said, spans = tuple(said[at] for at in kept), [spans[at] for at in kept]
            found = self._phrases.within(said)
        against = {(each.meaning.field, each.end) for each in found if each.meaning.role is Role.COUNTER}
        for start, end, (role, field, language) in found:
            if not field or role not in (Role.TERM, Role.KEYWORD) or (field, start) in against:
                continue
            before, value = text[: spans[start][0]], spans[end - 1][1]
            if field.value_type in _NAMED:
                native = language in ("", "en", locale.language or language)
                runs_on = end == len(said) and role is Role.KEYWORD and len(said) <= _PROSE_WORDS
                opens = _CLAUSE.search(before) and (role is Role.KEYWORD or "en" != language == locale.language)
                wordy = end - start > 1 or role is Role.TERM or field.value_type is ValueType.PERSON
                if native and wordy and (runs_on or opens):
                    yield Label(text[spans[start][0] : value], Mark.LEAD_IN, ((field, Clue.LEAD_IN),), value, len(text))
            elif field.value_type is ValueType.ISBN or field in self._values.patterns:
                yield Label(text[spans[start][0] : value], Mark.LEAD_IN, ((field, Clue.KEYWORD),), value, len(text))

    def _beside_phrases(self, text: str, said: Words, found: list[Found[Meaning]], locale: PageLocale) -> list[Spotted]:
        """Counts such as "320 pages", and values that the ontology lists, such as "Paperback"."""
        wanted = [each for each in found if each.meaning.role is Role.VALUE or _is_unit(each.meaning)]
        spans = [word.span() for word in WORD.finditer(text)] if wanted else []
        spots = []
        for start, end, (role, field, _) in wanted if len(spans) == len(said) else ():
            left, right = spans[start][0], spans[end - 1][1]
            if field and role is Role.VALUE:
                if self._phrases.exactly((*said[start : end - 1], said[end - 1].removesuffix("s") + "")) and said[
                    end - 1
                ].endswith("s"):
                    continue
                spots.append(Spotted(field, left, right, Parsed((text[left:right],)), Clue.KNOWN_VALUE))
            elif field and (number := re.search(rf"(?<![\w.,-])({NUMBER}) ?$", text[max(0, left - 12) : left])):
                parsed = self._values.parse(field, number[1], locale)
                spots += [Spotted(field, left - len(number[0]), right, parsed, Clue.KEYWORD)] if parsed else []
        return spots

    def _context(
        self, text: str, spot: Spotted, spots: list[Spotted], length: int, has_phrases: bool
    ) -> frozenset[Clue]:
        """What the words on either side say of a value."""
        clues = {spot.clue}
        if len(text) - (spot.end - spot.start) < 4:
            clues.add(Clue.ALONE)
        if length > _PROSE_WORDS and text.count(" ") > _PROSE_WORDS:
            clues.add(Clue.IN_PROSE)
        if not has_phrases or spot.clue in (Clue.KNOWN_VALUE, Clue.KEYWORD):
            return frozenset(clues)
        others = [each for each in spots if each.field is spot.field]
        since = max([spot.start - _CONTEXT, 0, *(each.end for each in others if each.end <= spot.start)])
        roles = self._roles(spot.field, words(text[since : spot.start]))
        if all(each.start <= spot.start for each in others):
            after = self._phrases.within(words(text[spot.end : spot.end + _CONTEXT]))
            roles |= {role for at, _, (role, field, _) in after if not at and field is spot.field} & {Role.COUNTER}
        if Role.COUNTER in roles:
            clues.add(Clue.COUNTER_KEYWORD)
        elif roles:
            clues.add(Clue.KEYWORD)
        return frozenset(clues)

    def _roles(self, field: Field, said: Words) -> set[Role]:
        return {found.meaning.role for found in self._phrases.within(said) if found.meaning.field is field}


def _is_unit(meaning: Meaning) -> bool:
    return meaning.role is Role.KEYWORD and meaning.field is not None and meaning.field.value_type in _COUNTED
