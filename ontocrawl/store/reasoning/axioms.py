"""Find the axioms among an ontology's triples and compile each to rules."""

from collections.abc import Callable, Iterator
from itertools import combinations, pairwise

from pyoxigraph import BlankNode, NamedNode

from ontocrawl.rdf import OC
from ontocrawl.store.reasoning.classes import Translator, with_iri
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
from ontocrawl.store.reasoning.terms import (
    OWL,
    RDF,
    RDFS,
    SWRL,
    Fact,
    Node,
    Slot,
    is_builtin,
    local_name,
)

Reader = Callable[[Translator, Node, Node], Iterator[Rule]]
"""Takes the subject and the object of the triple that states an axiom."""


def compile_rules(source: OntologyIndex) -> tuple[tuple[Rule, ...], tuple[Unsupported, ...]]:
    """The rules, and the axioms that they do not cover in full."""
    rules: dict[Rule, None] = {}
    unsupported: set[Unsupported] = set()
    for fact in source.facts:
        if (axiom := _axiom(source, fact)) is None:
            continue
        text, reader = axiom
        translator = Translator(source, text)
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
        return f"{manchester(source, subject)} Type {manchester(source, value)}", _instance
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


def _subclass(into: Translator, narrow: Node, wide: Node) -> Iterator[Rule]:
    thing = into.variable()
    for proof in into.proofs(narrow, thing):
        yield from into.consequences(proof, wide, thing)


def _equivalent(into: Translator, one: Node, other: Node) -> Iterator[Rule]:
    yield from _subclass(into, other, one)
    yield from _subclass(into, one, other)


def _defined(into: Translator, named: Node, _: Node) -> Iterator[Rule]:
    """OWL 1 puts a definition on the class itself, without owl:equivalentClass."""
    thing = into.variable()
    for proof in into.definition_proofs(named, thing):
        yield from into.consequences(proof, named, thing)
    for proof in into.proofs(named, thing):
        yield from into.definition_consequences(proof, named, thing)


def _instance(into: Translator, individual: Node, kind: Node) -> Iterator[Rule]:
    yield from into.consequences(Body(), kind, with_iri(individual))


def _disjoint(into: Translator, one: Node, other: Node) -> Iterator[Rule]:
    thing = into.variable()
    for both in all_of(into.proofs(one, thing), into.proofs(other, thing)):
        yield from into.clash(both, thing)


def _all_disjoint(into: Translator, members: list[Node]) -> Iterator[Rule]:
    """Named classes get a rule each rather than one for each pair."""
    thing, other = into.variable(), into.variable()
    named = [member for member in members if isinstance(member, NamedNode)]
    listed = _among(other, named)
    for member in named:
        second = (Atom(thing, RDF.type, other), listed, condition(other, " != ", member))
        yield from into.clash(premises(Atom(thing, RDF.type, member), *second), thing, triggers=1)
    unnamed = [member for member in members if isinstance(member, BlankNode)]
    for place, expression in enumerate(unnamed):
        for rival in named + unnamed[:place]:
            yield from _disjoint(into, expression, rival)


def _among(slot: Slot, members: list[NamedNode]) -> Condition:
    return condition(slot, f" IN ({', '.join(map(str, members))})")


def _members(into: Translator, node: Node) -> list[Node]:
    return into.source.items(into.source.required(node, OWL.members, OWL.distinctMembers))


def _disjoint_classes(into: Translator, node: Node, _: Node) -> Iterator[Rule]:
    yield from _all_disjoint(into, _members(into, node))


def _disjoint_union(into: Translator, whole: Node, parts: Node) -> Iterator[Rule]:
    for part in into.source.items(parts):
        yield from _subclass(into, part, whole)
    yield from _all_disjoint(into, into.source.items(parts))
    into.gaps.append(f"rules do not choose among `{manchester(into.source, parts)}`")


def _key(into: Translator, kind: Node, relations: Node) -> Iterator[Rule]:
    one, other = into.variable(), into.variable()
    shared = [(relation, into.variable()) for relation in into.source.items(relations)]

    def keyed(thing: Slot) -> list[Body]:
        return all_of([premises(*(into.edge(thing, *pair) for pair in shared))], into.proofs(kind, thing))

    for first in keyed(one):
        for both in all_of([first], keyed(other), [premises(condition(one, " != ", other))]):
            yield from implies(both, Atom(one, OWL.sameAs, other), triggers=len(first.atoms))


def _domain(into: Translator, relation: Node, kind: Node) -> Iterator[Rule]:
    subject, value = into.variable(), into.variable()
    yield from into.consequences(premises(into.edge(subject, relation, value)), kind, subject)


def _range(into: Translator, relation: Node, kind: Node) -> Iterator[Rule]:
    subject, value = into.variable(), into.variable()
    yield from into.consequences(premises(into.edge(subject, relation, value)), kind, value, subject)


def _path(into: Translator, steps: list[Node], wide: Node) -> Iterator[Rule]:
    if wide in (OWL.topObjectProperty, OWL.topDataProperty):
        return
    stops = [into.variable() for _ in range(len(steps) + 1)]
    edges = (into.edge(start, step, end) for step, (start, end) in zip(steps, pairwise(stops), strict=True))
    yield from implies(premises(*edges), into.edge(stops[0], wide, stops[-1]))


def _subproperty(into: Translator, narrow: Node, wide: Node) -> Iterator[Rule]:
    yield from _path(into, [narrow], wide)


def _equivalent_properties(into: Translator, one: Node, other: Node) -> Iterator[Rule]:
    yield from _path(into, [one], other)
    yield from _path(into, [other], one)


def _chain(into: Translator, wide: Node, steps: Node) -> Iterator[Rule]:
    yield from _path(into, into.source.items(steps), wide)


def _transitive(into: Translator, relation: Node, _: Node) -> Iterator[Rule]:
    yield from _path(into, [relation, relation], relation)


def _inverse(into: Translator, one: Node, other: Node) -> Iterator[Rule]:
    subject, value = into.variable(), into.variable()
    yield from implies(premises(into.edge(subject, one, value)), into.edge(value, other, subject))
    yield from implies(premises(into.edge(subject, other, value)), into.edge(value, one, subject))


def _symmetric(into: Translator, relation: Node, _: Node) -> Iterator[Rule]:
    yield from _inverse(into, relation, relation)


def _asymmetric(into: Translator, relation: Node, _: Node) -> Iterator[Rule]:
    one, other = into.variable(), into.variable()
    yield from into.clash(premises(into.edge(one, relation, other), into.edge(other, relation, one)), one)


def _irreflexive(into: Translator, relation: Node, _: Node) -> Iterator[Rule]:
    thing = into.variable()
    yield from into.clash(premises(into.edge(thing, relation, thing)), thing)


def _reflexive(into: Translator, relation: Node, _: Node) -> Iterator[Rule]:
    thing = into.variable()
    yield from implies(Body(), into.edge(thing, relation, thing))


def _functional(into: Translator, relation: Node, _: Node) -> Iterator[Rule]:
    yield from into.at_most(Body(), into.variable(), relation, None, 1)


def _inverse_functional(into: Translator, relation: Node, _: Node) -> Iterator[Rule]:
    one, other, value = into.variable(), into.variable(), into.variable()
    both = premises(into.edge(one, relation, value), into.edge(other, relation, value), condition(one, " != ", other))
    yield from implies(both, Atom(one, OWL.sameAs, other), triggers=1)


def _disjoint_pair(into: Translator, one: Node, other: Node) -> Iterator[Rule]:
    subject, value = into.variable(), into.variable()
    yield from into.clash(premises(into.edge(subject, one, value), into.edge(subject, other, value)), subject)


def _disjoint_properties(into: Translator, node: Node, _: Node) -> Iterator[Rule]:
    for one, other in combinations(_members(into, node), 2):
        yield from _disjoint_pair(into, one, other)


def _different(into: Translator, *individuals: Node) -> Iterator[Rule]:
    named = [individual for individual in individuals if isinstance(individual, NamedNode)]
    one, other = into.variable(), into.variable()
    if len(set(named)) < len(named):
        yield from into.clash(Body(), named[0])
    same = premises(
        Atom(one, OWL.sameAs, other), _among(one, named), _among(other, named), condition(one, " != ", other)
    )
    yield from into.clash(same, one)


def _all_different(into: Translator, node: Node, _: Node) -> Iterator[Rule]:
    yield from _different(into, *_members(into, node))


def _denied(into: Translator, node: Node, _: Node) -> Iterator[Rule]:
    subject = with_iri(into.source.required(node, OWL.sourceIndividual))
    value = into.source.required(node, OWL.targetIndividual, OWL.targetValue)
    yield from into.clash(into.has_value(subject, into.source.required(node, OWL.assertionProperty), value), subject)


def _nothing(into: Translator, _: Node, __: Node) -> Iterator[Rule]:
    thing = into.variable()
    yield from into.clash(premises(Atom(thing, RDF.type, OWL.Nothing)), thing)


def _swrl(_: Translator, __: Node, ___: Node) -> Iterator[Rule]:
    raise OutsideRules("SWRL is not read; say it as a defined class, a property chain or a decision query")


_DEFINITIONS = (OWL.intersectionOf, OWL.unionOf, OWL.oneOf, OWL.complementOf, OWL.onProperty)
_BY_PREDICATE: dict[Node, tuple[str, Reader]] = {
    RDFS.subClassOf: ("SubClassOf", _subclass),
    OWL.equivalentClass: ("EquivalentTo", _equivalent),
    OWL.disjointWith: ("DisjointWith", _disjoint),
    OWL.disjointUnionOf: ("DisjointUnionOf", _disjoint_union),
    OWL.hasKey: ("HasKey", _key),
    RDFS.domain: ("Domain", _domain),
    RDFS.range: ("Range", _range),
    RDFS.subPropertyOf: ("SubPropertyOf", _subproperty),
    OWL.equivalentProperty: ("EquivalentTo", _equivalent_properties),
    OWL.propertyChainAxiom: ("SubPropertyChain", _chain),
    OWL.inverseOf: ("InverseOf", _inverse),
    OWL.propertyDisjointWith: ("DisjointWith", _disjoint_pair),
    OWL.differentFrom: ("DifferentFrom", _different),
    **{predicate: (local_name(predicate), _defined) for predicate in _DEFINITIONS},
}
_BY_TYPE: dict[Node, tuple[str, Reader]] = {
    OWL.TransitiveProperty: ("Transitive", _transitive),
    OWL.SymmetricProperty: ("Symmetric", _symmetric),
    OWL.AsymmetricProperty: ("Asymmetric", _asymmetric),
    OWL.IrreflexiveProperty: ("Irreflexive", _irreflexive),
    OWL.ReflexiveProperty: ("Reflexive", _reflexive),
    OWL.FunctionalProperty: ("Functional", _functional),
    OWL.InverseFunctionalProperty: ("InverseFunctional", _inverse_functional),
    OWL.AllDisjointClasses: ("DisjointClasses", _disjoint_classes),
    OWL.AllDisjointProperties: ("DisjointProperties", _disjoint_properties),
    OWL.AllDifferent: ("DifferentIndividuals", _all_different),
    OWL.NegativePropertyAssertion: ("Not", _denied),
    OWL.Nothing: ("Nothing", _nothing),
    SWRL.Imp: ("Rule", _swrl),
}
