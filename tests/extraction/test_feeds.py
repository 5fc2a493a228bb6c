import json
from decimal import Decimal
from functools import cache

import pytest

from ontocrawl.extraction.extractor import Extractor
from ontocrawl.extraction.outlinks import Detail
from ontocrawl.ontology.load import load_domain
from ontocrawl.rdf import Facts
from ontocrawl.store.decide.pages import Decider
from ontocrawl.store.export.records import rows
from ontocrawl.web.messages import Response

SITE = "https://library.example"
OPDS = """<?xml version="1.0"?><feed xmlns="http://www.w3.org/2005/Atom" xmlns:dc="http://purl.org/dc/terms/"
xmlns:opds="http://opds-spec.org/2010/catalog"><title>New</title><author><name>The Library</name></author>
<link rel="next" href="?from=2&n=2"/><link rel="search" href="/find/{searchTerms}"/>
<entry><title>By author</title><link rel="subsection" type="application/atom+xml" href="/authors"/></entry>
<entry><title>Manifest</title><id>urn:isbn:9780140447576</id><published>2020-01-01</published><dc:issued>1848</dc:issued>
<author><name>Karl Marx</name></author><author><name>Friedrich Engels</name></author><link href="/book/1"/>
<link rel="http://opds-spec.org/acquisition/buy" href="/1.epub"><opds:price currencycode="EUR">2.500</opds:price></link>
</entry><entry><title>Cut off"""
RSS = """<rss xmlns:c="http://purl.org/rss/1.0/modules/content/"><channel><title>Notes on books</title>
<item><title>Emma</title><link>/notes/1</link><author>me@library.example (Ann Reader)</author>
<pubDate>Tue, 10 Jun 2003 04:00:00 GMT</pubDate><c:encoded><![CDATA[<p>One.</p><p>Two.</p>]]></c:encoded>{}</item>
</channel></rss>"""


@cache
def stages(ontology):
    domain = load_domain(ontology)
    return domain, Extractor(domain), Decider(domain)


def read(body, media_type, ontology="books", encoding="utf-8", **headers):
    """The records, with the values that they have, and the links, with whether each leads to the next page."""
    domain, extractor, decider = stages(ontology)
    sent = (("content-type", media_type), *headers.items())
    response, facts = Response(url=f"{SITE}/feed", status=200, headers=sent, body=body.encode(encoding)), Facts()
    (outlinks,) = extractor.extract_all([response], facts, Detail.LINKS)
    decider.decide("".join(facts.evidence + facts.bulk).encode())
    dropped = ("page", "main", "type", "incomplete", "record")
    found = [{k: v for k, v in row.items() if v and k not in dropped} for row in rows(decider.graph, domain)]
    return found, {link.target.removeprefix(SITE): link.is_next for link in outlinks.links}


def test_an_opds_catalogue_gives_its_books_and_its_further_pages():
    book = {"title": "Manifest", "author": ["Karl Marx", "Friedrich Engels"], "isbn": "9780140447576"}
    book |= {"datePublished": "1848", "price": Decimal("2.5"), "priceCurrency": "EUR", "detailPage": f"{SITE}/book/1"}
    links = {"/feed?from=2&n=2": True, "/authors": False, "/book/1": False}
    assert read(OPDS, "application/atom+xml;profile=opds-catalog") == ([book], links)


def test_a_post_is_an_article_and_no_book():
    post = {"headline": "Emma", "author": ["Ann Reader"], "datePublished": "2003-06-10", "body": "One.\nTwo."}
    assert read(RSS.format(""), "text/xml", "articles")[0] == [post | {"detailPage": f"{SITE}/notes/1"}]
    assert read(RSS.format(""), "application/rss+xml") == ([], {"/notes/1": False})


@pytest.mark.parametrize(("declared", "encoding"), [("Shift_JIS", "shift_jis"), ("UTF-8", "utf-8-sig")])
def test_a_feed_is_read_in_its_encoding(declared, encoding):
    feed = f'\r\n<?xml version="1.0" encoding="{declared}"?>{RSS.format("").replace("Emma", "草枕")}'
    assert read(feed, "application/rss+xml", "articles", encoding)[0][0]["headline"] == "草枕"


def test_an_entry_with_an_isbn_is_a_book_without_the_date_of_its_post():
    ((book,), _) = read(RSS.format("<isbn>0141439580</isbn>"), "application/rss+xml")
    assert (book["isbn"], book.get("datePublished")) == ("9780141439587", None)


@pytest.mark.parametrize(
    ("document", "headers"),
    [
        ({"results": [{"book_title": "Emma", "ISBN": 9780141439587, "writer": "Austen"}], "next": "/feed?p=2"}, {}),
        (
            {"columns": ["title", "isbn", "author"], "rows": [["Emma", "9780141439587", "Austen"]]},
            {"link": '</feed>; rel="first", </feed?p=2>; rel="next"'},
        ),
        (
            {
                "links": [{"rel": "self", "href": "/feed"}, {"rel": "next", "href": "feed?p=2"}],
                "publications": [
                    {
                        "metadata": {
                            "title": "Emma",
                            "identifier": "urn:isbn:9780141439587",
                            "author": {"name": "Austen"},
                        }
                    }
                ],
            },
            {},
        ),
    ],
)
def test_the_keys_of_json_are_matched_to_the_ontology_s_terms(document, headers):
    document["facets"] = [{"name": "publisher", "price": 3}]
    found = read(json.dumps(document), "application/json", **headers)
    assert found == ([{"title": "Emma", "author": ["Austen"], "isbn": "9780141439587"}], {"/feed?p=2": True})


@pytest.mark.parametrize("body", ["", "[", "[" * 100_000, "<feed>" + "<entry>" * 5000, '<?xml encoding="x"?><rss>'])
def test_a_broken_feed_is_a_page_with_nothing_on_it(body):
    assert read(body, "application/json") == read(body, "application/xml") == ([], {})
