"""Puts a question to one site: tries its entries until an answer can be trusted, and checks each hit."""

from collections.abc import Sequence
from contextlib import AsyncExitStack
from dataclasses import replace

from ontocrawl.deepweb.answer import Answer, AnswerKind
from ontocrawl.deepweb.attempts import Attempt, Style, plan
from ontocrawl.deepweb.calls import Caller
from ontocrawl.deepweb.entries import Entry
from ontocrawl.deepweb.hits import Hit, HitFinder
from ontocrawl.deepweb.question import Question, Term
from ontocrawl.deepweb.refusal import CHANGED, OVER_BUDGET, RefusalError
from ontocrawl.deepweb.results import ResultPages
from ontocrawl.deepweb.session import Session, SiteClient
from ontocrawl.deepweb.verification import Verifier, tally
from ontocrawl.store.graph import Row
from ontocrawl.web.problems import StandIn

_FAULTS_OF_A_WORDING = frozenset({"required-field", "no-such-option", "needs-script", "http-error"})
"""After any other failure, no other wording of the question is put to the same entry."""


class Inquiry:
    """One question to one site."""

    def __init__(self, session: Session, entries: Sequence[Entry], question: Question) -> None:
        self._session, self._question = session, question
        self._site = SiteClient(session, entries)
        self._finder = HitFinder(self._site)
        self._verifier = Verifier(self._site, self._finder)
        self._callers: dict[tuple[str, bool], Caller] = {}
        self._open = AsyncExitStack()

    async def answer(self) -> Answer:
        """The most trustworthy attempt's account, with the items that any attempt found."""
        answers, waiting = list[Answer](), self._plan(self._site.entries)
        async with self._open:
            while waiting and not (answers and (self._site.stopped or self._is_final(answers))):
                attempt, *waiting = waiting
                answers.append(answer := await self._try(attempt))
                if answer.reason == CHANGED:
                    judged = await self._site.new_entries()
                    waiting = self._plan([each for each in judged if each.address == attempt.entry.address]) + waiting
                if answer.reason and answer.verified is None and not answer.pages:
                    is_spared = answer.reason in _FAULTS_OF_A_WORDING
                    waiting = [each for each in waiting if each.entry != attempt.entry or is_spared]
        best = max(answers, key=lambda each: (len(each.records), not each.reason, bool(each.verified), each.pages > 0))
        rows = {row["item"]: row for answer in (*answers, best) for row in answer.records}
        return replace(best, records=tuple(rows.values()))

    def _plan(self, entries: Sequence[Entry]) -> list[Attempt]:
        return plan(self._question, entries, self._verifier.verdicts, can_render=self._site.can_render)

    def _is_final(self, answers: Sequence[Answer]) -> bool:
        """An answer is doubtful if its entry is not verified, or if it lacks a match that the site is known to hold."""
        last = answers[-1]
        if last.reason == StandIn.BOT_CHECK:  # The site wants no robots, and is not asked in another way.
            return True
        if not (last.verified or (last.verified is None and last.records)):
            return False
        if sum(bool(answer.verified) for answer in answers) > 1:  # Then it is the store that is out of date.
            return True
        found = {row["item"] for answer in answers for row in answer.records}
        matches = (item for item in self._verifier.known if all(term.check(item) for term in self._question))
        return last.more or all(item["item"] in found for item in matches)

    async def _try(self, attempt: Attempt) -> Answer:
        entry, in_browser = attempt.entry, attempt.style is Style.BROWSER
        caller = self._callers.setdefault((entry.iri, in_browser), Caller(self._site, entry, in_browser=in_browser))
        self._open.push_async_callback(caller.aclose)
        answer = Answer(site=entry.site_name, entry=entry.iri, address=entry.address)
        try:
            filling = attempt.checked_filling(self._question, await caller.form())
            results = ResultPages(caller, self._finder, filling.values)
            await results.read()
        except RefusalError as refusal:
            return replace(answer, reason=refusal.reason, detail=str(refusal))
        try:
            await self._read_all(results, filling.sent)
            answer = replace(answer, verified=await self._verify(attempt, caller, results, filling.sent))
            # Nothing speaks for these but that the site listed them.
            unproven = [hit for hit in results.listed if hit.item and tally([hit], filling.sent) == (0, 0)]
            if unproven and answer.verified is not False and not results.is_jump:
                await self._verifier.set_apart(attempt, caller, filling.sent[0], unproven)
        except RefusalError as refusal:
            if refusal.reason != OVER_BUDGET:
                answer = replace(answer, reason=refusal.reason, detail=str(refusal))
        results.close()
        await self._session.pipeline.settle()
        self._finder.resolve(results.hits)
        return self._concluded(answer, results, filling.sent)

    async def _read_all(self, results: ResultPages, sent: Sequence[Term]) -> None:
        """Read on, unless two pages in a row held only what contradicts the terms that were sent."""
        hits, barren = results.hits, 0
        while True:
            # A list is easily misread, so the hits that seem not to match are followed too, but last.
            await self._finder.follow(sorted((hit for hit in hits if hit.is_listed), key=self._is_contradicted))
            right, wrong = tally(hits, sent)
            barren = barren + 1 if wrong and not right else 0
            if not results.has_more or barren == 2 or len(results.pages) >= self._session.limits.max_pages:
                return
            hits = await results.read()

    async def _verify(
        self, attempt: Attempt, caller: Caller, results: ResultPages, sent: Sequence[Term]
    ) -> bool | None:
        """Hits that bear a term out verify the entry by themselves. Otherwise it is asked for something else."""
        verdicts = list[bool | None]()
        for term in sent:
            right, wrong = tally(results.listed, [term])
            if right > wrong:
                self._verifier.note(attempt, term, passed=True)
            verdicts.append(right > wrong or await self._verifier.verify(attempt, caller, term, results.listed))
        return False if False in verdicts else None if None in verdicts else True

    def _is_contradicted(self, hit: Hit) -> bool:
        return bool(tally([hit], self._question)[1])

    def _concluded(self, answer: Answer, results: ResultPages, sent: Sequence[Term]) -> Answer:
        listed = {hit.item["item"] for hit in results.listed if hit.item and hit.item["item"]}
        # Where the site did not keep to a term for the hits that can be checked, it is not believed for the others.
        unheeded = [term for term in sent if (counts := tally(results.listed, [term]))[1] > counts[0]]
        rows: dict[str, Row] = {}
        for hit in results.hits:
            if hit.item and hit.item["item"] and not self._is_contradicted(hit):
                unchecked = [term for term in self._question if term.check(hit.item) is None]
                is_believed = hit.is_listed and answer.verified is not False and not set(unchecked) & set(unheeded)
                if len(unchecked) == len(self._question) and self._finder.is_bare(hit):
                    continue  # Nothing speaks for it, and it may be a menu's link or a table's heading.
                if is_believed or (not unchecked and (hit.is_listed or hit.has_own_page)):
                    own = {"site": answer.site, "entry": answer.entry, "resultPage": hit.page}
                    names = [term.name or "keywords" for term in unchecked]
                    rows.setdefault(hit.item["item"], {**hit.item, **own, "unchecked": names})
        answer = replace(
            answer,
            pages=len(results.pages),
            records=tuple(rows.values()),
            unmatched=len(listed - rows.keys()),
            hits=len(listed),
            total=results.total,
            cut_short=self._cut_short(results),
        )
        return self._with_outcome(answer, results, " and ".join(term.name or "keywords" for term in sent))

    def _with_outcome(self, answer: Answer, results: ResultPages, asked: str) -> Answer:
        if answer.verified is False and answer.unmatched:
            reason = "" if answer.records else "question-ignored"
            return replace(
                answer, outcome=AnswerKind.IGNORED, reason=reason, detail=f"it ignores the {asked} asked for"
            )
        if answer.records:
            single = AnswerKind.JUMP if results.is_jump else AnswerKind.SINGLE_HIT
            return replace(answer, outcome=single if answer.hits == 1 else AnswerKind.HITS)
        if answer.reason:
            return answer
        if results.absence and not answer.verified and results.absence.status != 200:
            return replace(answer, reason=results.absence.reason, detail=str(results.absence))
        if answer.verified is False:
            detail = f"it does not find by {asked} what the site is known to hold"
            return replace(answer, reason="failed-verification", detail=detail)
        if answer.verified is None and self._site.stopped:
            return replace(answer, reason=OVER_BUDGET, detail=self._site.stopped)
        if results.total and not answer.hits:
            return replace(
                answer, reason="unreadable-results", detail=f"none of its {results.total:,} hits gave a record"
            )
        return replace(answer, outcome=AnswerKind.NO_HITS)

    def _cut_short(self, results: ResultPages) -> str:
        is_unread = any(self._finder.is_unread(hit) and not self._is_contradicted(hit) for hit in results.listed)
        if self._site.stopped and (results.has_more or is_unread):
            return f"{self._site.stopped}; --budget reads on"
        if results.has_more:
            at_limit = len(results.pages) >= self._session.limits.max_pages
            return "--max-pages reads on" if at_limit else "its last pages held no match"
        if results.needs_script:
            return "its next page needs a script; --render auto reads on"
        return "no way to the rest was found" if results.listed and len(results.listed) < (results.total or 0) else ""
