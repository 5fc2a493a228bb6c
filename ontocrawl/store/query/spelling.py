"""Finds the misspelt names in a valid query, which otherwise just gives no rows."""

from collections.abc import Iterator
from functools import cache
from itertools import chain

import pyoxigraph as ox

from ontocrawl.store.graph import Graph
from ontocrawl.store.query.syntax import QueryMistake, declared_prefixes, tokens
from ontocrawl.wording import closest, did_you_mean


def unknown_names(query: str, graph: Graph) -> Iterator[QueryMistake]:
    """A warning for each prefixed name that no fact uses, with the known name that is most like it."""
    found, terms = tokens(query), cache(lambda: list(graph.select("views/terms")))
    prefixes = graph.prefixes.keys() - declared_prefixes(found)
    for token in (token for token in found if token.lastgroup == "name"):
        prefix, _, local = token[0].partition(":")
        if prefix not in prefixes or not local or _is_used((space := graph.prefixes[prefix]) + local, graph):
            continue
        known = {row["term"].removeprefix(space): row for row in terms() if row["term"].startswith(space)}
        if known:  # Otherwise it may be a function, such as xsd:integer.
            core = [name for name, row in known.items() if not row.get("minor")]
            close = closest(local, known, 0.9) or closest(local, core) or closest(local, known)
            fix = close and f"{prefix}:{close}"
            message = f"{token[0]} is nowhere in the graph or its ontology.{did_you_mean(fix)}"
            yield QueryMistake(*token.span(), message, fix, "warning")


def _is_used(iri: str, graph: Graph) -> bool:
    term, find = ox.NamedNode(iri), graph.store.quads_for_pattern
    return any(chain(find(term, None, None), find(None, term, None), find(None, None, term)))
