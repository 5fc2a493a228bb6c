"""What pages set beside a value, and things that only look like records."""

from decimal import Decimal

import pytest

from tests.extraction.records.extracting import record_of, records_of

BOOKS = (("Emma", "Jane Austen"), ("Villette", "Charlotte Brontë"), ("Silas Marner", "George Eliot"))
SURNAMES = ("Brontë", "Bell", "Nicholls", "Branwell", "Brunty")
ISBN = "<p>ISBN 9780141439587</p>"


def listing(item, head="<title>Books</title>"):
    fields = (
        {"n": n, "title": t, "author": a, "inverted": ", ".join(a.split()[::-1])} for n, (t, a) in enumerate(BOOKS, 1)
    )
    return head + "".join(f"<div>{item.format(**each)}</div>" for each in fields)


@pytest.mark.parametrize(
    "prices",
    [
        "<p><b>£12</b> <span>(£10)</span></p>",
        "<p><b>£12</b></p><p>Also as a download at £3</p>",
        "<ul><li class=selected>Print <b>£12</b><li>Download <b>£3</b></ul>",
        "<p><span class=price-new>£12</span> <span class=price-tax>£10</span></p>",
        "<p>Buy used</p><p class=price>£12</p>",
        "<p>12:-</p>",
    ],
)
def test_the_selling_price_is_not_the_lowest_amount(prices):
    assert record_of(f"<h1>Emma</h1>{prices}{ISBN}")["price"] == Decimal(12)


@pytest.mark.parametrize(
    ("details", "expected"),
    [
        ("<p class=publisher>Penguin, 2003</p>", {"publisher": "Penguin", "datePublished": "2003"}),
        ("<p>London, Penguin 2003. Cloth.</p>", {"author": []}),
        ("<p>Publisher: Penguin, London</p>", {"publisher": "Penguin"}),
        ("<dl><dt>Published:<dd><span>Leeds :</span> <span>Dent,</span> <span>1906</span></dl>", {"publisher": "Dent"}),
        ("<p>Austen, Jane, 1775-1817</p><p>2003</p>", {"datePublished": "2003"}),
        ("<p>Paperback, 2003</p>", {"datePublished": "2003"}),
        ("<p>A Comedy of Manners</p>", {"author": []}),
        ("<p>Place Hold</p>", {"author": []}),
        ("<p>作者：鲁迅著</p>", {"author": ["鲁迅"]}),
        ("<p class=card-information>Ships today</p>", {"format": None}),
    ],
)
def test_a_line_of_details(details, expected):
    record = record_of(f"<h1>Emma</h1>{details}{ISBN}")
    assert {key: record[key] for key in expected} == expected


@pytest.mark.parametrize(
    ("heading", "title"),
    [
        ("<h1>Book «Emma»</h1>", "Emma"),
        ("<h1>Jane Austen: Emma</h1><p>Author: Jane Austen</p>", "Emma"),
        ("<h1>Emma / Jane Austen</h1>", "Emma"),
        ("<h1>Emma (Abridged by Mary Lamb)</h1>", "Emma (Abridged by Mary Lamb)"),
    ],
)
def test_what_a_heading_adds_to_the_name(heading, title):
    assert record_of(heading + ISBN)["title"] == title


def test_a_number_in_the_name_is_no_date():
    assert record_of(f"<h1>1914</h1>{ISBN}")["datePublished"] is None


@pytest.mark.parametrize(
    "page",
    [
        listing("<a href=/p{n}><img alt='{title}'><p>{author}</p><p>{title}</p><p>£{n}.50</p></a>"),
        listing("<b>{inverted}</b><br><a href=/p{n}>{title}</a><br>£{n}.50"),
        listing("<h3><a href=/p{n}>{title}</a></h3><p>£{n}.50</p>", "<img alt='Heron Bookshop'>"),
        listing("<h3><a href=/p{n}>{title}</a></h3><p>£{n}.50</p>", "<h1>Novels</h1>"),
    ],
)
def test_the_names_of_a_listing(page):
    records = records_of(page)
    assert [record["title"] for record in records] == [title for title, _ in BOOKS]
    assert not any(record["title"] in record["author"] for record in records)


@pytest.mark.parametrize(
    "page",
    [
        "<h1>Arc Lamp</h1><p>by Anna Berg</p><p class=price>$129.00</p>",
        listing("<h3><a href=/p{n}>Print no. {n}</a></h3><p>by {author}</p><p>${n}9.00</p>", ""),
        listing("<h3><a href=/2024/0{n}/post>On {title}</a></h3><p>by {author}</p>"),
        "<h1>Isles</h1><p>Author: Anna Berg<p>Publisher: Dice Works<p>Players: 3<p>Playing time: 1 h<p>$30.00",
        f"<title>Heron Bookshop</title><h1>Heron Bookshop</h1><p>Our tip: Emma</p>{ISBN}",
    ],
)
def test_a_look_alike_gives_no_record(page):
    assert records_of(page) == []


def test_a_paragraph_below_the_name_is_no_byline_but_a_long_list_of_people_is():
    prose = "She has lived " + "nearly twenty-one years in the world with very little to vex her and " * 5
    assert record_of(f"<h1>Emma</h1><p>{prose}, Harriet Smith, her friend</p>{ISBN}")["author"] == []
    people = [f"{first} {last}" for first in ("Charlotte", "Emily", "Anne", "Branwell", "Patrick") for last in SURNAMES]
    assert record_of(f"<h1>Poems</h1><p>{', '.join(people)}</p>{ISBN}")["author"] == people
