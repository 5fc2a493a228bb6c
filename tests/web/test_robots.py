import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontocrawl.web import robots
from ontocrawl.web.messages import Request
from ontocrawl.web.problems import TRANSIENT
from ontocrawl.web.robots import Rules
from tests.servers import Raw, Reply, in_turn, redirect, serve
from tests.web.fetching import drive, fetch, fetch_each

CLOSED = "User-agent: *\nDisallow: /"


def test_a_forbidden_page_is_never_asked_for(site):
    site.routes["/robots.txt"] = "User-agent: *\nDisallow: /private\nAllow: /private/open$"
    responses = fetch_each(*map(site.url, ["/", "/private/x", "/private/open"]))
    assert [response.problem for response in responses] == ["", "robots", ""]
    assert site.paths == ["/robots.txt", "/", "/private/open"]
    assert "robots" not in TRANSIENT


@pytest.mark.parametrize(
    ("text", "allowed"),
    [
        ("User-agent: OntoCrawl/9\nDisallow: /", False),
        ("\ufeffuser-agent: a\r\nUSER-AGENT: ontocrawl # us\r\n\r\nDisallow: /", False),
        ("User-agent: a\rDisallow:\rUser-agent: *# all\rDisallow: /", False),
        ("User-agent: ontocrawl\nDisallow:\n" + CLOSED, True),
        ("User-agent: onto\nUser-agent: crawler\nUser-agent: us\nDisallow: /", True),
    ],
)
def test_the_group_is_chosen_by_whole_product_token(text, allowed):
    for agent in "ontocrawl/1 (a crawler)", "Mozilla/5.0 (compatible; ontocrawl/1)":
        assert Rules(text.encode(), agent).allow("http://a.test/page") is allowed


@pytest.mark.parametrize("answer", [Reply(CLOSED, status) for status in (401, 403, 404)] + [redirect("/robots.txt")])
def test_an_absent_file_allows_everything(site, answer):
    site.routes["/robots.txt"] = answer
    assert fetch(site.url()).status == 200


@pytest.mark.parametrize("answer", [Reply(status=500), Reply(status=503), Reply(status=429), Raw()])
def test_an_unreachable_file_forbids_everything_for_now(site, answer):
    site.routes["/robots.txt"] = answer
    response = fetch(site.url())
    assert response.problem == "robots-unreachable" and response.problem in TRANSIENT
    assert set(site.paths) == {"/robots.txt"}


def test_a_closed_port_is_named_as_the_cause():
    with serve() as site:
        url = site.url()
    assert "connection refused" in fetch(url).detail


@pytest.mark.parametrize(("age", "second"), [(60, "robots-unreachable"), (-1, "")])
def test_an_unreachable_file_is_tried_again_after_a_while(site, monkeypatch, age, second):
    monkeypatch.setattr(robots, "RETRY_AGE", age)
    site.routes["/robots.txt"] = in_turn(Reply(status=503), "")
    responses = fetch_each(site.url(), site.url(), retries=0)
    assert [response.problem for response in responses] == ["robots-unreachable", second]


def test_an_expired_file_is_read_again_and_outlasts_a_fault(site, monkeypatch):
    monkeypatch.setattr(robots, "MAX_AGE", -1)
    site.routes["/robots.txt"] = in_turn(CLOSED, "", Reply(status=500))
    assert [response.problem for response in fetch_each(*[site.url()] * 3)] == ["robots", "", ""]


def test_five_redirects_are_followed_even_to_another_site(site, other):
    site.routes["/robots.txt"] = redirect(other.url("/1"))
    other.routes |= {f"/{hop}": redirect(f"/{hop + 1}") for hop in range(1, 5)} | {"/5": CLOSED}
    assert fetch(site.url()).problem == "robots"


def test_500_kib_are_read_whatever_the_page_limit_and_no_rule_is_cut(site):
    head, tail = "User-agent: *\n#", "\nDisallow: /early\nDisallow: /"
    site.routes["/robots.txt"] = head + "x" * (robots.MAX_BYTES - len(head + tail)) + tail + "late\n" + "#\n" * 10**5
    responses = fetch_each(site.url("/early"), site.url(), max_bytes=100)
    assert [response.problem for response in responses] == ["robots", ""]


def test_a_group_of_very_many_agents_and_rules_is_read():
    text = "".join(f"User-agent: bot{'abcdefghij'[n % 10]}{n}\n" for n in range(10_000)) + "User-agent: *\n"
    rules = Rules((text + "".join(f"Disallow: /{n}$\n" for n in range(10_000))).encode(), "ontocrawl")
    assert not rules.allow("http://a.test/9999")


def test_sitemap_lines_are_known_once_the_file_is_read(site):
    site.routes["/robots.txt"] = "Sitemap: http://a.test/map.xml\n" * 2

    async def script(fetcher):
        before = fetcher.sitemaps(site.url())
        await fetcher.fetch(Request(site.url()))
        return before, fetcher.sitemaps(site.url("/any"))

    assert drive(script, [site.url()]) == ([], ["http://a.test/map.xml"])


@settings(derandomize=True, max_examples=60)
@given(st.lists(st.sampled_from([b"User-agent: *\n", b"Disallow:", b"Crawl-delay:", b"\n"]) | st.binary(max_size=6)))
def test_any_bytes_can_be_read(parts):
    rules = Rules(b"".join(parts), "ontocrawl")
    assert rules.allow("http://a.test/robots.txt") and rules.delay >= 0
