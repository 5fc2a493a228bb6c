from pyoxigraph import Literal, NamedNode, Triple

from ontocrawl.ontology.io.standalone import standalone
from ontocrawl.rdf import OC, iri_of
from tests.ontology.authoring import compiled


def test_of_evidence_and_settings_only_the_terms_in_use_are_kept(tmp_path):
    domain = compiled(tmp_path, ":Bird a owl:Class . oc:pageRelevance oc:halfCount 2 .")
    fact = Triple(NamedNode("urn:page"), NamedNode(iri_of(OC.wordCount)), Literal(5))
    described = {str(triple.subject) for triple in standalone(domain, "urn:export", [fact])}
    assert {OC.Page, OC.synonym, OC.wordCount, OC.pageRelevance, OC.halfCount} <= described
    assert OC.openingCount not in described
