"""Quantities, as a plain number and the symbol of its unit: "1,5 Kilogramm" is "1.5 kg"."""

import re
from collections.abc import Iterator
from decimal import Decimal

from ontocrawl.extraction.values.base import Found, ValueReader
from ontocrawl.extraction.values.locale import PageLocale
from ontocrawl.extraction.values.node import Node
from ontocrawl.extraction.values.number import EXACT_NUMBER, NUMBER, parse_number
from ontocrawl.text.phrases import any_of

_OTHER_UNIT = re.compile(rf"({NUMBER}) ?([^\W\d_][\w/²³]{{0,14}})?")


class QuantityReader(ValueReader):
    """Reads a number with its unit. It converts nothing: pounds stay pounds."""

    def prepare(self) -> None:
        units = self.readers.table("quantity", "unit")
        self._symbols = {word.lower(): symbol for symbol, said in units.items() for word in (*said, symbol)}
        self._codes = {
            code: symbol for symbol, codes in self.readers.table("quantity", "unitCode").items() for code in codes
        }
        self._quantity = re.compile(
            rf"(?<![\w.,/×])(?<![x×] )({NUMBER}) ?({any_of(self._symbols)})(?![\w/])", re.IGNORECASE
        )

    def spot(self, text: str, locale: PageLocale) -> Iterator[Found]:
        for match in self._quantity.finditer(text):
            if found := self._found(match, locale):
                yield found

    def convert(self, text: str, locale: PageLocale) -> Found | None:
        """Where a quantity is expected, any word after the number is its unit."""
        found = list(self.spot(text, locale))[:2]
        if len(found) == 2 and found[1].start - found[0].end <= 1:
            return Found((f"{found[0].values[0]} {found[1].values[0]}",))  # Such as "2 lb 3 oz".
        other = _OTHER_UNIT.fullmatch(text)
        return found[0] if found else other and self._found(other, locale)

    def from_node(self, node: Node, locale: PageLocale) -> Found | None:
        number, unit = node.text("value"), self._codes.get(node.text("unitCode")) or node.text("unitText", "unit")
        if EXACT_NUMBER.fullmatch(number):
            return Found((self._written(Decimal(number), unit),))
        return self.read([f"{number} {unit}".strip()], locale)

    def _found(self, match: re.Match[str], locale: PageLocale) -> Found | None:
        number = parse_number(match[1], thousandths=match[1][-4:-3] == ("." if locale.language in ("", "en") else ","))
        return None if number is None else Found((self._written(number, match[2] or ""),), *match.span())

    def _written(self, number: Decimal, unit: str) -> str:
        return f"{number.normalize():f} {self._symbols.get(unit.lower(), unit)}".strip()
