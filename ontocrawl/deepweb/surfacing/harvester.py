"""`surface`: harvests the things that no link reaches, by asking each site's entries one query after another."""

import asyncio
from collections import deque
from collections.abc import Sequence
from contextlib import AsyncExitStack, aclosing
from dataclasses import dataclass
from pathlib import Path

from ontocrawl.deepweb.attempts import Attempt, Style
from ontocrawl.deepweb.calls import Caller
from ontocrawl.deepweb.entries import Entry, by_site, chosen_entries
from ontocrawl.deepweb.forms.live_form import LiveForm
from ontocrawl.deepweb.hits import Hit, HitFinder
from ontocrawl.deepweb.limits import Limits
from ontocrawl.deepweb.question import NAMING, Term, record_fields
from ontocrawl.deepweb.refusal import CHANGED, NEEDS_SCRIPT, OVER_BUDGET, REQUIRED, RefusalError
from ontocrawl.deepweb.results import ResultPages
from ontocrawl.deepweb.session import Session, SiteClient, open_session
from ontocrawl.deepweb.surfacing.probes import OptionProbe, QueryCoverage
from ontocrawl.deepweb.surfacing.selector import QuerySelector, SelectedQuery
from ontocrawl.deepweb.surfacing.site_state import SurfacingState, read_site_state
from ontocrawl.deepweb.verification import Verifier
from ontocrawl.ontology.weights import number
from ontocrawl.pipeline.progress import INTERRUPTED, Progress
from ontocrawl.pipeline.replay import OntologyChoice, open_store
from ontocrawl.rdf import OC
from ontocrawl.settings import Settings
from ontocrawl.web.problems import StandIn

MOST_ENTRIES = 3
"""How many of a site's entries are used: those with the most fields."""
_MOST_FAILURES = 3
_BARREN_PAGES = 3
"""A query is left when so many of its pages in a row brought nothing new, and more than a third of those read."""


@dataclass(frozen=True, kw_only=True)
class Harvest:
    """What one site gave."""

    site: str
    requests: int = 0
    queries: int = 0
    new: int = 0
    known: int = 0
    """The site's items in the store, the new ones included."""
    stopped: str
    """Why it stopped, in words."""
    reason: str = ""
    """Set if the site could not be asked, or stopped answering."""


async def surface(folder: Path, limits: Limits, settings: Settings, progress: Progress) -> list[Harvest]:
    """Each site within the budget. A later call goes on with the queries that have not been asked."""
    async with open_store(folder, OntologyChoice(), settings, progress, create=False) as store:
        entries = richest_first(chosen_entries(store.graph, limits))
        async with open_session(store, "surface", entries, limits, settings, progress) as session:
            progress.activity = "Surfacing"
            harvests = await asyncio.gather(*(_Harvester(session, own).harvest() for own in by_site(entries).values()))
        progress.dropped.update(harvest.reason for harvest in harvests if harvest.reason)
        session.run.finish(INTERRUPTED if progress.stop_requested else "every site was tried", progress)
        return sorted(harvests, key=lambda harvest: harvest.site)


def richest_first(entries: Sequence[Entry]) -> list[Entry]:
    """Those that search by the most properties first, then by their evidence."""
    return sorted(
        entries, key=lambda entry: (-len({each.concept for each in entry.parameters} - {""}), -entry.evidence)
    )


class _Harvester:
    """Harvests one site."""

    def __init__(self, session: Session, entries: Sequence[Entry]) -> None:
        self._session, domain = session, session.store.domain
        self._site = SiteClient(session, entries)
        self._finder = HitFinder(self._site)
        self._callers: dict[str, Caller] = {}
        self._open = AsyncExitStack()
        self._recent: deque[int] = deque(maxlen=max(1, int(number(domain, OC.dryRequests))))
        self._dry_share = number(domain, OC.dryShare)
        self._postponed: list[Hit] = []
        """Hits that their list identifies. Their own pages are fetched with what is left of the budget."""
        self._queries = self._known = 0
        self._current = ""
        self._is_verified = self._is_complete = False

    async def harvest(self) -> Harvest:
        before = await self._count()
        try:
            async with self._open:
                stopped, reason = await self._work(await self._forms()), ""
                await self._finder.follow(self._postponed)
        except RefusalError as refusal:
            stopped, reason = str(refusal), "" if refusal.reason == OVER_BUDGET else refusal.reason
        known = await self._count()
        counts = {"requests": self._site.requests, "queries": self._queries, "new": max(known - before, 0)}
        return Harvest(site=self._site.name, stopped=stopped, reason=reason, known=known, **counts)

    async def _count(self) -> int:
        await self._session.pipeline.settle()
        return sum(1 for _ in self._site.holdings.items())

    async def _forms(self) -> list[LiveForm]:
        forms, refusals, waiting = list[LiveForm](), list[RefusalError](), deque(self._site.entries)
        while waiting and len(forms) < MOST_ENTRIES and not (forms and self._site.stopped):
            entry = waiting.popleft()
            try:
                forms.append(await self._connect(entry, in_browser=not entry.method and self._site.can_render))
            except RefusalError as refusal:
                refusals.append(refusal)
                if refusal.reason == CHANGED:
                    waiting.extend(await self._site.new_entries())
        if not forms:
            raise refusals[0]
        return forms

    async def _connect(self, entry: Entry, *, in_browser: bool) -> LiveForm:
        caller = Caller(self._site, entry, in_browser=in_browser)
        self._callers[entry.iri] = await self._open.enter_async_context(aclosing(caller))
        return await caller.form()

    async def _work(self, forms: list[LiveForm]) -> str:
        """An entry that fails for good is tried in the browser or dropped, and the site's others go on."""
        store = self._session.store
        while True:
            try:
                return await self._probe(read_site_state(store.graph, store.domain, forms), forms)
            except RefusalError as refusal:
                failed = self._callers[self._current]
                forms = [form for form in forms if form.entry is not failed.entry]
                if refusal.reason in (NEEDS_SCRIPT, "failed-verification") and self._may_use_browser(failed):
                    forms.append(await self._connect(failed.entry, in_browser=True))
                if not forms or refusal.reason == OVER_BUDGET:
                    raise
                await self._session.pipeline.settle()

    def _may_use_browser(self, caller: Caller) -> bool:
        return self._site.can_render and not caller.in_browser and bool(caller.entry.pages)

    async def _verify(self, forms: Sequence[LiveForm]) -> None:
        """An entry is refused if it finds known things by none of the first two properties that it takes."""
        await self._session.pipeline.settle()
        verifier = Verifier(self._site, self._finder)
        fields = [each for each in record_fields(self._session.store.domain).values() if each.value_type in NAMING]
        terms = [
            Term(concept=each.iri, name=each.name, column=each.key, kind=each.value_type, text="?") for each in fields
        ]
        for form in forms:
            self._current, verdicts = form.entry.iri, list[bool]()
            caller = self._callers[self._current]
            attempt = Attempt(form.entry, Style.BROWSER if caller.in_browser else Style.FIELDS)
            for term in terms:
                if not any(verdicts) and len(verdicts) < 2 and attempt.filling((term,), form).sent:
                    verdict = await verifier.verify(attempt, caller, term)
                    verdicts += [] if verdict is None else [verdict]
            if verdicts and not any(verdicts) and (forms[1:] or self._may_use_browser(caller)):
                raise RefusalError("failed-verification", "it does not find what the site is known to hold")
        self._is_verified = True

    async def _probe(self, state: SurfacingState, forms: Sequence[LiveForm]) -> str:
        selector, failures, unfit = state.selector, 0, None
        self._known = len(selector.known)
        while not (stopped := self._stopped()):
            try:
                if self._known and not self._is_verified:
                    await self._verify(forms)
                resumed = state.unread.pop() if state.unread else None
                choice = SelectedQuery(resumed[0], OptionProbe(), QueryCoverage()) if resumed else selector.choose()
                if not choice:
                    break
                await self._ask(selector, choice, resumed[1:] if resumed else None)
                failures = 0
            except RefusalError as refusal:
                if refusal.reason == REQUIRED:
                    unfit, self._is_verified = refusal, self._is_verified or bool(self._known)
                elif (failures := failures + 1) == _MOST_FAILURES or not refusal.may_pass:
                    raise
        if unfit and not self._queries:
            raise unfit
        return stopped or "every query was tried"

    async def _ask(self, selector: QuerySelector, choice: SelectedQuery, start: tuple[str, int] | None) -> None:
        self._current = choice.probe.entry
        results = ResultPages(self._callers[self._current], self._finder, dict(choice.probe.values))
        if start:
            results.skip_to(*start)
        # A list of everything often begins with the pages that the crawl has read.
        barren, patience = 0, _BARREN_PAGES * (3 if choice.probe in selector.unrestricted else 1)
        try:
            while results.has_more and not self._stopped() and barren < max(patience, len(results.pages) / 3):
                barren = 0 if await self._read(selector, choice, results) else barren + 1
        except RefusalError as refusal:
            # A site may take an empty query or a wildcard for a fault, and still answer all others.
            is_bad_query = refusal.reason in ("http-error", StandIn.FORBIDDEN) and choice.probe in selector.unrestricted
            if not is_bad_query:
                raise
        finally:
            self._queries += bool(results.pages or results.absence)
            if results.pages or results.absence:
                # A query whose pages only repeat what is known is not worth going on with.
                is_whole = not any(self._finder.is_unread(hit) and not hit.item for hit in results.listed)
                results.close("" if is_whole else OVER_BUDGET, resumable=not self._is_dry())
        if not results.has_more:
            selector.finish(choice.probe, len(results.listed))
            # A round total may be where the site cuts its results off.
            is_all = results.total == len(results.listed) >= self._known and bool(len(results.listed) % 50)
            self._is_complete |= is_all and choice.probe in selector.unrestricted

    async def _read(self, selector: QuerySelector, choice: SelectedQuery, results: ResultPages) -> int:
        hits = await results.read()
        identified = [hit for hit in hits if self._finder.has_key(hit.item)]
        self._postponed += filter(self._finder.is_unread, identified)
        await self._finder.follow([hit for hit in hits if hit not in identified])
        selector.see(hit.item for hit in hits if hit.item and not hit.is_listed)
        new = selector.report(choice, [hit.item for hit in hits if hit.item and hit.is_listed], more=results.has_more)
        self._known = len(selector.known)
        if self._known:
            self._recent.append(new)
        return new

    def _is_dry(self) -> bool:
        return len(self._recent) == self._recent.maxlen and sum(self._recent) <= self._dry_share * self._known

    def _stopped(self) -> str:
        if self._is_complete:
            return "the site listed all that it has"
        return self._site.stopped or ("new records dried up" if self._is_dry() else "")
