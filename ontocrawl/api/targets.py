"""Where `ontocrawl query` sends a query: to a store on disk, or to an endpoint."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pyoxigraph as ox

from ontocrawl.ontology.io.reading import read_document
from ontocrawl.ontology.project import Project
from ontocrawl.paths import BUNDLED
from ontocrawl.pipeline.upgrade import open_reader
from ontocrawl.store.files.folder import StoreFolder
from ontocrawl.store.files.ontology import stored_domain
from ontocrawl.store.graph import Graph, Results
from ontocrawl.store.query.user_queries import UserQuery
from ontocrawl.store.reader import current_queries


@dataclass(frozen=True)
class QueryTarget:
    """A store or an endpoint. For an endpoint, `graph` has the prefixes and the named queries, but no facts."""

    graph: Graph
    ontology: str | None
    """The name or the file of the store's ontology, if there is a store."""
    endpoint: str | None = None

    def ask(self, text: str, *, allow_service: bool = False) -> Results:
        query = UserQuery(text, allow_service)
        if self.endpoint is None:
            return query.ask(self.graph)
        from ontocrawl.store.query.remote import ask_endpoint

        return ask_endpoint(self.endpoint, query, self.graph.prefixes)


@contextmanager
def open_target(folder: Path, endpoint: str | None = None, *, names_only: bool = False) -> Iterator[QueryTarget]:
    """With an endpoint or `names_only`, the store's graph is not opened, and the store need not exist."""
    layout = StoreFolder(folder)
    if (endpoint is None and not names_only) or (layout.exists() and layout.needs_upgrade()):
        with open_reader(folder) as reader:
            yield QueryTarget(reader.graph, reader.domain.source, endpoint)
    elif layout.exists():
        domain = stored_domain(layout, layout.read_manifest())
        yield QueryTarget(Graph(ox.Store(), domain.prefixes, current_queries(domain)), domain.source, endpoint)
    else:
        prefixes = read_document(BUNDLED / "queries" / "prefixes.ttl").prefixes
        yield QueryTarget(Graph(ox.Store(), prefixes, Project().queries()), None, endpoint)
