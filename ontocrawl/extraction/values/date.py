"""Dates in any language, as ISO 8601 at the precision that the page shows."""

import re
from collections.abc import Iterator
from datetime import UTC, date, datetime
from functools import lru_cache

from ontocrawl.extraction.values.base import Found, ValueReader
from ontocrawl.extraction.values.locale import PageLocale, cldr_locale
from ontocrawl.text.tokens import primary_language, unaccented, words

_YEARS = range(1450, 2100)
_YEAR = re.compile(r"\d(?<![\d$€£#]\d)(?<!\d[.,]\d\d)\d{3}(?![\d%]|[.,]\d{3})")
_LIFETIME = re.compile(r"(?<=\d{4}[-–])\d{4}|\d{4}\??[-–](?:\d{4}|[ .,;)]|$)")
_DAY = r"(\d{1,2})(?:st|nd|rd|th|er|º|°|\.)?"
_MONTH = r"([^\W\d_][^\s\d.,;:()/-]{1,14})\.?"
_OF = r"[ ,/-]*(?:(?:de|del|of) )?"
_WORDS_BEFORE = re.compile(rf"(?:(?<![\d\w]){_DAY}{_OF})?(?<![^\W\d]){_MONTH}(?:[ -]{_DAY})??[ ,/-]+(?:del? )?$")
_DIGITS_BEFORE = re.compile(r"(?<![\d./-])(?:(\d{1,2}) ?([./-]) ?)?(\d{1,2}) ?([./-]) ?$")
_DIGITS_AFTER = re.compile(r" ?[./年년-] ?(\d{1,2})(?!:?\d)(?: ?[./月월-] ?(\d{1,2})(?!\d) ?[日일]?| ?[月월])?")
_WORDS_AFTER = re.compile(rf"[.,]? {_MONTH}(?: (\d{{1,2}})(?!\d))?")
_RANGES = (
    re.compile(r"(?:(?:^|(?<=: ))|(?<![\w:.-])(?=\S+[-–]\d))(?P<day>\d\d?)\w{0,2}\.? ?[-–] ?(?P<last>\d\d?\S* \S+ )$"),
    re.compile(r"(?<![\w:.-])(?P<day>\d\d?)\w{0,2}\.? (?P<month>[^\W\d]+)\.? ?[-–] ?(?P<last>\d\d?\S* \S+ )$"),
    re.compile(r"\b(?P<month>[^\W\d]+)\.? (?P<day>\d\d?)\w{0,2} ?[-–] ?(?P<last>(?:[^\W\d]+\.? )?\d\d?\w{0,2},? )$"),
)
"""What stands before the one year of "9–11 March 2024", "28 February – 2 March 2024" or "March 9–11, 2024"."""
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)?")
_SHORT_YEAR = re.compile(r"(?<![\d./-])\d{1,2}([./-])\d{1,2}\1(\d\d)(?![\d./-])")
_TIMESTAMP = re.compile(r"(1\d{9})(?:\d{3})?")
_DATE_TIME = re.compile(r"(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(:\d\d)?(?:\.\d+)?(Z|[-+]\d\d:\d\d)?", re.ASCII)
_TIME_BEFORE_YEAR = re.compile(r"\d\d:\d\d:\d\d (?:[A-Z]{2,5} |[-+]\d{4} )?(?=\d{4})")
_DAY_LENGTH = 10
_PIVOT = 50
"""A year of two digits below this is in the present century."""


class DateReader(ValueReader):
    """Reads a year, a month or a day. A field of dates with times keeps the time that markup gives."""

    def prepare(self) -> None:
        # Many pages declare the wrong language, so those of the ontology are tried as well.
        self._languages = sorted({primary_language(term.language) for term in self.field.terms} - {""})
        named = {word for term in self.field.terms for word in words(term.text)}
        self._is_end = any(word in named for each in self.readers.words("date", "endWord") for word in words(each))

    def spot(self, text: str, locale: PageLocale) -> Iterator[Found]:
        for year in _YEAR.finditer(text):
            if int(year[0]) in _YEARS and not _LIFETIME.match(text, year.start()):
                yield self._around(text, year, locale, [])

    def first_day(self, text: str, locale: PageLocale) -> Found | None:
        """The first date that has its day, which may be in any of the ontology's languages."""
        dates = (self._around(text, year, locale, self._languages) for year in _YEAR.finditer(text))
        return next((each for each in dates if len(str(each.values[0])) == _DAY_LENGTH), None)

    def convert(self, text: str, locale: PageLocale) -> Found | None:
        if year := next((year for year in _YEAR.finditer(text) if int(year[0]) in _YEARS), None):
            return self._around(text.replace("\n", " "), year, locale, self._languages)
        if short := _SHORT_YEAR.search(text):
            century = "20" if int(short[2]) < _PIVOT else "19"
            return self.convert(f"{short[0][:-2]}{century}{short[2]}", locale)
        compact = _COMPACT.fullmatch(text)
        iso = _iso(*compact.groups()) if compact and int(compact[1]) in _YEARS else None
        return Found((iso,)) if iso else None

    def exact(self, text: str, locale: PageLocale) -> Found | None:
        if seconds := _TIMESTAMP.fullmatch(text):
            text = datetime.fromtimestamp(int(seconds[1]), UTC).isoformat()
        found = self.convert(_TIME_BEFORE_YEAR.sub("", text), locale)
        if found and self.field.scheme == "datetime" and (moment := _DATE_TIME.match(text)):
            return Found((f"{found.values[0]}T{moment[2]}{moment[3] or ':00'}{moment[4] or ''}",))
        return found

    def _around(self, text: str, year: re.Match[str], locale: PageLocale, languages: list[str]) -> Found:
        """The date to which a year belongs. Its month may be named in one of the further `languages`."""
        start, end = year.span()
        if before := _DIGITS_BEFORE.search(text, max(0, start - 12), start):
            day, month = before[1], before[3]
            month_first = before[2] != "." and _month_comes_first(locale.language or "en", locale.territory)
            if day and int(day) <= 12 and (int(month) > 12 or month_first):
                day, month = month, day
            if iso := _iso(year[0], month, day):
                return Found((iso,), before.start(), end)
        if (after := _DIGITS_AFTER.match(text, end)) and (iso := _iso(year[0], after[1], after[2])):
            return Found((iso,), start, after.end())
        if span := self._range(text, year, [locale.language, "en", *languages]):
            return span
        if before := _WORDS_BEFORE.search(text, max(0, start - 32), start):
            number = _month(before[2], [locale.language, "en", *(languages if len(before[2]) > 2 else ())])
            if number and (iso := _iso(year[0], number, before[1] or before[3])):
                return Found((iso,), before.start(), end)
        if after := _WORDS_AFTER.match(text, end):
            number = _month(after[1], [locale.language, "en"])
            if number and (iso := _iso(year[0], number, after[2])):
                return Found((iso,), start, after.end())
        return Found((str(int(year[0])),), start, end)

    def _range(self, text: str, year: re.Match[str], languages: list[str]) -> Found | None:
        """The first day of a range that names its year once, or its last day for a field such as "end date"."""
        since, until = max(0, year.start() - 40), year.start()
        if "-" not in text[since:until] and "–" not in text[since:until]:
            return None
        for match in filter(None, (pattern.search(text, since, until) for pattern in _RANGES)):
            named = match.groupdict().get("month")
            ending = _WORDS_BEFORE.search(match["last"]) or _WORDS_BEFORE.search(f"{named} {match['last']}")
            month = ending and _month(ending[2], languages)
            if not ending or not month or not (last := _iso(year[0], month, ending[1] or ending[3])):
                continue
            opening = _month(named, languages) if named else month
            first = opening and _iso(str(int(year[0]) - (opening > month)), opening, match["day"])
            if first and first < last:
                return Found((last if self._is_end else first,), match.start(), year.end())
        return None


def _iso(year: str, month: str | int, day: str | None) -> str | None:
    try:
        return date(int(year), int(month), int(day or 1)).isoformat()[: _DAY_LENGTH if day else 7]
    except ValueError:
        return None


@lru_cache(200)
def _month_comes_first(language: str, territory: str) -> bool:
    found = cldr_locale(f"{language}_{territory}", "en_GB" if language == "en" and territory else language)
    pattern = found.date_formats["short"].pattern if found else "dM"
    return pattern.find("M") < pattern.find("d") and not pattern.startswith("y")


def _month(word: str, languages: list[str]) -> int | None:
    name = _month_key(word)
    return next(filter(None, (_months(language).get(name) for language in languages)), None)


@lru_cache(200)
def _months(language: str) -> dict[str, int]:
    """Month numbers by name, in every grammatical form and abbreviation that the language has."""
    if not (found := cldr_locale(language)):
        return {}
    forms = [found.months[use][width] for use in ("format", "stand-alone") for width in ("abbreviated", "wide")]
    names = {_month_key(name): number for form in forms for number, name in form.items()}
    clipped = {name[:4]: number for name, number in names.items() if sum(n[:4] == name[:4] for n in names) == 1}
    return clipped | names


@lru_cache(200)
def weekdays(language: str) -> frozenset[str]:
    """In lower case. Short forms are left out, since "Sun" and "Mar" are names too."""
    found = cldr_locale(language)
    return frozenset(name.lower() for name in found.days["format"]["wide"].values()) if found else frozenset()


def _month_key(name: str) -> str:
    return unaccented(name).removeprefix("de ").strip(". ")
