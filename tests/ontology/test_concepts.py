import pytest

from ontocrawl.errors import OntologyError
from ontocrawl.ontology.domain import Kind, Phrase
from ontocrawl.ontology.labels import split_name
from ontocrawl.ontology.load import load_domain
from tests.ontology.authoring import by_name, compiled, write

TREE = """
:Animal a owl:Class .  :Bird rdfs:subClassOf :Animal ; rdfs:label "feathered friend" .  :Gull rdfs:subClassOf :Bird .
:Fish rdfs:subClassOf :Animal .  :jonathan a :Gull .
:age rdfs:domain :Animal .  :wingspan schema:domainIncludes :Bird ; a rdf:Property .  :fins rdfs:domain :Fish .
:ageInDays rdfs:subPropertyOf :age .
"""


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("BirdOfPrey", "bird of prey"),
        ("bird_of-prey", "bird of prey"),
        ("HTMLParser", "HTML parser"),
        ("ISBN", "ISBN"),
        ("RareDVDs", "rare DVDs"),
        ("GroßeMöwe", "große möwe"),
        ("Sea%20Bird", "sea bird"),
    ],
)
def test_names_split_into_words(name, words):
    assert split_name(name) == words


def test_terms_come_from_labels_and_synonyms_or_else_the_name(tmp_path):
    body = """
    :C1 a owl:Class ; skos:prefLabel "gull"@en ; skos:altLabel "mew"@en ; oc:synonym "Möwe"@DE .
    :SeaBird a owl:Class ; rdfs:label "SeaBird" .
    :hasWingSpan a owl:DatatypeProperty .
    :GO_0008150 a owl:Class .
    """
    assert {name: concept.terms for name, concept in by_name(compiled(tmp_path, body)).items()} == {
        "C1": (Phrase("gull", "en"), Phrase("mew", "en"), Phrase("Möwe", "de")),
        "SeaBird": (Phrase("sea bird"),),
        "hasWingSpan": (Phrase("wing span"),),
        "GO_0008150": (),
    }


def test_keywords_come_from_annotations_and_comment_lines(tmp_path):
    body = ':price a owl:DatatypeProperty ; oc:keyword "only" ; rdfs:comment "Mind the keywords: none.\\nKeywords: our price, now."@en .'  # noqa: E501
    assert {word.text for word in by_name(compiled(tmp_path, body))["price"].keywords} == {"only", "our price", "now"}


def test_weight_follows_the_tree_unless_stated(tmp_path):
    write(tmp_path / "weights/concepts.ttl", "oc:conceptTree oc:depthDecay 0.5 ; oc:propertyWeight 0.4 .", iri=None)
    concepts = by_name(compiled(tmp_path, TREE + ":Fish oc:weight 3 ."))
    weights = {name: concepts[name].weight for name in ("Animal", "Bird", "Gull", "Fish", "age", "ageInDays")}
    assert weights == {"Animal": 1, "Bird": 0.5, "Gull": 0.25, "Fish": 3, "age": 0.4, "ageInDays": 0.2}
    assert (concepts["jonathan"].kind, concepts["jonathan"].depth) == (Kind.INDIVIDUAL, 3)


def test_a_skos_thesaurus_and_a_defined_class_have_their_tree(tmp_path):
    body = """
    :bird a skos:Concept ; skos:narrower :gull .  :gull a skos:Concept .  :kittiwake skos:broader :gull .
    :Egg a owl:Class .  :BlueEgg owl:equivalentClass [ owl:intersectionOf ( :Egg [ a owl:Restriction ] ) ] .
    """
    depths = {name: concept.depth for name, concept in by_name(compiled(tmp_path, body)).items()}
    assert depths == {"bird": 0, "gull": 1, "kittiwake": 2, "Egg": 0, "BlueEgg": 1}


def test_a_cycle_and_a_long_chain_compile(tmp_path):
    chain = "".join(f":A{n + 1} rdfs:subClassOf :A{n} .\n" for n in range(1500))
    concepts = by_name(compiled(tmp_path, chain + ":X rdfs:subClassOf :Y . :Y rdfs:subClassOf :X ."))
    assert (concepts["A1500"].depth, concepts["X"].depth) == (1500, 0)


def test_only_the_users_own_live_terms_are_concepts(tmp_path):
    body = """
    :Novel a owl:Class ; rdfs:subClassOf schema:Book .  schema:Book a owl:Class .
    schema:name a owl:DatatypeProperty .  :note a owl:AnnotationProperty .
    :Old a owl:Class ; owl:deprecated true .
    <http://example.org/page> a owl:NamedIndividual , oc:Page ; rdfs:label "a page" .
    <http://shop.example/cheap> a :Novel .
    """
    assert list(by_name(compiled(tmp_path, body))) == ["Novel"]


def test_use_stands_in_for_a_declaration(tmp_path):
    body = """
    :jo a :Gull .  :Gull rdfs:subClassOf [ owl:onProperty :eats ; owl:someValuesFrom [ owl:unionOf ( :Fish :Crab ) ] ] .
    :young owl:equivalentClass [ a rdfs:Datatype ; owl:oneOf ( 0 1 ) ] .  :nick rdfs:subPropertyOf rdfs:label .
    """
    kinds = {name: concept.kind for name, concept in by_name(compiled(tmp_path, body)).items()}
    assert kinds == {"Gull": "class", "Fish": "class", "Crab": "class", "eats": "property", "jo": "individual"}


def test_a_file_needs_no_header(tmp_path):
    domain = load_domain(write(tmp_path / "bare.ttl", ":Gull a owl:Class . :Tern a rdfs:Class .", iri=None))
    assert list(by_name(domain)) == ["Gull", "Tern"]


@pytest.mark.parametrize("name", ["Bird", "bird", ":Bird", "http://example.org/my#Bird", "Feathered Friend"])
def test_focus_keeps_a_subtree_and_its_properties(tmp_path, name):
    domain = compiled(tmp_path, TREE, focus=[name])
    assert set(by_name(domain)) == {"Bird", "Gull", "jonathan", "age", "ageInDays", "wingspan"}
    assert by_name(domain)["Bird"].depth == 0
    weighted = domain.graph.query("SELECT ?c { ?c oc:conceptWeight ?w }", prefixes=domain.prefixes)
    assert {row["c"].value for row in weighted} == set(domain.concepts)


def test_an_unknown_focus_suggests_a_name(tmp_path):
    with pytest.raises(OntologyError, match="Did you mean Bird"):
        compiled(tmp_path, TREE, focus=["Birds"])


@pytest.mark.parametrize(
    "annotation",
    ['oc:pattern "(a"', 'oc:pattern "(?<=a)b"', r'oc:pattern "(a)\\1"', "oc:weight -1", 'oc:weight "high"'],
)
def test_a_bad_annotation_is_refused_by_name(tmp_path, annotation, capfd):
    with pytest.raises(OntologyError, match="of Gull"):
        compiled(tmp_path, f":Gull a owl:Class ; {annotation} .")
    assert not capfd.readouterr().err


def test_skos_xl_labels_and_obo_synonyms_name_a_concept(tmp_path):
    body = """@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
    @prefix obo: <http://www.geneontology.org/formats/oboInOwl#> .
    :c_1001 a skos:Concept ; xl:prefLabel :l_1 ; xl:altLabel [ xl:literalForm "Hirse"@de ] .
    :l_1 a xl:Label ; xl:literalForm "millet"@en .  xl:Label a owl:Class ; rdfs:label "Label" .
    :SYM_0001 a owl:Class ; rdfs:label "epistaxis" ; obo:hasExactSynonym "nosebleed" ; obo:hasBroadSynonym "bleeding" .
    """
    domain = compiled(tmp_path, body)
    assert {name: (concept.terms, concept.keywords) for name, concept in by_name(domain).items()} == {
        "c_1001": ((Phrase("millet", "en"), Phrase("Hirse", "de")), ()),
        "SYM_0001": ((Phrase("epistaxis"), Phrase("nosebleed")), (Phrase("bleeding"),)),
    }
    assert domain.graph.query('ASK { :c_1001 skos:prefLabel "millet"@en }', prefixes=domain.prefixes)
