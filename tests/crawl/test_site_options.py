import pytest

from ontocrawl.crawl.site_options import SiteOptions
from ontocrawl.errors import InputError
from ontocrawl.settings import Render, Settings
from tests.commands import select
from tests.crawl.pages import book, crawl, fetched, page
from tests.servers import Reply, serve


def test_a_site_keeps_its_bounds_and_agent_through_runs_that_name_others(tmp_path):
    robots = {"/robots.txt": "User-agent: librarian\nDisallow: /staff", "*": page()}
    with serve({"*": page()}) as far, serve(robots) as first, serve({"*": page()}) as second:
        first.routes["/"] = page("/a", "/b", "/private/1", "/staff", far.url())
        second.routes["/"] = page("/private/1", first.url("/private/2"))
        crawl(first.url(), tmp_path, max_pages=1, exclude="/private/", same_site=True, user_agent="librarian/1")
        crawl([], tmp_path, max_pages=1)
        crawl(second.url(), tmp_path)
        assert (sorted(fetched(first)), fetched(second), far.paths) == (["/", "/a", "/b"], ["/", "/private/1"], [])
        crawl(first.url(), tmp_path)
    assert "/private/1" in first.paths
    assert "/staff" not in first.paths
    assert {seen.headers["User-Agent"] for seen in first.requests} == {"librarian/1"}
    assert "librarian" not in second.requests[-1].headers["User-Agent"]
    assert select(tmp_path, "SELECT ?seed { [] oc:seed ?seed }") == sorted([(first.url(),), (second.url(),)])


def test_a_run_restrains_the_sites_that_it_does_not_name_but_never_frees_them():
    options = SiteOptions()
    options.begin(["https://a.example/"], set(), {"delay": 5, "exclude": ["x"], "render": "auto", "max_depth": 2})
    stated = {"delay": 0, "exclude": ["y"], "max_depth": 9}
    options.begin(["https://b.example/"], {"https://a.example/"}, stated, ["a.example", "met.example"])
    settings = options.applied(Settings(delay=0, exclude=("y",), max_depth=9), options.named, ())
    found = [settings.for_site(f"{name}.example") for name in ("a", "met", "b", "new")]
    kept, fresh = (5, ("x", "y"), Render.AUTO, 2), (0, ("y",), Render.NEVER, 9)
    assert [(each.delay, each.exclude, each.render, each.max_depth) for each in found] == [kept, kept, fresh, fresh]


def test_a_secret_is_asked_for_again_and_goes_only_where_it_went_before(tmp_path):
    def guarded(text):
        return lambda seen: text if seen.headers["X-Key"] == "sesame" else Reply(status=401)

    with serve({"/": guarded(page("/emma")), "/emma": guarded(book())}) as shop, serve({"/": page()}) as other:
        crawl(shop.url(), tmp_path, max_pages=1, headers={"X-Key": "sesame", "Accept-Language": "de"})
        with pytest.raises(InputError, match="--header 'X-Key: VALUE'"):
            crawl([], tmp_path)
        assert crawl(other.url(), tmp_path).dropped == {"needs-header": 1}
        assert crawl([], tmp_path, headers={"X-Key": "sesame"}).records == 1
        assert {(seen.headers["X-Key"], seen.headers["Accept-Language"]) for seen in shop.requests} == {
            ("sesame", "de")
        }
        crawl(shop.url(), tmp_path, headers={"X-Key": ""})
        assert crawl([], tmp_path, refresh=0).kept == 2
    assert not any(seen.headers["X-Key"] for seen in other.requests)
    assert not any(b"sesame" in path.read_bytes() for path in tmp_path.glob("*.*"))


def test_ones_own_site_is_crawled_despite_its_robots_rules_and_no_other_is(tmp_path):
    shy = {"/robots.txt": "User-agent: *\nDisallow: /", "*": book()}
    with serve(shy) as mine, serve(shy) as theirs:
        mine.routes["/"] = "<meta name=robots content=nofollow>" + page("/a", "/b", theirs.url())
        crawl(mine.url(), tmp_path, max_pages=2, own_sites=f"{mine.host}:{mine.port}")
        assert crawl([], tmp_path).records == 2
    assert fetched(theirs) == []
    assert select(tmp_path, "SELECT DISTINCT ?site { [] oc:ownSite ?site }") == [(f"{mine.host}:{mine.port}",)]
