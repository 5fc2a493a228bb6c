"""From a batch of responses to triples: extract, then decide. It does no I/O, so it runs in any process."""

from dataclasses import replace

from ontocrawl.extraction.extractor import Extractor
from ontocrawl.extraction.outlinks import Outlinks
from ontocrawl.ontology.domain import Domain
from ontocrawl.pipeline.batches import Analysis, Batch, Outcome
from ontocrawl.rdf import PROV, XSD, Facts, Term, iri, literal
from ontocrawl.store.decide.pages import Decider
from ontocrawl.store.graph import Row
from ontocrawl.store.history import past_prices
from ontocrawl.web.messages import Response, Role

_MAX_KNOWN = 200_000


class Analyser:
    """Extracts the facts of a batch, and runs the page decisions on them."""

    def __init__(self, domain: Domain) -> None:
        self._extractor = Extractor(domain)
        self._decider = Decider(domain)
        self._known: set[Term] = set()
        self._epoch = 0

    def analyse(self, batch: Batch) -> Analysis:
        if batch.epoch != self._epoch or len(self._known) > _MAX_KNOWN:
            self._known, self._epoch = set(), batch.epoch
        facts = Facts(self._known)
        self._extractor.records.templates = batch.templates
        outlinks = self._extractor.extract_all(batch.responses, facts, batch.detail)
        evidence = "".join(dict.fromkeys(facts.evidence)).encode()
        if batch.is_past:
            return Analysis(self._history(batch, evidence), [])
        decided = self._decider.decide(evidence)
        rows = {row["page"]: row for row in self._decider.graph.select("crawl/outcomes")}
        if batch.detail:
            for row in self._decider.graph.select("frontier/values"):
                rows[row["page"]] |= row
        outcomes = [_outcome(*each, rows.get(each[0].url, {})) for each in zip(batch.responses, outlinks, strict=True)]
        documents = tuple((row["document"], Role(row["role"])) for row in self._decider.graph.select("crawl/documents"))
        outcomes[-1] = replace(outcomes[-1], documents=documents)
        return Analysis(b"".join((evidence, decided, "".join(facts.bulk).encode())), outcomes)

    def _history(self, batch: Batch, evidence: bytes) -> bytes:
        times = Facts()
        for each in batch.responses:
            times.add(iri(each.url), PROV.generatedAtTime, literal(each.fetched_at, XSD.dateTime))
        self._decider.decide(evidence + "".join(times.evidence).encode())
        return past_prices(self._decider.graph, (each.url for each in batch.responses))


def _outcome(response: Response, outlinks: Outlinks, row: Row) -> Outcome:
    return Outcome.of(
        response,
        reason=row.get("reason") or response.problem,
        is_page=bool(row),
        relevance=float(row.get("relevance") or 0),
        relevant=bool(row.get("relevant")),
        entries=row.get("entries", 0),
        records=row.get("records", 0),
        values=row.get("values") or "",
        has_main=bool(row.get("hasMain")),
        outlinks=outlinks,
    )
