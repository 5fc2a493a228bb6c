"""What the SPARQL editor asks: the first rows of an answer, and the mistakes in a query."""

from itertools import islice

import pyoxigraph as ox

from ontocrawl.rdf import MINTED
from ontocrawl.serve.snapshot import OpenSnapshot
from ontocrawl.serve.views.terms import as_json, names_of
from ontocrawl.store.graph import Row
from ontocrawl.store.query.formats import term_rows
from ontocrawl.store.query.spelling import unknown_names
from ontocrawl.store.query.syntax import syntax_mistake
from ontocrawl.store.query.user_queries import UserQuery

_MOST_ROWS = 500


def answer(snapshot: OpenSnapshot, query: str, allow_service: str) -> Row:
    """The first rows of an answer. A LIMIT would not do: it counts a CONSTRUCT's solutions, not its triples."""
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
    mistake = syntax_mistake(query, snapshot.graph.prefixes)
    return [each._asdict() for each in ([mistake] if mistake else unknown_names(query, snapshot.graph))]
