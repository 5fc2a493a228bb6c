import pytest

from ontocrawl.errors import OntologyError
from ontocrawl.ontology.load import load_domain
from ontocrawl.store.reasoning import Reasoner
from ontocrawl.store.reasoning.equality import MAX_NAMES
from tests.store.reasoning.world import World, ntriples, quads


def some(data_range):
    return f":C owl:equivalentClass [ owl:onProperty :p ; owl:someValuesFrom {data_range} ] ."


def limited(datatype, facets):
    return f"[ a rdfs:Datatype ; owl:onDatatype {datatype} ; owl:withRestrictions ( {facets} ) ]"


@pytest.mark.parametrize(
    ("data_range", "members", "others"),
    [
        (limited("xsd:decimal", "[ xsd:maxExclusive 10 ]"), ["9.99", "3"], ["10.0", '"5"', "5e0", ":thing"]),
        (limited("xsd:integer", "[ xsd:minInclusive 2 ] [ xsd:maxInclusive 3 ]"), ["2", "3.0"], ["2.5", "4"]),
        (limited("xsd:string", '[ xsd:pattern "978.*|x" ]'), ['"9780"', '"x"'], ['"0978"', '"xx"', "978"]),
        (limited("xsd:string", "[ xsd:minLength 3 ]"), ['"Emma"'], ['"It"']),
        (limited("rdf:PlainLiteral", '[ rdf:langRange "de" ]'), ['"Faust"@de-AT'], ['"Faust"@en', '"Faust"']),
        ('[ a rdfs:Datatype ; owl:oneOf ( "EUR" 1 ) ]', ['"EUR"', "1.0"], ['"USD"', "1e0"]),
        ("[ a rdfs:Datatype ; owl:datatypeComplementOf xsd:integer ]", ['"one"'], ["1", ":thing"]),
        ("xsd:unsignedByte", ["255"], ["256", "-1"]),
    ],
)
def test_a_data_range_admits_exactly_its_values(data_range, members, others):
    world = World(some(data_range))
    values = members + others
    world.add(" ".join(f":x{place} :p {value} ." for place, value in enumerate(values)))
    assert [value for place, value in enumerate(values) if world.holds(f":x{place} a :C .")] == members


def test_a_datatype_that_the_ontology_defines_is_looked_up():
    world = World(some(":small") + f":small owl:equivalentClass {limited('xsd:integer', '[ xsd:maxInclusive 3 ]')} .")
    world.add(":a :p 3 . :b :p 4 .")
    assert world.holds(":a a :C .")
    assert not world.holds(":b a :C .")


def test_values_of_a_data_property_can_be_counted():
    world = World(":p a owl:DatatypeProperty . :C owl:equivalentClass [ owl:onProperty :p ; owl:minCardinality 2 ] .")
    world.add(':a :p "Marx" . :b :p 1, 1.0 .')
    assert not world.inferred()
    world.add(':a :p "Engels" .')
    assert world.holds(":a a :C .")


@pytest.mark.parametrize(
    ("ontology", "first", "second", "axiom"),
    [
        (":A owl:disjointWith :B .", ":a a :A .", ":a a :B .", "A DisjointWith B"),
        (
            "[] a owl:AllDisjointClasses ; owl:members (:A :B :C) .",
            ":a a :C .",
            ":a a :A .",
            "DisjointClasses: A, B, C",
        ),
        (":p a owl:FunctionalProperty .", ":a :p 1, 1.0 .", ":a :p 2 .", "Functional: p"),
        (":p rdfs:range xsd:decimal .", ":a :p 1 .", ':a :p "free" .', "p Range decimal"),
        (":p owl:propertyDisjointWith :q .", ":a :p :b .", ":a :q :b .", "p DisjointWith q"),
        (":a a [ owl:complementOf :A ] .", ":b a :A .", ":a a :A .", "a Type not A"),
        (
            ":p a owl:DatatypeProperty . :A rdfs:subClassOf [ owl:onProperty :p ; owl:maxCardinality 2 ] .",
            ":a a :A ; :p 1, 2 .",
            ":a :p 3 .",
            "A SubClassOf p max 2",
        ),
    ],
)
def test_a_clash_names_its_axiom_and_goes_with_its_cause(ontology, first, second, axiom):
    world = World(ontology)
    world.add(first)
    assert world.clashes() == set()
    world.add(second)
    assert world.clashes() == {("a", axiom)}
    assert Reasoner.clashes(world.store) == 1
    world.remove(second)
    assert world.clashes() == set()


def test_a_key_joins_an_observed_thing_to_one_in_the_ontology():
    world = World(
        ':E owl:hasKey ( :isbn :year ) . :shelf a owl:DatatypeProperty . :mine a :E ; :isbn "1" ; :year 2 ; :shelf 7 .'
    )
    world.add(':same a :E ; :isbn "1" ; :year 2 . :later a :E ; :isbn "1" ; :year 3 . :record :isbn "1" ; :year 2 .')
    assert world.holds(":same owl:sameAs :mine ; :shelf 7 . :mine owl:sameAs :same .")
    assert len(world.inferred()) == 3


def test_a_key_that_merges_a_crowd_is_refused():
    world = World(":p a owl:InverseFunctionalProperty .")
    with pytest.raises(OntologyError, match="Look for a key"):
        world.add(" ".join(f":x{number} :p :shared ." for number in range(MAX_NAMES + 1)))


def test_a_fact_moves_between_the_graphs_and_is_never_in_both(tmp_path):
    world = World(":A rdfs:subClassOf :B .", tmp_path)
    world.add(":a a :A .")
    assert len(world.inferred()) == 1
    world.add(":a a :B .")
    assert not world.inferred()
    world.remove(":a a :B .")
    assert len(world.inferred()) == 1
    assert world.holds(":a a :B .")


def test_a_fact_that_was_written_again_is_not_retracted():
    world = World(":A rdfs:subClassOf :B .")
    world.add(":a a :A .")
    world.reasoner.remove(world.store, ntriples(quads(":a a :A .")))
    assert world.holds(":a a :B .")
    assert len(world.inferred()) == 1


def test_a_large_batch_on_disk(tmp_path):
    world = World(":p rdfs:domain :A .", tmp_path)
    world.add(" ".join(f":x{number} :p {number} ." for number in range(1500)))
    assert len(world.inferred()) == 1500


def test_text_that_looks_like_a_fact_stays_text():
    world = World(":A rdfs:subClassOf :B . " + some("xsd:string"))
    world.add(
        r':a :p "\" } <http://example.org/x> a <http://example.org/A> .\n\\u0022" . :b :q " <http://example.org/A> ." .'
    )
    assert world.holds(":a a :C .")
    assert len(world.inferred()) == 1


def test_nothing_is_inferred_that_nobody_needs():
    world = World(
        ":A rdfs:subClassOf owl:Thing, [ owl:onProperty :p ; owl:allValuesFrom owl:Thing ] ."
        " oc:linksTo rdfs:domain oc:Page . :p rdfs:subPropertyOf owl:topObjectProperty ; a owl:FunctionalProperty ."
    )
    world.add(":a a :A ; :p :b ; oc:linksTo :b .")
    assert not world.inferred()


def test_a_user_may_give_the_vocabulary_a_domain_of_their_own():
    world = World("oc:hasRecord rdfs:domain :ShopPage .")
    world.add(":a oc:hasRecord :b .")
    assert world.holds(":a a :ShopPage .")


@pytest.mark.parametrize(
    ("ontology", "axiom", "reason"),
    [
        (":A rdfs:subClassOf [ owl:onProperty :p ; owl:someValuesFrom :B ] .", "A SubClassOf p some B", "invent"),
        (":A rdfs:subClassOf [ owl:unionOf ( :B :C ) ] .", "A SubClassOf B or C", "choose"),
        (":A owl:equivalentClass [ owl:onProperty :p ; owl:allValuesFrom :B ] .", "A EquivalentTo p only B", "open"),
        (":p a owl:ReflexiveProperty .", "Reflexive: p", "everything"),
        (":rule a <http://www.w3.org/2003/11/swrl#Imp> .", "Rule: rule", "SWRL"),
        (":A rdfs:subClassOf [ owl:someValuesFrom :B ] .", "A SubClassOf (a malformed expression)", "onProperty"),
        (":A owl:hasKey _:l . _:l rdf:first :p ; rdf:rest _:l .", "A HasKey (a malformed expression)", "no end"),
        (
            "_:c owl:intersectionOf ( _:c _:c ) ; rdfs:subClassOf :A .",
            "(a malformed expression) SubClassOf A",
            "itself",
        ),
    ],
)
def test_an_axiom_outside_the_rules_is_listed(ontology, axiom, reason):
    (gap,) = World(ontology).reasoner.unsupported
    assert gap.axiom == axiom
    assert reason in gap.reason


def test_the_supported_part_of_an_axiom_still_applies():
    world = World(":A rdfs:subClassOf [ owl:intersectionOf ( [ owl:unionOf ( :B :C ) ] :D ) ] .")
    world.add(":a a :A .")
    assert world.holds(":a a :D .")
    assert len(world.reasoner.unsupported) == 1


@pytest.mark.parametrize("name", ["books", "java"])
def test_a_bundled_ontology_has_no_clash(name):
    world = World(load_domain(name).triples.decode())
    assert world.clashes() == set()
