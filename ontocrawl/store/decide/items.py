"""Items: one for each thing on a site, however many pages have a record of it. `queries/items/` decides which.

They follow from all the records of a site, so they do not depend on the order of the crawl. Reading those from the
graph costs most, so the records of the sites that were decided last are kept in memory.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import pyoxigraph as ox

from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.shape import Field, ValueType, compile_shapes
from ontocrawl.parallel import in_batches
from ontocrawl.rdf import MINTED, OC, RDF, RDFS, mint, node
from ontocrawl.store.decide.pages import queries_in
from ontocrawl.store.graph import Graph, to_ntriples
from ontocrawl.text.tokens import words

_MENTION = f"{MINTED}mention#"
_SITES_AT_ONCE = 200
_TO_ITEM = (node(OC.item), node(OC.leads))


class _Mention(NamedTuple):
    """What a record shows of its thing's identity. Most teasers repeat another's, so the queries see each once."""

    name: str
    main: bool
    address: str
    canonical: str
    key: frozenset[str]
    code: frozenset[str]
    repeat: int


@dataclass(eq=False, slots=True)
class _Record:
    """A record as it was read from the graph. One that is read again is not equal to it."""

    rows: list[ox.QuerySolution]
    """From `items/records`. There are several if it has several keys."""
    mention: _Mention


class _Item(NamedTuple):
    """All that an item's facts follow from."""

    records: list[_Record]
    currency: ox.Literal | None
    """The site's, for a price that names none."""


class ItemDecider:
    """Keeps the items in the graph in step with the records."""

    def __init__(self, domain: Domain, graph: Graph, apply: Callable[[bytes, bytes], None]) -> None:
        """`apply` takes the triples to assert and those to retract."""
        self._graph, self._apply = graph, apply
        self._records: dict[tuple[ox.NamedNode, ox.Literal], list[_Record]] = {}
        """By the rows of `items/pages`."""
        self._redirects: set[ox.Quad] = set()
        self._items: dict[ox.NamedNode, _Item] = {}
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
        for some in in_batches(sites, _SITES_AT_ONCE):
            self._decide(some)

    def _decide(self, sites: list[ox.NamedNode]) -> None:
        scopes: dict[tuple[ox.NamedNode, str], list[_Record]] = defaultdict(list)
        for record in self._read(sites):
            scopes[record.rows[0]["site"], record.rows[0]["class"].value].append(record)
        currencies = self._currencies({site for (site, _), own in scopes.items() if any(map(_lacks_currency, own))})
        items = {
            node(mint("item", site.value, kind, identity)): _Item(members, currencies.get(site))
            for (site, kind), records in scopes.items()
            for identity, members in self._join(records).items()
        }
        same = {name for name, item in items.items() if self._items.get(name) == item}
        stored = {quad.subject for site in sites for quad in self._graph.facts(None, OC.foundOn, site)}
        before = {triple for name in stored - same for triple in self._stored(name)}
        now = {triple for name in items.keys() - same for triple in _describe(name, items[name])}
        if now != before:
            self._apply(to_ntriples(now - before), to_ntriples(before - now))
        self._items = items

    def _read(self, sites: list[ox.NamedNode]) -> list[_Record]:
        """The records of these sites, by page and then as the page has them."""
        self._forget_redirected()
        pages = sorted(((page, state) for page, state in self._graph.solutions("items/pages", site=sites)), key=str)
        unread = [each[0] for each in pages if each not in self._records]
        rows: dict[ox.NamedNode, dict[str, list[ox.QuerySolution]]] = defaultdict(lambda: defaultdict(list))
        for row in self._graph.solutions_for("items/records", "page", unread, **self._properties):
            rows[row["page"]][row["record"].value].append(row)
        self._records = {each: self._records.get(each) or list(_records(rows[each[0]])) for each in pages}
        return [record for records in self._records.values() for record in records]

    def _forget_redirected(self) -> None:
        """A new redirect moves the records that had its URL as their address. One that has gone may move any."""
        redirects = set(self._graph.facts(None, OC.redirectsTo))
        moved = {quad.subject for quad in redirects - self._redirects}
        kept = self._records.items() if self._redirects <= redirects else ()
        self._records = {page: own for page, own in kept if all(each.rows[0]["address"] not in moved for each in own)}
        self._redirects = redirects

    def _stored(self, item: Any) -> Iterator[ox.Triple]:
        links = (quad for quad in self._graph.facts(None, None, item) if quad.predicate in _TO_ITEM)
        return (quad.triple for quad in (*self._graph.facts(item), *links))

    def _join(self, records: list[_Record]) -> dict[str, list[_Record]]:
        """The records of one class on one site, by the identity that the queries give them."""
        mentions: dict[_Mention, list[_Record]] = defaultdict(list)
        for record in records:
            mentions[record.mention].append(record)
        scratch = Graph(ox.Store(), self._graph.prefixes, self._graph.queries)
        scratch.store.extend(quad for number, each in enumerate(mentions) for quad in _mention_facts(number, each))
        for name in self._joins:
            scratch.store.extend([ox.Quad(*triple) for triple in scratch.construct(name)])
        found = scratch.store.quads_for_pattern(None, ox.NamedNode(f"{_MENTION}identity"), None)
        identities = dict(sorted(((str(quad.subject), str(quad.object)) for quad in found), reverse=True))
        joined: dict[str, list[_Record]] = defaultdict(list)
        for number, members in enumerate(mentions.values()):
            joined[identities.get(f"<{_MENTION}{number}>") or members[0].rows[0]["record"].value] += members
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
    return record.rows[0]["price"] is not None and record.rows[0]["currency"] is None


def _records(of_page: dict[str, list[ox.QuerySolution]]) -> Iterator[_Record]:
    """The records of one page, from the rows of each."""
    repeats: Counter[tuple[object, str]] = Counter()
    for rows in map(of_page.__getitem__, sorted(of_page)):
        first = rows[0]
        name = " ".join(words(first["name"].value))
        address, canonical = (first[each].value if first[each] else "" for each in ("address", "canonical"))
        keys, codes = (frozenset(row[each].value for row in rows if row[each]) for each in ("key", "code"))
        repeats[first["class"], name] += not address
        repeat = 0 if address else repeats[first["class"], name]
        yield _Record(rows, _Mention(name, first["main"] is not None, address, canonical, keys, codes, repeat))


def _mention_facts(number: int, mention: _Mention) -> Iterator[ox.Quad]:
    subject = ox.NamedNode(f"{_MENTION}{number}")
    for name, value in mention._asdict().items():
        for each in filter(None, value if isinstance(value, frozenset) else [value]):
            yield ox.Quad(subject, ox.NamedNode(_MENTION + name), ox.Literal(each))


def _describe(name: ox.NamedNode, item: _Item) -> Iterator[ox.Triple]:
    rows = [row for record in item.records for row in record.rows]
    rows.sort(key=lambda row: (row["rank"].value, str(row["key"])))
    offer = next((row for row in rows if row["price"] is not None), None)
    values = {
        RDF.type: node(OC.Item),
        RDFS.label: rows[0]["name"],
        OC.foundOn: rows[0]["site"],
        OC.ownPage: next(filter(None, (row["address"] for row in rows)), None),
        OC.key: next(filter(None, (row["key"] for row in rows)), None),
        OC.price: offer["price"] if offer else None,
        OC.currency: offer["currency"] or item.currency if offer else None,
    }
    yield from (ox.Triple(name, node(term), value) for term, value in values.items() if value is not None)
    yield ox.Triple(rows[0]["record"], node(OC.leads), name)
    yield from (ox.Triple(row["record"], node(OC.item), name) for row in rows)
