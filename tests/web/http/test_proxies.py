import pytest

from ontocrawl import network
from ontocrawl.errors import InputError
from tests.servers import Reply
from tests.web.fetching import fetch, names


@pytest.fixture
def proxy(other, monkeypatch):
    other.routes["*"] = "by proxy"
    monkeypatch.setenv("all_proxy", f"http://me:secret@127.0.0.1:{other.port}")
    return other


def test_a_name_that_only_the_proxy_knows_is_fetched(proxy):
    assert fetch("http://shop.test/a?b").body == b"by proxy"
    assert proxy.paths == ["http://shop.test/robots.txt", "http://shop.test/a?b"]
    assert proxy.requests[-1].headers["Proxy-Authorization"] == "Basic bWU6c2VjcmV0"


def test_loopback_and_no_proxy_go_direct(site, proxy, monkeypatch):
    monkeypatch.setenv("no_proxy", "shop.test")
    assert fetch(site.url()).body == b"home"
    assert fetch(site.url(host="shop.test"), resolver=names(shop="127.0.0.1")).body == b"home"
    assert proxy.requests == []


def test_one_off_calls_go_the_same_way(site, proxy):
    assert network.session().get("http://shop.test/a").text == "by proxy"
    assert proxy.requests[-1].headers["Proxy-Authorization"] == "Basic bWU6c2VjcmV0"
    assert network.session().get(site.url()).text == "home"


@pytest.mark.parametrize("host", ["inside.test", "127.0.0.1"])
def test_the_guard_holds_behind_a_proxy(proxy, host):
    response = fetch(proxy.url(host=host), seeds=["http://shop.test/"], resolver=names(inside="127.0.0.1"))
    assert (response.problem, proxy.requests) == ("guarded-address", [])


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_refusal_by_the_proxy_is_named_without_the_password(proxy, scheme):
    proxy.routes["*"] = Reply(status=407)
    response = fetch(f"{scheme}://shop.test/")
    assert (response.problem, response.detail) == ("proxy", "the proxy answered 407")


@pytest.mark.parametrize("value", ["socks5://me:secret@127.0.0.1:1", "http://me:secret@127.0.0.1:port"])
def test_an_unusable_proxy_stops_the_run_rather_than_being_bypassed(monkeypatch, value):
    monkeypatch.setenv("http_proxy", value)
    with pytest.raises(InputError, match="http_proxy") as refusal:
        fetch("http://shop.test/")
    assert "secret" not in str(refusal.value)
