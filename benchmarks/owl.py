"""Run the RL cases of the W3C's OWL 2 tests against the rules: `owl.py OWL2_TESTS_FOLDER [--errors]`.

The rules infer facts about individuals, never axioms. A conclusion counts as `direct` when it is such a fact and is in
the graph. Any other is tested by refutation: it holds if asserting a counter-example makes the rules report a clash.
"""

import json
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

import pyoxigraph as ox
import rdflib

from ontocrawl import rdf
from ontocrawl.ontology.io.reading import read_document
from ontocrawl.store.reasoning import Reasoner
from ontocrawl.store.reasoning.index import OntologyIndex
from ontocrawl.store.reasoning.terms import OWL, RDF, RDFS, Fact, Node, is_builtin

TEST = rdflib.Namespace("http://www.w3.org/2007/OWL/testOntology#")
X, Y, Z = (ox.NamedNode(f"urn:fresh:{name}") for name in "xyz")
DECLARATIONS = (OWL.Ontology, OWL.Class, OWL.ObjectProperty, OWL.DatatypeProperty, OWL.AnnotationProperty)
DECLARATIONS += (OWL.NamedIndividual, OWL.Thing, RDFS.Class, RDF.Property)
Triples = list[tuple[Node, Node, Node]]


def read(cases: rdflib.Graph, case: rdflib.term.Node, role: str) -> list[ox.Quad] | None:
    text = cases.value(case, TEST[f"rdfXml{role}Ontology"]) or cases.value(case, TEST[f"fs{role}Ontology"])
    if text is None:
        return None
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "case.owl")).write_text(str(text).strip())
        return list(read_document(path, "http://example.org/").quads)


def reason(quads: list[ox.Quad], extra: Triples | None = None) -> ox.Store:
    ontology, store = ox.Store(), ox.Store()
    ontology.extend([*quads, *(ox.Quad(*triple) for triple in extra or ())])
    store.extend(ox.Quad(*quad.triple, rdf.node(rdf.OC.ontologyGraph)) for quad in ontology)
    Reasoner(ontology).rebuild(store)
    return store


def not_a(thing: Node, kind: Node) -> Triples:
    complement = ox.BlankNode()
    return [(thing, RDF.type, complement), (complement, OWL.complementOf, kind)]


def denied(subject: Node, relation: Node, value: Node) -> Triples:
    node = ox.BlankNode()
    roles = {RDF.type: OWL.NegativePropertyAssertion, OWL.sourceIndividual: subject, OWL.assertionProperty: relation}
    return [(node, role, term) for role, term in {**roles, OWL.targetIndividual: value}.items()]


def counter_examples(source: OntologyIndex, fact: Fact) -> list[Triples] | None:
    """Each of these contradicts the axiom. None if the axiom's negation cannot be said with individuals."""
    one, predicate, other = fact
    members = source.one(one, OWL.members, OWL.distinctMembers)
    pairs = list(combinations(source.items(members), 2)) if members else [(one, other)]
    both_ways = [(one, other), (other, one)]
    kind = other if predicate == RDF.type and is_builtin(other) else predicate
    if kind in (RDFS.subClassOf, OWL.equivalentClass):
        return [[(X, RDF.type, a), *not_a(X, b)] for a, b in both_ways[: 1 + (kind == OWL.equivalentClass)]]
    if kind in (RDFS.subPropertyOf, OWL.equivalentProperty):
        return [[(X, a, Y), *denied(X, b, Y)] for a, b in both_ways[: 1 + (kind == OWL.equivalentProperty)]]
    if kind in (OWL.differentFrom, OWL.AllDifferent):
        return [[(a, OWL.sameAs, b)] for a, b in pairs]
    if kind in (OWL.disjointWith, OWL.AllDisjointClasses):
        return [[(X, RDF.type, a), (X, RDF.type, b)] for a, b in pairs]
    if kind in (OWL.propertyDisjointWith, OWL.AllDisjointProperties):
        return [[(X, a, Y), (X, b, Y)] for a, b in pairs]
    if kind == OWL.TransitiveProperty:
        return [[(X, one, Y), (Y, one, Z), *denied(X, one, Z)]]
    if kind == OWL.propertyChainAxiom and len(steps := source.items(other)) == 2:
        return [[(X, steps[0], Y), (Y, steps[1], Z), *denied(X, one, Z)]]
    if kind == RDF.type:
        excluded = source.one(other, OWL.complementOf)
        return [[(one, RDF.type, excluded)] if excluded else not_a(one, other)]
    return None


def claims(source: OntologyIndex) -> Iterator[Fact]:
    """The triples that state an axiom, rather than declare a name or spell out an expression."""
    axioms = (RDFS.subClassOf, OWL.equivalentClass, OWL.disjointWith, OWL.AllDifferent, OWL.AllDisjointClasses)
    for subject, predicate, value in source.facts:
        if source.is_a(subject, OWL.Ontology) or (predicate == RDF.type and value in DECLARATIONS):
            continue
        structural = isinstance(subject, ox.BlankNode) and is_builtin(value if predicate == RDF.type else predicate)
        if not structural or predicate in axioms or value in (*axioms, OWL.AllDisjointProperties):
            yield subject, predicate, value


def entailment(premise: list[ox.Quad], conclusion: list[ox.Quad]) -> str | None:
    """How the conclusion was shown, if it was."""
    wanted = ox.Store()
    wanted.extend(conclusion)
    source, graph = OntologyIndex(wanted), reason(premise)
    expressions = [quad for quad in conclusion if isinstance(quad.subject, ox.BlankNode)]
    way = "direct"
    for fact in claims(source):
        if not any(graph.quads_for_pattern(*fact)):
            examples = counter_examples(source, fact)
            parts = [quad for quad in expressions if quad.subject != fact[0] or quad.predicate != fact[1]]
            if not examples or not all(Reasoner.clashes(reason(premise + parts, each)) for each in examples):
                return None
            way = "by refutation"
    return way


def without_annotations(quads: list[ox.Quad]) -> list[ox.Quad]:
    """Under the direct semantics they mean nothing."""
    annotations = {RDFS.label, RDFS.comment, *(quad.subject for quad in quads if quad.object == OWL.AnnotationProperty)}
    return [quad for quad in quads if quad.predicate not in annotations]


def judge(cases: rdflib.Graph, case: rdflib.term.Node) -> Iterator[tuple[str, str]]:
    """The outcome for each kind of test that the case is."""
    kinds = set(cases.objects(case, rdflib.RDF.type))
    premise = read(cases, case, "Premise") or []
    for imported in cases.objects(case, TEST.importedOntology):
        premise += read(cases, imported, "Input") or []
    clashes = Reasoner.clashes(reason(premise))
    if TEST.ConsistencyTest in kinds:
        yield "consistency", "failed" if clashes else "passed"
    if TEST.InconsistencyTest in kinds:
        yield "inconsistency", "passed" if clashes else "failed"
    if TEST.PositiveEntailmentTest in kinds:
        conclusion = read(cases, case, "Conclusion") or []
        if (case, TEST.semantics, TEST["RDF-BASED"]) not in cases:
            conclusion = without_annotations(conclusion)
        yield "entailment", entailment(premise, conclusion) or "failed"
    if TEST.NegativeEntailmentTest in kinds:
        yield "non-entailment", "failed" if entailment(premise, read(cases, case, "NonConclusion") or []) else "passed"


def main() -> None:
    cases = rdflib.Graph().parse(Path(sys.argv[1], "all.rdf"))
    tally: dict[str, Counter[str]] = {"cases": Counter()}
    for case in sorted(cases.subjects(TEST.profile, TEST.RL)):
        outcomes = dict(judge(cases, case))
        if outcomes:
            tally["cases"]["failed" if "failed" in outcomes.values() else "passed"] += 1
        for kind, outcome in outcomes.items():
            tally.setdefault(kind, Counter())[outcome] += 1
            if outcome == "failed" and "--errors" in sys.argv:
                print(kind, cases.value(case, TEST.identifier), file=sys.stderr)
    print(json.dumps(tally))


if __name__ == "__main__":
    main()
