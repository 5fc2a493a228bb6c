"""Run a page's scripts in Chromium, and keep the document that they build."""

import asyncio
import contextlib
import shutil
from collections.abc import AsyncIterator
from dataclasses import replace
from pathlib import Path

import turbohtml
from playwright.async_api import Browser, BrowserContext, Error, Playwright, async_playwright

from ontocrawl.errors import ServiceError
from ontocrawl.settings import Render, Settings
from ontocrawl.web import urls
from ontocrawl.web.http.redirects import Fetch
from ontocrawl.web.messages import Response
from ontocrawl.web.render.relay import Relay, Scripts
from ontocrawl.web.render.shells import looks_like_shell
from ontocrawl.web.render.tab import Tab
from ontocrawl.web.secrets import Redactor

_PAGES_AT_ONCE = 4
_MAX_TAGS = 50_000
_HTML = ("text/html", "application/xhtml+xml")
_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_MAC_BROWSERS = ("Chromium", "Google Chrome", "Microsoft Edge")
_MAC_FOLDERS = ("/Applications", "~/Applications")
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


class Renderer:
    """One Chromium for a whole run. Each page gets a context of its own, so none sees what another left behind."""

    def __init__(self, settings: Settings, fetch: Fetch, redactor: Redactor) -> None:
        self._settings = settings
        self._fetch = fetch
        self._redactor = redactor
        self._program = find_browser(settings.chromium)
        self._scripts = Scripts()
        self._pages = asyncio.Semaphore(_PAGES_AT_ONCE)
        self._launching = asyncio.Lock()

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        async with async_playwright() as self._playwright:
            self._browser = await self._launch()
            try:
                yield
            finally:
                await self._browser.close()

    async def render(self, response: Response) -> Response:
        """The page after its scripts ran. If they fail to finish, the page as it came, with the reason in `detail`."""
        if not _is_wanted(response, self._for(response).render):
            return response
        try:
            async with self._pages, self._open(response) as tab:
                return await tab.snapshot()
        except (Error, TimeoutError):
            return replace(response, detail="not rendered: its scripts hung or crashed the browser")

    @contextlib.asynccontextmanager
    async def tab(self, response: Response, *, allow_post: bool) -> AsyncIterator[Tab]:
        """The page once it has loaded, to be typed into and clicked. Playwright's errors are the caller's."""
        async with self._open(response, interactive=True, allow_post=allow_post) as tab:
            tab.start_afresh()
            yield tab

    def _for(self, response: Response) -> Settings:
        return self._settings.for_site(urls.site(response.url))

    @contextlib.asynccontextmanager
    async def _open(self, response: Response, **freedoms: bool) -> AsyncIterator[Tab]:
        settings = self._for(response)
        with contextlib.closing(Relay(response, self._fetch, self._scripts, settings, **freedoms)) as relay:
            async with await self._new_context(settings.user_agent) as context:
                await context.route("**/*", relay.answer)
                tab = Tab(await context.new_page(), relay, response, self._redactor, settings.max_bytes)
                await tab.page.goto(response.url, wait_until="commit")
                await tab.settle()
                yield tab

    async def _new_context(self, user_agent: str) -> BrowserContext:
        async with self._launching:
            if not self._browser.is_connected():
                self._browser = await self._launch()
        return await self._browser.new_context(user_agent=user_agent, service_workers="block", accept_downloads=False)

    async def _launch(self) -> Browser:
        """With the sandbox wherever Chromium can have one. Without it, no page is opened unless the user said so."""
        if browser := await _start(self._playwright, self._program, sandbox=True):
            return browser
        if not (browser := await _start(self._playwright, self._program, sandbox=False)):
            raise ServiceError(
                f"The browser {self._program} did not start. Check that it runs, or name another with --chromium."
            )
        if self._settings.no_sandbox:
            return browser
        await browser.close()
        raise ServiceError(
            "Chromium cannot have its sandbox here, as is usual for root and in containers, so a page's scripts could "
            "take over this account. Run as an ordinary user, or add --no-sandbox if you trust every site of the crawl."
        )


def find_browser(named: Path | None = None) -> str:
    """The browser that the user named, or else the first on PATH or among macOS's applications."""
    applications = [
        Path(folder, f"{name}.app/Contents/MacOS/{name}").expanduser()
        for name in _MAC_BROWSERS
        for folder in _MAC_FOLDERS
    ]
    for candidate in [named] if named else [*_BROWSERS, *applications]:
        if found := shutil.which(str(candidate)):
            return found
    where = f"{named} is not a program" if named else "none was found"
    raise ServiceError(f"--render needs Chromium or Chrome, but {where}. Install one, or name it with --chromium.")


def _is_wanted(response: Response, render: Render) -> bool:
    if render is Render.NEVER or response.status != 200 or response.media_type not in _HTML:
        return False
    return render is Render.ALWAYS or (
        response.body.count(b"<") < _MAX_TAGS
        and looks_like_shell(turbohtml.parse(response.body, encoding=response.charset))
    )


async def _start(playwright: Playwright, program: str, *, sandbox: bool) -> Browser | None:
    try:
        return await playwright.chromium.launch(
            executable_path=program, args=_FLAGS, chromium_sandbox=sandbox, handle_sigint=False
        )
    except Error:
        return None
