"""Text in the page's own words: a short value, a record's name, or long text."""

import re
from collections.abc import Iterable, Sequence

from ontocrawl.extraction.values.address import address_text
from ontocrawl.extraction.values.base import Found, ValueReader
from ontocrawl.extraction.values.locale import PageLocale
from ontocrawl.extraction.values.node import Item, Node
from ontocrawl.text.phrases import PhraseIndex
from ontocrawl.text.tokens import spans

_SCHEMA_ORG = re.compile(r"^https?://schema\.org/")
_LONGEST_TEXT = 1_000_000


class TextReader(ValueReader):
    """Reads one line of text. It finds only the terms that oc:valuesFrom names."""

    longest = 2000

    def prepare(self) -> None:
        self._known = PhraseIndex(((term.text, True) for term in self.field.known_values), plurals=True)
        self.finds = bool(self._searches or self.field.known_values)

    def spot(self, text: str, locale: PageLocale) -> Iterable[Found]:
        if not self.field.known_values or not (matches := self._known.find(text)):
            return ()
        places = spans(text)
        ranges = ((places[first][0], places[last - 1][1]) for first, last, _ in matches)
        return [Found((text[start:end],), start, end) for start, end in ranges]

    def convert(self, text: str, locale: PageLocale) -> Found | None:
        return Found((text.replace("\n", " ").strip(" :;,|"),)) if any(map(str.isalnum, text)) else None

    def read(self, items: Sequence[Item], locale: PageLocale) -> Found | None:
        """Sites also write a whole list as one text."""
        if self.field.is_list and len(items) == 1 and isinstance(items[0], str):
            items = self.split(items[0])
        return super().read(items, locale)

    def exact(self, text: str, locale: PageLocale) -> Found | None:
        return self.convert(_SCHEMA_ORG.sub("", text), locale)

    def from_node(self, node: Node, locale: PageLocale) -> Found | None:
        """A feature that is absent is no value. A number keeps its unit, and a place with no name is its address."""
        if node.text("value").lower() == "false":
            return None
        if unit := node.text("unitText"):
            return self.convert(f"{node.text('value')} {unit}", locale) if node.text("value") else None
        return super().from_node(node, locale) or self.convert(address_text(node, self), locale)

    def merge(self, found: list[Found]) -> Found | None:
        """A list keeps its repeats, as a recipe may ask for salt twice. A single value takes in all that were given."""
        values = [str(value) for each in found for value in each.values]
        if len(values) < 2:
            return found[0] if found else None
        return Found(tuple(values) if self.field.is_list else (self.join(list(dict.fromkeys(values))),))

    def join(self, texts: list[str]) -> str:
        """Markup gives "8" beside "8 slices"."""
        texts = texts[1:] if len(texts) == 2 and texts[1].startswith(f"{texts[0]} ") else texts
        return ("; " if any("," in text for text in texts) else ", ").join(texts)


class NameReader(TextReader):
    """Reads what a record is called. A record needs its name, so neither a pattern nor a placeholder takes it away."""

    longest = 400

    def prepare(self) -> None:
        super().prepare()
        self._searches, self.finds = [], False

    def from_node(self, node: Node, locale: PageLocale) -> Found | None:
        return ValueReader.from_node(self, node, locale)

    def unmatched(self, text: str) -> str:
        return text

    def is_placeholder(self, text: str) -> bool:
        return text.startswith(("{{", "${"))

    def join(self, texts: list[str]) -> str:
        return texts[0]


class LongTextReader(TextReader):
    """Reads text of any length, with a line break between its paragraphs or steps."""

    longest = _LONGEST_TEXT

    def convert(self, text: str, locale: PageLocale) -> Found | None:
        return Found((text.strip(),)) if any(map(str.isalnum, text)) else None

    def from_node(self, node: Node, locale: PageLocale) -> Found | None:
        """A step has a text, and a section has a heading and steps. A step's name often only repeats its text."""
        texts, seen = [], set()
        stack: list[Item] = [node]
        while stack:
            item = stack.pop()
            if isinstance(item, str):
                texts.append(item)
            elif item not in seen:
                seen.add(item)
                name, body = item.text("name"), item.first(*self.readers.words("longText", "keyName"))
                repeats = bool(body) and isinstance(body[0], str) and body[0].startswith(name.rstrip(".… "))
                is_numbering = bool(body) and len(name.split()) <= 2 and name.rstrip(".:")[-1:].isdigit()
                stack += reversed(body if repeats or is_numbering else [name, *body])
        return self.read(texts, locale)

    def split(self, text: str) -> list[str]:
        return text.split("\n")

    def join(self, texts: list[str]) -> str:
        return "\n".join(texts)
