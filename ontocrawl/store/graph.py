"""An Oxigraph store, queried as the union of its graphs."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from itertools import chain
from math import ceil
from typing import Any

import pyoxigraph as ox

from ontocrawl.errors import QueryError
from ontocrawl.ontology.sparql import bind
from ontocrawl.rdf import MATH, OC, XSD, Term, iri_of, node
from ontocrawl.store.functions import FUNCTIONS

ONTOLOGY_GRAPH = node(OC.ontologyGraph)

Node = ox.NamedNode | ox.BlankNode | ox.Literal | ox.Triple
Results = ox.QuerySolutions | ox.QueryBoolean | ox.QueryTriples
Row = dict[str, Any]

# The bulk loader costs a third as much for each triple, but makes new files on each call.
_BULK_BYTES = 500_000
_TERMS_FOR_A_THREAD = 100
_PYTHON_TYPES: dict[str, Callable[[str], object]] = {
    iri_of(XSD.integer): int,
    iri_of(XSD.decimal): Decimal,
    iri_of(XSD.double): float,
    iri_of(XSD.float): float,
    iri_of(XSD.boolean): lambda text: text == "true",
}


def python_value(term: Node | None) -> Any:
    """Numbers and booleans as themselves; IRIs and all other literals as text."""
    if term is None:
        return None
    if isinstance(term, ox.Literal):
        try:
            return _PYTHON_TYPES.get(term.datatype.value, str)(term.value)
        except (ValueError, ArithmeticError):
            return term.value
    return term.value if isinstance(term, ox.NamedNode) else str(term)


def to_ntriples(triples: Iterable[ox.Triple]) -> bytes:
    return ox.serialize(triples, format=ox.RdfFormat.N_TRIPLES) or b""


class Graph:
    """A store together with the named queries that can be asked of it."""

    def __init__(self, store: ox.Store, prefixes: Mapping[str, str], queries: Mapping[str, str]) -> None:
        self.store = store
        self.prefixes = {"math": str(MATH), **prefixes}  # An ontology of mathematics may have a math: of its own.
        self.queries = queries

    def run(self, text: str, **dataset: Any) -> Results:
        """Run SPARQL with the prefixes and functions that every query has. `dataset` chooses the graphs."""
        return self.store.query(text, prefixes=self.prefixes, custom_functions=FUNCTIONS, **dataset)

    def query(self, name: str, /, **values: Any) -> Results:
        """Run a named query. Each keyword fills the query's `VALUES ?keyword { UNDEF }` with one term or many."""
        try:
            return self.run(bind(self.queries[name], **values), use_default_graph_as_union=True)
        except SyntaxError as error:
            raise QueryError(f"queries/{name}.rq is not valid SPARQL: {error}") from error

    def solutions(self, name: str, /, **values: Any) -> ox.QuerySolutions:
        results = self.query(name, **values)
        if not isinstance(results, ox.QuerySolutions):
            raise QueryError(f"queries/{name}.rq must be a SELECT query.")
        return results

    def solutions_for(
        self, name: str, parameter: str, terms: Sequence[ox.NamedNode], /, **values: Any
    ) -> list[ox.QuerySolution]:
        """The rows of a query that answers for each of many terms by itself. The cores share the terms."""
        count = min(os.cpu_count() or 1, ceil(len(terms) / _TERMS_FOR_A_THREAD))

        def answer(share: int) -> list[ox.QuerySolution]:
            return list(self.solutions(name, **{parameter: terms[share::count]}, **values))

        with ThreadPoolExecutor(count or 1) as threads:
            return list(chain.from_iterable(threads.map(answer, range(count))))

    def select(self, name: str, /, **values: Any) -> Iterator[Row]:
        """The rows of a named SELECT query, as Python values."""
        solutions = self.solutions(name, **values)
        names = [variable.value for variable in solutions.variables]
        return (dict(zip(names, map(python_value, solution), strict=True)) for solution in solutions)

    def construct(self, name: str, /, **values: Any) -> ox.QueryTriples:
        results = self.query(name, **values)
        if not isinstance(results, ox.QueryTriples):
            raise QueryError(f"queries/{name}.rq must be a CONSTRUCT query.")
        return results

    def facts(self, subject: Any = None, predicate: Term | None = None, value: Any = None) -> Iterator[ox.Quad]:
        """What was extracted or decided and fits a pattern. The ontology and the inferences are left out."""
        return self.store.quads_for_pattern(subject, node(predicate) if predicate else None, value, ox.DefaultGraph())

    def values(self, subject: Term, predicate: Term) -> Iterator[Any]:
        """The values of a property among the `facts`, as Python values."""
        return (python_value(quad.object) for quad in self.facts(node(subject), predicate))

    def value(self, subject: Term, predicate: Term) -> Any:
        return next(self.values(subject, predicate), None)

    def write(self, ntriples: bytes, graph: ox.NamedNode | None = None) -> None:
        load = self.store.bulk_load if len(ntriples) > _BULK_BYTES else self.store.load
        load(ntriples, ox.RdfFormat.N_TRIPLES, to_graph=graph, lenient=True)

    def retract(self, ntriples: bytes) -> None:
        """Remove triples from the default graph in one transaction."""
        self.store.update(f"DELETE DATA {{ {ntriples.decode()} }}")
