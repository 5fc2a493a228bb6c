"""SHACL over an Oxigraph store, in place and a chunk of nodes at a time, so that no graph is copied into memory."""

from collections.abc import Iterator, Mapping
from typing import Any

import rdflib
from pyoxigraph import RdfFormat, Store, parse
from pyshacl.errors import ReportableRuntimeError
from pyshacl.graph_abstraction import OxigraphDataGraph
from pyshacl.pytypes import SHACLExecutor
from pyshacl.shapes_graph import ShapesGraph
from rdflib import SH

from ontocrawl.errors import OntologyError
from ontocrawl.ontology.io.imports import VOCABULARY_IRI
from ontocrawl.ontology.validate.findings import Finding, Severity
from ontocrawl.ontology.validate.screening import suspects

_CHUNK = 2000
_SEVERITIES = {SH.Warning: Severity.WARNING, SH.Info: Severity.NOTE}


class UnionGraph(OxigraphDataGraph):
    """pySHACL's view of a store. Its own fails on a literal that stands where a node is expected."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.default_union = True  # type: ignore[misc]

    def objects(self, subject: Any, *more: Any, **options: Any) -> Any:  # type: ignore[override]
        return () if isinstance(subject, rdflib.Literal) else super().objects(subject, *more, **options)

    def predicate_objects(self, subject: Any, *more: Any, **options: Any) -> Any:  # type: ignore[override]
        return () if isinstance(subject, rdflib.Literal) else super().predicate_objects(subject, *more, **options)


def violations(store: Store, shapes: Mapping[str, str], folder: str) -> Iterator[Finding]:
    """Check the union of the store's graphs against the shapes in one folder of shapes/."""
    data = UnionGraph(store)
    try:
        for shape in ShapesGraph(_shapes_graph(shapes, folder)).shapes:
            nodes = sorted(suspects(shape, store, data), key=str)
            for start in range(0, len(nodes), _CHUNK):
                _, results = shape.validate(SHACLExecutor(), data, focus=nodes[start : start + _CHUNK])
                yield from (_finding(result, triples) for _, result, triples in results)
    except (ReportableRuntimeError, SyntaxError) as error:
        reason = " ".join(str(error).split())
        raise OntologyError(f"A shape in shapes/{folder}/ is not valid SHACL: {reason}") from error


def _shapes_graph(shapes: Mapping[str, str], folder: str) -> rdflib.Graph:
    graph = rdflib.Graph()
    for name, text in shapes.items():
        # A shape at the top of a project's shapes/ is about the graph, which is what users mostly check.
        if (name.rpartition("/")[0] or "graph").partition("/")[0] == folder:
            try:
                list(parse(text, RdfFormat.TURTLE, base_iri="urn:ontocrawl:shapes"))
            except SyntaxError as error:
                raise OntologyError(f"shapes/{name}.ttl is not valid Turtle: {error.msg}.") from error
            graph.parse(data=text, format="turtle")
    return graph


def _finding(result: rdflib.BNode, triples: list[tuple[Any, Any, Any]]) -> Finding:
    # pySHACL pairs a node with the graph that it came from.
    values = {key: value[1] if isinstance(value, tuple) else value for node, key, value in triples if node == result}
    path, value = values.get(SH.resultPath), values.get(SH.value)
    focus = str(values[SH.focusNode])
    message = str(values.get(SH.resultMessage, values[SH.sourceConstraintComponent]))
    return Finding(
        severity=_SEVERITIES.get(values[SH.resultSeverity], Severity.ERROR),
        subject=focus if focus != VOCABULARY_IRI else "",
        message=message,
        rule=f"{values[SH.sourceShape]} {values[SH.sourceConstraintComponent]} {values.get(SH.sourceConstraint)}",
        path=str(path) if isinstance(path, rdflib.URIRef) else "",
        value="" if value is None or str(value) == focus else str(value),
    )
