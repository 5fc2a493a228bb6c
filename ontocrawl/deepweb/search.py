"""`search`: one question to every entry that can answer it, and one merged answer."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ontocrawl.deepweb.calls import Caller, Session, open_session
from ontocrawl.deepweb.entries import Entry, by_site, chosen_entries, read_entries
from ontocrawl.deepweb.forms.filling import Filler, Filling
from ontocrawl.deepweb.forms.live_form import LiveForm
from ontocrawl.deepweb.limits import Limits
from ontocrawl.deepweb.question import Question, parse_question, record_fields
from ontocrawl.deepweb.refusal import CHANGED, RefusalError
from ontocrawl.errors import InputError
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.names import local_name
from ontocrawl.ontology.shape import Field
from ontocrawl.pipeline.progress import INTERRUPTED, Progress
from ontocrawl.pipeline.replay import OntologyChoice, open_store
from ontocrawl.settings import Settings
from ontocrawl.store.graph import Row

_MOST_DOORS = 3
"""How many entries with one address are tried before that address is given up."""


@dataclass(frozen=True, kw_only=True)
class Answer:
    """What one entry gave."""

    site: str
    entry: str
    address: str
    pages: int = 0
    records: tuple[Row, ...] = ()
    unmatched: int = 0
    """Records on its result pages that do not answer the question. They are stored all the same."""
    more: bool = False
    """It has result pages that were not read."""
    reason: str = ""
    """Why it was not asked, or stopped answering."""
    detail: str = ""


@dataclass(frozen=True)
class Findings:
    fields: tuple[Field, ...]
    """The records' properties, the name first."""
    records: tuple[Row, ...]
    """Ordered by name, so that the offers of one thing stand together. Each has its `site` and `entry`."""
    answers: tuple[Answer, ...]
    interrupted: bool = False


async def search(
    terms: Iterable[str], folder: Path, limits: Limits, settings: Settings, progress: Progress
) -> Findings:
    """Ask, and store the result pages. A site that fails has an `Answer` with a reason, and raises nothing."""
    async with open_store(folder, OntologyChoice(), settings, progress, create=False) as store:
        question, filler = parse_question(terms, store.domain), Filler(store.domain)
        sites = by_site(able_entries(question, chosen_entries(store.graph, limits.sites), filler))
        async with open_session(store, "search", settings, progress, allow_post=limits.allow_post) as session:
            progress.activity = "Searching"
            inquiry = _Inquiry(session, question, filler, limits.max_pages)
            answers = [each for site in await asyncio.gather(*map(inquiry.ask_site, sites.values())) for each in site]
        progress.dropped.update(answer.reason for answer in answers if answer.reason)
        session.run.finish(INTERRUPTED if progress.stop_requested else "every entry was asked", progress)
        return _merged(answers, store.domain, progress.stop_requested)


def able_entries(question: Question, entries: Sequence[Entry], filler: Filler) -> list[Entry]:
    """Those that can answer, best first. Finding none is an error."""
    if able := _ranked(question, entries, filler):
        return able
    offered = sorted({local_name(each.concept) for entry in entries for each in entry.parameters if each.concept})
    asked = " and ".join(term.name or "keywords" for term in question)
    advice = f"They search by {', '.join(offered)}." if offered else "`ontocrawl query fields` shows what they take."
    raise InputError(f"No entry can search by {asked}. {advice}")


def doors(entries: Iterable[Entry]) -> list[list[Entry]]:
    """Entries by address. One of each group is asked, and the next only if that one fails."""
    groups = defaultdict(list)
    for entry in entries:
        groups[entry.address].append(entry)
    return [group[:_MOST_DOORS] for group in groups.values()]


def filled(question: Question, sheet: LiveForm, filler: Filler) -> Filling:
    filling = filler.fill(question, sheet.entry, sheet)
    if not filling.answers(question):
        missing = " or ".join(term.name for term in question if term not in filling.sent)
        raise RefusalError("no-such-option", f"its menus do not offer that {missing}")
    return filling


def _ranked(question: Question, entries: Sequence[Entry], filler: Filler) -> list[Entry]:
    fillings = {entry: filler.fill(question, entry, None) for entry in entries}
    able = [entry for entry in entries if fillings[entry].answers(question) or not entry.method]
    return sorted(
        able,
        key=lambda entry: (-len(fillings[entry].sent), -fillings[entry].exact, entry.method != "GET", not entry.pages),
    )


@dataclass(frozen=True)
class _Inquiry:
    session: Session
    question: Question
    filler: Filler
    max_pages: int

    async def ask_site(self, entries: Sequence[Entry]) -> list[Answer]:
        answers = [await self._ask_any(group) for group in doors(entries)]
        if changed := {answer.address for answer in answers if answer.reason == CHANGED}:
            now = read_entries(self.session.store.graph, [entries[0].site_name])
            new = [entry for entry in now if entry.address in changed and entry not in entries]
            renewed = {group[0].address: group for group in doors(_ranked(self.question, new, self.filler))}
            answers = [await self._ask_any(renewed[one.address]) if one.address in renewed else one for one in answers]
        return answers

    async def _ask_any(self, entries: Sequence[Entry]) -> Answer:
        failures = []
        for entry in entries:
            answer = await self._ask(entry)
            if answer.pages or not answer.reason:
                return answer
            failures.append(answer)
        return failures[0]

    async def _ask(self, entry: Entry) -> Answer:
        answer = Answer(site=entry.site_name, entry=entry.iri, address=entry.address)
        caller, results = Caller(self.session, entry), None
        try:
            filling = filled(self.question, await caller.sheet(), self.filler)
            results = await caller.ask(filling.values)
            while (
                results.following and len(results.pages) < self.max_pages and not self.session.progress.stop_requested
            ):
                await results.read()
            results.close()
        except RefusalError as refusal:
            answer = replace(answer, reason=refusal.reason, detail=str(refusal))
        if not results:
            return answer
        found = self.session.records_on(results.pages)  # Later pages may have taught the site's layout better.
        kept = [row for row in found if all(term.admits(row, sent=term in filling.sent) for term in self.question)]
        answer = replace(answer, pages=len(results.pages), more=bool(results.following))
        return replace(answer, records=tuple(kept), unmatched=len(found) - len(kept))


def _merged(answers: Sequence[Answer], domain: Domain, interrupted: bool) -> Findings:
    fields = {field.key: field for field in record_fields(domain).values()}
    records: dict[tuple[str, ...], Row] = {}
    for answer in answers:
        for row in answer.records:
            name, *others = (str(row.get(key) or "").casefold() for key in fields)
            records.setdefault((name, answer.site, *others), {"site": answer.site, **row, "entry": answer.entry})
    ordered = sorted(answers, key=lambda answer: (answer.site, answer.address))
    return Findings(tuple(fields.values()), tuple(records[key] for key in sorted(records)), tuple(ordered), interrupted)
