"""Steps that the browser tests share."""

from urllib.parse import urlencode


def go(page, url, view, /, **parameters):
    """Load the page anew at a view."""
    page.goto("about:blank")
    page.goto(f"{url}#/{view}?{urlencode(parameters)}")
    settle(page)


def settle(page):
    page.wait_for_selector("main[aria-busy=false]")
    assert page.locator(".failure").all_inner_texts() == []


def tab(page, name):
    page.get_by_role("navigation", name="Views").get_by_role("link", name=name).click()
    page.wait_for_selector(f".top [aria-current]:text-is('{name}')")
    settle(page)


def type_query(page, text):
    page.get_by_label("SPARQL query").click()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(text)
    page.keyboard.press("Control+Enter")


def downloaded(page, folder):
    """The text of the one file that the browser saves. Firefox does not announce a file that a script has made."""
    for _ in range(600):
        saved = [path for path in folder.iterdir() if path.suffix in ("", ".csv") and path.stat().st_size]
        if saved:
            text = saved[0].read_text(encoding="utf-8")
            saved[0].unlink()
            return text
        page.wait_for_timeout(100)
    raise AssertionError("Nothing was downloaded.")
