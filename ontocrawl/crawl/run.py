"""A whole crawl, from seeds to summary."""

from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from ontocrawl.crawl.documents import Documents
from ontocrawl.crawl.downloads import prepare_folder, save_files
from ontocrawl.crawl.loop import CrawlLoop
from ontocrawl.crawl.plan import Plan, make_plan, no_seeds, seed_failure
from ontocrawl.crawl.refresh import due_again
from ontocrawl.crawl.seeds.files import parse_seed
from ontocrawl.errors import InputError, ServiceError
from ontocrawl.frontier import resume
from ontocrawl.frontier.checkpoint import FrontierCheckpoint
from ontocrawl.frontier.frontier import Frontier
from ontocrawl.frontier.scope import Scope, compile_pattern
from ontocrawl.pipeline.pipeline import Pipeline, open_pipeline
from ontocrawl.pipeline.progress import Progress
from ontocrawl.pipeline.replay import OntologyChoice, open_store
from ontocrawl.pipeline.runs import Run, Summary
from ontocrawl.pipeline.upgrade import open_reader
from ontocrawl.settings import Settings
from ontocrawl.store.files.folder import StoreFolder
from ontocrawl.store.writable import WritableStore
from ontocrawl.web import urls
from ontocrawl.web.messages import Fetching


async def crawl(
    seeds: Iterable[str], folder: Path, ontology: OntologyChoice, settings: Settings, progress: Progress
) -> Summary:
    """Start a store or continue one. With no seeds, go on from where it stopped."""
    own = list(dict.fromkeys(map(parse_seed, seeds)))
    settings = replace(settings, own_sites=tuple(urls.site(parse_seed(host)) for host in settings.own_sites))
    _check(own, StoreFolder(folder), settings)
    found = [url for url in _prepare(ontology, StoreFolder(folder), settings, progress) if url not in own]
    async with open_store(folder, ontology, settings, progress, for_crawl=True) as store:
        plan = make_plan(store, own, found, settings, progress.notify)
        async with _machinery(store, plan, progress) as (fetcher, pipeline):
            run = Run(store, "demo" if settings.demo else "run", plan.facts())
            stopped = await _crawl(store, fetcher, pipeline, plan, run, progress)
        failure = seed_failure(store.graph, plan.seeds, settings.max_redirects)
        summary = run.finish("no seed could be fetched" if failure else stopped, progress)
        if settings.download:
            summary = replace(summary, saved=save_files(store, settings.download))
    if failure:
        raise failure
    return summary


def _check(seeds: Sequence[str], layout: StoreFolder, settings: Settings) -> None:
    """Refuse what can be refused before there is a store to leave behind."""
    for pattern in (*settings.include, *settings.exclude):
        compile_pattern(pattern)
    if not (seeds or settings.keywords or layout.exists()):
        raise no_seeds()
    if settings.demo and layout.exists():
        with open_reader(layout.folder) as reader:
            if any(row["command"] in ("run", "ingest") for row in reader.graph.select("crawl/commands")):
                raise InputError(f"{layout.folder} holds a real crawl, and the demo stays apart. Leave out --store.")


def _prepare(ontology: OntologyChoice, layout: StoreFolder, settings: Settings, progress: Progress) -> list[str]:
    """Make the download folder, and find the seeds for any keywords."""
    if settings.download:
        prepare_folder(ontology.load(layout, Progress()), settings.download)
    if not settings.keywords:
        return []
    from ontocrawl.crawl.seeds.keywords import find_seeds

    return find_seeds(settings.keywords, ontology.load(layout, Progress()), progress)


@asynccontextmanager
async def _machinery(store: WritableStore, plan: Plan, progress: Progress) -> AsyncIterator[tuple[Fetching, Pipeline]]:
    if not plan.settings.ray:
        async with open_pipeline(store, plan.settings, progress) as pipeline:
            from ontocrawl.web.fetcher import Fetcher  # Slow to import, so a worker is starting meanwhile.

            async with Fetcher(plan.settings, plan.trusted) as fetcher:
                yield fetcher, pipeline
        return
    if not find_spec("ray"):
        raise ServiceError("--ray needs Ray. Install ontocrawl with its `ray` extra, on every node.")
    from ontocrawl.pipeline.cluster import join_cluster

    async with (
        join_cluster(store.domain, plan.settings, plan.trusted) as cluster,
        open_pipeline(store, plan.settings, progress, cluster.workers) as pipeline,
    ):
        yield cluster.fetcher, pipeline


async def _crawl(
    store: WritableStore, fetcher: Fetching, pipeline: Pipeline, plan: Plan, run: Run, progress: Progress
) -> str:
    settings = plan.settings
    scope = Scope(store.domain, settings, plan.all_seeds)
    frontier = Frontier(store.domain, settings, scope, progress.dropped, fetcher.wait)
    checkpoint = FrontierCheckpoint(frontier, store, plan.all_seeds)
    resume.restore(frontier, checkpoint, store, plan.all_seeds, progress)
    progress.dropped.clear()  # Those were counted by the runs that met them first.
    due = due_again(store.graph, plan)
    documents = Documents(store, pipeline, frontier, scope, plan, fetcher, due.documents)
    seeds = set(plan.seeds)
    conditions = {
        url: headers
        for url, headers in due.pages.items()
        if url not in documents and (url in seeds or not scope.bar(url))
    }
    retried = plan.seeds if seed_failure(store.graph, plan.seeds, settings.max_redirects) else []
    for url in [*retried, *conditions]:
        frontier.insist(url)
    progress.activity = "Crawling"
    return await CrawlLoop(
        frontier=frontier,
        checkpoint=checkpoint,
        scope=scope,
        fetcher=fetcher,
        pipeline=pipeline,
        documents=documents,
        settings=settings,
        progress=progress,
        run=run.iri,
        conditions=conditions,
    ).run()
