"""From a batch of responses to triples: observe, then decide. It does no I/O, so it runs in any process."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ontocrawl.graph.decide import Decider
from ontocrawl.graph.graph import Row
from ontocrawl.observe.leads import Detail, Leads
from ontocrawl.observe.observer import Observer
from ontocrawl.observe.response import describe_response
from ontocrawl.ontology.domain import Domain
from ontocrawl.rdf import OC, RDFS, Facts, Term, iri, literal
from ontocrawl.web import urls
from ontocrawl.web.messages import Response, Role

_MAX_KNOWN = 200_000


@dataclass(frozen=True, slots=True)
class Outcome:
    """What became of one response."""

    url: str
    status: int = 0
    reason: str = ""
    """Why it was not fetched or not analysed."""
    redirect: str = ""
    is_page: bool = False
    relevance: float = 0.0
    relevant: bool = False
    entries: int = 0
    """Entries that this worker has not met before. Site decisions may revise this and `records`."""
    records: int = 0
    leads: Leads = Leads()
    documents: tuple[tuple[str, Role], ...] = ()
    """Sitemaps and the like that its batch named. The batch's last outcome has them all."""


@dataclass(frozen=True, slots=True)
class Batch:
    responses: Sequence[Response]
    epoch: int = 0
    """Rises when facts are retracted, after which shared things must be described again."""
    detail: Detail = Detail.NONE


@dataclass(frozen=True, slots=True)
class Analysis:
    ntriples: bytes
    outcomes: list[Outcome]


class Analyser:
    def __init__(self, domain: Domain) -> None:
        self._observer = Observer(domain)
        self._decider = Decider(domain)
        self._known: set[Term] = set()
        self._epoch = 0

    def analyse(self, batch: Batch) -> Analysis:
        if batch.epoch != self._epoch or len(self._known) > _MAX_KNOWN:
            self._known, self._epoch = set(), batch.epoch
        facts = Facts(self._known)
        leads = [self._observe(response, facts, batch.detail) for response in batch.responses]
        evidence = "".join(dict.fromkeys(facts.evidence)).encode()
        decided = self._decider.decide(evidence)
        rows = {row["page"]: row for row in self._decider.graph.select("crawl/outcomes")}
        outcomes = [_outcome(*each, rows.get(each[0].url, {})) for each in zip(batch.responses, leads, strict=True)]
        documents = tuple((row["document"], Role(row["role"])) for row in self._decider.graph.select("crawl/documents"))
        outcomes[-1] = replace(outcomes[-1], documents=documents)
        return Analysis(b"".join((evidence, decided, "".join(facts.bulk).encode())), outcomes)

    def _observe(self, response: Response, facts: Facts, detail: Detail) -> Leads:
        mark = facts.mark()
        try:
            return self._observer.observe(response, facts, detail)
        except Exception as error:  # A page that trips an observer must not end the crawl, nor block every resume.
            facts.undo(mark)
            describe_response(response, facts)
            facts.describe(
                iri(response.url), {OC.reason: literal("analysis-failed"), RDFS.comment: literal(repr(error))}
            )
            return Leads()


def _outcome(response: Response, leads: Leads, row: Row) -> Outcome:
    redirect = (response.location and urls.resolve(response.location, response.url)) or ""
    return Outcome(
        url=response.url,
        status=response.status,
        reason=row.get("reason") or response.problem,
        redirect=redirect,
        is_page=bool(row),
        relevance=float(row.get("relevance") or 0),
        relevant=bool(row.get("relevant")),
        entries=row.get("entries", 0),
        records=row.get("records", 0),
        leads=leads,
    )
