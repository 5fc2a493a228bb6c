"""The browser's only way to the web: each of its requests is refused, or made by our own fetcher."""

import asyncio
import contextlib
from collections import Counter
from time import monotonic

from playwright.async_api import Error, Route
from playwright.async_api import Request as BrowserRequest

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
_NOT_PASSED_ON = ("accept-encoding", "content-length", "cookie", "host", "if-", "range", "sec-", "user-agent")
_POLICY_TO_USE = "frame-src 'none'; object-src 'none'; worker-src 'self' blob:"
_POLICY_TO_READ = "frame-src 'none'; object-src 'none'; worker-src 'none'; form-action 'none'"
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
    """Serves one page, which has been fetched already, and what its scripts ask for.

    An `interactive` page may run workers and submit forms. A submission is only noted, like any navigation.
    """

    def __init__(
        self,
        page: Response,
        fetch: redirects.Fetch,
        scripts: Scripts,
        settings: Settings,
        *,
        interactive: bool = False,
        allow_post: bool = False,
    ) -> None:
        self.refused: Counter[str] = Counter()
        self.requests = 0
        """How many were answered by a server."""
        self.navigation: Request | None = None
        """Where the page first tried to send the visitor."""
        self._page = page
        self._origin = urls.origin(page.url)
        self._fetch = fetch
        self._scripts = scripts
        self._settings = settings
        self._policy = _POLICY_TO_USE if interactive else _POLICY_TO_READ
        self._needed = _NEEDED | {"other"} if interactive else _NEEDED  # That is the type of a worker's imports.
        self._allow_post = allow_post
        self._opened = False
        self._asked: dict[tuple[str, bytes | None], asyncio.Task[Response]] = {}
        self._bytes = 0
        self._last_answer = self._deadline = monotonic()

    async def answer(self, route: Route) -> None:
        with contextlib.suppress(Error):  # The page may have been closed in the meantime.
            await self._answer(route)

    async def settled(self, loading: asyncio.Task[object]) -> None:
        """Wait until the page has loaded and asks for nothing new, or until time is up."""
        self._last_answer = monotonic()
        self._deadline = monotonic() + self._settings.timeout + self._settings.delay * len(self._asked)
        while not loading.done() or not all(task.done() for task in self._asked.values()) or self._is_fresh():
            if monotonic() > self._deadline:
                self.refused["timeout"] += 1
                return
            if not loading.done():
                self._last_answer = monotonic()
            await asyncio.sleep(_QUIET_SECONDS / 10)

    def renew(self) -> None:
        """Start a new budget, for what the page does after the next key or click."""
        self.close()
        self.navigation, self._asked, self._bytes = None, {}, 0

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
            await route.fulfill(
                body=self._page.body, content_type=kind, headers={"content-security-policy": self._policy}
            )
        elif request.is_navigation_request():
            self.navigation = self.navigation or self._translated(request)
            await route.fulfill(status=204)  # Keeps the page in place, where a refusal would show an error page.
        elif request.resource_type == "stylesheet":
            await route.fulfill(content_type="text/css")  # Bundlers give up when a style sheet fails.
        elif request.resource_type in self._needed and (response := await self._resource(route)):
            await route.fulfill(
                status=response.status, content_type=response.header("content-type"), body=response.body
            )
        else:
            await route.abort()

    async def _resource(self, route: Route) -> Response | None:
        request, is_script = self._translated(route.request), route.request.resource_type == "script"
        if not request or not self._may_send(request):
            return self._refuse("not-get")
        if is_script and (kept := self._scripts.get(self._origin, request.url)):
            self._last_answer = monotonic()
            return kept
        if (key := (request.url, request.body)) not in self._asked:
            if len(self._asked) >= MAX_REQUESTS or self._is_full():
                return self._refuse(_OVER_BUDGET)
            self._asked[key] = asyncio.create_task(self._follow(request))
        await asyncio.wait([task := self._asked[key]])
        return self._refuse(_OVER_BUDGET) if task.cancelled() else self._checked(request.url, task.result(), is_script)

    def _translated(self, request: BrowserRequest) -> Request | None:
        url = urls.resolve(request.url)
        if not url or not urls.is_web(url):
            return None
        headers = tuple(pair for pair in request.headers.items() if not pair[0].startswith(_NOT_PASSED_ON))
        return Request(url, request.method, headers, request.post_data_buffer, initiator=self._page.url)

    def _may_send(self, request: Request) -> bool:
        is_own_post = request.method == "POST" and urls.site(request.url) == urls.site(self._page.url)
        return request.method == "GET" or (self._allow_post and is_own_post)

    async def _follow(self, request: Request) -> Response:
        self._deadline += self._settings.delay  # Time that politeness takes is not the page's fault.
        async for response in redirects.follow(self._fetch_hop, request, self._settings.max_redirects):
            self.requests += bool(response.status)
        self._bytes += len(response.body)
        self._last_answer = monotonic()
        if self._is_full():
            self.close()
        return response

    async def _fetch_hop(self, request: Request) -> Response:
        """A 307 redirect may not carry a POST to where the page itself could not send it."""
        return await self._fetch(request) if self._may_send(request) else Response(request.url, problem="not-get")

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
