import pytest

from ontocrawl.deepweb.forms.live_form import FormLoader
from ontocrawl.deepweb.paging import Pager
from ontocrawl.extraction.page import parse_page
from ontocrawl.ontology.load import load_domain
from ontocrawl.web.messages import Response

SEARCH = "http://shop.example/search"


@pytest.fixture(scope="module")
def pager():
    domain = load_domain("books")
    return Pager(domain, FormLoader(domain, allow_post=False))


@pytest.fixture(scope="module")
def following(pager):
    def following(html):
        page = parse_page(Response(f"{SEARCH}?p=2", 200, body=f"<meta charset=utf-8>{html}".encode()))
        return next((step.request().url for step in pager.steps(page, 2, SEARCH, {}, {page.url})), None)

    return following


@pytest.mark.parametrize(
    "html",
    [
        '<link rel="next" href="?p=3">',
        '<a href="?p=1">« Previous</a> <a href="?p=3">Next 20 results &gt;&gt;</a>',
        '<a href="?p=3" aria-label="Nächste Seite"><svg></svg></a>',
        '<a href="?p=3"><img src="n.gif" alt="次へ"></a>',
        '<a href="/stars/3">3</a> <a href="?p=1">1</a> 2 <a href="?p=3">3</a> <a href="?p=9">»</a>',
        '<a href="?p=3">›</a> <a href="?p=9">»</a>',
        '<li class="pager-next"><a href="?p=3"><i></i></a>',
        '<a href="/offers/2" rel="next">Next</a> <a href="?p=3">3</a>',
        '<a aria-label="next page" href="?p=1">« Previous</a> <a aria-label="next page" href="?p=3">Next »</a>',
        '<a href="?p=9">Sivu 9</a> <a href="?p=3">Sivu 3</a>',
        '<a class="next page-numbers" href="?p=3">Vanhemmat artikkelit</a>',
        '<div class="nav-previous"><a href="?p=3">← Older posts</a></div>',
        '<a href="#">Next</a> <a href="?p=3">Next</a>',
        '<form action="/search"><button name=p value=1>Back</button><button name=p value=3>Next</button></form>',
    ],
)
def test_the_next_page_is_found(following, html):
    assert following(html) == f"{SEARCH}?p=3"


def test_an_address_can_say_that_it_is_the_next_page(following):
    assert following('<a href="?paged=1">Uudemmat</a> <a href="?paged=3">Vanhemmat</a>') == f"{SEARCH}?paged=3"


@pytest.mark.parametrize(
    "html",
    [
        '<a href="/book/7">The Next Generation</a>',
        '<a href="http://other.example/search?p=3">Next</a>',
        '<a href="?shelf=poetry">Poetry (3)</a>',
        '<a href="/cart/add">Next</a>',
        '<form action="/checkout"><button>Next</button></form>',
        '<form action="/search"><input type="password" name="pw"><button>Next</button></form>',
        '<form action="/search"><button disabled>Next</button></form>',
    ],
)
def test_nothing_else_is_followed(following, html):
    assert following(html) is None
