"""Find the axioms among an ontology's triples and compile each to rules."""

from collections.abc import Callable, Iterator
from itertools import combinations, pairwise

from pyoxigraph import BlankNode, NamedNode

from ontocrawl.rdf import OC
from ontocrawl.store.reasoning.classes import ClassTranslator, with_iri
from ontocrawl.store.reasoning.datatypes import is_data_range
from ontocrawl.store.reasoning.index import OntologyIndex
from ontocrawl.store.reasoning.manchester import manchester
from ontocrawl.store.reasoning.rules import (
    Atom,
    Body,
    Condition,
    OutsideRules,
    Rule,
    Unsupported,
    all_of,
    condition,
    implies,
    premises,
)
from ontocrawl.store.reasoning.terms import OWL, RDF, RDFS, SWRL, Fact, Node, Slot, is_builtin, local_name

Reader = Callable[["AxiomTranslator", Node, Node], Iterator[Rule]]
"""Takes the subject and the object of the triple that states an axiom."""


def compile_rules(source: OntologyIndex) -> tuple[tuple[Rule, ...], tuple[Unsupported, ...]]:
    """The rules, and the axioms that they do not cover in full."""
    rules: dict[Rule, None] = {}
    unsupported: set[Unsupported] = set()
    for fact in source.facts:
        if (axiom := _axiom(source, fact)) is None:
            continue
        text, reader = axiom
        translator = AxiomTranslator(source, text)
        try:
            for rule in reader(translator, fact[0], fact[2]):
                rules[rule] = None
        except OutsideRules as gap:
            translator.gaps.append(str(gap))
        except RecursionError:
            translator.gaps.append("it is defined in terms of itself")
        unsupported.update(Unsupported(text, gap) for gap in translator.gaps)
    return tuple(rules), tuple(sorted(unsupported))


def _axiom(source: OntologyIndex, fact: Fact) -> tuple[str, Reader] | None:
    """The wording and the reader of the axiom that a triple states, if it states one."""
    subject, predicate, value = fact
    if predicate == RDF.type and value in _BY_TYPE:
        word, reader = _BY_TYPE[value]
        return f"{word}: {_members_text(source, subject)}", reader
    if predicate == RDF.type and isinstance(value, BlankNode):
        return f"{manchester(source, subject)} Type {manchester(source, value)}", AxiomTranslator.instance
    if predicate not in _BY_PREDICATE or _is_inert(source, fact):
        return None
    word, reader = _BY_PREDICATE[predicate]
    return f"{manchester(source, subject)} {word} {manchester(source, value)}", reader


def _is_inert(source: OntologyIndex, fact: Fact) -> bool:
    subject, predicate, value = fact
    if isinstance(subject, BlankNode) and predicate in (OWL.inverseOf, *_DEFINITIONS):
        return True  # Part of an expression, which is read where it is used.
    if is_builtin(subject) and subject != OWL.Thing:
        return True
    if source.is_a(subject, OWL.AnnotationProperty) or is_data_range(source, subject):
        return True
    # Extractors type what they emit, so the vocabulary's own domains and ranges would only cost time.
    own = value.value in OC or isinstance(value, BlankNode) or is_builtin(value)
    return predicate in (RDFS.domain, RDFS.range) and subject.value in OC and own


def _members_text(source: OntologyIndex, node: Node) -> str:
    if members := source.one(node, OWL.members, OWL.distinctMembers):
        return manchester(source, members)
    parts = [source.one(node, role) for role in (OWL.sourceIndividual, OWL.assertionProperty)]
    parts.append(source.one(node, OWL.targetIndividual, OWL.targetValue))
    return " ".join(manchester(source, part) for part in parts if part is not None) or manchester(source, node)


class AxiomTranslator(ClassTranslator):
    """Turns one axiom into rules. It has a method for each kind of axiom, which the tables below name."""

    def subclass(self, narrow: Node, wide: Node) -> Iterator[Rule]:
        thing = self.variable()
        for proof in self.proofs(narrow, thing):
            yield from self.consequences(proof, wide, thing)

    def equivalent(self, one: Node, other: Node) -> Iterator[Rule]:
        yield from self.subclass(other, one)
        yield from self.subclass(one, other)

    def defined(self, named: Node, _: Node) -> Iterator[Rule]:
        """OWL 1 puts a definition on the class itself, without owl:equivalentClass."""
        thing = self.variable()
        for proof in self.definition_proofs(named, thing):
            yield from self.consequences(proof, named, thing)
        for proof in self.proofs(named, thing):
            yield from self.definition_consequences(proof, named, thing)

    def instance(self, individual: Node, kind: Node) -> Iterator[Rule]:
        yield from self.consequences(Body(), kind, with_iri(individual))

    def disjoint(self, one: Node, other: Node) -> Iterator[Rule]:
        thing = self.variable()
        for both in all_of(self.proofs(one, thing), self.proofs(other, thing)):
            yield from self.clash(both, thing)

    def all_disjoint(self, members: list[Node]) -> Iterator[Rule]:
        """Named classes get a rule each rather than one for each pair."""
        thing, other = self.variable(), self.variable()
        named = [member for member in members if isinstance(member, NamedNode)]
        listed = _among(other, named)
        for member in named:
            second = (Atom(thing, RDF.type, other), listed, condition(other, " != ", member))
            yield from self.clash(premises(Atom(thing, RDF.type, member), *second), thing, triggers=1)
        unnamed = [member for member in members if isinstance(member, BlankNode)]
        for place, expression in enumerate(unnamed):
            for rival in named + unnamed[:place]:
                yield from self.disjoint(expression, rival)

    def members(self, node: Node) -> list[Node]:
        return self.source.items(self.source.required(node, OWL.members, OWL.distinctMembers))

    def disjoint_classes(self, node: Node, _: Node) -> Iterator[Rule]:
        yield from self.all_disjoint(self.members(node))

    def disjoint_union(self, whole: Node, parts: Node) -> Iterator[Rule]:
        for part in self.source.items(parts):
            yield from self.subclass(part, whole)
        yield from self.all_disjoint(self.source.items(parts))
        self.gaps.append(f"rules do not choose among `{manchester(self.source, parts)}`")

    def has_key(self, kind: Node, relations: Node) -> Iterator[Rule]:
        one, other = self.variable(), self.variable()
        shared = [(relation, self.variable()) for relation in self.source.items(relations)]

        def keyed(thing: Slot) -> list[Body]:
            return all_of([premises(*(self.edge(thing, *pair) for pair in shared))], self.proofs(kind, thing))

        for first in keyed(one):
            for both in all_of([first], keyed(other), [premises(condition(one, " != ", other))]):
                yield from implies(both, Atom(one, OWL.sameAs, other), triggers=len(first.atoms))

    def in_domain(self, relation: Node, kind: Node) -> Iterator[Rule]:
        subject, value = self.variable(), self.variable()
        yield from self.consequences(premises(self.edge(subject, relation, value)), kind, subject)

    def in_range(self, relation: Node, kind: Node) -> Iterator[Rule]:
        subject, value = self.variable(), self.variable()
        yield from self.consequences(premises(self.edge(subject, relation, value)), kind, value, subject)

    def path(self, steps: list[Node], wide: Node) -> Iterator[Rule]:
        if wide in (OWL.topObjectProperty, OWL.topDataProperty):
            return
        stops = [self.variable() for _ in range(len(steps) + 1)]
        edges = (self.edge(start, step, end) for step, (start, end) in zip(steps, pairwise(stops), strict=True))
        yield from implies(premises(*edges), self.edge(stops[0], wide, stops[-1]))

    def subproperty(self, narrow: Node, wide: Node) -> Iterator[Rule]:
        yield from self.path([narrow], wide)

    def equivalent_properties(self, one: Node, other: Node) -> Iterator[Rule]:
        yield from self.path([one], other)
        yield from self.path([other], one)

    def chain(self, wide: Node, steps: Node) -> Iterator[Rule]:
        yield from self.path(self.source.items(steps), wide)

    def transitive(self, relation: Node, _: Node) -> Iterator[Rule]:
        yield from self.path([relation, relation], relation)

    def inverse(self, one: Node, other: Node) -> Iterator[Rule]:
        subject, value = self.variable(), self.variable()
        yield from implies(premises(self.edge(subject, one, value)), self.edge(value, other, subject))
        yield from implies(premises(self.edge(subject, other, value)), self.edge(value, one, subject))

    def symmetric(self, relation: Node, _: Node) -> Iterator[Rule]:
        yield from self.inverse(relation, relation)

    def asymmetric(self, relation: Node, _: Node) -> Iterator[Rule]:
        one, other = self.variable(), self.variable()
        yield from self.clash(premises(self.edge(one, relation, other), self.edge(other, relation, one)), one)

    def irreflexive(self, relation: Node, _: Node) -> Iterator[Rule]:
        thing = self.variable()
        yield from self.clash(premises(self.edge(thing, relation, thing)), thing)

    def reflexive(self, relation: Node, _: Node) -> Iterator[Rule]:
        thing = self.variable()
        yield from implies(Body(), self.edge(thing, relation, thing))

    def functional(self, relation: Node, _: Node) -> Iterator[Rule]:
        yield from self.at_most(Body(), self.variable(), relation, None, 1)

    def inverse_functional(self, relation: Node, _: Node) -> Iterator[Rule]:
        one, other, value = self.variable(), self.variable(), self.variable()
        both = premises(
            self.edge(one, relation, value), self.edge(other, relation, value), condition(one, " != ", other)
        )
        yield from implies(both, Atom(one, OWL.sameAs, other), triggers=1)

    def disjoint_pair(self, one: Node, other: Node) -> Iterator[Rule]:
        subject, value = self.variable(), self.variable()
        yield from self.clash(premises(self.edge(subject, one, value), self.edge(subject, other, value)), subject)

    def disjoint_properties(self, node: Node, _: Node) -> Iterator[Rule]:
        for one, other in combinations(self.members(node), 2):
            yield from self.disjoint_pair(one, other)

    def different(self, *individuals: Node) -> Iterator[Rule]:
        named = [individual for individual in individuals if isinstance(individual, NamedNode)]
        one, other = self.variable(), self.variable()
        if len(set(named)) < len(named):
            yield from self.clash(Body(), named[0])
        same = premises(
            Atom(one, OWL.sameAs, other), _among(one, named), _among(other, named), condition(one, " != ", other)
        )
        yield from self.clash(same, one)

    def all_different(self, node: Node, _: Node) -> Iterator[Rule]:
        yield from self.different(*self.members(node))

    def denied(self, node: Node, _: Node) -> Iterator[Rule]:
        subject = with_iri(self.source.required(node, OWL.sourceIndividual))
        value = self.source.required(node, OWL.targetIndividual, OWL.targetValue)
        yield from self.clash(
            self.has_value(subject, self.source.required(node, OWL.assertionProperty), value), subject
        )

    def nothing(self, _: Node, __: Node) -> Iterator[Rule]:
        thing = self.variable()
        yield from self.clash(premises(Atom(thing, RDF.type, OWL.Nothing)), thing)

    def swrl(self, _: Node, __: Node) -> Iterator[Rule]:
        raise OutsideRules("SWRL is not read; say it as a defined class, a property chain or a decision query")


def _among(slot: Slot, members: list[NamedNode]) -> Condition:
    return condition(slot, f" IN ({', '.join(map(str, members))})")


_DEFINITIONS = (OWL.intersectionOf, OWL.unionOf, OWL.oneOf, OWL.complementOf, OWL.onProperty)
_BY_PREDICATE: dict[Node, tuple[str, Reader]] = {
    RDFS.subClassOf: ("SubClassOf", AxiomTranslator.subclass),
    OWL.equivalentClass: ("EquivalentTo", AxiomTranslator.equivalent),
    OWL.disjointWith: ("DisjointWith", AxiomTranslator.disjoint),
    OWL.disjointUnionOf: ("DisjointUnionOf", AxiomTranslator.disjoint_union),
    OWL.hasKey: ("HasKey", AxiomTranslator.has_key),
    RDFS.domain: ("Domain", AxiomTranslator.in_domain),
    RDFS.range: ("Range", AxiomTranslator.in_range),
    RDFS.subPropertyOf: ("SubPropertyOf", AxiomTranslator.subproperty),
    OWL.equivalentProperty: ("EquivalentTo", AxiomTranslator.equivalent_properties),
    OWL.propertyChainAxiom: ("SubPropertyChain", AxiomTranslator.chain),
    OWL.inverseOf: ("InverseOf", AxiomTranslator.inverse),
    OWL.propertyDisjointWith: ("DisjointWith", AxiomTranslator.disjoint_pair),
    OWL.differentFrom: ("DifferentFrom", AxiomTranslator.different),
    **{predicate: (local_name(predicate), AxiomTranslator.defined) for predicate in _DEFINITIONS},
}
_BY_TYPE: dict[Node, tuple[str, Reader]] = {
    OWL.TransitiveProperty: ("Transitive", AxiomTranslator.transitive),
    OWL.SymmetricProperty: ("Symmetric", AxiomTranslator.symmetric),
    OWL.AsymmetricProperty: ("Asymmetric", AxiomTranslator.asymmetric),
    OWL.IrreflexiveProperty: ("Irreflexive", AxiomTranslator.irreflexive),
    OWL.ReflexiveProperty: ("Reflexive", AxiomTranslator.reflexive),
    OWL.FunctionalProperty: ("Functional", AxiomTranslator.functional),
    OWL.InverseFunctionalProperty: ("InverseFunctional", AxiomTranslator.inverse_functional),
    OWL.AllDisjointClasses: ("DisjointClasses", AxiomTranslator.disjoint_classes),
    OWL.AllDisjointProperties: ("DisjointProperties", AxiomTranslator.disjoint_properties),
    OWL.AllDifferent: ("DifferentIndividuals", AxiomTranslator.all_different),
    OWL.NegativePropertyAssertion: ("Not", AxiomTranslator.denied),
    OWL.Nothing: ("Nothing", AxiomTranslator.nothing),
    SWRL.Imp: ("Rule", AxiomTranslator.swrl),
}
