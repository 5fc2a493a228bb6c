"""Forms that only a script can submit, filled in by a real Chromium."""

import pytest

import ontocrawl
from tests.deepweb.shops import AUSTEN, FIELDS, RENDER, asked, cards, form, matching, needs_chromium, page
from tests.servers import serve

pytestmark = needs_chromium
POST_BACK = """<input type=hidden name=target_><script>
function postBack(name) { document.forms[0].target_.value = name; document.forms[0].submit(); }</script>"""


def web_form(seen):
    """One form wraps the page, and its links name themselves in a hidden input before they submit it."""
    query = asked(seen)
    number = {"search": 1, "next": 2}.get(query.get("target_"))
    found = matching(query)[3 * number - 3 : 3 * number] if number else []
    fields = FIELDS.replace('name="author"', f'name="author" value="{query.get("author", "")}"')
    pager = """<a href="javascript:postBack('next')">Next</a>""" * (number == 1)
    inside = f"""{POST_BACK}{fields}<a href="javascript:postBack('search')">Search</a>"""
    return page(form(inside + cards(found) + pager, 'method="post"', "").replace("/search", "/"))


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    store = tmp_path_factory.mktemp("browser") / "store"
    with serve({"/": web_form}) as site:
        ontocrawl.run(site.url(), store=store, delay=0, workers=1)
        yield site, store


def test_without_the_browser_or_leave_to_post_nothing_is_sent(crawled):
    site, store = crawled
    reasons = [
        ontocrawl.search("author=Austen", store=store, workers=1, **options).answers[0].reason
        for options in ({"allow_post": True}, RENDER)
    ]
    assert reasons == ["needs-script", "needs-allow-post"]
    assert {seen.method for seen in site.requests} == {"GET"}


def test_links_that_post_back_search_and_turn_the_page(crawled):
    findings = ontocrawl.search("author=Austen", store=crawled[1], allow_post=True, workers=1, **RENDER)
    assert [row["title"] for row in findings.records] == AUSTEN
    assert (findings.answers[0].pages, findings.answers[0].cut_short) == (2, "")
