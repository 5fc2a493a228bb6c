"""Records of pages as the product finds them, in memory: observers, page decisions and site decisions."""

from dataclasses import replace
from functools import cache

import pyoxigraph as ox

from ontocrawl.api.extract import extract
from ontocrawl.extraction.page import parse_page
from ontocrawl.extraction.records import RecordExtractor
from ontocrawl.ontology.load import load_domain
from ontocrawl.rdf import OC, RDF, Facts, iri_of
from ontocrawl.store.decide.pages import Decider
from ontocrawl.store.decide.sites import SiteDecider
from ontocrawl.store.export.records import rows
from ontocrawl.store.graph import Graph
from ontocrawl.web.messages import Response


@cache
def books():
    return load_domain("books")


@cache
def _stages(source):
    domain = books() if source == "books" else load_domain(source)
    own = {name: text for name, text in domain.queries.items() if "/5" in name or not name.startswith("decide/")}
    domain = replace(domain, queries=own)
    return domain, RecordExtractor(domain), Decider(domain)


class Crawl:
    def __init__(self, ontology="books"):
        self.domain, self._extractor, self._decider = _stages(str(ontology))
        self.graph = Graph(ox.Store(), self.domain.prefixes, self.domain.queries)
        self.graph.write(self.domain.triples)
        self.changes = 0
        self._sites = SiteDecider(self.domain, self.graph, self._change)

    def add(self, pages):
        """Read some pages, given by URL, and let their sites be decided."""
        facts, new = Facts(), {}
        for url, html in pages.items():
            body, charset = (html.encode(), "; charset=utf-8") if isinstance(html, str) else (html, "")
            page = parse_page(
                Response(url=url, status=200, headers=(("content-type", f"text/html{charset}"),), body=body)
            )
            facts.describe(page.term, {RDF.type: OC.Page, OC.site: page.site})
            self._extractor.extract(page, facts)
            new.setdefault(iri_of(page.site), set()).add(url)
        evidence = "".join(facts.evidence).encode()
        self.graph.write(evidence + self._decider.decide(evidence) + "".join(facts.bulk).encode())
        self._sites.decide(new)
        return self

    def records(self):
        return sorted(rows(self.graph, self.domain), key=lambda row: row["page"])

    def select(self, query):
        results = self.graph.store.query(query, prefixes=self.domain.prefixes, use_default_graph_as_union=True)
        return sorted(tuple(term.value if term else "" for term in row) for row in results)

    def facts(self):
        return {str(quad) for quad in self.graph.store if "urn:ontocrawl:" in str(quad)}

    def _change(self, added, removed):
        self.changes += 1
        for quad in ox.parse(removed, ox.RdfFormat.N_TRIPLES):
            self.graph.store.remove(quad)
        self.graph.write(added)


def records_of(html, url="https://shop.example/item", ontology="books"):
    return extract(html, url, ontology)


def record_of(html, **options):
    (record,) = records_of(html, **options)
    return record
