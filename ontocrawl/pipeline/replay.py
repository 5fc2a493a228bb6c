"""Opening a store for writing, which brings its graph up to date with its archive and its ontology."""

from collections import defaultdict
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path

import pyoxigraph as ox

from ontocrawl.errors import CrawlError, StoreError
from ontocrawl.ontology.domain import Domain, Imports
from ontocrawl.ontology.io.saved import restore_project
from ontocrawl.ontology.load import load_domain
from ontocrawl.ontology.project import Project, bundled_names
from ontocrawl.pipeline.batches import Outcome
from ontocrawl.pipeline.pipeline import open_pipeline
from ontocrawl.pipeline.progress import Progress
from ontocrawl.pipeline.renaming import renamed_entries
from ontocrawl.pipeline.versions import Fate, sort_versions
from ontocrawl.settings import Settings
from ontocrawl.store.changes import Changes, GraphDigest, verdicts
from ontocrawl.store.files.folder import FORMAT, Manifest, StoreFolder
from ontocrawl.store.files.learned import with_learned
from ontocrawl.store.files.ontology import remembered_ontology, stored_domain
from ontocrawl.store.graph import Graph
from ontocrawl.store.history import lasting_history
from ontocrawl.store.losses import check_sources, find_loss, set_aside
from ontocrawl.store.writable import WritableStore, hold
from ontocrawl.web import urls
from ontocrawl.web.archive.archive import Archived
from ontocrawl.web.messages import NOT_MODIFIED
from ontocrawl.wording import counted

DEFAULT_ONTOLOGY = "books"
_DAMAGE = (OSError, RuntimeError)
"""What reading a damaged graph raises. A reload is also how one is mended."""


@dataclass(frozen=True)
class OntologyChoice:
    """What the user said about the ontology. What they left unsaid is as the store remembers it."""

    source: str | Path | None = None
    imports: Imports | None = None
    focus: Sequence[str] = ()

    def load(self, layout: StoreFolder, progress: Progress) -> Domain:
        manifest = layout.read_manifest() if layout.exists() else Manifest()
        known = remembered_ontology(layout, manifest)
        source = self.source or known.get("source", DEFAULT_ONTOLOGY)
        if manifest.generation and not known and not self.source:
            progress.notify(f"The store's ontology went with its graph, so {source} is used. For another: reload FILE.")
        if not self.source and source not in bundled_names() and not Path(source).exists():
            if not layout.domain(manifest.generation).exists():
                raise StoreError(f"{source} is gone, and the store's copy of it too. Run `ontocrawl reload FILE`.")
            if manifest.format == FORMAT:
                progress.notify(f"{source} is gone, so the store's own copy of it is used.")
                return stored_domain(layout, manifest)
            gone, source = source, restore_project(layout.domain(manifest.generation), layout.folder / "ontology")
            progress.notify(f"{gone} is gone, so the store's own copy of it is used. That is now {source}.")
        elif known.get("source") not in (str(source), str(Path(source).resolve())):
            known = {}
        imports = self.imports or Imports(known.get("imports", Imports.LOCAL))
        return with_learned(load_domain(source, imports=imports, focus=self.focus or known.get("focus", ())), layout)


@asynccontextmanager
async def open_store(
    folder: Path,
    ontology: OntologyChoice,
    settings: Settings,
    progress: Progress,
    *,
    create: bool = True,
    for_crawl: bool = False,
) -> AsyncIterator[WritableStore]:
    """Hold a store whose graph is whole: made if new, recovered after a crash, rebuilt if it is out of date.

    `for_crawl` leaves the sites of recovered pages for the crawl to revise, which it does while it fetches.
    """
    domain = ontology.load(StoreFolder(folder), progress)  # First, so that a bad ontology leaves nothing behind.
    with hold(folder, create=create) as layout:
        store = await _current_graph(layout, domain, settings, progress)
        with closing(store):
            await _replay(store, settings, progress, "Recovering", hands_over=for_crawl)
            yield store


async def reload(
    folder: Path, ontology: OntologyChoice, settings: Settings, progress: Progress, undo: Sequence[str] = ()
) -> Changes:
    """Decide everything anew from the archive. The old graph stays whole until the new one is.

    The responses and submissions of the runs to `undo`, given by IRI, are left out from now on.
    """
    with hold(folder, create=False) as layout:
        store, changes = await _rebuild(layout, ontology.load(layout, progress), settings, progress, undo)
        store.close()
        return changes


async def _current_graph(layout: StoreFolder, domain: Domain, settings: Settings, progress: Progress) -> WritableStore:
    draft = partial(WritableStore.draft, layout, domain)
    if not layout.exists():
        return await _fill(draft(), settings, progress)
    manifest = layout.read_manifest()
    check_sources(layout)
    if manifest.format < FORMAT:
        progress.notify(f"{layout.folder} was made by an earlier release. Its graph is rebuilt once, from its archive.")
        bundled = Project().queries()
        if own := [name for name, text in domain.queries.items() if "/" in name and text != bundled.get(name)]:
            progress.notify(f"Compare your queries {', '.join(own)} with this release's: `init --copy` gives those.")
        return await _fill(draft(), settings, progress, _old_graph(layout, domain), "Upgrading")
    if not layout.has_graph(manifest.generation):
        progress.notify("The graph is missing, so it is rebuilt from the archive.")
        return await _fill(draft(), settings, progress)
    if not _differs(stored_domain(layout, manifest), domain):
        return WritableStore.open(layout, domain)
    progress.notify("The ontology or a decision has changed, so the store is reloaded first.")
    store, changes = await _rebuild(layout, domain, settings, progress)
    progress.notify(f"Reloaded: {changes}.")
    return store


def _differs(known: Domain, domain: Domain) -> bool:
    unchanged = (known.triples, known.queries) == (domain.triples, domain.queries)
    return not unchanged and known.fingerprint != domain.fingerprint


async def _rebuild(
    layout: StoreFolder, domain: Domain, settings: Settings, progress: Progress, undo: Sequence[str] = ()
) -> tuple[WritableStore, Changes]:
    check_sources(layout)
    old, before = _old_graph(layout, domain), GraphDigest()
    with suppress(*_DAMAGE):
        before = verdicts(old) if old else GraphDigest()
    store = await _fill(WritableStore.draft(layout, domain, undo), settings, progress, old)
    return store, Changes(before, verdicts(store.graph))


def _old_graph(layout: StoreFolder, domain: Domain) -> Graph | None:
    with suppress(*_DAMAGE):
        old = ox.Store.read_only(str(layout.oxigraph(layout.read_manifest().generation)))
        return Graph(old, domain.prefixes, domain.queries)
    return None


async def _fill(
    store: WritableStore, settings: Settings, progress: Progress, old: Graph | None = None, activity: str = "Reloading"
) -> WritableStore:
    """Replay the archive into a draft, and publish it."""
    try:
        await _replay(store, settings, progress, activity, old)
        if old:
            _carry_over(old, store, progress)
        store.publish()
    except BaseException:
        store.close()
        raise
    return store


def _carry_over(old: Graph, store: WritableStore, progress: Progress) -> None:
    """Before the old graph goes, see that the new one has all that it had."""
    try:
        loss, renamed = find_loss(old, store.graph, store.undone), renamed_entries(old, store.graph)
    except _DAMAGE:
        return
    if loss.lost:
        kept = set_aside(store.layout, loss)
        progress.notify(f"The archive has lost {loss}, which `run` fetches again. The old graph is kept as {kept}.")
    store.rename(renamed)


async def _replay(
    store: WritableStore,
    settings: Settings,
    progress: Progress,
    activity: str,
    old: Graph | None = None,
    *,
    hands_over: bool = False,
) -> None:
    """Bring the graph up to the end of the archive. A draft takes only the last version of each page."""
    if not any(islice(store.archive.read(store.written), 1)) and (hands_over or store.written <= store.checkpoint):
        return

    def tail() -> Iterator[Archived]:
        store.archive.damaged = 0
        for archived in store.archive.read(start):
            if progress.stop_requested:
                raise CrawlError("Interrupted. The store is as it was; the same command starts again.")
            yield archived

    def show(outcome: Outcome) -> None:
        progress.activity = f"{activity} ({uncounted.pages:,} pages)"

    start, uncounted, progress.activity = store.written, Progress(notify=progress.notify), activity
    async with open_pipeline(store, replace(settings, ray=None), uncounted) as pipeline:
        pipeline.listener, pipeline.hands_over = show, hands_over
        fates = {} if store.is_current else sort_versions(store, tail())
        changed: defaultdict[str, set[str]] = defaultdict(set)
        for archived in tail():
            response, fate = archived.response, fates.get(archived.end)
            if fate is Fate.PAST:
                changed[urls.site(response.url)].add(response.url)
            if fate in (Fate.PAST, Fate.IGNORED):
                pipeline.pass_over(archived.end)
                continue
            if fate is Fate.CONFIRMS:
                response = replace(response, status=NOT_MODIFIED)
            await pipeline.submit(replace(response, entry=store.present_name(response.entry)), archived.end)
        await pipeline.settle()
        if unread := {site for site, pages in changed.items() if not (old and _copy_history(old, store, pages))}:
            progress.activity = f"{activity} (past prices)"
            past = (each.response for each in tail() if fates.get(each.end) is Fate.PAST)
            await pipeline.add_history(each for each in past if urls.site(each.url) in unread)
    if store.archive.damaged:
        stretches = counted(store.archive.damaged, "torn or damaged stretch", "torn or damaged stretches")
        progress.notify(f"Passed over {stretches} of {store.layout.archive}.")


def _copy_history(old: Graph, store: WritableStore, pages: set[str]) -> bool:
    """Spare reading a site's earlier versions, if nothing suggests that they would now give other prices."""
    manifest = store.layout.read_manifest()
    try:
        is_comparable = manifest.format == FORMAT and manifest.undone == store.undone
        history = lasting_history(old, store.graph, pages) if is_comparable else None
    except _DAMAGE:
        return False
    store.add(history or b"")
    return history is not None
