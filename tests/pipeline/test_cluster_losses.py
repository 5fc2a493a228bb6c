"""Losses that a real cluster cannot be made to suffer on cue. Ray is imported for its errors, and never started."""

import asyncio
from types import SimpleNamespace

import pytest

from ontocrawl.web.messages import Request, Response


def test_a_fetcher_that_is_killed_for_memory_hands_its_hosts_on():
    errors = pytest.importorskip("ray.exceptions")
    from ontocrawl.pipeline.cluster import ClusterFetcher

    faults = [errors.OutOfMemoryError("killed"), errors.NodeDiedError("gone")]

    async def fetch(request):
        if faults:
            raise faults.pop()
        return Response(request.url, 200), 0.0, []

    actors = dict.fromkeys("abc", SimpleNamespace(fetch=SimpleNamespace(remote=fetch)))
    assert asyncio.run(ClusterFetcher(actors, 0).fetch(Request("http://a.example/"))).status == 200
    assert len(actors) == 1
