"""`surface`: harvest the records that no link reaches, by asking each site's entries one query after another."""

import asyncio
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ontocrawl.deepweb.calls import Caller, ResultPages, Session, open_session
from ontocrawl.deepweb.entries import Entry, by_site, chosen_entries, read_entries
from ontocrawl.deepweb.forms.live_form import LiveForm
from ontocrawl.deepweb.limits import Limits
from ontocrawl.deepweb.refusal import CHANGED, REQUIRED, RefusalError
from ontocrawl.deepweb.surfacing.probes import Coverage, OptionProbe
from ontocrawl.deepweb.surfacing.selector import QuerySelector, SelectedQuery
from ontocrawl.deepweb.surfacing.site_state import Prospects, count_known, prospects
from ontocrawl.ontology.weights import number
from ontocrawl.pipeline.progress import INTERRUPTED, Progress
from ontocrawl.pipeline.replay import OntologyChoice, open_store
from ontocrawl.rdf import OC
from ontocrawl.settings import Settings

MOST_ENTRIES = 3
"""How many of a site's entries are used: those with the most fields."""
_MOST_FAILURES = 3
_NO_HITS = (400, 404, 422)
"""How sites answer a query that they find too short, or that finds nothing."""


@dataclass(frozen=True, kw_only=True)
class Harvest:
    """What one site gave."""

    site: str
    requests: int = 0
    queries: int = 0
    new: int = 0
    known: int = 0
    """Distinct records of the site in the store, the new ones included."""
    stopped: str
    """Why it stopped, in words."""
    reason: str = ""
    """Set if the site could not be asked, or stopped answering."""


async def surface(folder: Path, limits: Limits, settings: Settings, progress: Progress) -> list[Harvest]:
    """Each site within the budget. A later call goes on with the queries that have not been asked."""
    async with open_store(folder, OntologyChoice(), settings, progress, create=False) as store:
        sites = by_site(richest_first(chosen_entries(store.graph, limits.sites)))
        async with open_session(store, "surface", settings, progress, allow_post=limits.allow_post) as session:
            progress.activity = "Surfacing"
            diggers = (_Digger(session, entries, limits.budget) for entries in sites.values())
            harvests = await asyncio.gather(*(digger.dig() for digger in diggers))
        progress.dropped.update(harvest.reason for harvest in harvests if harvest.reason)
        session.run.finish(INTERRUPTED if progress.stop_requested else "every site was tried", progress)
        return sorted(harvests, key=lambda harvest: harvest.site)


def richest_first(entries: Sequence[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda entry: (-len({each.name for each in entry.parameters}), not entry.pages))


class _Digger:
    def __init__(self, session: Session, entries: Sequence[Entry], budget: int) -> None:
        self._session, self._budget = session, budget
        self._site, self._site_iri = entries[0].site_name, entries[0].site
        self._callers = {entry.iri: Caller(session, entry) for entry in entries}
        self._recent: deque[int] = deque(maxlen=max(1, int(number(session.store.domain, OC.dryRequests))))
        self._dry_share = number(session.store.domain, OC.dryShare)
        self._queries = self._new = self._known = 0
        self._current = ""

    async def dig(self) -> Harvest:
        try:
            stopped, reason = await self._work(await self._sheets()), ""
        except RefusalError as refusal:
            stopped, reason = str(refusal), refusal.reason
        counts = {"requests": self._requests, "queries": self._queries, "new": self._new, "known": self._known}
        return Harvest(site=self._site, stopped=stopped, reason=reason, **counts)

    @property
    def _requests(self) -> int:
        return sum(caller.requests for caller in self._callers.values())

    async def _sheets(self) -> list[LiveForm]:
        sheets, refusals = list[LiveForm](), list[RefusalError]()
        waiting = deque(self._callers.values())
        while waiting and len(sheets) < MOST_ENTRIES and self._requests < self._budget:
            try:
                sheets.append(await waiting.popleft().sheet())
            except RefusalError as refusal:
                refusals.append(refusal)
                waiting.extend(self._newly_judged() if refusal.reason == CHANGED else ())
        if not sheets:
            self._known = count_known(self._site_iri, self._session.store.graph, self._session.store.domain)
            raise refusals[0]
        return sheets

    def _newly_judged(self) -> list[Caller]:
        entries = read_entries(self._session.store.graph, [self._site])
        new = {entry.iri: Caller(self._session, entry) for entry in entries if entry.iri not in self._callers}
        self._callers |= new
        return [*new.values()]

    async def _work(self, sheets: list[LiveForm]) -> str:
        """An entry that fails for good is dropped, and the site's others go on."""
        while True:
            try:
                return await self._probe(prospects(self._session.store.graph, self._session.store.domain, sheets))
            except RefusalError:
                sheets = [sheet for sheet in sheets if sheet.entry.iri != self._current]
                if not sheets:
                    raise
                await self._session.pipeline.settle()

    async def _probe(self, prospects: Prospects) -> str:
        prospector, failures, unfit = prospects.prospector, 0, None
        self._known = len(prospector.known)
        while not (stopped := self._stopped()):
            resumed = prospects.unread.pop() if prospects.unread else None
            choice = SelectedQuery(resumed[0], OptionProbe(), Coverage()) if resumed else prospector.choose()
            if not choice:
                if unfit and not self._queries:
                    raise unfit
                return "every query was tried"
            try:
                await self._ask(prospector, choice, resumed[1:] if resumed else None)
                failures = 0
            except RefusalError as refusal:
                if refusal.reason == REQUIRED:
                    unfit = refusal
                elif (failures := failures + 1) == _MOST_FAILURES or not refusal.may_pass:
                    raise
        return stopped

    async def _ask(self, prospector: QuerySelector, choice: SelectedQuery, start: tuple[str, int] | None) -> None:
        self._current = choice.probe.entry
        results = await self._callers[self._current].ask(dict(choice.probe.values))
        if start:
            results.skip_to(*start)
        if self._stopped():  # Fetching the form again took the last of the budget.
            return
        self._queries += 1
        while results.following and not self._stopped():
            await self._read(prospector, choice, results)
        # A query whose pages only repeat what is known is not worth going on with.
        results.close(resumable=not self._is_dry())
        if not results.following:
            prospector.finish(choice.probe, len(results.records))

    async def _read(self, prospector: QuerySelector, choice: SelectedQuery, results: ResultPages) -> None:
        records = await results.read(no_hits=_NO_HITS)
        new = prospector.report(choice, records, more=bool(results.following))
        self._new, self._known = self._new + new, len(prospector.known)
        if self._known:
            self._recent.append(new)

    def _is_dry(self) -> bool:
        return len(self._recent) == self._recent.maxlen and sum(self._recent) <= self._dry_share * self._known

    def _stopped(self) -> str:
        if self._session.progress.stop_requested:
            return INTERRUPTED
        if self._requests >= self._budget:
            return "the budget is spent"
        return "new records dried up" if self._is_dry() else ""
