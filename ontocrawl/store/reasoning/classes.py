"""Class expressions as the two sides of a rule: what proves membership, and what follows from it."""

from collections.abc import Iterator
from itertools import combinations, count

from pyoxigraph import BlankNode, Literal, NamedNode, Variable

from ontocrawl.store.reasoning.datatypes import is_data_range, outside, same_value, within
from ontocrawl.store.reasoning.index import OntologyIndex
from ontocrawl.store.reasoning.manchester import manchester
from ontocrawl.store.reasoning.rules import (
    Atom,
    Body,
    OutsideRules,
    Rule,
    SecondValue,
    all_of,
    condition,
    implies,
    premises,
)
from ontocrawl.store.reasoning.terms import CLASH, OWL, RDF, RDFS, Node, Slot

MAX_COUNTED_VALUES = 3
_EVERYTHING = (OWL.Thing, RDFS.Resource)


class ClassTranslator:
    """Turns the class expressions of one axiom into rules. `gaps` has the reason for each part that it cannot."""

    def __init__(self, source: OntologyIndex, axiom: str) -> None:
        self.source = source
        self.axiom = axiom
        self.gaps: list[str] = []
        self._numbers = count()

    def variable(self) -> Variable:
        return Variable(f"v{next(self._numbers)}")

    def edge(self, subject: Slot, relation: Node, value: Slot) -> Atom:
        if isinstance(relation, BlankNode):
            return self.edge(value, self.source.required(relation, OWL.inverseOf), subject)
        if isinstance(relation, Literal) or relation in (RDF.type, OWL.topObjectProperty, OWL.topDataProperty):
            raise OutsideRules(f"{manchester(self.source, relation)} cannot be used as a property here")
        return Atom(subject, relation, value)

    def has_value(self, subject: Slot, relation: Node, value: Node) -> Body:
        """Values are compared rather than looked up, since one number can be written in several ways."""
        held = self.variable()
        if isinstance(value, Literal):
            return premises(self.edge(subject, relation, held), same_value(held, value))
        return premises(self.edge(subject, relation, held)) & Body(fixed=((held, with_iri(value)),))

    def clash(self, body: Body, subject: Slot, *, triggers: int | None = None) -> list[Rule]:
        return implies(body, Atom(subject, CLASH, Literal(self.axiom)), triggers=triggers)

    def proofs(self, node: Node | None, thing: Slot) -> list[Body]:
        """The alternative ways to show that `thing` belongs to a class or data range."""
        source = self.source
        if node is None or node in _EVERYTHING:
            return [Body()]
        if is_data_range(source, node):
            return [premises(within(source, node, thing))]
        if isinstance(node, NamedNode):
            return [] if node == OWL.Nothing else [premises(Atom(thing, RDF.type, node))]
        return self.definition_proofs(node, thing)

    def definition_proofs(self, node: Node, thing: Slot) -> list[Body]:
        source = self.source
        if members := source.one(node, OWL.intersectionOf):
            return all_of(*(self.proofs(member, thing) for member in source.items(members)))
        if members := source.one(node, OWL.unionOf):
            return [body for member in source.items(members) for body in self.proofs(member, thing)]
        if members := source.one(node, OWL.oneOf):
            return [Body(fixed=((thing, with_iri(member)),)) for member in source.items(members)]
        match source.restriction(node):
            case on, "some", filler:
                return self._values(thing, on, filler, 1)
            case on, "value", value:
                return [self.has_value(thing, on, value)]
            case on, "Self", _:
                return [premises(self.edge(thing, on, thing))]
            case on, "min", number if _number(number) <= 1 or self._countable(on, _number(number)):
                return self._values(thing, on, source.qualifier(node), _number(number))
        self.gaps.append(f"in an open world no facts prove `{manchester(source, node)}`, so it finds no members")
        return []

    def _countable(self, relation: Node, number: int) -> bool:
        """Literals that differ are different things. Individuals with different names need not be."""
        return number <= MAX_COUNTED_VALUES and self.source.is_a(relation, OWL.DatatypeProperty)

    def _values(self, thing: Slot, relation: Node, filler: Node | None, number: int) -> list[Body]:
        values = [self.variable() for _ in range(number)]
        edges = [self.edge(thing, relation, value) for value in values]
        distinct = [condition("!", same_value(one, other)) for one, other in combinations(values, 2)]
        return all_of([premises(*edges, *distinct)], *(self.proofs(filler, value) for value in values))

    def consequences(self, body: Body, node: Node, thing: Slot, owner: Slot | None = None) -> Iterator[Rule]:
        """Rules for what follows once `body` puts `thing` in a class. A wrong literal is blamed on its `owner`."""
        if node in _EVERYTHING:
            return
        if is_data_range(self.source, node):
            yield from self.clash(body & outside(self.source, node, thing), thing if owner is None else owner)
        elif node == OWL.Nothing:
            yield from self.clash(body, thing)
        elif isinstance(node, NamedNode):
            yield from implies(body, Atom(thing, RDF.type, node))
        else:
            yield from self.definition_consequences(body, node, thing)

    def definition_consequences(self, body: Body, node: Node, thing: Slot) -> Iterator[Rule]:
        source = self.source
        if members := source.one(node, OWL.intersectionOf):
            for member in source.items(members):
                yield from self.consequences(body, member, thing)
        elif excluded := source.one(node, OWL.complementOf):
            for proof in self.proofs(excluded, thing):
                yield from self.clash(body & proof, thing)
        elif restriction := source.restriction(node):
            yield from self._restricted(body, node, thing, *restriction)
        elif (members := source.one(node, OWL.oneOf)) and len(only := source.items(members)) == 1:
            yield from implies(body, Atom(thing, OWL.sameAs, with_iri(only[0])))
        else:
            self.gaps.append(f"rules do not choose among `{manchester(source, node)}`")

    def _restricted(self, body: Body, node: Node, thing: Slot, on: Node, keyword: str, filler: Node) -> Iterator[Rule]:
        if keyword == "only":
            value = self.variable()
            yield from self.consequences(body & premises(self.edge(thing, on, value)), filler, value, thing)
        elif keyword in ("value", "Self"):
            yield from implies(body, self.edge(thing, on, thing if keyword == "Self" else with_iri(filler)))
        elif keyword == "some" or (keyword != "max" and _number(filler) > 0):
            self.gaps.append(f"rules do not invent the value that `{manchester(self.source, node)}` promises")
        if keyword in ("max", "exactly"):
            yield from self.at_most(body, thing, on, self.source.qualifier(node), _number(filler))

    def at_most(self, body: Body, thing: Slot, relation: Node, filler: Node | None, number: int) -> Iterator[Rule]:
        if number == 1:
            yield from self._single(body, thing, relation, filler)
        elif number == 0 or self._countable(relation, number + 1):
            for excess in self._values(thing, relation, filler, number + 1):
                yield from self.clash(body & excess, thing)
        else:
            self.gaps.append(f"rules do not check a maximum of {number}")

    def _single(self, body: Body, thing: Slot, relation: Node, filler: Node | None) -> Iterator[Rule]:
        """Two individuals in a place for one are the same, and two literals clash."""
        one, other = self.variable(), self.variable()
        firsts = all_of([body & premises(self.edge(thing, relation, one))], self.proofs(filler, one))
        seconds = all_of([premises(self.edge(thing, relation, other))], self.proofs(filler, other))
        differ = premises(condition("!", same_value(one, other)))
        if isinstance(relation, NamedNode):
            differ &= Body(prefilters=(SecondValue(thing, relation),))
        literals = premises(condition("isLiteral(", one, ") && isLiteral(", other, ")"))
        for first in firsts:
            for both in all_of([first & differ], seconds):
                if not self.source.is_a(relation, OWL.DatatypeProperty):
                    yield from implies(both, Atom(one, OWL.sameAs, other), triggers=len(first.atoms))
                if not self.source.is_a(relation, OWL.ObjectProperty):
                    yield from self.clash(both & literals, thing, triggers=len(first.atoms))


def with_iri(individual: Node) -> Node:
    if isinstance(individual, BlankNode):
        raise OutsideRules("a rule cannot refer to an individual that has no IRI")
    return individual


def _number(node: Node) -> int:
    if not node.value.isdecimal():
        raise OutsideRules("its cardinality is not a whole number")
    return int(node.value)
