"""Filling a store. Each call blocks until its job is done, in a plain script or inside a running event loop."""

import asyncio
import os
from collections.abc import Coroutine, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack
from dataclasses import replace
from enum import Enum
from pathlib import Path
from typing import Any, TypeVar

from ontocrawl.crawl import replay
from ontocrawl.crawl.ingest import ingest as ingest_files
from ontocrawl.crawl.progress import Progress
from ontocrawl.crawl.run import crawl
from ontocrawl.crawl.runs import Summary
from ontocrawl.errors import InputError
from ontocrawl.graph.changes import Changes
from ontocrawl.ontology.domain import Imports
from ontocrawl.settings import DEFAULT_STORE, DEMO_STORE, Settings

Result = TypeVar("Result")
Choice = TypeVar("Choice", bound=Enum)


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
    starts, progress = _many(seeds), progress or Progress()
    folder = Path(store or (DEMO_STORE if demo else DEFAULT_STORE))
    with ExitStack() as stack:
        if demo:
            from ontocrawl.demo import demo_web

            if starts:
                raise InputError("The demo has seeds of its own. Leave out either it or yours.")
            # Its sites share one host, which is this machine.
            starts = stack.enter_context(demo_web())
            settings |= {"delay": settings.get("delay") or 0, "per_host": 8, "demo": True}
        chosen, job = _settings(settings), crawl
        if chosen.learn:
            from ontocrawl.learn.online import crawl_and_learn as job
        return _finish(job(starts, folder, _choice(ontology, imports, focus), chosen, progress), progress)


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
    files, choice, progress = list(map(Path, _many(paths))), _choice(ontology, imports, focus), progress or Progress()
    return _finish(ingest_files(files, Path(store), choice, _settings(settings), progress), progress)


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
    return _finish(replay.reload(Path(store), choice, _settings(settings), progress), progress)


def _finish(job: Coroutine[Any, Any, Result], progress: Progress) -> Result:
    """A thread can run only one event loop, so if the caller's has one, as in Jupyter, the job gets its own."""
    if not _in_event_loop():
        return asyncio.run(job)
    with ThreadPoolExecutor(1, "ontocrawl") as thread:
        outcome = thread.submit(asyncio.run, job)
        try:
            wait([outcome])
        except KeyboardInterrupt:
            progress.stop_requested = True
            raise
        return outcome.result()


def _in_event_loop() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True


def _choice(ontology: str | Path | None, imports: str | None, focus: str | Iterable[str]) -> replay.OntologyChoice:
    return replay.OntologyChoice(ontology, _member(Imports, imports) if imports else None, _many(focus))


def _settings(given: dict[str, Any]) -> Settings:
    """A choice may be given by its name, a path as text, and a single pattern without a list around it."""
    defaults, values = Settings(), {name: value for name, value in given.items() if value is not None}
    for name, value in values.items():
        default = getattr(defaults, name, None)
        if isinstance(default, Enum):
            values[name] = _member(type(default), value)
        elif isinstance(default, tuple):
            values[name] = tuple(_many(value))
        elif value and "Path" in str(Settings.__annotations__.get(name)):
            values[name] = Path(value)
    return replace(defaults, **values)


def _member(choices: type[Choice], value: object) -> Choice:
    try:
        return choices(value)
    except ValueError:
        names = ", ".join(each.value for each in choices)
        raise InputError(f"{choices.__name__.lower()} must be one of {names}, not {value!r}.") from None


def _many(values: str | Path | Iterable[str | Path]) -> list[str]:
    return [os.fspath(each) for each in ([values] if isinstance(values, str | os.PathLike) else values)]
