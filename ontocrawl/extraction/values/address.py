"""Postal addresses, on one line with commas between their parts."""

import re
from collections.abc import Iterable

from ontocrawl.extraction.values.base import Found, ValueReader
from ontocrawl.extraction.values.locale import PageLocale
from ontocrawl.extraction.values.node import Node

_POSTCODE = re.compile(
    r", [A-Z]{2,3},? \d{4,5}(?:-\d{4})?\b"  # After a state.
    r"|\b[A-Z]{1,2}\d[A-Z\d]? \d(?:[A-Z]{2}|[A-Z]\d)\b"  # British and Canadian.
    r"|[^\W_], (?:[A-Z]{1,2}-)?(?:\d{5}|\d{4} ?[A-Z]{2}|\d\d-\d{3}|(?!19|20)\d{4}) [^\W\da-z][^\W\d]"  # Before a town.
)
_PART = re.compile(r"(?<![^|:])[^|:]+(?![^|])")
"""What follows a label or a bar, up to the next bar. Where another label follows, the address's end is not known."""
_LONGEST_FOUND = 150


class AddressReader(ValueReader):
    """Reads an address. Without a label, it takes a short text with a comma and a postcode for one."""

    def spot(self, text: str, locale: PageLocale) -> Iterable[Found]:
        parts = _PART.finditer(text) if len(text) <= _LONGEST_FOUND and "," in text else ()
        return [Found((part[0].strip(),), *part.span()) for part in parts if _POSTCODE.search(part[0])]

    def convert(self, text: str, locale: PageLocale) -> Found | None:
        parts = dict.fromkeys(filter(None, (line.strip(" ,") for line in text.split("\n"))))
        return Found((", ".join(parts),)) if any(map(str.isalpha, text)) else None

    def from_node(self, node: Node, locale: PageLocale) -> Found | None:
        return self.convert(address_text(node, self), locale) or super().from_node(node, locale)

    def split(self, text: str) -> list[str]:
        return text.split(";")


def address_text(node: Node, reader: ValueReader) -> str:
    """The parts of a PostalAddress, or of the address of a Place, with commas between them."""
    address = next(iter(node.values("address")), node)
    parts = [address] if isinstance(address, str) else map(address.text, reader.readers.words("address", "part"))
    return ", ".join(dict.fromkeys(part for part in parts if part and not reader.is_placeholder(part)))
