"""Postal addresses, on one line with commas between their parts."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from ontocrawl.extraction.values.base import Found, ValueReader
from ontocrawl.extraction.values.locale import PageLocale

if TYPE_CHECKING:
    from ontocrawl.extraction.markup.node import Node

_POSTCODE = re.compile(
    r", [A-Z]{2,3},? \d{4,5}(?:-\d{4})?\b"  # After a state.
    r"|\b[A-Z]{1,2}\d[A-Z\d]? \d(?:[A-Z]{2}|[A-Z]\d)\b"  # British and Canadian.
    r"|[^\W_], (?:[A-Z]{1,2}-)?(?:\d{5}|\d{4} ?[A-Z]{2}|\d\d-\d{3}|(?!19|20)\d{4}) [^\W\da-z][^\W\d]"  # Before a town.
)
_LONGEST_FOUND = 150


class AddressReader(ValueReader):
    """Reads an address. Without a label, it takes a short text with a postcode for one."""

    def spot(self, text: str, locale: PageLocale) -> Iterable[Found]:
        return [Found((text,), 0, len(text))] if len(text) <= _LONGEST_FOUND and _POSTCODE.search(text) else []

    def convert(self, text: str, locale: PageLocale) -> Found | None:
        parts = dict.fromkeys(filter(None, (line.strip(" ,") for line in text.split("\n"))))
        return Found((", ".join(parts),)) if any(map(str.isalpha, text)) else None

    def from_node(self, node: "Node", locale: PageLocale) -> Found | None:
        """A PostalAddress, or a Place that has one."""
        if inner := node.values("address"):
            return self.read(inner, locale)
        parts = [node.text(key) for key in self.readers.words("address", "part")]
        text = "\n".join(part for part in parts if not self.is_placeholder(part))
        return self.convert(text, locale) or super().from_node(node, locale)

    def split(self, text: str) -> list[str]:
        return text.split(";")
