import json
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.extraction.records.extracting import Crawl, record_of, records_of

EMMA = """<title>Emma</title><h1>Emma</h1>
<ul class="facts"><li>Author: Jane Austen<li>Price: £7.50<li>ISBN: 0-14-143958-0<li>Condition: Worn</ul>"""
EXTENSION = """@prefix : <http://example.org/mine#> . @prefix book: <https://w3id.org/ontocrawl/books#> .
@prefix oc: <https://w3id.org/ontocrawl/ns#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
<http://example.org/mine> a owl:Ontology ; owl:imports <https://w3id.org/ontocrawl/books> .
:condition a owl:DatatypeProperty ; rdfs:domain book:Book .
:grams a owl:DatatypeProperty ; rdfs:domain book:Book ; rdfs:range xsd:integer ; rdfs:comment "Keywords: weight" .
:translator a owl:DatatypeProperty ; rdfs:domain book:Book ; oc:valueType "person" .
:listPrice a owl:DatatypeProperty ; rdfs:domain book:Book ; oc:valueType "money" .
:acquired a owl:DatatypeProperty ; rdfs:domain book:Book ; rdfs:range xsd:dateTime .
:shelfMark a owl:DatatypeProperty ; rdfs:domain book:Book ; oc:pattern "PR[0-9]{4}" .
"""


def test_each_value_keeps_its_confidence_and_source():
    crawl = Crawl().add({"https://shop.example/emma": EMMA})
    ((page, confidence, raw, path, method),) = crawl.select(
        """SELECT ?page ?confidence ?raw ?path ?method {
          ?page oc:hasRecord/oc:hasValueCandidate ?candidate .
          ?candidate oc:confidence ?confidence ; oc:rawText ?raw ; oc:valueSource ?source .
          ?source oc:proposes book:isbn ; oc:elementPath ?path ; oc:foundBy/rdfs:label ?method }"""
    )
    assert (page, raw, method) == ("https://shop.example/emma", "0-14-143958-0", "label")
    assert path.endswith("ul.facts > li")
    assert 0.5 < float(confidence) < 1


def test_a_price_is_a_number_in_the_graph():
    crawl = Crawl().add({"https://shop.example/emma": EMMA})
    assert crawl.select("SELECT ?title { ?b a book:Book ; book:title ?title ; book:price ?p FILTER(?p < 8) }") == [
        ("Emma",)
    ]


def test_a_shop_without_authors_and_a_library_without_prices_give_incomplete_books():
    shop = record_of("<title>Emma | Corner Bookshop</title><h1>Emma</h1><p>£7.50")
    library = record_of("<h1>Emma</h1><p>Author: Jane Austen<p>Publisher: John Murray<p>Year: 1815")
    assert (shop["price"], shop["author"], shop["incomplete"]) == (Decimal("7.5"), [], True)
    assert (library["price"], library["author"], library["incomplete"]) == (None, ["Jane Austen"], True)
    assert not record_of(EMMA)["incomplete"]


def test_offers_of_one_isbn_share_an_edition_and_keep_their_own_prices():
    german = "<html lang=de><h1>Emma</h1><p>Preis: 9,90 €<p>ISBN 978-0-14-143958-7"
    crawl = Crawl().add({"https://one.example/": EMMA, "https://two.example/": german})
    offers = crawl.select(
        "SELECT ?edition ?price ?code { [] book:edition ?edition ; book:price ?price ; book:priceCurrency ?code ."
        " ?edition a book:Edition ; book:isbn '9780141439587' }"
    )
    assert [offer[1:] for offer in offers] == [("7.5", "GBP"), ("9.9", "EUR")]
    assert offers[0][0] == offers[1][0]


def test_properties_that_a_user_adds_are_extracted(tmp_path):
    (tmp_path / "mine.ttl").write_text(EXTENSION)
    page = EMMA + "<table><tr><th>Weight<td>1,250 g<tr><th>Translator<td>Pierre de Puliga</table><p>Shelved at PR4034"
    record = record_of(page, ontology=tmp_path / "mine.ttl")
    found = [record[key] for key in ("condition", "grams", "translator", "shelfMark", "author")]
    assert found == ["Worn", 1250, ["Pierre de Puliga"], "PR4034", ["Jane Austen"]]


def test_a_second_amount_or_date_takes_only_what_is_labelled_as_its_own(tmp_path):
    (tmp_path / "mine.ttl").write_text(EXTENSION)
    book = "<h1>Emma</h1><p>Author: Jane Austen<p>ISBN 0141439580"
    labelled = book + "<p>List price: <s>£9.99</s><p>£7.50<p>Acquired: 3 May 2020<p>May 1996"
    keys = ("price", "listPrice", "datePublished", "acquired")
    record = record_of(labelled, ontology=tmp_path / "mine.ttl")
    assert [str(record[key]) for key in keys] == ["7.5", "9.99", "1996-05", "2020-05-03"]
    record = record_of(book + "<p>£7.50<p>May 1996", ontology=tmp_path / "mine.ttl")
    assert (record["listPrice"], record["acquired"]) == (None, None)


def test_an_amount_has_its_sites_currency_and_a_date_its_declared_datatype():
    pages = Path(__file__).with_name("pages")
    crawl = Crawl(pages / "course.ttl").add(
        {"https://learn.example/courses/1": (pages / "short-list.html").read_text()}
    )
    assert [(record["fee"], record["currency"]) for record in crawl.records()] == [(120, "CAD")]
    assert crawl.select('SELECT ?day { [] :starts ?day FILTER(?day > "2027-01-01"^^xsd:date) }') == [("2027-03-03",)]


RECIPE = {"@type": "Recipe", "name": "Leek soup", "author": "Ann Lee", "recipeYield": "4", "totalTime": "PT1H"}
RECIPE |= {"recipeIngredient": ["2 leeks"], "recipeInstructions": "Simmer.", "recipeCuisine": "Welsh"}
SOUP = f"<script type=application/ld+json>{json.dumps(RECIPE)}</script><h1>My best soup</h1><p>Difficulty: Easy"


def test_full_markup_is_believed_and_the_page_is_still_read_for_a_property_that_markup_cannot_have(tmp_path):
    record = record_of(SOUP, ontology="recipes")
    assert (record["name"], record["servings"]) == ("Leek soup", 4)
    mine = EXTENSION.partition(":condition")[0].replace("books", "recipes")
    (tmp_path / "mine.ttl").write_text(mine + ":difficulty a owl:DatatypeProperty ; rdfs:domain book:Recipe .")
    record = record_of(SOUP, ontology=tmp_path / "mine.ttl")
    assert (record["name"], record["difficulty"]) == ("Leek soup", "Easy")


def test_a_first_word_is_a_brand_only_if_the_page_also_has_it_alone():
    page = "<title>{0} | Shop</title>{1}<h1>{0}</h1><p class=price>£25</p><p>SKU: L-300"
    assert record_of(page.format("Desk lamp 300", ""), ontology="products")["brand"] is None
    assert record_of(page.format("Lumo lamp 300", "<a href=/l>Lumo</a>"), ontology="products")["brand"] == "Lumo"


def test_filters_with_counts_are_no_records_and_a_label_passes_over_a_struck_price():
    filters = "".join(f"<li><a href=?at={n}>Branch {n}</a> <span class=pages>({n})</span>" for n in range(1, 6))
    details = "<table><tr><td>Price:<td><s>£9.99</s> <b>£7.50</b></table><p>ISBN 0141439580"
    record = record_of(f"<title>Emma | Books</title><h1>Emma</h1>{details}<ul>{filters}</ul>")
    assert record["price"] == Decimal("7.5")


def test_labels_that_match_nothing_are_kept_for_learning():
    crawl = Crawl().add({"https://shop.example/emma": EMMA + "<dl><dt>Weight<dd>320 g<dt>Publisher<dd>Murray</dl>"})
    assert crawl.select("SELECT ?pair { [] oc:otherPair ?pair }") == [("Condition: Worn",), ("Weight: 320 g",)]


def test_a_page_with_no_sign_of_a_record_costs_no_facts():
    crawl = Crawl().add(
        {"https://birds.example/": "<title>Wren</title><h1>Wren</h1><p>A small bird, first seen in 1758."}
    )
    assert crawl.select("SELECT ?record { [] oc:hasCandidateRecord ?record }") == []


def test_a_long_listing_keeps_its_order():
    items = "".join(f"<li><h3><a href=/{n}>Volume {n}</a></h3>by Edward Gibbon <b>£{n}.00</b>" for n in range(1, 1201))
    assert [record["price"] for record in records_of(f"<title>Books</title><ul>{items}</ul>")] == list(range(1, 1201))


def test_text_stays_text():
    title = 'Emma" . <a> <b> "\\\x07'
    data = json.dumps({"@type": "Book", "name": title, "author": "Jane Austen"})
    assert record_of(f"<script type=application/ld+json>{data}</script>")["title"] == title[:-1]


@pytest.mark.parametrize(
    "data",
    [
        "[" * 100_000,
        '{"@type": "Book", "@id": "#a", "name": [], "offers": {"@id": "#a"}}',
        '{"@type": {"x": 1}, "name": null, "isbn": [[[]]]}',
        '{"@type": "Book", "name": "Emma", "offers": {"price": 1e999999}, "numberOfPages": NaN}',
    ],
    ids=["deep", "circular", "odd-types", "odd-numbers"],
)
def test_odd_json_loses_nothing_else(data):
    record = record_of(f"<script type=application/ld+json>{data}</script>{EMMA}")
    assert (record["title"], record["price"]) == ("Emma", Decimal("7.5"))


PIECES = (
    "<h1>|<h2>|</h2>|<li>|<p>|<a href=/author/1>|<a href=/b>|</a>|<b>|</b>|<br>|<sup>|<table><tr><th>|<td>|<tr>|<dt>|"
    "<dd>|<span class=price>|<div class=title>|</span>|</div>|<i itemprop=name>|<meta itemprop=price content=5>|"
    "<input>|Title|Author|Publisher|ISBN|:| by |Emma|Jane Austen|(Translator)|9780141439587|$|12|99|,|€|May 2001|"
    "Paperback|…| / |Books"
)


@settings(max_examples=80)
@given(st.lists(st.sampled_from(PIECES.split("|")), min_size=5, max_size=40))
def test_any_markup_gives_at_most_one_main_record_and_each_has_a_title(pieces):
    records = records_of("<title>Books</title>" + "".join(pieces))
    assert sum(record["main"] for record in records) <= 1
    assert all(record["title"] for record in records)
