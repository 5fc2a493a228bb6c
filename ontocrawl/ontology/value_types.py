"""The types of value that a record can hold, and which of them a property has.

`ontocrawl/extraction/values/` reads each type, and `ontologies/weights/values.ttl` has the names that suggest it.
"""

from collections.abc import Sequence
from enum import StrEnum

from ontocrawl.errors import OntologyError
from ontocrawl.ontology.domain import Concept, Phrase
from ontocrawl.ontology.index import TripleIndex
from ontocrawl.ontology.names import local_name
from ontocrawl.rdf import OC, RDFS, XSD
from ontocrawl.text.tokens import split_humps, words


class ValueType(StrEnum):
    """What `oc:valueType` may say. A record's columns follow this order."""

    NAME = "name"
    TEXT = "text"
    PERSON = "person"
    ORGANIZATION = "organization"
    MONEY = "money"
    CURRENCY = "currency"
    DATE = "date"
    ISBN = "isbn"
    IDENTIFIER = "identifier"
    INTEGER = "integer"
    NUMBER = "number"
    QUANTITY = "quantity"
    DURATION = "duration"
    LANGUAGE = "language"
    ENUMERATION = "enumeration"
    PHONE = "phone"
    EMAIL = "email"
    ADDRESS = "address"
    URL = "url"
    IMAGE = "image"
    LONG_TEXT = "long-text"
    RECORD = "record"

    @property
    def datatypes(self) -> tuple[str, ...]:
        """The XML Schema datatypes that its values can have, the usual one first."""
        return _DATATYPES.get(self, ("string",))

    @property
    def datatype(self) -> str:
        return self.datatypes[0]


CHECKED_IDENTIFIERS = {
    "gtin": "ean", "issn": "issn", "ismn": "ismn", "isni": "isni", "iban": "iban", "bic": "bic", "isin": "isin",
    "lei": "lei", "imei": "imei", "imo": "imo", "cas": "casrn", "vat": "eu.vat",
}  # fmt: skip
"""Further words for `oc:valueType`, each with the module of python-stdnum that checks such an identifier."""

_SCHEMES = {
    "imprint": ValueType.ORGANIZATION,
    "datetime": ValueType.DATE,
    "rating": ValueType.NUMBER,
    **dict.fromkeys(CHECKED_IDENTIFIERS, ValueType.IDENTIFIER),
}
"""Words for `oc:valueType` that name a variety of a type."""
_DATATYPES = {
    ValueType.INTEGER: ("integer",),
    ValueType.DATE: ("string", "date", "dateTime", "gYear", "gYearMonth"),  # A page may give only a year or a month.
    ValueType.DURATION: ("duration", "dayTimeDuration", "string"),
    **dict.fromkeys((ValueType.NUMBER, ValueType.MONEY), ("decimal", "double", "float")),
    **dict.fromkeys((ValueType.URL, ValueType.IMAGE), ("anyURI", "string")),
}
_INTEGERS = ("integer", "int", "long", "short", "nonNegativeInteger", "positiveInteger", "unsignedInt")
_TYPE_OF_RANGE = {
    **{f"{XSD}{name}": ValueType.INTEGER for name in _INTEGERS},
    **{f"{XSD}{name}": ValueType.NUMBER for name in ("decimal", "double", "float")},
    **{f"{XSD}{name}": ValueType.DATE for name in ("date", "dateTime", "dateTimeStamp", "gYear", "gYearMonth")},
    **{f"{XSD}{name}": ValueType.DURATION for name in ("duration", "dayTimeDuration")},
    f"{XSD}anyURI": ValueType.URL,
}
_NARROWS = {
    ValueType.INTEGER: {ValueType.MONEY, ValueType.ISBN, ValueType.PHONE},
    ValueType.NUMBER: {ValueType.MONEY, ValueType.NUMBER},
    ValueType.URL: {ValueType.IMAGE},
}
"""The types that a property's name may choose although its range is another."""
_TOLD_BY_A_WORD = (
    ValueType.DATE, ValueType.MONEY, ValueType.DURATION, ValueType.URL, ValueType.IMAGE, ValueType.INTEGER,
    ValueType.PHONE, ValueType.EMAIL,
)  # fmt: skip
TYPE_OF_LOOSE_RANGE = {
    "Person": ValueType.PERSON,
    "Organization": ValueType.ORGANIZATION,
    "PostalAddress": ValueType.ADDRESS,
    "Date": ValueType.DATE,
    "DateTime": ValueType.DATE,
    "Duration": ValueType.DURATION,
    "Text": ValueType.TEXT,
    "URL": ValueType.URL,
    "Number": ValueType.NUMBER,
    "Integer": ValueType.INTEGER,
    "QuantitativeValue": ValueType.QUANTITY,
    "Mass": ValueType.QUANTITY,
    "Energy": ValueType.QUANTITY,
    "Distance": ValueType.QUANTITY,
}
"""For schema.org, which lists several ranges for a property. The first of these that it has counts."""


def word_list(ontology: TripleIndex, subject: str, predicate: str = "word") -> tuple[Phrase, ...]:
    """The list `oc:{subject}Words` of the weights."""
    return ontology.word_list(OC[f"{subject}Words"], OC[predicate])


def word_table(ontology: TripleIndex, subject: str, predicate: str) -> dict[str, list[str]]:
    """A list whose phrases have the form "key = word word"."""
    entries = (phrase.text.partition("=") for phrase in word_list(ontology, subject, predicate))
    return {key.strip(): said.split() for key, _, said in entries}


class TypeChooser:
    """Gives a data property its value type: as stated, or else from its range, its mappings and its name."""

    def __init__(self, ontology: TripleIndex) -> None:
        self._ontology = ontology
        self._by_name = self._names("propertyName")
        self._by_mapping = self._by_name | self._names("mappedName")

    def choose(self, concept: Concept, maps_to: Sequence[str], loose_ranges: Sequence[str]) -> tuple[ValueType, str]:
        """The type, and its variety if it has one."""
        mapped = [local_name(iri).lower() for iri in maps_to]
        called = [concept.name.lower(), *(term.text.lower() for term in concept.terms)]
        hints = [self._by_mapping.get(name) for name in mapped] + [self._by_name.get(name) for name in called]
        hint = next(filter(None, hints), None)
        for stated in self._ontology.texts(concept.iri, OC.valueType):
            kind, scheme = _stated(concept, stated)
            return hint if hint and hint[0] is kind and not scheme else (kind, scheme)
        ranges = self._ontology.texts(concept.iri, RDFS.range)
        for iri in ranges:
            if iri in _TYPE_OF_RANGE:
                kind, scheme = _TYPE_OF_RANGE[iri], "datetime" if "dateTime" in iri else ""
                return hint if hint and hint[0] in _NARROWS.get(kind, ()) else (kind, scheme)
        if hint and hint[1] == "rating" and "ratingvalue" not in mapped:
            hint = None  # Unless its range says otherwise, a film's rating may be "PG".
        loose = (kind for name, kind in TYPE_OF_LOOSE_RANGE.items() if name in map(local_name, loose_ranges))
        return hint or (next(loose, ValueType.TEXT if ranges else self._by_word(concept.name)), "")

    def _by_word(self, name: str) -> ValueType:
        """The type that the last word of a name gives, as in "releaseDate", or the first, as in "dateOfBirth"."""
        said = words(split_humps(name))
        kinds = (self._by_name.get(word, (ValueType.TEXT,))[0] for word in (*said[-1:], *{"date"} & {*said[:1]}))
        return next((kind for kind in kinds if kind in _TOLD_BY_A_WORD), ValueType.TEXT)

    def rank(self, name: str) -> int:
        """The place of a name among those that give a type. "price" is among them, and "listPrice" comes after all."""
        return [*self._by_name, name.lower()].index(name.lower())

    def _names(self, predicate: str) -> dict[str, tuple[ValueType, str]]:
        kinds = {kind.replace("-t", "T"): (kind, "") for kind in ValueType}
        kinds |= {scheme: (kind, scheme) for scheme, kind in _SCHEMES.items()}
        lists = ((kind, word_list(self._ontology, name, predicate)) for name, kind in kinds.items())
        return {phrase.text.lower(): kind for kind, phrases in lists for phrase in phrases}


def _stated(concept: Concept, stated: str) -> tuple[ValueType, str]:
    word = "".join(filter(str.isalnum, local_name(stated).lower())).replace("organisation", "organization")
    kinds = [kind for kind in ValueType if kind is not ValueType.RECORD]
    if word in _SCHEMES:
        return _SCHEMES[word], word
    for kind in kinds:
        if word == kind.replace("-", ""):
            return kind, ""
    choices = ", ".join([*kinds, *_SCHEMES])
    raise OntologyError(f"oc:valueType of {concept.name} is {stated!r}. Give one of: {choices}.")
