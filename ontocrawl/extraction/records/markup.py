"""What embedded data calls a shape's class and its fields."""

import re
from collections.abc import Iterable

from ontocrawl.extraction.records.clues import Clue
from ontocrawl.extraction.records.general import ROOM
from ontocrawl.extraction.records.phrases import any_of, words
from ontocrawl.extraction.records.wording import Wording
from ontocrawl.memo import Memo
from ontocrawl.ontology.names import local_name
from ontocrawl.ontology.shape import Field, ValueType


def _key(name: str) -> str:
    """A name in lower case and without punctuation, so that `pub_date` and `pubDate` are one."""
    return "".join(words(name))


key = Memo(_key, ROOM).__getitem__


class Markup:
    def __init__(self, wording: Wording) -> None:
        shape, general = wording.shape, wording.general
        self.types = frozenset(local_name(iri).lower() for iri in (shape.iri, *shape.maps_to))
        self._open_types = self.types | {name.lower() for name in general.texts("openType")}
        self._other_types = {name.lower() for name in general.texts("otherType")}
        self.parts = {key(name) for name in general.texts("part")}
        self.value_keys = general.texts("valueKey")
        self.citation_prefixes = frozenset(general.texts("citationTag"))
        prefixes = (*self.citation_prefixes, *general.texts("tag"), *self.types, *(f"{t}s" for t in self.types))
        self.tag = re.compile(f"({any_of(prefixes)})[:._](.*)")
        """Parts the name of a meta tag that may describe a thing into its prefix and the rest."""
        self._fields = dict(reversed(list(_keys(wording))))
        telling = [field for field in wording.telling if field.value_type is not ValueType.MONEY]
        names = (name for field in telling for name in (field.name, *map(local_name, field.maps_to)))
        self.state_sign = re.compile(rf'"(?:{any_of(names)})\w{{0,4}}" ?:')
        """Finds a key that makes a script worth decoding."""
        self.type_sign = re.compile(f'[/:"](?:{any_of(self.types)})"', re.IGNORECASE)

    def field(self, name: str) -> Field | None:
        return self._fields.get(key(name))

    def type_clue(self, types: Iterable[str]) -> Clue | None:
        """What an item's declared types say: that it is of the shape's class, of another, or nothing."""
        names = {local_name(each).lower() for each in types}
        if names & self.types:
            return Clue.DECLARED_TYPE
        return Clue.OTHER_TYPE if names & self._other_types else None

    def may_describe(self, types: Iterable[str]) -> bool:
        return any(local_name(each).lower() in self._open_types for each in types)


def _keys(wording: Wording) -> Iterable[tuple[str, Field]]:
    """Mappings and local names first, since they are surer than terms."""
    for field in wording.shape.fields:
        yield from ((key(name), field) for name in (*map(local_name, field.maps_to), field.name))
    for field in wording.shape.fields:
        english = [term.text for term in field.terms if term.serves_english]
        for name in (*english, *wording.general.texts(field.value_type, "keyName")):
            yield from ((key(name) + ending, field) for ending in ("", "s"))
