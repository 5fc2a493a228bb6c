"""The words that recognisers look for in text: a shape's own, and the general ones for its value types."""

from collections.abc import Iterator
from enum import IntEnum, auto
from itertools import product
from typing import NamedTuple

from ontocrawl.extraction.records.general import General
from ontocrawl.extraction.records.phrases import Phrases, Words, words
from ontocrawl.ontology.domain import Phrase
from ontocrawl.ontology.shape import Field, RecordShape, ValueType

NAMED = (ValueType.PERSON, ValueType.ORGANIZATION)


class Role(IntEnum):
    TERM = auto()
    KEYWORD = auto()
    COUNTER = auto()
    VALUE = auto()
    IN_VALUE = auto()
    KIND = auto()
    TOPIC = auto()
    FOREIGN = auto()


LABELLING = frozenset({Role.TERM, Role.KEYWORD})
OF_THE_TRADE = frozenset({Role.KIND, Role.TOPIC})


class Meaning(NamedTuple):
    role: Role
    field: Field | None = None
    language: str = ""


class Wording:
    def __init__(self, shape: RecordShape, general: General) -> None:
        self.shape = shape
        self.general = general
        self.name_field = shape.name_field
        self.fields = [field for field in shape.fields if field.value_type is not ValueType.CURRENCY]
        self.of_type = {kind: [field for field in self.fields if field.value_type is kind] for kind in ValueType}
        self.amounts = self.of_type[ValueType.MONEY]
        self.telling = [
            field for field in self.fields[1:] if field.evidence is None or field.evidence >= general.least_sign
        ]
        """The fields whose values say much about what kind of thing a page describes."""
        self.decisive = {field for field in self.telling if (field.evidence or 0) >= general.least_evidence}
        """The fields of which one value is enough, such as an ISBN."""
        self.entries = list(self._entries())
        self.phrases = Phrases(self.entries)

    def roles(self, text: Words) -> set[Role]:
        """The roles of the phrases in a text."""
        return {meaning.role for _, _, meaning in self.phrases.within(text)}

    def whole(self, text: Words) -> set[Role]:
        """The roles of the phrase that a text is."""
        return {meaning.role for meaning in self.phrases.exactly(text)}

    def _entries(self) -> Iterator[tuple[str, Meaning]]:
        shape, general = self.shape, self.general
        lists: list[tuple[Role, Field | None, tuple[Phrase, ...]]] = [
            (Role.KIND, None, shape.kinds),
            (Role.TOPIC, None, shape.topics),
            (Role.FOREIGN, None, shape.counter_keywords),
        ]
        for field in self.fields:
            own = {(words(text), language) for text, language in (*field.terms, *field.keywords)}
            # What one ontology avoids, such as a list price, may be just what another asks for.
            avoided = [
                each
                for each in general.phrases(field.value_type, "counterWord")
                if own.isdisjoint(product([words(each.text)], ("", "en", each.language)))
            ]
            lists += [
                (Role.TERM, field, field.terms),
                (Role.KEYWORD, field, (*field.keywords, *general.phrases(field.value_type))),
                (Role.COUNTER, field, (*field.counter_keywords, *avoided)),
                (Role.VALUE, field, field.known_values),
                (Role.IN_VALUE, field, field.value_keywords),
            ]
        for role, owner, phrases in lists:
            yield from ((text, Meaning(role, owner, language.partition("-")[0])) for text, language in phrases)
