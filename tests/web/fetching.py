"""Shorthands for driving a real Fetcher from a synchronous test."""

import asyncio

from ontocrawl.settings import Settings
from ontocrawl.web.fetcher import Fetcher
from ontocrawl.web.messages import Request


def names(**hosts):
    """A resolver that knows only NAME.test, and notes what it is asked."""

    async def resolve(host):
        resolve.asked.append(host)
        if (found := hosts.get(host.removesuffix(".test").rpartition(".")[2])) is None:
            raise OSError("no such name")
        return [found] if isinstance(found, str) else found

    resolve.asked = []
    return resolve


def drive(script, seeds, resolver=None, **settings):
    async def main():
        async with Fetcher(
            Settings(**{"delay": 0, "no_sandbox": True, **settings}), seeds, resolver or names()
        ) as fetcher:
            return await script(fetcher)

    return asyncio.run(main())


def fetch_each(*requests, seeds=None, **options):
    """One after another. Unless `seeds` says otherwise, the first is the seed."""
    requests = [Request(request) if isinstance(request, str) else request for request in requests]

    async def script(fetcher):
        return [await fetcher.fetch(request) for request in requests]

    return drive(script, seeds or [requests[0].url], **options)


def fetch(request, **options):
    return fetch_each(request, **options)[0]


def follow(request, **options):
    async def script(fetcher):
        return [response async for response in fetcher.follow(request)]

    return drive(script, [request.url], **options)
