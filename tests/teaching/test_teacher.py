"""What one example teaches, on pages in memory."""

from decimal import Decimal
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontocrawl.extraction.page import parse_page
from ontocrawl.extraction.records.facts import values_of
from ontocrawl.extraction.templates.extractor import SiteRecordExtractor
from ontocrawl.extraction.templates.template import SiteTemplate
from ontocrawl.ontology.load import load_domain
from ontocrawl.teaching.rows import known_records
from ontocrawl.teaching.teacher import SiteTeacher
from ontocrawl.web.messages import Response
from tests.teaching import shop


@cache
def extractor(ontology):
    return SiteRecordExtractor(load_domain(ontology))


def parsed(name, html):
    headers = (("Content-Type", "text/html; charset=utf-8"),)
    return parse_page(Response(shop.url(name), 200, headers, html.encode()))


class Site:
    def __init__(self, pages, ontology="books"):
        self.pages, self.extractor = pages, extractor(ontology)
        urls = {shop.url(name): name for name in pages}
        self.teacher = SiteTeacher(
            self.extractor.reader, list(urls), lambda url: parsed(urls[url], pages[urls[url]]), [], "2020"
        )

    def teach(self, page, /, **cells):
        self.teacher.learn(
            known_records([("", {"page": shop.url(page), **cells})], self.extractor.reader.shapes, print)
        )
        return self

    def read(self, html, name="new"):
        examples = tuple(each for each in self.teacher.examples.values() if each.wrapper_json)
        return self.extractor.read(parsed(name, html), SiteTemplate(examples))

    def records(self, html, name="new"):
        return [
            {each.field.key: list(each.values) if each.field.is_list else each.values[0] for each in values}
            for reading in self.read(html, name).readings
            for region in reading.regions
            if region.score >= 0 and (values := values_of(region, reading.shape))
        ]

    def column(self, key):
        return [next(iter(self.records(html, name)), {}).get(key) for name, html in self.pages.items()]


def bookshop():
    return Site({title: shop.page(title, *values) for title, values in shop.BOOKS.items()})


@cache
def taught_bookshop():
    return bookshop().teach("Emma", publisher="John Murray")


def test_one_example_fills_the_site_and_leaves_a_missing_row_empty():
    assert bookshop().column("publisher") == [None] * 5
    assert taught_bookshop().column("publisher") == ["John Murray", "Constable", None, "Macmillan", "Harper"]
    assert [each.label for each in taught_bookshop().teacher.examples.values()] == ["Issuer"]


ROWS = {"Author": "Ann Radcliffe", "Price": "£5", "Issuer": "Hookham", "Shelf": "U wing", "Donor": "Lane", "Era": "Old"}


@settings(max_examples=40)
@given(st.lists(st.sampled_from(list(ROWS)), unique=True), st.booleans())
def test_rows_may_come_and_go_and_change_places(names, has_banner):
    table = "".join(f"<tr><th>{name}</th><td>{ROWS[name]}</td></tr>" for name in names)
    banner = "<div><h2>Sale</h2><table><tr><td>Ends<td>Sunday</table></div>" * has_banner
    html = f"<title>Udolpho | Books</title>{banner}<main><h1>Udolpho</h1><table>{table}</table></main>"
    found = {record.get("publisher") for record in taught_bookshop().records(html)} - {None}
    assert found <= ({"Hookham"} if "Issuer" in names else set())
    assert found or not {"Issuer", "Author", "Price"} <= set(names)


def test_a_page_that_was_taught_alone_serves_those_that_come_later():
    site = Site({"Emma": shop.page("Emma", *shop.BOOKS["Emma"])}).teach("Emma", publisher="John Murray")
    assert site.records(shop.page("Kim", *shop.BOOKS["Kim"]))[0]["publisher"] == "Macmillan"
    assert "publisher" not in site.records(shop.page("Ivanhoe", *shop.BOOKS["Ivanhoe"]))[0]


def test_a_new_design_gets_no_taught_values_and_is_reported():
    html = """<title>Kim | Books</title><div class=new><h1>Kim</h1><p>Author: Rudyard Kipling<p>ISBN 9780141439587
    <p>Price: £9.10<table><tr><td>Delivery<td>Two days</table></div>"""
    assert "publisher" not in taught_bookshop().records(html)[0]
    assert [each.page for each in taught_bookshop().read(html).unfit] == [shop.url("Emma")]


def test_a_value_that_is_not_there_is_reported_and_the_rest_are_learned():
    site = bookshop().teach("Emma", publisher="John Murray", price="99.00")
    assert site.teacher.problems == [f"The price '99.00' is not on {shop.url('Emma')}."]
    assert site.column("publisher")[1] == "Constable"


def test_names_are_never_learned_with_the_words_around_them():
    html = "<title>Emma | Books</title><h1>Emma</h1><p>by Jane Austen<p>Introduction: <i>Fiona Stafford</i><p>Price: £9"
    site = Site({"Emma": html}).teach("Emma", author=["Jane Austen", "Fiona Stafford"])
    assert site.records(html)[0]["author"] == ["Jane Austen"]
    assert site.teacher.problems == [
        f"The author 'Jane Austen; Fiona Stafford' is not on {shop.url('Emma')} as one list."
    ]


def dish(name, time, parts, steps):
    items, text = "".join(f"<li>{each}" for each in parts), "".join(f"<p>{each}" for each in steps)
    return f"""<html lang="de"><title>{name}</title><ul><li>Start<li>Kuchen<li>Suppen</ul><h1>{name}</h1>
    <p>Vorher: 5 Min.<p>Alles in allem: {time}<h2>Man nehme</h2><ul>{items}</ul><h2>So geht es</h2>{text}
    <h2>Dazu passt</h2><ul><li>Wein zu {name}<li>Brot</ul><p>Guten Appetit mit {name}!"""


def test_a_duration_a_list_and_a_section_on_pages_that_gave_no_record():
    soup = ["Die Zwiebel fein hacken und in der Butter dünsten.", "Mit der Brühe aufgießen und lange kochen."]
    cake = ["Den Ofen vorheizen.", "Alles zu einem glatten Teig verrühren.", "Backen, bis er goldgelb ist."]
    pages = {
        "suppe": dish("Zwiebelsuppe", "1 Std. 30 Min.", ["1 Zwiebel", "20 g Butter"], soup),
        "kuchen": dish("Sandkuchen", "45 Min.", ["4 Eier", "Zucker", "250 g Mehl", "Salz, eine Prise"], cake),
        "impressum": '<html lang="de"><title>Impressum</title><ul><li>Start<li>Kuchen<li>Suppen</ul><h1>Impressum</h1>',
    }
    site = Site(pages, "recipes")
    site.teach(
        "suppe", name="Zwiebelsuppe", totalTime="PT90M", ingredient=["1 Zwiebel", "20 g Butter"], instructions=soup
    )
    (record,) = site.records(pages["kuchen"])
    assert (record["name"], record["totalTime"]) == ("Sandkuchen", "PT45M")
    assert record["ingredient"] == ["4 Eier", "Zucker", "250 g Mehl", "Salz, eine Prise"]
    assert record["instructions"] in (cake, "\n".join(cake))
    assert not site.records(pages["impressum"])


@pytest.mark.parametrize(
    ("shown", "cells", "other", "expected"),
    [
        ("<p>Out 03/04/2010", {"datePublished": "2010-04-03"}, "<p>Out 05/06/2011", "2011-06-05"),
        ("<p>Out 03/04/2010", {"datePublished": "2010-03-04"}, "<p>Out 05/06/2011", "2011-05-06"),
        ("<p>Members £6 | Guests £7.50 | Staff £5", {"price": 7.5}, "<p>Guests £12 | Staff £9", Decimal(12)),
        ("<i>Bath</i><b>Lane</b><u>boxed</u>", {"publisher": "Lane"}, "<i>York</i><b>Todd</b><u>loose</u>", "Todd"),
        ("<p>Bath (Cruttwell), boxed", {"publisher": "Cruttwell"}, "<p>York (Todd and Son), loose", "Todd and Son"),
        ("<p><a>Ann Lee</a> / <a>Bo Ray</a>", {"author": ["Ann Lee", "Bo Ray"]}, "<p><a>Cy Fox</a>", ["Cy Fox"]),
        (
            '<script>x={"maker":"Lane","n":1}</script>',
            {"publisher": "Lane"},
            '<script>x={"maker":"Bell"}</script>',
            "Bell",
        ),
    ],
)
def test_a_value_is_cut_out_of_its_surroundings(shown, cells, other, expected):
    def html(title, part):
        return f"<title>{title} | Books</title><h1>{title}</h1><p>ISBN 9780141439587</p><div class=more>{part}</div>"

    site = Site({"a": html("Emma", shown), "b": html("Kim", other)}).teach("a", **cells)
    assert site.column(*cells)[1] == expected


def test_a_second_example_settles_what_the_first_left_open():
    def html(title, usual, offer=""):
        offer = offer and f"<p class=deal>Today <b>£{offer}</b>"
        return shop.page(title, "Ann Lee", usual, "Lane", f"<div>{offer}</div>")

    pages = {"a": html("Emma", 7), "b": html("Kim", 9, 6), "c": html("Heidi", 8, 5), "d": html("Nana", 4)}
    assert Site(pages).teach("a", price=7).column("price") == [7, 9, 8, 4]
    assert Site(pages).teach("a", price=7).teach("b", price=6).column("price") == [7, 6, 5, 4]
    assert Site(pages).teach("b", price=6).teach("a", price=7).column("price") == [7, 6, 5, 4]


def test_no_value_here_holds_for_the_same_place_on_other_pages():
    assert bookshop().column("format") == ["Paperback"] * 5
    assert bookshop().teach("Emma", format=None).column("format") == [None] * 5
    site = bookshop().teach("Emma", publisher="John Murray").teach("Kim", publisher="-")
    assert site.column("publisher") == ["John Murray", "Constable", None, None, "Harper"]


def test_no_record_here_holds_for_like_pages_only():
    def post(title):
        return f"""<title>{title} | Books</title><article class=post><h1 class=lead>{title}</h1>
        <p class=who>Author: Ann Lee<p class=text>ISBN 9780141439587<p class=text>Price: £4</article>"""

    pages = {"one": post("On Emma"), "two": post("On Kim")} | bookshop().pages
    assert Site(pages).column("title")[:3] == ["On Emma", "On Kim", "Emma"]
    assert Site(pages).teach("one", record=False).column("title") == [None, None, *shop.BOOKS]


LISTINGS = {
    "cards": "<div class=card><h3><a href='/{0}'>{0}</a></h3><i>{3}</i> <b>£{2}</b><p>by {1}</div>",
    "rows": "<tr><td>{1}<td><a href='/{0}'>{0}</a><td>{3}<td>£{2}",
    "unwrapped": "<h3>{0}</h3><p class=maker>{3}</p><p>£{2}</p>",
}


@pytest.mark.parametrize("kind", LISTINGS)
def test_one_item_teaches_a_listing(kind):
    def html(titles):
        items = "".join(LISTINGS[kind].format(title, *shop.BOOKS[title]) for title in titles)
        items = f"<table>{items}</table>" if kind == "rows" else items
        return f"<title>Shelf</title><ul><li><a href=/>Home</a><li><a href=/x>Help</a></ul><main>{items}</main>"

    site = Site({"one": html(["Emma", "Dracula", "Kim"])})
    site.teach("one", main=False, title="Dracula", publisher="Constable", price="8.25")
    found = [(each["title"], each["publisher"], each["price"]) for each in site.records(html(["Nostromo", "Emma"]))]
    assert found == [("Nostromo", "Harper", 11), ("Emma", "John Murray", Decimal("7.5"))]
    site.teach("one", main=False, title="Kim", record=False)
    assert [each["title"] for each in site.records(site.pages["one"], "one")] == ["Emma", "Dracula"]


def test_a_page_of_frames_stops_nothing():
    site = Site(bookshop().pages | {"old": "<frameset><frame src=a></frameset>"})
    site.teach("old", publisher="Lane").teach("Emma", publisher="John Murray")
    assert site.teacher.problems == [f"{shop.url('old')} has no text of its own, so it has no records."]
    assert site.column("publisher")[1] == "Constable"


def test_a_name_that_is_cut_short_is_taken_whole_from_its_link():
    names = {"Emma": "Emma", "Kim": "Kim", "The Mysteries of Udolpho": "The Mysteries ..."}
    items = "".join(f"<li><a href='/{whole}' title='{whole}'>{shown}</a> <i>Lane</i>" for whole, shown in names.items())
    site = Site({"one": f"<title>Shelf</title><ul>{items}</ul>"}).teach(
        "one", main=False, title="Kim", publisher="Lane"
    )
    assert [record["title"] for record in site.records(site.pages["one"])] == list(names)
