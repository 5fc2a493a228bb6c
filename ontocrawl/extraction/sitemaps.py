"""A sitemap's URLs, as facts and as links for the frontier."""

from ontocrawl.extraction.outlinks import Link, Outlinks
from ontocrawl.ontology.domain import Domain
from ontocrawl.rdf import OC, Facts, iri
from ontocrawl.web.canonical import UrlIdentity
from ontocrawl.web.messages import Response
from ontocrawl.web.sitemaps import read_sitemap


class SitemapExtractor:
    """Reads a response that was fetched as a sitemap."""

    def __init__(self, domain: Domain) -> None:
        self._identity = UrlIdentity(domain)

    def extract(self, response: Response, facts: Facts) -> Outlinks:
        sitemap, term = read_sitemap(response), iri(response.url)
        pages = dict.fromkeys(map(self._identity.strip, sitemap.pages))
        facts.add_all(term, OC.lists, map(iri, pages), bulk=True)
        facts.add_all(term, OC.sitemap, map(iri, sitemap.sitemaps))
        return Outlinks(tuple(map(Link, pages)), tuple(sitemap.dropped.items()))
