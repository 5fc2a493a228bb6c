"""One row for each item: a thing on a site, with all that the site's pages say of it."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from typing import Any

from pyoxigraph import NamedNode

from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.shape import RecordShape, ValueType
from ontocrawl.parallel import in_batches
from ontocrawl.store.export import records
from ontocrawl.store.graph import Graph, Row

_AT_ONCE = 500


def columns(domain: Domain) -> list[str]:
    return [*records.columns(domain), "records", "seenOn"]


def item_rows(graph: Graph, domain: Domain, **values: Any) -> Iterator[Row]:
    return (row for _, row in shaped_rows(graph, domain, **values))


def shaped_rows(
    graph: Graph,
    domain: Domain,
    only: Container[str] | None = None,
    page: Iterable[NamedNode] | None = None,
    **values: Any,
) -> Iterator[tuple[RecordShape, Row]]:
    """By site and name. `site=` chooses the sites. With `page`, the items that those pages show, in their order."""
    if page is None:
        found = graph.select("export/items", **values)
    else:
        found = (row for _, row in records.shaped_rows(graph, domain, page=page))
    wanted = (item for row in found if (item := row["item"]) and (only is None or item in only))
    return rows_of(graph, domain, dict.fromkeys(wanted))


def rows_of(graph: Graph, domain: Domain, items: Iterable[str]) -> Iterator[tuple[RecordShape, Row]]:
    """The rows of these items, in this order."""
    shapes = records.shapes_by_iri(domain)
    for batch in in_batches(items, _AT_ONCE):
        members = defaultdict(list)
        for member in graph.select("export/item-records", item=map(NamedNode, batch)):
            members[member["item"]].append(member)
        for own in filter(None, map(members.get, batch)):
            if shape := shapes.get(own[0]["class"]):
                yield shape, _merged(shape, own, graph)


def _merged(shape: RecordShape, members: list[Row], graph: Graph) -> Row:
    """An item's row. Each value comes from the first record that has one, and the currency is that of the price."""
    statements = (records.record_row(shape, member, graph) for member in members)
    row = next(statements)
    for other in statements:
        row |= {field.key: other[field.key] for field in shape.fields if row[field.key] in (None, [])}
    price, currency = shape.first(ValueType.MONEY), shape.first(ValueType.CURRENCY)
    if price and currency and not currency.is_list:
        row[currency.key] = members[0]["currency"]
    return row | {
        "page": members[0]["own"],
        "incomplete": any(field.necessary and row[field.key] in (None, []) for field in shape.fields),
        "detailPage": members[0]["own"],
        "records": len(members),
        "seenOn": members[0]["written"] or members[0]["page"],
    }
