import html
import json
import re
from collections import Counter
from urllib.parse import urljoin

import pytest
import requests
from stdnum import isbn

from ontocrawl.demo import demo_sites

ISBN = re.compile(r"\b978\d{10}\b")


def get(url, **form):
    with requests.Session() as session:
        session.trust_env = False
        return session.post(url, form) if form else session.get(url)


def links(url, text):
    return [urljoin(url, html.unescape(href)) for href in re.findall(r'(?i)href="([^"]+)"', text)]


@pytest.fixture(scope="module")
def pages():
    """Everything that links lead to, while the web stays up."""
    with demo_sites() as seeds:
        found, queue = {}, seeds[:1]
        for url in queue:
            if url not in found and "add" not in url:
                response = get(url)
                assert response.status_code == 200, url
                found[url] = response.text
                queue += links(url, response.text)
        yield found


def page(pages, ending):
    return next(url for url in pages if url.endswith(ending))


def test_it_is_a_web_of_several_sites_that_links_nowhere_else(pages):
    sites = {url.split("/")[2] for url in pages}
    assert 60 <= len(pages) <= 100
    assert len(sites) == 9 and all(site.startswith("127.0.0.1:") for site in sites)


def test_isbns_are_valid_and_shared_between_sites(pages):
    sites = Counter(number for url in pages for number in ISBN.findall(url))
    assert all(map(isbn.is_valid, sites)) and max(sites.values()) == 5


def test_embedded_json_parses(pages):
    blocks = [block for text in pages.values() for block in re.findall(r'(?s)ld\+json">(.*?)</script>', text)]
    assert "Moby-Dick" in {json.loads(block)["name"] for block in blocks}


@pytest.mark.parametrize(
    ("form", "query"),
    [
        ("/advanced-search", "/search?author=jane+AUSTEN"),
        ("/suche", "/treffer?autor=austen&titel="),
        ("/catalogue/search", "results?au=austen&su=Fiction"),
    ],
)
def test_a_search_finds_books_that_no_link_leads_to(pages, form, query):
    assert "Sense and Sensibility" in get(urljoin(page(pages, form), query)).text
    assert not any("Sense and Sensibility" in text for text in pages.values())


def test_a_price_range_narrows_a_search(pages):
    text = get(urljoin(page(pages, "/advanced-search"), "/search?title=&min=8&max=10")).text
    assert set(re.findall(r"\$([\d.]+)", text)) == {"8.99", "9.99"}


def test_the_opensearch_template_works(pages):
    template = re.search(r'template="(.*?)"', pages[page(pages, "opensearch.xml")])[1]
    assert "Emma" in get(template.format(searchTerms="austen")).text


def test_the_post_form_needs_a_fresh_token_and_pages_its_results(pages):
    form = page(pages, "find.asp")
    action, token = urljoin(form, "found.asp"), re.search(r'"formkey" VALUE="(\w+)"', get(form).text)[1]
    first = get(action, T1="the", formkey=token).text
    second = get(next(url for url in links(action, first) if "page=2" in url)).text
    assert ISBN.search(second) and set(ISBN.findall(first)).isdisjoint(ISBN.findall(second))
    assert "expired" in get(action, T1="the", formkey=token).text


def test_robots_txt_names_a_sitemap_that_exists(pages):
    sitemap = get(urljoin(page(pages, "/books"), "/robots.txt")).text.split()[-1]
    assert get(sitemap).text.startswith("<?xml")


def test_a_second_web_moves_to_free_ports(pages):
    with demo_sites() as seeds:
        assert seeds[0] not in pages and get(seeds[0]).ok
    with pytest.raises(requests.ConnectionError):
        get(seeds[0])
