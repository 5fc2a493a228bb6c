"""Runs in the journal: who asked for a page, with which seeds, and why the asking stopped."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ontocrawl.pipeline.progress import Progress
from ontocrawl.rdf import MINTED, OC, PROV, RDF, XSD, Facts, Term, iri, iri_of, literal, node
from ontocrawl.store.reasoning import Reasoner
from ontocrawl.store.writable import WritableStore
from ontocrawl.web.messages import now


@dataclass(frozen=True)
class Summary:
    """What a run did. `entries`, `records` and `items` count the whole store; the rest counts this run."""

    store: Path
    stopped: str
    """Why it stopped, in words."""
    pages: int
    relevant: int
    entries: int
    records: int
    items: int = 0
    """The things that the records of each site are about."""
    queued: int = 0
    unchanged: int = 0
    changed: int = 0
    gone: int = 0
    kept: int = 0
    """Stored pages that stay as they were, since a stand-in or no answer came for them."""
    dropped: Mapping[str, int] = field(default_factory=dict)
    spent: Mapping[str, int] = field(default_factory=dict)
    """A crawl's pages by what they brought: new, nothing-new, off-topic or error."""
    wasted: Mapping[str, int] = field(default_factory=dict)
    """The pages that brought nothing, by the shape of their URLs, the commonest first."""
    stored: int = 0
    """Pages in the whole store."""
    distinct: int = 0
    """The things, such as editions, that the keys of the store's records tell apart."""
    shells: int = 0
    """Pages in the whole store that look as if they need rendering."""
    saved: int | None = None
    """New files in the download folder, if there is one."""
    clashes: int = 0
    """Contradictions between the graph and the ontology."""


class Run:
    """One command that adds to a store."""

    def __init__(self, store: WritableStore, command: str, facts: Iterable[tuple[Term, Term]] = ()) -> None:
        """Begin a run, described by any further properties and values."""
        earlier = store.graph.store.quads_for_pattern(None, node(RDF.type), node(OC.Run))
        self._store = store
        self._term = iri(f"{MINTED}run:{sum(1 for _ in earlier) + 1}")
        self.iri = iri_of(self._term)
        begun = [(RDF.type, OC.Run), (OC.command, literal(command)), (PROV.startedAtTime, literal(now(), XSD.dateTime))]
        self.note([*begun, *facts])

    def note(self, values: Iterable[tuple[Term, Term]], facts: Facts | None = None) -> None:
        facts = facts or Facts()
        for predicate, value in values:
            facts.add(self._term, predicate, value)
        self._store.record(facts)

    def finish(self, stopped: str, progress: Progress) -> Summary:
        facts, dropped = Facts(), dict((+progress.dropped).most_common())
        for reason, count in dropped.items():
            drop = iri(f"{self.iri}:{reason}")
            facts.add(self._term, OC.dropped, drop)
            facts.describe(drop, {OC.reason: literal(reason), OC.count: literal(count)})
        ended = [(PROV.endedAtTime, literal(now(), XSD.dateTime)), (OC.stopReason, literal(stopped))]
        for url, reason in progress.kept.items():
            facts.add(iri(f"{self.iri}:{reason}"), OC.keptPage, iri(url))
        facts.add_all(self._term, OC.changedPage, map(iri, progress.changed))
        facts.add_all(self._term, OC.retiredPage, map(iri, progress.gone))
        self.note([*ended, (OC.queued, literal(progress.queued))], facts)
        totals = next(self._store.graph.select("totals"))
        return Summary(
            store=self._store.layout.folder,
            stopped=stopped,
            pages=progress.pages,
            relevant=progress.relevant,
            entries=totals["entries"],
            records=totals["records"],
            items=totals["items"],
            queued=progress.queued,
            unchanged=progress.unchanged,
            changed=len(progress.changed),
            gone=len(progress.gone),
            kept=len(progress.kept),
            dropped=dropped,
            spent=dict(+progress.spent),
            wasted=dict(progress.wasted.most_common()),
            stored=totals["pages"],
            distinct=totals["distinct"],
            shells=sum(1 for _ in self._store.graph.select("crawl/shells")),
            clashes=Reasoner.clashes(self._store.graph.store),
        )
