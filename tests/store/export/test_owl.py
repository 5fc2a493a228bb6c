import pytest
from pyoxigraph import RdfFormat, Store

from ontocrawl.ontology.load import load_domain
from tests.commands import select, succeed
from tests.ontology.authoring import write
from tests.ontology.owlapi import needs_owlapi, protege_complaints


@pytest.fixture(scope="module")
def exported(demo_store, tmp_path_factory):
    path = tmp_path_factory.mktemp("export") / "shelf.owl"
    succeed("export", "owl", "--store", demo_store, "--output", path)
    return path


@pytest.mark.parametrize(
    "query",
    [
        "SELECT ?entry ?label ?concept { ?entry a oc:DeepWebEntry ; oc:hasField [ rdfs:label ?label ; "
        "oc:hasMatch/oc:concept ?concept ] }",
        "SELECT ?page ?title ?price ?isbn { ?page a oc:Page ; oc:hasRecord [ a book:Book ; book:title ?title ; "
        "book:price ?price ; book:edition/book:isbn ?isbn ] }",
        "SELECT ?kind { ?kind rdfs:subClassOf book:Book FILTER isIRI(?kind) }",
    ],
    ids=["entries", "records", "ontology"],
)
def test_the_file_answers_as_the_store_does(demo_store, exported, query):
    store = Store()
    store.load(path=exported, format=RdfFormat.RDF_XML)
    rows = store.query(query, prefixes=load_domain("books").prefixes)
    assert sorted(tuple(term.value for term in row) for row in rows) == select(demo_store, query) != []


@needs_owlapi
def test_it_is_owl_2_dl_and_needs_no_other_file(exported):
    assert protege_complaints(exported) == []


@needs_owlapi
def test_terms_that_a_hand_written_ontology_left_undeclared_are_declared(tmp_path):
    body = """:Gull rdfs:subClassOf :Bird, schema:Thing ; skos:altLabel "mew" .
    :span rdfs:domain :Bird ; rdfs:range xsd:decimal .  :mate rdfs:domain :Bird ; rdfs:range :Partner ."""
    write(tmp_path / "my.ttl", body, imports=["https://w3id.org/ontocrawl/java"])
    (tmp_path / "page.html").write_text("<title>Gulls</title>")
    succeed("ingest", "page.html", "--ontology", "my.ttl", cwd=tmp_path)
    succeed("export", "owl", "--output", "all.ttl", cwd=tmp_path)
    assert protege_complaints(tmp_path / "all.ttl") == []
