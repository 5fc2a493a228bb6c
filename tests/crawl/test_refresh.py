import secrets
import time

import ontocrawl
from ontocrawl.web.archive.archive import Archive
from ontocrawl.web.messages import Response
from tests.commands import select, succeed, timeless
from tests.crawl.pages import SEARCH, book, crawl, fetched, page
from tests.extraction.test_stand_ins import NOTICES, WALLS
from tests.servers import Reply, redirect, serve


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
        site.routes |= {"/": page(*shop, "/emma", "/gone", "/new"), "/new": book("Sanditon"), "/3": page("/", *shop)}
        summary = crawl([], tmp_path / "kept", refresh=0)
        assert (summary.changed, summary.unchanged, summary.gone, summary.kept) == (3, 11, 1, 0)
        crawl(site.url(), tmp_path / "fresh")
        assert current(tmp_path / "kept") == current(tmp_path / "fresh")

        site.routes["/emma"] = book(price="12.00")
        crawl([], tmp_path / "kept", refresh=0)
        crawl(site.url(), tmp_path / "fresher")
        assert current(tmp_path / "kept") == current(tmp_path / "fresher")

    history = succeed("query", "price-history", "--store", tmp_path / "kept", "--format", "csv").splitlines()
    assert [line.split(",")[1] for line in history if line.startswith("Emma")] == ["9.99", "7.5", "12"]
    assert len(history) == 4
    before = timeless(tmp_path / "kept")
    ontocrawl.reload(store=tmp_path / "kept")
    assert timeless(tmp_path / "kept") == before
    for ontology in ("java", "books"):  # The first has no prices to copy, so they must come from the archive.
        ontocrawl.reload(ontology, store=tmp_path / "kept")
    assert timeless(tmp_path / "kept") == before


def test_only_a_definite_answer_retires_a_page(tmp_path):
    faults = [*NOTICES, *WALLS, redirect("/notice"), book()[:-12], Reply(status=204)]
    faults += [Reply("No", status=status) for status in (400, 401, 403, 429, 503)]
    answers = [*faults, Reply(status=404), Reply(status=410), redirect("/0", 301)]
    shop = {f"/{number}": book() for number in range(len(answers))}
    with serve(shop | {"/notice": "<h1>Down for maintenance</h1>"}) as site:
        crawl(map(site.url, shop), tmp_path)
        site.routes |= dict(zip(shop, answers, strict=True))
        summary = crawl([], tmp_path, refresh=0)
        assert (summary.records, summary.kept, summary.gone, summary.changed) == (len(faults), len(faults), 3, 0)
        assert {"temporary-redirect": 1, "truncated": 1, "refresh-failed": 4}.items() <= summary.dropped.items()
        with ontocrawl.Store(tmp_path) as store:
            assert store.status().behind == 0
            assert "temporary-redirect" in {row["reason"] for row in store.query("changes")}
            assert [row["change"] for row in store.query("changes")] == ["gone"] * 3 + ["kept"] * len(faults)
        before = timeless(tmp_path)
        ontocrawl.reload(store=tmp_path, workers=1)
        assert timeless(tmp_path) == before

        site.routes |= dict.fromkeys(shop, book(price="5.00"))
        crawl([], tmp_path, refresh=0)
    assert len(select(tmp_path, "SELECT * { ?book book:price 5.0 }")) == len(answers) - 1


def test_a_page_that_first_came_as_a_stand_in_is_tried_again(tmp_path):
    notice = "<h1>Down for maintenance</h1><a href=/status>Status</a>"
    shop = {"/a": "<title>Just a moment...</title>", "/b": redirect("/notice"), "/c": Reply(status=403)}
    with serve(shop | {"/": page(*shop), "/notice": notice}) as site:
        assert crawl(site.url(), tmp_path).dropped == {"bot-check": 1, "maintenance": 1, "forbidden": 1}
        site.routes |= dict.fromkeys(shop, book())
        assert crawl([], tmp_path).records == 3
    assert "/status" not in site.paths


def test_a_token_is_no_change_and_only_a_new_price_leaves_a_past_one(tmp_path):
    def stamped(text):
        return lambda seen: (
            f"{text}<!-- {time.time()} --><script nonce={secrets.token_urlsafe()}>id='{secrets.token_hex()}'</script>"
            f"<input type=hidden name=csrf value='{secrets.token_urlsafe()}'><p>Request {secrets.token_hex()}"
        )

    with serve({f"/{number}": stamped(book()) for number in range(4)}) as site:
        crawl(map(site.url, list(site.routes)), tmp_path)
        site.routes["/1"] = stamped(book(price="9.98"))
        site.routes["/2"] = stamped(book().replace("9780306406157", "9780141439587"))
        summary = crawl([], tmp_path, refresh=0)
    assert (summary.unchanged, summary.changed) == (2, 2)
    assert select(tmp_path, "SELECT ?page { [] oc:formerlyOn ?page }") == [(site.url("/1"),)]


def test_a_refresh_rereads_sitemaps_and_retries_what_robots_txt_forbade(tmp_path):
    def sitemap(*paths):
        return f"<urlset>{''.join(f'<url><loc>{site.url(path)}</loc></url>' for path in paths)}</urlset>"

    with serve({"/": page("/shy"), "*": book()}) as site:
        site.routes |= {"/robots.txt": "User-agent: *\nDisallow: /shy\nSitemap: /1.xml", "/1.xml": sitemap("/old")}
        assert crawl(site.url(), tmp_path).records == 1
        site.routes |= {"/robots.txt": "Sitemap: /1.xml\nSitemap: /2.xml"}
        site.routes |= {"/1.xml": sitemap("/old", "/new"), "/2.xml": sitemap("/newer")}
        assert crawl([], tmp_path).records == 1
        summary = crawl([], tmp_path, refresh=0)
    assert (summary.records, summary.stored) == (4, 5)


def test_the_better_capture_holds_in_whatever_order_they_are_read(tmp_path):
    def capture(name, day, text, **marks):
        html = (("Content-Type", "text/html"),)
        return Response(f"https://shop.example/{name}", 200, html, text.encode(), f"2024-01-0{day}T00:00:00Z", **marks)

    worse = {
        "cut": (book(price="1"), {"truncated": True}),
        "plain": (book(price="1"), {}),
        "wall": ("<h1>Forbidden", {}),
    }
    archive = Archive(tmp_path / "store" / "archive")
    ontocrawl.ingest([], store=tmp_path / "store")
    for name, (text, marks) in worse.items():
        for step in (1, -1):
            url = f"{name}{step}"
            for each in [capture(url, 1, book(), rendered=name == "plain"), capture(url, 2, text, **marks)][::step]:
                archive.append(each)
    archive.close()
    for job in (
        lambda: ontocrawl.ingest([], store=tmp_path / "store"),
        lambda: ontocrawl.reload(store=tmp_path / "store"),
    ):
        job()
        assert select(tmp_path / "store", "SELECT ?price { [] a oc:Record ; book:price ?price }") == [("9.99",)] * 6
        assert not select(tmp_path / "store", "SELECT * { ?past a oc:PastPrice }")
