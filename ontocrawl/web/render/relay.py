"""The browser's only way to the web: each of its requests is refused, or made by our own fetcher."""

import asyncio
import contextlib
from collections import Counter
from time import monotonic

from playwright.async_api import Error, Route

from ontocrawl.settings import Settings
from ontocrawl.web import urls
from ontocrawl.web.http import redirects
from ontocrawl.web.messages import Request, Response

MAX_REQUESTS = 100
MAX_BODIES = 3
"""A page's scripts and data may together be this many times the largest body."""
_OVER_BUDGET = "over-budget"
_CACHE_BYTES = 64 * 2**20
_QUIET_SECONDS = 0.5
_NEEDED = frozenset({"script", "xhr", "fetch"})
_NOT_PASSED_ON = ("accept-encoding", "cookie", "host", "if-", "range", "sec-", "user-agent")
_POLICY = "form-action 'none'; frame-src 'none'; object-src 'none'; worker-src 'none'"
_ALLOW_ORIGIN = "access-control-allow-origin"


class Scripts:
    """The scripts of recent pages. A site's pages share most of theirs, and each costs a turn at its host.

    They are kept by the page's origin too, since a seed's pages may be given scripts that others may not.
    """

    def __init__(self) -> None:
        self._kept: dict[tuple[str, str], Response] = {}
        self._size = 0

    def get(self, origin: str, url: str) -> Response | None:
        return self._kept.get((origin, url))

    def keep(self, origin: str, url: str, response: Response) -> None:
        if (origin, url) not in self._kept and "no-store" not in response.header("cache-control"):
            self._kept[origin, url] = response
            self._size += len(response.body)
        while self._size > _CACHE_BYTES:
            self._size -= len(self._kept.pop(next(iter(self._kept))).body)


class Relay:
    """Serves one page, which has been fetched already, and what its scripts ask for."""

    def __init__(self, page: Response, fetch: redirects.Fetch, scripts: Scripts, settings: Settings) -> None:
        self.refused: Counter[str] = Counter()
        self.destination = ""
        """Where a script tried to send the visitor."""
        self._page = page
        self._origin = urls.origin(page.url)
        self._fetch = fetch
        self._scripts = scripts
        self._settings = settings
        self._opened = False
        self._asked: dict[str, asyncio.Task[Response]] = {}
        self._bytes = 0
        self._last_answer = monotonic()
        self._deadline = monotonic() + settings.timeout

    async def answer(self, route: Route) -> None:
        with contextlib.suppress(Error):  # The page may have been closed in the meantime.
            await self._answer(route)

    async def settled(self, loading: asyncio.Task[object]) -> None:
        """Wait until the page has loaded and asks for nothing new, or until time is up."""
        while not loading.done() or not all(task.done() for task in self._asked.values()) or self._is_fresh():
            if monotonic() > self._deadline:
                self.refused["timeout"] += 1
                return
            if not loading.done():
                self._last_answer = monotonic()
            await asyncio.sleep(_QUIET_SECONDS / 10)

    def close(self) -> None:
        for task in self._asked.values():
            task.cancel()

    def _is_fresh(self) -> bool:
        return monotonic() - self._last_answer < _QUIET_SECONDS

    async def _answer(self, route: Route) -> None:
        request = route.request
        if request.is_navigation_request() and not self._opened:
            self._opened = True
            kind = self._page.header("content-type") or "text/html"
            await route.fulfill(body=self._page.body, content_type=kind, headers={"content-security-policy": _POLICY})
        elif request.is_navigation_request():
            self.destination = self.destination or request.url
            await route.fulfill(status=204)  # Keeps the page in place, where a refusal would show an error page.
        elif request.resource_type == "stylesheet":
            await route.fulfill(content_type="text/css")  # Bundlers give up when a style sheet fails.
        elif request.resource_type in _NEEDED and (response := await self._resource(route)):
            await route.fulfill(
                status=response.status, content_type=response.header("content-type"), body=response.body
            )
        else:
            await route.abort()

    async def _resource(self, route: Route) -> Response | None:
        request = route.request
        url, is_script = urls.resolve(request.url) or "", request.resource_type == "script"
        if request.method != "GET" or not urls.is_web(url):
            return self._refuse("not-get")
        if is_script and (kept := self._scripts.get(self._origin, url)):
            self._last_answer = monotonic()
            return kept
        if url not in self._asked:
            if len(self._asked) >= MAX_REQUESTS or self._is_full():
                return self._refuse(_OVER_BUDGET)
            headers = tuple(pair for pair in request.headers.items() if not pair[0].startswith(_NOT_PASSED_ON))
            self._asked[url] = asyncio.create_task(
                self._follow(Request(url, headers=headers, initiator=self._page.url))
            )
        await asyncio.wait([task := self._asked[url]])
        return self._refuse(_OVER_BUDGET) if task.cancelled() else self._checked(url, task.result(), is_script)

    async def _follow(self, request: Request) -> Response:
        self._deadline += self._settings.delay  # Time that politeness takes is not the page's fault.
        *_, response = [hop async for hop in redirects.follow(self._fetch, request, self._settings.max_redirects)]
        self._bytes += len(response.body)
        self._last_answer = monotonic()
        if self._is_full():
            self.close()
        return response

    def _is_full(self) -> bool:
        return self._bytes > MAX_BODIES * self._settings.max_bytes

    def _checked(self, url: str, response: Response, is_script: bool) -> Response | None:
        if response.problem or response.location:
            return self._refuse(response.problem or "bad-url")
        # The browser trusts whatever is handed to it, so the same-origin policy is ours to keep. Without
        # it, any page could read an intranet that a seed has opened.
        is_shared = response.header(_ALLOW_ORIGIN) in ("*", self._origin)
        if not (is_script or is_shared or urls.origin(response.url) == self._origin):
            return self._refuse("cross-origin")
        if is_script and response.status == 200:
            self._scripts.keep(self._origin, url, response)
        return response

    def _refuse(self, reason: str) -> Response | None:
        self.refused[reason] += 1
        return None
