"""The views of one thing: an item, a page, the reasons for a verdict, or all that the graph says of any IRI."""

from dataclasses import asdict
from itertools import islice
from typing import Any

import pyoxigraph as ox

from ontocrawl.errors import InputError
from ontocrawl.explain.report import explain_stored
from ontocrawl.fulltext.documents import Searchable, map_pages, thing_rows
from ontocrawl.fulltext.export import page_text
from ontocrawl.serve.snapshot import OpenSnapshot
from ontocrawl.serve.views.lists import record_classes
from ontocrawl.serve.views.terms import as_json, named_node, names_of
from ontocrawl.store.graph import ONTOLOGY_GRAPH, Graph, Node, Row
from ontocrawl.store.reasoning.index import OntologyIndex
from ontocrawl.store.reasoning.manchester import manchester
from ontocrawl.walks import distances

_MOST_RECORDS = 100
_MOST_STATEMENTS = 1000


def item(snapshot: OpenSnapshot, record: str) -> Row:
    """A record's item, with its records and its prices elsewhere. The IRI of an item may change with its values."""
    graph, wanted = snapshot.graph, [named_node(record).value]
    if not (own := next(thing_rows(snapshot.reader, Searchable.RECORD, wanted), None)):
        raise InputError("The store has no such record any more.")
    items = [own["item"]] if own["item"] else []
    members = [row["record"] for row in graph.select("export/item-records", item=map(ox.NamedNode, items))]
    return {
        "item": next(thing_rows(snapshot.reader, Searchable.ITEM, items), own),
        "records": list(thing_rows(snapshot.reader, Searchable.RECORD, members[:_MOST_RECORDS] or wanted)),
        "total": len(members) or 1,
        "offers": list(graph.select("views/offers", item=map(ox.NamedNode, items))),
    }


def page(snapshot: OpenSnapshot, url: str) -> Row:
    """A page's summary, records and main text, which is Markdown if the page is HTML."""
    graph, thing = snapshot.graph, named_node(url)
    if not (summary := next(graph.select("views/page-summaries", page=thing), None)):
        raise InputError(f"{url} has not been fetched.")
    parsed = None if summary["reason"] else next(map_pages(lambda page: page, snapshot.reader, [url]), None)
    records = sorted({row["record"] for row in graph.select("export/records", page=thing)})
    return summary | {
        "isMarkdown": bool(parsed and parsed.is_html),
        "language": parsed.language if parsed else "",
        "text": page_text(parsed, markdown=True) if parsed else "",
        "rows": list(thing_rows(snapshot.reader, Searchable.RECORD, records)),
    }


def explanation(snapshot: OpenSnapshot, thing: str) -> list[Row]:
    return [*map(asdict, explain_stored(snapshot.reader, thing))]


def description(snapshot: OpenSnapshot, thing: str) -> Row:
    """What is said of a thing, and what points to it. An OWL expression is given as Protégé writes it."""
    graph, subject = snapshot.graph, named_node(thing)
    described: Row = {}
    mentioned: list[Node | None] = [subject]
    for part, query in (("facts", "views/describe"), ("referrers", "views/referrers")):
        solutions = graph.solutions(query, thing=subject)
        rows = list(islice(solutions, _MOST_STATEMENTS))
        mentioned += (row["value"] for row in rows)
        described[part] = {"statements": [_statement(row, graph) for row in rows], "more": any(solutions)}
    return described | {"names": names_of(mentioned, graph)}


def classes(snapshot: OpenSnapshot) -> Row:
    """What each defined class is equivalent to, and which classes have records."""
    graph = snapshot.graph
    defined = graph.solutions("views/definitions")
    return {
        "definitions": {row["class"].value: _expression(row["definition"], graph) for row in defined},
        "withRecords": [row["class"] for row in record_classes(snapshot)],
    }


def _statement(row: ox.QuerySolution, graph: Graph) -> Row:
    value = row["value"]
    is_expression = isinstance(value, ox.BlankNode)
    term = {"type": "expression", "value": _expression(value, graph)} if is_expression else as_json(value)
    return {"property": row["property"].value, "term": term, "inferred": row["inferred"] == ox.Literal(True)}


def _expression(node: ox.BlankNode, graph: Graph) -> str:
    """An OWL expression as Protégé writes it. Only its own nodes are indexed, since an ontology may be large."""

    def about(subject: Any) -> list[ox.Quad]:
        return list(graph.store.quads_for_pattern(subject, None, None, ONTOLOGY_GRAPH))

    parts = distances([node], lambda each: [q.object for q in about(each) if isinstance(q.object, ox.BlankNode)])
    return manchester(OntologyIndex(quad for part in parts for quad in about(part)), node)
