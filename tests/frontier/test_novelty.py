"""Crawls of small shops whose filters, forms and tokens would take the budget."""

import random
from collections import Counter
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest

from ontocrawl.frontier.novelty import Brought
from ontocrawl.settings import Strategy
from ontocrawl.web import urls
from tests.frontier.crawling import BOOKISH, DULL, A, Crawl, links

FIRST = ["Salt", "Winter", "Glass", "Night", "Low", "Long", "Paper", "Cold"]
LAST = ["Roads", "Ferry", "Orchard", "Harbour", "Tide"]


def title(n):
    return f"{FIRST[n % 8]} {LAST[n % 5]}"


def isbn(n):
    digits = f"97819{n:07}"
    return digits + str(-sum(int(digit) * (1 + at % 2 * 2) for at, digit in enumerate(digits)) % 10)


def book(n, more=""):
    facts = f"<p>by Nora Vale</p><p class=price>£{8 + n}.50</p><p>ISBN: {isbn(n)}</p><p>Publisher: Heron Press</p>"
    return f"<title>{title(n)}</title><main><h1>{title(n)}</h1>{facts}</main><nav>{more}</nav>"


def shelf(numbers, more="", address="/book/{}".format):
    card = "<li class=book><h3><a href='{}'>{}</a></h3><p>by Nora Vale</p><p class=price>£{}.50</p></li>"
    cards = "".join(card.format(address(n), title(n), 8 + n) for n in numbers)
    return f"<title>Books</title><main><h1>Books</h1><ul>{cards}</ul></main><nav>{more}</nav>"


def number(url):
    return int(urlsplit(url).path.split("/")[2])


def shop(url):
    """Twenty books, five a page, behind filters that combine, each with a review form."""
    path, query = urlsplit(url).path, dict(parse_qsl(urlsplit(url).query))
    if path.endswith("/review"):
        return f"<title>Review {title(number(url))}</title><h1>Write a review</h1>{BOOKISH}"
    if path.startswith("/book/"):
        return book(number(url), f"<a href={path}/review>Review this book</a>")
    page = int(query.pop("page", 0))
    facets = {"format": ["Paperback", "Hardback", "Ebook"], "genre": ["Novels", "Poetry"], "sort": ["Title", "Author"]}
    more = [f"<a href='/?{urlencode(query | {name: each})}'>{each}</a>" for name in facets for each in facets[name]]
    more += [f"<a href='/?{urlencode(query | {'page': page + 1})}'>Next</a>"] * (page < 3)
    return shelf(range(5 * page, 5 * page + 5), "".join(more))


def test_books_and_the_pager_rise_while_filters_and_review_forms_sink():
    crawl = Crawl(shop)
    order = crawl.order(38)
    assert {f"book/{n}" for n in range(20)} <= set(order)
    assert crawl.brought[Brought.NEW] == 24


def test_a_site_that_has_run_dry_leaves_the_budget_to_one_that_has_not():
    def web(url):
        n = random.Random(url).randrange(10**6)
        more = links(*(f"/book/{n + step}" for step in range(3)))
        return book(n % 40, more) + f"<p>ISBN: {isbn(n)}" if "new.test" in url else shelf(range(5), more)

    order = Crawl(web, ["http://dry.test/", "http://new.test/"]).order(30)
    assert Counter(map(urls.site, order))["dry.test"] <= 6


def test_a_list_without_records_pays_for_the_pages_that_it_leads_to():
    def web(url):
        if "/book/" in url:
            return book(number(url))
        if "/letter/" in url:
            return DULL + links(*(f"/book/{4 * number(url) + n}" for n in range(4)))
        return DULL + links(*(f"/{folder}/{n}" for n in range(6) for folder in ("news", "letter"))) * (url == A)

    assert sum(url.startswith("news") for url in Crawl(web).order(33)) <= 2


@pytest.mark.parametrize("strategy", Strategy)
def test_each_page_is_counted_by_what_it_brought(strategy):
    web = {"": book(1, links("again", "weather", "gone")), "again": book(1), "gone": None}
    crawl = Crawl(web, strategy=strategy)
    crawl.order()
    assert crawl.brought == dict.fromkeys(Brought, 1)


def test_the_relative_links_of_a_page_for_any_address_come_to_an_end():
    lost = "<title>Oops</title><p>We could not find that." + links("fiction/", "poetry/", "help/")
    crawl = Crawl(lambda url: lost if url != A else links("/old/list"))
    assert len(crawl.order()) <= 14
    assert crawl.dropped["growing-url"]


@pytest.mark.parametrize("strategy", Strategy)
def test_a_calendar_is_left_only_once_its_pages_bring_nothing(strategy):
    def web(url):
        year = int(url.rpartition("=")[2]) if "=" in url else 1900
        return (book(year) if year < 1960 else f"<title>{year}</title>{DULL}") + links(f"/?year={year + 1}")

    crawl = Crawl(web, strategy=strategy)
    assert (len(crawl.order(200)), crawl.dropped["calendar"]) == (110, 1)


@pytest.mark.parametrize("address", ["/book/{n}?from={token}", "/book/{n}/{token}", "/book/{n}?a={token}&b=x{token}"])
def test_a_part_of_a_url_that_never_changes_the_page_is_learned(address):
    chance = random.Random(1)

    def web(url):
        more = links(*(address.format(n=n, token=chance.randrange(999)) for n in range(6)))
        return book(number(url), more) if url != A else shelf((), more)

    crawl = Crawl(web)
    order = crawl.order()
    assert {number(A + url) for url in order[1:]} == set(range(6))
    assert len(order) <= 13
    assert crawl.dropped["duplicate-url"]


def test_a_parameter_that_is_idle_on_one_path_still_counts_on_another():
    def web(url):
        if "/item" in url:
            return book(10 + int(url.rpartition("=")[2]))
        more = links(*(f"/book/{n}?id={n + step}" for n in range(4) for step in range(4)))
        return book(number(url), links(*(f"/item?id={n}" for n in range(6)))) if url != A else shelf((), more)

    crawl = Crawl(web)
    assert sum(url.startswith("item") for url in crawl.order()) == 6
    assert crawl.dropped["duplicate-url"]


@pytest.mark.parametrize(
    ("page", "html", "canonical", "is_fetched"),
    [
        ("book/1?from=list", book(1), "book/1", False),
        ("wiki/UK", DULL, "wiki/United_Kingdom", False),
        ("books?page=2", shelf(range(5)), "books", True),
        ("books-2.html", shelf(range(5)), "books.html", True),
        ("book/2", book(2), "book/1", True),
    ],
    ids=["variant", "alias", "second page", "second file", "second volume"],
)
def test_a_canonical_url_is_not_fetched_unless_it_is_the_first_page_of_a_list(page, html, canonical, is_fetched):
    web = {page: f"<link rel=canonical href=/{canonical}>{html}{links(f'/{canonical}')}"}
    assert (canonical in Crawl(web, [A + page]).order()) is is_fetched


def test_a_canonical_url_that_different_pages_name_is_fetched():
    web = {name: f"<link rel=canonical href=/emma>{book(n, links('emma'))}" for n, name in enumerate(["salt", "tide"])}
    assert Crawl(web, [A + "salt", A + "tide"]).order()[-1] == "emma"


@pytest.mark.parametrize("is_needed", [False, True])
def test_a_stamped_session_is_cut_and_given_back_to_a_site_that_needs_it(is_needed):
    chance = random.Random(2)

    def web(url):
        token = chance.randrange(10**9, 10**10)
        more = links(f"/home/{token}", *(f"/book/{n}/{token}" for n in range(8)))
        if url != A and is_needed and not url[-10:].isdigit():
            return None
        return book(number(url), more) if "/book/" in url else shelf((), more)

    crawl = Crawl(web)
    assert len(crawl.order()) == 10 + 2 * is_needed
    assert crawl.brought[Brought.NEW] >= 8
