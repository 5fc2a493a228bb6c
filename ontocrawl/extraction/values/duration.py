"""Lengths of time, as ISO 8601: "1 hr 30 mins" is PT1H30M."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import product

from ontocrawl.extraction.values.base import Found, ValueReader
from ontocrawl.extraction.values.locale import PageLocale, cldr_locale
from ontocrawl.extraction.values.node import Node
from ontocrawl.memo import Memo
from ontocrawl.text.phrases import any_of

_SECONDS = {"day": 86_400, "hour": 3600, "minute": 60, "second": 1}
_PART = r"(?:(\d{1,9}(?:[.,]\d{1,9})?)%s)?"
_ISO = re.compile("P(?:0Y)?(?:0M)?{}T?{}{}{}".format(*(_PART % unit for unit in "DHMS")), re.IGNORECASE)
_AMOUNT = r"(?<![\d.,/])(\d{1,4}(?:[.,]\d{1,2})?(?![\d/]))? ?([¼½¾]|[1-3]/[2-4])?"
_CLOCK = re.compile(r"(\d{1,2}):([0-5]\d)(?::([0-5]\d))?")
_TRAILING_MINUTES = re.compile(r" ?([0-5]\d)(?![\w.,]| \w)")
_HAS_AMOUNT = re.compile(r"[\d¼½¾]")
_GAP = re.compile(r",? ?(?:[^\W\d]{1,3} |[&+] )?")
"""What may stand between the hours and the minutes of one duration, such as "and"."""
_ROOM = 10_000


class DurationReader(ValueReader):
    """Reads durations with the units of the page's language, which come from the Unicode CLDR, or of English."""

    def prepare(self) -> None:
        self._units = Memo(self._compile_units, _ROOM)

    def spot(self, text: str, locale: PageLocale) -> Iterator[Found]:
        if not _HAS_AMOUNT.search(text):
            return
        pattern, units = self._units[locale.language]
        start = end = last_unit = 0
        total = Fraction()
        for part in pattern.finditer(text):
            if not (part[1] or part[2]):
                continue
            unit = units.get(part[3].lower(), 0)
            if total and not (unit < last_unit and _GAP.fullmatch(text, end, part.start())):
                yield Found((_iso(total),), start, end)
                total = Fraction()
            start, end, last_unit = start if total else part.start(), part.end(), unit
            total += unit * (_number(part[1]) + _number(part[2]))
            if unit == _SECONDS["hour"] and (minutes := _TRAILING_MINUTES.match(text, end)):
                total, end = total + 60 * int(minutes[1]), minutes.end()
        if total:
            yield Found((_iso(total),), start, end)

    def convert(self, text: str, locale: PageLocale) -> Found | None:
        """Two numbers around a colon are hours and minutes, and a bare number is minutes."""
        if parts := _ISO.fullmatch(text) or _CLOCK.fullmatch(text):
            total = _seconds(parts)
        elif text.isdecimal() and len(text) < 5:
            total = Fraction(60 * int(text))
        else:
            return super().convert(text.replace("\n", " ").removeprefix("PT"), locale)
        return Found((_iso(total),)) if total else None

    def from_node(self, node: Node, locale: PageLocale) -> Found | None:
        """Of a range, the longest time."""
        return self.read(node.texts("maxValue", "value", "minValue"), locale)

    def _compile_units(self, language: str) -> tuple[re.Pattern[str], dict[str, int]]:
        from babel.units import format_unit

        units = {word: _SECONDS[unit] for unit, said in self.readers.table("duration", "unit").items() for word in said}
        locales = filter(None, (cldr_locale("en"), cldr_locale(language)))
        for locale, unit, count in product(locales, _SECONDS, (1, 2, 5, 11)):
            for said in (format_unit(count, f"duration-{unit}", length, locale=locale) for length in ("long", "short")):
                units.setdefault(re.sub(r"[\d.]", "", said).strip().lower(), _SECONDS[unit])
        # A page may say a unit twice, once to the eye and once to screen readers.
        word = rf"({any_of(filter(None, units))})(?![A-Za-zÀ-ɏа-я])\.?"
        return re.compile(rf"{_AMOUNT}[ -]?{word}(?: {word}(?= \d|$))?", re.IGNORECASE), units


def total_duration(durations: Iterable[str]) -> str:
    """The sum of durations in ISO 8601."""
    return _iso(sum(map(seconds, durations), Fraction()))


@lru_cache(1000)
def seconds(duration: str) -> Fraction:
    return _seconds(parts) if (parts := _ISO.fullmatch(duration)) else Fraction()


def _seconds(parts: re.Match[str]) -> Fraction:
    units = list(_SECONDS.values())[-len(parts.groups()) :]
    return sum((unit * _number(part) for unit, part in zip(units, parts.groups(), strict=True)), Fraction())


def _number(text: str | None) -> Fraction:
    plain = unicodedata.normalize("NFKC", text or "0").replace("\N{FRACTION SLASH}", "/")
    return Fraction(plain.replace(",", "."))


def _iso(total: Fraction) -> str:
    """The canonical form of xsd:duration, so that the store gives back what was written."""
    minutes, rest = divmod(round(total), 60)
    hours, minutes = divmod(minutes, 60)
    days, hours = divmod(hours, 24)
    time = "".join(f"{count}{unit}" for count, unit in zip((hours, minutes, rest), "HMS", strict=True) if count)
    return f"P{days}D{time and 'T'}{time}" if days else f"PT{time or '0S'}"
