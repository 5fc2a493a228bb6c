import gzip
import itertools
import socket
import ssl
import struct
import time
import tracemalloc
import zlib

import pytest
import trustme
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ontocrawl.errors import InputError
from ontocrawl.web.messages import Request
from ontocrawl.web.problems import TRANSIENT
from tests.servers import Raw, Reply, in_turn, redirect, serve
from tests.web.fetching import fetch, fetch_each, follow, names

OK = b"HTTP/1.1 200 OK\r\n"


def test_a_page_comes_back_decoded_with_an_honest_user_agent(site):
    site.routes["/"] = Reply(gzip.compress(b"hello"), headers={"Content-Encoding": "gzip", "X-Robots-Tag": "noindex"})
    response = fetch(site.url())
    assert (response.status, response.body, response.problem) == (200, b"hello", "")
    assert response.header("x-robots-tag") == "noindex"
    assert not response.header("content-encoding")
    assert site.requests[-1].headers["User-Agent"].startswith("ontocrawl/")


@pytest.mark.parametrize("path", ["/a%2Fb//c?x=%26&y=a+b%20c&x", "/%E3%83%84;v=1?q=%E9", "/a:b@c,(d)'?/?="])
def test_urls_are_sent_as_they_are(site, path):
    fetch(site.url(path))
    assert site.paths[-1] == path


def test_one_lookup_and_one_connection_serve_many_requests(site):
    resolver = names(shop="127.0.0.1")
    fetch_each(*[site.url(host="shop.test")] * 5, resolver=resolver)
    assert resolver.asked == ["shop.test"]
    assert len({seen.connection for seen in site.requests}) == 1


def trickle(opening):
    def chunks():
        yield opening
        while True:
            time.sleep(0.02)
            yield b"x"

    return lambda seen: Raw(chunks())


def reset(seen):
    seen.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    seen.connection.close()
    return Raw()


@pytest.mark.parametrize("opening", [OK + b"X-Slow: ", OK + b"\r\n"])
def test_one_deadline_ends_a_trickle(site, opening):
    site.routes["/slow"] = trickle(opening)
    assert fetch(site.url("/slow"), timeout=0.5, retries=0).problem == "timeout"


@pytest.mark.parametrize(
    ("route", "problem"),
    [
        (reset, "connection"),
        (Raw(), "connection"),
        (Raw([b"220 mail server ready\x1b[2J\r\n\r\n"]), "broken-reply"),
        (Raw([OK + b"Content-Length: 100\r\n\r\nshort"]), "broken-reply"),
        (Raw([OK + b"Content-Length: many\r\n\r\n"]), "broken-reply"),
        (Raw([OK + b"Transfer-Encoding: chunked\r\n\r\n5\r\nhello\r\n"]), "broken-reply"),
        (Raw([OK + b"Transfer-Encoding: chunked\r\n\r\nzz\r\nhello\r\n"]), "broken-reply"),
        (Reply("not gzip", headers={"Content-Encoding": "gzip"}), "broken-reply"),
        (lambda seen: Raw(itertools.chain([OK], itertools.repeat(b"X: y\r\n" * 100))), "broken-reply"),
        (Raw([OK + b"Content-Length: 99999999999\r\n\r\n"]), "too-large"),
        (lambda seen: Raw(itertools.chain([OK + b"\r\n"], itertools.repeat(b"x" * 2**16))), "too-large"),
    ],
)
def test_a_misbehaving_server_gives_a_named_problem_and_the_next_page_works(site, route, problem):
    site.routes["/bad"] = route
    bad, good = fetch_each(site.url("/bad"), site.url(), max_bytes=2**20)
    assert (bad.status, bad.problem, bad.body) == (0, problem, b"")
    assert bad.detail and bad.detail.isprintable()
    assert good.body == b"home"


NAMES = b"Set-Cookie Location Content-Type Content-Encoding Content-Length Transfer-Encoding".split()
VALUES = st.sampled_from([b"a=", b"; Max-Age=", b"; Domain=", b"; Path=", b"gzip", b"chunked", b"-1", b"9" * 5000])


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    status=st.sampled_from([0, 100, 101, 200, 204, 302, 304, 999]),
    headers=st.lists(st.tuples(st.sampled_from(NAMES), st.lists(VALUES | st.binary(max_size=4), max_size=4))),
)
def test_any_answer_gives_a_status_or_a_problem_and_spoils_no_later_request(site, status, headers):
    lines = b"".join(name + b": " + b"".join(value) + b"\r\n" for name, value in headers)
    site.routes["/odd"] = Raw([b"HTTP/1.1 %03d X\r\nConnection: close\r\n%s\r\nbody" % (status, lines)])
    odd, good = fetch_each(site.url("/odd"), site.url(), retries=0)
    assert (odd.status >= 200) != bool(odd.problem)
    assert good.body == b"home"


def test_bytes_past_the_stated_length_never_reach_the_next_page(site):
    def chunks():
        yield OK + b"Content-Length: 2\r\n\r\n"
        time.sleep(0.05)
        yield b"hi" + OK + b"Content-Length: 4\r\n\r\nfake"
        time.sleep(0.5)

    site.routes["/liar"] = Raw(chunks())
    liar, good = fetch_each(site.url("/liar"), site.url())
    assert (liar.body, good.body) == (b"hi", b"home")


def test_a_compression_bomb_is_never_inflated(site):
    packer = zlib.compressobj(wbits=31)
    head = packer.compress(bytes(2**20)) + packer.flush(zlib.Z_FULL_FLUSH)
    megabyte = packer.compress(bytes(2**20)) + packer.flush(zlib.Z_FULL_FLUSH)
    site.routes["/"] = Reply(head + megabyte * 500, headers={"Content-Encoding": "gzip"})
    tracemalloc.start()
    response = fetch(site.url(), max_bytes=2**20)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert response.problem == "too-large"
    assert peak < 10 * 2**20


def test_the_size_limit_is_exact(site):
    assert fetch(site.url(), max_bytes=4).body == b"home"
    assert fetch(site.url(), max_bytes=3).problem == "too-large"


def test_long_and_undecodable_headers_are_no_obstacle(site):
    site.routes["/"] = Reply("home", headers={"Content-Security-Policy": "x" * 20_000, "X-Name": "caf\xe9"})
    assert fetch(site.url()).header("x-name") == "caf\ufffd"


def test_faults_are_retried_twice(site):
    site.routes |= {"/flaky": in_turn(Reply(status=502), Raw([b"?\r\n\r\n"]), "at last"), "/down": Reply(status=500)}
    flaky, down, missing = fetch_each(site.url("/flaky"), site.url("/down"), site.url("/missing"))
    assert (flaky.body, down.status, missing.status) == (b"at last", 500, 404)
    assert (site.paths.count("/down"), site.paths.count("/missing")) == (3, 1)


@pytest.mark.parametrize("fault", [Reply(status=500), Raw()])
def test_a_post_is_never_sent_twice(site, fault):
    site.routes["/order"] = fault
    fetch(Request(site.url("/order"), "POST", body=b"a=1"))
    assert site.paths.count("/order") == 1


def test_an_unknown_name_may_be_tried_in_a_later_run():
    response = fetch("http://nowhere.test/")
    assert response.problem == "dns" and response.problem in TRANSIENT
    assert "nowhere.test" in response.detail


def test_fetch_makes_one_hop(site):
    site.routes["/old"] = redirect("/")
    assert fetch(site.url("/old")).location == "/"
    assert "/" not in site.paths


@pytest.mark.parametrize(("status", "method"), [(301, "GET"), (302, "GET"), (303, "GET"), (307, "POST"), (308, "POST")])
def test_follow_changes_the_method_as_a_browser_does(site, status, method):
    site.routes["/find"] = redirect("/#results", status)
    hops = follow(Request(site.url("/find"), "POST", (("Content-Type", "text/plain"),), b"q=emma"))
    last = site.requests[-1]
    assert [(hop.url, hop.status) for hop in hops] == [(site.url("/find"), status), (site.url(), 200)]
    assert (last.method, last.body, last.headers["Content-Type"]) == (
        ("POST", b"q=emma", "text/plain") if method == "POST" else ("GET", b"", None)
    )


def test_a_redirect_loop_ends(site):
    site.routes["/loop"] = redirect("/loop")
    assert follow(Request(site.url("/loop")))[-1].problem == "too-many-redirects"
    assert site.paths.count("/loop") == 11


@pytest.mark.parametrize("location", ["file:///nothing", "javascript:void(0)", "http://[", ""])
def test_a_redirect_to_no_web_address_is_the_last_hop(site, location):
    site.routes["/"] = redirect(location)
    assert [hop.status for hop in follow(Request(site.url()))] == [302]


def test_extra_headers_go_only_to_the_seeds(site, other):
    site.routes["/away"] = redirect(other.url())
    follow(Request(site.url("/away")), headers={"Authorization": "Bearer secret", "user-agent": "mine"})
    assert site.requests[-1].headers["Authorization"] == "Bearer secret"
    assert site.requests[-1].headers.get_all("User-Agent") == ["mine"]
    assert [seen.headers["Authorization"] for seen in other.requests] == [None, None]


@pytest.mark.parametrize("headers", [{"X-Key": "secret\r\nHost: elsewhere"}, {"X Key": "secret"}])
def test_a_malformed_header_is_refused_without_showing_its_value(site, headers):
    with pytest.raises(InputError, match="header") as refusal:
        fetch(site.url(), headers=headers)
    assert "secret" not in str(refusal.value)


def test_cookies_return_to_the_site_that_set_them_and_no_other(site, other):
    site.routes["/in"] = Reply(headers={"Set-Cookie": "visit=a=b/c; Path=/"})
    site.routes["/wide"] = Reply(headers={"Set-Cookie": "wide=1; Domain=test"})
    urls = site.url("/in"), site.url(), other.url(), site.url("/wide", "a.test"), site.url(host="b.test")
    fetch_each(*urls, resolver=names(a="127.0.0.1", b="127.0.0.1"))
    assert [seen.headers["Cookie"] for seen in site.requests + other.requests if seen.path == "/"] == [
        "visit=a=b/c",
        None,
        None,
    ]


@pytest.mark.parametrize(
    ("trusted", "host", "problem"), [(True, "shop.test", ""), (True, "fake.test", "tls"), (False, "shop.test", "tls")]
)
def test_certificates_are_verified(monkeypatch, tmp_path, trusted, host, problem):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("shop.test").configure_cert(context)
    (authority if trusted else trustme.CA()).cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    with serve({"/": "safe"}, tls=context) as site:
        response = fetch(site.url(host=host), resolver=names(shop="127.0.0.1", fake="127.0.0.1"))
    assert (response.problem, response.body) == (problem, b"" if problem else b"safe")


def test_a_location_that_is_sent_twice_is_followed_once(site):
    site.routes["/"] = Reply(status=302, headers={"Location": "/new", "location": "/new"})
    assert [hop.url for hop in follow(Request(site.url()))] == [site.url(), site.url("/new")]
