"""One of a fixed set of options, such as InStock, by its name."""

from collections.abc import Iterable

from ontocrawl.extraction.values.base import Found, ValueReader
from ontocrawl.extraction.values.locale import PageLocale
from ontocrawl.extraction.values.node import Node
from ontocrawl.ontology.names import local_name
from ontocrawl.text.phrases import PhraseIndex
from ontocrawl.text.tokens import spans, words


class EnumerationReader(ValueReader):
    """Reads an option by any of its terms. A longer phrase wins, so "not in stock" is not "in stock"."""

    def prepare(self) -> None:
        self._terms = PhraseIndex((term.text, option.name) for option in self.field.options for term in option.terms)
        self._names = {"".join(words(option.name)): option.name for option in self.field.options}

    def spot(self, text: str, locale: PageLocale) -> Iterable[Found]:
        matches = self._terms.find(text)
        places = spans(text) if matches else []
        return [Found((name,), places[first][0], places[last - 1][1]) for first, last, name in matches]

    def convert(self, text: str, locale: PageLocale) -> Found | None:
        name = self._names.get("".join(words(local_name(text))))
        return Found((name,)) if name else super().convert(text, locale)

    def from_node(self, node: Node, locale: PageLocale) -> Found | None:
        return self.read([node.id, *node.types], locale) or super().from_node(node, locale)
