"""Fills in forms and turns pages in the browser, where only a script can. It imports Playwright."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from playwright.async_api import Error, Locator
from turbohtml import Element

from ontocrawl.deepweb.forms.controls import Values
from ontocrawl.deepweb.forms.live_form import LiveForm
from ontocrawl.deepweb.paging import Click
from ontocrawl.deepweb.refusal import RefusalError
from ontocrawl.deepweb.session import SiteClient
from ontocrawl.extraction.forms.controls import CHOICES, Control
from ontocrawl.web import urls
from ontocrawl.web.messages import Request, Response
from ontocrawl.web.render.tab import Tab

# Playwright's own `fill` and `click` wait until an element is visible, and a search box often sits in a closed dialog.
# Frameworks watch the `value` property of the element, so the prototype's setter is called.
_SET_VALUE = """(control, value) => {
    control.focus();
    Object.getOwnPropertyDescriptor(Object.getPrototypeOf(control), "value").set.call(control, value);
    for (const name of ["input", "change"]) control.dispatchEvent(new Event(name, {bubbles: true}));
    control.dispatchEvent(new KeyboardEvent("keyup", {bubbles: true, key: value.slice(-1)}));
}"""
_PRESS_ENTER = """control => {
    const key = {bubbles: true, cancelable: true, key: "Enter", code: "Enter", keyCode: 13, which: 13};
    const passed = ["keydown", "keypress", "keyup"].map(name => control.dispatchEvent(new KeyboardEvent(name, key)));
    if (passed[0] && passed[1]) control.form?.requestSubmit();
}"""
_CLICK = "element => element.click()"
_TICK = "control => control.checked || control.click()"
_PATIENCE_MS = 5000


@asynccontextmanager
async def open_browser(site: SiteClient, response: Response) -> AsyncIterator["Browser"]:
    tab = site.session.fetcher.tab(response, allow_post=site.session.limits.allow_post)
    async with _reporting_failure(), tab as opened:
        opened.page.set_default_timeout(_PATIENCE_MS)
        yield Browser(site, opened, response.url)


@asynccontextmanager
async def _reporting_failure() -> AsyncIterator[None]:
    try:
        yield
    except (Error, TimeoutError) as error:
        raise RefusalError("script-failed", "its scripts hung, or took its form away") from error


class Browser:
    """One open page. Each action ends in the page as its scripts left it, or in a request that has not been sent."""

    def __init__(self, site: SiteClient, tab: Tab, url: str) -> None:
        self._site, self._tab, self._url = site, tab, url
        self._shown: Response | None = None
        self._counted = 0

    def shows(self, response: Response) -> bool:
        return self._shown is response

    async def document(self) -> Response:
        async with _reporting_failure():
            self._shown = await self._tab.snapshot()
        self._site.requests += self._tab.requests - self._counted
        self._counted = self._tab.requests
        return self._shown

    async def submit(self, form: LiveForm, values: Values) -> Request | Response:
        """Set the values, then press the form's button or Enter."""
        self._site.check_budget()
        before, refused = self._shown, self._tab.refused["not-get"]
        settings = form.settings(values)
        async with _reporting_failure():
            located = {each: await self._locate(each.element).element_handle() for each, _ in settings}
            button = form.button(values)
            pressed = button and await self._locate(button).element_handle()
            for control, value in settings:
                await located[control].evaluate(_TICK if control.type in CHOICES else _SET_VALUE, value)
            await (pressed.evaluate(_CLICK) if pressed else located[_last_box(settings)].evaluate(_PRESS_ENTER))
            outcome = await self._outcome()
        # A form whose boxes have no names is sent empty, while its script has shown the results in place.
        if isinstance(outcome, Request) and outcome.url.rstrip("?") == self._url and not outcome.body:
            outcome = await self.document()
        if self._tab.refused["not-get"] > refused and before and not _gained_links(before, outcome):
            self._site.session.loader.safety.check_method("POST")
        return outcome

    async def click(self, click: Click) -> Request | Response:
        self._site.check_budget()
        async with _reporting_failure():
            await self._locate(click.element).evaluate(_CLICK)
            return await self._outcome()

    async def _outcome(self) -> Request | Response:
        outcome, document = await self._tab.outcome(), await self.document()
        if isinstance(outcome, Response):
            return document
        if not urls.is_web(outcome.url) or (outcome.method != "GET" and urls.site(outcome.url) != urls.site(self._url)):
            raise RefusalError("unsafe-form", f"its script sends it to {outcome.url[:100]}")
        return outcome

    def _locate(self, element: Element) -> Locator:
        """The same element in the browser: by its id, or else by its number among those with its tag and link."""
        *_, document = element.ancestors
        name = next((name for name in ("id", "href") if element.attr(name)), "")
        escaped = "".join(f"\\{ord(char):x} " for char in element.attr(name) or "")
        selector = f'{element.tag}[{name}="{escaped}"]' if name else element.tag
        alike = [each for each in document.select(selector) if not each.closest("template, noscript")]
        return self._tab.page.locator(f"css:light={selector}").nth(alike.index(element) if element in alike else 0)


def _last_box(settings: list[tuple[Control, str]]) -> Control:
    return next((control for control, _ in reversed(settings) if control.type != "select"), settings[-1][0])


def _gained_links(before: Response, after: Request | Response) -> bool:
    return isinstance(after, Request) or after.body.count(b"href=") > before.body.count(b"href=")
