"""The interface that every value type implements, and the values that it returns."""

import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from typing import TYPE_CHECKING, ClassVar, NamedTuple, TypeAlias

from ontocrawl.extraction.values.locale import PageLocale
from ontocrawl.extraction.values.node import Item, Node
from ontocrawl.ontology.patterns import compile_linear
from ontocrawl.ontology.shape import Field, RecordShape
from ontocrawl.text.tokens import words

if TYPE_CHECKING:
    from ontocrawl.extraction.values.readers import Readers

_LIST_SEPARATOR = re.compile(r" ?(?:[;|、，•·]|,(?!\d)| / ) ?")
_ONLY_DIGITS = re.compile(r"[\d.,\s]*")
_SLOT = re.compile(r"\{\{|\$\{|\$[a-z][A-Za-z_]+$")
_LONGEST_PLACEHOLDER = 30


class Nested(NamedTuple):
    """A record inside another, such as a job's employer."""

    shape: RecordShape
    fields: "tuple[tuple[Field, tuple[Value, ...]], ...]"


Value: TypeAlias = str | int | Decimal | Nested


class Found(NamedTuple):
    """The value of a field, or the members of its list, and where in the text they stand."""

    values: tuple[Value, ...]
    start: int = 0
    end: int = 0
    currency: str = ""
    """The ISO 4217 code of an amount of money, if the text or the page tells it."""
    others: tuple[str, ...] = ()
    """People named in the same text in another role, such as a translator."""


class ValueReader:
    """Reads the values of one field. Callers use `find`, `parse` and `read`.

    A value type overrides `spot` if its values can be told by their form, and `convert` if one that is expected may
    look different. It overrides `exact` and `from_node` if markup has its own way to write them. This class applies the
    field's patterns, splits lists and drops placeholders.
    """

    longest: ClassVar[int] = 300
    """A longer text is not one value."""

    def __init__(self, field: Field, readers: "Readers") -> None:
        self.field = field
        self.readers = readers
        self._patterns = [compile_linear(pattern) for pattern in field.patterns]
        # A pattern that is tied to the start of a text describes a value, and cannot pick one out.
        self._searches = [each for each in self._patterns if not each.pattern.startswith("^")]
        self.finds = bool(self._searches) or type(self).spot is not ValueReader.spot
        """Whether `find` can return anything."""
        self.prepare()

    def prepare(self) -> None:
        """Compile what the type needs of its field and of the word lists."""

    def find(self, text: str, locale: PageLocale) -> list[Found]:
        """The values that a text shows by their form alone."""
        if not self._searches:
            return list(self.spot(text, locale))
        matches = (match for pattern in self._searches if (match := pattern.search(text)))
        # A match of digits alone could be any number.
        parsed = ((self.parse(match[0], locale), match) for match in matches if not _ONLY_DIGITS.fullmatch(match[0]))
        return [found._replace(start=match.start(), end=match.end()) for found, match in parsed if found]

    def parse(self, text: str, locale: PageLocale) -> Found | None:
        """The value in a text that is said to be the field's. A line break parts the members of a list."""
        members = map(self._narrowed, self.split(text) if self.field.is_list else [text])
        found = self.merge([each for member in members if member and (each := self.convert(member, locale))])
        return found and (found if found.end and not self.field.is_list else found._replace(start=0, end=len(text)))

    def read(self, items: Sequence[Item], locale: PageLocale) -> Found | None:
        """The value that markup gives the field, as texts or as nodes."""
        return self.merge(list(self.read_each(items, locale)))

    def read_each(self, items: Iterable[Item], locale: PageLocale) -> Iterator[Found]:
        for item in items:
            if isinstance(item, str):
                found = self.exact(text, locale) if (text := self._narrowed(item)) else None
            else:
                found = self.from_node(item, locale)
            if found:
                yield found

    def looks_like(self, text: str) -> bool:
        """Whether a text is written as such values are, for types that `find` cannot pick out."""
        return False

    def is_unmistakable(self, text: str, locale: PageLocale) -> bool:
        """Whether a text is such a value even under a key that may hold anything, such as "identifier"."""
        return bool(self.find(text, locale))

    def spot(self, text: str, locale: PageLocale) -> Iterable[Found]:
        """Each value in a text of which nothing is known. It meets every short text of a page, so it must be quick."""
        return ()

    def convert(self, text: str, locale: PageLocale) -> Found | None:
        """One value from a text in which it is expected."""
        return next(iter(self.spot(text, locale)), None)

    def exact(self, text: str, locale: PageLocale) -> Found | None:
        """One value from a text in markup."""
        return self.convert(text, locale)

    def from_node(self, node: Node, locale: PageLocale) -> Found | None:
        """One value from an object in markup."""
        return self.read(node.texts(*self.readers.words("valueKey")), locale)

    def split(self, text: str) -> list[str]:
        """The members of a list: its lines, or else the parts of its one line."""
        return text.split("\n") if "\n" in text else _LIST_SEPARATOR.split(text)

    def merge(self, found: list[Found]) -> Found | None:
        """Several values as the field holds them: all of a list, or else the first."""
        if len(found) < 2 or not self.field.is_list:
            return found[0] if found else None
        values = tuple(dict.fromkeys(value for each in found for value in each.values))
        return found[0]._replace(values=values, others=tuple(name for each in found for name in each.others))

    def _narrowed(self, text: str) -> str:
        """The part of a text that the field's patterns ask for. Empty if it is too long, or a placeholder."""
        if self._patterns:
            match = next(filter(None, (pattern.search(text) for pattern in self._patterns)), None)
            text = next(filter(None, match.groups()), match[0]) if match else self.unmatched(text)
        return "" if len(text) > self.longest or self.is_placeholder(text) else text

    def unmatched(self, text: str) -> str:
        """What is left of a text that none of the field's patterns matches."""
        return ""

    def is_placeholder(self, text: str) -> bool:
        """True for "N/A" and the like, and for a slot that a template has left unfilled."""
        return bool(_SLOT.match(text)) or (
            len(text) < _LONGEST_PLACEHOLDER and words(text) in self.readers.placeholders
        )
