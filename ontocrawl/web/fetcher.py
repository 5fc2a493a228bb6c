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
from ontocrawl.web.secrets import Redactor

if TYPE_CHECKING:
    from ontocrawl.web.render.browser import Renderer
    from ontocrawl.web.render.tab import Tab

BACK_OFF = 0.5
"""Seconds before the first retry. Each further one waits twice as long."""
_MAX_DOUBLINGS = 6


class Fetcher:
    """Fetches for every command that goes online. Use it with `async with`.

    `seeds` are the addresses that the user gave, never those of a search engine: they open their address ranges.
    Only `recipients` get the extra headers; by default, those are the seeds. Each site is fetched by its own
    settings.
    """

    def __init__(
        self,
        settings: Settings,
        seeds: Sequence[str],
        resolver: Resolver | None = None,
        *,
        recipients: Sequence[str] | None = None,
    ) -> None:
        self._settings = settings
        self._client = Client(settings, seeds, seeds if recipients is None else recipients, resolver)
        self._redactor = Redactor(header for each in settings.variants() for header in each.headers.items())
        self._robots = robots.Robots(
            partial(self._send, cut_at=robots.MAX_BYTES), lambda url: self._for(url).user_agent
        )
        self._hosts: dict[str, Host] = {}
        renders = any(each.render is not Render.NEVER for each in settings.variants())
        self._renderer = _renderer(settings, self._fetch_plain, self._redactor) if renders else None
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

    async def fetch(self, request: Request, *, render: bool = True) -> Response:
        """One hop. A fault of the web is never raised: it comes back with status 0 and a named problem."""
        response = await self._fetch_plain(request)
        if self._renderer and render:
            response = await self._renderer.render(response)
        return self._redactor.redact(response)

    def follow(self, request: Request, *, render: bool = True) -> AsyncIterator[Response]:
        """The response of every hop, as a browser would follow redirects."""
        return redirects.follow(partial(self.fetch, render=render), request, self._settings.max_redirects)

    def tab(self, page: Response, *, allow_post: bool = False) -> "contextlib.AbstractAsyncContextManager[Tab]":
        """A fetched page, open in the browser to be typed into and clicked."""
        if not self._renderer:
            raise ServiceError("This page can be used only in a browser. Add --render auto.")
        return self._renderer.tab(page, allow_post=allow_post)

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
            await self._check_allowed(request.url)
        except FetchError as error:
            return error.response(request.url)
        return await self._send(request)

    async def _check_allowed(self, url: str) -> None:
        if missing := self._for(url).missing_headers:
            detail = f"an earlier run sent it {', '.join(missing)}; name it with --header again"
            raise FetchError(Problem.NEEDS_HEADER, detail)
        rules = await self._robots.rules(url)
        self._host(url).slow_to(rules.delay)
        if not rules.allow(url) and not self._settings.is_own(urls.site(url)):
            raise FetchError(Problem.ROBOTS, "the site's robots.txt forbids it")

    async def _send(self, request: Request, cut_at: int | None = None) -> Response:
        """Send in the host's turn, and again after a passing fault."""
        host, attempt = self._host(request.url), 0
        host.set_delay(self._for(request.url).delay)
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

    def _for(self, url: str) -> Settings:
        return self._settings.for_site(urls.site(url))

    def _host(self, url: str) -> Host:
        name = urls.host(url)
        if name not in self._hosts:
            self._hosts[name] = Host(name, self._for(url).per_host)
        return self._hosts[name]


def _may_repeat(request: Request, response: Response) -> bool:
    if request.method not in ("GET", "HEAD"):
        return response.status == 429  # After any other fault, the server may have acted on it.
    return response.status in BUSY or response.problem in FAULTS


def _renderer(settings: Settings, fetch: redirects.Fetch, redactor: Redactor) -> "Renderer":
    try:
        from ontocrawl.web.render.browser import Renderer
    except ImportError as error:
        raise ServiceError(
            "--render needs Playwright. Install it with: pip install '.[render]' in ontocrawl's checkout"
        ) from error
    return Renderer(settings, fetch, redactor)
