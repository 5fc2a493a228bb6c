"""Calls one entry: fetches its form afresh and submits it, by plain request or in the browser."""

from contextlib import AsyncExitStack
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from ontocrawl.deepweb.entries import Entry
from ontocrawl.deepweb.forms.controls import Values
from ontocrawl.deepweb.forms.live_form import LiveForm
from ontocrawl.deepweb.forms.submission import Submission
from ontocrawl.deepweb.paging import Click
from ontocrawl.deepweb.refusal import CHANGED, RefusalError
from ontocrawl.deepweb.session import SiteClient
from ontocrawl.extraction.page import Page
from ontocrawl.web.messages import Request, Response

if TYPE_CHECKING:
    from ontocrawl.deepweb.browser import Browser


class Reply(NamedTuple):
    """What came of a submission or of turning a page."""

    response: Response
    is_addressed: bool
    """It came by GET, so its URL may say what was asked."""
    was_redirected: bool = False


class Caller:
    """Submits one entry, again and again if need be. Close it, since it may hold a page open in the browser."""

    def __init__(self, site: SiteClient, entry: Entry, *, in_browser: bool = False) -> None:
        self.site, self.entry, self.in_browser = site, entry, in_browser
        self._loader = site.session.loader
        self._form: LiveForm | None = None
        self._is_used = False
        self._is_reusable = False
        self._browser: Browser | None = None
        self._open = AsyncExitStack()

    async def form(self) -> LiveForm:
        """The form, with tokens that have not been used. One without tokens is fetched only once."""
        if not self._form or (self._is_used and not self._is_reusable):
            self._loader.safety.check_entry(self.entry, in_browser=self.in_browser)
            fresh = await self._fetch_form() if self.entry.pages else LiveForm(entry=self.entry)
            is_same = not fresh.tokens or bool(self._form and self._form.current_tokens == fresh.current_tokens)
            self._form, self._is_used, self._is_reusable = fresh, False, is_same and not self.in_browser
        return self._form

    async def submit(self, values: Values) -> Reply:
        form = await self.form()
        if self._browser and self.in_browser:
            self._is_used = True
            return await self._finish(await self._browser.submit(form, values))
        return await self.send(form.fill(values))

    async def send(self, submission: Submission) -> Reply:
        return await self._finish(submission.request())

    async def click(self, click: Click, shown: Response) -> Reply:
        """Click on the page that was last shown, which is opened in the browser unless it is there already."""
        browser = self._browser if self._browser and self._browser.shows(shown) else await self._open_tab(shown)
        return await self._finish(await browser.click(click))

    def take_tokens(self, page: Page) -> None:
        """A result page that shows the form again saves fetching it."""
        if self._form and not (self._is_reusable or self.in_browser) and (form := self._loader.find(self.entry, page)):
            tokens = self._loader.tokens.of(form)
            if [name for name, _ in tokens] == [name for name, _ in self._form.tokens]:
                self._form = replace(self._form, renewed=tuple(value for _, value in tokens))
                self._is_used = False

    async def aclose(self) -> None:
        await self._open.aclose()
        self._browser = None

    async def _finish(self, outcome: Request | Response) -> Reply:
        """A script may have shown the results in place. Otherwise there is a request to check and to send."""
        if isinstance(outcome, Response):
            return Reply(outcome, is_addressed=False)
        self._loader.safety.check_request(outcome)
        self._is_used = True
        try:
            *hops, last = await self.site.fetch(outcome, "the results", render=not self.in_browser)
        except RefusalError:
            self._is_reusable &= not (self._form and self._form.tokens)  # They may have expired.
            raise
        if self.in_browser:  # The page of results may be one that its script fills, from the query in its URL.
            last = await (await self._open_tab(last)).document()
        return Reply(last, is_addressed=outcome.method == "GET" or last.url != outcome.url, was_redirected=bool(hops))

    async def _fetch_form(self) -> LiveForm:
        for url in self.entry.pages[:-1]:
            try:
                return await self._read_form(url)
            except RefusalError as refusal:
                if refusal.status not in (404, 410) and refusal.reason != "form-gone":
                    raise
        return await self._read_form(self.entry.pages[-1])

    async def _read_form(self, url: str) -> LiveForm:
        *_, response = await self.site.fetch(Request(url), "its form", render=not self.in_browser)
        if self.in_browser:
            response = await (await self._open_tab(response)).document()
        try:
            return self._loader.read(self.entry, response)
        except RefusalError as refusal:
            if refusal.reason == CHANGED:  # Storing the page has the new form judged.
                await self.site.store(response)
            raise

    async def _open_tab(self, response: Response) -> "Browser":
        from ontocrawl.deepweb.browser import open_browser

        await self.aclose()
        self._browser = await self._open.enter_async_context(open_browser(self.site, response))
        return self._browser
