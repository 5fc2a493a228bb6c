import shutil
import subprocess
import threading
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

import ontocrawl
from ontocrawl.serve.server import serving
from tests.browser import browser  # noqa: F401
from tests.commands import start, succeed
from tests.learn import aviary
from tests.servers import serve
from tests.stores import HOSTILE, save_page, small_store

VIEWS = ["overview", "entries", "records", "ontology", "sparql"]
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def demo(demo_store):
    with ontocrawl.Store(demo_store) as store:
        store.url = store.serve(0)
        yield store


@pytest.fixture
def page(browser):  # noqa: F811
    """Any error in a script, any breach of the content policy and any request to another host fails the test."""
    page, problems = browser.new_page(), []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: "Security Policy" in message.text and problems.append(message.text))
    page.on("request", lambda request: "://127.0.0.1:" in request.url or problems.append(request.url))
    yield page
    page.close()
    assert problems == []


def go(page, url, view, **parameters):
    page.goto("about:blank")
    page.goto(f"{url}#/{view}?{urlencode(parameters)}")
    page.wait_for_selector("main[aria-busy=false]")
    assert page.locator(".failure").all_inner_texts() == []


def type_query(page, text):
    page.get_by_label("SPARQL query").fill(text)
    page.keyboard.press("Control+Enter")


def test_each_view_fits_a_phone_and_opens_its_query_in_the_editor(page, demo):
    page.set_viewport_size({"width": 360, "height": 740})
    for view in VIEWS:
        go(page, demo.url, view)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        if view != "sparql":
            page.locator("a.source").first.click()
        expect(page.locator(".results tbody tr").first).to_be_visible()


def test_the_overview_agrees_with_the_store(page, demo):
    go(page, demo.url, "overview")
    status = demo.status()
    counts = [status.pages, status.relevant, status.entries, status.records]
    expect(page.locator(".tile b")).to_have_text([f"{count:,}" for count in counts])
    assert page.locator(".curve svg").get_attribute("aria-label").endswith(f" {status.pages} pages were relevant")
    expect(page.get_by_role("cell", name="robots", exact=True)).to_be_visible()


def test_entries_are_filtered_by_concept_and_say_why(page, demo):
    go(page, demo.url, "entries")
    entries = list(demo.entries())
    expect(page.locator(".form")).to_have_count(len(entries))
    page.locator(".filters").get_by_text("publisher").click()
    matching = [entry for entry in entries if any("publisher" in field["concepts"] for field in entry["fields"])]
    expect(page.locator(".form")).to_have_count(len(matching))
    expect(page.locator(".form", has_text="Verlag")).to_contain_text("search in button")
    go(page, demo.url, "entries", all=1)
    expect(page.locator(".form", has_text="Not a search form").first).to_be_visible()


def test_records_are_sorted_paged_searched_and_traced(page, demo):
    go(page, demo.url, "records")
    for direction, pick in (("ascending", min), ("descending", max)):
        page.locator("th").get_by_role("link", name="price").click()
        expect(page.locator(f"th[aria-sort={direction}]")).to_have_text("price")
        price = pick(record["price"] for record in demo.records() if record["price"])
        expect(page.locator(".record").first).to_contain_text(f"{price:.2f}")
    page.get_by_role("link", name="Next").click()
    expect(page.locator(".pager")).to_contain_text("26 to 50")
    page.get_by_label("Search records").fill("AND PREJ")
    page.keyboard.press("Enter")
    found = [record for record in demo.records() if record["title"] == "Pride and Prejudice"]
    expect(page.locator(".opener")).to_have_text(["Pride and Prejudice"] * len(found))
    page.locator(".record", has_text="GBP").filter(has_text="978").first.click()
    expect(page.locator(".evidence")).to_contain_text("£6.50")
    expect(page.locator(".evidence .card", has_text="Prices across shops")).to_contain_text("7.99 USD")


def test_the_ontology_is_a_tree_with_hits_and_proposals(page, tmp_path):
    aviary.save(tmp_path)
    ontocrawl.ingest(tmp_path / "pages", ontology=tmp_path / "birds.ttl", store=tmp_path / "birds", workers=1)
    succeed("learn", "--store", tmp_path / "birds")
    with ontocrawl.Store(tmp_path / "birds") as store:
        go(page, url := store.serve(0), "ontology")
        seabird = page.locator("details", has=page.get_by_text("Bird", exact=True)).locator("div.concept").last
        assert seabird.inner_text().split() == ["Seabird", "0.85", "0", "12"]
        best = store.query("proposals")[0]
        expect(page.locator("tbody tr").first).to_contain_text(best["evidence"])
        for view in ("entries", "records"):
            go(page, url, view)
            expect(page.locator(".empty")).to_be_visible()


def test_the_page_follows_a_crawl_that_is_going_on(page, tmp_path):
    seen = threading.Event()
    routes = {"/": "<a href=/slow>books</a>", "/slow": lambda request: seen.wait(60) and "<p>At last"}
    options = ("--serve", "--port", 0, "--store", tmp_path / "s", "--delay", 0, "--timeout", 90)
    with serve(routes) as site, start("run", site.url(), *options, stdin=subprocess.DEVNULL) as crawl:
        try:
            page.goto(crawl.stderr.readline().split()[-1])
            expect(page.locator(".tile b").first).to_have_text("1")
            expect(page.get_by_role("status")).to_contain_text("live")
        finally:
            seen.set()
        assert crawl.wait() == 0


def test_the_editor_completes_runs_describes_and_downloads(page, demo):
    go(page, demo.url, "sparql")
    page.get_by_label("SPARQL query").fill("")
    page.keyboard.type("DESCRIBE oc:DeepW")
    page.get_by_role("option", name="oc:DeepWebEntry").click()
    page.get_by_role("button", name="Run").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="TTL").click()
    assert "oc:DeepWebEntry" in download.value.path().read_text()
    page.get_by_role("link", name="oc:DeepWebEntry").first.click()
    expect(page.locator(".card", has_text="What points here")).to_contain_text("urn:ontocrawl:form:")
    page.go_back()
    expect(page.get_by_label("SPARQL query")).to_have_text("DESCRIBE oc:DeepWebEntry")
    type_query(page, "SELECT * { ?s nope:x ?o }")
    expect(page.get_by_role("alert")).to_contain_text("nope: is not declared")
    type_query(page, "SELECT * { ?a ?b ?c . ?d ?e ?f }")
    expect(page.locator(".results h2")).to_have_text("The first 500 rows")


def test_a_query_in_a_link_waits_to_be_run(page, demo):
    go(page, demo.url, "sparql", query="ASK {}")
    expect(page.locator(".results")).to_contain_text("Press Run")


def test_crawled_text_stays_text_and_the_overview_follows_the_store(page, tmp_path, tmp_path_factory):
    folder = shutil.copytree(small_store(tmp_path_factory), tmp_path / "s", ignore=shutil.ignore_patterns("snapshots"))
    with serving(folder, 0) as url:
        go(page, url, "describe", iri="http://shop.test/Sanditon")
        assert page.locator("h1").text_content() == HOSTILE
        assert page.locator("main img").count() == 0
        go(page, url, "sparql")
        type_query(page, "SELECT ?x { VALUES ?x { <javascript:alert(1)> <data:,x> <https://shop.test/> } }")
        expect(page.locator(".results h2")).to_have_text("3 rows")
        links = page.locator(".results a").evaluate_all("links => links.map(link => link.getAttribute('href'))")
        assert [link for link in links if not link.startswith("#/")] == ["https://shop.test/"]
        go(page, url, "overview")
        expect(page.locator(".tile b").first).to_have_text("3")
        succeed("ingest", save_page(tmp_path, "Lady-Susan"), "--store", folder)
        expect(page.locator(".tile b").first).to_have_text("4")
    expect(page.get_by_role("status")).to_have_text("server stopped")
