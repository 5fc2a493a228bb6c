"""The named queries are plain SPARQL 1.1: another engine gives the same rows."""

import re

import pytest
import rdflib
from pyoxigraph import RdfFormat, serialize

from ontocrawl.ontology.project import Project
from ontocrawl.store.query.user_queries import named_queries
from ontocrawl.store.reader import read_store


@pytest.fixture(scope="module")
def engines(demo_store):
    with read_store(demo_store) as reader:
        union = serialize((quad.triple for quad in reader.graph.store), format=RdfFormat.N_TRIPLES)
        yield reader.graph, rdflib.Graph().parse(data=union, format="nt")


def comparable(term):
    """SPARQL fixes neither the order within a GROUP_CONCAT nor how a number or a time is written."""
    value = term.toPython() if isinstance(term, rdflib.Literal) else term
    if isinstance(value, str):
        return str(sorted(re.split("[,;] ", value)))
    return f"{value:.6f}" if hasattr(value, "as_integer_ratio") else str(value)


def rdflib_rows(other, graph, name):
    declared = "".join(f"PREFIX {prefix}: <{iri}>\n" for prefix, iri in graph.prefixes.items() if prefix)
    return other.query(declared + graph.queries[name])


@pytest.mark.parametrize("name", sorted(named_queries(Project().queries()).keys() - {"harvest"}))
def test_rdflib_gives_the_same_rows(engines, name):
    graph, other = engines
    ours = [[term and rdflib.util.from_n3(str(term)) for term in row] for row in graph.solutions(name)]
    theirs = rdflib_rows(other, graph, name)
    assert sorted(list(map(comparable, row)) for row in theirs) == sorted(list(map(comparable, row)) for row in ours)


def test_harvest_counts_the_same_pages_where_times_cannot_be_subtracted(engines):
    graph, other = engines
    theirs = sum(int(row.relevant) for row in rdflib_rows(other, graph, "harvest"))
    assert theirs == sum(row["relevant"] for row in graph.select("harvest")) > 0
