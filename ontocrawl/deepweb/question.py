"""A question in the ontology's terms, such as `author=Tolkien price=..20`, and whether an item answers it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal

from ontocrawl.deepweb.wording import has_name, has_phrase
from ontocrawl.errors import InputError
from ontocrawl.extraction.values.books.isbn import isbn_13
from ontocrawl.ontology.domain import Concept, Domain, Kind
from ontocrawl.ontology.shape import Field, ValueType, compile_shapes
from ontocrawl.rdf import printable
from ontocrawl.store.graph import Row
from ontocrawl.text.tokens import words
from ontocrawl.wording import closest, did_you_mean

LONGEST_TERM = 500
NUMERIC = frozenset({ValueType.MONEY, ValueType.INTEGER, ValueType.NUMBER})
NAMING = frozenset({ValueType.NAME, ValueType.TEXT, ValueType.PERSON, ValueType.ORGANIZATION})
"""The types whose values are words."""

_TERM = re.compile(r"([^=<>]*?)\s*(<=|>=|=|<|>)\s*(.*)", re.DOTALL)
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?", re.ASCII)
_DATE = re.compile(r"\d{4}(?:-(?:0[1-9]|1[0-2])(?:-(?:0[1-9]|[12]\d|3[01]))?)?", re.ASCII)


@dataclass(frozen=True, slots=True, kw_only=True)
class Term:
    """One condition of a question."""

    concept: str = ""
    """Empty for bare keywords."""
    name: str = ""
    column: str = ""
    """The key of a record's row that holds the concept's value, if records have one."""
    kind: ValueType = ValueType.TEXT
    text: str = ""
    """The one value asked for. Empty for a range."""
    phrases: tuple[str, ...] = ()
    """The parts of `text`, if the property was given several times. Each may be met by another of its values."""
    columns: tuple[str, ...] = ()
    """For bare keywords, all the keys that they may be found under."""
    low: str = ""
    high: str = ""
    """The ends of a range, both included. One number or date is both."""

    @property
    def is_words(self) -> bool:
        """Whether it makes sense in a keyword box."""
        return not (self.low or self.high)

    def check(self, item: Row) -> bool | None:
        """Whether an item bears the term out or contradicts it. None if it does not say enough."""
        if not self.concept:
            stated = " ".join(value for key in self.columns for value in values_of(item, key))
            return has_phrase(stated, self.text) or None  # The words may stand in a text that the item lacks.
        values = values_of(item, self.column)
        if not values:
            return None
        if self.kind is ValueType.ISBN:
            return any((isbn_13(self.text) or self.text) in value for value in values)
        if self.is_words:
            if f" {self.text} " in f" {' '.join(values)} ".replace(",", " "):  # Highlighting may have split a name.
                return True
            has = has_name if self.kind is ValueType.PERSON else has_phrase
            return all(any(has(value, phrase) for value in values) for phrase in self.phrases or [self.text])
        inside = [value for value in values if self.spans(value)]
        return None if inside and all(map(self._is_too_coarse, inside)) else bool(inside)

    def _is_too_coarse(self, value: str) -> bool:
        """True of a date such as 2010, when the range starts or ends within that year."""
        return self.kind is ValueType.DATE and any(
            end != value and end.startswith(value) for end in (self.low, self.high)
        )

    def spans(self, value: str) -> bool:
        if self.kind is ValueType.DATE:
            return self.low[: len(value)] <= value and value[: len(self.high)] <= self.high
        return Decimal(self.low or "-inf") <= Decimal(value) <= Decimal(self.high or "inf")


Question = tuple[Term, ...]


def values_of(record: Row, key: str) -> list[str]:
    held = record.get(key)
    return [str(each) for each in (held if isinstance(held, list) else [held]) if each is not None]


def record_fields(domain: Domain) -> dict[str, Field]:
    return {field.iri: field for shape in compile_shapes(domain) for field in shape.fields}


def parse_question(arguments: Iterable[str], domain: Domain) -> Question:
    """`NAME=VALUE`, `NAME=LOW..HIGH`, `NAME<=HIGH`, `NAME>=LOW`, or bare keywords."""
    fields, terms = record_fields(domain), dict[str, Term]()
    for argument in arguments:
        if len(argument) > LONGEST_TERM:
            raise InputError(f"A term may have {LONGEST_TERM} characters, and one has {len(argument):,}.")
        term = _parse_term(" ".join(printable(argument).split()), domain, fields)
        terms[term.concept] = _joined(terms[term.concept], term) if term.concept in terms else term
    if not terms:
        raise InputError("Say what to search for, as in author=Austen.")
    for term in terms.values():
        if term.low and term.high and not term.spans(term.low):
            raise InputError(f"The range of {term.name} starts at {term.low}, which is past its end, {term.high}.")
    return tuple(terms.values())


def _parse_term(argument: str, domain: Domain, fields: Mapping[str, Field]) -> Term:
    parts = _TERM.fullmatch(argument)
    name, operator, value = parts.groups() if parts else ("", "", argument)
    if not words(value):
        raise InputError(f"{argument!r} has nothing to search for. Write NAME=VALUE, as in author=Austen.")
    _refuse_slips(value, operator, fields)
    if not operator:
        return Term(text=value, columns=tuple(field.key for field in fields.values()))
    if operator in "<>":
        raise InputError(f"Search forms include the ends of a range. Write {name}{operator}={value}.")
    concept = _concept(name, domain)
    field = fields.get(concept.iri)
    value = {"=": value, "<=": f"..{value}", ">=": f"{value}.."}[operator]
    kind = field.value_type if field else _kind_of(value)
    term = Term(concept=concept.iri, name=concept.name, column=field.key if field else "", kind=kind)
    if kind in NUMERIC or kind is ValueType.DATE:
        return _ordered(term, value)
    if operator != "=":
        raise InputError(f"{concept.name} is neither a number nor a date, so it has no range. Use {name}=VALUE.")
    return replace(term, text=re.sub(r"[\s-]", "", value) if kind is ValueType.ISBN else value)


def _refuse_slips(value: str, operator: str, fields: Mapping[str, Field]) -> None:
    """A search engine's `name:value`, or two terms in one argument, would be sent as words and find nothing."""
    names = "|".join(re.escape(field.name) for field in fields.values()) or "(?!)"
    if not operator and (slip := re.match(rf"({names}):(\S.*)", value, re.IGNORECASE)):
        raise InputError(f"Write {slip[1]}={slip[2]}, with = in place of the colon.")
    if slip := re.search(rf"\s(?:{names})\s*[<>]?=", value, re.IGNORECASE):
        raise InputError(f"{value[slip.start() :].strip()!r} is a term of its own. Give it as a separate argument.")


def _ends(value: str) -> tuple[str, str]:
    low, dots, high = value.replace(" ", "").partition("..")
    return low, high if dots else low


def _kind_of(value: str) -> ValueType:
    """For a concept that records do not hold, the value itself must tell."""
    ends = [end for end in _ends(value) if end]
    if all(map(_NUMBER.fullmatch, ends)):
        return ValueType.NUMBER
    return ValueType.DATE if all(map(_DATE.fullmatch, ends)) else ValueType.TEXT


def _ordered(term: Term, value: str) -> Term:
    low, high = _ends(value)
    form, wanted = (
        (_DATE, "a date such as 1851 or 1851-10-18") if term.kind is ValueType.DATE else (_NUMBER, "a number")
    )
    if not all(form.fullmatch(end) for end in (low, high) if end):
        raise InputError(f"{term.name} takes {wanted}, or a range LOW..HIGH with either end optional, not {value!r}.")
    return replace(term, text=low if low == high else "", low=low, high=high)


def _joined(first: Term, second: Term) -> Term:
    if first.is_words and second.is_words:
        return replace(
            first, text=f"{first.text} {second.text}", phrases=(*(first.phrases or [first.text]), second.text)
        )
    if first.is_words or second.is_words or (first.low and second.low) or (first.high and second.high):
        raise InputError(f"{first.name} is given twice. Give one value, or one range as LOW..HIGH.")
    return replace(first, low=first.low or second.low, high=first.high or second.high)


def _concept(name: str, domain: Domain) -> Concept:
    """By its name, else by a label or synonym, else by a keyword. Properties come before classes."""
    prefix, colon, local = name.partition(":")
    if colon and (concept := domain.concepts.get(domain.prefixes.get(prefix, f"{prefix}:") + local)):
        return concept
    concepts = sorted(domain.concepts.values(), key=lambda concept: concept.kind is not Kind.PROPERTY)
    spellings = [
        *((concept.name, concept) for concept in concepts),
        *((phrase.text, concept) for concept in concepts for phrase in concept.terms),
        *((phrase.text, concept) for concept in concepts for phrase in concept.keywords),
    ]
    wanted = "".join(words(name))
    if found := next((concept for text, concept in spellings if "".join(words(text)) == wanted), None):
        return found
    properties = sorted(concept.name for concept in concepts if concept.kind is Kind.PROPERTY)
    advice = did_you_mean(closest(name, properties), f"Its properties are: {', '.join(properties[:30]) or 'none'}.")
    raise InputError(f"The ontology has nothing called {name!r}.{advice}")
