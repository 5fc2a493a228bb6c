"""Terms and expressions in Manchester syntax, so that an axiom is reported in the words that Protégé shows."""

from pyoxigraph import BlankNode, Literal, NamedNode

from ontocrawl.store.reasoning.index import COMPARISONS, OntologyIndex
from ontocrawl.store.reasoning.rules import OutsideRules
from ontocrawl.store.reasoning.terms import OWL, RDF, RDFS, XSD, Node, local_name


def manchester(source: OntologyIndex, node: Node) -> str:
    try:
        return _expression(source, node) if isinstance(node, BlankNode) else _nested(source, node)
    except (OutsideRules, RecursionError):
        return "(a malformed expression)"


def _nested(source: OntologyIndex, node: Node) -> str:
    if isinstance(node, NamedNode):
        return local_name(node)
    if isinstance(node, Literal):
        return f'"{node.value}"' if node.datatype in (XSD.string, RDF.langString) else node.value
    words = _expression(source, node)
    return words if source.one(node, OWL.oneOf, OWL.onDatatype) else f"({words})"


def _expression(source: OntologyIndex, node: BlankNode) -> str:
    if restriction := source.restriction(node):
        on, keyword, filler = restriction
        parts = [] if keyword == "Self" else [filler, source.qualifier(node)]
        fillers = [_nested(source, part) for part in parts if part is not None]
        return " ".join([_nested(source, on), keyword, *fillers])
    for predicate, word in ((OWL.intersectionOf, " and "), (OWL.unionOf, " or ")):
        if members := source.one(node, predicate):
            return _listed(source, members, word)
    for predicate, word in (
        (OWL.complementOf, "not"),
        (OWL.datatypeComplementOf, "not"),
        (OWL.inverseOf, "inverse"),
    ):
        if inner := source.one(node, predicate):
            return f"{word} {_nested(source, inner)}"
    if members := source.one(node, OWL.oneOf):
        return f"{{{_listed(source, members, ', ')}}}"
    if datatype := source.one(node, OWL.onDatatype):
        facets = (
            f"{COMPARISONS.get(name, local_name(name))} {manchester(source, limit)}"
            for name, limit in source.facets(node)
        )
        return f"{manchester(source, datatype)}[{', '.join(facets)}]"
    if source.one(node, RDF.first):
        return _listed(source, node, ", ")
    label = source.one(node, RDFS.label)
    return label.value if label else "an unnamed thing"


def _listed(source: OntologyIndex, head: Node, separator: str) -> str:
    return separator.join(_nested(source, member) for member in source.items(head))
