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
