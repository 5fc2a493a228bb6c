"""Real browsers that can reach nothing but 127.0.0.1, and a page in them that fails its test on any error."""

import shutil

import pytest

import ontocrawl
from tests.browser import _FLAGS

_FIREFOX = {"network.dns.disabled": True, "network.proxy.type": 0}


# Not for the whole session: while Playwright's blocking API is open, no test in the thread can call asyncio.run.
@pytest.fixture(scope="module")
def playwright():
    api = pytest.importorskip("playwright.sync_api")
    api.expect.set_options(timeout=30_000)
    with api.sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="module")
def browser(request, playwright):
    """Chromium, unless a test asks for Firefox. That is the system's own, driven by WebDriver BiDi."""
    is_firefox = getattr(request, "param", "") == "firefox"
    names = ("firefox-esr", "firefox") if is_firefox else ("chromium", "chromium-browser", "google-chrome")
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip(f"{names[0]} is not installed")
    if is_firefox:
        browser = playwright.firefox.launch(channel="moz-firefox", executable_path=program, firefox_user_prefs=_FIREFOX)
    else:
        browser = playwright.chromium.launch(executable_path=program, args=_FLAGS)
    yield browser
    browser.close()


@pytest.fixture
def page(browser):
    page, problems = browser.new_page(), []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: "Security Policy" in message.text and problems.append(message.text))
    page.on("request", lambda request: "://127.0.0.1:" in request.url or problems.append(request.url))
    yield page
    page.close()
    assert problems == []


@pytest.fixture(scope="module")
def demo(demo_store):
    """The demo's store, served for reading only."""
    with ontocrawl.Store(demo_store) as store:
        store.url = store.serve(0)
        yield store
