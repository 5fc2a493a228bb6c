import ontocrawl
from tests.commands import select, succeed, timeless
from tests.crawl.pages import SEARCH, book, crawl, fetched, page
from tests.servers import Reply, serve


def current(store):
    return {fact for fact in timeless(store) if "urn:ontocrawl:price:" not in fact}


def test_an_unchanged_page_is_asked_for_conditionally_and_keeps_its_facts(tmp_path):
    def tagged(seen):
        return Reply(status=304) if seen.headers["If-None-Match"] == '"1"' else Reply(book(), headers={"ETag": '"1"'})

    with serve({"/": page("/emma"), "/emma": tagged}) as site:
        crawl(site.url(), tmp_path)
        before = timeless(tmp_path)
        assert crawl([], tmp_path, refresh=3600).unchanged == 0
        summary = crawl([], tmp_path, refresh=0)
    assert (summary.unchanged, summary.pages, len(fetched(site))) == (2, 0, 4)
    assert timeless(tmp_path) == before
    assert len(select(tmp_path, "SELECT ?page { ?page oc:confirmedAt [] }")) == 2


def test_changed_pages_replace_their_facts_and_prices_keep_their_history(tmp_path):
    shop = {f"/{number}": book(f"Letters, Volume {number}") for number in range(12)}
    with serve(shop | {"/": page(*shop, "/emma", "/gone"), "/emma": book(), "/gone": book("Persuasion")}) as site:
        crawl(site.url(), tmp_path / "kept")
        site.routes |= {"/emma": book(price="7.50", form=SEARCH.replace("Author", "Writer")), "/gone": None}
        site.routes |= {"/": page(*shop, "/emma", "/gone", "/new"), "/new": book("Sanditon"), "/3": page()}
        crawl([], tmp_path / "kept", refresh=0)
        crawl(site.url(), tmp_path / "fresh")
        assert current(tmp_path / "kept") == current(tmp_path / "fresh")

        site.routes["/emma"] = book(price="12.00")
        crawl([], tmp_path / "kept", refresh=0)
        crawl(site.url(), tmp_path / "fresher")
        assert current(tmp_path / "kept") == current(tmp_path / "fresher")

    history = succeed("query", "price-history", "--store", tmp_path / "kept", "--format", "csv").splitlines()
    assert [line.split(",")[1] for line in history if line.startswith("Emma")] == ["9.99", "7.5", "12"]
    before = timeless(tmp_path / "kept")
    ontocrawl.reload(store=tmp_path / "kept")
    assert timeless(tmp_path / "kept") == before


def test_a_passing_failure_does_not_replace_a_good_page(tmp_path):
    with serve({"/": book()}) as site:
        crawl(site.url(), tmp_path)
        site.routes["/"] = Reply(status=503)
        summary = crawl([], tmp_path, refresh=0)
    assert (summary.records, summary.dropped) == (1, {"refresh-failed": 1})
