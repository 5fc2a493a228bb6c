"""Pages made of a few lines of HTML, and what is decided about their forms."""

from functools import cache

import pyoxigraph as ox

from ontocrawl.extraction.forms import FormExtractor
from ontocrawl.extraction.page import parse_page
from ontocrawl.ontology.load import load_domain
from ontocrawl.rdf import OC, Facts, iri_of, literal
from ontocrawl.store.decide.pages import Decider
from ontocrawl.store.decide.sites import SiteDecider
from ontocrawl.store.export.forms import rows
from ontocrawl.store.graph import ONTOLOGY_GRAPH, Graph
from ontocrawl.web.messages import Response

URL = "http://shop.test/page"


def page_of(html, url=URL, encoding="utf-8"):
    return parse_page(Response(url, 200, (("content-type", f"text/html; charset={encoding}"),), html.encode(encoding)))


@cache
def stages(ontology):
    domain = load_domain(ontology)
    return domain, FormExtractor(domain), Decider(domain)


def decide(pages, ontology="books", relevance=None, stated=""):
    """The graph of some pages, given as HTML by URL, each decided in a batch of its own."""
    domain, observer, decider = stages(ontology)
    graph, known = Graph(ox.Store(), domain.prefixes, domain.queries), set()
    graph.write(domain.triples, ONTOLOGY_GRAPH)
    graph.write(stated.encode())

    def change(added, removed):
        graph.retract(removed)
        graph.write(added)

    for url, html in ({URL: pages} if isinstance(pages, str) else pages).items():
        page, facts = page_of(html, url), Facts(known)
        observer.extract(page, facts)
        score = (relevance or {}).get(url, 0.0)
        about = {OC.site: page.site, OC.relevance: literal(score), OC.relevant: literal(score > 0.16)}
        facts.describe(page.term, about, bulk=True)
        evidence = "".join(facts.evidence).encode()
        graph.write(evidence + decider.decide(evidence) + "".join(facts.bulk).encode())
        SiteDecider(domain, graph, change).decide({iri_of(page.site): {url}})
    return graph


def forms(pages, ontology="books", relevance=None, stated=""):
    return list(rows(decide(pages, ontology, relevance, stated), stages(ontology)[0]))


def select(graph, query):
    solutions = graph.store.query(query, prefixes=graph.prefixes, use_default_graph_as_union=True)
    return sorted(tuple(term.value.rpartition("#")[2] if term else "" for term in row) for row in solutions)
