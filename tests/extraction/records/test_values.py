from datetime import date
from decimal import Decimal
from functools import cache

import pytest
from babel.dates import format_date
from babel.numbers import format_currency
from hypothesis import given, settings
from hypothesis import strategies as st
from stdnum import isbn

from ontocrawl.extraction.records.general import General
from ontocrawl.extraction.records.layout import tidy
from ontocrawl.extraction.records.locales import page_locale
from ontocrawl.extraction.records.money import Money
from ontocrawl.extraction.records.scan import Kit
from ontocrawl.extraction.records.values import isbn_13
from ontocrawl.ontology.shape import compile_shapes
from tests.extraction.records.extracting import books, record_of


@cache
def kit():
    general = General(books())
    return Kit(compile_shapes(books())[0], general, Money(general))


def read(name, text, language="en", host="shop.example"):
    field = next(field for field in kit().wording.fields if field.name == name)
    parsed = kit().values.parsed[tidy(text), field, page_locale(language, host)]
    return list(parsed.values) if parsed else []


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        ("3.350 €", "3350"),
        ("1.299,00 €", "1299"),
        ("€ ,89", "0.89"),
        ("$1,299.50", "1299.5"),
        ("1 250 руб.", "1250"),
        ("CHF 1'040.50", "1040.5"),
        ("12€99", "12.99"),
        ("149,- Kč", "149"),
        ("KD 3.350", "3.35"),
        ("₹ 1,23,456", "123456"),
        ("12.500000", "12.5"),
    ],
)
def test_amounts(text, amount):
    assert read("price", text) == [Decimal(amount)]


@settings(max_examples=60)
@given(
    st.decimals("0.01", "99999.99", places=2),
    st.sampled_from([("en_US", "USD"), ("de_DE", "EUR"), ("fr_FR", "EUR"), ("pt_BR", "BRL"), ("pl_PL", "PLN")]),
)
def test_an_amount_is_read_as_its_locale_writes_it(amount, place):
    locale, currency = place
    assert read("price", format_currency(amount, currency, locale=locale), locale[:2]) == [amount]


@pytest.mark.parametrize(
    ("language", "url", "price", "code"),
    [
        ("en", "https://shop.example/", "$5", "USD"),
        ("en", "https://shop.example.ca/", "$5", "CAD"),
        ("en", "https://shop.example.co/", "$5", "USD"),
        ("en-AU", "https://shop.example/", "$5", "AUD"),
        ("da", "https://shop.example/", "50 kr.", "DKK"),
        ("zh-TW", "https://shop.example/", "350元", "TWD"),
        ("ja", "https://shop.example/", "¥500", "JPY"),
    ],
)
def test_a_shared_sign_means_the_currency_of_the_page(language, url, price, code):
    page = f"<html lang={language}><h1>Emma</h1><p>Author: Jane Austen<p>Price: {price}"
    assert record_of(page, url=url)["priceCurrency"] == code


@settings(max_examples=100)
@given(
    st.dates(date(1800, 1, 1), date(2030, 1, 1)),
    st.sampled_from(["en-us", "en-gb", "de", "fr", "es", "it", "pt", "nl", "pl", "cs", "ru", "hu", "tr", "ja", "ko"]),
    st.sampled_from(["medium", "long"]),
)
def test_a_date_is_read_as_its_locale_writes_it(day, language, width):
    text = format_date(day, width, locale=language.replace("-", "_"))
    assert read("datePublished", text, language) == [day.isoformat()]


@pytest.mark.parametrize(
    ("text", "language", "iso"),
    [
        ("c1897.", "en", "1897"),
        ("Sept. 1897", "en", "1897-09"),
        ("March 3rd, 1897", "en", "1897-03-03"),
        ("10/2002", "fr", "2002-10"),
        ("04/05/2002", "en-us", "2002-04-05"),
        ("04/05/2002", "en-gb", "2002-05-04"),
        ("21 janvier 2005", "en", "2005-01-21"),
        ("2002-10-04T09:00:00Z", "en", "2002-10-04"),
        ("20021004", "en", "2002-10-04"),
        ("1897-1899", "en", "1897"),
    ],
)
def test_a_date_is_as_precise_as_its_text(text, language, iso):
    assert read("datePublished", text, language) == [iso]


@settings(max_examples=50)
@given(st.from_regex(r"[1-8]0[0-9]{7}", fullmatch=True))
def test_an_isbn_of_ten_digits_becomes_thirteen(digits):
    ten = next(digits + check for check in "0123456789X" if isbn.is_valid(digits + check))
    assert read("isbn", f"{ten[:3]}-{ten[3:]} (pbk.)") == [isbn.to_isbn13(ten)]


@settings(max_examples=200)
@given(st.from_regex(r"(97[89])?[1-8]0[0-9]{8}|10[0-9]{7}[xX]", fullmatch=True))
def test_check_digits_agree_with_stdnum(text):
    assert isbn_13(text) == (isbn.to_isbn13(text.upper()) if isbn.is_valid(text) else None)


@pytest.mark.parametrize("text", ["9780141439540", "0141439540", "0000000000", "4006381333931"])
def test_a_wrong_isbn_is_no_isbn(text):
    assert read("isbn", text) == []


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Karl Marx and Friedrich Engels", ["Karl Marx", "Friedrich Engels"]),
        ("Jacob Grimm, Wilhelm Grimm, et al.", ["Jacob Grimm", "Wilhelm Grimm"]),
        ("Melville, Herman, 1819-1891, author.", ["Melville, Herman"]),
        ("Pérez Galdós, Benito María, 1843-1920", ["Pérez Galdós, Benito María"]),
        ("Wells, H. G.; Verne, Jules", ["Wells, H. G.", "Verne, Jules"]),
        ("More, Thomas", ["More, Thomas"]),
        ("by Homer; translated by Samuel Butler", ["Homer"]),
        ("Lewis Carroll (Author), John Tenniel (Illustrator)", ["Lewis Carroll"]),
        ("Tolstoy, Leo; Maude, Aylmer, translator", ["Tolstoy, Leo"]),
        ("Oliver Wendell Holmes, Jr.", ["Oliver Wendell Holmes"]),
        ("https://shop.example/austen", []),
    ],
)
def test_people(text, names):
    assert read("author", text) == names


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("London : Chapman & Hall, 1861.", "Chapman & Hall"),
        ("Harper; 1st edition (May 1, 1999)", "Harper"),
        ("Little, Brown and Company (2004)", "Little, Brown and Company"),
        ("Reclam (UB)", "Reclam (UB)"),
    ],
)
def test_publishers(text, name):
    assert read("publisher", text) == [name]


@pytest.mark.parametrize(("text", "language"), [("German", "en"), ("Deutsch", "de"), ("ger", "en"), ("de-AT", "fr")])
def test_languages(text, language):
    assert read("language", text, language) == ["de"]
