"""Mapping a function over many pages on all cores, for work outside a crawl's own pipeline."""

import gc
import os
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice, pairwise
from typing import TypeVar

from ontocrawl.children import Child, Parent
from ontocrawl.errors import CrawlError

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")

PAGES_IN_A_JOB = 50
WORTH_CHILDREN = 300
"""Fewer pages than this are read sooner than a process starts."""


def in_batches(items: Iterable[_Job], size: int) -> Iterator[list[_Job]]:
    waiting = iter(items)
    return iter(lambda: list(islice(waiting, size)), [])


def map_in_children(function: Callable[[_Job], _Result], jobs: Iterable[_Job]) -> Iterator[_Result]:
    """The results in order. Each core has a job in hand while the caller uses the last results.

    The function is pickled and sent to each child once.
    """
    import asyncio
    from concurrent.futures import ThreadPoolExecutor

    children: list[Child] = []

    async def ask(some: list[_Job]) -> list[_Result]:
        while len(children) < len(some):
            children.append(await Child.start(work))
            children[-1].send(function)
        for child, job in zip(children, some, strict=False):
            child.send(job)
        return list(await asyncio.gather(*(child.receive() for child in children[: len(some)])))

    async def stop() -> None:
        for child in children:
            await child.stop()

    runner = asyncio.Runner()  # The caller's thread may have a loop running.
    with ThreadPoolExecutor(1, "children") as thread:
        try:
            rounds = (thread.submit(runner.run, ask(some)) for some in in_batches(jobs, os.cpu_count() or 1))
            for done, _ in pairwise(chain(rounds, [None])):
                yield from done.result() if done else ()
        except EOFError:
            raise CrawlError("A process that was reading stored pages has died. Give the same command again.") from None
        finally:
            thread.submit(runner.run, stop())
            thread.submit(runner.close)


def work(parent: Parent) -> None:
    """A child's side: the function comes first, then jobs."""
    function = parent.receive()
    gc.set_threshold(50_000)
    while True:
        parent.send(function(parent.receive()))
