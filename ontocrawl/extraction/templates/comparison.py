"""Whether two values are the same, and what a user means by one."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal

from ontocrawl.extraction.values import Nested, PageLocale, Value, ValueReader
from ontocrawl.ontology.shape import ValueType
from ontocrawl.text.tokens import words

TEXTUAL = frozenset(
    ValueType[name] for name in ("NAME", "TEXT", "LONG_TEXT", "PERSON", "ORGANIZATION", "PHONE", "ADDRESS", "QUANTITY")
)
"""The types whose values may be kept as the page writes them."""
SPELLINGS = (("en", "US"), ("en", "GB"), ("de", "DE"))
"""Languages and territories that between them have each order of day and month, and each decimal sign."""

_LONG_TEXT = 30
_SCIENTIFIC = re.compile(r"-?\d(\.\d+)?[eE][-+]\d\d?")
_EXPORTED = re.compile(r"-?\d+(\.\d+)?|\d{4}-\d\d.*|P[\dT]\w+|https?:.*|[A-Za-z]+")


def meant(reader: ValueReader, typed: Sequence[str], locale: PageLocale) -> tuple[Value, ...]:
    """The values that a user means: texts as they are, and the rest as an export or the page would write them."""
    if reader.field.value_type in TEXTUAL or reader.field.value_type is ValueType.RECORD:
        return tuple(typed)
    values: list[Value] = []
    for text in (unicodedata.normalize("NFKC", each) for each in typed):
        text = f"{Decimal(text):f}" if _SCIENTIFIC.fullmatch(text) else text
        found = reader.read([text], locale) if _EXPORTED.fullmatch(text) else reader.parse(text, locale)
        values += found.values if found else [text]
    return tuple(values)


def same(ours: Sequence[Value], theirs: Sequence[Value]) -> bool:
    """Whether the values are equal, in any order. A list may also have been written as one text."""
    one, other = ([_plain(value) for value in values] for values in (ours, theirs))
    return set(one) == set(other) or (
        1 in (len(one), len(other)) and "".join(map(str, one)) == "".join(map(str, other))
    )


def likeness(ours: Sequence[Value], theirs: Sequence[Value]) -> float:
    """1 for the same values. Lists and long texts may also be nearly the same, by their words and their members."""
    if same(ours, theirs):
        return 1.0
    if len(theirs) < 2 and not any(is_long(str(each)) for each in theirs):
        return 0.0
    fewer, more = sorted((len(ours), len(theirs)))
    return 0.99 * overlap(ours, theirs) * (math.sqrt(fewer / more) if len(theirs) > 1 else 1)


def overlap(ours: Sequence[Value], theirs: Sequence[Value]) -> float:
    """The share of their words that two lists or texts have in common."""
    one, other = (Counter(words(" ".join(map(as_text, values)))) for values in (ours, theirs))
    return 2 * (one & other).total() / max(1, one.total() + other.total())


def is_long(text: str) -> bool:
    """Such a text is looked for line by line, and need not match word for word."""
    return "\n" in text or len(words(text)) > _LONG_TEXT


def as_text(value: Value) -> str:
    """A nested record is known by its first value, which is its name."""
    return as_text(value.fields[0][1][0]) if isinstance(value, Nested) else str(value)


def _plain(value: Value) -> object:
    """What two spellings of a value share: a number, or its words without case, spaces or punctuation."""
    return value if isinstance(value, int | Decimal) else "".join(words(as_text(value))) or as_text(value)
