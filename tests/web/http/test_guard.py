"""Only loopback servers are ever fetched. Other addresses are put to the guard alone, which connects to nothing."""

import asyncio

import pytest

from ontocrawl.web.http.guard import Guard, range_of
from ontocrawl.web.problems import FetchError
from tests.web.fetching import fetch, names

PUBLIC = "93.184.215.14"


def verdicts(seeds, resolver, *hosts):
    async def verdict(guard, host):
        try:
            return await guard.addresses(host)
        except FetchError as error:
            return error.problem

    async def main():
        guard = Guard(seeds, resolver)
        return [await verdict(guard, host) for host in hosts]

    return asyncio.run(main())


@pytest.mark.parametrize(
    ("kind", "addresses"),
    [
        ("loopback", "127.0.0.1 127.9.9.9 0.0.0.0 ::1 :: ::ffff:7f00:1 64:ff9b::7f00:1 2002:7f00:1::"),
        ("link-local", "169.254.1.1 fe80::1 fe80::1%eth0 ::ffff:169.254.1.1"),
        ("private", "10.0.0.1 172.16.0.1 192.168.0.1 100.64.0.1 224.0.0.1 255.255.255.255 fd00::1 fec0::1 ::a00:1"),
        ("public", f"{PUBLIC} ::ffff:{PUBLIC} 64:ff9b::{PUBLIC} 2606:2800::1"),
        (None, "localhost 127.0.0.1.test"),
    ],
)
def test_ranges(kind, addresses):
    assert {range_of(address) for address in addresses.split()} == {kind}


@pytest.mark.parametrize("host", ["127.0.0.1", "inside.test", "[::ffff:7f00:1]", "2130706433", "127.1"])
def test_a_public_seed_never_leads_to_loopback(site, host):
    resolver = names(seed=PUBLIC, inside="127.0.0.1")
    response = fetch(site.url(host=host), seeds=["http://seed.test/"], resolver=resolver)
    assert response.problem == ("bad-url" if host in ("2130706433", "127.1") else "guarded-address")
    assert site.requests == []


def test_a_seed_on_loopback_opens_loopback_even_before_it_is_fetched(site):
    assert fetch(site.url(), seeds=["http://gone.test/", "http://a.test/"], resolver=names(a="127.0.0.1")).status == 200


def test_a_seed_opens_its_own_kind_of_range_only():
    found = verdicts(["10.0.0.1"], names(), "192.168.0.1", "127.0.0.1", "169.254.1.1", PUBLIC)
    assert found == [["192.168.0.1"], "guarded-address", "guarded-address", [PUBLIC]]


def test_a_public_seed_cannot_open_a_range_with_an_extra_record():
    found = verdicts(["seed.test"], names(seed=["127.0.0.1", PUBLIC]), "seed.test", "127.0.0.1")
    assert found == [[PUBLIC], "guarded-address"]


def test_a_public_seed_cannot_open_a_range_by_changing_its_record():
    answers = iter([PUBLIC, "127.0.0.1"])

    async def rebinding(host):
        return [next(answers)]

    assert verdicts(["seed.test"], rebinding, "seed.test", "seed.test") == [[PUBLIC], "guarded-address"]


def test_seeds_are_not_looked_up_until_a_refusal_depends_on_them():
    resolver = names(a=PUBLIC, b=PUBLIC)
    verdicts(["a.test", "b.test"], resolver, "a.test")
    assert resolver.asked == ["a.test"]
