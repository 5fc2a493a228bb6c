from datetime import date, timedelta
from decimal import Decimal

import pytest
from babel.dates import format_date, format_timedelta
from babel.numbers import format_currency
from hypothesis import given, settings
from hypothesis import strategies as st
from stdnum import isbn

from ontocrawl.extraction.values.books.isbn import isbn_13
from ontocrawl.extraction.values.readers import READERS
from ontocrawl.ontology.shape import ValueType
from tests.extraction.values.reading import compiled, find, locale, parse, reader_of


def test_every_value_type_has_a_reader():
    assert set(ValueType) <= READERS.keys()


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
        ("$120K a year", "120000"),
        ("£2.5 million", "2500000"),
        ("$5 M", "5"),
        ("$ 12 99", "12.99"),
        ("1.119 ,01 €", "1119.01"),
    ],
)
def test_amounts(text, amount):
    assert parse("books.price", text) == [Decimal(amount)]


@settings(max_examples=60)
@given(
    st.decimals("0.01", "99999.99", places=2),
    st.sampled_from([("en_US", "USD"), ("de_DE", "EUR"), ("fr_FR", "EUR"), ("pt_BR", "BRL"), ("pl_PL", "PLN")]),
)
def test_an_amount_is_read_as_its_locale_writes_it(amount, place):
    locale, currency = place
    assert parse("books.price", format_currency(amount, currency, locale=locale), locale[:2]) == [amount]


@pytest.mark.parametrize(
    ("language", "host", "price", "code"),
    [
        ("en", "shop.example", "$5", "USD"),
        ("en", "shop.example.ca", "$5", "CAD"),
        ("en", "shop.example.co", "$5", "USD"),
        ("en-AU", "shop.example", "$5", "AUD"),
        ("da", "shop.example", "50 kr.", "DKK"),
        ("zh-TW", "shop.example", "350元", "TWD"),
        ("ja", "shop.example", "¥500", "JPY"),
    ],
)
def test_a_shared_sign_means_the_currency_of_the_page(language, host, price, code):
    assert reader_of("books.price").parse(price, locale(language.lower(), host)).currency == code


@settings(max_examples=100)
@given(
    st.dates(date(1800, 1, 1), date(2030, 1, 1)),
    st.sampled_from(["en-us", "en-gb", "de", "fr", "es", "it", "pt", "nl", "pl", "cs", "ru", "hu", "tr", "ja", "ko"]),
    st.sampled_from(["medium", "long"]),
)
def test_a_date_is_read_as_its_locale_writes_it(day, language, width):
    text = format_date(day, width, locale=language.replace("-", "_"))
    assert parse("books.datePublished", text, language) == [day.isoformat()]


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
        ("11/23/10", "en-us", "2010-11-23"),
    ],
)
def test_a_date_is_as_precise_as_its_text(text, language, iso):
    assert parse("books.datePublished", text, language) == [iso]


@settings(max_examples=50)
@given(st.from_regex(r"[1-8]0[0-9]{7}", fullmatch=True))
def test_an_isbn_of_ten_digits_becomes_thirteen(digits):
    ten = next(digits + check for check in "0123456789X" if isbn.is_valid(digits + check))
    assert parse("books.isbn", f"{ten[:3]}-{ten[3:]} (pbk.)") == [isbn.to_isbn13(ten)]


@settings(max_examples=200)
@given(st.from_regex(r"(97[89])?[1-8]0[0-9]{8}|10[0-9]{7}[xX]", fullmatch=True))
def test_check_digits_agree_with_stdnum(text):
    assert isbn_13(text) == (isbn.to_isbn13(text.upper()) if isbn.is_valid(text) else None)


@pytest.mark.parametrize("text", ["9780141439540", "0141439540", "0000000000", "4006381333931"])
def test_a_wrong_isbn_is_no_isbn(text):
    assert parse("books.isbn", text) == []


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
        ("Oliver Wendell Holmes, Jr. and Mary Shelley, PhD", ["Oliver Wendell Holmes, Jr.", "Mary Shelley"]),
        ("Lewis Carroll; John Tenniel (illus.)", ["Lewis Carroll"]),
        ("Lewis Carroll\n(Author)\nJohn Tenniel\n(Illustrator)", ["Lewis Carroll"]),
        ("Tolstoy, Leo; Maude, Aylmer, tr.", ["Tolstoy, Leo"]),
        ("Mary Shelley and Institute of Arts and Letters", ["Mary Shelley", "Institute of Arts and Letters"]),
        ("Von Thomas Mann und Heinrich Mann", ["Thomas Mann", "Heinrich Mann"]),
        ("De Quincey, Thomas", ["De Quincey, Thomas"]),
        ("夏目漱石 著", ["夏目漱石"]),
        ("Food and Agriculture Organization", ["Food and Agriculture Organization"]),
        ("Arts Council and Mary Shelley, Durham University", ["Arts Council", "Mary Shelley"]),
        ("Austen, Jane (1775-1817). Auteur du texte", ["Austen, Jane"]),
        ("Unknown", []),
        ("https://shop.example/austen", []),
    ],
)
def test_people(text, names):
    assert parse("books.author", text) == names


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Ida Strand, 3 March 2024", ["Ida Strand"]),
        ("By Ida Strand and Tom Reed on March 3, 2024 in News", ["Ida Strand", "Tom Reed"]),
        ("Ida Strand, last updated on Monday, 4 March 2024", ["Ida Strand"]),
        ("Ida Strand Updated 2024-03-03", ["Ida Strand"]),
        ("Ida Strand, 10:42 AM, March 3, 2024", ["Ida Strand"]),
        ("Par Ida Strand le 3 mars 2024", ["Ida Strand"]),
        ("March 3, 2024 - Ida Strand", ["Ida Strand"]),
        ("admin on March 3, 2024 in News", ["admin"]),
        ("Ida Strand in Oslo", ["Ida Strand"]),
        ("Ida Strand for Quay Notes", ["Ida Strand"]),
        ("Ida Strand. Photographs follow", ["Ida Strand"]),
        ("Prof. Ida May Strand", ["Prof. Ida May Strand"]),
        ("Centre for Harbour Studies", ["Centre for Harbour Studies"]),
        ("Monday, 4 March 2024", []),
    ],
)
def test_a_byline_gives_only_its_names(text, names):
    assert parse("articles.author", text) == names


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
    assert parse("books.publisher", text) == [name]


@pytest.mark.parametrize(("text", "language"), [("German", "en"), ("Deutsch", "de"), ("ger", "en"), ("de-AT", "fr")])
def test_languages(text, language):
    assert parse("books.language", text, language) == ["de"]


@pytest.mark.parametrize(
    ("text", "language", "iso"),
    [
        ("1 hr 30 mins", "en", "PT1H30M"),
        ("1 hour and 5 minutes (plus cooling)", "en", "PT1H5M"),
        ("1½ hours", "en", "PT1H30M"),
        ("1 1/2 hours", "en", "PT1H30M"),
        ("5 hours hours 50 minutes minutes", "en", "PT5H50M"),
        ("1h30", "fr", "PT1H30M"),
        ("ca. 1,5 Std.", "de", "PT1H30M"),
        ("1時間20分", "ja", "PT1H20M"),
        ("20-25 min", "en", "PT25M"),
        ("PT90M", "de", "PT1H30M"),
        ("P0Y0M0DT26H0M0.000S", "en", "P1DT2H"),
        ("1:15", "en", "PT1H15M"),
    ],
)
def test_durations(text, language, iso):
    assert parse("recipes.totalTime", text, language) == [iso]


@settings(max_examples=30)
@given(st.integers(2, 40), st.sampled_from(["en", "de", "fr", "es", "pl", "ru", "tr", "zh"]))
def test_minutes_are_read_as_their_language_writes_them(minutes, language):
    text = format_timedelta(timedelta(minutes=minutes), granularity="minute", locale=language)
    assert parse("recipes.totalTime", text, language) == [f"PT{minutes}M"]


@pytest.mark.parametrize(
    ("field", "text", "values"),
    [
        ("recipes.totalTime", "PT0M", []),
        ("recipes.servings", "Serves 4-6", [4]),
        ("recipes.servings", "2.5 cups, for 4", []),
        ("recipes.ingredient", "salt\n2 eggs, beaten\nsalt", ["salt", "2 eggs, beaten", "salt"]),
        ("recipes.instructions", "Mix.\nBake.", ["Mix.\nBake."]),
        ("recipes.image", "../pie.jpg", ["https://shop.example/pie.jpg"]),
        ("recipes.image", "javascript:alert(1)", []),
        ("recipes.image", "data:image/gif;base64,R0lG", []),
        ("recipes.image", "file:///etc/passwd", []),
        ("products.availability", "Not in stock", ["OutOfStock"]),
        ("products.availability", "Sofort lieferbar", ["InStock"]),
        ("products.availability", "https://schema.org/PreOrder", ["PreOrder"]),
        ("products.availability", "Ask us", []),
        ("products.weight", "about 1.250 Kilograms", ["1.25 kg"]),
        ("products.weight", "2 lbs 3 ounces", ["2 lb 3 oz"]),
        ("products.weight", "12 x 5 cm", []),
        ("products.availability", "Email me when available", ["OutOfStock"]),
        ("products.gtin", "4 006381 333931", ["4006381333931"]),
        ("products.gtin", "4006381333932", []),
        ("products.sku", "# AB-12/3 (blue)", ["AB-12/3"]),
        ("products.brand", "N/A", []),
        ("products.brand", "{{ product.brand }}", []),
        ("travel.phone", "Call (251) 555-0156 x82 today", ["(251) 555-0156 x82"]),
        ("travel.phone", "12.03.2019", []),
        ("travel.address", "1 Quay Road,\nWhitby\nYO21 3PU", ["1 Quay Road, Whitby, YO21 3PU"]),
        ("articles.keyword", "tea, cake", ["tea", "cake"]),
    ],
)
def test_an_expected_value_is_put_in_its_normal_form(field, text, values):
    assert parse(field, text) == values


@pytest.mark.parametrize(
    ("field", "text", "found"),
    [
        ("books.price", "Was £9.99, now £5 (50% off)", [("£9.99", Decimal("9.99")), ("£5", 5)]),
        ("books.publisher", "London : Penguin, 2003.", [("Penguin", "Penguin")]),
        ("books.format", "In paperback at last", [("paperback", "paperback")]),
        ("books.isbn", "Order 0141439580 or 9780141439587", [("9780141439587", "9780141439587")]),
        ("recipes.totalTime", "Prep 10 min, bake 1 h 5 min", [("10 min", "PT10M"), ("1 h 5 min", "PT1H5M")]),
        ("travel.phone", "Order 20250123, or ring +44 20 7946 0000", [("+44 20 7946 0000", "+44 20 7946 0000")]),
        ("travel.address", "Hafenweg 2, 18055 Rostock", [("Hafenweg 2, 18055 Rostock",) * 2]),
        ("travel.address", "In May, 2019 We opened", []),
    ],
)
def test_values_are_found_by_their_form(field, text, found):
    assert find(field, text) == found


@settings(max_examples=150)
@given(
    st.lists(st.sampled_from([*"0159 .,:/-$€hm()&\nPTé٣²½著", " and ", "by ", "Jr", "1999"])).map("".join) | st.text()
)
def test_no_text_trips_a_reader(text):
    for shape, readers in map(compiled, ("books", "products", "recipes", "jobs", "travel")):
        for reader in map(readers.__getitem__, shape.fields):
            found = [*reader.find(text, locale()), reader.parse(text, locale()), reader.read([text], locale())]
            assert all(each.values and each.start <= each.end for each in found if each)
