"""What class names, ids and the folders of URLs suggest."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from ontocrawl.observe.records.general import CACHED
from ontocrawl.observe.records.phrases import Phrases, words
from ontocrawl.observe.records.wording import LABELLING, NAMED, Meaning, Role, Wording
from ontocrawl.ontology.shape import Field

_LISTS = ("aside", "chrome", "struck", "selected", "product", "highlight", "unseen", "article", "state")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_ROUTE = re.compile(r"(?<![\w-])([A-Za-z]{2,20}(?:[_-][A-Za-z]{2,14})?)(?:\.\w{3,4}\?|[/=:]|%3A)(?=[^&#])")
_SHORTEST = 4
_END_OF_LATIN = "\u0250"


@dataclass(frozen=True, slots=True)
class Hint:
    fields: tuple[Field, ...]
    against: tuple[Field, ...]
    lists: frozenset[str]
    """The general word lists that it has a word of, and "kind" if it names the shape's class."""


class Hints:
    def __init__(self, wording: Wording) -> None:
        self._wording = wording
        entries = list(self._entries())
        self._phrases = Phrases([*entries, *((text.replace(" ", ""), each) for text, each in entries if " " in text)])
        names = sorted({field.name.lower() for field in wording.fields if len(field.name) > _SHORTEST})
        # "priceold" has no break between its words; "authorized" and "information" are one word.
        self._glued = re.compile(f"((?:{'|'.join(map(re.escape, names)) or '(?!)'})s?+(?!i[oszt]))", re.IGNORECASE)
        self.of = lru_cache(CACHED)(self._hint)
        self.routes = lru_cache(CACHED)(self._routes)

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
        fields: list[Field] = []
        against: list[Field] = []
        lists = set()
        for name in names.split():
            said = words(self._glued.sub(r" \1 ", _CAMEL.sub(" ", name)))
            meanings = [found.meaning for found in self._phrases.within(said)]
            named = [each for each in meanings if isinstance(each, Meaning)]
            lists |= {each for each in meanings if isinstance(each, str)}
            lists |= {"kind" for each in named if each.role is Role.KIND}
            against += [each.field for each in named if each.field and each.role is Role.COUNTER]
            own = [each.field for each in named if each.field and each.role in LABELLING]
            # "author-name" is about the author.
            fields += [each for each in own if each is not self._wording.name_field] or own
        if not (fields or against or lists):
            return None
        return Hint(tuple(dict.fromkeys(fields)), tuple(dict.fromkeys(against)), frozenset(lists))

    def _routes(self, url: str) -> tuple[Field, ...]:
        """The people and organisations that the folders and parameters of a URL name."""
        hints = map(self.of, _ROUTE.findall(url.partition("//")[2].partition("/")[2] or url))
        fields = (field for hint in hints if hint and not hint.against for field in hint.fields)
        return tuple(dict.fromkeys(field for field in fields if field.value_type in NAMED))
