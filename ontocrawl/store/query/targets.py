"""Where a query can be sent: a store on disk or a remote endpoint. Both know the same names and prefixes."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pyoxigraph as ox

from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.io.saved import saved_domain
from ontocrawl.ontology.project import Project
from ontocrawl.ontology.sparql import bind
from ontocrawl.paths import BUNDLED
from ontocrawl.rdf import MATH
from ontocrawl.store.files.folder import StoreFolder
from ontocrawl.store.graph import Graph, Results
from ontocrawl.store.query.user_queries import Parameter, UserQuery, query_text, term
from ontocrawl.store.reader import StoreReader, current_queries, read_store


@dataclass(frozen=True)
class QueryTarget:
    """A store or an endpoint, with the prefixes and named queries that it knows."""

    prefixes: dict[str, str]
    queries: Mapping[str, str]
    ask: Callable[[str], Results]
    graph: Graph | None = None
    """None for an endpoint."""


@contextmanager
def open_source(folder: Path, endpoint: str | None = None, *, allow_service: bool = False) -> Iterator[QueryTarget]:
    """With an endpoint, the store only lends its names and prefixes, and need not exist."""
    if endpoint is None:
        with read_store(folder) as reader:
            yield local_source(reader, allow_service=allow_service)
    else:
        from ontocrawl.store.query.remote import ask_endpoint

        prefixes = {"math": str(MATH), **_known_prefixes(folder)}
        yield QueryTarget(
            prefixes,
            known_queries(folder),
            lambda text: ask_endpoint(endpoint, UserQuery(text, allow_service), prefixes),
        )


def local_source(reader: StoreReader, *, allow_service: bool = False) -> QueryTarget:
    graph = reader.graph
    return QueryTarget(graph.prefixes, graph.queries, lambda text: UserQuery(text, allow_service).ask(graph), graph)


def prepare(target: QueryTarget, query: str | Path, values: Mapping[str, Parameter | Iterable[Parameter]]) -> str:
    """The text of a query with its parameters filled."""
    listed = {name: [given] if isinstance(given, Parameter) else given for name, given in values.items()}
    terms = {name: [term(each, target.prefixes) for each in given] for name, given in listed.items()}
    return bind(query_text(query, target.queries), **terms)


def known_queries(folder: Path) -> dict[str, str]:
    """Those of the store, if there is one, else the bundled ones."""
    return current_queries(domain) if (domain := _domain(folder)) else Project().queries()


def known_ontology(folder: Path) -> str | None:
    """The name or the file of the store's ontology, if there is a store."""
    return domain.source if (domain := _domain(folder)) else None


def _known_prefixes(folder: Path) -> dict[str, str]:
    if domain := _domain(folder):
        return domain.prefixes
    parser = ox.parse(path=BUNDLED / "queries" / "prefixes.ttl")
    list(parser)
    return parser.prefixes


def _domain(folder: Path) -> Domain | None:
    layout = StoreFolder(folder)
    return saved_domain(layout.domain(layout.read_manifest().generation)) if layout.exists() else None
