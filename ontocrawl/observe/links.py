"""A page's links, as facts and as leads for the frontier."""

from dataclasses import dataclass
from typing import NamedTuple

from ontocrawl.observe.page import Page
from ontocrawl.ontology.domain import Domain
from ontocrawl.rdf import OC, RDF, Facts, iri, literal, mint
from ontocrawl.web import urls
from ontocrawl.web.identity import UrlIdentity

MAX_LINKS = 10_000
_MAX_ANCHOR = 200


class Link(NamedTuple):
    target: str
    anchor: str
    nofollow: bool


@dataclass(frozen=True, slots=True)
class Leads:
    """What the frontier learns from a page. It travels from the worker to the crawl loop."""

    links: tuple[Link, ...] = ()
    malformed: int = 0


class LinkObserver:
    def __init__(self, domain: Domain) -> None:
        self._identity = UrlIdentity(domain)

    def observe(self, page: Page, facts: Facts, text: object = None) -> Leads:
        links: dict[Link, None] = {}
        malformed = 0
        for element in page.document.select("a[href], area[href]")[:MAX_LINKS]:
            href = element.attr("href") or ""
            target = urls.resolve(href, page.base)
            if not target:
                malformed += href.lstrip().lower().startswith(("http", "//"))
            elif target != page.url:
                nofollow = "nofollow" in page.robots or "nofollow" in (element.attr("rel") or "").lower()
                links[Link(self._identity.strip(target), " ".join(element.text.split())[:_MAX_ANCHOR], nofollow)] = None
        facts.add_all(page.term, OC.linksTo, {iri(link.target) for link in links}, bulk=True)
        for link in links:
            term = mint("link", *link)
            facts.add(page.term, OC.hasLink, term, bulk=True)
            if facts.once(term):
                values = {RDF.type: OC.Link, OC.target: iri(link.target), OC.anchor: literal(link.anchor)}
                facts.describe(term, {**values, OC.nofollow: literal(True) if link.nofollow else None}, bulk=True)
        return Leads(tuple(links), malformed)
