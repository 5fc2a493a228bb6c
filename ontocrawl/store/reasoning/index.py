"""An ontology's triples, indexed for reading axioms."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from pyoxigraph import NamedNode, Quad

from ontocrawl.store.reasoning.rules import OutsideRules
from ontocrawl.store.reasoning.terms import OWL, RDF, XSD, Fact, Node, fact_of, local_name

_RESTRICTIONS = {
    OWL.someValuesFrom: "some",
    OWL.allValuesFrom: "only",
    OWL.hasValue: "value",
    OWL.minCardinality: "min",
    OWL.minQualifiedCardinality: "min",
    OWL.maxCardinality: "max",
    OWL.maxQualifiedCardinality: "max",
    OWL.cardinality: "exactly",
    OWL.qualifiedCardinality: "exactly",
    OWL.hasSelf: "Self",
}
COMPARISONS = {XSD.minInclusive: ">=", XSD.minExclusive: ">", XSD.maxInclusive: "<=", XSD.maxExclusive: "<"}


class OntologyIndex:
    """The OWL expressions of an ontology, as nodes. The order is fixed, so it always compiles to the same rules."""

    def __init__(self, ontology: Iterable[Quad]) -> None:
        self.facts = sorted(map(fact_of, ontology), key=_order)
        self._about: dict[Node, dict[NamedNode, list[Node]]] = defaultdict(dict)
        for subject, predicate, value in self.facts:
            self._about[subject].setdefault(predicate, []).append(value)

    def one(self, node: Node, *predicates: NamedNode) -> Node | None:
        """A value of the first of these predicates that has one."""
        about = self._about.get(node, {})
        return next((about[predicate][0] for predicate in predicates if predicate in about), None)

    def required(self, node: Node, *predicates: NamedNode) -> Node:
        value = self.one(node, *predicates)
        if value is None:
            raise OutsideRules(f"it lacks {local_name(predicates[0])}")
        return value

    def is_a(self, node: Node, kind: NamedNode) -> bool:
        return kind in self._about.get(node, {}).get(RDF.type, ())

    def describes(self, node: Node) -> bool:
        return node in self._about

    def items(self, head: Node) -> list[Node]:
        """The members of an RDF list."""
        members: dict[Node, Node] = {}
        while head != RDF.nil:
            if head in members:
                raise OutsideRules("one of its lists has no end")
            members[head] = self.required(head, RDF.first)
            head = self.required(head, RDF.rest)
        return list(members.values())

    def restriction(self, node: Node) -> tuple[Node, str, Node] | None:
        """The property, the Manchester keyword and the filler, if `node` is a restriction."""
        about = self._about.get(node, {})
        kind = next((predicate for predicate in about if predicate in _RESTRICTIONS), None)
        return None if kind is None else (self.required(node, OWL.onProperty), _RESTRICTIONS[kind], about[kind][0])

    def qualifier(self, restriction: Node) -> Node | None:
        return self.one(restriction, OWL.onClass, OWL.onDataRange)

    def facets(self, node: Node) -> Iterator[tuple[NamedNode, Node]]:
        for facet in self.items(self.required(node, OWL.withRestrictions)):
            yield from ((name, values[0]) for name, values in self._about.get(facet, {}).items())


def _order(fact: Fact) -> tuple[str, str]:
    return fact[1].value, fact[2].value
