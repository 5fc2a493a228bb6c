"""A prefilter for SHACL: scans find the few nodes that may break a shape, and pySHACL checks only those.

pySHACL looks up every node in turn, which takes five to ten times as long.
This only rules nodes out. It knows the common constraints, and under any other every node stays a suspect.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from pyoxigraph import Store
from pyshacl.constraints import CONSTRAINT_PARAMETERS_MAP
from pyshacl.graph_abstraction import DataGraph, to_rdf
from pyshacl.helper.path_helper import shacl_path_to_sparql_path
from pyshacl.pytypes import SHACLExecutor
from rdflib import RDFS, SH, URIRef

Shape = Any
"""pySHACL's, whose methods have no types."""

_CHUNK = 2000
_KIND_TESTS = {SH.IRI: "isIRI", SH.Literal: "isLiteral", SH.BlankNode: "isBlank"}
_OF_ONE_VALUE = {
    *(SH.datatype, SH.nodeKind, SH["in"], SH.languageIn, SH.pattern, SH.minLength, SH.maxLength),
    *(SH.minInclusive, SH.maxInclusive, SH.minExclusive, SH.maxExclusive),
}
"""Constraints that a value meets or breaks wherever it stands, so each distinct value is tried once."""
_KNOWN = {*_OF_ONE_VALUE, SH.minCount, SH.maxCount, SH.property, SH["class"], SH["or"]}
_PATH_WITHOUT_REPEATS = re.compile(r"(\^?<[^<>]*>|\^?\(|[ /|)])+")


class _UnscreenableError(Exception):
    """A shape uses a part of SHACL that is left to pySHACL."""


def suspects(shape: Shape, store: Store, data: DataGraph) -> set[Any]:
    """Every focus node that breaks the shape, and perhaps some that do not."""
    try:
        screen = _Screen(store, data, _targets(shape))
        return set(map(to_rdf, screen.suspects(shape))) if screen.has_targets() else set()
    except _UnscreenableError:
        return set(shape.focus_nodes(data))


class _Screen:
    """Finds the suspects among some targets. Each pattern has a SELECT of its own, which Oxigraph reads once."""

    def __init__(self, store: Store, data: DataGraph, targets: str) -> None:
        self._store = store
        self._data = data
        self._targets = targets

    def has_targets(self) -> bool:
        return any(True for _ in self._select("?this", self._targets))

    def suspects(self, shape: Shape, depth: int = 0) -> Iterator[Any]:
        if depth > 3 or shape.find_custom_constraints():  # Shapes may refer to themselves.
            raise _UnscreenableError
        for parameter, argument in shape.sg.graph.predicate_objects(shape.node):
            if parameter not in CONSTRAINT_PARAMETERS_MAP:
                continue
            if parameter not in _KNOWN:
                raise _UnscreenableError
            constraint = CONSTRAINT_PARAMETERS_MAP[parameter](shape)  # This refuses one that is malformed.
            if inner := _inner_shape(shape, parameter, argument):
                yield from self.suspects(inner, depth + 1)
            elif pattern := _breach(shape, parameter, argument, self._targets):
                yield from (row[0] for row in self._select("?this", f"{{ SELECT ?this {{ {pattern} }} }}"))
            elif parameter in _OF_ONE_VALUE:
                yield from self._with_bad_values(shape, constraint)
            else:
                raise _UnscreenableError

    def _with_bad_values(self, shape: Shape, constraint: Any) -> Iterator[Any]:
        pairs = _pairs(shape, self._targets)
        values, bad = (row[0] for row in self._select("?value", pairs)), set[Any]()
        while chunk := {term: to_rdf(term) for term in islice(values, _CHUNK)}:
            if not self._conform(constraint, list(chunk.values())):
                bad.update(term for term, value in chunk.items() if not self._conform(constraint, [value]))
        yield from (this for this, value in self._select("?this ?value", pairs) if value in bad) if bad else ()

    def _conform(self, constraint: Any, values: list[Any]) -> bool:
        return bool(constraint.evaluate(SHACLExecutor(), self._data, {RDFS.Resource: values}, [])[0])

    def _select(self, variables: str, pattern: str) -> Any:
        """The rows in which ?this is a target."""
        query = f"SELECT DISTINCT {variables} {{ {pattern} {self._targets} }}"
        return self._store.query(query, use_default_graph_as_union=True)


def _targets(shape: Shape) -> str:
    nodes, classes, implicit, objects_of, subjects_of = map(list, shape.target())
    patterns = [
        *(_instances("?this", each) for each in classes + implicit),
        *(f"[] {_iri(each)} ?this" for each in objects_of),
        *(f"?this {_iri(each)} []" for each in subjects_of),
    ]
    if nodes or not patterns:
        raise _UnscreenableError
    return f"{{ SELECT DISTINCT ?this {{ {' UNION '.join(f'{{ {each} }}' for each in patterns)} }} }}"


def _inner_shape(shape: Shape, parameter: Any, argument: Any) -> Shape | None:
    """A shape that the same nodes must meet. A node that meets the first of several alternatives meets sh:or."""
    if shape.is_property_shape or parameter not in (SH.property, SH["or"]):
        return None
    node = argument if parameter == SH.property else next(iter(shape.sg.graph.items(argument)), None)
    return shape.get_other_shape(node)


def _breach(shape: Shape, parameter: Any, argument: Any, targets: str) -> str | None:
    """The pattern of the nodes that break a constraint, if SPARQL can tell as surely as pySHACL."""
    pairs = _pairs(shape, targets)
    counted = f"SELECT ?this {{ {pairs} }} GROUP BY ?this HAVING (COUNT(DISTINCT ?value)"
    if parameter == SH.maxCount:
        return f"{counted} > {int(argument)})"
    if parameter == SH.minCount:
        return f"{targets} MINUS {{ {pairs if int(argument) == 1 else f'{counted} >= {int(argument)})'} }}"
    if parameter == SH["class"]:
        return f"{pairs} MINUS {{ {_instances('?value', argument)} }}"
    if parameter == SH.nodeKind and argument in _KIND_TESTS:
        return f"{pairs} FILTER(!{_KIND_TESTS[argument]}(?value))"
    return None


def _pairs(shape: Shape, targets: str) -> str:
    """Each ?this with each of its values. A shape without a path is about the node itself."""
    if not shape.is_property_shape:
        return f"{{ SELECT ?this (?this AS ?value) {{ {targets} }} }}"
    try:
        path = shacl_path_to_sparql_path(shape.sg, shape.path())
    except NotImplementedError:
        raise _UnscreenableError from None
    if not _PATH_WITHOUT_REPEATS.fullmatch(path):
        raise _UnscreenableError
    return f"{{ SELECT ?this ?value {{ ?this {path} ?value }} }}"


def _instances(variable: str, of: Any) -> str:
    return f"SELECT {variable} {{ ?class {_iri(RDFS.subClassOf)}* {_iri(of)} LATERAL {{ {variable} a ?class }} }}"


def _iri(term: Any) -> str:
    if not isinstance(term, URIRef):
        raise _UnscreenableError
    return term.n3()
