"""Page decisions: the CONSTRUCT queries in `queries/decide/`, run on one batch of facts beside the ontology."""

import pyoxigraph as ox

from ontocrawl.errors import QueryError
from ontocrawl.ontology.domain import Domain
from ontocrawl.store.graph import Graph


def queries_in(domain: Domain, folder: str) -> list[str]:
    """The names of the queries directly in a folder, in the order in which they run."""
    return sorted(name for name in domain.queries if name.rpartition("/")[0] == folder)


class Decider:
    """Runs the page decisions on a batch of facts. It works in memory, which is faster and hides other batches."""

    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self._decisions = queries_in(domain, "decide")
        self._renew()

    def decide(self, evidence: bytes) -> bytes:
        """The triples that the decisions conclude. `graph` holds them and the evidence until the next call."""
        self._forget()
        self._load(evidence)
        concluded = []
        for name in self._decisions:
            triples = self.graph.construct(name).serialize(format=ox.RdfFormat.N_TRIPLES) or b""
            if triples.startswith(b"_:") or b"> _:" in triples:
                _refuse_blank_nodes(name, triples)
            self._load(triples)
            concluded.append(triples)
        return b"".join(concluded)

    def _load(self, ntriples: bytes) -> None:
        self.graph.store.load(ntriples, ox.RdfFormat.N_TRIPLES, to_graph=_BATCH, lenient=True)
        self._loaded += len(ntriples)

    def _forget(self) -> None:
        # The in-memory store only marks what is removed, and later scans still step over it.
        if self._loaded > len(self._domain.triples):
            self._renew()
        else:
            self.graph.store.clear_graph(_BATCH)

    def _renew(self) -> None:
        self.graph = Graph(ox.Store(), self._domain.prefixes, self._domain.queries)
        self.graph.store.load(self._domain.triples, ox.RdfFormat.N_TRIPLES, lenient=True)
        self._loaded = 0


_BATCH = ox.NamedNode("urn:ontocrawl:batch")


def _refuse_blank_nodes(name: str, triples: bytes) -> None:
    for quad in ox.parse(triples, ox.RdfFormat.N_TRIPLES, lenient=True):
        if isinstance(quad.subject, ox.BlankNode) or isinstance(quad.object, ox.BlankNode):
            raise QueryError(f"queries/{name}.rq makes blank nodes, which would double on resume. Build IRIs instead.")
