"""The one path from a response to the graph: archive, analyse in workers, write, settle, checkpoint.

Crawling, ingesting, searching, recovery and reload all feed it.
"""

import asyncio
import os
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, replace
from time import monotonic
from typing import Any

from ontocrawl.errors import CrawlError
from ontocrawl.extraction.outlinks import Detail
from ontocrawl.pipeline.backoff import BackOff
from ontocrawl.pipeline.batches import Analysis, Batch, Outcome
from ontocrawl.pipeline.progress import Progress
from ontocrawl.pipeline.versions import Version, Versions
from ontocrawl.pipeline.worker import LocalWorker, Worker, WorkerLostError
from ontocrawl.pipeline.writer import Writer
from ontocrawl.rdf import Facts
from ontocrawl.settings import Settings
from ontocrawl.store.archived import Place
from ontocrawl.store.writable import WritableStore
from ontocrawl.web.archive.archive import Position
from ontocrawl.web.messages import NOT_MODIFIED, Response

_BATCH_PAGES = 128
_BATCH_BYTES = 8 * 2**20
_WRITE_BYTES = 64 * 2**20
"""After each large write, Oxigraph merges up to 2 GB of its files, so the writes should be few."""
_BACK_OFF = BackOff(least=2, factor=10)


@dataclass(frozen=True, slots=True)
class _Item:
    response: Response
    end: Position
    version: Version = Version.FIRST
    is_past: bool = False


class Pipeline:
    """Takes responses to the graph, and their outcomes to a listener, in the order in which they were submitted."""

    def __init__(
        self, store: WritableStore, workers: Sequence[Worker], progress: Progress, thread: ThreadPoolExecutor
    ) -> None:
        self.listener: Callable[[Outcome], None] = lambda outcome: None
        self.detail = Detail.NONE
        """How much the listener wants to hear about links."""
        self.patience = 0.0
        """Seconds for which a few responses may wait for more, since each batch has a fixed cost."""
        self.hands_over = False
        """Another pipeline follows at once, and revises the sites of these pages along with its own."""
        self.heard = store.written
        """The listener has had every outcome up to this place in the archive."""
        self.versions = Versions(store)
        self._submitted = store.written
        self._places: list[Place] = []
        self._store = store
        self._progress = progress
        self._thread = thread
        self._writer = Writer(store)
        self.templates = self._writer.templates
        self._idle: asyncio.LifoQueue[Worker] = asyncio.LifoQueue()  # A slow crawl keeps to one and starts no others.
        for worker in reversed(workers):
            self._idle.put_nowait(worker)
        self._backlog: deque[_Item] = deque()
        self._backlog_bytes = 0
        self._capacity = len(workers) + 1
        self._analysing: deque[tuple[list[_Item], asyncio.Task[Analysis]]] = deque()
        self._analysed: list[Analysis] = []
        self._analysed_bytes = 0
        self._writing = asyncio.Lock()
        self._changed = asyncio.Event()
        self._has_room = asyncio.Event()
        self._notes: list[Facts] = []
        self._epoch = 0

    async def submit(self, response: Response, archived: Position | None = None) -> None:
        """Archive a response, unless it comes from there, and wait only if the workers are far behind.

        If the graph holds a better version, the outcome comes at once, out of turn.
        """
        end = archived or self._store.archive.append(response)
        start, self._submitted = max(self._submitted, Position(end.file)), end
        verdict = self.versions.judge(response)
        self._progress.kept.pop(response.url, None)  # A site may set a cookie, and redirect the visitor back.
        if verdict.had_page and verdict.reason:
            self._progress.kept[response.url] = verdict.reason
        elif verdict.had_page:
            (self._progress.changed if response.status == 200 else self._progress.gone).add(response.url)
        if verdict.version in (Version.STALE, Version.REFUSED):
            self._tell(Outcome.of(response, reason=verdict.reason))
            return
        if verdict.version is Version.UNCHANGED:
            response = replace(response, status=NOT_MODIFIED, body=b"")
        else:
            self.versions.expect(response, start)
            self._places.append((response.url, response.fetched_at, start))
        await self._enqueue(_Item(response, end, verdict.version))

    async def _enqueue(self, item: _Item) -> None:
        self._backlog.append(item)
        self._backlog_bytes += len(item.response.body)
        self._announce()
        await self._has_room.wait()

    def pass_over(self, end: Position) -> None:
        """Leave out the next response of the archive."""
        self._submitted = end

    async def add_history(self, responses: Iterable[Response]) -> None:
        """Keep the prices of versions that were replaced, and nothing else of them. Call it when settled."""
        pages = set()
        for response in responses:
            pages.add(response.url)
            await self._enqueue(_Item(response, self._submitted, is_past=True))
        await self.settle()
        await self._on_writer(self._writer.drop_repeated_prices, pages)

    def note(self, facts: Facts) -> None:
        """Have facts journalled with the next write."""
        self._notes.append(facts)

    async def settle(self) -> None:
        """Wait until all that was submitted is in the graph, decided and reasoned over."""
        await self.flush()
        if not self.hands_over or self._epoch:  # Only this writer knows what replaced pages have left behind.
            await self._revise()

    async def flush(self) -> None:
        """Wait until all that was submitted is in the graph. Its sites' items and entries may still be behind."""
        if self._analysed_bytes > _WRITE_BYTES // 8:  # While the workers finish, rather than after.
            await self._write()
        await self._until(lambda: not self._backlog and not self._analysing)
        self.heard = self._submitted  # The last responses may have been refused.
        await self._write()

    async def _on_writer(self, function: Callable[..., Any], *arguments: object) -> Any:
        """Call a function that writes to the store, between the pipeline's own writes."""
        return await asyncio.get_running_loop().run_in_executor(self._thread, function, *arguments)

    def start(self, tasks: asyncio.TaskGroup) -> list[asyncio.Task[None]]:
        return [tasks.create_task(job) for job in (self._dispatch(tasks), self._collect(), self._keep_writing())]

    async def _dispatch(self, tasks: asyncio.TaskGroup) -> None:
        while True:
            await self._until(lambda: self._backlog and self._analysed_bytes < 2 * _WRITE_BYTES)
            if self.patience and len(self._backlog) < _BATCH_PAGES // 2:
                await asyncio.sleep(self.patience)
            worker = await self._idle.get()
            items = self._next_batch()
            if replaced := [item for item in items if item.version in (Version.NEWER, Version.BETTER)]:
                await self._make_way(replaced)
            for item in items:
                self._backlog_bytes -= len(item.response.body)
                self._backlog.popleft()
            self._analysing.append((items, tasks.create_task(self._analyse(worker, items))))
            self._announce()

    def _next_batch(self) -> list[_Item]:
        """As large as the backlog allows, with each URL at most once."""
        batch: dict[str, _Item] = {}
        size = 0
        for item in self._backlog:
            if len(batch) == _BATCH_PAGES or size > _BATCH_BYTES or item.response.url in batch:
                break
            batch[item.response.url] = item
            size += len(item.response.body)
        return list(batch.values())

    async def _make_way(self, items: list[_Item]) -> None:
        """Pages in flight may rely on a form that is about to go, so they are finished first."""
        await self._until(lambda: not self._analysing)
        await self._write()
        outdated = [item.response.url for item in items if item.version is Version.NEWER]
        async with self._writing:
            await self._on_writer(self._writer.forget, [item.response.url for item in items], outdated)
        self._epoch += 1

    async def _analyse(self, worker: Worker, items: list[_Item]) -> Analysis:
        responses = [item.response for item in items]
        templates = self.templates.of_pages(response.url for response in responses)
        batch = Batch(responses, self._epoch, self.detail, templates, is_past=items[0].is_past)
        try:
            return await worker.analyse(batch)
        except WorkerLostError:
            parts = [await self._analyse_alone(worker, batch, response) for response in batch.responses]
            outcomes = [outcome for part in parts for outcome in part.outcomes]
            return Analysis(b"".join(part.ntriples for part in parts), outcomes)
        finally:
            self._idle.put_nowait(worker)

    async def _analyse_alone(self, worker: Worker, batch: Batch, response: Response) -> Analysis:
        """A page that ends two more workers is the cause, and is recorded without being read."""
        for attempt in (response, response, replace(response, problem="analysis-crashed")):
            try:
                return await worker.analyse(replace(batch, responses=[attempt]))
            except WorkerLostError:
                continue
        raise CrawlError("The analysis workers keep dying. Is the machine out of memory? The same command continues.")

    async def _collect(self) -> None:
        while True:
            await self._until(lambda: self._analysing)
            items, task = self._analysing[0]
            analysis = await task
            self._analysed.append(analysis)
            self.heard = items[-1].end
            self._analysed_bytes += len(analysis.ntriples)
            self._analysing.popleft()
            for outcome in analysis.outcomes:
                self._tell(outcome)
            self._announce()

    def _tell(self, outcome: Outcome) -> None:
        self._progress.pages += outcome.is_page
        self._progress.unchanged += outcome.status == NOT_MODIFIED
        self._progress.relevant += outcome.relevant
        self._progress.records += outcome.records
        if outcome.reason:
            self._progress.dropped[outcome.reason] += 1
        self.listener(outcome)

    async def _keep_writing(self) -> None:
        """A slow crawl shows in the graph within moments. A fast one is written in large pieces, which cost less."""
        while self.hands_over or not self._store.is_current:  # Nobody sees a draft, so it is settled once, at the end.
            await self._until(lambda: self._analysed_bytes > _WRITE_BYTES)
            await self._write()
        await self._count()
        write_due = settle_due = _BACK_OFF.end(monotonic())
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(write_due - monotonic()):
                    await self._until(lambda: self._analysed_bytes > _WRITE_BYTES)
            started = monotonic()
            await self._write()
            written = monotonic()
            if written >= settle_due:
                await self._revise()
                settle_due, write_due = _BACK_OFF.end(written), _BACK_OFF.end(started)
                await self._until(lambda: self._analysed)

    async def _write(self) -> None:
        async with self._writing:
            done, end, self._analysed, self._analysed_bytes = self._analysed, self.heard, [], 0
            self._announce()
            self._store.queued = self._progress.queued
            notes, self._notes = self._notes, []
            if notes:
                await self._on_writer(self._store.record, Facts.joined(notes))
            if done or end > self._store.written:
                places, self._places = self._places, []
                await self._on_writer(self._writer.write, done, places, end)
                self.versions.written(end)

    async def _revise(self) -> None:
        async with self._writing:
            await self._on_writer(self._writer.settle)
        await self._count()

    async def _count(self) -> None:
        async with self._writing:
            totals = await self._on_writer(self._writer.totals)
            unwritten = sum(outcome.records for analysis in self._analysed for outcome in analysis.outcomes)
            self._progress.entries, self._progress.records = totals["entries"], totals["records"] + unwritten

    async def _until(self, condition: Callable[[], object]) -> None:
        while not condition():
            await self._changed.wait()

    def _announce(self) -> None:
        """Wake the stages. Those who submit may be hundreds, so they are woken only when there is room."""
        self._changed.set()
        self._changed.clear()
        if len(self._backlog) < self._capacity * _BATCH_PAGES and self._backlog_bytes < self._capacity * _BATCH_BYTES:
            self._has_room.set()
        else:
            self._has_room.clear()


@asynccontextmanager
async def open_pipeline(
    store: WritableStore, settings: Settings, progress: Progress, workers: Sequence[Worker] = ()
) -> AsyncIterator[Pipeline]:
    """On a normal exit, all that was submitted is settled. After any other, the next open replays it."""
    workers = workers or [LocalWorker(store.domain) for _ in range(settings.workers or os.cpu_count() or 1)]
    try:
        with ThreadPoolExecutor(1, "graph-writer") as thread:
            await workers[0].start()
            pipeline = Pipeline(store, workers, progress, thread)
            async with asyncio.TaskGroup() as tasks:
                stages = pipeline.start(tasks)
                yield pipeline
                await pipeline.settle()
                for warning in pipeline.templates.warnings():
                    progress.notify(warning)
                for stage in stages:
                    stage.cancel()
    except BaseExceptionGroup as group:
        raise first_error(group) from None
    finally:
        for worker in workers:
            await worker.stop()


def first_error(error: BaseException) -> BaseException:
    """What set off a task group's failure."""
    return first_error(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error
