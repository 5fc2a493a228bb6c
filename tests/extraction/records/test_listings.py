"""Items that are read by the position of their values."""

import pytest

import ontocrawl
from ontocrawl.extraction.records.listings import ListingReader

TITLES = [f"The {first} {second}" for first in ("Red", "Old", "Far") for second in ("Harbour", "Garden", "Inn", "Sea")]
AUTHORS = ["Ann Lee", "Bo Ray", "Cy Fox", "Di Moss"]


def item(number):
    price = f"<span class=price>£{number + 3}.50</span>"
    if number % 5 == 4:
        price = f"<del>£{number + 20}.00</del> {price}"
    author = f"<p class=author>by {AUTHORS[number % 4]}</p>" * (number != 7)
    link = f"<a href=/book/{number}><img src={number}.jpg></a><h3><a href=/book/{number}>{TITLES[number]}</a></h3>"
    return f"<li>{link}{author}<p>Paperback</p>{price}</li>"


@pytest.mark.parametrize("by_position", [True, False])
def test_each_item_keeps_its_own_values_whatever_it_lacks_or_adds(monkeypatch, by_position):
    monkeypatch.setattr(ListingReader, "by_position", by_position)
    page = f"<html lang=en><title>New books</title><h1>New books</h1><ul>{''.join(map(item, range(12)))}</ul>"
    rows = ontocrawl.extract(page, "https://shop.example/new")
    assert [(row["title"], row.get("author") or [], float(row["price"])) for row in rows] == [
        (title, [AUTHORS[number % 4]] * (number != 7), number + 3.5) for number, title in enumerate(TITLES)
    ]
