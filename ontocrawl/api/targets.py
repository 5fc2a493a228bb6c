"""Opening what `ontocrawl query` asks: a store on disk, or an endpoint with the names of a store."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyoxigraph as ox

from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.project import Project
from ontocrawl.paths import BUNDLED
from ontocrawl.pipeline.upgrade import open_reader
from ontocrawl.rdf import MATH
from ontocrawl.store.files.folder import StoreFolder
from ontocrawl.store.files.ontology import stored_domain
from ontocrawl.store.query.targets import QueryTarget, local_target
from ontocrawl.store.query.user_queries import UserQuery
from ontocrawl.store.reader import current_queries


@contextmanager
def open_target(folder: Path, endpoint: str | None = None, *, allow_service: bool = False) -> Iterator[QueryTarget]:
    """With an endpoint, the store only lends its names and prefixes, and need not exist."""
    if endpoint is None:
        with open_reader(folder) as reader:
            yield local_target(reader, allow_service=allow_service)
    else:
        from ontocrawl.store.query.remote import ask_endpoint

        prefixes = {"math": str(MATH), **_known_prefixes(folder)}
        yield QueryTarget(
            prefixes,
            known_queries(folder),
            lambda text: ask_endpoint(endpoint, UserQuery(text, allow_service), prefixes),
        )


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
    if not layout.exists():
        return None
    if layout.needs_upgrade():
        with open_reader(folder) as reader:
            return reader.domain
    return stored_domain(layout, layout.read_manifest())
