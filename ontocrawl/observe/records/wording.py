"""The words that recognisers look for: a shape's own, and the general ones in the weights file."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from pyoxigraph import NamedNode

from ontocrawl.observe.records.clues import Clue
from ontocrawl.observe.records.phrases import Phrases, Words, words
from ontocrawl.ontology.domain import Domain, Phrase
from ontocrawl.ontology.names import OC, local_name
from ontocrawl.ontology.shape import Field, RecordShape, ValueType, phrases_of

CACHED = 20_000
"""Sites repeat most of their text and nearly all their class names, so readings of them are kept."""

_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_ROUTE = re.compile(r"(?<![\w-])([A-Za-z]{2,14}(?:[_-][A-Za-z]{2,14})?)(?:\.\w{3,4}\?|[/=:]|%3A)(?=[^&#])")
_SHORTEST_HINT = 4
_NAMED = (ValueType.PERSON, ValueType.ORGANIZATION)


class Role(Enum):
    TERM = auto()
    KEYWORD = auto()
    COUNTER = auto()
    VALUE = auto()
    KIND = auto()
    TOPIC = auto()
    FOREIGN = auto()


class Meaning(NamedTuple):
    role: Role
    field: Field | None = None
    language: str = ""


@dataclass(frozen=True, slots=True)
class Hint:
    """What a class name, an id or a part of a URL suggests."""

    fields: tuple[Field, ...]
    against: tuple[Field, ...]
    lists: frozenset[str]
    """The general word lists that it has a word of, and "kind" if it names the shape's class."""


class GeneralWords:
    """The word lists and weights of the weights file, which hold for every domain."""

    def __init__(self, domain: Domain) -> None:
        self._store = domain.graph
        self.least_evidence = self.number("recordRules", "leastRecordScore")
        self.doubts = frozenset(clue for clue in Clue if self.number(f"{clue}Clue", "weight") < 0)

    def phrases(self, name: str, predicate: str = "word") -> tuple[Phrase, ...]:
        """The list `oc:{name}Words`. To keep the file short, one literal holds many phrases, parted by commas."""
        lines = phrases_of(self._store, f"{OC}{name}Words", OC + predicate)
        return tuple(Phrase(text.strip(), line.language) for line in lines for text in line.text.split(","))

    def texts(self, name: str, predicate: str = "word") -> list[str]:
        return [phrase.text for phrase in self.phrases(name, predicate)]

    def number(self, subject: str, predicate: str) -> float:
        quads = self._store.quads_for_pattern(NamedNode(OC + subject), NamedNode(OC + predicate), None)
        return min((float(getattr(quad.object, "value", 0)) for quad in quads), default=0.0)


class Wording:
    """One shape's words, indexed for text, for class names and for the keys of embedded data."""

    def __init__(self, shape: RecordShape, general: GeneralWords) -> None:
        self.shape = shape
        self.general = general
        self.fields = [field for field in shape.fields if field.value_type is not ValueType.CURRENCY]
        entries = list(self._entries())
        self.phrases = Phrases(entries)
        self._hints = self._index_hints(entries)
        names = sorted({each.name.lower() for each in (shape, *self.fields) if len(each.name) > _SHORTEST_HINT})
        self._glued = re.compile(f"((?:{'|'.join(map(re.escape, names)) or '(?!)'})s?+(?!i[sz]|it))", re.IGNORECASE)
        by = "|".join(map(re.escape, general.texts("name", "conjunction"))) or "(?!)"
        self.joints = re.compile(rf",? ({by}):? |,? [a-z]{{2,3}} (?=[A-Z])| [-–—/|] |, ")
        """What may part a name from its byline. Group 1 is a word that says so by itself."""
        self.keys = self._index_keys()
        self.types = frozenset(local_name(iri).lower() for iri in (shape.iri, *shape.maps_to))
        self.open_types = self.types | {name.lower() for name in general.texts("openType")}
        self.other_types = {name.lower() for name in general.texts("otherType")} - self.types
        self.parts = {key(name) for name in general.texts("part")}
        self.value_keys = general.texts("valueKey")
        self.citation_prefixes = general.texts("citationTag")
        self.tag_prefixes = {*general.texts("tag"), *self.citation_prefixes}
        self.telling = [field for field in self.fields if self.tells(field)]
        names = {
            name
            for field in self.telling
            if field.value_type is not ValueType.MONEY
            for name in (field.name, *map(local_name, field.maps_to))
        }
        self.state_sign = re.compile(f'"(?:{"|".join(map(re.escape, sorted(names))) or "(?!)"})\\w{{0,4}}" ?:')
        self.type_sign = re.compile(f'[/:"](?:{"|".join(map(re.escape, sorted(self.types)))})"', re.IGNORECASE)
        self.hint = lru_cache(CACHED)(self._hint)
        self.routes = lru_cache(CACHED)(self._routes)

    def of_type(self, value_type: ValueType) -> list[Field]:
        return [field for field in self.fields if field.value_type is value_type]

    def tells(self, field: Field) -> bool:
        """Whether a value of the field says much about what kind of thing a page describes."""
        least = self.general.number("recordRules", "leastSign")
        return field.value_type is not ValueType.NAME and (field.evidence is None or field.evidence >= least)

    def roles(self, text: Words) -> set[Role]:
        return {found.meaning.role for found in self.phrases.within(text)}

    def whole(self, text: Words) -> list[Role]:
        """The roles of the phrase that the text is."""
        return [meaning.role for meaning in self.phrases.exactly(text)]

    def _entries(self) -> Iterator[tuple[str, Meaning]]:
        shape, general = self.shape, self.general
        lists: list[tuple[Role, Field | None, tuple[Phrase, ...]]] = [
            (Role.KIND, None, shape.kinds),
            (Role.TOPIC, None, shape.topics),
            (Role.FOREIGN, None, shape.counter_keywords),
        ]
        for field in self.fields:
            own = {words(phrase.text) for phrase in (*field.terms, *field.keywords)}
            # What one ontology avoids, such as a list price, may be just what another asks for.
            avoided = [each for each in general.phrases(field.value_type, "counterWord") if words(each.text) not in own]
            lists += [
                (Role.TERM, field, field.terms),
                (Role.KEYWORD, field, (*field.keywords, *general.phrases(field.value_type))),
                (Role.COUNTER, field, (*field.counter_keywords, *avoided)),
                (Role.VALUE, field, field.known_values),
            ]
        for role, owner, phrases in lists:
            yield from ((text, Meaning(role, owner, language.partition("-")[0])) for text, language in phrases)

    def _index_hints(self, entries: list[tuple[str, Meaning]]) -> Phrases[Meaning | str]:
        """Class names are written in ASCII, with or without breaks between their words."""
        wanted = (Role.TERM, Role.KEYWORD, Role.COUNTER, Role.KIND)
        hints: list[tuple[str, Meaning | str]] = [
            (text, meaning._replace(language=""))
            for text, meaning in entries
            if meaning.role in wanted
            and len(text) >= _SHORTEST_HINT
            and text[0] < "\u0250"
            and (meaning.role in (Role.TERM, Role.KIND) or meaning.language in ("", "en"))
        ]
        # Class names are full of words such as "info" and "more", which say nothing against a name beside them.
        wordy = {text for kind in _NAMED for text in self.general.texts(kind, "counterWord")}
        hints = [(text, each) for text, each in hints if text not in wordy or not _is_against_named(each)]
        for field in self.fields:
            names = [_CAMEL.sub(" ", field.name), *self.general.texts(field.value_type, "classWord")]
            hints += [(text, Meaning(Role.TERM, field)) for text in names]
        for name in (
            "aside",
            "chrome",
            "struck",
            "selected",
            "product",
            "breadcrumb",
            "highlight",
            "unseen",
            "article",
            "state",
        ):
            hints += [(text, name) for text in self.general.texts(name, "classWord")]
        return Phrases([*hints, *((text.replace(" ", ""), meaning) for text, meaning in hints if " " in text)])

    def _hint(self, names: str) -> Hint | None:
        fields: dict[Field, None] = {}
        against: dict[Field, None] = {}
        lists = set()
        for name in names.split():
            meanings = [
                found.meaning for found in self._hints.within(words(self._glued.sub(r" \1 ", _CAMEL.sub(" ", name))))
            ]
            named = [each for each in meanings if isinstance(each, Meaning)]
            lists |= {each for each in meanings if isinstance(each, str)}
            lists |= {"kind" for each in named if each.role is Role.KIND}
            against |= {each.field: None for each in named if each.field and each.role is Role.COUNTER}
            own = [each.field for each in named if each.field and each.role is not Role.COUNTER]
            # "author-name" is about the author.
            fields |= dict.fromkeys([each for each in own if each is not self.shape.name_field] or own)
        return Hint(tuple(fields), tuple(against), frozenset(lists)) if fields or against or lists else None

    def _routes(self, url: str) -> tuple[Field, ...]:
        """The people and organisations that the folders and parameters of a URL name."""
        hints = [self.hint(part) for part in _ROUTE.findall(url.partition("//")[2].partition("/")[2] or url)]
        fields = {field: None for hint in hints if hint and not hint.against for field in hint.fields}
        return tuple(field for field in fields if field.value_type in (ValueType.PERSON, ValueType.ORGANIZATION))

    def _index_keys(self) -> dict[str, Field]:
        """Each field by what markup and scripts may call it, in lower case and without punctuation."""
        keys: dict[str, list[Field]] = defaultdict(list)
        for field in self.shape.fields:
            for name in (*map(local_name, field.maps_to), field.name):
                keys[key(name)].append(field)
        for field in self.shape.fields:
            english = [term.text for term in field.terms if term.language in ("", "en")]
            for name in (*english, *self.general.texts(field.value_type, "keyName")):
                keys[key(name)].append(field)
                keys[key(name) + "s"].append(field)
        return {name: fields[0] for name, fields in keys.items()}


def _is_against_named(meaning: Meaning | str) -> bool:
    field = meaning.field if isinstance(meaning, Meaning) and meaning.role is Role.COUNTER else None
    return field is not None and field.value_type in _NAMED


@lru_cache(CACHED)
def key(name: str) -> str:
    return "".join(words(name))
