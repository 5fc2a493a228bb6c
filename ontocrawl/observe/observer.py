"""All that is measured about one response: a pure function of it and the domain."""

from hashlib import sha256

from ontocrawl.observe.actions import ActionObserver
from ontocrawl.observe.files import FileObserver
from ontocrawl.observe.forms import FormObserver
from ontocrawl.observe.links import Detail, Leads, LinkObserver
from ontocrawl.observe.page import Page, UnfitPageError, parse_page, site_term
from ontocrawl.observe.records import RecordObserver
from ontocrawl.observe.sitemaps import SitemapObserver
from ontocrawl.observe.text import TextObserver
from ontocrawl.ontology.domain import Domain
from ontocrawl.rdf import DCTERMS, OC, PROV, RDF, RDFS, XSD, Facts, Term, iri, literal
from ontocrawl.web import urls
from ontocrawl.web.messages import NOT_MODIFIED, Response, Role
from ontocrawl.web.shells import looks_like_shell

_MAX_TITLE = 300
_KINDS = {"": OC.Page, Role.SITEMAP: OC.Sitemap, Role.OPEN_SEARCH: OC.OpenSearchDescription}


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
        gist = self._text.observe(page, facts)
        for observer in self._things:
            observer.observe(page, facts)
        return self._links.observe(page, facts, gist, detail)


def digest(response: Response) -> str:
    return sha256(response.body).hexdigest()[:32]


def describe_response(response: Response, facts: Facts) -> None:
    """What is known without looking inside: what answered, when, and for which run."""
    term, site = iri(response.url), site_term(response.url)
    if response.status == NOT_MODIFIED:
        facts.add(term, OC.confirmedAt, literal(response.fetched_at, XSD.dateTime), bulk=True)
        return
    target = response.location and urls.resolve(response.location, response.url)
    kind = OC.Redirect if target else _KINDS[response.role] if response.status else OC.Skip
    is_page = kind == OC.Page
    facts.describe(
        term,
        {
            RDF.type: kind,
            OC.site: site,
            OC.status: literal(response.status) if response.status else None,
            OC.mediaType: _text(response.media_type) if is_page else None,
            OC.reason: _text(response.problem),
            OC.answers: iri(response.entry) if response.entry else None,
        },
    )
    provenance = {
        PROV.generatedAtTime: literal(response.fetched_at, XSD.dateTime),
        PROV.wasGeneratedBy: iri(response.run) if response.run else None,
        RDFS.comment: _text(response.detail),
        OC.redirectsTo: iri(target) if target else None,
        OC.digest: literal(digest(response)) if is_page else None,
        OC.fetchedAs: _text(response.spelling),
        PROV.hadPrimarySource: iri(response.file) if response.file else None,
        OC.etag: _text(response.header("etag")),
        OC.lastModified: _text(response.header("last-modified")),
        OC.rendered: literal(True) if response.rendered else None,
    }
    facts.describe(term, provenance, bulk=True)
    if facts.once(site):
        facts.describe(site, {RDF.type: OC.Site, RDFS.label: literal(urls.site(response.url))}, bulk=True)


def _describe_page(page: Page, facts: Facts) -> None:
    title = page.document.select_one("title:not(svg *)")
    heading = " ".join(title.text.split())[:_MAX_TITLE] if title else ""
    facts.describe(page.term, {DCTERMS.title: _text(heading), DCTERMS.language: _text(page.language)})
    if page.is_html and not page.response.rendered and looks_like_shell(page.document):
        facts.add(page.term, OC.looksEmpty, literal(True))
    facts.add_all(page.term, OC.robots, map(literal, page.robots))


def _text(value: str) -> Term | None:
    return literal(value) if value else None
