import pytest

from ontocrawl.extraction.page import parse_page
from ontocrawl.extraction.records.reader import RecordReader
from ontocrawl.extraction.result_pages import ResultPageReader
from ontocrawl.ontology.load import load_domain
from ontocrawl.web.messages import Response


@pytest.fixture(scope="module")
def reader():
    return ResultPageReader(load_domain("books"))


@pytest.fixture(scope="module")
def records():
    return RecordReader(load_domain("books"))


def answer(html, target="/search?q=Vale"):
    body = f"<meta charset=utf-8>{html}".encode()
    return parse_page(Response(f"http://shop.example{target}", 200, body=body, entry="urn:entry"))


ISBN = "9780141439587"
FACTS = "<p>by Nora Vale<p>Publisher: Heron Press<p>Published: 1999"
BOX = f'<form><input name=q value="{ISBN}"></form>'
EXCERPT = "<p>... is a book by <b>Nora Vale</b>, in print since 1999. Publisher: Heron Press. ISBN 9781999970093 ..."


def listing(*details, link="/book/{}"):
    names = ("Salt Roads", "The Long Tide", "Winter Harbour")
    items = (
        f'<li class=book><h3><a href="{link.format(at)}">{names[at]}</a></h3>{each}' for at, each in enumerate(details)
    )
    return f"<title>Books</title><ul>{''.join(items)}</ul>"


@pytest.mark.parametrize(
    ("target", "html", "kept"),
    [
        ("/search?q=Vale", f"<h1>Vale</h1>{FACTS}<p>ISBN: {ISBN}", []),
        ("/search?q=Vale", f"<h1>Books by Vale</h1>{FACTS}<p>ISBN: {ISBN}", []),
        ("/search?q=Vale", f"<h1>Salt Roads</h1>{FACTS}<p>ISBN: {ISBN}<p>7 matches", []),
        ("/search?q=Vale", f"<h1>Salt Roads</h1>{FACTS}<p>ISBN: {ISBN}", ["main"]),
        ("/search?q=Vale", f"<title>Books</title><h1>Salt Roads</h1>{FACTS}<p>Paperback, 300 pages", ["listed"]),
        ("/search?q=Vale", f"<h1>1 books found</h1>{FACTS}<p>ISBN: {ISBN}", []),
        ("/found#q=Vale", f"<h1>Our books</h1>{listing(f'{FACTS}<p>ISBN: {ISBN}')}", ["listed"]),
        (f"/found#q={ISBN}", f"<title>Books</title><h1>Our books</h1><p>ISBN: {ISBN}", []),
        ("/book/7#q=Emma", f"<h1>Emma</h1>{FACTS}<p>ISBN: {ISBN}<p>3 reviews found", ["main"]),
        ("/search?q=Vale", listing(*[FACTS] * 3), ["listed"] * 3),
        ("/search?q=Nora+Vale", listing(*[FACTS] * 3) + "<p>Nothing was found", []),
        ("/search?q=Brook", listing(*[FACTS] * 3) + "<p>Nothing was found", ["listed"] * 3),
        ("/search?q=Vale", listing(*[FACTS] * 3, link="?q=Vale&amp;shelf={}"), []),
        ("/search?q=Vale", listing(EXCERPT, EXCERPT, FACTS), []),
        ("/search?q=Vale", listing(*[f"{EXCERPT}<p class=price>$5.00"] * 3), ["listed"] * 3),
        (f"/search?q={ISBN}", listing(f"<p>ISBN: {ISBN}", FACTS, FACTS), ["listed"] * 2),
        (f"/search?q={ISBN}", listing(FACTS + BOX, FACTS, FACTS), ["listed"] * 2),
    ],
)
def test_what_only_repeats_the_question_or_is_an_excerpt_is_no_record(reader, records, target, html, kept):
    page = answer(html, target)
    (reading,) = records.read(page)
    likely = {at: each for at, each in enumerate(reading.regions) if each.score > 0}
    assert len(likely) >= max(len(kept), 1)
    echo = reader.echo(page)
    screened = echo.screen(likely, reading) if echo else likely
    assert ["main" if each.is_main else "listed" for each in screened.values()] == kept


@pytest.mark.parametrize(
    ("html", "total"),
    [
        ("<p>Results <b>21 – 40</b> of <b>1,135</b>", 1135),
        ("<h3>8 rows where author is Austen", 8),
        ("<p>Es gibt 12 Treffer", 12),
        ("<p>7 products found", 7),
        ("<p>No results for 9780141439587", 0),
        ("<p>Found 0 results", 0),
        ("<p>20 results per page<p>Page 1 of 5", None),
        ("<p hidden>No results found", None),
    ],
)
def test_the_total_that_a_page_states(reader, html, total):
    assert reader.stated_total(answer(html)) == total


def test_a_lone_hit_is_not_named_by_the_sites_logo(reader, records):
    logo = f"<title>{ISBN} | Quiet Corner</title><h1><a href=/>Quiet Corner</a></h1>"
    hit = "<header><h2><a href=/2020/01/salt-roads/>Salt Roads</a></h2></header>"
    page = answer(f"{logo}<p>Entries for search {ISBN}<article>{hit}{FACTS}<p>ISBN: {ISBN}", f"/search?q={ISBN}")
    (reading,) = records.read(page)
    (kept,) = reader.echo(page).screen({0: reading.regions[0]}, reading).values()
    assert kept.chosen[reading.shape.name_field].text == "Salt Roads"
