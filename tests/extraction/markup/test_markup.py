import json
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontocrawl.extraction.markup import MarkupMapper, read_markup
from ontocrawl.extraction.page import parse_page
from ontocrawl.extraction.values import Nested, locale_of
from ontocrawl.web.messages import Response
from tests.extraction.values.reading import compiled

EMMA, PERSUASION = "9780141439587", "9780141439518"


def page_of(html):
    headers = (("content-type", "text/html; charset=utf-8"),)
    return parse_page(Response(url="https://shop.example/item", status=200, headers=headers, body=html.encode()))


def script(*things):
    texts = (each if isinstance(each, str) else json.dumps(each) for each in things)
    return "".join(f'<script type="application/ld+json">{text}</script>' for text in texts)


def plain(field, values):
    values = [{own.key: plain(own, inner) for own, inner in v.fields} if isinstance(v, Nested) else v for v in values]
    return values if field.is_list else values[0]


def records(html, ontology="books", *, main=None):
    page = page_of(html)
    found = MarkupMapper(*compiled(ontology)).records(read_markup(page), locale_of(page))
    chosen = (each for each in found if main in (None, each.main))
    return [{field.key: plain(field, found.values) for field, found in each.values.items()} for each in chosen]


def book(**more):
    return {"@type": "Book", "name": "Emma", **more}


def offer(price, **more):
    return {"@type": "Offer", "price": price, "priceCurrency": "GBP", **more}


@pytest.mark.parametrize(
    "text",
    [
        '//<![CDATA[\n{"@type": "Book", "name": "Emma"}\n//]]>',
        '<!-- [{"@type": ["Product", "schema:Book"], "name": "Emma",},] -->;',
        '{"@type": "WebSite"}{"@type": "http://schema.org/Book", /* it\'s */ "name": "Emma"}',
        '{"@graph": [{"@type": "book", "name": {"@value": "Emma"}, "about": "It\\\'s a novel"}]}',
        '{"@type": "Audiobook",\n "name": "&lt;b&gt;Emma&lt;/b&gt;"}',
        "{&quot;type&quot;: &quot;Book&quot;, &quot;name&quot;: &quot;Emma&quot;}",
        '{"@type": "ItemPage", "mainEntity": {"@type": "Book", "headline": "Emma | Shop"}}',
    ],
)
def test_json_ld_is_read_as_sites_write_it(text):
    assert records(script("{broken", text), main=True) == [{"title": "Emma"}]


@pytest.mark.parametrize(
    "things",
    [
        [book(author={"@id": "#a"}), {"@id": "#a", "@type": "Person", "name": "Jane Austen"}],
        [book(author={"@id": "https://shop.example/item#a"}), {"@id": "#a", "name": "Jane Austen"}],
        [book(author="https://a.example/"), {"@id": "https://a.example/", "@type": "Person", "name": "Jane Austen"}],
        [book(author={"givenName": "Jane", "familyName": "Austen"})],
        [book(author={"@type": "Role", "author": {"name": "By Jane Austen"}})],
        [book(**{"@id": "#b"}), {"@type": "Person", "name": "Jane Austen", "@reverse": {"author": {"@id": "#b"}}}],
        [book(exampleOfWork=book(author="Jane Austen", isbn=PERSUASION))],
    ],
)
def test_a_value_is_found_wherever_the_graph_has_it(things):
    assert records(script(*things)) == [{"title": "Emma", "author": ["Jane Austen"]}]


@pytest.mark.parametrize(
    "thing",
    [
        book(offers=offer("7.990")),
        book(offers=offer("7,99")),
        book(offers=[offer(0), offer(7.99)]),
        book(offers={"@type": "AggregateOffer", "lowPrice": 7.99, "highPrice": 9, "priceCurrency": "gbp"}),
        book(offers={"priceSpecification": [offer(2, **{"@type": "DeliveryChargeSpecification"}), offer(7.99)]}),
        book(offers={"priceSpecification": [offer(9, priceType="https://schema.org/ListPrice"), offer(7.99)]}),
        book(offers={"priceSpecification": [offer(6, validForMemberTier={"name": "Gold"}), offer(7.99)]}),
        book(offers={"priceSpecification": [offer(6.66, valueAddedTaxIncluded=False), offer(7.99)]}),
        book(offers=[offer(6, name="Club price"), offer(5, eligibleQuantity={"minValue": 10}), offer(7.99)]),
        book(offers=[offer(2, businessFunction="http://purl.org/goodrelations/v1#LeaseOut"), offer(7.99)]),
        offer(7.99, itemOffered=book()),
    ],
)
def test_the_price_is_the_one_asked(thing):
    assert records(script(thing)) == [{"title": "Emma", "price": Decimal("7.99"), "priceCurrency": "GBP"}]


@pytest.mark.parametrize(
    "thing",
    [
        book(workExample=[book(isbn=EMMA, offers=offer(5)), book(isbn=PERSUASION, offers=offer(9))]),
        book(isbn=EMMA, offers=offer(5), workExample=[{"isbn": PERSUASION, "offers": offer(9)}]),
        book(isbn=EMMA, offers=[offer(9, gtin13=PERSUASION, name="Cloth"), offer(5, gtin13=EMMA)]),
        book(isbn=EMMA, offers={"lowPrice": 1, "offers": [offer(9, isbn=PERSUASION), offer(5, isbn=EMMA)]}),
    ],
)
def test_each_edition_keeps_its_own_price(thing):
    found = [(each["title"], each["isbn"], each["price"]) for each in records(script(thing))]
    assert found == [("Emma", EMMA, 5), ("Emma", PERSUASION, 9)]


def test_an_offer_with_only_a_shop_s_code_is_the_book_s_own():
    assert records(script(book(isbn=EMMA, offers=offer(5, sku="A-1"))))[0]["price"] == 5


@pytest.mark.parametrize(
    "other", [{"workExample": book(isbn=PERSUASION, offers=offer(9))}, {"offers": offer(9, gtin13=PERSUASION)}]
)
def test_an_edition_without_an_offer_gets_no_other_s(other):
    own, other = records(script(book(isbn=EMMA, **other)))
    assert ("price" in own, other["price"]) == (False, 9)


def test_a_shop_s_code_is_no_isbn_although_its_last_digit_fits():
    (found,) = records(script({"@type": "Product", "name": "Lamp", "sku": "0141439580", "offers": offer(5)}))
    assert "isbn" not in found


@pytest.mark.parametrize(
    ("scope", "prop"), [('itemscope itemtype="https://schema.org/', "itemprop"), ('typeof="schema:', "property")]
)
def test_microdata_and_rdfa_say_the_same(scope, prop):
    html = f"""<div {scope}Recipe"><h1 {prop}=name>Scones</h1><a {prop}=author href=/cooks/1>Isabella Beeton</a>
    <img {prop}=image src=s.jpg alt=Scones><span {prop}=cookTime content=PT12M>a while</span>
    <time {prop}=prepTime datetime=PT50M></time><ol {prop}=recipeInstructions><li>Rub <b>in</b>.<li>Bake.</ol>
    <p {prop}=recipeIngredient>flour<p {prop}=recipeIngredient>butter, cold</p>
    <div {prop}=review {scope}Review"><b {prop}=author>A Reader</b></div></div>"""
    assert records(html, "recipes") == [
        {
            "name": "Scones",
            "author": ["Isabella Beeton"],
            "ingredient": ["flour", "butter, cold"],
            "instructions": "Rub in.\nBake.",
            "image": "https://shop.example/s.jpg",
            "prepTime": "PT50M",
            "cookTime": "PT12M",
            "totalTime": "PT1H2M",
        }
    ]


def test_an_item_has_the_properties_that_it_refers_to():
    html = "<div itemscope itemtype=//schema.org/Book itemref=t></div><div id=t><h1 itemprop=name>Emma</h1></div>"
    assert records(html)[0] == {"title": "Emma"}


def test_lists_and_long_text_are_whole():
    steps = [{"@type": "HowToStep", "name": f"Step {n}", "text": f"Stir {n} times."} for n in range(300)]
    section = {"@type": "HowToSection", "name": "Dough", "itemListElement": steps}
    thing = {"@type": "Recipe", "name": "Pie", "recipeIngredient": [f"{n} g" for n in range(300)]}
    (pie,) = records(script(thing | {"recipeInstructions": [section], "recipeCuisine": ["Irish", "Welsh"]}), "recipes")
    assert pie["ingredient"] == thing["recipeIngredient"]
    assert pie["instructions"].split("\n") == ["Dough", *(step["text"] for step in steps)]
    assert pie["cuisine"] == "Irish, Welsh"


def test_an_object_property_holds_a_record():
    place = {"@type": "Place", "address": {"addressLocality": "Leeds", "addressCountry": {"name": "GB"}}}
    pay = {"currency": "GBP", "value": {"minValue": 30000, "maxValue": 35000, "unitText": "YEAR"}}
    employer = {"@type": "Organization", "name": "Mill", "sameAs": "https://mill.example"}
    thing = {"@type": "JobPosting", "title": "Weaver", "hiringOrganization": employer, "jobLocation": place}
    assert records(script(thing | {"baseSalary": pay}), "jobs") == [
        {
            "title": "Weaver",
            "employer": {"name": "Mill", "website": "https://mill.example/"},
            "location": ["Leeds, GB"],
            "salary": 30000,
            "salaryCurrency": "GBP",
            "salaryPeriod": "YEAR",
        }
    ]


def test_a_subtype_counts_and_the_largest_picture_is_taken():
    thing = {"@type": "ReportageNewsArticle", "headline": "Tide out", "image": ["/a-90x90.jpg", "/a.jpg"]}
    assert records(script(thing), "articles") == [{"headline": "Tide out", "image": "https://shop.example/a.jpg"}]


def test_listed_and_related_things_are_not_the_subject():
    listed = {"@type": "ItemList", "itemListElement": [{"@type": "ListItem", "item": book(name="Persuasion")}]}
    html = script(listed, book(isSimilarTo=book(name="Sanditon")))
    assert records(html, main=True) == [{"title": "Emma"}]
    assert {each["title"] for each in records(html, main=False)} == {"Persuasion", "Sanditon"}


def test_a_post_s_date_and_author_are_not_those_of_its_book():
    post = {"@type": "BlogPosting", "headline": "On Emma", "datePublished": "2020-05-01", "author": "A Reader"}
    html = f'{script(post)}<meta property="article:published_time" content="2020-05-01">'
    assert records(html) == []
    assert MarkupMapper(*compiled("books")).other_types(read_markup(page_of(html)))


def test_meta_tags_are_one_record():
    tags = {"citation_title": "Emma", "og:title": "Buy Emma", "DC.Creator": "Jane Austen", "books:isbn": EMMA}
    tags |= {"product:price:amount": "7.990", "product:price:currency": "EUR"}
    html = "".join(f'<meta name="{name}" content="{text}">' for name, text in tags.items())
    expected = {"title": "Emma", "author": ["Jane Austen"], "isbn": EMMA}
    assert records(html) == [expected | {"price": Decimal("7.99"), "priceCurrency": "EUR"}]


def test_a_catalogue_s_citation_is_read_and_a_reference_s_is_not():
    span = '<span class=Z3988 title="rft.genre=book&amp;rft.btitle={}+%2F&amp;rft.au=Austen%2C+Jane"></span>'
    html = f"{span.format('Emma')}<cite>Persuasion</cite>{span.format('Persuasion')}"
    assert records(html) == [{"title": "Emma", "author": ["Austen, Jane"]}]


def test_the_state_of_a_script_needs_a_sign_of_the_class():
    state = {"menu": {"title": "Home"}, "Person:1": {"name": "Jane Austen"}}
    state["book"] = {"title": "Emma", "isbn13": EMMA, "authors": [{"__ref": "Person:1"}]}
    html = f"<title>Emma</title><script>window.state = {json.dumps(state)};</script>"
    assert records(html, main=True) == [{"title": "Emma", "author": ["Jane Austen"], "isbn": EMMA}]


KEYS = ["@id", "@type", "@graph", "@reverse", "@list", "name", "author", "offers", "price", "value", "image", "url"]
KEYS += ["workExample", "itemListElement", "recipeInstructions", "hiringOrganization", "address", "jobLocation"]
LEAVES = st.sampled_from(["#a", "Book", "Recipe", "JobPosting", "1", 1e99, None, True, "", {"@id": "#a"}])
ANY_JSON = st.recursive(LEAVES, lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(KEYS), inner))


@settings(max_examples=100)
@given(st.dictionaries(st.sampled_from(KEYS), ANY_JSON))
def test_no_graph_trips_the_reader_even_with_cycles(thing):
    html = script(thing | {"@id": "#a", "@type": ["Book", "Recipe", "JobPosting"]})
    assert all(record for ontology in ("books", "recipes", "jobs") for record in records(html, ontology))


def test_markup_that_repeats_itself_without_end_counts_as_none():
    things = [book(name=f"Book {n}", author={"@id": "#all"}) for n in range(300)]
    assert records(script(things, {"@id": "#all", "name": "Jane Austen " * 5000})) == []
