"""Items: one for each thing on a site, however many pages have a record of it. `queries/items/` decides which.

They are worked out afresh from all the records of a site, so they do not depend on the order of the crawl.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import pyoxigraph as ox

from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.shape import Field, ValueType, compile_shapes
from ontocrawl.rdf import MINTED, OC, RDF, RDFS, mint, node
from ontocrawl.store.decide.pages import queries_in
from ontocrawl.store.graph import Graph, to_ntriples
from ontocrawl.text.tokens import words

_MENTION = f"{MINTED}mention#"
_SITES_AT_ONCE = 200
_Record = list[ox.QuerySolution]
"""The rows of one record in `items/records`. It has several if it has several keys."""


class _Mention(NamedTuple):
    """What a record shows of its thing's identity. Most teasers repeat another's, so the queries see each once."""

    name: str
    main: bool
    address: str
    canonical: str
    key: frozenset[str]
    code: frozenset[str]
    repeat: int


class ItemDecider:
    """Keeps the items in the graph in step with the records."""

    def __init__(self, domain: Domain, graph: Graph, apply: Callable[[bytes, bytes], None]) -> None:
        """`apply` takes the triples to assert and those to retract."""
        self._graph, self._apply = graph, apply
        self._joins = queries_in(domain, "items/join")
        shapes = compile_shapes(domain)
        fields = [field for shape in shapes for field in shape.fields]
        stated = {row["property"] for row in graph.select("items/keys")}
        keys = [field for field in fields if field.iri in stated or _has_check_digit(field)]
        self._properties = {
            "keyProperty": _nodes(keys),
            "codeProperty": _nodes(
                each for each in fields if each.value_type is ValueType.IDENTIFIER and each not in keys
            ),
            "priceProperty": _nodes(shape.first(ValueType.MONEY) for shape in shapes),
            "currencyProperty": _nodes(shape.first(ValueType.CURRENCY) for shape in shapes),
        }

    def decide(self, sites: list[ox.NamedNode]) -> None:
        for start in range(0, len(sites), _SITES_AT_ONCE):
            self._decide(sites[start : start + _SITES_AT_ONCE])

    def _decide(self, sites: list[ox.NamedNode]) -> None:
        scopes: dict[tuple[ox.NamedNode, str], dict[str, _Record]] = defaultdict(lambda: defaultdict(list))
        for row in self._graph.solutions("items/records", site=sites, **self._properties):
            scopes[row["site"], row["class"].value][row["record"].value].append(row)
        items = [
            (site, node(mint("item", site.value, kind, identity)), members)
            for (site, kind), records in scopes.items()
            for identity, members in self._join([records[iri] for iri in sorted(records)]).items()
        ]
        currencies = self._currencies({site for site, _, members in items if any(map(_lacks_currency, members))})
        now = {triple for site, item, members in items for triple in _describe(site, item, members, currencies)}
        before = set(self._graph.construct("items/stored", site=sites))
        if now != before:
            self._apply(to_ntriples(now - before), to_ntriples(before - now))

    def _join(self, records: list[_Record]) -> dict[str, list[_Record]]:
        """The records of one class on one site, by the identity that the queries give them."""
        mentions: dict[_Mention, list[_Record]] = defaultdict(list)
        repeats: Counter[tuple[object, str]] = Counter()
        for record in records:
            mentions[_mention(record, repeats)].append(record)
        scratch = Graph(ox.Store(), self._graph.prefixes, self._graph.queries)
        scratch.store.extend(quad for number, each in enumerate(mentions) for quad in _mention_facts(number, each))
        for name in self._joins:
            scratch.store.extend([ox.Quad(*triple) for triple in scratch.construct(name)])
        found = scratch.store.quads_for_pattern(None, ox.NamedNode(f"{_MENTION}identity"), None)
        identities = dict(sorted(((str(quad.subject), str(quad.object)) for quad in found), reverse=True))
        joined: dict[str, list[_Record]] = defaultdict(list)
        for number, members in enumerate(mentions.values()):
            joined[identities.get(f"<{_MENTION}{number}>", members[0][0]["record"].value)] += members
        return joined

    def _currencies(self, sites: set[ox.NamedNode]) -> dict[ox.NamedNode, ox.Literal | None]:
        rows = self._graph.solutions(
            "items/currency", site=sites, currencyProperty=self._properties["currencyProperty"]
        )
        return {row["site"]: row["currency"] for row in rows}


def _has_check_digit(field: Field) -> bool:
    return field.value_type is ValueType.ISBN or (field.value_type is ValueType.IDENTIFIER and bool(field.scheme))


def _nodes(fields: Iterable[Field | None]) -> set[ox.NamedNode]:
    return {ox.NamedNode(field.iri) for field in fields if field}


def _lacks_currency(record: _Record) -> bool:
    return record[0]["price"] is not None and record[0]["currency"] is None


def _mention(record: _Record, repeats: Counter[tuple[object, str]]) -> _Mention:
    first = record[0]
    name = " ".join(words(first["name"].value))
    address, canonical = (first[each].value if first[each] else "" for each in ("address", "canonical"))
    keys, codes = (frozenset(row[each].value for row in record if row[each]) for each in ("key", "code"))
    repeats[first["page"], name] += not address
    repeat = 0 if address else repeats[first["page"], name]
    return _Mention(name, first["main"] is not None, address, canonical, keys, codes, repeat)


def _mention_facts(number: int, mention: _Mention) -> Iterator[ox.Quad]:
    subject = ox.NamedNode(f"{_MENTION}{number}")
    for name, value in mention._asdict().items():
        for each in filter(None, value if isinstance(value, frozenset) else [value]):
            yield ox.Quad(subject, ox.NamedNode(_MENTION + name), ox.Literal(each))


def _describe(
    site: ox.NamedNode, item: ox.NamedNode, records: list[_Record], currencies: dict[ox.NamedNode, ox.Literal | None]
) -> Iterator[ox.Triple]:
    rows = sorted((row for record in records for row in record), key=lambda row: (row["rank"].value, str(row["key"])))
    offer = next((row for row in rows if row["price"] is not None), None)
    values = {
        RDF.type: node(OC.Item),
        RDFS.label: rows[0]["name"],
        OC.foundOn: site,
        OC.ownPage: next(filter(None, (row["address"] for row in rows)), None),
        OC.key: next(filter(None, (row["key"] for row in rows)), None),
        OC.price: offer["price"] if offer else None,
        OC.currency: offer["currency"] or currencies.get(site) if offer else None,
    }
    yield from (ox.Triple(item, node(name), value) for name, value in values.items() if value is not None)
    yield ox.Triple(rows[0]["record"], node(OC.leads), item)
    belongs = node(OC.item)
    yield from (ox.Triple(record[0]["record"], belongs, item) for record in records)
