"""What a site's pages teach each other."""

import pytest

from ontocrawl.store.decide import samples
from tests.commands import timeless
from tests.teaching import shop

TITLES = [f"{first} {second}" for first in ("Red", "Old", "Far", "Wild") for second in ("Harbour", "Garden", "Winter")]
AUTHORS = ["Ann Lee", "Bo Ray", "Cy Fox", "Di Moss"]


def book(number, heading="<h1>{}</h1>", price="<p>Price: £{}", more=""):
    title = TITLES[number]
    body = (
        f"{heading.format(title)}<p>Author: {AUTHORS[number % 4]}<p>Format: Paperback{price.format(number + 3)}{more}"
    )
    return f'<html lang="en"><title>Books</title><main>{body}</main>'


def declared(number):
    """Only the markup says what the last line is, and every fourth page has none."""
    markup = f"""<script type="application/ld+json">{{"@context": "https://schema.org", "@type": "Book",
        "name": "{TITLES[number]}", "publisher": "Lane {number}"}}</script>"""
    return book(number, more=f"<div class=zz>Lane {number}</div>{markup * bool(number % 4)}")


SITES = {
    "one-price.test": lambda number: book(number, price="<p><b>£7.99</b>"),
    "banner.test": lambda number: book(number, heading="<h1>Quill and Owl</h1><h2>{}</h2>"),
    "markup.test": declared,
}
PAGES = {shop.url(number, site): make(number) for site, make in SITES.items() for number in range(len(TITLES))}


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sites")
    shop.ingest(folder, PAGES)
    return folder / "store"


def test_a_shop_whose_books_all_cost_the_same_keeps_its_prices(store):
    assert [str(price) for price in shop.column(store, "price", "one-price.test").values()] == ["7.99"] * len(TITLES)


def test_a_heading_that_never_varies_is_not_the_name(store):
    assert sorted(shop.column(store, "price", "banner.test")) == sorted(TITLES)


def test_pages_with_markup_show_where_the_others_have_a_value(store):
    assert shop.column(store, "publisher", "markup.test") == {title: f"Lane {n}" for n, title in enumerate(TITLES)}


def test_the_graph_does_not_depend_on_the_order_or_the_runs(store, tmp_path):
    def facts(store):
        return {quad for quad in timeless(store) if "file:" not in quad}

    order = sorted(PAGES, key=lambda url: url[::-1])
    for part in (order[:7], order[7:20], order[20:]):
        shop.ingest(tmp_path, {url: PAGES[url] for url in part})
    assert facts(tmp_path / "store") == facts(store)


def test_a_site_with_one_page_or_no_weak_one_is_not_read_again(tmp_path, monkeypatch):
    monkeypatch.setattr(samples, "archived_pages", lambda *arguments: pytest.fail("A page was read again."))
    lone = {shop.url(number, f"site{number}.test"): declared(number) for number in range(4)}
    shop.ingest(tmp_path, lone | shop.pages())
    assert len(shop.column(tmp_path / "store", "price")) == len(shop.BOOKS)
