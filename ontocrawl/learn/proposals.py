"""From a store to ranked proposals, which are kept in its graph."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

import pyoxigraph as ox

from ontocrawl.learn.candidates import TermCandidate
from ontocrawl.learn.corpus import Corpus, read_corpus
from ontocrawl.learn.dictionary import WordNetFeatures
from ontocrawl.learn.labels import label_candidates
from ontocrawl.learn.patterns import HearstPatterns
from ontocrawl.learn.terms import TermCounter
from ontocrawl.ontology.domain import Domain
from ontocrawl.rdf import Facts
from ontocrawl.store.decide.pages import queries_in
from ontocrawl.store.files.learned import LearningFiles, with_files
from ontocrawl.store.files.output import replacing
from ontocrawl.store.graph import Graph, to_ntriples
from ontocrawl.store.writable import WritableStore


class ProposalKind(StrEnum):
    """What a term is proposed as."""

    CLASS = "class"
    SYNONYM = "synonym"
    PROPERTY = "property"


@dataclass(frozen=True, kw_only=True)
class Proposal:
    """A term that `learn` suggests adding to the ontology, with its place and the evidence for it."""

    term: str
    kind: ProposalKind
    parent: str | None = None
    """The IRI of the class above a class, of what a synonym names, or of the class that a property describes."""
    score: float = 0.0
    evidence: str = ""
    example: str = ""
    page: str = ""


def stored_proposals(graph: Graph, query: str = "proposals") -> list[Proposal]:
    """The proposals in the graph, best first."""
    return [
        Proposal(
            term=row["term"],
            kind=ProposalKind(row["kind"]),
            parent=row["parent"],
            score=float(row["score"]),
            **{name: row.get(name) or "" for name in ("evidence", "example", "page")},
        )
        for row in graph.select(query)
    ]


def propose(store: WritableStore) -> list[Proposal]:
    """Measure and rank anew, and replace the proposals in the store's graph."""
    files = LearningFiles.of(store.layout)
    domain = settled_domain(store)
    corpus = read_corpus(domain, store)
    found = judge(domain, [*text_candidates(domain, corpus), *label_candidates(domain, store.graph)])
    # The old ones go first: were the file replaced and the process killed, nothing would name them any more.
    store.change(b"", files.proposals.read_bytes() if files.proposals.exists() else b"")
    files.folder.mkdir(exist_ok=True)
    with replacing(files.proposals) as out:
        out.write(found)
    store.add(found)
    return stored_proposals(store.graph)


def settled_domain(store: WritableStore) -> Domain:
    """The store's domain less its provisional terms, which are still only proposals."""
    learned = LearningFiles.of(store.layout).learned
    return with_files(store.domain, [learned] if str(learned.resolve()) in store.domain.extra else [])


def text_candidates(domain: Domain, corpus: Corpus) -> Iterable[TermCandidate]:
    known = (phrase.text for concept in domain.concepts.values() for phrase in (*concept.terms, *concept.keywords))
    candidates = TermCounter(domain, corpus).candidates(known)
    WordNetFeatures(domain).measure(candidates.values())
    HearstPatterns(domain, corpus, candidates).measure()
    return candidates.values()


def judge(domain: Domain, candidates: Iterable[TermCandidate]) -> bytes:
    """The N-Triples of the candidates that the queries propose."""
    facts = Facts()
    for candidate in candidates:
        candidate.write(facts)
    graph = Graph(ox.Store(), domain.prefixes, domain.queries)
    graph.write(domain.triples + "".join(facts.evidence).encode())
    for name in queries_in(domain, "learn/judge"):
        graph.write(to_ntriples(graph.construct(name)))
    return to_ntriples(graph.construct("learn/kept"))
