"""Run a page's scripts in Chromium, and keep the document that they build."""

import asyncio
import contextlib
import html
import logging
import shutil
from collections.abc import AsyncIterator
from dataclasses import replace

import turbohtml
from playwright.async_api import Browser, BrowserContext, Error, Playwright, async_playwright

from ontocrawl.errors import ServiceError
from ontocrawl.settings import Render, Settings
from ontocrawl.web.http.redirects import Fetch
from ontocrawl.web.messages import Response
from ontocrawl.web.render.relay import Relay, Scripts
from ontocrawl.web.render.shells import looks_like_shell

SNAPSHOT_SECONDS = 10.0
_PAGES_AT_ONCE = 4
_MAX_TAGS = 50_000
_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_FLAGS = (
    # Interception misses WebSockets, prefetching, WebRTC and more. So the browser itself can reach no
    # address at all, literal or named, and gets only what the relay hands it.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-background-networking",
    "--js-flags=--max-old-space-size=512",
)
# The validators are the shell's, which stays the same while the content changes.
_OF_THE_SHELL = frozenset({"content-type", "etag", "last-modified"})


class Renderer:
    def __init__(self, settings: Settings, fetch: Fetch) -> None:
        self._settings = settings
        self._fetch = fetch
        self._program = _find_browser(settings)
        self._scripts = Scripts()
        self._pages = asyncio.Semaphore(_PAGES_AT_ONCE)
        self._launching = asyncio.Lock()

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        async with async_playwright() as self._playwright:
            self._browser = await _launch(self._playwright, self._program)
            try:
                yield
            finally:
                await self._browser.close()

    async def render(self, response: Response) -> Response:
        """The page after its scripts ran. If they fail to finish, the page as it came, with the reason in `detail`."""
        if not self._wants(response):
            return response
        async with self._pages:
            relay = Relay(response, self._fetch, self._scripts, self._settings)
            try:
                async with await self._new_context() as context:
                    body = (await _document(context, relay, response.url)).encode(errors="replace")
            except (Error, TimeoutError):
                return replace(response, detail="not rendered: its scripts hung or crashed the browser")
            finally:
                relay.close()
        if len(body) > self._settings.max_bytes:
            return replace(response, detail="not rendered: its scripts built a document past the size limit")
        return _rendered(response, body, relay)

    def _wants(self, response: Response) -> bool:
        if response.status != 200 or response.media_type not in ("text/html", "application/xhtml+xml"):
            return False
        return self._settings.render is Render.ALWAYS or (
            response.body.count(b"<") < _MAX_TAGS
            and looks_like_shell(turbohtml.parse(response.body, encoding=response.charset))
        )

    async def _new_context(self) -> BrowserContext:
        """One for each page, so that no page sees what another left behind."""
        async with self._launching:
            if not self._browser.is_connected():
                self._browser = await _launch(self._playwright, self._program)
        return await self._browser.new_context(
            user_agent=self._settings.user_agent, service_workers="block", accept_downloads=False
        )


async def _document(context: BrowserContext, relay: Relay, url: str) -> str:
    await context.route("**/*", relay.answer)
    page = await context.new_page()
    await page.goto(url, wait_until="commit")
    # Not the load event, which never comes if a script tries to leave while the page is being parsed.
    loading = asyncio.create_task(page.wait_for_function("document.readyState == 'complete'", polling=50, timeout=0))
    try:
        await relay.settled(loading)
    finally:
        loading.cancel()
        await asyncio.gather(loading, return_exceptions=True)
    document = await asyncio.wait_for(page.content(), SNAPSHOT_SECONDS)
    if relay.destination:  # As a link, it gets its own turn, and passes the crawl's filters.
        document += f'<meta http-equiv="refresh" content="0; url={html.escape(relay.destination)}">'
    return document


def _rendered(response: Response, body: bytes, relay: Relay) -> Response:
    headers = [(name, value) for name, value in response.headers if name.lower() not in _OF_THE_SHELL]
    refused = ", ".join(f"{count} {reason}" for reason, count in sorted(relay.refused.items()))
    return replace(
        response,
        headers=(("Content-Type", "text/html; charset=utf-8"), *headers),
        body=body,
        rendered=True,
        detail=refused and f"rendered without some requests: {refused}",
    )


def _find_browser(settings: Settings) -> str:
    names = [settings.chromium] if settings.chromium else _BROWSERS
    if found := next(filter(None, map(shutil.which, map(str, names))), None):
        return found
    where = f"{settings.chromium} is not a program" if settings.chromium else "there is none on PATH"
    raise ServiceError(f"--render needs Chromium or Chrome, but {where}. Install one, or name it with --chromium.")


async def _launch(playwright: Playwright, program: str) -> Browser:
    for sandbox in (True, False):
        with contextlib.suppress(Error):
            browser = await playwright.chromium.launch(
                executable_path=program, args=_FLAGS, chromium_sandbox=sandbox, handle_sigint=False
            )
            if not sandbox:  # As root and in most containers, Chromium cannot have one.
                logging.getLogger(__name__).warning("Chromium has no sandbox here. Render only sites that you trust.")
            return browser
    raise ServiceError(f"The browser {program} did not start. Check that it runs, or name another with --chromium.")
