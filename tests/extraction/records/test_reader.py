"""The stages below the facts: what is skipped, and how scores add up."""

import pytest

from ontocrawl.extraction.page import parse_page
from ontocrawl.extraction.records.reader import RecordReader
from ontocrawl.extraction.records.scorer import kinds_of
from ontocrawl.web.messages import Response
from tests.extraction.records.extracting import Crawl, books

EMMA = "<title>Emma</title><h1>Emma</h1><p>by Jane Austen<p><del>£9.99</del> £7.50<p>ISBN 0141439580"


@pytest.fixture(scope="module")
def reader():
    return RecordReader(books())


def page_of(html):
    headers = (("content-type", "text/html; charset=utf-8"),)
    return parse_page(Response(url="https://site.example/a", status=200, headers=headers, body=html.encode()))


def test_a_page_with_no_sign_of_the_class_is_not_read_and_says_why(reader):
    page = page_of("<title>Wren</title><h1>Wren</h1><p>by Ann Lee<p>A nest box costs £12.")
    assert reader.read(page) == []
    assert reader.why_not(page)[0].startswith("No sign of a Book")
    assert [reading.is_likely for reading in reader.read(page, every_class=True)] == [False]


def test_the_weights_of_a_candidate_add_up_to_its_score(reader):
    (reading,) = reader.read(page_of(EMMA))
    for candidate in reading.regions[0].candidates:
        terms = reader.scorer.terms(candidate.features, kinds_of(candidate.field, reading.shape, True))
        assert sum(weight for _, weight in terms) == pytest.approx(candidate.score)
    prices = {each.values[0]: each.confidence for each in reading.regions[0].candidates if each.field.name == "price"}
    assert len(prices) == 2
    assert sum(prices.values()) < 1


def test_the_graph_has_a_label_for_each_record_and_no_candidate_that_lost():
    crawl = Crawl().add({"https://shop.example/emma": EMMA})
    assert crawl.select("SELECT ?label { [] a oc:Record ; rdfs:label ?label }") == [("Emma",)]
    prices = "SELECT ?value { [] oc:candidateValue ?value ; oc:valueSource/oc:proposes book:price }"
    assert crawl.select(prices) == [("7.5",)]
