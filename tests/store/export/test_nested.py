"""Lists, long text and nested records, through each export."""

import csv
import io
import json
import sqlite3
from contextlib import closing

import pytest

from ontocrawl.ontology.io.schema import Notation, render_schema
from ontocrawl.ontology.shape import compile_shapes
from ontocrawl.store.export.tables import write_table
from tests.extraction.records.extracting import Crawl

PLACES = ["Zürich", "Aarau; Baden", "Łódź"]
DESCRIPTION = "We weave.\n" + "It is skilled work. " * 50 + "Apply."
JOB = {
    "@type": "JobPosting",
    "title": "Weaver",
    "description": DESCRIPTION,
    "jobLocation": [{"address": place} for place in PLACES],
    "hiringOrganization": {"name": "Mill", "url": "https://mill.example/"},
}
EMPLOYER = {"name": "Mill", "website": "https://mill.example/"}


@pytest.fixture(scope="module")
def crawl():
    page = f'<title>Weaver</title><script type="application/ld+json">{json.dumps(JOB)}</script><h1>Weaver</h1>'
    return Crawl("jobs").add({"https://jobs.example/1": page})


def written(crawl, what, form):
    out = io.BytesIO()
    write_table(what, form, crawl.graph, crawl.domain, out)
    return out.getvalue()


@pytest.mark.parametrize("what", ["records", "items"])
def test_json_has_them_as_they_are_and_as_the_schema_says(crawl, what):
    row = json.loads(written(crawl, what, "jsonl"))
    assert (row["location"], row["employer"], row["description"]) == (PLACES, EMPLOYER, DESCRIPTION)
    schema = json.loads(render_schema(compile_shapes(crawl.domain), Notation.JSON_SCHEMA))
    assert schema["properties"]["employer"]["properties"].keys() == EMPLOYER.keys()


def test_csv_has_json_where_a_plain_cell_would_lose_something(crawl):
    (row,) = csv.DictReader(io.StringIO(written(crawl, "items", "csv").decode(), newline=""))
    assert (json.loads(row["location"]), json.loads(row["employer"])) == (PLACES, EMPLOYER)
    assert row["description"] == DESCRIPTION


def test_a_csv_file_tells_excel_that_it_is_utf_8(crawl, tmp_path):
    with (tmp_path / "items.csv").open("wb") as out:
        write_table("items", "csv", crawl.graph, crawl.domain, out)
    assert (tmp_path / "items.csv").read_bytes() == b"\xef\xbb\xbf" + written(crawl, "items", "csv")


def test_json_ld_has_a_node_for_a_nested_record(crawl):
    (job,) = json.loads(written(crawl, "items", "jsonld"))["@graph"]
    assert job["hiringOrganization"] == {"@type": "Organization", "name": "Mill", "sameAs": "https://mill.example/"}


def test_sqlite_has_a_table_for_a_nested_record(crawl):
    with closing(sqlite3.connect(":memory:")) as database:
        database.deserialize(written(crawl, "items", "sqlite"))
        query = "SELECT name, value FROM Job_employer JOIN Job_location AS l USING (item) ORDER BY l.position"
        assert database.execute(query).fetchall() == [("Mill", place) for place in PLACES]
