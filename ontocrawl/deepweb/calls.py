"""Calling one entry: fetch its form afresh, submit it, and read its result pages into the store."""

from collections.abc import AsyncIterator, Container, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, replace

from pyoxigraph import NamedNode

from ontocrawl.deepweb.entries import Entry
from ontocrawl.deepweb.forms.controls import Values
from ontocrawl.deepweb.forms.live_form import FormLoader, LiveForm
from ontocrawl.deepweb.forms.submission import Submission, urlencode
from ontocrawl.deepweb.forms.tokens import page_name
from ontocrawl.deepweb.paging import Pager
from ontocrawl.deepweb.refusal import CHANGED, RefusalError
from ontocrawl.extraction.page import Page, UnfitPageError, parse_page
from ontocrawl.ontology.domain import Domain
from ontocrawl.pipeline.pipeline import Pipeline, open_pipeline
from ontocrawl.pipeline.progress import Progress
from ontocrawl.pipeline.runs import Run
from ontocrawl.rdf import OC, PROV, RDF, XSD, Facts, iri, literal, mint
from ontocrawl.settings import Settings
from ontocrawl.store.export.records import shaped_rows
from ontocrawl.store.graph import Graph, Row
from ontocrawl.store.writable import WritableStore
from ontocrawl.web.fetcher import Fetcher
from ontocrawl.web.messages import Request, Response, now


@dataclass(frozen=True, kw_only=True)
class Session:
    """What all the calls of one command share."""

    store: WritableStore
    pipeline: Pipeline
    fetcher: Fetcher
    run: Run
    progress: Progress
    clerk: FormLoader
    pager: Pager

    def records_on(self, pages: Sequence[str]) -> list[Row]:
        return records_on(self.store.graph, self.store.domain, pages)


def records_on(graph: Graph, domain: Domain, pages: Sequence[str]) -> list[Row]:
    return [row for _, row in shaped_rows(graph, domain, page=[*map(NamedNode, pages)])]


@asynccontextmanager
async def open_session(
    store: WritableStore, command: str, settings: Settings, progress: Progress, *, allow_post: bool
) -> AsyncIterator[Session]:
    """Only the seeds that the user gave to earlier runs open private addresses and receive extra headers."""
    seeds = [row["seed"] for row in store.graph.select("crawl/seeds") if row["own"]]
    clerk = FormLoader(store.domain, allow_post=allow_post)
    async with Fetcher(settings, seeds) as fetcher, open_pipeline(store, settings, progress) as pipeline:
        run, pager = Run(store, command), Pager(store.domain, clerk)
        yield Session(
            store=store, pipeline=pipeline, fetcher=fetcher, run=run, progress=progress, clerk=clerk, pager=pager
        )


class Caller:
    def __init__(self, session: Session, entry: Entry) -> None:
        self.session = session
        self.entry = entry
        self.requests = 0
        self._sheet: LiveForm | None = None
        self._tokens_spent = False
        self._tokens_last = False

    async def sheet(self) -> LiveForm:
        """The form, with tokens that have not been used. One without tokens is fetched only once."""
        if not self._sheet or (self._tokens_spent and not self._tokens_last):
            self.session.clerk.safety.check_entry(self.entry)
            fresh = await self._fetch_form() if self.entry.pages else LiveForm(entry=self.entry)
            self._tokens_last = not fresh.tokens or bool(
                self._sheet and self._sheet.current_tokens == fresh.current_tokens
            )
            self._sheet, self._tokens_spent = fresh, False
        return self._sheet

    async def ask(self, values: Values) -> "ResultPages":
        """Nothing is submitted until the first page is read."""
        sheet = await self.sheet()
        return ResultPages(self, values, sheet.fill(values), {name for name, _ in sheet.tokens})

    async def send(self, submission: Submission) -> Response:
        self.session.clerk.safety.check_submission(submission)
        self._tokens_spent = True
        try:
            return await self._fetch(submission.request(), "the results")
        except RefusalError:
            self._tokens_last &= not (self._sheet and self._sheet.tokens)  # They may have expired.
            raise

    def take_tokens(self, page: Page) -> None:
        """A result page that shows the form again saves fetching it."""
        if self._sheet and not self._tokens_last and (form := self.session.clerk.find(self.entry, page)):
            tokens = self.session.clerk.tokens.of(form)
            if [name for name, _ in tokens] == [name for name, _ in self._sheet.tokens]:
                self._sheet = replace(self._sheet, renewed=tuple(value for _, value in tokens))
                self._tokens_spent = False

    async def _fetch_form(self) -> LiveForm:
        for url in self.entry.pages[:-1]:
            try:
                return await self._read_form(url)
            except RefusalError as refusal:
                if refusal.status not in (404, 410) and refusal.reason != "form-gone":
                    raise
        return await self._read_form(self.entry.pages[-1])

    async def _read_form(self, url: str) -> LiveForm:
        response = await self._fetch(Request(url), "its form")
        try:
            return self.session.clerk.read(self.entry, response)
        except RefusalError as refusal:
            if refusal.reason == CHANGED:  # Storing the page has the new form judged.
                await self.store(response)
            raise

    async def store(self, response: Response) -> None:
        await self.session.pipeline.submit(replace(response, run=self.session.run.iri))
        await self.session.pipeline.settle()

    async def _fetch(self, request: Request, what: str) -> Response:
        hops = [hop async for hop in self.session.fetcher.follow(request)]
        self.requests += sum(1 for hop in hops if hop.status)
        if hops[-1].problem or not 200 <= hops[-1].status < 300:
            raise RefusalError.of(hops[-1], what)
        return hops[-1]


class ResultPages:
    """The pages that one submission leads to. Only those that could be read are stored, so `run` retries none."""

    def __init__(self, caller: Caller, values: Values, first: Submission, tokens: set[str]) -> None:
        self.values = values
        self.pages: list[str] = []
        self.records: list[Row] = []
        self.following: Submission | None = first
        self._caller, self._session = caller, caller.session
        self._first, self._tokens = first, tokens
        self._visited: set[str] = set()
        self._shown: set[str] = set()
        self._skipped = 0

    def skip_to(self, url: str, number: int) -> None:
        """Go on where an earlier call left off, after `number` pages."""
        self.following, self._skipped = Submission("GET", url, ()), number

    async def read(self, no_hits: Container[int] = ()) -> list[Row]:
        """The records of the next page. A failure is journalled and raised, unless its status is among `no_hits`."""
        assert self.following
        submission, self.following = self.following, None
        try:
            response = await self._caller.send(submission)
        except RefusalError as refusal:
            if refusal.status in no_hits:
                return []
            self.close(refusal.reason)
            raise
        posted = submission.method == "POST" and response.url == submission.action
        records = await self._keep(response, posted=posted)
        self._visited |= {response.url, submission.action}
        content = {str([value for key, value in row.items() if key not in ("page", "record")]) for row in records}
        # Past the end, many sites show the last page again. A lone hit's own page links to the next item.
        is_listing = bool(content - self._shown) and not any(row["main"] for row in records)
        self._shown |= content
        with suppress(UnfitPageError):
            page = parse_page(response)
            self._caller.take_tokens(page)
            if is_listing:
                address = self._first.action.partition("?")[0]
                self.following = self._session.pager.following(page, self._number, address, self._visited)
        return records

    def close(self, failure: str = "", *, resumable: bool = True) -> None:
        """Journal what was asked, so that it survives a reload and `surface` does not ask it again."""
        entry, asked = self._caller.entry.iri, urlencode(self.values.items())
        term, facts = mint("submission", self._session.run.iri, entry, asked), Facts()
        description = {
            RDF.type: OC.Submission,
            OC.submittedTo: iri(entry),
            OC.submittedValues: literal(asked),
            OC.hits: literal(len(self.records)),
            OC.unreadResults: iri(url) if resumable and (url := self._resumable()) else None,
            OC.reason: literal(failure) if failure else None,
            PROV.wasGeneratedBy: iri(self._session.run.iri),
            PROV.generatedAtTime: literal(now(), XSD.dateTime),
        }
        facts.describe(term, description)
        facts.add_all(term, OC.resultPage, map(iri, self.pages))
        self._session.pipeline.note(facts)

    @property
    def _number(self) -> int:
        return self._skipped + len(self.pages)

    def _resumable(self) -> str | None:
        """The next page, if its URL alone will get it in another session."""
        if not self.following or self.following.pairs:
            return None
        url = self._session.clerk.tokens.lasting(self.following.action, self._tokens)
        return url if url == self.following.action == self._name(url, posted=False) else None

    def _name(self, url: str, *, posted: bool) -> str:
        return page_name(url, self.values, self._number + 1, self._first.encoding, posted=posted)

    async def _keep(self, response: Response, *, posted: bool) -> list[Row]:
        tokens = self._session.clerk.tokens
        name = self._name(tokens.lasting(response.url, self._tokens), posted=posted)
        body = tokens.scrub(response.body, self._tokens)
        await self._caller.store(replace(response, url=name, body=body, entry=self._caller.entry.iri))
        records = self._session.records_on([name])
        self.pages.append(name)
        self.records += records
        return records
