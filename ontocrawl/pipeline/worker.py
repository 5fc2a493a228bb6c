"""A process that analyses batches, and its handle."""

import asyncio
import gc
from itertools import count
from typing import Protocol

from ontocrawl.children import Child, Parent
from ontocrawl.errors import OntocrawlError
from ontocrawl.ontology.domain import Domain
from ontocrawl.pipeline.batches import Analysis, Batch

SECONDS_FOR_A_BATCH = 120
_BATCHES_FOR_A_FULL_COLLECTION = 64


class WorkerLostError(Exception):
    """The process died or hung. The next batch starts another."""


class Worker(Protocol):
    """Something that analyses one batch at a time, on this machine or another."""

    async def start(self) -> object: ...

    async def analyse(self, batch: Batch) -> Analysis: ...

    async def stop(self) -> None: ...


class LocalWorker:
    """A worker in a child process, which starts when it is first needed."""

    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self._child: Child | None = None

    async def start(self) -> Child:
        if not self._child:
            self._child = await Child.start(work)
            self._child.send(self._domain)
        return self._child

    async def analyse(self, batch: Batch) -> Analysis:
        child = await self.start()
        try:
            async with asyncio.timeout(SECONDS_FOR_A_BATCH):
                child.send(batch)
                answer: Analysis | OntocrawlError = await child.receive()
        except (EOFError, TimeoutError) as error:
            await self.stop()
            raise WorkerLostError from error
        if isinstance(answer, OntocrawlError):
            raise answer
        return answer

    async def stop(self) -> None:
        child, self._child = self._child, None
        if child:
            await child.stop()


def work(parent: Parent) -> None:
    """The child's side: a domain comes first, then batches, each answered in turn."""
    from ontocrawl.pipeline.analysis import Analyser

    try:
        analyser = Analyser(parent.receive())
        # Between batches, next to nothing is in use. What outlives a collection within one keeps its page in memory.
        gc.set_threshold(500_000)
        for number in count(1):
            parent.send(analyser.analyse(parent.receive()))
            gc.collect(0 if number % _BATCHES_FOR_A_FULL_COLLECTION else 2)
    except OntocrawlError as error:
        parent.send(error)
