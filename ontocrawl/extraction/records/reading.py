"""What one run of text says by itself: its labels, and the values that their form gives away."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ontocrawl.extraction.records.clues import Clue
from ontocrawl.extraction.records.general import ROOM
from ontocrawl.extraction.records.labelling import COLONS, PROSE_WORDS, Label, Labeller, Mark, Run
from ontocrawl.extraction.records.locales import PageLocale
from ontocrawl.extraction.records.money import NUMBER
from ontocrawl.extraction.records.people import is_capitalised
from ontocrawl.extraction.records.phrases import MEANING, Words, words
from ontocrawl.extraction.records.values import LONGEST_VALUE, Parsed, Spotted, Values
from ontocrawl.extraction.records.wording import Meaning, Role, Wording
from ontocrawl.memo import Memo
from ontocrawl.ontology.shape import ValueType

_DIGIT = re.compile(r"\d")
_FRAGMENT = re.compile(rf"{NUMBER}[.,]?|[.,]")
_DECIMALS = re.compile(r"\d[.,]\d\d(?!\d)")
_COUNT = re.compile(rf"(?<![\w.,-])({NUMBER}) ?$")
_PIECE = re.compile(r"[^\W\d][^,;:|/()•·，：\d]*[^\W\d]")
_STRUCTURE = re.compile(r"[:：|/]|\d{5}|\d-\d")
_TELLING = re.compile(rf"[\d{COLONS}/]")
_CONTEXT = 32
_COUNTED = (ValueType.INTEGER, ValueType.NUMBER)
_WEIGHT_OF_PART = 100

_Key = tuple[str, PageLocale]


class Reading(NamedTuple):
    labels: tuple[Label, ...]
    spots: tuple[tuple[Spotted, frozenset[Clue]], ...]
    marks: tuple[Clue, ...]
    """Clues about the record that holds the run."""
    is_phrase: bool
    """The run is a term of the ontology, and so not the name of anything."""
    is_fragment: bool
    """The run may be a part of an amount that markup has cut up."""


class Reader:
    def __init__(self, wording: Wording, values: Values) -> None:
        self._wording = wording
        self._phrases = wording.phrases
        self._values = values
        self.labeller = Labeller(wording, values)
        meanings = {meaning for _, meaning in wording.entries}
        self._valued = {each for each in meanings if each.role is Role.VALUE or _is_unit(each)}
        self._in_values = {each for each in meanings if each.role is Role.IN_VALUE}
        self._marking = {each for each in meanings if each.role in (Role.FOREIGN, Role.KIND, Role.VALUE)}
        self._read = Memo[_Key, Reading | None](lambda key: self._reading(*key), 3 * ROOM, self._weight)

    def read_all(self, texts: Sequence[str], locale: PageLocale) -> dict[int, Reading]:
        read = self._read
        return {at: got for at, text in enumerate(texts) if len(text) <= LONGEST_VALUE and (got := read[text, locale])}

    def _weight(self, key: _Key) -> int:
        """A run that is all amounts takes a hundred times the room of its text."""
        reading = self._read.get(key)
        return len(key[0]) + (_WEIGHT_OF_PART * (len(reading.spots) + len(reading.labels)) if reading else 0)

    def _reading(self, text: str, locale: PageLocale) -> Reading | None:
        if text.count(" ") > 2 * PROSE_WORDS and not self._values.patterns and not _STRUCTURE.search(text):
            return None
        said = words(text)
        found = self._phrases.within(said)
        if not found and self._is_plain(text, said):
            return None
        run = Run(text, said, found, locale)
        spots = list(self._values.spot_patterns(text, locale)) if self._values.patterns else []
        spots += self._values.spot(text, locale) if _DIGIT.search(text) else ()
        labels = tuple(self.labeller.labels(run, bool(spots)))
        is_fragment = len(text) < _CONTEXT and self._is_fragment(text, spots)
        if not (found or spots or labels or is_fragment):
            return None
        clued = [(spot, frozenset(self._clues(run, spot, spots))) for spot in spots]
        meanings = set(map(MEANING, found))
        if not meanings.isdisjoint(self._valued):
            clued += [(spot, frozenset(_alone(run, spot))) for spot in self._beside_phrases(run)]
        if not meanings.isdisjoint(self._in_values):
            clued += [(spot, frozenset([spot.clue])) for spot in self._by_value_keywords(run)]
        marks = () if meanings.isdisjoint(self._marking) else tuple(self._marks(run, labels))
        return Reading(labels, tuple(clued), marks, bool(self._phrases.exactly(said)), is_fragment)

    def _is_plain(self, text: str, said: Words) -> bool:
        """Most runs are names and menu items with nothing that a label, a value or a part of an amount needs."""
        if not said or self._values.patterns or _TELLING.search(text) or self.labeller.is_compound(said):
            return False
        return len(text) >= _CONTEXT or not self._values.money.borders_on_sign(text)

    def _is_fragment(self, text: str, spots: list[Spotted]) -> bool:
        for spot in spots:
            if spot.clue is Clue.CURRENCY_SIGN:
                return len(text) == spot.end - spot.start and not _DECIMALS.search(text)
        return bool(_FRAGMENT.fullmatch(text)) or self._values.money.borders_on_sign(text)

    def _marks(self, run: Run, labels: Sequence[Label]) -> Iterator[Clue]:
        is_pair = bool(labels) and labels[0].mark is Mark.COLON
        whole = self._wording.whole(words(labels[0].text) if is_pair else run.said)
        if is_pair:
            whole |= self._wording.whole(words(run.text[labels[0].start :]))
        if Role.FOREIGN in whole:
            yield Clue.FOREIGN_WORD
        has_known_value = len(run.said) <= PROSE_WORDS and any(each.role is Role.VALUE for _, _, each in run.found)
        if has_known_value or Role.KIND in whole:
            yield Clue.KIND_WORD

    def _beside_phrases(self, run: Run) -> Iterator[Spotted]:
        """Counts such as "320 pages", and values that the ontology lists, such as "Paperback"."""
        wanted = [(start, end, meaning) for start, end, meaning in run.found if meaning in self._valued]
        spans = run.word_spans()
        for start, end, (role, field, _) in wanted if spans else ():
            left, right = spans[start][0], spans[end - 1][1]
            if field and role is Role.VALUE:
                is_plural = run.text[right - 1] in "sS" and self._phrases.exactly(words(run.text[left : right - 1]))
                if not is_plural:
                    yield Spotted(field, left, right, Parsed((run.text[left:right],)), Clue.KNOWN_VALUE)
            elif field and (number := _COUNT.search(run.text, max(0, left - 12), left)):
                parsed = self._values.parsed[number[1], field, run.locale]
                if parsed:
                    yield Spotted(field, number.start(), right, parsed, Clue.KEYWORD)

    def _by_value_keywords(self, run: Run) -> Iterator[Spotted]:
        """Names such as "Hogarth Press", which stand between commas in a line of details."""
        fields = {meaning.field for _, _, meaning in run.found if meaning.role is Role.IN_VALUE}
        for piece in _PIECE.finditer(run.text) if len(run.said) <= PROSE_WORDS else ():
            said = words(piece[0])
            found = self._phrases.within(said)
            roles = {(role, field) for start, end, (role, field, _) in found if end - start < len(said)}
            for field in fields if is_capitalised(piece[0]) and piece[0].count(" ") < 6 else ():
                is_named = field and (Role.IN_VALUE, field) in roles and (Role.COUNTER, field) not in roles
                if field and is_named and (parsed := self._values.parsed[piece[0], field, run.locale]):
                    yield Spotted(field, *piece.span(), parsed, Clue.KNOWN_VALUE)

    def _clues(self, run: Run, spot: Spotted, spots: list[Spotted]) -> Iterator[Clue]:
        """What the words on either side say of a value."""
        yield from _alone(run, spot)
        others = [each for each in spots if each.field is spot.field] if len(spots) > 1 else spots
        if len(others) == 2 and run.text[others[0].end : others[1].start].strip() in ("-", "–", "~"):
            yield Clue.RANGE
        if not run.found or spot.field not in [meaning.field for _, _, meaning in run.found]:
            return
        since = max([spot.start - _CONTEXT, 0, *(each.end for each in others if each.end <= spot.start)])
        before = self._phrases.within(words(run.text[since : spot.start]))
        roles = {meaning.role for _, _, meaning in before if meaning.field is spot.field}
        # A word between two amounts belongs to the second.
        after = self._phrases.within(words(run.text[spot.end : spot.end + _CONTEXT])) if spot is others[-1] else []
        if Role.COUNTER in roles or (Role.COUNTER, spot.field) in [each[:2] for at, _, each in after if not at]:
            yield Clue.COUNTER_KEYWORD
        elif roles:
            yield Clue.KEYWORD


def _alone(run: Run, spot: Spotted) -> Iterator[Clue]:
    yield spot.clue
    if len(run.text) - (spot.end - spot.start) < 4 or (spot.clue is Clue.FORM_OF_VALUE and _is_dated_kind(run)):
        yield Clue.ALONE
    elif run.text.count(" ") > (PROSE_WORDS * 2 // 3 if spot.clue is Clue.CURRENCY_SIGN else PROSE_WORDS):
        yield Clue.IN_PROSE


def _is_dated_kind(run: Run) -> bool:
    """In "Paperback, 2003" the kind is no company for the year."""
    kinds = (end - start for start, end, meaning in run.found if meaning.role in (Role.KIND, Role.VALUE))
    return max(kinds, default=0) == len(run.said) - 1


def _is_unit(meaning: Meaning) -> bool:
    return meaning.role is Role.KEYWORD and meaning.field is not None and meaning.field.value_type in _COUNTED
