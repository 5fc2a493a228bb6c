"""What the server works out for the web page, called in this process."""

import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontocrawl.errors import InputError
from ontocrawl.pipeline.upgrade import open_reader
from ontocrawl.serve.snapshot import OpenSnapshot, SnapshotFiles
from ontocrawl.serve.views import write_view


@pytest.fixture(scope="module")
def view(demo_store):
    with open_reader(demo_store) as reader:
        snapshot = OpenSnapshot(SnapshotFiles.of(reader))

        def view(name, **parameters):
            write_view(name, parameters, snapshot, out := io.BytesIO())
            lines = [json.loads(line) for line in out.getvalue().splitlines()]
            return lines if name == "download" else lines[0]

        yield view


@pytest.mark.parametrize(
    ("search", "title"),
    [
        ("bronte", "Jane Eyre"),
        ("austen pride", "Pride and Prejudice"),
        ("Austen, Jane", "Pride and Prejudice"),
        ("H.G. Wells time", "The Time Machine"),
        ("978-1-9999-4741-5", "Moby-Dick"),
        ("frankenst", "Frankenstein"),
    ],
)
def test_a_search_finds_what_people_type(view, search, title):
    assert {row["title"] for row in view("items", search=search)["rows"]} == {title}


@pytest.mark.parametrize("kind", ["item", "record"])
def test_a_download_has_every_match_in_the_order_of_the_list(view, kind):
    choices = {"kind": kind, "search": "classics", "sort": "datePublished", "descending": "1"}
    rows, last = view("download", format="jsonl", **choices), view("items", page="99", **choices)
    assert len(rows) == last["total"] > last["size"] * (last["page"] - 1)
    assert [row[kind] for row in last["rows"]] == [row[kind] for row in rows][-len(last["rows"]) :]
    dates = [row["datePublished"] or "" for row in rows]
    assert dates == sorted(dates, reverse=True) and all(row["title"] for row in rows)


@pytest.mark.parametrize("kind", ["item", "record"])
@pytest.mark.parametrize("rates", [{}, {"GBP": 1, "USD": 0.5}])
def test_prices_are_compared_within_a_currency_or_by_rates(view, kind, rates):
    def rank(row):
        price, currency = row["price"], row["priceCurrency"]
        return (2,) if price is None else (0, price * rates[currency]) if currency in rates else (1, currency, price)

    given = ",".join(f"{code}:{rate}" for code, rate in rates.items())
    ranks = [*map(rank, view("download", format="jsonl", kind=kind, sort="price", rates=given))]
    assert ranks == sorted(ranks) and {each[0] for each in ranks} == ({0, 1, 2} if rates else {1, 2})


def test_a_site_narrows_the_pages_and_their_text(view):
    site, count = view("pages", search="whale")["sites"][0]
    assert view("pages", search="whale", site=site)["total"] == count
    rows = view("download", format="jsonl", kind="page", search="whale", site=site)
    assert [site in row["page"] and "whale" in row["text"] for row in rows] == [True] * count


def test_an_item_joins_its_records_and_its_edition_has_its_name(view):
    teaser = next(row for row in view("items", kind="record", search="manifesto")["rows"] if not row["main"])
    found = view("item", record=teaser["record"])
    assert found["item"]["page"] == teaser["detailPage"] == found["records"][0]["page"]
    assert found["item"]["author"] == ["Karl Marx", "Friedrich Engels"]
    facts = view("description", thing=found["item"]["record"])["facts"]["statements"]
    edition = next(each["term"]["value"] for each in facts if "edition" in each["property"].lower())
    assert view("description", thing=edition)["names"][edition] == "The Communist Manifesto"


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("SELECT * { ?s a «oc:Page»\n?s oc:status ?n }", "dot is missing"),
        ("SELECT * { ?s a «oc:Page»\n oc:status ?n }", "semicolon is missing"),
        ("SELECT ?a«,» ?b { ?a ?p ?b }", "does not belong"),
        ("SELECT * { ?s a oc:Page «.» oc:status ?n }", "should be a ;"),
        ("«SELCT» * { ?s ?p ?o }", "Did you mean SELECT?"),
        ("SELECT ?page { «page» a oc:Page }", "Did you mean ?page?"),
        ("SELECT * «{» ?s ?p '😀}' # }", "has no }"),
        ("SELECT * { ?s ?p ?o FILTER«(»?o > 1 }", "has no )"),
        ("SELECT * { ?s ?p ?o } «}»", "closes nothing"),
        ('SELECT * { ?s ?p «"»Emma }', "not closed"),
        ("SELECT * { ?s «boko:title» ?o }", "Did you mean book:title?"),
        ("SELECT * { ?s «?p» }", "a subject, a predicate and an object"),
        ("SELECT * { ?s «oc:hasFeild» 'oc:hasFeild' }", "Did you mean oc:hasField?"),
        ("SELECT * { ?s «rdfs:lable» ?o }", "Did you mean rdfs:label?"),
    ],
)
def test_a_mistake_is_marked_with_its_likely_cause(view, query, cause):
    (mistake,) = view("mistakes", query=query.replace("«", "").replace("»", ""))
    assert (mistake["start"], mistake["end"]) == (query.index("«"), query.index("»") - 1)
    assert cause in mistake["message"]


@given(
    st.lists(st.sampled_from(["SELECT", "*", "{", "}", "(", "?s", "x:y", "\n", "é", "'", '"""', "<", "#", " ", "."]))
)
def test_a_mark_lies_within_any_text(view, parts):
    query = "".join(parts)
    assert all(0 <= each["start"] <= each["end"] <= len(query) for each in view("mistakes", query=query))


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("nothing", {}),
        ("item", {}),
        ("item", {"record": "no IRI"}),
        ("page", {"url": "http://never.test/"}),
        ("download", {"format": "exe"}),
    ],
)
def test_a_bad_request_gets_a_message(view, name, parameters):
    with pytest.raises(InputError):
        view(name, **parameters)
