"""Which pages are worth reading for records."""

import pytest

from ontocrawl.extraction.page import parse_page
from ontocrawl.extraction.records.reader import RecordReader
from ontocrawl.ontology.load import load_domain
from ontocrawl.web.messages import Response


@pytest.fixture(scope="module")
def reader():
    return RecordReader(load_domain("books"))


@pytest.mark.parametrize(
    ("body", "is_read"),
    [
        ("<p>Author: Ann Lee<p>Published: 3 May 2021<p>Price: £4", False),
        ("<p>Written by<p>Ann Lee<footer><a href=/c>Cookbooks</a></footer>", False),
        ("<p>Author: Ann Lee<p>Publisher: Lane", True),
        ("<p>Author: Ann Lee<p>Paperback", True),
    ],
)
def test_a_byline_a_date_and_a_price_are_no_sign_of_a_book(reader, body, is_read):
    html = f"<title>Plum cake</title><body class=has-breadcrumbs><a href=/b>Books</a><h1>Plum cake</h1>{body}<p>End"
    page = parse_page(Response("https://blog.example/plum", 200, (("content-type", "text/html"),), html.encode()))
    assert bool(reader.read(page)) is is_read
