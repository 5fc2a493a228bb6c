import gzip
from itertools import count

import pytest

from tests.crawl.pages import book, crawl, fetched, page
from tests.servers import Reply, in_turn, redirect, serve

ROBOTS = {"/robots.txt": "Sitemap: /map.xml"}


@pytest.mark.parametrize(("seed", "target"), [("/shelf", "/"), ("/old", "/emma")])
def test_a_page_that_a_missing_sitemap_redirects_to_stays_a_page(tmp_path, seed, target):
    visits = count()
    routes = {"/shelf": page("/"), "/old": redirect("/emma"), "/map.xml": redirect(target)}
    with serve(ROBOTS | routes | {target: lambda seen: f"{book()}<!-- {next(visits)} -->"}) as site:
        assert crawl(site.url(seed), tmp_path).records == 1
    assert fetched(site).count(target) == 1


def test_a_sitemap_that_moved_and_was_busy_is_read_in_the_next_run(tmp_path):
    with serve(ROBOTS | {"/": page(), "/map.xml": redirect("/maps/all"), "/hidden": book()}) as site:
        site.routes["/maps/all"] = in_turn(Reply(status=503), site.url("/hidden"))
        assert crawl(site.url(), tmp_path).records == 0
        assert crawl([], tmp_path).records == 1
    assert fetched(site) == ["/", "/map.xml", "/maps/all", "/maps/all", "/hidden"]


def test_a_page_that_robots_txt_calls_a_sitemap_is_read_as_a_page(tmp_path):
    with serve({"/robots.txt": "Sitemap: /emma\nSitemap: /map.xml", "/": page("/emma"), "/emma": book()}) as site:
        site.routes["/map.xml"] = "<urlset><url><loc>mailto:a</loc></url><url><loc>/</loc></url></urlset>"
        summary = crawl(site.url(), tmp_path)
    assert (summary.pages, summary.records, summary.dropped) == (2, 1, {"sitemap-bad-url": 1})


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_sitemap_can_be_the_seed(tmp_path, pack):
    entries = b"".join(b"<url><loc>/%d</loc></url>" % number for number in range(3))
    with serve({"/robots.txt": "", "/map": Reply(pack(b"<urlset>%s</urlset>" % entries)), "*": book()}) as site:
        assert crawl(site.url("/map"), tmp_path, max_pages=1).pages == 1
        assert crawl([], tmp_path).stored == 3
    assert sorted(fetched(site)) == ["/0", "/1", "/2", "/map"]
