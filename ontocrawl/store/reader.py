"""Reading a store, whether or not another process is writing it."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import pyoxigraph as ox

from ontocrawl.errors import StoreError
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.fingerprint import DECISIONS
from ontocrawl.ontology.project import Project, bundled_names
from ontocrawl.store.files.folder import Manifest, StoreFolder
from ontocrawl.store.files.ontology import stored_domain
from ontocrawl.store.files.snapshots import snapshot
from ontocrawl.store.graph import Graph


@dataclass(frozen=True)
class StoreReader:
    """A store as it was at one moment."""

    layout: StoreFolder
    manifest: Manifest
    domain: Domain
    graph: Graph
    files: Path
    """The folder that Oxigraph reads. Other processes may open it read-only for as long as this reader lasts."""


@contextmanager
def read_store(folder: Path) -> Iterator[StoreReader]:
    """The store as it is now. Commands call `pipeline.upgrade.open_reader`, which first upgrades an older format."""
    layout = StoreFolder(folder)
    if layout.needs_upgrade():
        raise StoreError(f"{folder} is from an earlier release. `ontocrawl reload` upgrades it.")
    with ExitStack() as held:
        try:
            reader = _open(layout, held)
        except (OSError, RuntimeError) as error:
            problem = getattr(error, "strerror", None) or error
            advice = "" if isinstance(error, PermissionError) else " `ontocrawl reload` rebuilds it from the archive."
            raise StoreError(f"Cannot read the graph in {folder}: {problem}.{advice}") from error
        yield reader


def current_queries(domain: Domain) -> dict[str, str]:
    """Queries as their files are now, so an edit needs no reload. Decisions stay those that made the graph."""
    files = _current(domain, domain.queries, Project.of(domain.source).queries())
    decisions = {name: text for name, text in domain.queries.items() if name.startswith(DECISIONS)}
    return {name: text for name, text in files.items() if not name.startswith(DECISIONS)} | decisions


def current_shapes(domain: Domain) -> dict[str, str]:
    """The SHACL shapes as their files are now. They change no fact, so an edit needs no reload."""
    return _current(domain, domain.shapes, Project.of(domain.source).shapes())


def _current(domain: Domain, saved: Mapping[str, str], files: dict[str, str]) -> dict[str, str]:
    """The project's files. If the whole project is gone, as on another machine, the store's copies stand in."""
    return files if domain.source in bundled_names() or Path(domain.source).exists() else {**saved, **files}


def _open(layout: StoreFolder, held: ExitStack) -> StoreReader:
    while True:
        manifest = layout.read_manifest()
        with ExitStack() as attempt:
            try:
                reader = _read(layout, manifest, attempt)
            except (OSError, RuntimeError, StoreError):
                if layout.read_manifest().generation == manifest.generation:
                    raise
            # A reload that ended meanwhile may have removed some of the files.
            if layout.read_manifest().generation == manifest.generation:
                held.push(attempt.pop_all())
                return reader


def _read(layout: StoreFolder, manifest: Manifest, held: ExitStack) -> StoreReader:
    domain = stored_domain(layout, manifest)
    try:
        files = held.enter_context(snapshot(layout, manifest.generation))
    except OSError:  # The folder is read-only, or its file system has no hard links. So writers must keep off.
        held.enter_context(layout.lock(shared=True))
        files = layout.oxigraph(manifest.generation)
    graph = Graph(ox.Store.read_only(str(files)), domain.prefixes, current_queries(domain))
    return StoreReader(layout, manifest, domain, graph, files)
