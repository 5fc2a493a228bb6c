"""Dates in any language, as ISO 8601 at the precision that the page shows."""

import re
from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from ontocrawl.extraction.records.locales import PageLocale, month_first, month_key, months

_YEARS = range(1450, 2100)
_YEAR = re.compile(r"\d(?<![\d$€£#]\d)(?<!\d[.,]\d\d)\d{3}(?![\d%]|[.,]\d{3})")
_LIFETIME = re.compile(r"(?<=\d{4}[-–])\d{4}|\d{4}\??[-–](?:\d{4}|[ .,;)]|$)")
_DAY = r"(\d{1,2})(?:st|nd|rd|th|er|º|°|\.)?"
_MONTH = r"([^\W\d_][^\s\d.,;:()/-]{1,14})\.?"
_OF = r"[ ,/-]*(?:(?:de|del|of) )?"
_WORDS_BEFORE = re.compile(rf"(?:(?<![\d\w]){_DAY}{_OF})?(?<![^\W\d]){_MONTH}(?:[ -]{_DAY})??[ ,/-]+(?:del? )?$")
_DIGITS_BEFORE = re.compile(r"(?<![\d./-])(?:(\d{1,2}) ?([./-]) ?)?(\d{1,2}) ?([./-]) ?$")
_DIGITS_AFTER = re.compile(r" ?[./年년-] ?(\d{1,2})(?!\d)(?: ?[./月월-] ?(\d{1,2})(?!\d) ?[日일]?| ?[月월])?")
_WORDS_AFTER = re.compile(rf"[.,]? {_MONTH}(?: (\d{{1,2}})(?!\d))?")
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)?")


class Date(NamedTuple):
    start: int
    end: int
    iso: str


class Dates:
    def __init__(self, languages: Iterable[str]) -> None:
        """`languages` are tried where a page's own does not know a month, since many pages declare the wrong one."""
        self._languages = sorted(set(languages) - {""})

    def find(self, text: str, locale: PageLocale, *, expected: bool = False) -> Date | None:
        """The first date in the text. It is worth more effort where one is `expected`."""
        for year in _YEAR.finditer(text):
            if int(year[0]) in _YEARS and (expected or not _LIFETIME.match(text, year.start())):
                return self._around(text, year, locale, expected)
        compact = _COMPACT.fullmatch(text) if expected else None
        if compact and int(compact[1]) in _YEARS and (iso := _iso(*compact.groups())):
            return Date(0, len(text), iso)
        return None

    def _around(self, text: str, year: re.Match[str], locale: PageLocale, expected: bool) -> Date:
        start, end = year.span()
        if before := _DIGITS_BEFORE.search(text, max(0, start - 12), start):
            day, month = before[1], before[3]
            if day and int(day) <= 12 and (int(month) > 12 or (before[2] != "." and month_first(locale))):
                day, month = month, day
            if iso := _iso(year[0], month, day):
                return Date(before.start(), end, iso)
        if (after := _DIGITS_AFTER.match(text, end)) and (iso := _iso(year[0], after[1], after[2])):
            return Date(start, after.end(), iso)
        if before := _WORDS_BEFORE.search(text, max(0, start - 32), start):
            number = self._month(before[2], locale, expected)
            if number and (iso := _iso(year[0], number, before[1] or before[3])):
                return Date(before.start(), end, iso)
        if after := _WORDS_AFTER.match(text, end):
            number = self._month(after[1], locale, expected=False)
            if number and (iso := _iso(year[0], number, after[2])):
                return Date(start, after.end(), iso)
        return Date(start, end, year[0] if year[0].isascii() else str(int(year[0])))

    def _month(self, word: str, locale: PageLocale, expected: bool) -> int | None:
        name = month_key(word)
        languages = [locale.language or "en", "en", *(self._languages if expected and len(name) > 2 else ())]
        return next((months(language)[name] for language in languages if name in months(language)), None)


def _iso(year: str, month: str | int, day: str | None) -> str | None:
    try:
        return date(int(year), int(month), int(day or 1)).isoformat()[: 10 if day else 7]
    except ValueError:
        return None
