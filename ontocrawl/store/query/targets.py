"""Where a query can be sent: a store on disk or a remote endpoint. Both know the same names and prefixes."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from ontocrawl.ontology.sparql import bind
from ontocrawl.store.graph import Graph, Results
from ontocrawl.store.query.user_queries import Parameter, UserQuery, query_text, term
from ontocrawl.store.reader import StoreReader


@dataclass(frozen=True)
class QueryTarget:
    """A store or an endpoint, with the prefixes and named queries that it knows."""

    prefixes: dict[str, str]
    queries: Mapping[str, str]
    ask: Callable[[str], Results]
    graph: Graph | None = None
    """None for an endpoint."""


def local_target(reader: StoreReader, *, allow_service: bool = False) -> QueryTarget:
    graph = reader.graph
    return QueryTarget(graph.prefixes, graph.queries, lambda text: UserQuery(text, allow_service).ask(graph), graph)


def prepare(target: QueryTarget, query: str | Path, values: Mapping[str, Parameter | Iterable[Parameter]]) -> str:
    """The text of a query with its parameters filled."""
    listed = {name: [given] if isinstance(given, Parameter) else given for name, given in values.items()}
    terms = {name: [term(each, target.prefixes) for each in given] for name, given in listed.items()}
    return bind(query_text(query, target.queries), **terms)
