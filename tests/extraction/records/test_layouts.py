"""Whole pages in many layouts, languages and encodings. `expected.json` has the records of each."""

import json
from decimal import Decimal
from pathlib import Path

import pytest

from tests.extraction.records.extracting import records_of

PAGES = Path(__file__).with_name("pages")
EXPECTED = json.loads((PAGES / "expected.json").read_text("utf-8"))


@pytest.mark.parametrize("name", sorted(path.stem for path in PAGES.glob("*.html")))
def test_a_page_gives_its_records(name):
    expected = [{"main": False, **record} for record in EXPECTED[name]["records"]]
    for record in expected:
        if record.get("price"):
            record["price"] = Decimal(record["price"])
    ontology = PAGES / f"{EXPECTED[name]['ontology']}.ttl" if "ontology" in EXPECTED[name] else "books"
    found = records_of((PAGES / f"{name}.html").read_bytes(), EXPECTED[name]["url"], ontology)
    found = [{**got, "type": got.get("type_")} for got in found]
    assert [{key: got[key] for key in wanted} for got, wanted in zip(found, expected, strict=True)] == expected
