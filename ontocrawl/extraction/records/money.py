"""Amounts of money: finding them in text, and reading them as their page's locale means them."""

import re
from collections import defaultdict
from decimal import Decimal
from typing import NamedTuple

from ontocrawl.extraction.records.general import General
from ontocrawl.extraction.records.phrases import any_of

NUMBER = r"(?:\d{1,3}(?:[ '’]\d{3}(?!\d))+(?:[.,]\d{1,2})?|\d(?:[\d.,٫٬]{0,14}\d)?|[.,]\d\d(?!\d))"
_NUMBER = re.compile(NUMBER)
_PLAIN = re.compile(r"\d{1,12}(\.(\d{1,2}|\d{4,8}))?")
_SEPARATORS = str.maketrans("٫٬", ".,", "'’ ")
_SIGN_REACH = 7
_LETTER = r"[A-Za-zÀ-ɏͰ-ۿ]"


class Amount(NamedTuple):
    start: int
    end: int
    value: Decimal
    sign: str


def parse_number(text: str, thousandths: bool = False) -> Decimal | None:
    """Three digits after a lone separator are thousands, unless the unit has `thousandths`."""
    if _PLAIN.fullmatch(text):
        return Decimal(text)
    from price_parser.parser import parse_number

    text = text.translate(_SEPARATORS)
    decimal = text[-4:-3] in (".", ",") and (thousandths or text.startswith("0"))
    return parse_number(text, text[-4] if decimal else None)


class Money:
    def __init__(self, general: General) -> None:
        self._codes: dict[str, list[str]] = defaultdict(list)
        for line in general.texts("money", "currencySign"):
            signs, _, codes = line.partition("=")
            for sign in (*signs.split(), *codes.split()):
                self._codes[sign] += [sign] if sign in codes.split() else codes.split()
        self._thousandths = frozenset(general.texts("money", "dividedInThousandths"))
        sign = any_of(self._codes)
        self._before = re.compile(rf"(?:(?<!{_LETTER})|(?=[^\w:]))(?!:)({sign})\.? ?$")
        self._after = re.compile(rf"(?:[.,:] ?[-–]{{1,2}})? ?({sign})(?:(?<=€)(\d\d)(?![\d.,]))?(?!{_LETTER})")
        self._endings = frozenset(sign.rstrip(".")[-2:] for sign in self._codes)
        self._lettered = frozenset(sign for sign in self._codes if len(sign) > 1)
        symbols = "".join({sign[-1] for sign in self._codes if not sign[-1].isalpha() and sign[-1] not in ".-"})
        self._symbol = re.compile(rf"[{re.escape(symbols)}円元원](?:\s?[\d.,]|(?<=\d.)|(?<=\d\s.))")

    def borders_on_sign(self, text: str) -> bool:
        """Whether a text begins or ends with a sign, whose number may then be in the next element."""
        return bool(self._after.match(text) or self._sign_before(text, 0, len(text)))

    def seen_in(self, text: str) -> bool:
        """A quick test of much text, which may say yes in vain."""
        return bool(self._symbol.search(text)) or not self._lettered.isdisjoint(text.replace(".", " ").split())

    def find(self, text: str) -> list[Amount]:
        """Each number that has a currency sign beside it."""
        amounts: list[Amount] = []
        for number in _NUMBER.finditer(text):
            start, end = number.span()
            taken = amounts[-1].end if amounts else 0
            if start < taken or text[end : end + 1] == "%":
                continue
            digits = number[0]
            if mark := self._sign_before(text, taken, start):
                start = mark.start()
            elif mark := self._after.match(text, end):
                end, digits = mark.end(), f"{digits},{mark[2]}" if mark[2] else digits
            if mark and (value := parse_number(digits, self._in_thousandths(mark[1]))) is not None:
                amounts.append(Amount(start, end, value, mark[1]))
        return amounts

    def read(self, text: str) -> Amount | None:
        """An amount where one is expected, so that a bare number will do."""
        if _PLAIN.fullmatch(text):
            return Amount(0, len(text), Decimal(text), "")
        if amounts := self.find(text):
            return amounts[0]
        number = _NUMBER.fullmatch(text.rstrip(",.-–* "))
        value = parse_number(number[0]) if number else None
        return None if value is None else Amount(0, len(text), value, "")

    def code(self, sign: str, declared: str, territory: str) -> str:
        """The ISO 4217 code that a sign means on a page. Such a code begins with that of its country."""
        codes = self._codes.get(sign) or ([sign] if sign else [])
        if not codes or declared in codes:
            return declared
        return next((code for code in codes if code[:2] == territory), codes[0])

    def declared(self, text: str) -> str:
        """The code in a field of embedded data."""
        text = text.strip()
        return text.upper() if re.fullmatch("[A-Za-z]{3}", text) else next(iter(self._codes.get(text, ())), "")

    def _sign_before(self, text: str, since: int, end: int) -> re.Match[str] | None:
        since = since if since > end - _SIGN_REACH else end - _SIGN_REACH
        ending = text[since:end].rstrip(". ")
        is_likely = ending[-2:] in self._endings or ending[-1:] in self._endings
        return self._before.search(text, since, end) if is_likely else None

    def _in_thousandths(self, sign: str) -> bool:
        return self._codes[sign][0] in self._thousandths
