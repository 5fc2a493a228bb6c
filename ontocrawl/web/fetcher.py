"""The polite, safe way to ask the web for something: robots.txt, then the host's turn, then retries."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Self

from ontocrawl.errors import ServiceError
from ontocrawl.settings import Render, Settings
from ontocrawl.web import robots, urls
from ontocrawl.web.http import redirects
from ontocrawl.web.http.client import Client
from ontocrawl.web.http.guard import Resolver
from ontocrawl.web.http.politeness import Host
from ontocrawl.web.messages import Request, Response
from ontocrawl.web.problems import BUSY, FAULTS, FetchError, Problem

if TYPE_CHECKING:
    from ontocrawl.web.render.browser import Renderer

BACK_OFF = 0.5
"""Seconds before the first retry. Each further one waits twice as long."""
_MAX_DOUBLINGS = 6


class Fetcher:
    """Use it with `async with`.

    `seeds` are the addresses that the user gave, never those of a search engine: they open their
    address ranges, and they alone receive the extra headers.
    """

    def __init__(self, settings: Settings, seeds: Sequence[str], resolver: Resolver | None = None) -> None:
        self._settings = settings
        self._client = Client(settings, seeds, resolver)
        self._robots = robots.Robots(partial(self._persist, cut_at=robots.MAX_BYTES), settings.user_agent)
        self._hosts: dict[str, Host] = {}
        self._renderer = None if settings.render is Render.NEVER else _renderer(settings, self._fetch_plain)
        self._open = contextlib.AsyncExitStack()

    async def __aenter__(self) -> Self:
        async with contextlib.AsyncExitStack() as stack:
            await stack.enter_async_context(self._client)
            if self._renderer:
                await stack.enter_async_context(self._renderer.running())
            self._open = stack.pop_all()
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._open.aclose()

    async def fetch(self, request: Request) -> Response:
        """One hop. A fault of the web is never raised: it comes back with status 0 and a named problem."""
        response = await self._fetch_plain(request)
        return await self._renderer.render(response) if self._renderer else response

    def follow(self, request: Request) -> AsyncIterator[Response]:
        """The response of every hop, as a browser would follow redirects."""
        return redirects.follow(self.fetch, request, self._settings.max_redirects)

    def wait(self, url: str) -> float:
        """Seconds until this URL's host may be asked again, not counting requests that already wait for it."""
        host = self._hosts.get(urls.host(url))
        return host.wait() if host else 0.0

    def sitemaps(self, url: str) -> list[str]:
        """The Sitemap lines of this URL's robots.txt, as written there, if it has been read."""
        rules = self._robots.known(url)
        return rules.sitemaps if rules else []

    async def _fetch_plain(self, request: Request) -> Response:
        try:
            await self._ask_leave(request.url)
        except FetchError as error:
            return error.response(request.url)
        return await self._persist(request)

    async def _ask_leave(self, url: str) -> None:
        rules = await self._robots.rules(url)
        self._host(url).slow_to(rules.delay)
        if not rules.allow(url):
            raise FetchError(Problem.ROBOTS, "the site's robots.txt forbids it")

    async def _persist(self, request: Request, cut_at: int | None = None) -> Response:
        host, attempt = self._host(request.url), 0
        while True:
            back_off = BACK_OFF * 2 ** min(attempt, _MAX_DOUBLINGS)
            try:
                async with host:
                    response = await self._client.send(request, host.sent, cut_at)
                    host.heed(response, back_off)
            except FetchError as error:
                return error.response(request.url)
            if attempt == self._settings.retries or not _may_repeat(request, response):
                return response
            attempt += 1
            await asyncio.sleep(back_off)

    def _host(self, url: str) -> Host:
        name = urls.host(url)
        if name not in self._hosts:
            self._hosts[name] = Host(name, self._settings)
        return self._hosts[name]


def _may_repeat(request: Request, response: Response) -> bool:
    if request.method not in ("GET", "HEAD"):
        return response.status == 429  # After any other fault, the server may have acted on it.
    return response.status in BUSY or response.problem in FAULTS


def _renderer(settings: Settings, fetch: redirects.Fetch) -> "Renderer":
    try:
        from ontocrawl.web.render.browser import Renderer
    except ImportError as error:
        raise ServiceError(
            "--render needs Playwright. Install it with: pip install '.[render]' in ontocrawl's checkout"
        ) from error
    return Renderer(settings, fetch)
