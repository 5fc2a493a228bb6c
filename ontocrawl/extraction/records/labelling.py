"""The labels in one run of text, and the fields that they name."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum, auto
from typing import NamedTuple

from ontocrawl.extraction.records.clues import Clue
from ontocrawl.extraction.records.general import text_memo
from ontocrawl.extraction.records.locales import PageLocale
from ontocrawl.extraction.records.phrases import MEANING, WORD, Found, Words, any_of, words
from ontocrawl.extraction.records.values import Values
from ontocrawl.extraction.records.wording import LABELLING, NAMED, Meaning, Role, Wording
from ontocrawl.ontology.shape import Field, ValueType

COLONS = ":：︰"
IMPRINT = re.compile(r"(?<=[\w\].] )(:) ([^:\d\n]{2,60}, \[?[c©]?\d{4})")
PROSE_WORDS = 14
"""A run of more words than this is a sentence."""

_COLON = re.compile(rf"[{COLONS}](?!//|\d\d\b)")
_DIGIT = re.compile(r"\d")
_BRACKETS = re.compile(r"[(（][^)）]*[)）]")
_CLAUSE_END = re.compile(r"[,;|•·(–—/] ?$|- $|^$")
_ROLE_AFTER = re.compile(r"[(（\[【][^\d)）\]】]{1,20}[)）\]】]|[ ／/][\u3400-\u9fff가-힣]{1,3}(?=$|[ ,;|/、，])")
_RESPONSIBILITY = re.compile(r"(^/| /(?=.* [-–—] )) ([^;:/]{3,100}?)(?:\.? [-–—] | ;|$)")
LONGEST_LABEL = 50
_MOST_LABEL_WORDS = 8
_COMPOUND_START, _COMPOUND_PART = 3, 5

Claims = tuple[tuple[Field, Clue], ...]


class Mark(IntEnum):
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


class Run(NamedTuple):
    """A run's text with its words and the known phrases among them."""

    text: str
    said: Words
    found: list[Found[Meaning]]
    locale: PageLocale

    def word_spans(self) -> list[tuple[int, int]]:
        spans = [word.span() for word in WORD.finditer(self.text)]
        return spans if len(spans) == len(self.said) else []


class Labeller:
    def __init__(self, wording: Wording, values: Values) -> None:
        self._wording = wording
        self._phrases = wording.phrases
        self._values = values
        terms = (
            (words(term.text), field) for field in wording.fields[1:] for term in field.terms if term.language != "en"
        )
        self._stems = {said[0]: field for said, field in terms if len(said) == 1 and len(said[0]) >= _COMPOUND_PART}
        self._endings = {stem[-_COMPOUND_PART:] for stem in self._stems}
        led = {field for field in wording.fields if field.value_type in (*NAMED, ValueType.ISBN) or field.patterns}
        self._leading = {each for _, each in wording.entries if each.role in LABELLING and each.field in led}
        """The meanings of phrases that may run into their values."""
        places = any_of(wording.general.texts("place"))
        self._placed = re.compile(rf"^(?:{places})([,:]) ([^:;\d]{{2,60}} \d{{4}})(?![-–\d])")
        self.claims = text_memo(self._claims)
        self._opening = text_memo(self._label_start)

    def labels(self, run: Run, has_value: bool) -> list[Label]:
        """`has_value` says that the run holds a value of its own, and so is no label for the next."""
        text = run.text
        labels = self._before_colons(run) if ":" in text or not text.isascii() else []
        if not labels and (run.found or self.is_compound(run.said)):
            labels = self._without_colon(run, has_value)
        if " : " in text or " / " in text or text[0] == "/" or (has_value and self._placed.match(text)):
            labels += self._by_punctuation(text)
        return labels

    def is_compound(self, said: Words) -> bool:
        return len(said) == 1 and bool(self._compounds(said[0]))

    def _claims(self, label: str, language: str) -> Claims:
        """The fields that a label names, wholly or in part, or that it speaks against."""
        said = words(label)
        found = self._phrases.within(said)
        exact = self._phrases.exactly(said)
        if not exact and (bare := _BRACKETS.sub("", label)) != label:
            exact = self._phrases.exactly(words(bare))
        clues = _named_wholly(said, exact) if exact else {}
        clues = clues or dict.fromkeys(self._named_in_part(said, found), Clue.PART_LABEL)
        # "Editor" is the publisher in Spanish, and a counter-keyword of it in English.
        native = [field for role, field, tongue in exact if role in LABELLING and tongue == (language or "en")]
        for _, _, meaning in found:
            if meaning.field and meaning.role is Role.COUNTER and meaning.field not in native:
                clues[meaning.field] = Clue.COUNTER_KEYWORD
        return tuple(clues.items())

    def _named_in_part(self, said: Words, found: list[Found[Meaning]]) -> Iterator[Field]:
        for word in said:
            if len(word) >= _COMPOUND_START + _COMPOUND_PART:
                yield from self._compounds(word)
        for start, end, (role, field, _) in found:
            is_open = field and role in LABELLING and field is not self._wording.name_field and not field.known_values
            if field and is_open and (role is Role.TERM or len("".join(said[start:end])) > 3):
                yield field

    def _compounds(self, word: str) -> list[Field]:
        """German, Dutch and others write "main publisher" as one word."""
        if word[-_COMPOUND_PART:] not in self._endings:
            return []
        ends = (word[cut:] for cut in range(_COMPOUND_START, len(word) - _COMPOUND_PART + 1))
        return [self._stems[end] for end in ends if end in self._stems]

    def _before_colons(self, run: Run) -> list[Label]:
        text, since = run.text, 0
        labels: list[Label] = []
        for colon in _COLON.finditer(text):
            start = self._opening[text[since : colon.start()], not labels]
            if start is not None:
                if labels:
                    labels[-1] = labels[-1]._replace(end=since + start)
                label, since = text[since + start : colon.start()].strip(), colon.end()
                labels.append(Label(label, Mark.COLON, self.claims[label, run.locale.language], since, len(text)))
        return labels

    def _label_start(self, text: str, is_first: bool) -> int | None:
        """The first label is all that comes before its colon; a later one must be a known phrase."""
        may_fill = is_first and 0 < len(text) <= LONGEST_LABEL
        if may_fill and not _DIGIT.search(text):
            return 0
        starts = [word.start() for word in WORD.finditer(text, max(0, len(text) - LONGEST_LABEL))]
        said = words(text[starts[0] :]) if starts else ()
        found = [first for first, end, meaning in self._phrases.within(said) if end == len(said) and meaning.field]
        start = starts[found[0]] if found and len(starts) == len(said) else None
        return 0 if may_fill and not _DIGIT.search(text, 0, start or 0) else start

    def _without_colon(self, run: Run, has_value: bool) -> list[Label]:
        text, end = run.text, len(run.text)
        meanings = self._phrases.exactly(run.said)
        if not meanings and text[-1] in ")）":
            meanings = self._phrases.exactly(words(_BRACKETS.sub("", text)))
        if meanings and not has_value and any(each.role in LABELLING for each in meanings):
            return [Label(text, Mark.WHOLE, self.claims[text, run.locale.language], end, end)]
        if labels := self._role_after(text):
            return labels
        if not self._leading.isdisjoint(map(MEANING, run.found)) and (labels := list(self._lead_ins(run))):
            return labels
        claims = () if has_value or len(run.said) > _MOST_LABEL_WORDS else self.claims[text, run.locale.language]
        return [Label(text, Mark.LOOSE, claims, end, end)] if claims else []

    def _by_punctuation(self, text: str) -> Iterator[Label]:
        """A library's record: "/ Jane Austen. - London : Penguin, 2003". Or a dealer's: "London, Penguin 2003"."""
        imprint = IMPRINT if " : " in text else self._placed
        parts = ((_RESPONSIBILITY, ValueType.PERSON, Clue.LEAD_IN), (imprint, ValueType.ORGANIZATION, Clue.IMPRINT))
        for pattern, kind, clue in parts:
            if (match := pattern.search(text)) and (fields := self._wording.of_type[kind]):
                yield Label(match[1], Mark.LEAD_IN, ((fields[0], clue),), *match.span(2))

    def _role_after(self, text: str) -> list[Label]:
        """A role after a name, as in "Jane Austen (Author)" or "夏目漱石 著"."""
        match = _ROLE_AFTER.search(text, 1)
        if not match:
            return []
        meanings = self._phrases.exactly(words(match[0]))
        people = [field for role, field, _ in meanings if role in LABELLING and field and field.is_list]
        return [Label(text, Mark.LEAD_IN, ((field, Clue.KEYWORD),), 0, len(text)) for field in people[:1]]

    def _lead_ins(self, run: Run) -> Iterator[Label]:
        """As in "by Jane Austen", "ISBN 0141439513", "Published May 2003 by Penguin" or "A novel by" before a link."""
        run, spans = self._without_date(run)
        against = {(field, end) for _, end, (role, field, _) in run.found if role is Role.COUNTER}
        for found in run.found if spans else ():
            start, end, meaning = found
            if (field := meaning.field) and meaning in self._leading and (field, start) not in against:
                left, right = spans[start][0], spans[end - 1][1]
                clue = Clue.LEAD_IN if field.value_type in NAMED else Clue.KEYWORD
                if clue is Clue.KEYWORD or _leads_to_name(run, found, field, run.text[:left]):
                    yield Label(run.text[left:right], Mark.LEAD_IN, ((field, clue),), right, len(run.text))

    def _without_date(self, run: Run) -> tuple[Run, list[tuple[int, int]]]:
        """A date may interrupt the phrase that opens a run."""
        spans = run.word_spans()
        opens = any(meaning.role is Role.KEYWORD and not start for start, _, meaning in run.found)
        if not (date := self._values.dates.find(run.text, run.locale) if opens else None):
            return run, spans
        kept = [at for at, (start, _) in enumerate(spans) if not date.start <= start < date.end]
        said = tuple(run.said[at] for at in kept)
        return run._replace(said=said, found=self._phrases.within(said)), [spans[at] for at in kept]


def _named_wholly(said: Words, meanings: Sequence[Meaning]) -> dict[Field, Clue]:
    is_slight = len(said) == 1 and len(said[0]) < 4 and said[0].isascii()
    keyworded = (field for role, field, _ in meanings if field and role is Role.KEYWORD)
    clues = {field: Clue.LEAD_IN if is_slight and field.is_list else Clue.KEYWORD for field in keyworded}
    return clues | {field: Clue.LABEL for role, field, _ in meanings if field and role is Role.TERM}


def _leads_to_name(run: Run, found: Found[Meaning], field: Field, before: str) -> bool:
    """Words such as "de" and "by" are everywhere, so they count in the page's language and at the edge of a clause."""
    start, end, (role, _, language) = found
    if role is Role.TERM:
        return "en" != language == run.locale.language and bool(_CLAUSE_END.search(before))
    is_native = language in ("", "en", run.locale.language or language)
    is_plain = end - start > 1 or field.value_type is ValueType.PERSON
    runs_on = end == len(run.said) <= PROSE_WORDS and before[-1:] == " " and run.text[len(before)].islower()
    return is_native and is_plain and (runs_on or bool(_CLAUSE_END.search(before)))
