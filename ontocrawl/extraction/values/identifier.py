"""Codes that identify a thing: a shop's own, such as an SKU, or one with a check digit, such as a GTIN or an ISSN."""

import re
from collections.abc import Iterator
from importlib import import_module

from ontocrawl.extraction.values.base import Found, ValueReader
from ontocrawl.extraction.values.locale import PageLocale
from ontocrawl.ontology.value_types import CHECKED_IDENTIFIERS

_CODE = re.compile(r"(?<![\w./-])(?=[\w./-]*\d)[^\W_](?:[\w./-]{0,62}[^\W_])?(?: (?=[A-Z./-]*\d)[A-Z\d./-]+\b)*")
_CHECKED = re.compile(r"(?<![\w-])[A-Z\d](?:-?[A-Z\d]){6,33}(?![\w-])")
_GROUPED = re.compile(r"(?<![\w-])[A-Z\d]{1,6}(?: [A-Z\d]{1,6}){1,8}(?![\w-])")
_SHORTEST_UNMISTAKABLE = 10
"""One in ten numbers passes a check digit, so a shorter one needs a label."""


class IdentifierReader(ValueReader):
    """Reads a code that nothing can check. It is the first word with a digit, or the whole text if that is one word."""

    longest = 100

    def convert(self, text: str, locale: PageLocale) -> Found | None:
        text = text.strip(" :#")
        if code := _CODE.search(text):
            return Found((code[0],))
        return Found((text,)) if " " not in text and any(map(str.isalnum, text)) else None

    def exact(self, text: str, locale: PageLocale) -> Found | None:
        """Markup gives the code alone, or after the name of its kind, as in "sku:123"."""
        return self.convert(text, locale) if ":" in text else Found((text,))


class CheckedIdentifierReader(ValueReader):
    """Reads a code that python-stdnum accepts, in its compact form."""

    def prepare(self) -> None:
        self._standard = import_module(f"stdnum.{CHECKED_IDENTIFIERS[self.field.scheme]}")

    def spot(self, text: str, locale: PageLocale) -> Iterator[Found]:
        return (found for found in self._valid(text) if found.end - found.start >= _SHORTEST_UNMISTAKABLE)

    def convert(self, text: str, locale: PageLocale) -> Found | None:
        return next(self._valid(text.upper()), None)

    def _valid(self, text: str) -> Iterator[Found]:
        for match in (*_CHECKED.finditer(text), *_GROUPED.finditer(text)):
            # A row of zeros passes most checks, and stands for "none".
            if match[0].strip("0- ") and self._standard.is_valid(match[0]):
                yield Found((self._standard.compact(match[0]),), *match.span())
