"""The bundled ontologies, as Protégé opens and saves them."""

from dataclasses import astuple

import pytest

from ontocrawl.ontology.io.scaffold import init_project
from ontocrawl.ontology.load import load_domain
from ontocrawl.ontology.project import VOCABULARY, bundled_file, bundled_names
from ontocrawl.ontology.shape import compile_shapes
from ontocrawl.ontology.validate.findings import Severity
from ontocrawl.store.checks import check_ontology
from ontocrawl.store.reasoning import Reasoner
from tests.ontology.owlapi import SYNTAXES, needs_owlapi, protege_complaints


def compiled(domain):
    """All that a crawl takes from an ontology."""
    own = "?s oc:conceptWeight ?weight ; ?p ?o FILTER STRSTARTS(STR(?p), STR(oc:))"
    annotations = domain.graph.query(f"CONSTRUCT {{ ?s ?p ?o }} WHERE {{ {own} }}", prefixes=domain.prefixes)
    shapes = [astuple(shape) for shape in compile_shapes(domain)]
    return domain.iri, domain.concepts, shapes, set(annotations), len(Reasoner(domain.graph).unsupported)


def test_each_is_bundled_by_name():
    assert bundled_names() == ["articles", "books", "java", "jobs", "products", "recipes", "travel"]


@pytest.mark.parametrize("name", bundled_names())
def test_it_passes_its_own_lints(name):
    assert [finding for finding in check_ontology(load_domain(name)) if finding.severity is not Severity.NOTE] == []


@needs_owlapi
@pytest.mark.parametrize("name", ["books", "java", "jobs", VOCABULARY])
def test_it_is_owl_2_dl_and_survives_a_save_in_each_syntax(tmp_path, name):
    init_project(tmp_path)
    whole = tmp_path / "whole.ttl"
    whole.write_bytes(bundled_file(name).read_bytes())
    assert protege_complaints(whole, save_into=tmp_path) == []
    for syntax in SYNTAXES if name != VOCABULARY else ():
        assert compiled(load_domain(tmp_path / f"{syntax}.owl")) == compiled(load_domain(name)), syntax


@needs_owlapi
@pytest.mark.parametrize("base", [None, "books"])
def test_a_new_project_opens_offline_and_survives_a_save(tmp_path, base):
    init_project(tmp_path, base)
    assert protege_complaints(tmp_path / "ontology.ttl", save_into=tmp_path) == []
    assert compiled(load_domain(tmp_path / "owlxml.owl")) == compiled(load_domain(tmp_path / "ontology.ttl"))
