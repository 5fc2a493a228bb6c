"""Sorts items or records by one of their properties. Prices are compared within a currency, or by given rates."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from pyoxigraph import Literal, NamedNode

from ontocrawl.fulltext.documents import Searchable
from ontocrawl.ontology.shape import Field, RecordShape, ValueType
from ontocrawl.serve.snapshot import OpenSnapshot, remembered
from ontocrawl.store.graph import python_value
from ontocrawl.text.tokens import unaccented

_RATE = re.compile(r"([A-Z]{3}):(\d*\.?\d+(?:e-?\d+)?)")
_DURATION = re.compile(r"P(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?)?")
_SECONDS = (86400, 3600, 60, 1)
_CONVERTED, _IN_A_CURRENCY, _NUMBERS, _TEXTS, _MISSING = range(5)
"""The groups of values that can be compared with each other, in the order in which they are listed."""

_Values = dict[str, tuple[str, Any]]
"""For each thing that has a value: its currency, or else an empty text, and the value."""


@dataclass(frozen=True)
class SortOrder:
    """The order of a list. Without a field, things stay as they are, which for a search is best first."""

    field: Field | None
    descending: bool
    rates: tuple[tuple[str, float], ...]
    """What one unit of each currency is worth in a common one."""

    @classmethod
    def of(cls, field: Field | None, descending: str | None, rates: str | None) -> "SortOrder":
        """`rates` is as in "EUR:1,GBP:1.15"."""
        return cls(field, bool(descending), tuple((code, float(rate)) for code, rate in _RATE.findall(rates or "")))


def sorted_things(
    snapshot: OpenSnapshot, kind: Searchable, things: list[str], shape: RecordShape, order: SortOrder
) -> list[str]:
    """First the prices that the rates convert, then each other currency by itself. Things with no value come last."""
    if not order.field:
        return things
    values, rates = _values(snapshot, kind, shape, order.field), dict(order.rates)
    groups: dict[tuple[int, str], dict[str, Any]] = defaultdict(dict)
    for thing in things:
        currency, value = values.get(thing, ("", None))
        if value is None:
            groups[_MISSING, ""][thing] = 0
        elif isinstance(value, str):
            groups[_TEXTS, ""][thing] = value
        elif currency in rates:
            groups[_CONVERTED, ""][thing] = float(value) * rates[currency]
        else:
            groups[_IN_A_CURRENCY if currency else _NUMBERS, currency][thing] = value
    ordered = (groups[key] for key in sorted(groups))
    return [thing for group in ordered for thing in sorted(group, key=group.__getitem__, reverse=order.descending)]


@remembered
def _values(snapshot: OpenSnapshot, kind: Searchable, shape: RecordShape, field: Field) -> _Values:
    graph, currency = snapshot.graph, shape.first(ValueType.CURRENCY)
    if kind is Searchable.ITEM and field is shape.name_field:
        rows = graph.solutions("views/item-names")
    elif kind is Searchable.ITEM and field is shape.first(ValueType.MONEY):
        rows = graph.solutions("views/item-prices")
    else:
        unit = [NamedNode(currency.iri)] if currency and field.value_type is ValueType.MONEY else []
        rows = graph.solutions(f"views/{kind}-values", property=NamedNode(field.iri), unit=unit)
    values: _Values = {}
    for thing, value, code in rows:
        if thing.value not in values:
            values[thing.value] = code.value if code else "", _comparable(value, field)
    return values


def _comparable(term: Literal | NamedNode, field: Field) -> Any:
    if field.value_type is ValueType.DURATION and (parts := _DURATION.fullmatch(term.value)):
        return sum(float(part or 0) * seconds for part, seconds in zip(parts.groups(), _SECONDS, strict=True))
    value = python_value(term)
    return unaccented(value) if isinstance(value, str) else value
