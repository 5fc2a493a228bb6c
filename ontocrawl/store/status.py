"""What a store holds, and whether its graph is up to date."""

from dataclasses import dataclass
from pathlib import Path

from ontocrawl.errors import OntologyError
from ontocrawl.ontology.domain import Domain, Imports
from ontocrawl.ontology.load import load_domain
from ontocrawl.ontology.project import bundled_names
from ontocrawl.store.graph import Row
from ontocrawl.store.reader import StoreReader
from ontocrawl.web.archive.archive import Archive, Position


@dataclass(frozen=True, kw_only=True)
class Status:
    """The counts and the state of a store."""

    store: Path
    ontology: str
    format: int
    pages: int
    relevant: int
    sites: int
    forms: int
    entries: int
    items: int
    records: int
    distinct: int
    """The things, such as editions, that the records' keys tell apart."""
    dropped: dict[str, int]
    last_run: Row | None
    """A row of the named query `runs`."""
    writer: str | None
    """The process that is writing the store, if one is."""
    behind: int
    """Responses in the archive that a killed or failed run did not finish. The next run or reload does."""
    outdated: bool
    """The user's ontology or a decision has changed since the graph was made."""
    missing: list[str]
    """Files of the archive or the journal that are gone or cut short, so that the graph is the only copy."""
    archive_bytes: int
    graph_bytes: int


def status(reader: StoreReader) -> Status:
    layout, graph, manifest = reader.layout, reader.graph, reader.manifest
    writer = layout.writer()
    unfinished = () if writer else Archive(layout.archive).read(Position(*manifest.checkpoint))
    return Status(
        store=layout.folder,
        ontology=reader.domain.source,
        format=manifest.format,
        **next(graph.select("totals")),
        dropped={row["reason"]: row["count"] for row in graph.select("dropped")},
        last_run=next(graph.select("runs"), None),
        writer=writer,
        behind=sum(1 for _ in unfinished),
        outdated=_is_outdated(reader.domain),
        missing=layout.missing(manifest),
        archive_bytes=_size(layout.archive),
        graph_bytes=_size(reader.files),
    )


def _is_outdated(domain: Domain) -> bool:
    if domain.source in bundled_names() or not Path(domain.source).exists():
        return False
    imports = Imports.SKIP if domain.imports is Imports.SKIP else Imports.LOCAL  # Nothing is downloaded.
    try:
        now = load_domain(domain.source, imports=imports, focus=domain.focus, extra=domain.extra)
    except OntologyError:
        return True
    return now.fingerprint != domain.fingerprint


def _size(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.glob("*"))
