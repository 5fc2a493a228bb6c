import pytest
from pyoxigraph import NamedNode

from ontocrawl.errors import OntologyError
from ontocrawl.ontology.domain import Phrase
from ontocrawl.ontology.load import load_domain
from ontocrawl.rdf import OWL, XSD, iri_of

BIRDS = {
    "turtle": """@prefix : <http://example.org/birds#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
<http://example.org/birds> a owl:Ontology .
:Bird a owl:Class ; rdfs:label "Vögel"@de .
:Gull a owl:Class ; rdfs:subClassOf :Bird .
""",
    "rdfxml": """<?xml version="1.0"?>
<!DOCTYPE rdf:RDF [ <!ENTITY owl 'http://www.w3.org/2002/07/owl#'> ]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:owl="&owl;" xml:base="http://example.org/birds"
  xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#" xmlns="http://example.org/birds#"><owl:Ontology rdf:about=""/>
  <owl:Class rdf:ID="Bird"><rdfs:label xml:lang="de">Vögel</rdfs:label></owl:Class>
  <owl:Class rdf:about="#Gull"><rdfs:subClassOf rdf:resource="#Bird"/></owl:Class>
</rdf:RDF>
""",
    "owlxml": """<!DOCTYPE Ontology [ <!ENTITY rdfs "http://www.w3.org/2000/01/rdf-schema#"> ]>
<Ontology xmlns="http://www.w3.org/2002/07/owl#" xml:base="http://example.org/birds"
  ontologyIRI="http://example.org/birds"><Prefix name="" IRI="http://example.org/birds#"/>
  <Declaration><Class IRI="#Bird"/></Declaration><Declaration><Class abbreviatedIRI=":Gull"/></Declaration>
  <AnnotationAssertion><AnnotationProperty IRI="&rdfs;label"/><AbbreviatedIRI>:Bird</AbbreviatedIRI><Literal
    xml:lang="de">Vögel</Literal></AnnotationAssertion><SubClassOf><Class IRI="#Gull"/><Class IRI="#Bird"/></SubClassOf>
</Ontology>
""",
    "functional": """Prefix(:=<http://example.org/birds#>)
Ontology(<http://example.org/birds>
# rdfs: needs no declaration
Declaration(Class(:Bird)) Declaration(Class(:Gull))
AnnotationAssertion(rdfs:label :Bird "Vögel"@de)
SubClassOf(:Gull :Bird)
)
""",
    "manchester": """Prefix: : <http://example.org/birds#>
Ontology: <http://example.org/birds>
Class: Bird
    Annotations: rdfs:label "Vögel"@de
Class: Gull
    SubClassOf: Bird
""",
    "jsonld": """{"@context": {"b": "http://example.org/birds#", "owl": "http://www.w3.org/2002/07/owl#",
  "rdfs": "http://www.w3.org/2000/01/rdf-schema#"},
 "@id": "http://example.org/birds", "@graph": [
  {"@id": "http://example.org/birds", "@type": "owl:Ontology"},
  {"@id": "b:Bird", "@type": "owl:Class", "rdfs:label": {"@value": "Vögel", "@language": "de"}},
  {"@id": "b:Gull", "@type": "owl:Class", "rdfs:subClassOf": {"@id": "b:Bird"}}
]}
""",
}
SAVES = {
    "plain": lambda text: text,
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "padded": lambda text: f"\n\n{text}\n\n",
}


def load(tmp_path, content):
    path = tmp_path / "birds.owl"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return load_domain(path)


def ask(domain, pattern):
    return bool(domain.graph.query(f"ASK {{ {pattern} }}", prefixes=domain.prefixes))


@pytest.mark.parametrize("save", SAVES)
@pytest.mark.parametrize("syntax", BIRDS)
def test_every_syntax_gives_the_same_domain(tmp_path, syntax, save):
    expected = load(tmp_path, BIRDS["turtle"])
    domain = load(tmp_path, SAVES[save](BIRDS[syntax]))
    assert domain.concepts["http://example.org/birds#Bird"].terms == (Phrase("bird"), Phrase("Vögel", "de"))
    assert (domain.iri, domain.concepts, domain.fingerprint) == (expected.iri, expected.concepts, expected.fingerprint)
    assert domain.prefixes[""] == "http://example.org/birds#"


@pytest.mark.parametrize(
    ("syntax", "good", "bad"),
    [
        ("turtle", "rdfs:subClassOf :Bird", "rdfs:subClassOf"),
        ("turtle", "rdfs:subClassOf", "rdf:subClassOf"),
        ("rdfxml", '"#Bird"/>', '"#Bird">'),
        ("rdfxml", "rdf:resource=", 'rdf:nodeID="x" rdf:resource='),
        ("owlxml", '<Class IRI="#Gull"/>', '<Klass IRI="#Gull"/>'),
        ("owlxml", '<Class IRI="#Gull"/>', '<Class abbreviatedIRI="x:Gull"/>'),
        ("functional", "(:Gull :Bird)", "(:Gull)"),
        ("functional", "(:Gull :Bird)", "(:Gull x:Bird)"),
        ("manchester", "SubClassOf:", "SubKlassOf:"),
        ("jsonld", '"b:Gull",', '"b:Gull"'),
    ],
)
@pytest.mark.parametrize("save", ["plain", "windows"])
def test_a_syntax_error_names_its_line(tmp_path, syntax, good, bad, save):
    with pytest.raises(OntologyError, match=r"birds\.owl, line 6: "):
        load(tmp_path, SAVES[save](BIRDS[syntax].replace(good, bad)))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no classes"),
        ("<!DOCTYPE html><html><body>Sign in</body></html>", "web page"),
        (BIRDS["turtle"].encode("latin-1"), "line 5: this is not UTF-8"),
        ('{"@context": "http://127.0.0.1:9/context", "@id": "urn:x:y"}', "never downloaded"),
        ("Ontology(SubClassOf(<x:a> " + "ObjectComplementOf(" * 9999 + "<x:b>" + ")" * 10001, "nested more than"),
        ('<Ontology xmlns="http://www.w3.org/2002/07/owl#">' + "<ObjectComplementOf>" * 9999, "nested more than"),
    ],
    ids=range(6),
)
def test_what_is_no_ontology_gets_a_reason(tmp_path, content, message):
    with pytest.raises(OntologyError, match=message):
        load(tmp_path, content)


@pytest.mark.parametrize("syntax", ["turtle", "rdfxml", "owlxml"])
def test_a_space_in_an_iri_is_allowed_as_in_protege(tmp_path, syntax):
    text = BIRDS[syntax].replace('abbreviatedIRI=":Gull', 'IRI="#Gull').replace("\n:Gull", "\n<#Gull>")
    domain = load(tmp_path, text.replace("#Gull", "#Sea Gull").replace('lang="de"', 'lang="de_AT"'))
    assert [each.terms for each in domain.concepts.values() if each.name == "Sea%20Gull"] == [(Phrase("sea gull"),)]
    assert len(domain.graph) == domain.triples.count(b"\n")


def test_protege_4_marks_text_as_plain_literal(tmp_path):
    marked = 'xml:lang="de" datatypeIRI="http://www.w3.org/1999/02/22-rdf-syntax-ns#PlainLiteral"'
    domain = load(tmp_path, BIRDS["owlxml"].replace('xml:lang="de"', marked))
    assert domain.concepts == load(tmp_path, BIRDS["turtle"]).concepts


@pytest.mark.parametrize("encoding", ["ISO-8859-1", "UTF-16"])
def test_xml_may_declare_its_encoding(tmp_path, encoding):
    content = BIRDS["rdfxml"].replace('"1.0"', f'"1.0" encoding="{encoding}"').encode(encoding)
    assert Phrase("Vögel", "de") in load(tmp_path, content).concepts["http://example.org/birds#Bird"].terms


def test_a_full_stop_may_end_a_blank_node_but_is_kept_in_text(tmp_path):
    domain = load(tmp_path, BIRDS["turtle"] + ':Gull rdfs:seeAlso [ rdfs:comment "so. ]" . ] .')
    assert ask(domain, ':Gull rdfs:seeAlso/rdfs:comment "so. ]"')


def test_all_of_many_disjoint_classes_are_disjoint(tmp_path):
    domain = load(tmp_path, BIRDS["manchester"] + "Class: Tern\nClass: Auk\nDisjointClasses: Gull, Tern, Auk")
    assert ask(domain, "?axiom a owl:AllDisjointClasses ; owl:members/rdf:rest*/rdf:first :Gull, :Tern, :Auk")
    assert len(domain.concepts) == 4


def test_manchester_shorthands(tmp_path):
    frames = """DataProperty: eggs
ObjectProperty: mate
Class: Auk
    SubClassOf: mate max 1 and eggs some integer[< 3], eggs exactly 1
    Annotations: rdfs:comment "max 1 and integer", <https://w3id.org/ontocrawl/ns#weight> 0.5f
"""
    domain = load(tmp_path, BIRDS["manchester"] + frames)
    assert ask(domain, "[] owl:onProperty :mate ; owl:maxCardinality 1 . [] owl:onProperty :eggs ; owl:cardinality 1")
    assert list(domain.graph.quads_for_pattern(None, NamedNode(iri_of(OWL.onDatatype)), NamedNode(iri_of(XSD.integer))))
    assert ask(domain, ':Auk rdfs:comment "max 1 and integer" ; oc:conceptWeight 0.5')


def test_an_obo_file_gives_its_terms_and_synonyms(tmp_path):
    stanzas = """format-version: 1.2\nontology: birds\n
[Term]\nid: BIRD:0000001\nname: bird\n
[Term]\nid: BIRD:0000002\nname: gull\nsynonym: "mew" EXACT []\nis_a: BIRD:0000001 ! bird
"""
    (tmp_path / "birds.obo").write_text(stanzas, encoding="utf-8-sig", newline="\r\n")
    bird, gull = load_domain(tmp_path / "birds.obo").concepts.values()
    assert ([term.text for term in gull.terms], gull.parents) == (["gull", "mew"], (bird.iri,))
