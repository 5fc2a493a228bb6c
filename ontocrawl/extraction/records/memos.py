"""Value readers that remember their answers, since the pages of a site repeat most of their short texts."""

from ontocrawl.extraction.values import Found, PageLocale, Readers
from ontocrawl.memo import Memo
from ontocrawl.ontology.shape import Field, ValueType
from ontocrawl.web import urls

_ROOM = 1_000_000
_LINKING = (ValueType.URL, ValueType.IMAGE, ValueType.RECORD)
_Question = tuple[str, Field, PageLocale]


class RememberedValues:
    """`parsed[question]` and `found[question]` are a reader's `parse` and `find`, for a key made by `locales`."""

    def __init__(self, readers: Readers) -> None:
        self.readers = readers
        self.parsed = Memo[_Question, Found | None](lambda key: readers[key[1]].parse(key[0], key[2]), _ROOM, _size)
        self.found = Memo[_Question, list[Found]](lambda key: readers[key[1]].find(key[0], key[2]), _ROOM, _size)
        self.looks_like = Memo[tuple[str, Field], bool](lambda key: readers[key[1]].looks_like(key[0]), _ROOM, _size)


def locales(fields: list[Field], locale: PageLocale) -> dict[Field, PageLocale]:
    """The locale for each field. It keeps the page's address only where that matters, so that pages share answers."""
    shared = locale._replace(base="")
    # The ontology may state a site's currency.
    own = dict.fromkeys(_LINKING, locale) | {ValueType.MONEY: locale._replace(base=f"http://{urls.site(locale.base)}/")}
    return {field: own.get(field.value_type, shared) for field in fields}


def _size(key: tuple[str, Field] | _Question) -> int:
    return 2 * len(key[0])
