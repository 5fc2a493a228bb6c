"""Lines that hold several values, or a value and its rivals. No weight is fitted on these pages."""

from decimal import Decimal

import pytest

from tests.extraction.records.extracting import record_of

KETTLE = "<title>Copper kettle</title><main><h1>Copper kettle</h1>{}<p>SKU: KT-204</p></main>"
SOUP = """<title>Leek soup</title><h1>Leek soup</h1><p>{}</p>
<h2>Ingredients</h2><ul><li>2 leeks<li>1 litre stock<li>50 g butter</ul>
<h2>Method</h2><ol><li>Slice the leeks and soften them in the butter.<li>Add the stock and simmer until soft.</ol>"""
PRICE = '<p class="price">£34.00</p>'


def kettle(content):
    return record_of(KETTLE.format(content), ontology="products")


@pytest.mark.parametrize(
    ("shown", "rating"),
    [
        ('<p class="rating"><span class="rating-value">4.6</span> <span class="rating-count">212</span></p>', "4.6"),
        ('<p class="rating"><span class="rating-count">212</span> ratings <span class="average">4.6</span></p>', "4.6"),
        ('<p class="rating">4.5 from 38 votes</p>', "4.5"),
        ("<p>Rating: 4.2 out of 5</p>", "4.2"),
        ("<p>4.5 out of 5 stars (38 reviews)</p>", "4.5"),
        ("<p>Rating: 4</p>", "4"),
        ("<p>Rating: 87</p>", "87"),
        ('<p class="rating">38 ratings</p>', None),
        ('<p><span class="rating-count">(38)</span></p>', None),
    ],
)
def test_the_rating_of_a_product(shown, rating):
    assert kettle(shown + PRICE)["rating"] == (rating and Decimal(rating))


@pytest.mark.parametrize(
    ("shown", "availability"),
    [
        ("", "InStock"),
        ("<button disabled>Add to basket</button>", "InStock"),
        ("<p>Out of stock</p>", "OutOfStock"),
        ("<p>Currently unavailable</p><button disabled>Add to basket</button>", "OutOfStock"),
        ("<button disabled>Out of stock</button>", "OutOfStock"),
        ("<p hidden>Out of stock</p><button>Add to basket</button>", "InStock"),
    ],
)
def test_a_priced_product_is_in_stock_unless_its_page_says_otherwise(shown, availability):
    assert kettle(PRICE + shown)["availability"] == availability


@pytest.mark.parametrize("shown", ["Was £40.00, now £34.00", "Free delivery over £50<br>£34.00"])
def test_the_label_of_one_amount_is_not_that_of_the_next(shown):
    assert kettle(f"<p>{shown}</p>")["price"] == 34


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        ("Yield: 4 to 6 servings", {"servings": 4}),
        ("4 servings · 30 min · 250 kcal", {"servings": 4, "totalTime": "PT30M", "calories": 250}),
        (
            "Prep time: 10 minutes Cook time: 20 minutes Total time: 30 minutes Serves: 4",
            {"prepTime": "PT10M", "cookTime": "PT20M", "totalTime": "PT30M", "servings": 4},
        ),
    ],
)
def test_each_value_of_a_line_has_its_own_label(shown, expected):
    found = record_of(SOUP.format(shown), ontology="recipes")
    assert {key: found[key] for key in expected} == expected


EVENTS = """@prefix : <http://events.example/#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
:Event a owl:Class ; rdfs:label "event"@en, "festival"@en .
:name a owl:DatatypeProperty ; rdfs:domain :Event ; rdfs:range xsd:string .
:venue a owl:DatatypeProperty ; rdfs:domain :Event ; rdfs:range xsd:string .
:address a owl:DatatypeProperty ; rdfs:domain :Event ; rdfs:range xsd:string .
:phone a owl:DatatypeProperty ; rdfs:domain :Event ; rdfs:range xsd:string .
:price a owl:DatatypeProperty ; rdfs:domain :Event ; rdfs:range xsd:decimal .
:startDate a owl:DatatypeProperty ; rdfs:domain :Event ; rdfs:range xsd:date ; rdfs:label "start date"@en, "when"@en .
:endDate a owl:DatatypeProperty ; rdfs:domain :Event ; rdfs:range xsd:date ; rdfs:label "end date"@en .
"""
FESTIVAL = """<title>Harbour Lights festival</title>
<main><h1>Harbour Lights festival</h1><p>Venue: Corn Exchange</p><p>Price: £12</p>{}</main>
<footer>© 2023 Tickets Ltd</footer>"""
ADDRESS = "12 Quay Street, Leeds LS1 2AB"


@pytest.fixture(scope="module")
def events(tmp_path_factory):
    path = tmp_path_factory.mktemp("events") / "events.ttl"
    path.write_text(EVENTS)
    return path


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        ("", {"startDate": None, "endDate": None}),
        ("<p>When: 9–11 March 2024</p>", {"startDate": "2024-03-09"}),
        ("<p>When: 9th - 11th March 2024</p>", {"startDate": "2024-03-09"}),
        ("<p>When: March 9 - 11, 2024</p>", {"startDate": "2024-03-09"}),
        ("<p>When: February 28 - March 2, 2024</p>", {"startDate": "2024-02-28"}),
        ("<p>When: 30 December - 2 January 2025</p>", {"startDate": "2024-12-30"}),
        ("<p>When: Hall 5 - 11 March 2024</p>", {"startDate": "2024-03-11"}),
        ("<p>When: 10:05 - 11 March 2024</p>", {"startDate": "2024-03-11"}),
        ("<p>End date: 9–11 March 2024</p>", {"endDate": "2024-03-11"}),
        (f"<p>Address: {ADDRESS} Phone: 0113 496 0000</p>", {"address": ADDRESS, "phone": "0113 496 0000"}),
        (f"<p>{ADDRESS} | 0113 496 0000</p>", {"address": ADDRESS, "phone": "0113 496 0000"}),
        ("<h2>Address</h2><p>12 Quay Street<br>Leeds LS1 2AB</p>", {"address": ADDRESS}),
    ],
)
def test_the_days_and_the_address_of_an_event(events, shown, expected):
    found = record_of(FESTIVAL.format(shown), ontology=events)
    assert {key: found[key] for key in expected} == expected


def test_an_amount_in_millions():
    assert kettle('<p class="price">£1.2m</p>')["price"] == 1_200_000
