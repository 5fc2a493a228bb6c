import os
from decimal import Decimal

import pytest

import ontocrawl
from ontocrawl.errors import InputError

EMMA = "<title>Emma</title><h1>Emma</h1><p>Author: Émile Zola<p>£7.50<p>ISBN 0141439580<p>Colour: green"
URL = "https://shop.example/emma"
ONTOLOGY = """@prefix : <http://example.org/mine#> . @prefix book: <https://w3id.org/ontocrawl/books#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
<http://example.org/mine> a owl:Ontology ; owl:imports <https://w3id.org/ontocrawl/books> .
"""


@pytest.mark.parametrize("html", [EMMA, EMMA.encode("utf-8-sig"), ("<meta charset=latin-1>" + EMMA).encode("latin-1")])
def test_text_and_bytes_give_the_rows_of_an_export(html):
    (row,) = ontocrawl.extract(html, URL)
    assert (row["page"], row["main"], row["author"], row["price"]) == (URL, True, ["Émile Zola"], Decimal("7.5"))


def test_one_page_leaves_nothing_behind_for_the_next():
    assert ontocrawl.extract(EMMA, URL)
    assert [row["title"] for row in ontocrawl.extract(EMMA.replace("Emma", "Nana"), URL)] == ["Nana"]
    assert ontocrawl.extract("<p>Nothing", URL) == []


def test_an_edited_ontology_is_read_again(tmp_path):
    (path := tmp_path / "mine.ttl").write_text(ONTOLOGY)
    assert "colour" not in ontocrawl.extract(EMMA, URL, path)[0]
    path.write_text(ONTOLOGY + ":colour a owl:DatatypeProperty ; rdfs:domain book:Book .")
    os.utime(path, ns=(0, path.stat().st_mtime_ns + 1))
    assert ontocrawl.extract(EMMA, URL, path)[0]["colour"] == "green"


@pytest.mark.parametrize(("html", "url", "said"), [(URL, EMMA, "not a web address"), (None, URL, "text or bytes")])
def test_bad_arguments_are_named(html, url, said):
    with pytest.raises(InputError, match=said):
        ontocrawl.extract(html, url)
