"""RDF terms as the page gets them: in the form of SPARQL's JSON results, and with the names of things."""

from collections.abc import Iterable

import pyoxigraph as ox

from ontocrawl.errors import InputError
from ontocrawl.store.graph import Graph, Node, Row


def named_node(iri: str) -> ox.NamedNode:
    try:
        return ox.NamedNode(iri)
    except ValueError:
        raise InputError(f"{iri!r} is no IRI.") from None


def as_json(term: Node | None) -> Row | None:
    if isinstance(term, ox.Triple):
        return {"type": "triple", "value": [*map(as_json, term)]}
    if isinstance(term, ox.Literal):
        return {"type": "literal", "value": term.value, "datatype": term.datatype.value, "xml:lang": term.language}
    if term is None:
        return None
    return {"type": "uri" if isinstance(term, ox.NamedNode) else "bnode", "value": term.value}


def names_of(terms: Iterable[Node | None], graph: Graph) -> dict[str, str]:
    """The name of each of these things that has one, by its IRI."""
    things = {term for term in terms if isinstance(term, ox.NamedNode)}
    return {row["thing"]: str(row["name"]) for row in graph.select("views/names", thing=things) if row["name"]}
