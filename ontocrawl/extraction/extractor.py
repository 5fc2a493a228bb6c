"""All that is extracted from a response: a pure function of it and the domain."""

from collections.abc import Iterator, Sequence

from ontocrawl.extraction.declared_searches import ActionExtractor
from ontocrawl.extraction.feeds import FeedExtractor
from ontocrawl.extraction.forms import FormExtractor
from ontocrawl.extraction.links import LinkExtractor
from ontocrawl.extraction.outlinks import Detail, Outlinks, PageSummary
from ontocrawl.extraction.page import Page, UnfitPageError, parse_page
from ontocrawl.extraction.programs import FileExtractor
from ontocrawl.extraction.response import describe_response
from ontocrawl.extraction.sitemaps import SitemapExtractor
from ontocrawl.extraction.stand_ins import StandInJudge
from ontocrawl.extraction.templates.extractor import SiteRecordExtractor
from ontocrawl.extraction.text import TextExtractor
from ontocrawl.ontology.domain import Domain
from ontocrawl.rdf import DCTERMS, OC, RDFS, Facts, iri, literal
from ontocrawl.web.messages import Response, Role
from ontocrawl.web.render.shells import looks_like_shell

_RUN_BYTES = 1_000_000
"""How much HTML is held as trees at one time."""


class Extractor:
    """Runs every extractor over a batch of responses."""

    def __init__(self, domain: Domain) -> None:
        self._links = LinkExtractor(domain)
        self._sitemaps = SitemapExtractor(domain)
        self._stand_ins = StandInJudge(domain)
        self._text = TextExtractor(domain)
        self._actions = ActionExtractor(domain)
        self.records = SiteRecordExtractor(domain)
        self._feeds = FeedExtractor(domain, self.records.unaided)
        self._things = (FormExtractor(domain), self.records, FileExtractor(domain), self._actions)

    def extract_all(self, responses: Sequence[Response], facts: Facts, detail: Detail = Detail.NONE) -> list[Outlinks]:
        """Add the facts of each response, and give its outlinks."""
        return [outlinks for run in _runs(responses) for outlinks in self._guarded(run, facts, detail)]

    def _guarded(self, run: list[Response], facts: Facts, detail: Detail) -> list[Outlinks]:
        """A page that trips an extractor must not end the crawl, block every resume, or cost others their facts."""
        mark = facts.mark()
        try:
            return self._extract(run, facts, detail)
        except Exception as error:
            facts.undo(mark)
            failure = {OC.reason: literal("analysis-failed"), RDFS.comment: literal(repr(error))}
        if len(run) > 1:
            return [self._guarded([response], facts, detail)[0] for response in run]
        describe_response(run[0], facts)
        facts.describe(iri(run[0].url), failure)
        return [Outlinks()]

    def _extract(self, run: list[Response], facts: Facts, detail: Detail) -> list[Outlinks]:
        """Each extractor takes all the pages in turn, which keeps its code in the CPU's cache."""
        for response in run:
            describe_response(response, facts)
        opened = [self._open(response, facts) for response in run]
        pages = [each for each in opened if isinstance(each, Page)]
        for extract in (_describe_page, *(extractor.extract for extractor in self._things)):
            for page in pages:
                extract(page, facts)
        outlinks = [self._links.extract(each, facts, detail) if isinstance(each, Page) else each for each in opened]
        summaries = [self._text.extract(each, facts) if isinstance(each, Page) else PageSummary() for each in opened]
        if detail is Detail.NONE:
            return outlinks
        return [each._replace(summary=summary) for each, summary in zip(outlinks, summaries, strict=True)]

    def _open(self, response: Response, facts: Facts) -> Page | Outlinks:
        """The response as a page. Anything else is dealt with here, and only its outlinks are left."""
        if response.problem or not 200 <= response.status < 300:
            return _unread(response, facts, self._stand_ins.reason(response))
        if response.role == Role.SITEMAP:
            return self._sitemaps.extract(response, facts)
        if response.role == Role.OPEN_SEARCH:
            self._actions.extract_description(response, facts)
            return Outlinks()
        try:
            page = parse_page(response)
        except UnfitPageError as unfit:
            return _unread(response, facts, str(unfit))
        stand_in = not response.entry and self._stand_ins.reason(response, page.document)
        return _unread(response, facts, stand_in) if stand_in else self._feeds.extract(page, facts)


def _unread(response: Response, facts: Facts, reason: str) -> Outlinks:
    if reason:
        facts.add(iri(response.url), OC.reason, literal(reason))
    return Outlinks()


def _runs(responses: Sequence[Response]) -> Iterator[list[Response]]:
    run: list[Response] = []
    size = 0
    for response in responses:
        if run and size + len(response.body) > _RUN_BYTES:
            yield run
            run, size = [], 0
        run.append(response)
        size += len(response.body)
    if run:
        yield run


def _describe_page(page: Page, facts: Facts) -> None:
    stated = {DCTERMS.title: page.title, DCTERMS.language: page.language}
    facts.describe(page.term, {predicate: literal(text) for predicate, text in stated.items() if text})
    if page.is_html and not page.response.rendered and looks_like_shell(page.document):
        facts.add(page.term, OC.looksEmpty, literal(True))
    facts.add_all(page.term, OC.robots, map(literal, page.robots))
    facts.add(page.term, RDFS.label, literal(page.title or page.url), bulk=True)
