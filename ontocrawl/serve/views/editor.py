"""What the SPARQL editor asks: the first rows of an answer, and the mistakes in a query."""

import re
from collections.abc import Iterator
from itertools import islice

import pyoxigraph as ox

from ontocrawl.errors import QueryError
from ontocrawl.rdf import MINTED
from ontocrawl.serve.snapshot import OpenSnapshot
from ontocrawl.serve.views.syntax import QueryMistake, did_you_mean, likely_mistake, tokens
from ontocrawl.serve.views.terms import as_json, names_of
from ontocrawl.store.graph import Graph, Row
from ontocrawl.store.query.formats import term_rows
from ontocrawl.store.query.mistakes import unknown_names
from ontocrawl.store.query.user_queries import UserQuery

_MOST_ROWS = 500


def answer(snapshot: OpenSnapshot, query: str, allow_service: str) -> Row:
    """The results are cut, not the query. A LIMIT would count a CONSTRUCT's solutions, not its triples."""
    results = UserQuery(query, bool(allow_service)).ask(snapshot.graph)
    if isinstance(results, ox.QueryBoolean):
        return {"boolean": bool(results)}
    columns, found = term_rows(results)
    rows = [list(row) for row in islice(found, _MOST_ROWS)]
    minted = (term for row in rows for term in row if isinstance(term, ox.NamedNode) and term.value.startswith(MINTED))
    return {
        "kind": "triple" if isinstance(results, ox.QueryTriples) else "row",
        "columns": columns,
        "rows": [[*map(as_json, row)] for row in rows],
        "more": next(found, None) is not None,
        "names": names_of(minted, snapshot.graph),
    }


def mistakes(snapshot: OpenSnapshot, query: str) -> list[Row]:
    """A syntax error, or else the terms that no fact uses. Places are counted in code points."""
    graph = snapshot.graph
    if error := _error(query, graph):
        mistake = likely_mistake(query, graph.prefixes, lambda text: not _error(text, graph))
        return [(mistake or _as_reported(error, query))._asdict()]
    return [each._asdict() for each in _unknown_terms(query, graph)]


def _error(query: str, graph: Graph) -> str:
    try:
        UserQuery(query, allow_service=True).vet(graph.prefixes)
    except QueryError as error:
        return str(error)
    return ""


def _as_reported(error: str, query: str) -> QueryMistake:
    """At the last token that the parser reached."""
    place = re.search(r"line (\d+), column (\d+)", error)
    lines = query.split("\n")
    reached = sum(len(line) + 1 for line in lines[: int(place[1]) - 1]) + int(place[2]) if place else 1
    return QueryMistake(
        *max((token.span() for token in tokens(query) if token.start() < reached), default=(0, 0)), error
    )


def _unknown_terms(query: str, graph: Graph) -> Iterator[QueryMistake]:
    unknown = {name: next(iter(similar), None) for name, similar in unknown_names(query, graph)}
    for token in (token for token in tokens(query) if token[0] in unknown):
        similar = unknown[token[0]]
        yield QueryMistake(
            *token.span(), f"Nothing in the store uses {token[0]}.{did_you_mean(similar)}", similar, "warning"
        )
