"""The web page while its store changes and its server comes and goes."""

import re
import shutil
import subprocess
import threading
from urllib.parse import urlsplit

from playwright.sync_api import expect

from ontocrawl.serve.server import serving
from tests.commands import start, succeed
from tests.serve.browsing import go, tab, type_query
from tests.servers import serve
from tests.stores import BOOK, HOSTILE, save_page, small_store

BARGAINS = """@prefix : <urn:shop#> . @prefix book: <https://w3id.org/ontocrawl/books#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
<urn:shop> a owl:Ontology ; owl:imports <https://w3id.org/ontocrawl/books> .
:Bargain a owl:Class ; owl:equivalentClass [ a owl:Class ; owl:intersectionOf ( book:Book
    [ a owl:Restriction ; owl:onProperty book:price ; owl:someValuesFrom [
      a <http://www.w3.org/2000/01/rdf-schema#Datatype> ;
      owl:onDatatype xsd:decimal ; owl:withRestrictions ( [ xsd:maxExclusive 10 ] ) ] ] ) ] ."""


def test_the_page_follows_a_crawl_to_its_end(page, tmp_path):
    seen = threading.Event()
    home = (
        BOOK.format(name="Emma", title="Emma").replace("canonical", "help")
        + "<a href=/slow>books</a> <a href=/last>novels</a>"
    )
    routes = {
        "/": home,
        "/slow": lambda request: seen.wait(90) and "<p>At last",
        "/last": lambda request: seen.wait(90) and "<p>Done",
    }
    options = (
        "--serve",
        "--port",
        0,
        "--store",
        tmp_path / "s",
        "--delay",
        0,
        "--timeout",
        120,
        "--same-site",
        "--workers",
        1,
    )
    with serve(routes) as site, start("run", site.url(), *options, stdin=subprocess.DEVNULL) as crawl:
        try:
            page.goto(crawl.stderr.readline().split()[-1] + "#/items")
            expect(page.locator("a.name")).to_have_text("Emma")
            tab(page, "Overview")
            expect(page.locator(".crawl")).to_contain_text(re.compile(r"is going on\. [12] page.* queued"))
        finally:
            seen.set()
        assert crawl.wait() == 0
    expect(page.get_by_role("status")).to_contain_text("server stopped")
    expect(page.locator(".tile b").first).to_have_text("3")
    expect(page.locator(".crawl")).to_contain_text("The crawl finished")


def test_every_view_follows_the_store_and_crawled_text_stays_text(page, tmp_path, tmp_path_factory):
    folder = tmp_path / "store"
    with serving(folder, 0) as url:
        page.goto(url)
        expect(page.locator("main")).to_contain_text("Waiting for the crawl")
        made = shutil.copytree(
            small_store(tmp_path_factory), tmp_path / "s", ignore=shutil.ignore_patterns("snapshots")
        )
        made.rename(folder)
        expect(page.locator(".total")).to_have_text("3 items")
        go(page, url, "page", url="http://shop.test/Sanditon")
        assert page.locator("h1").text_content() == HOSTILE
        assert page.locator("main img").count() == 0
        tab(page, "SPARQL")
        type_query(page, "SELECT ?x { VALUES ?x { <javascript:alert(1)> <data:,x> <https://shop.test/> } }")
        expect(page.locator(".results h2")).to_have_text("3 rows")
        links = page.locator(".results a").evaluate_all("links => links.map(link => link.getAttribute('href'))")
        assert [link for link in links if not link.startswith("#/")] == ["https://shop.test/"]
        page.keyboard.type(" oc:Pag")
        expect(page.get_by_role("option").first).to_be_visible()

        tab(page, "Ontology")
        (tmp_path / "shop.ttl").write_text(BARGAINS)
        succeed("ingest", save_page(tmp_path, "Lady-Susan"), "--ontology", tmp_path / "shop.ttl", "--store", folder)
        bargain = page.locator("details", has=page.get_by_text("Book", exact=True)).locator(
            "div.concept", has_text="Bargain"
        )
        expect(bargain.locator(".members")).to_have_text("4")
        expect(bargain).to_contain_text("Book and (price some decimal[< 10])")
        tab(page, "SPARQL")
        type_query(page, "ASK {} #")
        # As when the page last asked for the state while the store was still being written.
        page.evaluate("import('/static/store.js').then(({ state }) => void delete state.prefixes[''])")
        page.keyboard.type(" :Bar")
        expect(page.get_by_role("option")).to_have_text([":Bargain"])

    page.get_by_role("link", name="Pages", exact=True).click()
    expect(page.get_by_role("alert")).to_contain_text("The server does not answer")
    with serving(folder, urlsplit(url).port):
        expect(page.locator(".total")).to_have_text("4 pages")
