"""All that is measured about one response: a pure function of it and the domain."""

from ontocrawl.observe.actions import ActionObserver
from ontocrawl.observe.files import FileObserver
from ontocrawl.observe.forms import FormObserver
from ontocrawl.observe.leads import Detail, Leads
from ontocrawl.observe.links import LinkObserver
from ontocrawl.observe.page import Page, UnfitPageError, parse_page
from ontocrawl.observe.records import RecordObserver
from ontocrawl.observe.response import describe_response
from ontocrawl.observe.sitemaps import SitemapObserver
from ontocrawl.observe.text import TextObserver
from ontocrawl.ontology.domain import Domain
from ontocrawl.rdf import DCTERMS, OC, Facts, Term, iri, literal
from ontocrawl.web.messages import Response, Role
from ontocrawl.web.shells import looks_like_shell


class Observer:
    def __init__(self, domain: Domain) -> None:
        self._links = LinkObserver(domain)
        self._sitemaps = SitemapObserver(domain)
        self._text = TextObserver(domain)
        self._actions = ActionObserver(domain)
        self._things = (FormObserver(domain), RecordObserver(domain), FileObserver(domain), self._actions)

    def observe(self, response: Response, facts: Facts, detail: Detail = Detail.NONE) -> Leads:
        describe_response(response, facts)
        if response.problem or not 200 <= response.status < 300:
            return Leads()
        if response.role == Role.SITEMAP:
            return self._sitemaps.observe(response, facts)
        if response.role == Role.OPEN_SEARCH:
            self._actions.observe_description(response, facts)
            return Leads()
        try:
            page = parse_page(response)
        except UnfitPageError as unfit:
            facts.add(iri(response.url), OC.reason, literal(str(unfit)))
            return Leads()
        _describe_page(page, facts)
        for observer in self._things:
            observer.observe(page, facts)
        leads = self._links.observe(page, facts, detail)
        gist = self._text.observe(page, facts)
        return leads._replace(gist=gist) if detail is Detail.CONTEXT else leads


def _describe_page(page: Page, facts: Facts) -> None:
    facts.describe(page.term, {DCTERMS.title: _text(page.title), DCTERMS.language: _text(page.language)})
    if page.is_html and not page.response.rendered and looks_like_shell(page.document):
        facts.add(page.term, OC.looksEmpty, literal(True))
    facts.add_all(page.term, OC.robots, map(literal, page.robots))


def _text(value: str) -> Term | None:
    return literal(value) if value else None
