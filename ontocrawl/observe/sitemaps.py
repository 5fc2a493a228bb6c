"""A sitemap's URLs, as facts and as leads for the frontier."""

from ontocrawl.observe.leads import Leads, Link
from ontocrawl.ontology.domain import Domain
from ontocrawl.rdf import OC, Facts, iri
from ontocrawl.web.identity import UrlIdentity
from ontocrawl.web.messages import Response
from ontocrawl.web.sitemaps import read_sitemap


class SitemapObserver:
    def __init__(self, domain: Domain) -> None:
        self._identity = UrlIdentity(domain)

    def observe(self, response: Response, facts: Facts) -> Leads:
        sitemap, term = read_sitemap(response), iri(response.url)
        pages = dict.fromkeys(map(self._identity.strip, sitemap.pages))
        facts.add_all(term, OC.lists, map(iri, pages), bulk=True)
        facts.add_all(term, OC.sitemap, map(iri, sitemap.sitemaps))
        return Leads(tuple(Link(page, "", False) for page in pages), tuple(sitemap.dropped.items()))
