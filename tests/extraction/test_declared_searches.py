import json

import pytest
from pyoxigraph import RdfFormat, Store

from ontocrawl.ontology.load import load_domain
from ontocrawl.pipeline.analysis import Analyser
from ontocrawl.pipeline.batches import Batch
from ontocrawl.web.messages import Response, Role

DESCRIBED = """SELECT ?method ?template ?encoding {
  ?source schema:potentialAction [ a schema:SearchAction ; oc:queryEncoding ?encoding ;
    schema:target [ schema:httpMethod ?method ; schema:urlTemplate ?template ] ;
    oc:parameter [ schema:valueName "searchTerms" ] ] }"""
FIND = ("GET", "http://shop.example/find?q={searchTerms}", "utf-8")


@pytest.fixture(scope="module")
def ask():
    domain = load_domain("books")
    analyser, epochs = Analyser(domain), iter(range(1, 1000))

    def ask(body, query=DESCRIBED, role=""):
        response = Response("http://shop.example/a/b", 200, body=body.encode(), role=role)
        store = Store()
        store.load(analyser.analyse(Batch([response], next(epochs))).ntriples, RdfFormat.N_TRIPLES)
        return sorted(tuple(term.value for term in row) for row in store.query(query, prefixes=domain.prefixes))

    return ask


def json_ld(**action):
    site = {"@graph": [{"@type": "WebSite", "potentialAction": [{"@type": "SearchAction", **action}]}]}
    return f'<script type="application/ld+json">{json.dumps(site)}</script>'


def description(inside):
    return f'<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">{inside}</OpenSearchDescription>'


@pytest.mark.parametrize(
    "html",
    [
        json_ld(target="http://shop.example/find?q={words}", **{"query-input": "required name=words"}),
        json_ld(target={"@type": "EntryPoint", "urlTemplate": "/find?q={w}"}, **{"query-input": {"valueName": "w"}}),
        json_ld(target=["/find{?q}", "android-app://shop/{q}"]),
        json_ld(target="/find?q=%7Bwords%7D&utm_source=markup"),
        '<script type="application/ld+json">{"SearchAction": </script>' + json_ld(target="/find?q={q}"),
        """<div itemscope itemtype="https://schema.org/SearchAction"><meta itemprop=target content="/find?q={w}">
        <input itemprop=query-input name=w></div>""",
        '<p vocab="https://schema.org/" typeof=SearchAction><meta property=target content="/find?q={w}">',
    ],
)
def test_markup_becomes_a_template(ask, html):
    assert ask(html) == [FIND]


@pytest.mark.parametrize("target", ["/find", "javascript:find({q})", "http://{q}.example/", "/find?q={q}&key={key}"])
def test_a_template_that_cannot_be_called_is_left_out_with_a_reason(ask, target):
    assert ask(json_ld(target=target)) == []
    assert ask(json_ld(target=target), "SELECT ?why { [] oc:formsLeftOut ?why }") == [("unusable-search-template",)]


def test_a_page_names_its_description(ask):
    html = '<link rel="Search" type="application/opensearchdescription+xml" href="../os.xml"><link rel=search href=/x>'
    assert ask(html, "SELECT ?url { [] oc:openSearch ?url }") == [("http://shop.example/os.xml",)]


def test_a_description_gives_its_html_template_with_defaults(ask):
    xml = description("""<InputEncoding>ISO-8859-2</InputEncoding>
    <Url type="application/x-suggestions+json" template="/hint?q={searchTerms}"/>
    <Url type="text/html" rel="self" template="/self?q={searchTerms}"/>
    <Url type="text/html" pageOffset="0" template="/find?q={searchTerms}&amp;p={startPage}&amp;box={geo:box?}"/>""")
    expected = "http://shop.example/find?q={searchTerms}&p=0&box="
    assert ask(xml, role=Role.OPEN_SEARCH) == [("GET", expected, "iso-8859-2")]


def test_a_description_without_an_html_template_gives_that_of_its_feed(ask):
    xml = description('<Url type="application/atom+xml;profile=opds-catalog" template="/find?q={searchTerms}"/>')
    assert ask(xml, role=Role.OPEN_SEARCH) == [FIND]


def test_parameters_may_be_elements(ask):
    xml = description(
        '<Url type="text/html" method="post" template="/find"><Param name="q" value="{searchTerms}"/></Url>'
    )
    assert ask(xml, role=Role.OPEN_SEARCH) == [("POST", *FIND[1:])]


@pytest.mark.parametrize(
    "xml", ["<p>Not found", '<!DOCTYPE a [<!ENTITY e "x">]><a><Url type="text/html" template="/{searchTerms}"/></a>']
)
def test_what_is_no_description_is_given_a_reason(ask, xml):
    assert ask(xml, "SELECT ?why { [] oc:reason ?why }", Role.OPEN_SEARCH) == [("no-search-template",)]
