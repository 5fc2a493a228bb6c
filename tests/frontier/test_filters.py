from functools import cache

import pytest

from ontocrawl.frontier.filters import LinkFilter
from ontocrawl.ontology.load import load_domain


@cache
def link_filter():
    return LinkFilter(load_domain("books"))


def refusal(target, anchor=""):
    return link_filter().refusal(f"http://shop.test{target}", anchor)


@pytest.mark.parametrize(
    ("target", "anchor"),
    [
        ("/book/search-and-destroy", "Search and Destroy"),
        ("/catalogue/seek-and-destroy-12/", ""),
        ("/book/sign-off", "Sign Off"),
        ("/title/unsubscribe", "Unsubscribe"),
        ("/p/how-to-log-out-of-everything", ""),
        ("/p/12", "Add to Cart: Why We Shop"),
        ("/find?q=the+last+sign+off", ""),
        ("/wiki/Delete", "Delete"),
        ("/catalog-outlet", ""),
        ("/book/learning-node.js", ""),
        ("/tag/d3.js", "d3.js"),
        ("/p/all-about.zip", "All About .zip"),
        ("/wiki/File:Cover.jpg", "Cover"),
    ],
)
def test_a_real_page_is_followed(target, anchor):
    assert refusal(target, anchor) is None


@pytest.mark.parametrize(
    ("target", "anchor"),
    [
        ("/logout", ""),
        ("/account/member_logout.php", ""),
        ("/wiki/Special:UserLogout", ""),
        ("/index.php?title=Special%3AUserLogout&returnto=The+Hobbit", ""),
        ("/shop/bookbag?action=Place+in+Bookbag&item=3", ""),
        ("/x?id=3", "20% Off Add To Cart"),
        ("/x?id=3", "Add Emma to your basket (£7.99)"),
        ("/x?id=3", "Jetzt in den Warenkorb »"),
        ("/book/war-and-peace?add-to-cart=12", ""),
        ("/book/war-and-peace/delete", ""),
        ("/book/12", "Add to cart"),
        ("/posts/delete?id=3", ""),
        ("/addToBasket.do?sku=1", ""),
    ],
)
def test_a_link_that_acts_is_not(target, anchor):
    assert refusal(target, anchor) == "acting-link"


@pytest.mark.parametrize(
    ("target", "anchor"),
    [("/cover.JPG", ""), ("/annual%20report.pdf", "annual report.pdf"), ("/files/report.pdf", "Download report.pdf")],
)
def test_a_file_is_no_page(target, anchor):
    assert refusal(target, anchor) == "not-a-page"


@pytest.mark.parametrize(
    ("target", "is_calendar"),
    [("/events?month=3&year=2031", True), ("/2031/03/", True), ("/?callno=1940", False), ("/?candidate=7", False)],
)
def test_only_a_date_makes_a_calendar(target, is_calendar):
    assert bool(link_filter().calendar(f"http://shop.test{target}")) is is_calendar
