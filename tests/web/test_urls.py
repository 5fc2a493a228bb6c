import pyoxigraph as ox
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontocrawl.extraction.response import site_term
from ontocrawl.rdf import iri_of
from ontocrawl.web import urls

AWKWARD = st.text(st.sampled_from("ab/.:?#[]|%2eE7 \\@^`{}<>\"'é\n\0") | st.characters(), max_size=30)


@pytest.mark.parametrize(
    ("reference", "url"),
    [
        ("../c?x=[1]|2#part", "http://a.example/c?x=%5B1%5D%7C2"),
        ("/%7euser/%c3%a9/100%", "http://a.example/~user/%C3%A9/100%25"),
        ("//me:secret@B.example:80", "http://b.example/"),
        ("http://[::1]:81", "http://[::1]:81/"),
        ("mailto:someone@a.example", None),
        ("http://[bad", None),
    ],
)
def test_a_reference_resolves_as_in_a_browser(reference, url):
    assert urls.resolve(reference, "http://a.example/b/") == url


@given(st.sampled_from(["", "//", "http://", "https://b.example/"]), AWKWARD)
def test_a_resolved_url_is_an_iri_and_resolves_to_itself(start, rest):
    url = urls.resolve(start + rest, "http://a.example/b/")
    if url:
        assert urls.resolve(ox.NamedNode(url).value) == url
        assert ox.NamedNode(iri_of(site_term(url)))


@given(
    st.sampled_from(["", "/", "http://B.example:80", "https://0x7f.1:0443", "http://a:b", "http://a.example:99999"]),
    st.text("aB/.:?#@'_~=;%2e", max_size=12),
    st.sampled_from(["https://me@a.example:444/b/c?d", "file:///C:/b/", "about:blank"]),
)
def test_the_shortcut_for_plain_references_agrees_with_the_parser(start, rest, base):
    assert urls.resolve(f"{start}/{rest}", base) == urls.resolve(f" {start}/{rest}", base)


def test_a_site_is_the_same_with_or_without_www_and_tls():
    assert urls.site("https://www.a.example/x") == urls.site("http://a.example/") != urls.site("http://a.example:81/")
