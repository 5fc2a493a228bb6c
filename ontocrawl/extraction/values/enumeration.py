"""One of a fixed set of options, such as InStock, by its name."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ontocrawl.extraction.values.base import Found, ValueReader
from ontocrawl.extraction.values.locale import PageLocale
from ontocrawl.ontology.names import local_name
from ontocrawl.ontology.shape import Field
from ontocrawl.text.phrases import PhraseIndex
from ontocrawl.text.tokens import spans, words

if TYPE_CHECKING:
    from ontocrawl.extraction.markup.node import Node
    from ontocrawl.extraction.values.readers import Readers


class EnumerationReader(ValueReader):
    """Reads an option by any of its terms. A longer phrase wins, so "not in stock" is not "in stock"."""

    def __init__(self, field: Field, readers: "Readers") -> None:
        super().__init__(field, readers)
        self._terms = PhraseIndex((term.text, option.name) for option in field.options for term in option.terms)
        self._names = {"".join(words(option.name)): option.name for option in field.options}

    def spot(self, text: str, locale: PageLocale) -> Iterable[Found]:
        matches = self._terms.find(text)
        places = spans(text) if matches else []
        return [Found((name,), places[first][0], places[last - 1][1]) for first, last, name in matches]

    def convert(self, text: str, locale: PageLocale) -> Found | None:
        name = self._names.get("".join(words(local_name(text))))
        return Found((name,)) if name else super().convert(text, locale)

    def from_node(self, node: "Node", locale: PageLocale) -> Found | None:
        return self.read([node.id, *node.types], locale) or super().from_node(node, locale)
