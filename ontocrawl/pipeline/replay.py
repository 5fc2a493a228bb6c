"""Opening a store for writing, which brings its graph up to date with its archive and its ontology."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

import pyoxigraph as ox

from ontocrawl.errors import CrawlError
from ontocrawl.ontology.domain import Domain, Imports
from ontocrawl.ontology.io.saved import saved_domain
from ontocrawl.ontology.load import load_domain
from ontocrawl.ontology.project import bundled_names
from ontocrawl.pipeline.pipeline import open_pipeline
from ontocrawl.pipeline.progress import Progress
from ontocrawl.settings import Settings
from ontocrawl.store.changes import Changes, Verdicts, verdicts
from ontocrawl.store.files.folder import StoreFolder
from ontocrawl.store.files.learned import with_learned
from ontocrawl.store.graph import Graph
from ontocrawl.store.writable import WritableStore, hold

DEFAULT_ONTOLOGY = "books"


@dataclass(frozen=True)
class OntologyChoice:
    """What the user said about the ontology. What they left unsaid is as the store remembers it."""

    source: str | Path | None = None
    imports: Imports | None = None
    focus: Sequence[str] = ()

    def load(self, layout: StoreFolder, progress: Progress) -> Domain:
        known = saved_domain(layout.domain(layout.read_manifest().generation)) if layout.exists() else None
        if known and not self.source and known.source not in bundled_names() and not Path(known.source).exists():
            progress.notify(f"{known.source} is gone, so the store's own copy of it is used.")
            return known
        if known and (not self.source or known.source in (str(self.source), str(Path(self.source).resolve()))):
            domain = load_domain(known.source, imports=self.imports or known.imports, focus=self.focus or known.focus)
        else:
            source = self.source or DEFAULT_ONTOLOGY
            domain = load_domain(source, imports=self.imports or Imports.LOCAL, focus=self.focus)
        return with_learned(domain, layout)


@asynccontextmanager
async def open_store(
    folder: Path, ontology: OntologyChoice, settings: Settings, progress: Progress, *, create: bool = True
) -> AsyncIterator[WritableStore]:
    """Hold a store whose graph is whole: made if new, recovered after a crash, reloaded if the ontology changed."""
    domain = ontology.load(StoreFolder(folder), progress)  # First, so that a bad ontology leaves nothing behind.
    with hold(folder, create=create) as layout:
        if not layout.exists():
            store = await _build(layout, domain, settings, progress)
        elif _differs(saved_domain(layout.domain(layout.read_manifest().generation)), domain):
            progress.notify("The ontology or a decision has changed, so the store is reloaded first.")
            store, changes = await _rebuild(layout, domain, settings, progress)
            progress.notify(f"Reloaded: {changes}.")
        else:
            store = WritableStore.open(layout, domain)
        with closing(store):
            await _replay(store, settings, progress, "Recovering")
            yield store


async def reload(folder: Path, ontology: OntologyChoice, settings: Settings, progress: Progress) -> Changes:
    """Decide everything anew from the archive. The old graph stays whole until the new one is."""
    with hold(folder, create=False) as layout:
        store, changes = await _rebuild(layout, ontology.load(layout, progress), settings, progress)
        store.close()
        return changes


def _differs(known: Domain, domain: Domain) -> bool:
    unchanged = (known.triples, known.queries) == (domain.triples, domain.queries)
    return not unchanged and known.fingerprint != domain.fingerprint


async def _rebuild(
    layout: StoreFolder, domain: Domain, settings: Settings, progress: Progress
) -> tuple[WritableStore, Changes]:
    before = _old_verdicts(layout, domain)
    store = await _build(layout, domain, settings, progress)
    return store, Changes(before, verdicts(store.graph))


def _old_verdicts(layout: StoreFolder, domain: Domain) -> Verdicts:
    try:
        old = ox.Store.read_only(str(layout.oxigraph(layout.read_manifest().generation)))
        return verdicts(Graph(old, domain.prefixes, domain.queries))
    except (OSError, RuntimeError):  # A reload is also how a damaged graph is mended.
        return {}


async def _build(layout: StoreFolder, domain: Domain, settings: Settings, progress: Progress) -> WritableStore:
    store = WritableStore.draft(layout, domain)
    try:
        await _replay(store, settings, progress, "Reloading")
        store.publish()
    except BaseException:
        store.close()
        raise
    return store


async def _replay(store: WritableStore, settings: Settings, progress: Progress, activity: str) -> None:
    tail = store.archive.read(store.written)
    if (first := list(islice(tail, 1))) or store.written > store.checkpoint:
        uncounted = Progress()
        async with open_pipeline(store, replace(settings, ray=None), uncounted) as pipeline:
            for archived in chain(first, tail):
                if progress.stop_requested:
                    raise CrawlError("Interrupted. The store is as it was; the same command starts again.")
                progress.activity = f"{activity} ({uncounted.pages:,} pages)"
                await pipeline.submit(archived.response, archived.end)
    if store.archive.damaged:
        progress.notify(f"Passed over {store.archive.damaged} torn or damaged stretch(es) of {store.layout.archive}.")
