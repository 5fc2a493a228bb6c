"""Proposing, and acting on the user's verdicts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ontocrawl.errors import InputError
from ontocrawl.learn.owl import TermFile
from ontocrawl.learn.proposals import Proposal, ProposalKind, propose, stored_proposals
from ontocrawl.pipeline.progress import Progress
from ontocrawl.pipeline.replay import OntologyChoice, open_store
from ontocrawl.settings import Settings
from ontocrawl.store.files.learned import LearningFiles, extends
from ontocrawl.store.writable import WritableStore
from ontocrawl.wording import closest, did_you_mean


@dataclass(frozen=True)
class Verdicts:
    """What the user says of the proposals that they last saw."""

    accept: Sequence[str] = ()
    reject: Sequence[str] = ()
    accept_above: float | None = None
    reject_below: float | None = None
    withdraw: Sequence[str] = ()
    """Terms that were accepted or rejected before, and are to be open again."""

    def __bool__(self) -> bool:
        return bool(self.accept or self.reject) or (self.accept_above, self.reject_below) != (None, None)


@dataclass(frozen=True)
class LearningResult:
    """What one call of `learn` proposed, accepted and rejected."""

    files: LearningFiles
    proposals: list[Proposal]
    """Those that are still open, best first."""
    accepted: list[Proposal] = field(default_factory=list)
    rejected: list[str] = field(default_factory=list)


async def learn(folder: Path, verdicts: Verdicts, settings: Settings, progress: Progress) -> LearningResult:
    """Act on the verdicts and on the marks made in Protégé, reload if they change the ontology, and propose anew."""
    async with open_store(folder, OntologyChoice(), settings, progress, create=False) as store:
        progress.activity = "Learning"
        files = LearningFiles.of(store.layout)
        accepted, rejected = _record_verdicts(store, files, verdicts)
        if not (accepted or rejected or verdicts.withdraw):
            return LearningResult(files, offer(store))
    async with open_store(folder, OntologyChoice(), settings, progress, create=False) as store:
        progress.activity = "Learning"
        return LearningResult(files, offer(store), accepted, rejected)


def offer(store: WritableStore) -> list[Proposal]:
    """Propose anew, and write the file for review."""
    proposals = propose(store)
    review = TermFile(LearningFiles.of(store.layout).review, store.domain, fresh=True)
    for proposal in proposals:
        review.offer(proposal)
    review.save()
    return proposals


def _record_verdicts(
    store: WritableStore, files: LearningFiles, verdicts: Verdicts
) -> tuple[list[Proposal], list[str]]:
    """Write the verdicts to the file of learned terms. Gives what was accepted, and what was rejected."""
    marks = list(TermFile(files.review, store.domain).marks()) if extends(files.review, store.domain) else []
    if not (marks or verdicts or verdicts.withdraw):
        return [], []
    learned = TermFile(files.learned, store.domain)
    for term in verdicts.withdraw:
        learned.withdraw(term)
    if verdicts:
        marks += _marks(verdicts, stored_proposals(store.graph) or propose(store), learned.terms)
    latest = {proposal.term: (proposal, wanted) for proposal, wanted in marks}
    for term, (proposal, wanted) in latest.items():
        if wanted:
            learned.accept(proposal)
        else:
            learned.reject(term)
    if latest or verdicts.withdraw:
        learned.save()
    if latest and extends(files.provisional, store.domain):  # A term that the user has judged is no longer provisional.
        provisional = TermFile(files.provisional, store.domain)
        for term in latest:
            provisional.discard(term)
        provisional.save()
    return [each for each, wanted in latest.values() if wanted], [term for term in latest if not latest[term][1]]


def _marks(verdicts: Verdicts, proposals: list[Proposal], learned: set[str]) -> Iterator[tuple[Proposal, bool]]:
    """Each proposal that was judged, and whether it was accepted. Verdicts by name come last, to override scores."""
    for proposal in proposals:
        if verdicts.accept_above is not None and proposal.score >= verdicts.accept_above:
            yield proposal, True
        elif verdicts.reject_below is not None and proposal.score < verdicts.reject_below:
            yield proposal, False
    by_term = {proposal.term.casefold(): proposal for proposal in reversed(proposals)}
    accepted = {term.casefold(): Proposal(term=term, kind=ProposalKind.CLASS) for term in learned}
    yield from ((_named(term, by_term), True) for term in verdicts.accept if term.casefold() not in accepted)
    yield from ((_named(term, accepted | by_term), False) for term in verdicts.reject)


def _named(term: str, proposals: dict[str, Proposal]) -> Proposal:
    if proposal := proposals.get(" ".join(term.casefold().split())):
        return proposal
    close = closest(term.casefold(), proposals)
    advice = did_you_mean(close and repr(close), "`ontocrawl learn` lists them.")
    raise InputError(f"{term!r} is not among the proposals, so nothing was changed.{advice}")
