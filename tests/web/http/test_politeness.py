"""Only lower bounds on time are asserted, so a slow machine cannot fail these."""

import asyncio
import itertools
import threading
import time
from email.utils import formatdate

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontocrawl.web.http import politeness
from ontocrawl.web.http.politeness import REFUSALS, retry_after
from ontocrawl.web.messages import Request
from tests.servers import Raw, Reply, in_turn
from tests.web.fetching import drive, fetch, fetch_each, names

TWO_HOSTS = names(a="127.0.0.1", b="127.0.0.1")


def fetch_together(urls, **options):
    return drive(lambda fetcher: asyncio.gather(*(fetcher.fetch(Request(url)) for url in urls)), urls, **options)


@pytest.mark.parametrize(("delay", "robots"), [(0.1, ""), (0.01, "User-agent: *\nCrawl-delay: 0.1")])
def test_requests_keep_the_longer_of_delay_and_crawl_delay(site, delay, robots):
    site.routes["/robots.txt"] = robots
    started = time.monotonic()
    fetch_together([site.url()] * 3, delay=delay, per_host=3)
    assert site.paths == ["/robots.txt", "/", "/", "/"]
    assert all(seen.at - started >= 0.1 * turn for turn, seen in enumerate(site.requests))


def test_a_slow_lookup_does_not_shorten_the_first_gap(site):
    async def slow(host):
        await asyncio.sleep(0.2)
        return ["127.0.0.1"]

    started = time.monotonic()
    fetch(site.url(host="a.test"), resolver=slow, delay=0.2)
    assert site.requests[1].at - started >= 0.4


@pytest.mark.parametrize(("options", "most"), [({}, 1), ({"per_host": 3}, 3), ({"per_host": 9, "connections": 2}, 2)])
def test_requests_in_flight_reach_their_limit_and_no_more(site, options, most):
    together, steps = threading.Barrier(most, timeout=10), []

    def page(seen):
        steps.append(1)
        together.wait()
        time.sleep(0.01)
        steps.append(-1)
        return "page"

    site.routes["/"] = page
    assert {response.status for response in fetch_together([site.url()] * 6, **options)} == {200}
    assert max(itertools.accumulate(steps)) == most


def test_retry_after_is_waited_out(site):
    site.routes["/"] = in_turn(Reply(status=503, headers={"Retry-After": "1"}), "back")
    assert fetch(site.url()).body == b"back"
    assert site.requests[2].at - site.requests[1].at >= 1


@pytest.mark.parametrize("form", [lambda: "100", lambda: formatdate(time.time() + 100, usegmt=True)])
def test_retry_after_pauses_that_host_only(site, form):
    site.routes["/busy"] = Reply(status=429, headers={"Retry-After": form()})
    busy, calm = site.url("/busy", "a.test"), site.url(host="b.test")

    async def script(fetcher):
        statuses = [(await fetcher.fetch(Request(url))).status for url in (busy, calm)]
        return statuses, fetcher.wait(busy), fetcher.wait(calm)

    statuses, pause, none = drive(script, [busy], TWO_HOSTS, retries=0)
    assert (statuses, none) == ([429, 200], 0)
    assert 50 < pause <= 100


@pytest.mark.parametrize(
    "routes",
    [
        {"/": Reply(status=429, headers={"Retry-After": "9" * 400})},
        {"/": Reply(status=503, headers={"Retry-After": "Fri, 31 Dec 9999 23:59:59 GMT"})},
        {"/robots.txt": "User-agent: *\nCrawl-delay: 86400"},
    ],
)
def test_an_absurd_wait_leaves_the_host_for_a_later_run(site, routes):
    site.routes |= routes

    async def script(fetcher):
        return [(await fetcher.fetch(Request(site.url(path)))).problem for path in ("/", "/2")], fetcher.wait(
            site.url()
        )

    assert drive(script, [site.url()]) == (["host-paused"] * 2, 0)
    assert "/2" not in site.paths


def test_a_host_that_keeps_refusing_is_left_alone(site):
    site.routes["/"] = Reply(status=429)
    assert fetch_each(*[site.url()] * 10)[-1].problem == "host-paused"
    assert site.paths.count("/") == REFUSALS


def test_a_burst_of_refusals_counts_as_one(site):
    burst = threading.Barrier(REFUSALS + 2, timeout=10)

    def page(seen):
        if len(site.requests) > burst.parties + 1:
            return "page"
        burst.wait()
        return Reply(status=429, headers={"Retry-After": "1"})

    site.routes["/"] = page
    assert {each.status for each in fetch_together([site.url()] * burst.parties, per_host=burst.parties)} == {200}


@pytest.mark.parametrize(("silence", "last"), [(0, "host-paused"), (300, "connection")])
def test_a_host_that_is_silent_for_long_is_left_alone(site, monkeypatch, silence, last):
    monkeypatch.setattr(politeness, "SILENCE", silence)
    site.routes["/"] = Raw()
    assert fetch_each(*[site.url()] * 6)[-1].problem == last


@settings(derandomize=True, max_examples=60)
@given(st.text() | st.floats().map(str) | st.from_regex(r"Mon, \d{1,2} Jan \d{1,12} \d\d:\d\d:\d\d [+-]\d{4,12}"))
def test_any_retry_after_is_a_finite_wait_or_none(value):
    seconds = retry_after(value)
    assert seconds is None or 0 <= seconds < float("inf")
