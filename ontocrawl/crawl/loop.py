"""The crawl loop: take from the frontier, fetch, hand to the pipeline, and let the frontier learn."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from ontocrawl.crawl.documents import Documents
from ontocrawl.extraction.outlinks import Detail
from ontocrawl.frontier.checkpoint import FrontierCheckpoint
from ontocrawl.frontier.frontier import Frontier, Visit
from ontocrawl.frontier.novelty import Brought
from ontocrawl.frontier.resume import describe_drops
from ontocrawl.frontier.scope import Scope
from ontocrawl.pipeline.batches import Outcome
from ontocrawl.pipeline.pipeline import Pipeline
from ontocrawl.pipeline.progress import INTERRUPTED, Progress
from ontocrawl.settings import Settings
from ontocrawl.web import urls
from ontocrawl.web.messages import Fetching, Headers, Request, Response
from ontocrawl.web.problems import Problem

_TICK = 0.1


class CrawlLoop:
    """Keeps requests in flight until the budget is spent, the queue is empty or the user interrupts."""

    def __init__(
        self,
        *,
        frontier: Frontier,
        checkpoint: FrontierCheckpoint,
        scope: Scope,
        fetcher: Fetching,
        pipeline: Pipeline,
        documents: Documents,
        settings: Settings,
        progress: Progress,
        run: str,
        conditions: Mapping[str, Headers],
    ) -> None:
        """`conditions` holds the validators of the pages that are to be refreshed."""
        self._frontier = frontier
        self._checkpoint = checkpoint
        self._scope = scope
        self._fetcher = fetcher
        self._pipeline = pipeline
        self._documents = documents
        self._settings = settings
        self._progress = progress
        self._run = run
        self._conditions = conditions
        # A focused crawl keeps a host's slot until the page is analysed, so each choice uses all that is known.
        self._holds_slots = frontier.detail is Detail.CONTEXT
        self._fetching: set[asyncio.Task[None]] = set()
        self._analysing: dict[str, Visit] = {}
        self._chains: dict[str, tuple[str, ...]] = {}
        self._pages = 0
        self._wake = asyncio.Event()
        pipeline.listener = self._learn
        pipeline.detail = frontier.detail
        pipeline.patience = min(_TICK, settings.delay / 10)

    async def run(self) -> str:
        """Crawl until there is a reason to stop, and return it."""
        async with asyncio.TaskGroup() as tasks:
            while not (reason := self._reason_to_stop()):
                self._checkpoint.keep_up(self._pipeline.heard)
                self._wake.clear()
                while self._has_room() and (visit := self._frontier.pop()):
                    task = tasks.create_task(self._visit(visit))
                    self._fetching.add(task)
                    task.add_done_callback(self._finished)
                self._report()
                with suppress(TimeoutError):
                    async with asyncio.timeout(min(_TICK, self._frontier.idle_for()) if self._has_room() else _TICK):
                        await self._wake.wait()
            abandoned = sum(task.cancel() for task in self._fetching)
        await self._pipeline.settle()
        self._report()  # The last outcomes may have dropped more.
        await self._pipeline.settle()
        self._checkpoint.save(self._pipeline.heard)
        self._progress.queued += abandoned
        return reason

    def _report(self) -> None:
        self._progress.queued = len(self._frontier)
        if drops := self._frontier.take_drops():
            self._pipeline.note(describe_drops(drops))

    def _reason_to_stop(self) -> str | None:
        if self._progress.stop_requested:
            return INTERRUPTED
        if self._fetching or self._analysing:
            return None
        if not self._frontier:
            return "nothing is left to fetch"
        if self._pages >= self._settings.max_pages:
            return f"the budget of {self._settings.max_pages:,} pages is spent"
        return None

    def _has_room(self) -> bool:
        return len(self._fetching) < min(self._settings.connections, self._settings.max_pages - self._pages)

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._fetching.discard(task)
        self._wake.set()

    async def _visit(self, visit: Visit) -> None:
        response = await self._fetch(visit.url)
        role = self._documents.role_of(visit, response) or ""
        self._pages += bool(response.status and not response.location and not role)
        self._analysing[visit.url] = visit
        await self._pipeline.submit(replace(response, run=self._run, role=role))
        if not self._holds_slots:
            self._frontier.release(visit)

    async def _fetch(self, url: str) -> Response:
        if len(self._chains.get(url, ())) > self._settings.max_redirects:
            detail = f"more than {self._settings.max_redirects} redirects from {self._chains[url][0]}"
            return Response(url, problem=Problem.TOO_MANY_REDIRECTS.value, detail=detail)
        return await self._fetcher.fetch(Request(url, headers=self._conditions.get(url, ())))

    def _learn(self, outcome: Outcome) -> None:
        visit = self._analysing.pop(outcome.url)
        chain = (*self._chains.pop(visit.url, ()), visit.url)
        if outcome.redirect and visit.url not in self._documents:
            self._follow(visit, outcome.redirect, chain)
        if page := self._frontier.learn(visit, outcome):
            brought, shape = page
            self._progress.spent[brought] += 1
            if brought is not Brought.NEW:
                self._progress.wasted[shape] += 1
        self._documents.learn(visit, outcome)
        if self._holds_slots:
            self._frontier.release(visit)
        self._wake.set()

    def _follow(self, visit: Visit, target: str, chain: tuple[str, ...]) -> None:
        """Each hop goes through the frontier, so it is as polite, and as well guarded, as any link."""
        if not urls.is_web(target):
            self._progress.dropped["not-a-web-url"] += 1
            return
        if not visit.depth:
            self._scope.welcome(target)
        if target in chain:  # Sites set a cookie and send the visitor back.
            self._frontier.insist(target, visit.depth)
        elif not self._frontier.redirect(visit, target):
            return
        self._chains[target] = chain
