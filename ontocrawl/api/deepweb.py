"""Asking a store's deep-web entries. Further keywords are fields of `Settings`, such as `delay` and `timeout`."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from ontocrawl.api.calls import as_list, finish, make_settings
from ontocrawl.crawl.run import crawl
from ontocrawl.deepweb import preview
from ontocrawl.deepweb.entries import site_name
from ontocrawl.deepweb.limits import SEARCH_BUDGET, Limits
from ontocrawl.deepweb.rulings import rule
from ontocrawl.deepweb.search import Findings
from ontocrawl.deepweb.search import search as ask
from ontocrawl.deepweb.surfacing.harvester import Harvest
from ontocrawl.deepweb.surfacing.harvester import surface as harvest
from ontocrawl.errors import InputError
from ontocrawl.pipeline.progress import Progress
from ontocrawl.pipeline.replay import OntologyChoice
from ontocrawl.pipeline.upgrade import open_reader
from ontocrawl.rdf import OC, iri
from ontocrawl.settings import DEMO_STORE, Settings, store_folder
from ontocrawl.store.files.folder import StoreFolder

Job = tuple[Path, Limits, Settings, Progress]


def search(
    terms: str | Iterable[str] | Mapping[str, object],
    *,
    store: str | Path | None = None,
    demo: bool = False,
    sites: str | Iterable[str] = (),
    entries: str | Iterable[str] = (),
    allow_post: bool = False,
    max_pages: int = Limits.max_pages,
    budget: int = SEARCH_BUDGET,
    progress: Progress | None = None,
    **settings: Any,
) -> Findings:
    """Put terms such as `author=Austen` to every site that can answer them, and store the pages that come of it."""
    limits = Limits(
        sites=tuple(as_list(sites)),
        entries=tuple(as_list(entries)),
        allow_post=allow_post,
        max_pages=max_pages,
        budget=budget,
    )
    asked = [f"{name}={value}" for name, value in terms.items()] if isinstance(terms, Mapping) else as_list(terms)
    with _job(store, demo, limits, settings, progress or Progress()) as job:
        return finish(ask(asked, *job), job[-1])


def surface(
    *,
    store: str | Path | None = None,
    demo: bool = False,
    sites: str | Iterable[str] = (),
    entries: str | Iterable[str] = (),
    allow_post: bool = False,
    budget: int = Limits.budget,
    progress: Progress | None = None,
    **settings: Any,
) -> list[Harvest]:
    """Harvest what no link reaches, with at most `budget` requests to each site."""
    limits = Limits(sites=tuple(as_list(sites)), entries=tuple(as_list(entries)), allow_post=allow_post, budget=budget)
    with _job(store, demo, limits, settings, progress or Progress()) as job:
        return finish(harvest(*job), job[-1])


def rule_entry(form: str, is_entry: bool | None, *, store: str | Path | None = None, **settings: Any) -> bool:
    """Rule a form, by its IRI, in or out as an entry; None leaves it to the evidence. Gives whether it is one now."""
    progress = Progress()
    return finish(rule(form, is_entry, store_folder(store), make_settings(settings), progress), progress)


def dry_run(terms: Iterable[str] | None, store: Path | None, demo: bool, limits: Limits) -> list[preview.Planned]:
    """The requests that `search` would make for these terms, or with None, the first that `surface` would."""
    with _job(store, demo, limits, {}, Progress()) as (folder, within, *_):
        return (
            preview.preview_surface(folder, within) if terms is None else preview.preview_search(terms, folder, within)
        )


@contextmanager
def _job(
    store: str | Path | None, demo: bool, limits: Limits, given: dict[str, Any], progress: Progress
) -> Iterator[Job]:
    """The demo's sites run only during a call, so they are started whenever the store is the demo's."""
    folder = store_folder(store, demo=demo)
    if not (demo or store or folder.exists()) and _is_demo(DEMO_STORE):
        raise InputError(f"There is no store at {folder}. To ask the demo's sites, add --demo.")
    if not (demo or _is_demo(folder)):
        yield folder, limits, make_settings(given), progress
        return
    from ontocrawl.demo import demo_sites

    settings = make_settings(given | {"delay": given.get("delay") or 0, "demo": True})
    with demo_sites() as homes:
        # If another program holds a port, the store's entry at that port is not the demo's any more.
        running = [site_name(home) for home in homes]
        if not _has_crawled(folder, homes):
            progress.notify(f"Crawling the demo's sites into {folder} first.")
            finish(crawl(homes, folder, OntologyChoice(), settings, Progress()), progress)
        if strangers := [site for site in limits.sites if site_name(site) not in running]:
            raise InputError(f"{strangers[0]} is not one of the demo's sites, which are {', '.join(running)}.")
        yield folder, replace(limits, sites=limits.sites or tuple(running)), settings, progress


def _is_demo(folder: Path) -> bool:
    if not StoreFolder(folder).exists():
        return False
    with open_reader(folder) as reader:
        commands = {row["command"] for row in reader.graph.select("crawl/commands")}
    return "demo" in commands and commands.isdisjoint({"run", "ingest"})


def _has_crawled(folder: Path, homes: list[str]) -> bool:
    if not _is_demo(folder):
        return False
    with open_reader(folder) as reader:
        return all(reader.graph.value(iri(home), OC.status) for home in homes)
