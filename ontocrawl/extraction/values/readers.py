"""The reader for each value type, the word lists that readers share, and how values are written as RDF.

To add a value type, name it in `ValueType`, write a `ValueReader` in a file beside this one, and list it here.
"""

from collections.abc import Sequence
from functools import cache, cached_property

from ontocrawl.extraction.values.address import AddressReader
from ontocrawl.extraction.values.base import Found, Nested, Value, ValueReader
from ontocrawl.extraction.values.books.imprint import ImprintReader
from ontocrawl.extraction.values.books.isbn import IsbnReader
from ontocrawl.extraction.values.currency import CurrencyReader, CurrencySigns
from ontocrawl.extraction.values.date import DateReader
from ontocrawl.extraction.values.duration import DurationReader
from ontocrawl.extraction.values.email import EmailReader
from ontocrawl.extraction.values.enumeration import EnumerationReader
from ontocrawl.extraction.values.identifier import CheckedIdentifierReader, IdentifierReader
from ontocrawl.extraction.values.image import ImageReader
from ontocrawl.extraction.values.language import LanguageReader
from ontocrawl.extraction.values.locale import PageLocale
from ontocrawl.extraction.values.money import MoneyReader
from ontocrawl.extraction.values.number import NumberReader
from ontocrawl.extraction.values.organization import OrganizationReader
from ontocrawl.extraction.values.person import PersonReader
from ontocrawl.extraction.values.phone import PhoneReader
from ontocrawl.extraction.values.quantity import QuantityReader
from ontocrawl.extraction.values.record import NestedReader
from ontocrawl.extraction.values.text import LongTextReader, NameReader, TextReader
from ontocrawl.extraction.values.url import UrlReader
from ontocrawl.memo import Memo
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.shape import Field, ValueType, compile_shapes
from ontocrawl.ontology.value_types import CHECKED_IDENTIFIERS, word_list, word_table
from ontocrawl.rdf import OC, RDF, XSD, Facts, Term, iri, literal, mint
from ontocrawl.text.tokens import words

READERS: dict[str, type[ValueReader]] = {
    ValueType.NAME: NameReader,
    ValueType.TEXT: TextReader,
    ValueType.LONG_TEXT: LongTextReader,
    ValueType.PERSON: PersonReader,
    ValueType.ORGANIZATION: OrganizationReader,
    ValueType.MONEY: MoneyReader,
    ValueType.CURRENCY: CurrencyReader,
    ValueType.DATE: DateReader,
    ValueType.DURATION: DurationReader,
    ValueType.INTEGER: NumberReader,
    ValueType.NUMBER: NumberReader,
    ValueType.QUANTITY: QuantityReader,
    ValueType.LANGUAGE: LanguageReader,
    ValueType.ENUMERATION: EnumerationReader,
    ValueType.PHONE: PhoneReader,
    ValueType.EMAIL: EmailReader,
    ValueType.ADDRESS: AddressReader,
    ValueType.URL: UrlReader,
    ValueType.IMAGE: ImageReader,
    ValueType.RECORD: NestedReader,
    ValueType.IDENTIFIER: IdentifierReader,
    ValueType.ISBN: IsbnReader,
    "imprint": ImprintReader,
    **dict.fromkeys(CHECKED_IDENTIFIERS, CheckedIdentifierReader),
}
"""By a field's scheme, or else by its value type."""
_ROOM = 1_000_000
_Question = tuple[str, Field, PageLocale]
_DATE_LENGTHS = {"gYear": 4, "gYearMonth": 7, "date": 10}


class Readers(dict[Field, ValueReader]):
    """`readers[field]` is the reader of a field, made when it is first asked for."""

    def __init__(self, domain: Domain) -> None:
        self.domain = domain
        ontology = domain.index
        self.phrases = cache(lambda name, predicate="word": word_list(ontology, name, predicate))
        """The list `oc:{name}Words` of the weights, with its languages."""
        self.words = cache(lambda name, predicate="word": [each.text for each in self.phrases(name, predicate)])
        self.table = cache(lambda name, predicate: word_table(ontology, name, predicate))
        self.placeholders = frozenset(map(words, self.words("placeholder")))
        self.currency_signs = CurrencySigns(self)
        self.parsed = Memo[_Question, Found | None](lambda key: self[key[1]].parse(key[0], key[2]), _ROOM, _size)
        """`parse`, remembered, since the pages of a site repeat most of their short texts."""
        self.found = Memo[_Question, list[Found]](lambda key: self[key[1]].find(key[0], key[2]), _ROOM, _size)

    def __missing__(self, field: Field) -> ValueReader:
        reader = self[field] = READERS.get(field.scheme, READERS[field.value_type])(field, self)
        return reader

    @cached_property
    def fields(self) -> list[Field]:
        """The fields of all the domain's records, for a reader that must know what else a text could be."""
        return [field for shape in compile_shapes(self.domain) for field in shape.fields]

    def term(self, field: Field, value: Value, facts: Facts, owner: Term | None = None) -> Term:
        """A value as RDF. A nested record is described in `facts`, as a node that belongs to the record `owner`."""
        if isinstance(value, Nested):
            return self._describe_nested(value, facts, mint("part", owner, field.iri, _content(value)))
        if individual := next((option.iri for option in field.options if option.name == value), ""):
            return iri(individual)
        datatype = field.datatype
        if field.value_type is ValueType.DATE and datatype != "string":  # It may be less precise than was declared.
            value = str(value)[: _DATE_LENGTHS.get(datatype)]
            datatype = next((name for name, length in _DATE_LENGTHS.items() if length == len(value)), datatype)
        value = str(value) if datatype in ("double", "float") else value
        return literal(value, None if datatype == "string" else XSD[datatype])

    def describe_list(self, record: Term, field: Field, terms: Sequence[Term], facts: Facts) -> None:
        """Keep the order of several values, which the triples of their property do not."""
        if len(terms) > 1:
            node = mint("list", record, field.iri)
            facts.add(record, OC.valueList, node, bulk=True)
            members = {RDF[f"_{number}"]: term for number, term in enumerate(terms, 1)}
            facts.describe(node, {OC.listOf: iri(field.iri), **members}, bulk=True)

    def _describe_nested(self, nested: Nested, facts: Facts, node: Term) -> Term:
        facts.add_all(node, RDF.type, (OC.Part, iri(nested.shape.iri)), bulk=True)
        for field, values in nested.fields:
            terms = [self.term(field, value, facts, node) for value in values]
            facts.add_all(node, iri(field.iri), dict.fromkeys(terms), bulk=True)
            self.describe_list(node, field, terms, facts)
        return node


def _size(question: _Question) -> int:
    return 2 * len(question[0])


def _content(value: Value) -> object:
    """A nested record as plain data, whose text is the same in every process."""
    if isinstance(value, Nested):
        return [(field.iri, [*map(_content, values)]) for field, values in value.fields]
    return str(value)
