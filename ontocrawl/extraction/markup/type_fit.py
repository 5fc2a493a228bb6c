"""How the types that markup declares relate to a shape's class."""

from collections.abc import Iterable, Sequence
from enum import Enum, auto

from ontocrawl.extraction.values import Readers
from ontocrawl.extraction.values.node import key
from ontocrawl.ontology.names import local_name
from ontocrawl.ontology.shape import RecordShape, ValueType
from ontocrawl.text.tokens import split_humps, words


class Fit(Enum):
    """What a node's types say."""

    EXACT = auto()
    """It is of the class, or of a subclass."""
    OPEN = auto()
    """It may be, as a Product may be a book."""
    OTHER = auto()
    """It is a thing of another class."""
    FURNITURE = auto()
    """It is a part of the page or the site, such as a breadcrumb."""


class TypeMatcher:
    """Compares types by name. A name that ends with another is a subtype of it: a NewsArticle is an Article."""

    def __init__(self, shape: RecordShape, readers: Readers) -> None:
        self._subtypes = {key(name): set(map(key, below)) for name, below in readers.table("markup", "subtype").items()}
        terms = [] if shape.maps_to else [term.text for term in shape.kinds if term.serves_english]
        self._own = self._with_subtypes([*map(local_name, shape.maps_to), shape.name, *terms])
        self._for_sale, self._open, self._furniture, self._pages, published = (
            self._with_subtypes(readers.words("markup", f"{kind}Type"))
            for kind in ("forSale", "open", "furniture", "page", "published")
        )
        self._is_sold = any(field.value_type in (ValueType.MONEY, ValueType.ISBN) for field in shape.fields)
        self._is_mapped = bool(shape.maps_to)
        self.is_published = not published.isdisjoint(self._own) and not self._is_sold
        """True for a class such as Article, whose author and date are those of its page."""

    def fit(self, types: Sequence[str]) -> Fit:
        names = _names(types)
        if not self._own.isdisjoint(names):
            return Fit.EXACT
        if not names or not self._open.isdisjoint(map(key, types)) or self.is_for_sale(types):
            return Fit.OPEN
        if not self._furniture.isdisjoint(names) or not self._pages.isdisjoint(names):
            return Fit.FURNITURE
        # Where the ontology does not say what markup calls its class, only the best-known types rule a node out.
        is_known = self._is_mapped or not (self._for_sale | self._subtypes.keys()).isdisjoint(names)
        return Fit.OTHER if is_known or any(names & below for below in self._subtypes.values()) else Fit.OPEN

    def is_for_sale(self, types: Sequence[str]) -> bool:
        """True for a Product or an Offer, if the shape has a price."""
        return self._is_sold and not self._for_sale.isdisjoint(_names(types))

    def is_page(self, types: Sequence[str]) -> bool:
        return not self._pages.isdisjoint(_names(types))

    def is_named_in(self, text: str) -> bool:
        """A key, such as a breadcrumb's "position", is no type."""
        return any(text.count(f'{name}"') > text.count(f'{name}":') for name in self._own)

    def _with_subtypes(self, names: Iterable[str]) -> set[str]:
        found = list(map(key, names))
        for name in found:
            found += self._subtypes.get(name, set()).difference(found)
        return set(found)


def _names(types: Iterable[str]) -> set[str]:
    """Each type and each of its endings: "newsarticle" and "article"."""
    said = (words(split_humps(name[-100:])) for name in types)
    return {"".join(parts[start:]) for parts in said for start in range(len(parts))}
