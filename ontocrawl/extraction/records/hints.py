"""What class names, ids and the folders of URLs suggest."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from ontocrawl.extraction.records.general import ROOM
from ontocrawl.extraction.records.phrases import Phrases, any_of, fold, words
from ontocrawl.extraction.records.wording import LABELLING, NAMED, Meaning, Role, Wording
from ontocrawl.memo import Memo
from ontocrawl.ontology.shape import Field

_LISTS = ("aside", "chrome", "struck", "selected", "product", "highlight", "unseen", "article", "state")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
# The second choice passes over any other word in one step.
_ROUTE = re.compile(r"(?<![\w-])([A-Za-z]{2,20}+(?:[_-][A-Za-z]{2,14}+)?)(?:\.\w{3,4}\?|[/=:])(?=[^&#])|[\w-]++")
_STEM = re.compile(r"\s*([^\d\s]*)")
_ZEROS = bytes.maketrans(b"123456789", b"000000000")
_SHORTEST = 4
_END_OF_LATIN = "\u0250"


class Hint(NamedTuple):
    fields: tuple[Field, ...]
    against: tuple[Field, ...]
    lists: frozenset[str]
    """The general word lists that it has a word of, and "kind" if it names the shape's class."""


class Hints:
    def __init__(self, wording: Wording) -> None:
        self._wording = wording
        entries = list(self._entries())
        self._phrases = Phrases([*entries, *((text.replace(" ", ""), each) for text, each in entries if " " in text)])
        names = (field.name.lower() for field in wording.fields if len(field.name) > _SHORTEST)
        # "priceold" has no break between its words; "authorized" and "information" are one word.
        self._glued = re.compile(f"({any_of(names)}s?+(?!i[oszt]))")
        self.of = Memo(self._hint, ROOM)
        """By the whole value of an attribute, which may hold several names."""
        self.stems = Memo(self._stem, ROOM)
        self._of_name = Memo(self._name_hint, ROOM)
        self._of_route = Memo(self._route_fields, ROOM)

    def routes(self, url: str) -> tuple[Field, ...]:
        """The people and organisations that a URL's folders and parameters name, whatever numbers are in it."""
        return self._of_route[url.replace("%3A", ":").encode(errors="replace").translate(_ZEROS)]

    def _entries(self) -> Iterator[tuple[str, Meaning | str]]:
        general = self._wording.general
        # Class names are full of words such as "info" and "more", which say nothing against a name beside them.
        idle = {(text, kind) for kind in NAMED for text in general.texts(kind, "counterWord")}
        for text, (role, field, language) in self._wording.entries:
            is_english = language in ("", "en") and role in (Role.KEYWORD, Role.COUNTER)
            fits = len(text) >= _SHORTEST and text[0] < _END_OF_LATIN
            is_idle = role is Role.COUNTER and field and (text, field.value_type) in idle
            if fits and (is_english or role in (Role.TERM, Role.KIND)) and not is_idle:
                yield text, Meaning(role, field)
        for field in self._wording.fields:
            for text in (_CAMEL.sub(" ", field.name), *general.texts(field.value_type, "classWord")):
                yield text, Meaning(Role.TERM, field)
        yield from ((text, name) for name in _LISTS for text in general.texts(name, "classWord"))

    def _hint(self, names: str) -> Hint | None:
        hints = [hint for name in names.split() if (hint := self._of_name[name])]
        if len(hints) < 2:
            return hints[0] if hints else None
        fields, against, lists = (dict.fromkeys(chain(*parts)) for parts in zip(*hints, strict=True))
        return Hint(tuple(fields), tuple(against), frozenset(lists))

    def _name_hint(self, name: str) -> Hint | None:
        spaced = name if name.islower() else fold(_CAMEL.sub(" ", name))
        fields: dict[Field, None] = {}
        against: dict[Field, None] = {}
        lists = set()
        for _, _, meaning in self._phrases.within(words(" ".join(self._glued.split(spaced)))):
            if isinstance(meaning, str):
                lists.add(meaning)
            elif meaning.field:
                (fields if meaning.role in LABELLING else against)[meaning.field] = None
            else:
                lists.add("kind")
        if len(fields) > 1:  # "author-name" is about the author.
            fields.pop(self._wording.name_field, None)
        return Hint(tuple(fields), tuple(against), frozenset(lists)) if fields or against or lists else None

    def _route_fields(self, route: bytes) -> tuple[Field, ...]:
        url = route.decode()
        fields: list[Field] = []
        for name in _ROUTE.findall(url.partition("//")[2].partition("/")[2] or url):
            if name and (hint := self._of_name[name]) and not hint.against:
                fields += [field for field in hint.fields if field.value_type in NAMED and field not in fields]
        return tuple(fields)

    def _stem(self, names: str) -> str:
        """The first class name up to any digit in it, unless the names tell odd from even."""
        hint, stem = self.of[names], _STEM.match(names)
        return stem[1] if stem and not (hint and "state" in hint.lists) else ""
