"""An ontology's triples, indexed for reading axioms, and those axioms in the words that Protégé shows."""

from collections import defaultdict
from collections.abc import Iterator
from typing import cast

from pyoxigraph import BlankNode, Literal, NamedNode, Store

from ontocrawl.graph.reasoning.rules import OutsideRules
from ontocrawl.graph.reasoning.terms import OWL, RDF, RDFS, XSD, Fact, Node
from ontocrawl.ontology import names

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


class Source:
    """Answers in a fixed order, so that one ontology always compiles to the same rules."""

    def __init__(self, ontology: Store) -> None:
        self.facts = sorted((cast(Fact, (q.subject, q.predicate, q.object)) for q in ontology), key=_order)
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

    def text(self, node: Node) -> str:
        """A term or expression in Manchester syntax."""
        try:
            return self._expression(node) if isinstance(node, BlankNode) else self._nested(node)
        except (OutsideRules, RecursionError):
            return "(a malformed expression)"

    def _nested(self, node: Node) -> str:
        if isinstance(node, NamedNode):
            return local_name(node)
        if isinstance(node, Literal):
            return f'"{node.value}"' if node.datatype in (XSD.string, RDF.langString) else node.value
        words = self._expression(node)
        return words if self.one(node, OWL.oneOf, OWL.onDatatype) else f"({words})"

    def _expression(self, node: BlankNode) -> str:
        if restriction := self.restriction(node):
            on, keyword, filler = restriction
            parts = [] if keyword == "Self" else [filler, self.qualifier(node)]
            fillers = [self._nested(part) for part in parts if part is not None]
            return " ".join([self._nested(on), keyword, *fillers])
        for predicate, word in ((OWL.intersectionOf, " and "), (OWL.unionOf, " or ")):
            if members := self.one(node, predicate):
                return self._listed(members, word)
        for predicate, word in (
            (OWL.complementOf, "not"),
            (OWL.datatypeComplementOf, "not"),
            (OWL.inverseOf, "inverse"),
        ):
            if inner := self.one(node, predicate):
                return f"{word} {self._nested(inner)}"
        if members := self.one(node, OWL.oneOf):
            return f"{{{self._listed(members, ', ')}}}"
        if datatype := self.one(node, OWL.onDatatype):
            facets = (
                f"{COMPARISONS.get(name, local_name(name))} {self.text(limit)}" for name, limit in self.facets(node)
            )
            return f"{self.text(datatype)}[{', '.join(facets)}]"
        if self.one(node, RDF.first):
            return self._listed(node, ", ")
        label = self.one(node, RDFS.label)
        return label.value if label else "an unnamed thing"

    def _listed(self, head: Node, separator: str) -> str:
        return separator.join(self._nested(member) for member in self.items(head))


def local_name(node: NamedNode) -> str:
    return names.local_name(node.value)


def _order(fact: Fact) -> tuple[str, str]:
    return fact[1].value, fact[2].value
