"""Reading the demo's store in the web page, in Chromium and in Firefox."""

import csv
import io

import pytest
from playwright.sync_api import expect

from tests.serve.browsing import downloaded, go, settle, tab, type_query

pytestmark = pytest.mark.parametrize("browser", ["chromium", "firefox"], indirect=True)

RUNS_OFF = """() => [document.documentElement, ...document.querySelectorAll(".scroll:not(article *)")]
    .filter((each) => each.scrollWidth > each.clientWidth + 1).map((each) => each.textContent.slice(0, 40))"""


def test_each_view_fits_a_phone(page, demo):
    page.set_viewport_size({"width": 360, "height": 740})
    go(page, demo.url, "")
    expect(page.locator("h1")).to_have_text("Items")
    for name in ("Overview", "Entries", "Ontology", "SPARQL", "Items", "Pages"):
        tab(page, name)
        expect(page.locator("main :is(tbody tr, .hits li, .tree)").first).to_be_visible()
        assert page.evaluate(RUNS_OFF) == [], name
        if name in ("Items", "Pages"):
            page.locator("a.name").first.click()
            page.locator(".why summary").first.click()
            expect(page.locator(".explanation table").first).to_be_visible()
            assert page.evaluate(RUNS_OFF) == [], name


def test_items_keep_the_search_the_focus_and_the_place(page, demo, downloads):
    go(page, demo.url, "items")
    total = len(list(demo.items()))
    page.get_by_role("link", name="Last").press("Enter")
    expect(page.locator(".pager")).to_contain_text(f"to {total} of {total}")
    expect(page.locator(":focus")).to_have_text("Last")
    page.go_back()
    expect(page.locator(".pager")).to_contain_text("1 to 25")
    page.locator("a.name").nth(20).focus()
    name, top = page.locator(":focus").inner_text(), page.evaluate("scrollY")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text(name)
    page.go_back()
    expect(page.locator("a.name:focus")).to_have_text(name)
    assert page.evaluate("scrollY") == top > 0

    page.get_by_label("Search items").fill("bronte")
    page.locator("th").get_by_role("link", name="price").click()
    found = [item for item in demo.items() if "Charlotte Brontë" in item["author"]]
    expect(page.locator("th[aria-sort] :focus")).to_have_text("price")
    expect(page.locator(".total")).to_have_text(f"{len(found)} items")
    expect(page.get_by_label("Search items")).to_have_value("bronte")
    page.get_by_role("button", name="CSV").click()
    text = downloaded(page, downloads)
    assert text.startswith("\ufeffpage,")
    assert [row["author"] for row in csv.DictReader(io.StringIO(text))] == ["Charlotte Brontë"] * len(found)


def test_an_item_shows_its_cheapest_shop_within_a_currency_or_by_rates(page, demo):
    go(page, demo.url, "items", search="moby")
    page.locator("a.name").first.click()
    cheapest = page.locator("tr", has=page.locator(".badge.yes"))
    expect(cheapest).to_contain_text("cheapest in GBP4.00 GBP")
    page.get_by_role("button", name="Set rates").click()
    for currency, rate in {"GBP": "1", "EUR": "0,1", "USD": "0.8"}.items():
        page.get_by_label(f"1 {currency}").fill(rate)
    page.keyboard.press("Enter")
    expect(cheapest).to_contain_text("cheapest7.90 EUR")
    expect(page.get_by_role("button", name="Correct title")).to_be_disabled()


def test_pages_are_searched_and_read(page, demo):
    go(page, demo.url, "pages")
    page.get_by_label("Search pages").fill("white whale")
    expect(page.locator(".hits li").first.locator("mark").last).to_have_text("whale")
    page.get_by_role("link", name="Moby-Dick | Foxed Pages").click()
    expect(page.locator("article h2")).to_have_text("Moby-Dick")
    expect(page.locator("article li").first).to_have_text("Publisher: Lantern Classics")


def test_the_overview_agrees_with_the_store_and_leads_to_the_entries(page, demo):
    go(page, demo.url, "overview")
    status = demo.status()
    expect(page.locator(".tile b")).to_have_text(
        [*map(str, (status.pages, status.relevant, status.entries, status.items))]
    )
    expect(page.locator(".crawl")).to_contain_text("The crawl finished")
    expect(page.get_by_role("cell", name="forbidden by robots.txt")).to_be_visible()
    page.locator(".tile", has_text="entries").click()
    expect(page.locator(".form")).to_have_count(status.entries)
    page.get_by_label("Concept").select_option("https://w3id.org/ontocrawl/books#publisher")
    matching = [entry for entry in demo.entries() if any("publisher" in each["concepts"] for each in entry["fields"])]
    expect(page.locator(".form")).to_have_count(len(matching))
    go(page, demo.url, "entries", all=1, kind="login", site=matching[0]["page"].split("/")[2])
    expect(page.locator(".form .badge")).to_have_text(["login"])


def test_the_editor_completes_only_unfinished_words(page, demo):
    go(page, demo.url, "sparql", query="#")
    editor = page.get_by_label("SPARQL query")
    editor.click()
    for typed, offered, then in (
        (" ?fields ?f", "?fields", " ?fields ?f"),
        ("rdfs:lab", "rdfs:label", "rdfs:label"),
        (" oc:Form", "oc:formerlyOn", " oc:Form"),
    ):
        page.keyboard.type(typed)
        expect(page.get_by_role("option", name=offered).first).to_be_visible()
        page.wait_for_timeout(100)  # CodeMirror takes no key for a choice while its list is new.
        page.keyboard.press("Enter")
        expect(editor).to_contain_text(then)
    assert [line.strip() for line in editor.locator(".cm-line").all_inner_texts()] == [
        "# ?fields ?f",
        "rdfs:label oc:Form",
        "",
    ]


def test_the_editor_mends_mistakes_and_never_cuts_an_answer_silently(page, demo):
    go(page, demo.url, "sparql", query="ASK {}")
    expect(page.locator(".results")).to_contain_text("Press Run")
    type_query(page, "SELECT ?field {\n?form a oc:Form\n?form oc:hasFeild ?field }")
    expect(page.locator(".cm-lintRange-error")).to_have_text("oc:Form")
    for advice in ("Line 2: A dot is missing", "Did you mean oc:hasField?"):
        expect(page.get_by_role("alert")).to_contain_text(advice)
        page.get_by_role("button", name="Fix and run").click()
    page.locator(".results a.thing").first.click()
    expect(page.locator(".card", has_text="What points here")).to_contain_text("oc:hasField")
    assert "urn:" not in page.locator("h1").inner_text()
    page.go_back()
    expect(page.locator(".results tbody tr").first).to_be_visible()
    type_query(page, "CONSTRUCT { ?e book:title ?t } WHERE { ?e book:title ?t ; ?p ?o }")
    expect(page.locator(".results h2")).to_have_text(f"{demo.status().records} triples")
    type_query(page, "SELECT * { ?a ?b ?c . ?d ?e ?f }")
    expect(page.locator(".results h2")).to_contain_text("The first 500 rows")


def test_a_download_and_a_query_can_be_stopped_and_back_does_not_run_it(page, demo):
    go(page, demo.url, "sparql")
    type_query(page, "SELECT ?a { ?a ?b ?c . ?d ?e ?f }")
    expect(page.locator(".results h2")).to_contain_text("The first 500 rows")
    page.get_by_role("button", name="CSV").click()
    page.locator(".notice", has_text="Downloading results.csv").get_by_role("button", name="Stop").click()
    expect(page.locator(".notice")).to_have_count(0)
    type_query(page, "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f }")
    page.get_by_role("button", name="Stop").click()
    tab(page, "Pages")
    page.go_back()
    settle(page)
    expect(page.locator(".results")).to_contain_text("Press Run")
