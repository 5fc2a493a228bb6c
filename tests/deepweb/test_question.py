from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontocrawl.deepweb.question import parse_question
from ontocrawl.errors import InputError
from ontocrawl.ontology.load import load_domain

RECORD = {"title": "Jane Eyre", "author": ["Charlotte Brontë"], "price": Decimal("7.5"), "datePublished": "1847-10"}


@pytest.fixture(scope="module")
def books():
    return load_domain("books")


@pytest.mark.parametrize("name", ["author", "AUTHOR ", "book:author", "writer", "Autor"])
def test_a_property_goes_by_any_of_its_names(books, name):
    (term,) = parse_question([f"{name}= Jane  Austen"], books)
    assert (term.name, term.text) == ("author", "Jane Austen")


def test_two_ends_make_one_range_and_text_has_none(books):
    price, title = parse_question(["price>=5", "title=Wait..What", "price<=9.50"], books)
    assert (price.low, price.high, title.text) == ("5", "9.50", "Wait..What")


@pytest.mark.parametrize(
    ("terms", "message"),
    [
        ([], "Say what to search for"),
        (["auther=Austen"], "Did you mean author"),
        (["colour=red"], "Its properties are: author"),
        (["author="], "nothing to search for"),
        (["price=cheap"], "price takes a number"),
        (["price=9..5"], "past its end"),
        (["price<5"], "Write price<=5"),
        (["price=5", "price=6"], "given twice"),
        (["year=1851-13"], "datePublished takes a date"),
        (["author:Austen"], "Write author=Austen"),
        (["author=Jane Austen price<=10"], "'price<=10' is a term of its own"),
        (["title>=M"], "has no range"),
        (["title=" + "x" * 500], "may have 500 characters"),
    ],
)
def test_a_bad_question_is_explained(books, terms, message):
    with pytest.raises(InputError, match=message):
        parse_question(terms, books)


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("author=bronte", True),
        ("author=Anne Bronte", False),
        ("author=Austen", False),
        ("publisher=Lantern", None),
        ("price=7.50", True),
        ("price=..7", False),
        ("datePublished=1847", True),
        ("datePublished=1847-10-16..", None),
        ("datePublished=..1847-09", False),
        ("bronte", True),
        ("governess", None),
    ],
)
def test_an_item_bears_a_term_out_or_contradicts_it_or_says_too_little(books, text, verdict):
    (term,) = parse_question([text], books)
    assert term.check(RECORD) is verdict


@pytest.mark.parametrize(
    ("asked", "held", "verdict"),
    [
        ("author=Jane Austen", "Austen, J.", True),
        ("author=J. R. R. Tolkien", "John Ronald Reuel Tolkien", True),
        ("author=Laurell K. Hamilton", "Laurell Hamilton", True),
        ("author=Mueller", "Herta Müller", True),
        ("author=Sorby", "Kari Sørby", True),
        ("author=Dostoevsky", "Fyodor Dostoyevsky", True),
        ("author=村上", "村上春樹", True),
        ("author=James Patterson", "Richard North Patterson", False),
        ("author=James Patterson", "James P. Hogan", False),
        ("author=Harris", "Kim Harrison", False),
        ("title=Pride and Prejudice", "Pride & Prejudice", True),
        ("title=whale", "Whales of the World", True),
        ("title=Goblet of Fire", "Chamber of Secrets", False),
    ],
)
def test_words_are_compared_as_people_spell_them(books, asked, held, verdict):
    (term,) = parse_question([asked], books)
    assert term.check({term.column: held}) is verdict


@given(st.sampled_from(["", "price", "year", "isbn", "subject"]), st.text("=<>.-019 aé\n\ud800", max_size=9))
def test_any_text_is_a_question_or_a_clear_error(books, name, rest):
    try:
        (term,) = parse_question([name + rest], books)
    except InputError:
        return
    assert term.text or term.low or term.high
    assert term.check(RECORD) in (True, False, None)
