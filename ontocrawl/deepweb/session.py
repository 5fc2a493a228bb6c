"""What one `search` or `surface` command works with: the store and the fetcher, and a client for each site."""

from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace

from ontocrawl.crawl.site_options import with_site_options
from ontocrawl.deepweb.entries import Entry, read_entries, site_name
from ontocrawl.deepweb.forms.live_form import FormLoader
from ontocrawl.deepweb.holdings import Holdings
from ontocrawl.deepweb.limits import Limits
from ontocrawl.deepweb.paging import Pager
from ontocrawl.deepweb.refusal import OVER_BUDGET, RefusalError
from ontocrawl.errors import InputError
from ontocrawl.extraction.result_pages import ResultPageReader
from ontocrawl.extraction.stand_ins import StandInJudge
from ontocrawl.pipeline.pipeline import Pipeline, open_pipeline
from ontocrawl.pipeline.progress import INTERRUPTED, Progress
from ontocrawl.pipeline.runs import Run
from ontocrawl.settings import Render, Settings
from ontocrawl.store.writable import WritableStore
from ontocrawl.web import urls
from ontocrawl.web.fetcher import Fetcher
from ontocrawl.web.messages import Request, Response


@dataclass(frozen=True, kw_only=True)
class Session:
    """What all the sites of one command share."""

    store: WritableStore
    settings: Settings
    limits: Limits
    pipeline: Pipeline
    fetcher: Fetcher
    run: Run
    progress: Progress
    loader: FormLoader
    pager: Pager
    result_pages: ResultPageReader
    judge: StandInJudge


@asynccontextmanager
async def open_session(
    store: WritableStore, command: str, entries: Iterable[Entry], limits: Limits, settings: Settings, progress: Progress
) -> AsyncIterator[Session]:
    """Only the user's own seeds open private addresses, and only the sites that this command names get its headers."""
    seeds = [row["seed"] for row in store.graph.select("crawl/seeds") if row["own"]]
    named = {site_name(site) for site in limits.sites}
    if settings.headers and not named:
        raise InputError("--header is sent only to the sites that this command names. Add --site HOST.")
    addresses = [*seeds, *(entry.pages[0] if entry.pages else entry.address for entry in entries)]
    recipients = [url for url in addresses if urls.is_web(url) and urls.site(url) in named]
    # A site that has HTTPS is not sent a secret over HTTP, just because one of its links lacked the S.
    secure = {urls.site(url) for url in recipients if url.startswith("https:")}
    recipients = [url for url in recipients if url.startswith("https:") or urls.site(url) not in secure]
    settings, domain = with_site_options(store, settings, named), store.domain
    loader = FormLoader(domain, allow_post=limits.allow_post)
    async with (
        Fetcher(settings, seeds, recipients=recipients) as fetcher,
        open_pipeline(store, settings, progress) as pipeline,
    ):
        yield Session(
            store=store,
            settings=settings,
            limits=limits,
            pipeline=pipeline,
            fetcher=fetcher,
            run=Run(store, command),
            progress=progress,
            loader=loader,
            pager=Pager(domain, loader),
            result_pages=ResultPageReader(domain),
            judge=StandInJudge(domain),
        )


class SiteClient:
    """Makes one site's requests within its budget, and stores the answers."""

    def __init__(self, session: Session, entries: Sequence[Entry]) -> None:
        self.session = session
        self.entries, self.name = entries, entries[0].site_name
        self.settings = session.settings.for_site(self.name)
        self.holdings = Holdings(session.store.graph, session.store.domain, entries)
        self.requests = 0
        self.submitted: set[str] = set()
        """The IRIs of the submissions that are in the journal."""

    @property
    def can_render(self) -> bool:
        return self.settings.render is not Render.NEVER

    @property
    def stopped(self) -> str:
        """Why no more may be asked, in words, if that is so."""
        if self.session.progress.stop_requested:
            return INTERRUPTED
        return "the budget is spent" if self.requests >= self.session.limits.budget else ""

    async def fetch(self, request: Request, what: str, *, render: bool = True) -> list[Response]:
        """The response of each hop. If the last is not the page itself, the refusal says what became of `what`."""
        hops = list[Response]()
        self.check_budget()
        async for hop in self.session.fetcher.follow(request, render=render):
            hops.append(hop)
            self.requests += bool(hop.status)
            if hop.location:
                self.check_budget()
        last = hops[-1]
        if stand_in := self.session.judge.reason(last, unexpected_login=True):
            raise RefusalError(stand_in, f"the site sent a {stand_in} page in place of {what}", last.status)
        if last.problem:
            raise RefusalError(last.problem, f"{what} could not be fetched: {last.detail}")
        if not 200 <= last.status < 300:
            raise RefusalError("http-error", f"{what} gave HTTP {last.status}", last.status)
        return hops

    async def new_entries(self) -> list[Entry]:
        """Those that have been judged since the last look, as a form that has changed is."""
        await self.session.pipeline.settle()
        known, self.entries = {entry.iri for entry in self.entries}, read_entries(self.session.store.graph, [self.name])
        return [entry for entry in self.entries if entry.iri not in known]

    def check_budget(self) -> None:
        if self.stopped:
            raise RefusalError(OVER_BUDGET, self.stopped)

    async def store(self, *responses: Response) -> None:
        """Archive and analyse them, and wait until the graph has their records. Items wait for `settle`."""
        for response in responses:
            await self.session.pipeline.submit(replace(response, run=self.session.run.iri))
        if responses:
            await self.session.pipeline.flush()
