import io
import json
import sqlite3
from contextlib import closing

import pytest

from ontocrawl.store.export.records import columns
from ontocrawl.store.export.tables import write_table
from tests.extraction.records.extracting import Crawl

DETAIL = """<title>The Communist Manifesto</title><h1>The Communist Manifesto</h1>
<p>by Karl Marx and Friedrich Engels<p>Publisher: Reeves<p>Price: {price}<p>ISBN 9780140447576"""
LISTING = """<title>Books</title><ul>
<li><a href=/m>The Communist Manifesto</a> by Karl Marx <i>£3.00</i> <span>9780140447576</span>
<li><a href=/e>&lt;/script&gt; Emma</a> by Jane Austen <i>£7.50</i> <span>9780141439587</span></ul>"""


@pytest.fixture(scope="module")
def crawl():
    pages = {"https://one.example/": LISTING, "https://one.example/m": DETAIL.format(price="£3.50")}
    return Crawl().add(pages | {"https://two.example/m": DETAIL.format(price="€4.20")})


def written(crawl, form):
    out = io.BytesIO()
    write_table("records", form, crawl.graph, crawl.domain, out)
    return out.getvalue()


def test_a_listing_and_its_detail_page_each_keep_their_record(crawl):
    listed, _, detail, _ = crawl.records()
    assert (listed["main"], listed["detailPage"], listed["isbn"]) == (False, detail["page"], detail["isbn"])
    assert detail["author"] == ["Karl Marx", "Friedrich Engels"]
    assert list(detail) == columns(crawl.domain)


def test_prices_compares_one_offer_from_each_shop(crawl):
    offers = [(row["isbn"], str(row["price"]), row["currency"], row["shops"]) for row in crawl.graph.select("prices")]
    assert offers == [("9780140447576", "4.2", "EUR", 2), ("9780140447576", "3.5", "GBP", 2)]


def test_the_records_query_names_each_record(crawl):
    (row,) = (row for row in crawl.graph.select("records") if row["page"] == "https://two.example/m")
    assert (row["name"], row["main"]) == ("The Communist Manifesto", True)
    assert "price 4.2; priceCurrency EUR" in row["details"]


def test_json_ld_speaks_schema_org(crawl):
    text = written(crawl, "jsonld")
    (book,) = (each for each in json.loads(text)["@graph"] if each["url"] == "https://two.example/m")
    assert (book["@type"], book["name"], book["isbn"]) == ("Book", "The Communist Manifesto", "9780140447576")
    assert book["author"][0] == {"@type": "Person", "name": "Karl Marx"}
    assert book["offers"] == {"@type": "Offer", "price": "4.2", "priceCurrency": "EUR", "url": "https://two.example/m"}
    assert b"</script>" not in text


def test_sqlite_has_a_table_for_the_class_and_one_for_each_list(crawl):
    with closing(sqlite3.connect(":memory:")) as database:
        database.deserialize(written(crawl, "sqlite"))
        query = (
            "SELECT price, value FROM Book JOIN Book_author USING (record) WHERE price > 4 AND main ORDER BY position"
        )
        assert database.execute(query).fetchall() == [(4.2, "Karl Marx"), (4.2, "Friedrich Engels")]
        assert database.execute("SELECT COUNT(*), COUNT(DISTINCT isbn) FROM Book").fetchone() == (4, 2)
