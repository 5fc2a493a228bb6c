"""Names of people, freed from the labels, roles, degrees and dates that pages write around them."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import cached_property

from ontocrawl.extraction.values.base import Found, ValueReader
from ontocrawl.extraction.values.date import DateReader, weekdays
from ontocrawl.extraction.values.locale import PageLocale
from ontocrawl.extraction.values.node import Node
from ontocrawl.extraction.values.organization import PUNCTUATION
from ontocrawl.ontology.shape import ValueType
from ontocrawl.text.phrases import PhraseIndex, any_of
from ontocrawl.text.tokens import UNSPACED, spans, words

_PARTS = re.compile(r"([(\[（【〔][^)\]）】〕]*[)\]）】〕]?)|[;；、|/／•·\n]")
_LIFE = re.compile(r"(?:(?:b|d|ca|fl)\. ?)?\d{3,4}\??(?: ?[-–] ?(?:\d{3,4}\??|\.+)?)?")
_COMMA = re.compile("[,，،]")
_ARABIC = re.compile("[\u0600-\u06ff]")
_TRAILING_DOTS = re.compile(r"(?<=\w{3})\.+$|…$")
_INITIALS = re.compile(r"(?:[^\W\d_]\.? ?-?){1,3}")
_ROLE_SUFFIX = rf"(?<=[{UNSPACED}]) ?[／/ ]([{UNSPACED}]{{1,3}})$"
"""Compiled only when a page needs it, since ranges this wide take milliseconds."""
_NOT_PEOPLE = re.compile(r"https?://\S+|(?<=\w\w)\.? (?:[-–—] (?!\d{4})|[$€£¥]|\d+[.,]\d\d\b).*")
_NOISE = re.compile(r"[\d:$€£¥–—-]")
"""`_LIFE` and `_NOT_PEOPLE` are slow to search for, and each needs one of these."""
_NO_NAME = re.compile(r"[\d@:?!<>=%$€£]|www\.|\.com")
_LONGEST_NAME = 60
_MOST_WORDS = 6


class _Word(Enum):
    """What a phrase among names may be."""

    TERM = auto()
    KEYWORD = auto()
    BYLINE = auto()
    OTHER_ROLE = auto()
    OTHER_VALUE = auto()
    FIRM = auto()
    INSTITUTION = auto()


_LABELS = {_Word.TERM, _Word.KEYWORD, _Word.BYLINE}


class PersonReader(ValueReader):
    """Reads a list of names. Those in a role that is a counter-keyword of the field, such as "translator", stay out."""

    longest = 10_000

    def prepare(self) -> None:
        self._phrases = PhraseIndex(self._entries(), plurals=True)
        self._roles = [said[0] for each in self.field.counter_keywords if len(said := words(each.text)) == 1]
        self._fillers = {words(text) for kind in ("filler", "honorific") for text in self.readers.words("person", kind)}
        self._generations = {words(text) for text in self.readers.words("person", "generation")}
        self._fillers -= self._generations
        self._particles = frozenset(self.readers.words("person", "particle"))
        self._subtitle = re.compile(rf"(?:{any_of(self.readers.words('subtitle'))}) \w\w")
        self._conjunction = re.compile(rf"(?:^| )(?:{any_of(self.readers.words('person', 'conjunction'))})(?: |$)")
        prepositions = any_of(self.readers.words("person", "preposition"))
        self._end = re.compile(rf" (?:{prepositions})(?: |$)| \d\d?\b|(?<=\w{{5}})\. ")
        """What ends a name: a preposition, a small number, or a full stop after what is too long for "Prof"."""
        self._dates = DateReader(self.field, self.readers)

    def looks_like(self, text: str) -> bool:
        """A few words with capitals, and perhaps a "van"."""
        if text.lower() == text.upper():
            return len(text) <= _LONGEST_NAME // 2 and _is_name(text)
        parts = [part for part in text.split() if part not in self._particles]
        is_capitalised = 1 < len(parts) < _MOST_WORDS and not any(map(str.islower, parts))
        return is_capitalised and _is_name(text) and not self._subtitle.match(text)

    def split(self, text: str) -> list[str]:
        """A role may stand on another line than its name, so `convert` takes the whole list."""
        return [text]

    def convert(self, text: str, locale: PageLocale) -> Found | None:
        names: list[str] = []
        others: list[str] = []
        text = _NOT_PEOPLE.sub("", self._without_day(text, locale)) if _NOISE.search(text) else text
        parts = _PARTS.split(text if text.isascii() else re.sub(_ROLE_SUFFIX, r" (\1)", text))
        for part, remark in zip(parts[::2], [*parts[1::2], None], strict=True):
            if not self._add_names(part, names, others):
                break
            if names and remark and self._is_other_role(remark):
                others.append(names.pop())
        kept = tuple(dict.fromkeys(name for name in names if _is_name(name) or self._is_institution(name)))
        return Found(kept if self.field.is_list else kept[:1], others=tuple(others)) if kept else None

    def exact(self, text: str, locale: PageLocale) -> Found | None:
        """Markup's word is taken for a name, unless the text is plainly a byline or a list of full names."""
        found = self.convert(text, locale)
        if found and (found.others or all(self.looks_like(str(name).replace(",", "")) for name in found.values)):
            return found
        name = self._without_label(text.strip(PUNCTUATION))
        is_name = (
            1 < len(name) <= 2 * _LONGEST_NAME and "://" not in name and name[0] not in "#/@" and not name.isdigit()
        )
        return Found((name,)) if is_name else found

    def from_node(self, node: Node, locale: PageLocale) -> Found | None:
        whole = " ".join(filter(None, map(node.text, self.readers.words("person", "part"))))
        return super().from_node(node, locale) or self.read([whole], locale)

    def _without_day(self, text: str, locale: PageLocale) -> str:
        """A byline's names come before its date and the words that lead up to it or, where nothing does, after it."""
        if not (day := self._dates.first_day(text, locale)):
            return text
        places, cut = list(spans(text[: day.start])), day.start
        labels = self._date_words | weekdays(locale.language or "en")
        has_capitals = not text[:cut].islower()
        while places and ((word := text[slice(*places[-1])]).lower() in labels or (has_capitals and word.islower())):
            cut = places.pop()[0]
        return text[:cut].rstrip(PUNCTUATION) if places else text[day.end :].lstrip(PUNCTUATION)

    @cached_property
    def _date_words(self) -> frozenset[str]:
        dates = (field for field in self.readers.fields if field.value_type is ValueType.DATE)
        own = (each.text for field in dates for each in (*field.terms, *field.counter_keywords))
        general = (*self.readers.words("date"), *self.readers.words("date", "counterWord"))
        return frozenset(" ".join((*own, *general, *self.readers.words("person", "preposition"))).lower().split())

    def _add_names(self, part: str, names: list[str], others: list[str]) -> bool:
        """Add the names in a text without brackets or semicolons. False if words like "translated by" end the list."""
        for group in self._groups(part):
            if self._is_institution(group):
                names.append(self._without_label(group.strip(PUNCTUATION)))
                continue
            end = self._end.search(group)
            is_last = bool(end and self.looks_like(self._without_label(group[: end.start()].strip(PUNCTUATION))))
            group = group[: end.start()] if end and is_last else group
            pieces = [piece.strip(PUNCTUATION) for piece in _COMMA.split(_LIFE.sub("", group))]
            # In "More, Thomas" the first word is a surname, whatever else it means.
            is_surname = len(pieces) > 1 and pieces[0].isalpha() and pieces[0].istitle() and bool(pieces[1])
            role = next((n for n in range(is_surname, len(pieces)) if self._opens_with_role(pieces[n])), None)
            kept = pieces[:is_surname] + list(filter(None, map(self._without_label, pieces[is_surname:role])))
            kept = [piece for piece in kept if not self._is_institution(piece)]  # Where the person works.
            names += [", ".join(kept)] if len(kept) == 2 and _LIFE.search(group) else self._uninverted(kept)
            if role is not None and (not role or " " in pieces[role]):
                return False
            if role and names:  # "Maude, Aylmer, translator"
                others.append(names.pop())
            if is_last:
                break
        return True

    def _groups(self, part: str) -> Iterator[str]:
        """The text between conjunctions. An "and" after "Institute of", or in "Food and Drug Office", is in a name."""
        start = 0
        for conjunction in self._conjunction.finditer(part):
            before = part[start : conjunction.start()]
            is_open = self._is_institution(before) and not self._phrases.exactly(words(before)[-1:])
            if is_open or (before.strip().isalpha() and self._is_institution(part[conjunction.end() :])):
                break
            yield before
            start = conjunction.end()
        yield part[start:]

    def _without_label(self, piece: str) -> str:
        """The piece without a word such as "by" before it. Empty if it is only such a word, a degree, or a firm."""
        said = self._phrases.split(piece)
        if not said or said in self._fillers or self.is_placeholder(piece):
            return ""
        for start, end, (kind, language) in self._phrases.find(said):
            is_whole = end - start == len(said)
            is_button = kind is _Word.TERM and start > 0  # Such as "Follow author".
            if kind is _Word.FIRM or is_button or (is_whole and kind in (*_LABELS, _Word.OTHER_VALUE)):
                return ""
            if kind in _LABELS and language == "zh" and 1 < start < end == len(said):  # No space is before the role.
                return piece[: start - end].strip(PUNCTUATION)
            # "Von" and "De" with a capital begin names, unless a whole name follows.
            is_label = kind in _LABELS and (piece[0].islower() or language in ("en", "") or len(said[0]) > 3)
            is_label = is_label or (kind is _Word.BYLINE and piece.count(" ") > end)
            if is_label and not start and piece[(cut := spans(piece)[end - 1][1]) : cut + 1] in " :：":
                rest = piece[cut:].strip(PUNCTUATION)
                return "" if kind is _Word.TERM and rest.islower() and ":" not in piece else self._without_label(rest)
        return _TRAILING_DOTS.sub("", piece) if piece[-1] in ".…" else piece

    def _uninverted(self, pieces: Sequence[str]) -> list[str]:
        """Commas part two people, but also "Melville, Herman". A piece of one word or of initials tells which."""
        names: list[str] = []
        rest = list(pieces)
        while rest:
            name = rest.pop(0)
            if names and words(name) in self._generations:
                name = f"{names.pop()}, {name}"
            elif not rest or words(rest[0]) in self._generations:
                pass
            elif name.lower() != name.upper() and (
                " " not in name or " " not in rest[0] or _INITIALS.fullmatch(rest[0])
            ):
                name = f"{name}, {rest.pop(0)}"
            elif len(pieces) == 2 and _ARABIC.match(name) and name.count(" ") < 2:
                name = f"{name}، {rest.pop(0)}"
            names.append(name)
        return names

    def _opens_with_role(self, piece: str) -> bool:
        is_role = any(not start and kind is _Word.OTHER_ROLE for start, _, (kind, _) in self._phrases.find(piece))
        return is_role or (piece[:1].islower() and self._is_shortened_role(piece.partition(" ")[0]))

    def _is_other_role(self, remark: str) -> bool:
        kinds = {kind for _, _, (kind, _) in self._phrases.find(remark)}
        return kinds.isdisjoint(_LABELS) and (_Word.OTHER_ROLE in kinds or self._is_shortened_role(remark))

    def _is_shortened_role(self, text: str) -> bool:
        """Such as "illus." or "tr."."""
        said = words(text)
        is_short = "." in text and len(said) == 1 and len(said[0]) > 1 and said not in self._fillers
        return is_short and any(role.startswith(said[0]) for role in self._roles)

    def _is_institution(self, text: str) -> bool:
        head = text.partition(",")[0]
        is_name = head.count(" ") and text.count(" ") < 3 * _MOST_WORDS and not _NO_NAME.search(text)
        return bool(is_name) and any(kind is _Word.INSTITUTION for _, _, (kind, _) in self._phrases.find(head))

    def _entries(self) -> Iterator[tuple[str, tuple[_Word, str]]]:
        field, readers = self.field, self.readers
        own = {words(each.text) for each in (*field.terms, *field.keywords)}
        general = [each for each in readers.phrases("person", "counterWord") if words(each.text) not in own]
        firms = [other for other in readers.fields if other.scheme == "imprint"]
        lists = {
            _Word.TERM: (*field.terms, *readers.phrases("person", "occupation")),
            _Word.KEYWORD: field.keywords,
            _Word.BYLINE: readers.phrases("person", "byline"),
            _Word.OTHER_ROLE: (*field.counter_keywords, *general),
            _Word.OTHER_VALUE: [term for other in readers.fields for term in other.known_values],
            # In German the one word "Herausgeber" labels an editor or a publisher; "Suhrkamp Verlag" says which.
            _Word.FIRM: [term for other in firms for term in other.terms if not term.serves_english],
            _Word.INSTITUTION: readers.phrases("person", "institution"),
        }
        for kind, phrases in lists.items():
            yield from ((text, (kind, language.partition("-")[0])) for text, language in phrases)


def _is_name(text: str) -> bool:
    return 1 < len(text) <= _LONGEST_NAME and text.count(" ") < _MOST_WORDS and not _NO_NAME.search(text)
