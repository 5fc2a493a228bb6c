import signal
import threading
import time

import pytest

from ontocrawl.errors import CrawlError
from tests.commands import fail, select, start, succeed, timeless
from tests.crawl.pages import BOOKISH, book, crawl, fetched, page
from tests.servers import Reply, in_turn, redirect, serve


def tree(size):
    return {f"/{n}": page(*(f"/{child}" for child in (2 * n + 1, 2 * n + 2) if child < size)) for n in range(size)}


def test_a_run_says_what_it_found_why_it_stopped_and_what_to_try(tmp_path):
    with serve({"/": page("/emma"), "/emma": book()}) as site:
        output = succeed("run", site.url(), "--delay", 0, cwd=tmp_path)
    assert "Stopped: nothing is left to fetch." in output
    assert "ontocrawl export items --format table\n" in output
    assert "Jane Austen" in succeed("query", "records", cwd=tmp_path)
    provenance = "SELECT ?page ?run { ?page oc:hasRecord [] ; prov:generatedAtTime [] ; prov:wasGeneratedBy ?run }"
    assert select(tmp_path / "ontocrawl-store", provenance) == [(site.url("/emma"), "urn:ontocrawl:run:1")]


def test_the_best_link_is_fetched_first(tmp_path):
    links = [("/a", "weather"), ("/b", "drains"), ("/c", "novels and books by author"), ("/d", "minutes")]
    with serve({"/": page(*links), "*": page()}) as site:
        crawl(site.url(), tmp_path)
    assert fetched(site)[:2] == ["/", "/c"]


def test_breadth_first_goes_level_by_level(tmp_path):
    with serve(tree(15)) as site:
        crawl(site.url("/0"), tmp_path, strategy="breadth-first")
    assert fetched(site) == [f"/{number}" for number in range(15)]


def test_the_same_crawl_fetches_the_same_pages(tmp_path):
    with serve(tree(63)) as site:
        for name in "ab":
            crawl(site.url("/0"), tmp_path / name, max_pages=20)
    assert fetched(site)[:20] == fetched(site)[20:]


def test_the_budget_counts_this_calls_pages_and_the_next_call_continues(tmp_path):
    with serve(tree(15) | {"/": redirect("/0")}) as site:
        first = crawl(site.url(), tmp_path / "parts", max_pages=6)
        second = crawl([], tmp_path / "parts")
        assert sorted(fetched(site)) == sorted(["/", *tree(15)])
        crawl(site.url(), tmp_path / "whole")
    assert (first.pages, first.stopped, second.pages) == (6, "the budget of 6 pages is spent", 9)
    assert timeless(tmp_path / "parts") == timeless(tmp_path / "whole")


@pytest.mark.parametrize(("depth", "pages"), [(0, 1), (2, 7)])
def test_depth_is_counted_from_the_seeds(tmp_path, depth, pages):
    with serve(tree(31)) as site:
        assert crawl(site.url("/0"), tmp_path, max_depth=depth).pages == pages


def test_a_run_without_seeds_keeps_the_last_runs_bounds(tmp_path):
    with serve({"*": page()}) as other, serve({"/": page("/a", "/private", other.url()), "*": page()}) as site:
        crawl(site.url(), tmp_path, max_pages=1, same_site=True, exclude="private")
        crawl([], tmp_path)
    assert (fetched(site), other.paths) == (["/", "/a"], [])


def test_a_large_site_leaves_room_for_a_small_one(tmp_path):
    large = {"/": page(*(f"/{n}" for n in range(200)), text=BOOKISH), "*": lambda seen: page(text=BOOKISH + seen.path)}
    small = {"/": page(*(f"/{n}" for n in range(5)), text=BOOKISH), "*": lambda seen: page(text=seen.path + BOOKISH)}
    with serve(large) as first, serve(small) as second:
        crawl([first.url(), second.url()], tmp_path, max_pages=30)
    assert len(fetched(second)) == 6


def test_traps_and_acting_links_are_left_alone_and_counted(tmp_path):
    def calendar(seen):
        return page(f"/events?month={int(seen.query['month']) + 1}")

    links = ["/logout", ("/x?id=1", "Add to cart"), "/events?month=1", "/deep/", "/cover.jpg", "http://[bad"]
    links += ["/a?utm_source=mail", f"/a?PHPSESSID={'1f' * 16}"]
    with serve({"/": page(*links), "/events": calendar, "/a": page(), "*": page("deep/")}) as site:
        summary = crawl(site.url(), tmp_path)
    assert summary.stopped == "nothing is left to fetch"
    assert {"acting-link": 2, "calendar": 1, "growing-url": 1, "not-a-page": 1}.items() <= summary.dropped.items()
    assert any("malformed" in reason for reason in summary.dropped)
    assert [path for path in fetched(site) if not path.startswith(("/events", "/deep"))] == ["/", "/a"]


def test_seeds_bypass_the_filters(tmp_path):
    paths = ["/logout", "/a?utm_source=x", "/x/loop/loop/loop/loop/loop"]
    with serve({"*": page()}) as site:
        crawl(map(site.url, paths), tmp_path)
    assert fetched(site) == paths


def test_nofollow_stops_links_while_noindex_is_only_noted(tmp_path):
    routes = {
        "/meta": "<meta name=ROBOTS content='NOFOLLOW'>" + page("/never"),
        "/header": Reply(page("/never"), headers={"X-Robots-Tag": "nofollow"}),
        "/other": Reply(page("/followed"), headers={"X-Robots-Tag": "otherbot: noindex, nofollow"}),
        "/noindex": Reply(book(), headers={"X-Robots-Tag": "noindex, noarchive"}),
    }
    with serve(routes) as site:
        crawl(map(site.url, routes), tmp_path)
        crawl([], tmp_path)
    assert sorted(fetched(site)) == sorted([*routes, "/followed"])
    assert select(tmp_path, "SELECT ?rule { ?page oc:hasRecord [] ; oc:robots ?rule }") == [
        ("noarchive",),
        ("noindex",),
    ]


def test_redirects_end_after_ten_but_may_come_back_with_a_cookie(tmp_path):
    routes = {
        "/": page("/loop", "/far?n=0", "/shy"),
        "/loop": redirect("/loop"),
        "/far": lambda seen: redirect(f"/far?n={int(seen.query['n']) + 1}"),
        "/shy": lambda seen: book() if seen.headers["Cookie"] else redirect("/cookie"),
        "/cookie": Reply(status=302, headers={"Location": "/shy", "Set-Cookie": "seen=secret-value"}),
    }
    with serve(routes) as site:
        summary = crawl(site.url(), tmp_path)
    assert (summary.dropped["too-many-redirects"], summary.records) == (2, 1)
    assert site.paths.count("/loop") == sum(path.startswith("/far") for path in site.paths) == 11
    assert select(tmp_path, "SELECT ?page { ?page a oc:Page }") == [(site.url(),), (site.url("/shy"),)]


def test_sitemaps_are_read_free_of_charge(tmp_path):
    with serve({"/": page(), "/hidden": book(), "/robots.txt": "Sitemap: /index.xml"}) as site:
        site.routes["/index.xml"] = f"<sitemapindex><sitemap><loc>{site.url('/1.xml')}</loc></sitemap></sitemapindex>"
        site.routes["/1.xml"] = f"<urlset><url><loc>{site.url('/hidden')}</loc></url></urlset>"
        crawl(site.url(), tmp_path, max_pages=1)
        summary = crawl([], tmp_path, max_pages=1)
    assert fetched(site) == ["/", "/index.xml", "/1.xml", "/hidden"]
    assert (summary.stored, summary.records) == (2, 1)


def test_pages_too_deep_or_too_large_are_recorded_and_the_crawl_goes_on(tmp_path):
    routes = {
        "/deep": "<div>" * 100_000,
        "/tags": "<br>" * 400_000,
        "/bytes": "x" * 11 * 2**20,
        "/links": "".join(f"<a href=/{n}>x</a>" for n in range(100_000)),
        "/fields": "<form>" + "".join(f"Title <input name=f{n}>" for n in range(10_000)),
        "/emma": book(),
    }
    with serve(routes) as site:
        summary = crawl(map(site.url, routes), tmp_path, max_depth=0)
    assert {"too-deep": 1, "too-many-tags": 1, "too-large": 1}.items() <= summary.dropped.items()
    assert "analysis-failed" not in summary.dropped
    assert (summary.pages, summary.records) == (5, 1)


def test_a_run_fails_if_no_seed_answers_and_a_later_one_tries_again(tmp_path):
    with serve({"/robots.txt": in_turn(Reply(status=503), None), "/": in_turn(None, book())}) as site:
        with pytest.raises(CrawlError, match=r"No seed could be fetched.*robots\.txt"):
            crawl(site.url(), tmp_path)
        with pytest.raises(CrawlError, match="HTTP 404"):
            crawl(site.url(), tmp_path)
        assert crawl(site.url(), tmp_path).records == 1


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ([], "Give a URL"),
        (["ftp://127.0.0.1/"], "not an http or https URL"),
        (["http://me:secret@127.0.0.1/"], "may not hold a password"),
        (["--seeds", "missing.txt"], "Cannot read the seeds file"),
        (["http://127.0.0.1:9/", "--ontology", "cooking"], "books"),
        (["http://127.0.0.1:9/", "--include", "("], "not a regular expression"),
        (["http://127.0.0.1:9/", "--delay", "-1"], "delay must be 0 or more"),
        (["http://127.0.0.1:9/", "--refresh", "soon"], "an age such as"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_nothing_behind(tmp_path, arguments, complaint):
    assert complaint in fail("run", *arguments, cwd=tmp_path)
    assert not any(tmp_path.iterdir())


def test_a_folder_that_is_not_a_store_is_never_touched(tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    for store in (tmp_path, tmp_path / "thesis.txt", tmp_path / "thesis.txt" / "below"):
        assert str(store) in fail("run", "http://127.0.0.1:9/", "--store", store)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("thesis.txt", "mine")]


def test_the_demo_stays_out_of_a_real_store(tmp_path):
    with serve({"/": page()}) as site:
        crawl(site.url(), tmp_path)
    assert "real crawl" in fail("run", "--demo", "--store", tmp_path)


@pytest.mark.parametrize("signals", [[signal.SIGINT], [signal.SIGINT, signal.SIGINT], [signal.SIGKILL]])
def test_after_an_interruption_only_the_request_in_flight_is_repeated(tmp_path, signals):
    reached, released = threading.Event(), threading.Event()

    def slow(seen):
        reached.set()
        released.wait(30)
        return tree(31)["/9"]

    with serve(tree(31) | {"/9": slow}) as site:
        command = ["run", site.url("/0"), "--delay", 0, "--store", tmp_path / "cut"]
        with start(*command) as process:
            assert reached.wait(30)
            for number in signals:
                process.send_signal(number)
                time.sleep(0.02)
            output, errors = process.communicate()
        released.set()
        assert process.returncode != 0
        assert "Traceback" not in errors
        assert signals != [signal.SIGINT] or "Stopped: interrupted." in output
        succeed(*command)
        assert sorted(fetched(site)) == sorted([*tree(31), "/9"])
        crawl(site.url("/0"), tmp_path / "whole")
    assert timeless(tmp_path / "cut") == timeless(tmp_path / "whole")
