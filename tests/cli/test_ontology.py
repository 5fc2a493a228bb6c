import shutil

import pytest
from pyoxigraph import RdfFormat, Store

from ontocrawl.errors import InputError, OntologyError, ServiceError
from ontocrawl.ontology.io.scaffold import init_project
from ontocrawl.ontology.load import load_domain
from ontocrawl.ontology.validate.findings import Severity
from ontocrawl.ontology.validate.hermit import hermit_findings
from ontocrawl.ontology.validate.shacl import violations
from ontocrawl.store.checks import check_graph, check_ontology
from ontocrawl.store.graph import Graph
from tests.commands import call, fail, succeed
from tests.ontology.authoring import PREFIXES, by_name, compiled, write

needs_java = pytest.mark.skipif(not shutil.which("java"), reason="HermiT needs Java")
SHACL = PREFIXES + "@prefix sh: <http://www.w3.org/ns/shacl#> .\n"


@pytest.mark.parametrize("name", ["sea birds", "3D-Drucker", "図書", '"$x"'])
def test_a_new_project_works_as_it_is(tmp_path, name):
    init_project(tmp_path / name)
    domain = load_domain(tmp_path / name / "ontology.ttl")
    assert len(domain.concepts) == 1
    assert list(check_ontology(domain)) == []


def test_init_builds_on_a_bundled_ontology_and_overwrites_nothing(tmp_path):
    (tmp_path / "seeds.txt").write_text("mine")
    assert "Kept" in succeed("init", tmp_path, "--from", "books")
    assert (tmp_path / "seeds.txt").read_text() == "mine"
    assert load_domain(tmp_path / "ontology.ttl").concepts == load_domain("books").concepts


def test_copied_decisions_override_the_bundled_ones(tmp_path):
    init_project(tmp_path)
    before = load_domain(tmp_path / "ontology.ttl")
    (tmp_path / "ontology.ttl").rename(tmp_path / "birds.owl")
    written = init_project(tmp_path, copies=["queries/decide", "weights/concepts"]).written
    assert {"queries/decide/10-relevance.rq", "weights/concepts.ttl"} < set(written)
    assert "ontology.ttl" not in written
    assert load_domain(tmp_path / "birds.owl").fingerprint == before.fingerprint
    write(tmp_path / "weights/concepts.ttl", "oc:conceptTree oc:classWeight 2 .", iri=None)
    assert [concept.weight for concept in load_domain(tmp_path / "birds.owl").concepts.values()] == [2]


def test_init_refuses_before_it_writes(tmp_path):
    with pytest.raises(InputError, match="books, java, jobs"):
        init_project(tmp_path / "new", "boks")
    with pytest.raises(InputError, match="queries/decide"):
        init_project(tmp_path / "new", copies=["../pyproject.toml"])
    assert not (tmp_path / "new").exists()
    (tmp_path / "file").touch()
    assert "Cannot make a project" in fail("init", tmp_path / "file")


def test_check_shows_the_tree_the_record_and_what_the_reasoner_leaves_out(tmp_path):
    body = """:Bird a owl:Class ; oc:synonym "\\u001B[2Jfowl" .  :Gull rdfs:subClassOf :Bird ; oc:weight 0.3 .
    :span a owl:DatatypeProperty ; rdfs:domain :Bird ; rdfs:range xsd:decimal .
    :Loner owl:equivalentClass [ a owl:Class ; owl:complementOf :Gull ] ."""
    printed = succeed("ontology", "check", write(tmp_path / "my.ttl", body))
    lines = [line.split() for line in printed.splitlines()]
    assert ["Gull", "0.30", "gull"] in lines
    assert ["span", "number", "optional"] in lines
    assert ["Loner", "EquivalentTo", "not", "Gull"] in lines
    assert "\x1b" not in printed


def test_check_fails_on_an_error(tmp_path):
    done = call("ontology", "check", write(tmp_path / "my.ttl", ":Gull a owl:Class ; oc:synonym :Mew ."))
    assert done.returncode == 1
    assert "must be a literal" in done.stdout


@pytest.mark.parametrize(
    ("slip", "words"),
    [
        (':Gull oc:synonyms "mew" .', "no such term"),
        (':Gull :synonym "mew" .', "Use the oc: one"),
        (':Gul oc:synonym "mew" .', "misspelt"),
        (':Gull oc:synonym "mew, seagull" .', "looks like a list"),
        (":Gull oc:weight 1, 2 .", "several weights"),
        (':Gull oc:pattern "[0-9]*" .', "empty text"),
        (":Gull rdfs:subClassOf :Brid .", "declared nowhere"),
        (":OWLClass_0000012 a owl:Class .", "no label"),
        (":Gull rdfs:subClassOf :Mew . :Mew a owl:Class ; rdfs:subClassOf :Gull .", "its own superclass"),
        (":span a owl:DatatypeProperty, owl:ObjectProperty ; rdfs:domain :Gull .", "both"),
        (":Auk a owl:Class ; owl:disjointWith :Gull . :jo a :Auk, :Gull .", "contradicts"),
    ],
)
def test_each_slip_gets_its_warning(tmp_path, slip, words):
    findings = list(check_ontology(compiled(tmp_path, ":Gull a owl:Class . " + slip)))
    assert findings
    assert all(finding.severity is Severity.WARNING and words in finding.message for finding in findings)


def test_a_decision_that_does_not_parse_is_an_error(tmp_path):
    (tmp_path / "queries/decide").mkdir(parents=True)
    (tmp_path / "queries/decide/99-mine.rq").write_text("CONSTRUCT {} WHER {}")
    (finding,) = check_ontology(compiled(tmp_path, ":Gull a owl:Class ."))
    assert finding.severity is Severity.ERROR
    assert "decide/99-mine.rq" in finding.message


def test_a_data_property_without_a_class_gets_a_note(tmp_path):
    (finding,) = check_ontology(compiled(tmp_path, ":span a owl:DatatypeProperty ."))
    assert (finding.severity, finding.subject) == (Severity.NOTE, "http://example.org/my#span")


@needs_java
def test_hermit_finds_what_rules_cannot(tmp_path):
    body = """:Bird a owl:Class . :Fish a owl:Class ; owl:disjointWith :Bird .
    :eats a owl:ObjectProperty ; rdfs:range :Fish .
    :Hawk a owl:Class ; rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :eats ; owl:someValuesFrom :Bird ] .
    : <http://www.lesfleursdunormal.fr/static/_downloads/owlready_ontology.owl#python_module> "no_such_module" ."""
    domain = compiled(tmp_path, body)
    assert [finding.subject for finding in hermit_findings(domain)] == [by_name(domain)["Hawk"].iri]
    assert "inconsistent" in hermit_findings(compiled(tmp_path, body + ":harry a :Hawk ."))[0].message


def test_hermit_says_when_java_is_missing(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ServiceError, match="needs Java"):
        hermit_findings(load_domain("java"))


def test_the_products_own_graph_conforms(demo_store):
    assert succeed("validate", "--store", demo_store) == "The graph conforms.\n"


def test_validate_takes_a_projects_shapes_as_they_are_now(tmp_path):
    init_project(tmp_path)
    (tmp_path / "page.html").write_text("<p>No title")
    succeed("ingest", "page.html", "--ontology", "ontology.ttl", cwd=tmp_path)
    (tmp_path / "shapes").mkdir()
    shape = "[] sh:targetClass oc:Page ; sh:property [ sh:path <http://purl.org/dc/terms/title> ; sh:minCount 1 ] ."
    (tmp_path / "shapes/titled.ttl").write_text(SHACL + shape)
    done = call("validate", cwd=tmp_path)
    assert done.returncode == 1
    assert "page.html  dcterms:title" in done.stdout
    assert "does not conform: 1 error" in done.stdout


def test_a_shape_or_query_that_is_deleted_is_gone_at_once(tmp_path):
    init_project(tmp_path)
    files = {"shapes/a.ttl": SHACL + "[] sh:targetClass oc:Page ; sh:class oc:Run .", "queries/mine.rq": "ASK {}"}
    for name, text in (files | {"pages/page.html": "<p>Text"}).items():
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(text)
    succeed("ingest", "pages", "--ontology", "ontology.ttl", cwd=tmp_path)
    for name in files:
        (tmp_path / name).unlink()
    assert succeed("validate", cwd=tmp_path) == "The graph conforms.\n"
    assert "no named query" in fail("query", "mine", cwd=tmp_path)
    (tmp_path / "ontology.ttl").unlink()
    assert succeed("query", "mine", cwd=tmp_path) == "true\n", "without its project, a store has its own copies"


def test_no_output_replaces_the_ontology_or_a_file_of_the_store(tmp_path):
    init_project(tmp_path)
    (tmp_path / "page.html").write_text("<p>Text")
    succeed("ingest", "page.html", "--ontology", "ontology.ttl", cwd=tmp_path)
    before = {name: (tmp_path / name).read_bytes() for name in ("ontology.ttl", "ontocrawl-store/journal.nt")}
    for name, content in before.items():
        assert "Name another file" in fail("export", "owl", "--output", name, cwd=tmp_path)
        assert "Name another file" in fail("query", "DESCRIBE oc:Page", "--output", name, cwd=tmp_path)
        assert (tmp_path / name).read_bytes() == content
    succeed("export", "pages", "--output", "ontocrawl-store/pages.csv", cwd=tmp_path)


def test_validate_reports_misplaced_and_ill_typed_literals_as_findings(tmp_path):
    init_project(tmp_path)
    with (tmp_path / "ontology.ttl").open("a") as ontology:
        ontology.write('<urn:x:p> oc:hasRecord "text" ; oc:mentions [ oc:count "one"^^xsd:integer ] .')
    (tmp_path / "page.html").write_text("<p>Text")
    succeed("ingest", "page.html", "--ontology", "ontology.ttl", cwd=tmp_path)
    done = call("validate", cwd=tmp_path)
    assert (done.returncode, done.stderr.strip()) == (1, "")
    assert "A record has exactly one source." in done.stdout
    assert "A tally has exactly one count" in done.stdout


def test_records_but_not_the_users_individuals_must_have_their_classs_shape():
    domain, store = load_domain("books"), Store()
    store.load(PREFIXES + '<urn:ontocrawl:record:1> a book:Book ; book:isbn "1" . :own a book:Book .', RdfFormat.TURTLE)
    findings = list(check_graph(Graph(store, domain.prefixes, domain.queries), domain))
    assert {finding.subject for finding in findings} == {"urn:ontocrawl:record:1"}
    assert "https://w3id.org/ontocrawl/books#isbn" in {finding.path for finding in findings}


def test_every_node_of_a_large_graph_is_checked():
    store = Store()
    store.load(PREFIXES + "".join(f":n{n} a :Egg ; :size {n % 1000} ." for n in range(4500)), RdfFormat.TURTLE)
    shapes = {"graph/eggs": SHACL + "[] sh:targetClass :Egg ; sh:property [ sh:path :size ; sh:minExclusive 0 ] ."}
    found = {finding.subject.partition("#n")[2] for finding in violations(store, shapes, "graph")}
    assert found == {"0", "1000", "2000", "3000", "4000"}


@pytest.mark.parametrize(
    ("shape", "message"),
    [
        ("[] sh:targetNode .", r"shapes/mine\.ttl is not valid"),
        ("[] sh:targetNode :a ; sh:property [] .", "not valid SHACL"),
    ],
)
def test_a_broken_shape_is_named(shape, message):
    with pytest.raises(OntologyError, match=message):
        list(violations(Store(), {"mine": SHACL + shape}, "graph"))
