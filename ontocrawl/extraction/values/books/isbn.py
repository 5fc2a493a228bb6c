"""International Standard Book Numbers, as 13 digits."""

import re
from collections.abc import Iterable
from functools import lru_cache

from ontocrawl.extraction.values.base import Found, ValueReader
from ontocrawl.extraction.values.locale import PageLocale

_ISBN_13 = re.compile(r"97(?<!\d97)[89](?:[- ‐–]?\d){10}(?!\d)")
_ISBN_10 = re.compile(r"(?<![\d-])\d(?:[- ‐–]?\d){8}[- ‐–]?[\dXx](?![\dA-Za-z])")
_NOT_DIGIT = re.compile("[^0-9Xx]")


class IsbnReader(ValueReader):
    """Reads an ISBN whose check digit is right. Ten digits could be any number, so they need a label."""

    def spot(self, text: str, locale: PageLocale) -> Iterable[Found]:
        return _valid(_ISBN_13, text) if "97" in text else []

    def convert(self, text: str, locale: PageLocale) -> Found | None:
        return next(iter(_valid(_ISBN_13, text) or _valid(_ISBN_10, text)), None)

    def is_unmistakable(self, text: str, locale: PageLocale) -> bool:
        return "isbn" in text.lower() or super().is_unmistakable(text, locale)


def _valid(pattern: re.Pattern[str], text: str) -> list[Found]:
    return [Found((number,), *match.span()) for match in pattern.finditer(text) if (number := isbn_13(match[0]))]


@lru_cache(maxsize=1000)
def isbn_13(text: str) -> str | None:
    """An ISBN of either length as 13 digits, if its check digit is right."""
    from stdnum import isbn

    number = _NOT_DIGIT.sub("", text).upper()
    number = isbn.to_isbn13(number) if isbn.is_valid(number) else ""
    # A row of zeros passes the check, and stands for "none".
    return number if len(set(number[3:12])) > 1 else None
