"""Whole and decimal numbers, with the separators of any locale."""

import re
from collections.abc import Iterator
from decimal import Decimal

from ontocrawl.extraction.values.base import Found, ValueReader
from ontocrawl.extraction.values.locale import PageLocale
from ontocrawl.ontology.shape import ValueType
from ontocrawl.text.phrases import any_of

NUMBER = r"(?:\d{1,3}(?:[ '’]\d{3}(?!\d))+(?:[.,]\d{1,2})?|\d(?:[\d.,٫٬]{0,14}\d)?|(?<!\w)[.,]\d\d(?!\d))"
EXACT_NUMBER = re.compile(r"[-+]?(?:\d{1,18}(?:\.\d{0,18})?|\.\d{1,18})(?:[eE][-+]?\d{1,2})?", re.ASCII)
"""As JSON and schema.org write a number: "." is the decimal point, and nothing groups the digits."""
_SIGNED = re.compile(rf"((?<![^\s(:])[-−])?({NUMBER})")
_PLAIN = re.compile(r"\d{1,12}(\.(\d{1,2}|\d{4,8}))?")
_SEPARATORS = str.maketrans("٫٬", ".,", "'’ ")
_REACH = 60
"""How far into a text an expected number may begin."""


def parse_number(text: str, thousandths: bool = False) -> Decimal | None:
    """Three digits after a lone separator are thousands, unless the unit has `thousandths`."""
    if _PLAIN.fullmatch(text):
        return Decimal(text)
    from price_parser.parser import parse_number

    text = text.translate(_SEPARATORS)
    is_decimal = text[-4:-3] in (".", ",") and (thousandths or text.startswith("0"))
    return parse_number(text, text[-4] if is_decimal else None)


class NumberReader(ValueReader):
    """Reads numbers. For an integer field, a number with a fraction is no value."""

    def prepare(self) -> None:
        """An upper bound, as in "4 to 6" or "4.5 out of 5", belongs to the number before it."""
        joints = any_of(self.readers.words(self.field.scheme or "number", "beforeBound"))
        self._bounded = re.compile(rf"{_SIGNED.pattern}(?: ?(?:{joints}) ?\d\d?0?(?![\d.,]?\d))?", re.IGNORECASE)

    def spot(self, text: str, locale: PageLocale) -> Iterator[Found]:
        for match in self._bounded.finditer(text):
            number = parse_number(match[2], thousandths=locale.language == "en" and match[2][-4:-3] == ".")
            if number is not None and (found := self._found(-number if match[1] else number)):
                yield found._replace(start=match.start(), end=match.end())

    def convert(self, text: str, locale: PageLocale) -> Found | None:
        first, found = _SIGNED.search(text), super().convert(text, locale)
        return found if first and found and found.start == first.start() < _REACH else None

    def exact(self, text: str, locale: PageLocale) -> Found | None:
        number = text.partition(" ")[0]
        is_exact = EXACT_NUMBER.fullmatch(number) and not text[len(number) + 1 :][:1].isdigit()
        return self._found(Decimal(number)) if is_exact else self.convert(text, locale)

    def _found(self, number: Decimal) -> Found | None:
        if self.field.value_type is not ValueType.INTEGER:
            return Found((number,))
        return Found((int(number),)) if number == int(number) else None
