"""Real browsers that can reach nothing but 127.0.0.1, and a page in them that fails its test on any error."""

import shutil
from functools import partial

import pytest
from playwright.sync_api import Error, expect, sync_playwright

import ontocrawl
from tests.browser import _FLAGS

_FIREFOX = {"network.dns.disabled": True, "network.proxy.type": 0}


# Not for the whole session: while Playwright's blocking API is open, no test in the thread can call asyncio.run.
@pytest.fixture(scope="module")
def playwright():
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module")
def browser(request, playwright, downloads):
    """Chromium, unless a test asks for Firefox. That is the system's own, driven by WebDriver BiDi."""
    is_firefox = getattr(request, "param", "") == "firefox"
    names = ("firefox-esr", "firefox") if is_firefox else ("chromium", "chromium-browser", "google-chrome")
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip(f"{names[0]} is not installed")
    if is_firefox:
        launch = partial(playwright.firefox.launch, channel="moz-firefox", firefox_user_prefs=_FIREFOX)
    else:
        launch = partial(playwright.chromium.launch, args=_FLAGS)
    with launch(executable_path=program, downloads_path=downloads) as browser:
        try:
            browser.new_context().close()
        except Error as error:
            if "unknown command" not in error.message:
                raise
            pytest.skip(f"This Playwright is too new for {program}: {error.message}")
        yield browser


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
