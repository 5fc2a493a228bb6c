"""OWL/XML, Functional, Manchester and OBO syntax as RDF, through horned-owl and around the gaps in it."""

import re
from collections.abc import Iterator
from itertools import accumulate, product
from typing import Literal as OneOf

import pyhornedowl
from pyhornedowl.model import IRI, Class, DisjointClasses, DisjointUnion
from pyoxigraph import BlankNode, Literal, NamedNode, Quad

from ontocrawl.ontology.io.document import Parsed, syntax_error
from ontocrawl.ontology.io.plain_xml import MAX_NESTING
from ontocrawl.ontology.io.rdf_syntaxes import read_rdf_xml
from ontocrawl.ontology.names import BUILT_IN_PREFIXES
from ontocrawl.rdf import OWL, RDF, RDFS, XSD, node

Syntax = OneOf["owx", "ofn", "omn", "obo"]
_NAMES = {"owx": "OWL/XML", "ofn": "Functional syntax", "omn": "Manchester syntax", "obo": "OBO"}
_OPAQUE = r'"(?:\\.|[^\\"])*+"|<[^\s<>"]*>|#[^\n]*'
"""Strings, IRIs and comments, inside which nothing is syntax."""
_BARE_CARDINALITY = re.compile(rf"({_OPAQUE})|\b(?:min|max|exactly)\s+\d+(?=\s+(?:and\b|or\b|[A-Z]\w+:\s))", re.DOTALL)
_STAND_IN = "urn:ontocrawl:disjoint:"
_UNQUALIFIED = {
    node(OWL.qualifiedCardinality): node(OWL.cardinality),
    node(OWL.minQualifiedCardinality): node(OWL.minCardinality),
    node(OWL.maxQualifiedCardinality): node(OWL.maxCardinality),
}
_ANY_FILLER = set(product((OWL.onClass, OWL.onDataRange), (OWL.Thing, RDFS.Literal)))
_BUILT_IN = tuple(BUILT_IN_PREFIXES.values())


def read_owl_xml(text: str) -> Parsed:
    return _read(text, "owx")


def read_obo(text: str) -> Parsed:
    return _read(text, "obo")


def read_functional(text: str) -> Parsed:
    _refuse_deep_nesting(text)
    missing = (name for name in BUILT_IN_PREFIXES if not re.search(rf"Prefix\s*\(\s*{name}:", text))
    return _read("".join(f"Prefix({name}:=<{BUILT_IN_PREFIXES[name]}>) " for name in missing) + text, "ofn")


def read_manchester(text: str) -> Parsed:
    _refuse_deep_nesting(text)
    # After "max 1" the parser would take the next keyword for the name of a class.
    text = _BARE_CARDINALITY.sub(lambda at: at[1] or f"{at[0]} owl:Thing", text)
    for name in ("integer", "decimal", "float", "string"):
        # These are short for XSD's datatypes, unless the file has an entity of that name.
        if not re.search(rf"(?:Class|Property|Individual):\s+{name}\s", text + " "):
            short = re.compile(rf"({_OPAQUE})|(?<![\w:.-]){name}(?![\w:.-])", re.DOTALL)
            text = short.sub(lambda at: at[1] or f"xsd:{at[0]}", text)
    missing = (name for name in BUILT_IN_PREFIXES if not re.search(rf"Prefix:\s*{name}:", text))
    return _read("".join(f"Prefix: {name}: <{BUILT_IN_PREFIXES[name]}> " for name in missing) + text, "omn")


def _refuse_deep_nesting(text: str) -> None:
    steps = (1 if char == "(" else -1 for char in re.sub(rf"{_OPAQUE}|[^()]", "", text, flags=re.DOTALL))
    if max(accumulate(steps), default=0) > MAX_NESTING:
        raise syntax_error(f"brackets are nested more than {MAX_NESTING} deep")


def _read(text: str, syntax: Syntax) -> Parsed:
    try:
        ontology = pyhornedowl.open_ontology_from_string(text, syntax)
        _protect_disjoint_classes(ontology)
        rdf_xml = ontology.save_to_string("rdf")
    except ValueError as error:
        raise _located(str(error), text, syntax) from error
    try:
        quads, _ = read_rdf_xml(rdf_xml)
    except SyntaxError as error:
        culprit = re.search("'(.+?)'", error.msg)
        at = text.find(culprit[1]) if culprit else -1
        raise syntax_error(error.msg.partition(": ")[2], text.count("\n", 0, at) + 1 if at >= 0 else None) from error
    return list(_as_protege_maps_them(quads)), dict(iter(ontology.prefix_mapping))


def _located(report: str, text: str, syntax: Syntax) -> SyntaxError:
    """A syntax error with its line, from horned-owl's report in Rust's debug format."""
    position = re.search(r"Byte(?:Position|Span)\((\d+)[\d.]*\)\)$", report)
    before, after = (text.encode()[: int(position[1])], text.encode()[int(position[1]) :]) if position else (b"", b"")
    stated = re.search(r'ValidityError\("(.*)", ', report)
    found = after.decode(errors="ignore").strip().partition("\n")[0][:40]
    reason = stated[1] if stated else "unexpected text" if found else "it ends too early" if position else report
    message = f"not valid {_NAMES[syntax]}: {reason}" + (f" at {found!r}" if found and syntax != "owx" else "")
    return syntax_error(message, before.count(b"\n") + 1 if position else None)


def _protect_disjoint_classes(ontology: pyhornedowl.PyIndexedOntology) -> None:
    """Turn each long DisjointClasses into a DisjointUnion, which horned-owl writes whole. It is turned back later."""
    components = (axiom.component for axiom in ontology.get_axioms())
    lossy = [each for each in components if isinstance(each, DisjointClasses) and len(each.first) > 2]
    for number, axiom in enumerate(sorted(lossy, key=str)):
        ontology.remove_axiom(axiom)
        ontology.add_axiom(DisjointUnion(Class(IRI.parse(f"{_STAND_IN}{number}")), axiom.first))


def _as_protege_maps_them(quads: list[Quad]) -> Iterator[Quad]:
    unqualified = {quad.subject for quad in quads if _is_any_filler(quad)}
    for quad in quads:
        subject, predicate, value, _ = quad
        if isinstance(subject, NamedNode) and subject.value.startswith(_STAND_IN):
            yield Quad(axiom := BlankNode(), node(RDF.type), node(OWL.AllDisjointClasses))
            yield Quad(axiom, node(OWL.members), value)
        elif subject in unqualified and predicate in _UNQUALIFIED:
            yield Quad(subject, _UNQUALIFIED[predicate], value)
        elif isinstance(value, Literal) and value.datatype == node(XSD.float):
            # Manchester marks a float with a suffix, which is no part of the value.
            yield Quad(subject, predicate, Literal(re.sub(r"(?<=\d)[fF]$", "", value.value), datatype=value.datatype))
        elif not _is_any_filler(quad) and not _declares_built_in(quad):
            yield quad


def _is_any_filler(quad: Quad) -> bool:
    return (str(quad.predicate), str(quad.object)) in _ANY_FILLER


def _declares_built_in(quad: Quad) -> bool:
    is_built_in = isinstance(quad.subject, NamedNode) and quad.subject.value.startswith(_BUILT_IN)
    return is_built_in and quad.predicate == node(RDF.type)
