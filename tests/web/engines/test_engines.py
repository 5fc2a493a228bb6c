import json
import traceback

import pytest

from ontocrawl.errors import InputError, ServiceError
from ontocrawl.web.engines import SearchHit, SearchResults, brave, configured_engine
from tests.servers import Reply, in_turn, redirect, serve

KEY = "BSA-secret"
EMMA = {"url": "http://shop.test/emma", "title": "Emma"}


def reply(body, status=200, **limits):
    headers = {f"X-RateLimit-{name.title()}": value for name, value in limits.items()}
    return Reply(json.dumps(body), status, headers, "application/json")


def searxng(site):
    return configured_engine({"SEARXNG_URL": f"http://me:secret@127.0.0.1:{site.port}/", "BRAVE_API_KEY": KEY})


def braves(site):
    return configured_engine({"BRAVE_API_KEY": f"{KEY}\n", "BRAVE_API_URL": site.url("/search")})


def refusal(engine, query="emma"):
    with pytest.raises(ServiceError) as raised:
        engine.search(query, 0)
    assert "secret" not in "".join(traceback.format_exception(raised.value))
    return str(raised.value)


@pytest.mark.parametrize(
    ("environment", "advice"),
    [({}, "SEARXNG_URL.*BRAVE_API_KEY"), ({"SEARXNG_URL": "searx"}, "http"), ({"BRAVE_API_KEY": "a\nb"}, "Copy it")],
)
def test_a_missing_or_unusable_setup_says_what_to_do(environment, advice):
    with pytest.raises(ServiceError, match=advice):
        configured_engine(environment)


@pytest.mark.parametrize("path", ["/searx", "/searx/", "/searx/search", "/searx/search?q=x"])
def test_searxng_counts_pages_from_one(site, path):
    site.routes["/searx/search"] = reply({"results": [EMMA | {"content": None}, "junk"], "unresponsive_engines": []})
    results = configured_engine({"SEARXNG_URL": site.url(path)}).search("a&b ü", 1)
    assert results == SearchResults((SearchHit(EMMA["url"], "Emma", ""),), more=True)
    assert site.requests[0].query == {"q": "a&b ü", "format": "json", "pageno": "2"}


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        (Reply(status=403), "search.formats"),
        (Reply(status=429), "server.limiter"),
        (Reply(status=502), "Try again"),
        (Reply("<html>"), "SEARXNG_URL"),
        (reply([]), "SEARXNG_URL"),
    ],
)
def test_searxng_failures_name_their_cause(site, answer, advice):
    site.routes["/search"] = answer
    assert advice in refusal(searxng(site))


def test_searxng_may_be_partly_blocked_or_find_nothing(site):
    blocked = reply({"results": [EMMA], "unresponsive_engines": [["bing", "timeout"]]})
    site.routes["/search"] = in_turn(blocked, reply({"results": []}))
    assert "bing (timeout)" in searxng(site).search("emma", 0).warning
    assert searxng(site).search("emma", 0) == SearchResults((), more=False)


@pytest.mark.parametrize("engine", [searxng, braves])
def test_an_engine_that_is_down_is_named(engine):
    with serve() as site:
        pass
    assert "Cannot reach" in refusal(engine(site))


def test_braves_offset_counts_pages_up_to_nine(site):
    hit = EMMA | {"description": "Austen&#x27;s"}
    site.routes["/search"] = reply({"query": {"more_results_available": True}, "web": {"results": [hit]}})
    assert braves(site).search("emma", 8) == SearchResults((SearchHit(EMMA["url"], "Emma", "Austen's"),), more=True)
    assert not braves(site).search("emma", 9).more
    seen = site.requests[0]
    assert (seen.query["offset"], seen.query["count"], seen.headers["X-Subscription-Token"]) == ("8", "20", KEY)
    assert KEY not in seen.path


def test_brave_leaves_out_web_when_it_finds_nothing(site):
    site.routes["/search"] = reply({"type": "search", "query": {"original": "emma"}})
    assert braves(site).search("emma", 0) == SearchResults((), more=False)


def test_brave_is_given_the_seconds_it_asks_for(site, monkeypatch):
    waits = []
    monkeypatch.setattr(brave, "sleep", waits.append)
    unlimited_month = reply({}, 429, limit="1, 0", remaining="0, 0", reset="2, 99999")
    site.routes["/search"] = in_turn(unlimited_month, reply({"web": {"results": [EMMA]}}))
    assert (len(braves(site).search("emma", 0).hits), waits) == (1, [2])


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        (reply({"error": {"code": "SUBSCRIPTION_TOKEN_INVALID", "detail": KEY}}, 422), "refused the key"),
        (reply({}, 429, limit="1, 2000", remaining="1, 0", reset="1, 99999"), "quota"),
        (reply({"error": KEY}, 500), "answered 500"),
        (Reply("<html>"), "did not answer with search results"),
        (redirect("/elsewhere"), "answered 302"),
    ],
)
def test_brave_failures_name_their_cause_but_never_the_key(site, answer, advice):
    site.routes["/search"] = answer
    assert advice in refusal(braves(site))
    assert len(site.requests) == 1


def test_a_query_too_long_for_brave_is_not_sent(site):
    with pytest.raises(InputError, match="50 words"):
        braves(site).search("a " * 51, 0)
    assert site.requests == []
