"""Currencies, as ISO 4217 codes, and the signs that stand for them."""

import re
from collections import defaultdict
from typing import TYPE_CHECKING

from ontocrawl.extraction.values.base import Found, ValueReader
from ontocrawl.extraction.values.locale import PageLocale
from ontocrawl.rdf import OC
from ontocrawl.web import urls

if TYPE_CHECKING:
    from ontocrawl.extraction.values.readers import Readers


class CurrencySigns:
    """The codes that each sign may mean, likeliest first. A code is its own sign."""

    def __init__(self, readers: "Readers") -> None:
        index = readers.domain.index
        homes = {home: urls.resolve(home) for home in index.subjects(OC.siteCurrency)}
        self._of_site = {
            urls.site(url): index.texts(home, OC.siteCurrency)[0].upper() for home, url in homes.items() if url
        }
        self.codes: dict[str, list[str]] = defaultdict(list)
        for line in readers.words("money", "currencySign"):
            signs, codes = (part.split() for part in line.split("=", 1))
            for sign in (*signs, *codes):
                self.codes[sign] += [sign] if sign in codes else codes

    def meaning(self, sign: str, locale: PageLocale) -> str:
        """The code that a sign means on a page: that of its markup, of its site in the ontology, or of its country."""
        codes = self.codes.get(sign)
        if not codes or locale.currency in codes:
            return locale.currency
        if (
            self._of_site
            and urls.is_web(locale.base)
            and (stated := self._of_site.get(urls.site(locale.base))) in codes
        ):
            return stated
        return next((code for code in codes if code[:2] == locale.territory), codes[0])

    def declared(self, text: str, locale: PageLocale) -> str:
        """The code in a text that is a code or a sign, or else nothing."""
        if text in self.codes:
            return self.meaning(text, locale)
        return text.upper() if re.fullmatch("[A-Za-z]{3}", text) else ""


class CurrencyReader(ValueReader):
    """Reads a currency that a page states apart from any amount."""

    def convert(self, text: str, locale: PageLocale) -> Found | None:
        code = self.readers.currency_signs.declared(text.strip(), locale)
        return Found((code,)) if code else None
