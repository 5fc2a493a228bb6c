"""Amounts of money: finding them in text, and reading them as their page means them."""

import re
from collections.abc import Iterator
from decimal import Decimal

from ontocrawl.extraction.values.base import Found, ValueReader
from ontocrawl.extraction.values.locale import PageLocale
from ontocrawl.extraction.values.node import Node
from ontocrawl.extraction.values.number import EXACT_NUMBER, NUMBER, parse_number
from ontocrawl.text.phrases import any_of

_NUMBER = re.compile(NUMBER)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_CUT_CENTS = re.compile(r"(\D{0,5}\d{1,3}(?:[.,]?\d{3})*)(?: [.,]? ?|[.,] )(\d\d)(\D{0,5})")
"""An amount whose cents are in an element of their own, as in "$ 12 99"."""
_UNKNOWN_SIGN = re.compile(r"(?<=[.,]\d\d) ?[^\W\d]{1,4}\.?$")
_SIGN_REACH = 7
_LETTER = r"[A-Za-zÀ-ɏͰ-ۿ]"


class MoneyReader(ValueReader):
    """Reads an amount as a decimal number, with the code of its currency beside it."""

    def prepare(self) -> None:
        self._signs = self.readers.currency_signs
        self._thousandths = frozenset(self.readers.words("money", "dividedInThousandths"))
        self._undivided = frozenset(self.readers.words("money", "undivided"))
        sign = any_of(self._signs.codes)
        self._before = re.compile(rf"(?:(?<!{_LETTER})|(?=[^\w:]))(?!:)({sign})\.? ?$")
        # In "Volume 1 $9.99" the sign belongs to the number that it touches.
        cents, dash = r"(?:(?<=€) ?(\d\d)(?![\d.,%]| \S))?", "(?:[.,:] ?[-–]{1,2})?"
        self._after = re.compile(rf"{dash}(?: (?!(?:{sign})\d))?({sign}){cents}(?!{_LETTER})")
        table = self.readers.table("money", "multiplier")
        self._multipliers = {word: int(times) for times, said in table.items() for word in said}
        # A lone letter after a space is more likely a size.
        self._times = re.compile(rf"(?<=\d)(?: (?=\w\w))?(?:{any_of(self._multipliers)})\b")
        self._endings = frozenset(sign.rstrip(".")[-2:] for sign in self._signs.codes)

    def spot(self, text: str, locale: PageLocale) -> Iterator[Found]:
        """Each number that has a currency sign beside it."""
        if cut := _CUT_CENTS.fullmatch(text):
            point = "," if "." in cut[1][-4:] else "."
            whole = self.spot(f"{cut[1]}{point}{cut[2]}{cut[3]}", locale)
            yield from (found._replace(end=len(text)) for found in whole)
            return
        taken = 0
        for number in _NUMBER.finditer(text):
            (start, end), digits = number.span(), number[0]
            if start < taken or text[end : end + 1] == "%":
                continue
            if sign := self._sign_before(text, taken, start):
                start = sign.start()
            elif sign := self._after.match(text, end):
                end, digits = sign.end(), f"{digits},{sign[2]}" if sign[2] else digits
            code = self._signs.meaning(sign[1], locale) if sign else ""
            if code and (value := parse_number(digits, code in self._thousandths)) is not None:
                if times := self._times.match(text, end):
                    value, end = value * self._multipliers[times[0].strip()], times.end()
                taken = end
                yield Found((value,), start, end, code)

    def convert(self, text: str, locale: PageLocale) -> Found | None:
        """Where an amount is expected, a bare number will do."""
        if found := super().convert(text.replace("\n", " "), locale):
            return found
        number = _NUMBER.fullmatch(_UNKNOWN_SIGN.sub("", text).rstrip(",.-–* "))
        value = parse_number(number[0], locale.currency in self._thousandths) if number else None
        return (
            None if value is None else Found((value,), currency="" if _UNKNOWN_SIGN.search(text) else locale.currency)
        )

    def exact(self, text: str, locale: PageLocale) -> Found | None:
        """In markup "." is the decimal point, unless the currency has no fractions."""
        if not EXACT_NUMBER.fullmatch(text) or (locale.currency in self._undivided and _THOUSANDS.fullmatch(text)):
            return self.convert(text, locale)
        return Found((Decimal(text),), currency=locale.currency) if text[0] != "-" else None

    def from_node(self, node: Node, locale: PageLocale) -> Found | None:
        code = self._signs.declared(node.text(*self.readers.words("currency", "keyName")), locale)
        amounts = node.texts(*self.readers.words("money", "valueKey"))
        return self.read(amounts, locale._replace(currency=code or locale.currency))

    def _sign_before(self, text: str, since: int, end: int) -> re.Match[str] | None:
        since = max(since, end - _SIGN_REACH)
        ending = text[since:end].rstrip(". ")
        is_likely = ending[-2:] in self._endings or ending[-1:] in self._endings
        return self._before.search(text, since, end) if is_likely else None
