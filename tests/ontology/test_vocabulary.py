"""The vocabulary documents every term that the product uses."""

import re

import pytest
from pyoxigraph import NamedNode

from ontocrawl.ontology.index import TripleIndex
from ontocrawl.ontology.io.reading import read_document
from ontocrawl.ontology.project import vocabulary_files
from ontocrawl.paths import BUNDLED
from ontocrawl.rdf import OC, RDF, RDFS
from tests.commands import select


@pytest.fixture(scope="module")
def vocabulary():
    return TripleIndex.of_quads(
        quad for paths in vocabulary_files().values() for path in paths for quad in read_document(path).quads
    )


@pytest.fixture(scope="module")
def declared(vocabulary):
    return {iri.removeprefix(str(OC)) for iri in vocabulary.subjects(RDF.type) if iri in OC}


@pytest.mark.parametrize("annotation", ["label", "comment"])
def test_every_term_has_one(vocabulary, declared, annotation):
    assert [name for name in sorted(declared) if len(vocabulary.phrases(OC[name], RDFS[annotation])) != 1] == []


def test_queries_use_declared_terms(declared):
    used = {name for path in BUNDLED.glob("queries/**/*.rq") for name in re.findall(r"\boc:(\w+)", path.read_text())}
    assert used - declared == set()


def test_ontologies_weights_and_shapes_use_declared_terms(declared):
    paths = [*BUNDLED.glob("ontologies/**/*.ttl"), *BUNDLED.glob("shapes/**/*.ttl")]
    terms = {term for path in paths for quad in read_document(path).quads for term in quad.triple}
    used = {term.value.removeprefix(str(OC)) for term in terms if isinstance(term, NamedNode) and term.value in OC}
    assert used - declared == set()


def test_the_graph_uses_declared_terms(declared, demo_store):
    query = "SELECT DISTINCT ?term { { ?s ?term ?o } UNION { ?s ?p ?term } FILTER isIRI(?term) }"
    used = {iri.removeprefix(str(OC)) for (iri,) in select(demo_store, query) if iri in OC}
    assert {"Page", "DeepWebEntry", "hasRecord"} <= used
    assert used - declared == set()
