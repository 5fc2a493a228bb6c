"""Filling a store. Each call blocks until its job is done, in a plain script or inside a running event loop."""

from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from ontocrawl.api.calls import as_list, as_member, finish, make_settings
from ontocrawl.crawl.run import crawl
from ontocrawl.errors import InputError
from ontocrawl.ontology.domain import Imports
from ontocrawl.paths import user_path
from ontocrawl.pipeline import replay
from ontocrawl.pipeline.progress import Progress
from ontocrawl.pipeline.runs import Summary
from ontocrawl.settings import DEFAULT_STORE, store_folder
from ontocrawl.store.changes import Changes


def run(
    seeds: str | Iterable[str] = (),
    *,
    store: str | Path | None = None,
    ontology: str | Path | None = None,
    imports: str | None = None,
    focus: str | Iterable[str] = (),
    demo: bool = False,
    progress: Progress | None = None,
    **settings: Any,
) -> Summary:
    """Crawl from the seeds, or without any, continue the store. Further keywords are fields of `Settings`."""
    starts, progress = as_list(seeds), progress or Progress()
    folder = store_folder(store, demo=demo)
    with ExitStack() as stack:
        if demo:
            from ontocrawl.demo import demo_sites

            if starts:
                raise InputError("The demo has seeds of its own. Leave out either it or yours.")
            starts = stack.enter_context(demo_sites())[:1]
            # Its sites share one host, which is this machine.
            settings |= {"delay": settings.get("delay") or 0, "per_host": 8, "demo": True}
        chosen, job = make_settings(settings), crawl
        if chosen.learn:
            from ontocrawl.learn.online import crawl_and_learn as job
        return finish(job(starts, folder, _choice(ontology, imports, focus), chosen, progress), progress)


def ingest(
    paths: str | Path | Iterable[str | Path],
    *,
    store: str | Path = DEFAULT_STORE,
    ontology: str | Path | None = None,
    imports: str | None = None,
    focus: str | Iterable[str] = (),
    progress: Progress | None = None,
    **settings: Any,
) -> Summary:
    """Analyse WARC files, saved pages and folders of them as if they had been crawled."""
    from ontocrawl.pipeline.ingest import ingest as ingest_files

    files = [user_path(path) for path in as_list(paths)]
    choice, progress = _choice(ontology, imports, focus), progress or Progress()
    return finish(ingest_files(files, store_folder(store), choice, make_settings(settings), progress), progress)


def reload(
    ontology: str | Path | None = None,
    *,
    store: str | Path = DEFAULT_STORE,
    imports: str | None = None,
    focus: str | Iterable[str] = (),
    progress: Progress | None = None,
    **settings: Any,
) -> Changes:
    """Decide everything anew from the archive, with this ontology or the store's own as it is now."""
    choice, progress = _choice(ontology, imports, focus), progress or Progress()
    return finish(replay.reload(store_folder(store), choice, make_settings(settings), progress), progress)


def _choice(ontology: str | Path | None, imports: str | None, focus: str | Iterable[str]) -> replay.OntologyChoice:
    return replay.OntologyChoice(ontology, as_member(Imports, imports) if imports else None, as_list(focus))
