"""What pages set beside a value."""

import pytest

from tests.extraction.records.extracting import record_of, records_of

SURNAMES = ("Brontë", "Bell", "Nicholls", "Branwell", "Brunty")
ISBN = "<p>ISBN 9780141439587</p>"


@pytest.mark.parametrize(
    ("details", "expected"),
    [
        ("<p class=publisher>Penguin, 2003</p>", {"publisher": "Penguin", "datePublished": "2003"}),
        ("<p>London, Penguin 2003. Cloth.</p>", {"publisher": "Penguin", "author": []}),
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


def test_a_paragraph_below_the_name_is_no_byline_but_a_long_list_of_people_is():
    prose = "She has lived " + "nearly twenty-one years in the world with very little to vex her and " * 5
    assert record_of(f"<h1>Emma</h1><p>{prose}, Harriet Smith, her friend</p>{ISBN}")["author"] == []
    people = [f"{first} {last}" for first in ("Charlotte", "Emily", "Anne", "Branwell", "Patrick") for last in SURNAMES]
    assert record_of(f"<h1>Glass Town</h1><p>{', '.join(people)}</p>{ISBN}")["author"] == people


def test_an_item_takes_the_isbn_of_its_link_unless_that_repeats_the_question():
    links = {"Emma": "/b/9780141439587", "Persuasion": "/b?id=9780141439686", "Sanditon": "/b/7?q=9780141439518"}
    items = "".join(f"<li><a href='{link}'>{title}</a> by Jane Austen <b>£7.50</b>" for title, link in links.items())
    found = records_of(f"<title>Books</title><ul>{items}</ul>", "https://shop.example/find?q=9780141439518")
    assert {each["title"]: each["isbn"] for each in found} == {
        "Emma": "9780141439587",
        "Persuasion": "9780141439686",
        "Sanditon": None,
    }
