import pytest

from ontocrawl.extraction.page import parse_page
from ontocrawl.extraction.result_pages import ResultPageReader
from ontocrawl.ontology.load import load_domain
from ontocrawl.web.messages import Response


@pytest.fixture(scope="module")
def reader():
    return ResultPageReader(load_domain("books"))


def answer(html, target="/search?q=Vale"):
    body = f"<meta charset=utf-8>{html}".encode()
    return parse_page(Response(f"http://shop.example{target}", 200, body=body, entry="urn:entry"))


@pytest.mark.parametrize(
    ("target", "html", "name", "values", "is_echo"),
    [
        ("/search?q=Vale", "", "Vale", ["Heron Press", "1999"], True),
        ("/search?q=Vale", "", "Results", ["Vale", "Heron Press"], True),
        ("/search?q=Vale", "<p>7 matches", "Salt Roads", ["Heron Press", "1999"], True),
        ("/search?q=Vale", "", "Salt Roads", ["Nora Vale", "Heron Press"], False),
        ("/search#q=Vale", "<input value=Vale>", "Search", ["Vale"], True),
        ("/book/7#q=Emma", "<p>3 reviews found", "Emma", ["Jane Austen"], False),
    ],
)
def test_a_page_of_results_is_not_taken_for_a_things_own_page(reader, target, html, name, values, is_echo):
    echo = reader.echo(answer(html, target))
    assert bool(echo and echo.explains(name, values, is_main=True)) is is_echo


def test_under_no_results_only_what_repeats_the_question_is_no_thing(reader):
    echo = reader.echo(answer("<p>Nothing was found"))
    assert [echo.explains("A link", [author], is_main=False) for author in ("Vale", "Ada Brook")] == [True, False]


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
