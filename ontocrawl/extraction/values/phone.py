"""Telephone numbers, as the page writes them."""

import re
from collections.abc import Iterator

from ontocrawl.extraction.values.base import Found, ValueReader
from ontocrawl.extraction.values.locale import PageLocale

_PHONE = re.compile(r"(?<![\w.,/-])[+(]{0,2}\d(?:[ ./()‐–-]{0,3}\d){6,14}(?!\d)(?: ?,?(?:x|ext\.?) ?\d{1,6})?")
_UNMISTAKABLE = re.compile(r"\(?\+|\(\d{2,5}\)|(?:1[ .-])?\d{3}[ .-]\d{3}[.-]\d{4}|0\d{1,4}[ /-]+\d\d[\d -]{5}")
_DATE = re.compile(r"\d{1,4}([./-])\d\d?\1\d{2,4}|\d{4} ?[-–] ?[12]\d{3}")


class PhoneReader(ValueReader):
    """Reads 7 to 15 digits. Without a label it takes a country code, an area code or the usual grouping to tell."""

    def spot(self, text: str, locale: PageLocale) -> Iterator[Found]:
        return (found for found in _numbers(text) if _UNMISTAKABLE.match(text, found.start))

    def convert(self, text: str, locale: PageLocale) -> Found | None:
        return next(_numbers(text), None)


def _numbers(text: str) -> Iterator[Found]:
    return (Found((match[0],), *match.span()) for match in _PHONE.finditer(text) if not _DATE.fullmatch(match[0]))
