"""The terms that rules are made of, as Oxigraph objects."""

from typing import cast

from pyoxigraph import BlankNode, Literal, NamedNode, Quad, Variable

from ontocrawl import rdf
from ontocrawl.ontology import names
from ontocrawl.ontology.entities import RESERVED

Node = NamedNode | BlankNode | Literal
Slot = Node | Variable
Fact = tuple[NamedNode | BlankNode, NamedNode, Node]

Key = tuple[NamedNode, Slot | None]
"""What a fact is about: a property, or rdf:type with a class. Rules are looked up by it."""


class Nodes:
    """A namespace whose terms, such as `OWL.Thing`, are Oxigraph's objects, which is what rules are matched with."""

    def __init__(self, namespace: rdf.Namespace) -> None:
        self._prefix = str(namespace)

    def __getattr__(self, name: str) -> NamedNode:
        if name.startswith("_"):
            raise AttributeError(name)
        node = self.__dict__[name] = NamedNode(self._prefix + name)
        return node

    def __contains__(self, node: object) -> bool:
        return isinstance(node, NamedNode) and node.value.startswith(self._prefix)


CLASH, INFERRED_GRAPH, SEED = map(rdf.node, (rdf.OC.clash, rdf.OC.inferredGraph, rdf.OC.seed))
OWL, RDF, RDFS, SWRL, XSD = map(Nodes, (rdf.OWL, rdf.RDF, rdf.RDFS, rdf.SWRL, rdf.XSD))


def fact_of(quad: Quad) -> Fact:
    return cast(Fact, (quad.subject, quad.predicate, quad.object))


def local_name(node: NamedNode) -> str:
    return names.local_name(node.value)


def key_of(predicate: NamedNode, value: Slot) -> Key:
    return predicate, (value if predicate == RDF.type else None)


def is_builtin(node: object) -> bool:
    """Whether a term belongs to the languages that ontologies are written in."""
    return isinstance(node, NamedNode) and node.value.startswith(RESERVED)
