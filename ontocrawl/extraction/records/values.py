"""From text to a value of a field's type."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ontocrawl.extraction.records.clues import Clue, Value
from ontocrawl.extraction.records.dates import Dates
from ontocrawl.extraction.records.general import text_memo
from ontocrawl.extraction.records.locales import PageLocale, language_code
from ontocrawl.extraction.records.money import NUMBER, Money, parse_number
from ontocrawl.extraction.records.people import People, organisation
from ontocrawl.extraction.records.wording import Wording
from ontocrawl.ontology.patterns import compile_linear
from ontocrawl.ontology.shape import Field, ValueType

LONGEST_VALUE = 300
ISBN_13 = re.compile(r"97(?<!\d97)[89](?:[- ‐–]?\d){10}(?!\d)")
_ISBN_10 = re.compile(r"(?<![\d-])\d(?:[- ‐–]?\d){8}[- ‐–]?[\dXx](?![\dA-Za-z])")
_NOT_DIGIT = re.compile("[^0-9Xx]")
_NUMBER = re.compile(NUMBER)
_LIST_SEPARATOR = re.compile(r" ?[,;|/、，\n] ?")


class Parsed(NamedTuple):
    values: tuple[Value, ...]
    currency: str = ""
    others: tuple[str, ...] = ()


class Spotted(NamedTuple):
    """A value that shows its type by its form alone, and where in the text it is."""

    field: Field
    start: int
    end: int
    parsed: Parsed
    clue: Clue


def isbn_13(text: str) -> str | None:
    """An ISBN of either length as 13 digits, if its check digit is right."""
    return _checked(_NOT_DIGIT.sub("", text)[:14])


@lru_cache(maxsize=1000)
def _checked(number: str) -> str | None:
    from stdnum import ean, isbn

    if len(number) == 10 and isbn.is_valid(number):
        number = f"978{number[:9]}{ean.calc_check_digit(f'978{number[:9]}')}"
    is_filler = len(set(number[3:12])) == 1  # A row of zeros passes the check, and stands for "none".
    is_whole = len(number) == 13 and number.isdigit()
    return number if is_whole and ean.calc_check_digit(number[:12]) == number[12] and not is_filler else None


def _first_isbn(pattern: re.Pattern[str], text: str) -> str | None:
    return next(filter(None, map(isbn_13, pattern.findall(text))), None)


class Values:
    def __init__(self, wording: Wording, money: Money) -> None:
        self.money = money
        self.dates = Dates(term.language.partition("-")[0] for field in wording.fields for term in field.terms)
        self.people = People(wording)
        self._places = frozenset(wording.general.texts("place"))
        self.patterns = {field: [*map(compile_linear, field.patterns)] for field in wording.fields if field.patterns}
        plain = [field for field in wording.fields if not field.patterns]
        self._amounts, self._isbns, self._dates = (
            [field for field in plain if field.value_type is kind]
            for kind in (ValueType.MONEY, ValueType.ISBN, ValueType.DATE)
        )
        self.parsed = text_memo(self._parse)

    def spot(self, text: str, locale: PageLocale) -> list[Spotted]:
        """The amounts, ISBNs and dates in a text that has digits."""
        spots = []
        for start, end, value, sign in self.money.find(text) if self._amounts else ():
            spots += [Spotted(field, start, end, Parsed((value,), sign), Clue.CURRENCY_SIGN) for field in self._amounts]
        for match in ISBN_13.finditer(text) if self._isbns and "97" in text else ():
            if number := isbn_13(match[0]):
                spots += [Spotted(field, *match.span(), Parsed((number,)), Clue.CHECK_DIGIT) for field in self._isbns]
        if self._dates and (date := self.dates.find(text, locale)):
            parsed = Parsed((date.iso,))
            spots += [Spotted(field, date.start, date.end, parsed, Clue.FORM_OF_VALUE) for field in self._dates]
        return spots

    def spot_patterns(self, text: str, locale: PageLocale) -> Iterator[Spotted]:
        """Matches of the ontology's patterns. One of digits alone could be any number, so it needs a keyword."""
        for field, patterns in self.patterns.items():
            match = next(filter(None, (pattern.search(text) for pattern in patterns)), None)
            if match and not _NUMBER.fullmatch(match[0].strip()) and (parsed := self.parsed[match[0], field, locale]):
                yield Spotted(field, match.start(), match.end(), parsed, Clue.PATTERN)

    def _parse(self, text: str, field: Field, locale: PageLocale) -> Parsed | None:
        """The value in a text that something says is the field's."""
        if field in self.patterns:
            match = next(filter(None, (pattern.search(text) for pattern in self.patterns[field])), None)
            text = next(filter(None, match.groups()), match[0]) if match else ""
        if not text or len(text) > (10 * LONGEST_VALUE if field.is_list else LONGEST_VALUE):
            return None
        if field.value_type is ValueType.PERSON:
            named = self.people.read(field, text)
            return Parsed(named.people[: field.most], others=named.others) if named.people or named.others else None
        if field.value_type is ValueType.MONEY:
            amount = self.money.read(text)
            return Parsed((amount.value,), amount.sign) if amount else None
        if not field.is_list:
            value = self._one(field.value_type, text, locale)
            return None if value is None else Parsed((value,))
        pieces = _LIST_SEPARATOR.split(text)[: field.most]
        values = [value for piece in pieces if (value := self._one(field.value_type, piece, locale)) is not None]
        return Parsed(tuple(dict.fromkeys(values))) if values else None

    def _one(self, value_type: ValueType, text: str, locale: PageLocale) -> Value | None:
        match value_type:
            case ValueType.NAME | ValueType.TEXT:
                return text.strip(" :;,|") if any(map(str.isalnum, text)) else None
            case ValueType.ISBN:
                return _first_isbn(ISBN_13, text) or _first_isbn(_ISBN_10, text)
            case ValueType.DATE:
                date = self.dates.find(text, locale, expected=True)
                return date.iso if date else None
            case ValueType.INTEGER | ValueType.NUMBER:
                digits = _NUMBER.search(text, 0, 60)
                number = parse_number(digits[0]) if digits else None
                if number is None or value_type is ValueType.NUMBER:
                    return number
                return int(number) if number == int(number) else None
            case ValueType.LANGUAGE:
                return language_code(text, locale.language)
            case ValueType.ORGANIZATION:
                date = self.dates.find(text, locale)
                return None if date and date.start < 4 else organisation(text, self._places) or None
        return None
