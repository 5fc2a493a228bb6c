import pickle
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyoxigraph import Literal, NamedNode, Store

from ontocrawl.errors import OntologyError, QueryError, StoreError
from ontocrawl.ontology.io.saved import save_domain, saved_domain
from ontocrawl.ontology.load import load_domain
from ontocrawl.ontology.sparql import bind
from tests.ontology.authoring import by_name, compiled, write

BODY = """:Gull a owl:Class ; oc:synonym "Möwe"@de ; oc:pattern "a+" ; oc:keyword "sea" .
:Gull rdfs:subClassOf [ owl:onProperty :egg ; owl:maxCardinality 3 ] , [ owl:onProperty :leg ; owl:maxCardinality 2 ] .
"""


def test_two_loads_are_equal_and_survive_a_pickle(tmp_path):
    domain = compiled(tmp_path, BODY)
    assert len(domain.graph) > 100
    assert pickle.loads(pickle.dumps(domain)) == domain == load_domain(domain.source)


def test_a_saved_domain_needs_no_source(tmp_path):
    extra = write(tmp_path / "learned.ttl", ":Kittiwake rdfs:subClassOf :Gull .", iri=None)
    domain = compiled(tmp_path, BODY, focus=["Gull"], extra=[extra])
    save_domain(domain, tmp_path / "saved")
    saved = saved_domain(tmp_path / "saved")
    assert load_domain(saved.source, imports=saved.imports, focus=saved.focus, extra=saved.extra) == domain
    (tmp_path / "my.ttl").unlink()
    assert saved_domain(tmp_path / "saved") == domain
    assert "Kittiwake" in by_name(domain)
    (tmp_path / "saved/domain.json").write_text("{")
    with pytest.raises(StoreError, match="reload"):
        saved_domain(tmp_path / "saved")


def test_the_fingerprint_follows_meaning(tmp_path):
    first = compiled(tmp_path, BODY).fingerprint
    assert compiled(tmp_path, "# a comment\n" + "\n".join(reversed(BODY.splitlines()))).fingerprint == first
    swapped = BODY.replace(":egg", ":x").replace(":leg", ":egg").replace(":x", ":leg")
    assert compiled(tmp_path, swapped).fingerprint != first


def test_a_project_overrides_by_name_and_only_decisions_change_the_fingerprint(tmp_path):
    def with_query(name, text):
        (tmp_path / f"queries/{name}").parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / f"queries/{name}.rq").write_bytes(text.encode())
        return compiled(tmp_path, BODY)

    first = compiled(tmp_path, BODY)
    named = with_query("clashes", "ASK {}")
    assert named.queries == {**first.queries, "clashes": "ASK {}"}
    assert named.fingerprint == first.fingerprint
    assert with_query("items/join/99-mine", "SELECT * {}").fingerprint != first.fingerprint
    first = compiled(tmp_path, BODY)
    decided = with_query("decide/99-mine", "CONSTRUCT WHERE { ?a ?b ?c }").fingerprint
    assert decided != first.fingerprint
    assert with_query("decide/99-mine", "\ufeff# Why.\r\n  CONSTRUCT WHERE { ?a ?b ?c }\r\n").fingerprint == decided


def test_one_number_can_be_overridden_from_a_weights_file_or_the_ontology(tmp_path):
    def decays(body):
        domain = compiled(tmp_path, ":Gull rdfs:subClassOf :Bird ." + body)
        rows = domain.graph.query("SELECT ?n { oc:conceptTree oc:depthDecay ?n }", prefixes=domain.prefixes)
        return [float(row["n"].value) for row in rows], by_name(domain)["Gull"].weight / by_name(domain)["Bird"].weight

    write(tmp_path / "weights/a-change.ttl", "oc:conceptTree oc:depthDecay 0.5 .", iri=None)
    assert decays("") == ([0.5], 0.5)
    assert decays("oc:conceptTree oc:depthDecay 0.25 .") == ([0.25], 0.25)


def test_a_bad_value_type_is_refused_at_load(tmp_path):
    with pytest.raises(OntologyError, match="mony"):
        compiled(tmp_path, ':price a owl:DatatypeProperty ; rdfs:domain :Tea ; oc:valueType "mony" .')


def test_an_unknown_ontology_lists_the_bundled_ones():
    with pytest.raises(OntologyError, match=r"boks does not exist.*books, java"):
        load_domain("boks")


def test_loading_a_bundled_ontology_imports_nothing_heavy():
    code = "import sys, ontocrawl.ontology.load as m; m.load_domain('books'); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"rdflib", "pyhornedowl", "requests", "owlready2"} & set(modules)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.text() | st.sampled_from(['" } #', "VALUES ?y { UNDEF }", "\\u0022", "\\1"]), max_size=4))
def test_bound_text_stays_text(texts):
    query = "# VALUES ?x { UNDEF } is the parameter.\nSELECT * { VALUES ?x { UNDEF } VALUES ?y {UNDEF} }"
    rows = Store().query(bind(query, x=map(Literal, texts), y=NamedNode("urn:x:y")))
    assert sorted(row["x"].value for row in rows) == sorted(texts)


def test_a_query_that_lost_its_parameter_is_refused():
    with pytest.raises(QueryError, match=r"VALUES \?site"):
        bind("# VALUES ?site { UNDEF }\nASK {}", site=NamedNode("urn:x:y"))
