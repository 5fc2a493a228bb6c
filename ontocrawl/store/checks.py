"""Checking an ontology before a crawl, and a graph after one."""

import re
from collections.abc import Iterator

from pyoxigraph import RdfFormat, Store

from ontocrawl.errors import QueryError
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.fingerprint import DECISIONS
from ontocrawl.ontology.io.schema import Notation, render_schema
from ontocrawl.ontology.shape import compile_shapes
from ontocrawl.ontology.validate.findings import Finding, Severity
from ontocrawl.ontology.validate.shacl import violations
from ontocrawl.rdf import MINTED, OC, node
from ontocrawl.store.graph import ONTOLOGY_GRAPH, Graph
from ontocrawl.store.reader import current_shapes
from ontocrawl.store.reasoning import Reasoner


def check_ontology(domain: Domain) -> Iterator[Finding]:
    """The lints in shapes/ontology/, decisions that do not parse, and what the reasoner cannot use or rejects."""
    for iri in domain.skipped:
        yield Finding(severity=Severity.NOTE, message="This import was skipped.", subject=iri)
    yield from _broken_decisions(domain)
    store = Store()
    store.load(domain.axioms, RdfFormat.N_TRIPLES, to_graph=ONTOLOGY_GRAPH, lenient=True)
    store.extend(domain.graph.quads_for_pattern(None, node(OC.conceptWeight), None))
    yield from violations(store, domain.shapes, "ontology")

    reasoner = Reasoner(domain.graph)
    names = (re.escape(field.name) for shape in compile_shapes(domain) for field in shape.fields)
    # A record's required value is no gap: the extractor looks for it, and `validate` reports where it is missing.
    required = re.compile(f"rules do not invent the value that `({'|'.join(names)}) ")
    for each in (each for each in reasoner.unsupported if not required.match(each.reason)):
        # The reason quotes the part at fault. Without that, axioms of one kind are listed together.
        reason = re.sub("`[^`]*`", "the expression", each.reason)
        yield Finding(severity=Severity.NOTE, message=f"Outside the reasoner's rules: {reason}.", subject=each.axiom)
    reasoner.rebuild(store)
    yield from _clashes(Graph(store, domain.prefixes, domain.queries))


def check_graph(graph: Graph, domain: Domain) -> Iterator[Finding]:
    """The constraints in shapes/graph/ and in the record shapes, and the contradictions that the reasoner has met."""
    yield from violations(graph.store, current_shapes(domain), "graph")
    # A user's own individuals may be of a record's class too, and need not hold what a record does.
    of_classes = {"classes": render_schema(compile_shapes(domain), Notation.SHACL)}
    yield from (each for each in violations(graph.store, of_classes, "graph") if each.subject.startswith(MINTED))
    yield from _clashes(graph)


def _broken_decisions(domain: Domain) -> Iterator[Finding]:
    for name in (name for name in domain.queries if name.startswith(DECISIONS)):
        try:
            Graph(Store(), domain.prefixes, domain.queries).query(name)
        except QueryError as error:
            yield Finding(severity=Severity.ERROR, message=" ".join(str(error).split()))


def _clashes(graph: Graph) -> Iterator[Finding]:
    for row in graph.select("clashes"):
        message = f"It contradicts the axiom {row['axiom']}"
        yield Finding(severity=Severity.WARNING, message=message, subject=row["thing"], value=row["page"] or "")
