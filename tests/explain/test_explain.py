import asyncio
from decimal import Decimal

import pytest

from ontocrawl.errors import CrawlError, InputError
from ontocrawl.explain.inspection import get_page, inspect
from ontocrawl.explain.report import explain_stored
from ontocrawl.ontology.load import load_domain
from ontocrawl.settings import Settings
from ontocrawl.store.reader import read_store
from ontocrawl.web.messages import Response
from tests.commands import select, succeed
from tests.servers import Reply, redirect, serve

URL = "http://shop.test/emma"
PAGE = """<html lang="en"><title>Emma \x1b[2J| Shop</title>
<form action="/find"><label>Author <input name="a"></label><label>ISBN <input name="i"></label>
<label>Colour <input name="s"></label><button>Search</button></form>
<form method="post"><label>User <input name="u"></label><input type="password" name="p"><button>Log in</button></form>
<main><h1>Emma</h1><p>by Jane Austen</p><p>Price: £7.50</p><p>List price: £9.99</p>
<dl><dt>ISBN</dt><dd>9780141439587</dd><dt>Publisher</dt><dd>John Murray</dd></dl></main>"""


def sections_of(html, domain):
    return inspect(Response(URL, 200, (("Content-Type", "text/html"),), html.encode()), domain)


def column(table, name):
    return [row[table.header.index(name)] for row in table.rows]


def test_a_page_is_explained_with_its_forms_and_its_record():
    page, search, login, record = sections_of(PAGE, load_domain("books"))
    assert dict(page.lines)["Relevant"].startswith("yes")
    assert dict(search.lines)["Entry"].startswith("yes: its fields score")
    assert column(search.tables[0], "asks for") == ["author", "isbn", None]
    assert login.lines[:2] == [("Kind", "login"), ("Entry", "no: only a search form can be one")]
    assert "1 password field" in column(login.tables[1], "cue")
    values, evidence, rivals = record.tables
    assert dict(zip(column(values, "property"), column(values, "value"), strict=True))["price"] == "7.5"
    assert f"comes to {sum(column(evidence, 'weight'))}," in dict(record.lines)["Book"]
    assert ("price", "£9.99", "passed over") in [row[:3] for row in rivals.rows]
    for *_, score, made_of in rivals.rows:
        assert sum(Decimal(term.split()[-1]) for term in made_of.split(", ")) == score


def test_a_page_that_falls_short_of_a_record_says_by_how_much():
    *_, absent = sections_of(
        "<title>Our book club</title><h1>Our book club</h1><p>We meet on Fridays.", load_domain("books")
    )
    total = sum(column(absent.tables[0], "weight"))
    assert absent.title == "No record of its own"
    assert total < 0
    assert dict(absent.lines)["Book"].startswith(f"no: the evidence comes to {total},")


def test_what_the_user_asserts_and_defines_is_shown(tmp_path):
    (tmp_path / "mine.ttl").write_text(f"""
        @prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix book: <https://w3id.org/ontocrawl/books#> .
        @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
        <urn:mine> a owl:Ontology ; owl:imports <https://w3id.org/ontocrawl/books> .
        <{URL}> <https://w3id.org/ontocrawl/ns#relevant> false .
        book:Book rdfs:subClassOf <urn:mine:Ware> . <urn:mine:Ware> owl:disjointWith book:Book .""")
    page, *_, record = sections_of(PAGE, load_domain(tmp_path / "mine.ttl"))
    assert dict(page.lines)["Relevant"].startswith("no: your ontology says so")
    assert dict(record.lines)["Is also"] == "Ware"
    assert dict(record.lines)["Contradicts"] == "Ware DisjointWith Book"


def test_a_page_off_the_topic_says_so():
    page, *others = sections_of("<title>Rain</title><p>It rained all day.", load_domain("books"))
    assert dict(page.lines)["Relevant"].startswith("no: its text scores 0,")
    assert "none of them names a concept" in dict(page.lines)["Text"]
    assert [(each.title, each.lines[0][1][:17]) for each in others] == [("Not read for records", "No sign of a Book")]


def test_inspect_follows_a_redirect_and_stores_nothing(tmp_path):
    with serve({"/": redirect("/emma"), "/emma": PAGE, "/gone": Reply(status=404)}) as site:
        shown = succeed("inspect", site.url("/"), cwd=tmp_path)
        with pytest.raises(CrawlError, match="HTTP 404"):
            asyncio.run(get_page(site.url("/gone"), Settings(delay=0)))
    assert f"Page {site.url('/emma')}" in shown
    assert "Jane Austen" in shown
    assert "passed over" not in shown
    assert "\x1b" not in shown
    assert not list(tmp_path.iterdir())


def test_inspect_names_a_file_that_is_missing(tmp_path):
    with pytest.raises(InputError, match="No such file"):
        asyncio.run(get_page(str(tmp_path / "emma.html"), Settings()))


def test_stored_things_of_every_kind_can_be_explained(demo_store):
    kinds = "oc:Page oc:Skip oc:Redirect oc:Form oc:Record"
    things = select(demo_store, f"SELECT ?thing {{ VALUES ?kind {{ {kinds} }} ?thing a ?kind }}")
    with read_store(demo_store) as reader:
        for (thing,) in things[::29]:
            first = explain_stored(reader, thing)[0]
            assert first.title.endswith(thing)
            assert first.lines


def test_an_address_may_be_typed_loosely_and_an_unknown_one_says_what_to_do(demo_store):
    ((page,), *_) = select(demo_store, "SELECT ?page { ?page a oc:Page }")
    with read_store(demo_store) as reader:
        assert explain_stored(reader, f" {page.removeprefix('http://')}#top")[0].title == f"Page {page}"
        with pytest.raises(InputError, match="no page, form or record of this store"):
            explain_stored(reader, "http://nowhere.test/> } a b")
