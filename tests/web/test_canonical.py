import pytest

from ontocrawl.ontology.load import load_domain
from ontocrawl.web.canonical import UrlIdentity

PAGE = "http://shop.example/books/emma"


@pytest.fixture(scope="module")
def identity():
    return UrlIdentity(load_domain("books"))


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        ("/a?utm_source=mail&page=2&FBCLID=x", "/a?page=2"),
        ("/a;jsessionid=1F2E?page=2", "/a?page=2"),
        (f"/a?sid={'3c' * 16}", "/a"),
        ("/a?sid=12&s=emma", "/a?sid=12&s=emma"),
    ],
)
def test_session_and_tracking_parameters_are_cut_by_name(identity, written, kept):
    assert identity.strip(f"http://shop.example{written}") == f"http://shop.example{kept}"


def links(stamp, home="/"):
    return [f"{home}?{stamp}", *(f"/shelf/{number}?{stamp}&page=2" for number in range(12)), "/help"]


@pytest.mark.parametrize("stamp", ["visit=8021934471205", "k=9fa3c07be1d24455"])
def test_a_token_that_a_page_stamps_on_its_links_is_cut_whatever_its_name(identity, stamp):
    assert identity.unstamped(links(stamp), PAGE) == ["/", *(f"/shelf/{n}?page=2" for n in range(12)), "/help"]


@pytest.mark.parametrize(
    ("references", "page"),
    [
        (links("lang=en"), PAGE),
        (links("shop=8021934471205"), f"{PAGE}?shop=8021934471205"),
        (links("isbn=9780306406157", home="/reviews"), PAGE),
        (links("tag=8021934471205", home="http://other.example/"), PAGE),
        (links("id=8021934471205") + ["/plain"] * 20, PAGE),
        ([f"/?id=8021934471205&page={number}" for number in range(12)], PAGE),
    ],
)
def test_a_parameter_that_may_choose_the_page_stays(identity, references, page):
    assert identity.unstamped(references, page) == references
