"""The order of the queue, and the sharing between sites."""

import random
import time
from collections import Counter
from copy import deepcopy
from functools import cache

import pytest

from ontocrawl.errors import OntologyError
from ontocrawl.frontier.frontier import Frontier
from ontocrawl.frontier.scope import Scope
from ontocrawl.ontology.load import load_domain
from ontocrawl.settings import Goal, Settings, Strategy
from ontocrawl.web import urls
from tests.frontier.crawling import BOOKISH, DULL, A, Crawl, hash_of, links


@pytest.mark.parametrize(
    ("worse", "better"),
    [
        (links(x="Plumbing"), links(y="Paperbacks")),
        (links(x="Plumbing"), links(y="Thesaurus")),
        (links(x="Plumbing"), links(y="Printing")),
        (links("x"), links("y/cookbooks")),
        (links("x"), "<p>Our novels and biographies: <a href=y>more</a>"),
        (links(x="Privacy policy"), links("y")),
        (links(x="Last"), links(y="Next page »")),
        (links("x"), "<link rel=next href=y>"),
    ],
    ids=["concept", "kind of a concept", "definition", "url", "nearby text", "chore", "pager", "rel=next"],
)
def test_each_signal_puts_the_better_link_first(worse, better):
    assert Crawl({"": worse + better}).order()[1].startswith("y")


def test_equal_links_keep_the_order_of_the_page():
    assert Crawl({"": links("3", "1", "2")}).order() == ["", "3", "1", "2"]


def test_the_evidence_of_all_linking_pages_is_pooled():
    web = {"": BOOKISH + links("x", "y"), "b": BOOKISH + links("y"), "c": DULL + links("x")}
    assert Crawl(web, [A, A + "b", A + "c"]).order()[3:] == ["y", "x"]


def test_crosses_any_number_of_dull_pages():
    web = {str(n or ""): DULL + links(str(n + 1)) for n in range(30)}
    assert Crawl(web).order()[-1] == "30"


def test_learns_which_shape_of_url_pays():
    targets = [f"{folder}/{n}" for n in range(20) for folder in ("news", "item")]
    order = Crawl(lambda url: BOOKISH if "item" in url else DULL + links(*targets) * (url == A)).order(21)
    assert sum("item" in url for url in order) >= 18


def test_learns_which_words_pay_and_rescores_what_is_queued():
    anchors = {f"{word[0]}{n}": f"{word} {n}" for n in range(10) for word in ("Quorp", "Zindle")}
    order = Crawl(lambda url: BOOKISH if "/Z" in url else DULL + links(**anchors) * (url == A)).order(12)
    assert sum(url.startswith("Z") for url in order) == 10


@pytest.mark.parametrize("goal", [Goal.PAGES, Goal.ENTRIES])
@pytest.mark.parametrize("anchor", ["Advanced search", "Erweiterte Suche", "詳細検索"])
def test_the_way_to_a_search_form_comes_before_the_topic(goal, anchor):
    page = "<meta charset=utf-8>" + BOOKISH + links(x="Novels", y=anchor)
    assert Crawl({"": page}, goal=goal).order()[1] == "y"


@pytest.mark.parametrize(("goal", "first"), [(Goal.PAGES, "y"), (Goal.ENTRIES, "x")])
def test_only_a_hunt_for_entries_leaves_the_pager_for_later(goal, first):
    assert Crawl({"": BOOKISH + links(x="Last", y="Next")}, goal=goal).order()[1] == first


def endless(url):
    return (BOOKISH if "good" in url else DULL) + links(*(f"/{hash_of(url)[-40:-20]}{url[-3:]}{n}" for n in range(4)))


@pytest.mark.parametrize("strategy", Strategy)
def test_equally_good_sites_share_the_budget(strategy):
    order = Crawl(endless, [f"http://good{n}.test/" for n in range(3)], strategy=strategy).order(45)
    assert min(Counter(map(urls.site, order)).values()) >= 12


def test_idle_dull_hosts_do_not_eat_the_budget_while_a_good_host_waits():
    waits = {}
    seeds = ["http://good.test/", *(f"http://dull{n}.test/" for n in range(10))]
    crawl = Crawl(endless, seeds, lambda url: waits.get(urls.host(url), 0.0), max_pages=60)
    crawl.order(len(seeds))
    waits["good.test"] = 1.0
    assert len(crawl.order()) == 3  # The spare share.
    assert 0 < crawl.frontier.idle_for() <= 1


def test_hosts_that_pay_as_well_do_not_wait_for_one_that_only_looks_better():
    def web(url):
        return DULL + links("/shelf") if url.endswith("/") and url != seeds[0] else endless(url)

    seeds, waits = [f"http://good{n}.test/" for n in range(11)], {}
    crawl = Crawl(web, seeds, lambda url: waits.get(urls.host(url), 0.0), max_pages=60)
    crawl.order(len(seeds))
    waits["good0.test"] = 1.0
    while asked := crawl.order(1):
        waits[urls.host(asked[0])] = 1.0
    assert len(waits) == len(seeds)


def test_a_large_good_site_does_not_wait_for_a_new_one():
    waits = {}
    crawl = Crawl(endless, ["http://good.test/"], lambda url: waits.get(urls.host(url), 0.0), max_pages=1)
    crawl.order(150)
    crawl.frontier.insist("http://new.test/")
    waits["new.test"] = 1.0
    assert len(crawl.order(5)) == 5


@pytest.mark.parametrize("strategy", Strategy)
@pytest.mark.parametrize("seed", range(4))
def test_a_snapshot_gives_the_same_queue(strategy, seed):
    chance = random.Random(seed)
    targets = [f"{A}{n}" for n in range(60)] + [f"http://b.test/{n}" for n in range(20)] + ["x.png", "y.png"]
    web = cache(lambda url: chance.choice([BOOKISH, DULL]) + links(*chance.sample(targets, 5)))
    live, copy = (Crawl(web, seeds, strategy=strategy, max_depth=4) for seeds in ([A], []))
    live.order(chance.randint(1, 20))
    under_way = live.frontier.pop()
    copy.frontier.restore(deepcopy(live.frontier.snapshot()))
    for known in (Frontier.depth, Frontier.is_done):
        assert [known(copy.frontier, url) for url in targets] == [known(live.frontier, url) for url in targets]
    live.finish(under_way)
    assert sorted(copy.order(200)) == sorted([under_way.url.removeprefix(A), *live.order(200)])


def test_a_host_on_a_long_pause_keeps_nobody_waiting():
    waits = {}
    crawl = Crawl(endless, ["http://good.test/", "http://dull.test/"], lambda url: waits.get(urls.host(url), 0.0))
    crawl.order(2)
    waits["good.test"] = 60.0
    assert {urls.host(url) for url in crawl.order(70)} == {"dull.test"}
    assert len(crawl.order(5)) == 5


def test_a_host_gets_its_turn_when_its_delay_is_over():
    waits = [0.0, 0.0, 0.01]
    crawl = Crawl({}, wait=lambda url: waits.pop() if waits else 0.0)
    assert crawl.order() == []
    time.sleep(crawl.frontier.idle_for())
    assert crawl.order() == [""]


def test_sites_on_one_host_share_its_slots():
    crawl = Crawl({}, [f"http://a.test:{port}/" for port in (81, 82, 83)], per_host=2)
    first, second = crawl.frontier.pop(), crawl.frontier.pop()
    assert second
    assert not crawl.frontier.pop()
    crawl.finish(first)
    assert crawl.frontier.pop()


def test_breadth_first_ignores_what_links_say():
    web = {"": links(x="Plumbing", y="Novels"), "x": links("x1"), "y": BOOKISH + links(y1="Novels")}
    assert Crawl(web, strategy=Strategy.BREADTH_FIRST).order() == ["", "x", "y", "x1", "y1"]


def test_a_shorter_way_to_a_fetched_page_brings_its_links_within_the_depth():
    web = {
        "": BOOKISH + links(long="Novels", short="Privacy policy"),
        "long": BOOKISH + links(longer="Novels"),
        "longer": BOOKISH + links(goal="Novels"),
        "short": links("goal"),
        "goal": links("beyond"),
        "beyond": links("too-far"),
    }
    assert Crawl(web, max_depth=3).order() == ["", "long", "longer", "goal", "short", "beyond"]


@pytest.mark.parametrize("strategy", Strategy)
def test_a_limit_for_each_site_is_kept_and_counted(strategy):
    crawl = Crawl(endless, ["http://good.test/", "http://dull.test/"], max_pages_per_site=3, strategy=strategy)
    assert Counter(map(urls.site, crawl.order())) == {"good.test": 3, "dull.test": 3}
    assert (len(crawl.frontier), crawl.dropped["site-limit"] > 0) == (0, True)


def test_what_is_dropped_is_counted():
    crawl = Crawl({"": "<a href='http://[x'>a</a><a href=b rel=nofollow>b</a><a href=c.png>c</a><a href=c.png>d</a>"})
    assert crawl.order() == [""]
    assert crawl.dropped == {"malformed-link": 1, "nofollow": 1, "not-a-page": 1}
    assert crawl.frontier.take_drops() == {A + "b": "nofollow", A + "c.png": "not-a-page"}


def test_a_url_is_dropped_only_if_no_link_speaks_for_it():
    offers = "<a href=emma>Buy now</a><a href=emma>Emma</a><a href=x>Add to cart</a><a href=x><img src=cart.png></a>"
    crawl = Crawl({"": offers + "<a href=b rel=nofollow>b</a>", "emma": links("b")})
    assert crawl.order() == ["", "emma", "b"]
    assert (+crawl.dropped, crawl.frontier.take_drops()) == ({"acting-link": 1}, {A + "x": "acting-link"})


def test_a_missing_weight_is_named(tmp_path):
    (tmp_path / "weights").mkdir()
    (tmp_path / "weights" / "links.ttl").write_text("<urn:a> <urn:b> 1 .")
    (tmp_path / "birds.ttl").write_text("<http://example.org/b#Bird> a <http://www.w3.org/2002/07/owl#Class> .")
    domain = load_domain(tmp_path / "birds.ttl")
    with pytest.raises(OntologyError, match='"concepts"'):
        Frontier(domain, Settings(), Scope(domain, Settings(), []), Counter(), lambda url: 0.0)
