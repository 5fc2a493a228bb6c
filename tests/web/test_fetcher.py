import gzip
import itertools
import socket
import ssl
import struct
import sys
import time
import tracemalloc
import zlib
from types import SimpleNamespace

import brotli
import pytest
import requests
import trustme
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ontocrawl import network
from ontocrawl.errors import InputError
from ontocrawl.settings import Settings
from ontocrawl.web import urls
from ontocrawl.web.http.codings import zstd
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
        (Raw([OK + b"Content-Length: 2\r\nContent-Length: 5\r\n\r\nhello"]), "broken-reply"),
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


@pytest.mark.parametrize(
    ("head", "body"),
    [
        (b"X-Many: 1\r\n" * 1500, b"hello"),
        (b"Content-Length: 5\r\ncontent-length: 5, 5\r\n", b"hello"),
        (b"Content-Length: 5\r\n", b"hello and more"),
        (b"Content-Length: 2\r\nTransfer-Encoding: Chunked\r\n", b"5\r\nhello\r\n0\r\n\r\n"),
        (b"Transfer-Encoding: identity\nContent-Length : 5\nBad Name: 1\n", b"hello"),
        (b"Content-Encoding: br\r\n", brotli.compress(b"hello")),
        (b"Content-Encoding: zstd\r\n", zstd.compress(b"hel") + zstd.compress(b"lo")),
        (b"Content-Encoding: X-Gzip\r\n", gzip.compress(b"hel") + gzip.compress(b"lo") + b"\n"),
        (b"Content-Encoding: deflate\r\n", zlib.compress(b"hello")[2:-4]),
        (b"Content-Encoding: deflate,\r\n br\r\n", brotli.compress(zlib.compress(b"hello"))),
        (b"Content-Encoding: UTF-8\r\n", b"hello"),
    ],
)
def test_what_curl_or_a_browser_reads_is_read(site, head, body):
    whole = b"HTTP/1.1 103 Early Hints\r\nLink: </a.css>\r\n\r\n" + OK + head + b"\r\n" + body
    site.routes |= {"/whole": Raw([whole]), "/bits": Raw(whole[at : at + 7] for at in range(0, len(whole), 7))}
    responses = fetch_each(site.url("/whole"), site.url("/bits"), site.url())
    assert [response.body for response in responses] == [b"hello", b"hello", b"home"]


@pytest.mark.parametrize(("written", "asked"), [(b"/caf\xe9", "/caf%E9"), (b"/caf\xc3\xa9", "/caf%C3%A9")])
def test_a_location_is_asked_for_in_the_bytes_that_the_server_wrote(site, written, asked):
    site.routes["/"] = Raw([b"HTTP/1.1 302 Found\r\nLocation: " + written + b"\r\n\r\n"])
    follow(Request(site.url()))
    assert site.paths[-1] == asked


@pytest.mark.parametrize(
    ("value", "target"), [("0;url=/a?b=c", "/a?b=c"), ("5, URL = '/a b'", "/a b"), ("0; /a", "/a"), ("30", "")]
)
def test_a_refresh_header_names_a_target(site, value, target):
    site.routes["/"] = Reply(headers={"Refresh": value})
    assert fetch(site.url()).refresh == target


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


def test_a_stated_length_past_the_limit_is_refused_without_waiting_for_it(site):
    site.routes["/film"] = trickle(OK + b"Content-Length: 20000000\r\n\r\n" + bytes(2**17))
    assert fetch(site.url("/film")).problem == "too-large"


def test_the_size_limit_is_exact(site):
    assert fetch(site.url(), max_bytes=4).body == b"home"
    assert fetch(site.url(), max_bytes=3).problem == "too-large"


@pytest.mark.parametrize(
    ("coding", "pack"), [("br", lambda data: brotli.compress(data, quality=1)), ("zstd", zstd.compress)]
)
def test_the_size_limit_holds_for_every_coding(site, coding, pack):
    site.routes["/"] = Reply(pack(bytes(2**24)), headers={"Content-Encoding": coding})
    assert fetch(site.url(), max_bytes=2**20).problem == "too-large"


@pytest.mark.parametrize(("coding", "pack"), [("identity", bytes), ("gzip", gzip.compress)])
def test_a_sitemap_may_be_larger_than_a_page(site, coding, pack):
    body = b"<urlset>" + b"<url><loc>http://shop.test/a</loc></url>" * 20_000 + b"</urlset>"
    site.routes["/"] = Reply(pack(body), headers={"Content-Encoding": coding})
    assert fetch(site.url(), max_bytes=5000).body == body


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


def test_a_header_value_that_the_server_echoes_is_redacted(site):
    given = {
        "Authorization": "Bearer k3y/value+1",
        "Cookie": "sid=0a1b2c3d4e; view=html; shop=shop1.example.org",
        "X-Key": "garden",
    }
    echoes = {
        "X-Seen": "garden, Bearer k3y/value+1",
        "Location": "/garden?t=k3y%2Fvalue%2B1&k=garden",
        "X-Asked": "de-DE",
    }
    site.routes["/"] = Reply("The garden of shop1.example.org 0a1b2c3d4e", 302, echoes, "text/html")
    response = fetch(site.url(), headers=given | {"Accept-Language": "de-DE"})
    assert (response.body, response.location) == (
        b"The garden of shop1.example.org REDACTED",
        "/garden?t=REDACTED&k=REDACTED",
    )
    assert (response.header("x-seen"), response.header("x-asked")) == ("REDACTED, REDACTED", "de-DE")
    assert response.media_type == "text/html"


def test_a_site_is_fetched_by_its_own_settings(site, other):
    site.routes["/robots.txt"] = other.routes["/robots.txt"] = "User-agent: mybot\nDisallow: /"
    name = urls.site(site.url())
    forbidden, allowed = fetch_each(site.url(), other.url(), by_site={name: Settings(user_agent="mybot/1", delay=0)})
    assert (forbidden.problem, allowed.status, site.requests[0].headers["User-Agent"]) == ("robots", 200, "mybot/1")
    own, foreign = fetch_each(site.url(), other.url(), user_agent="mybot/1", own_sites=(name,))
    assert (own.status, foreign.problem) == (200, "robots")


def test_a_site_that_needs_a_header_is_not_asked_without_it(site):
    response = fetch(site.url(), missing_headers=("Authorization",))
    assert (response.problem, site.requests) == ("needs-header", []) and "Authorization" in response.detail


def test_a_cookie_that_the_site_renews_replaces_the_users(site):
    site.routes["/in"] = Reply(headers={"Set-Cookie": "a=new"})
    fetch_each(site.url("/in"), site.url(), headers={"cookie": "a=old; b=kept"})
    assert site.requests[-1].headers.get_all("Cookie") == ["b=kept; a=new"]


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


@pytest.mark.parametrize("has_own_file", [True, False], ids=["openssl", "truststore"])
def test_one_off_calls_trust_what_the_crawl_trusts(monkeypatch, tmp_path, has_own_file):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setattr(network, "sys", sys if has_own_file else SimpleNamespace(platform="darwin"))
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "ca.pem"))
    with serve({"/": "safe"}, tls=context) as site:
        with pytest.raises(requests.exceptions.SSLError):
            network.session().get(site.url())
        assert fetch(site.url()).problem == "tls"
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
        assert network.session().get(site.url()).content == fetch(site.url()).body == b"safe"


def test_a_location_that_is_sent_twice_is_followed_once(site):
    site.routes["/"] = Reply(status=302, headers={"Location": "/new", "location": "/new"})
    assert [hop.url for hop in follow(Request(site.url()))] == [site.url(), site.url("/new")]
