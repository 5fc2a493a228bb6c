"""Fetching and analysing on a Ray cluster, with the same code as on one machine.

The frontier, the archive and the graph stay with the process that runs the crawl, so a lost node loses only work
in flight.
"""

import asyncio
import logging
import math
import os
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from hashlib import blake2b
from time import monotonic
from typing import Any

import ray
from ray.exceptions import (
    ActorUnschedulableError,
    NodeDiedError,
    ObjectLostError,
    OutOfMemoryError,
    RayActorError,
    RayTaskError,
)
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from ontocrawl.errors import OntocrawlError, ServiceError
from ontocrawl.ontology.domain import Domain
from ontocrawl.pipeline.analysis import Analyser
from ontocrawl.pipeline.batches import Analysis, Batch
from ontocrawl.pipeline.worker import SECONDS_FOR_A_BATCH, WorkerLostError
from ontocrawl.settings import Settings
from ontocrawl.web import urls
from ontocrawl.web.fetcher import Fetcher
from ontocrawl.web.messages import Request, Response

# An actor that Ray kills to free memory is reported as the last of these, which is no RayActorError.
_LOSSES = (RayActorError, ActorUnschedulableError, ObjectLostError, NodeDiedError, OutOfMemoryError)
_Fetched = tuple[Response, float, list[str]]
"""A response, the seconds until its host may be asked again, and the sitemaps of its robots.txt."""


class _FetchActor:
    def __init__(self, settings: Settings, seeds: Sequence[str]) -> None:
        self._arguments = settings, seeds

    async def start(self) -> None:
        self._fetcher = await Fetcher(*self._arguments).__aenter__()

    async def fetch(self, request: Request) -> _Fetched:
        response = await self._fetcher.fetch(request)
        return response, self._fetcher.wait(request.url), self._fetcher.sitemaps(request.url)


class _AnalysisActor:
    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self._analyser: Analyser | None = None

    def analyse(self, batch: Batch) -> Analysis:
        self._analyser = self._analyser or Analyser(self._domain)
        return self._analyser.analyse(batch)


class ClusterFetcher:
    """One fetcher on each node. A host belongs to one of them, which keeps its delay, robots.txt and cookies."""

    def __init__(self, actors: dict[str, Any], delay: float) -> None:
        self._actors = actors
        self._delay = delay
        self._ready_at: dict[str, float] = {}
        self._sitemaps: dict[str, list[str]] = {}

    async def fetch(self, request: Request) -> Response:
        host = urls.host(request.url)
        while True:
            await asyncio.sleep(self.wait(request.url))
            node = self._owner(host)
            try:
                answer: _Fetched = await _answer(self._actors[node].fetch.remote(request))
            except _LOSSES:
                self._actors.pop(node, None)
                await asyncio.sleep(self._delay)  # The lost node may have sent the request a moment ago.
                continue
            response, wait, sitemaps = answer
            self._ready_at[host] = monotonic() + wait
            self._sitemaps[urls.origin(request.url)] = sitemaps
            return response

    def wait(self, url: str) -> float:
        return max(0.0, self._ready_at.get(urls.host(url), -math.inf) - monotonic())

    def sitemaps(self, url: str) -> list[str]:
        return self._sitemaps.get(urls.origin(url), [])

    def _owner(self, host: str) -> str:
        """Rendezvous hashing: when a node goes, its hosts move and no others do."""
        if not self._actors:
            raise ServiceError("Every node of the Ray cluster was lost. The same command continues.")
        return max(self._actors, key=lambda node: blake2b(f"{node} {host}".encode()).digest())


class ClusterWorker:
    """An analysis worker wherever the cluster has room. After a loss, the next batch starts another."""

    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self._actor: Any = None

    async def start(self) -> None:
        if not self._actor:
            actor: Any = ray.remote(_AnalysisActor)
            self._actor = actor.options(num_cpus=0, scheduling_strategy="SPREAD").remote(self._domain)

    async def analyse(self, batch: Batch) -> Analysis:
        await self.start()
        try:
            async with asyncio.timeout(SECONDS_FOR_A_BATCH):
                analysis: Analysis = await _answer(self._actor.analyse.remote(batch))
        except (*_LOSSES, TimeoutError) as error:
            await self.stop()
            raise WorkerLostError from error
        return analysis

    async def stop(self) -> None:
        actor, self._actor = self._actor, None
        if actor:
            ray.kill(actor)


@dataclass(frozen=True)
class Cluster:
    """The fetcher and the workers that a cluster provides."""

    fetcher: ClusterFetcher
    workers: list[ClusterWorker]


@asynccontextmanager
async def join_cluster(domain: Domain, settings: Settings, seeds: Sequence[str]) -> AsyncIterator[Cluster]:
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    try:
        ray.init(settings.ray, logging_level=logging.ERROR, log_to_driver=False)
    except (ConnectionError, ValueError, RuntimeError) as error:
        raise ServiceError(f"Cannot join the Ray cluster at {settings.ray}: {str(error).splitlines()[0]}") from error
    try:
        nodes = [node for node in ray.nodes() if node["Alive"]]  # type: ignore[no-untyped-call]
        actors = {node["NodeID"]: _fetch_actor(node["NodeID"], settings, seeds) for node in nodes}
        try:
            await asyncio.gather(*(_answer(actor.start.remote()) for actor in actors.values()))
        except _LOSSES as error:
            raise ServiceError("A Ray node could not start a fetcher. Is this ontocrawl installed on each?") from error
        count = settings.workers or max(1, int(sum(node["Resources"].get("CPU", 0) for node in nodes)))
        yield Cluster(ClusterFetcher(actors, settings.delay), [ClusterWorker(domain) for _ in range(count)])
    finally:
        ray.shutdown()


def _fetch_actor(node: str, settings: Settings, seeds: Sequence[str]) -> Any:
    actor: Any = ray.remote(_FetchActor)
    place = NodeAffinitySchedulingStrategy(node, soft=False)
    return actor.options(num_cpus=0, max_concurrency=settings.connections, scheduling_strategy=place).remote(
        settings, seeds
    )


async def _answer(call: Any) -> Any:
    try:
        return await call
    except RayTaskError as error:
        if isinstance(error.cause, OntocrawlError):
            raise error.cause from None
        raise
