"""Random ontologies and facts: the incremental result equals the one from scratch, and both equal owlrl's."""

import owlrl
import pytest
import rdflib
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.store.reasoning.world import EX, PREFIXES, World

classes = st.sampled_from([":A", ":B", ":C"])
relations = st.sampled_from([":p", ":q", ":r"])
things = st.sampled_from([":a", ":b", ":c", ":d"])


def shaped(template, *parts):
    return st.tuples(*parts).map(lambda values: template.format(*values))


def restriction(kind, filler):
    return shaped("[ a owl:Restriction ; owl:onProperty {} ; owl:" + kind + " {} ]", relations, filler)


provable = st.recursive(
    classes | restriction("hasValue", things),
    lambda inner: st.one_of(
        shaped("[ owl:intersectionOf ( {} {} ) ]", inner, inner),
        shaped("[ owl:unionOf ( {} {} ) ]", inner, inner),
        restriction("someValuesFrom", inner),
    ),
    max_leaves=3,
)
concludable = st.one_of(
    classes,
    restriction("hasValue", things),
    restriction("allValuesFrom", classes),
    restriction("maxCardinality", st.just('"1"^^xsd:nonNegativeInteger')),
    shaped("[ owl:intersectionOf ( {} {} ) ]", classes, classes),
)
facts = st.one_of(
    shaped("{} a {} .", things, classes),
    shaped("{} {} {} .", things, relations, things),
    shaped("{} {} {} .", things, relations, things),
    shaped("{} {} {} .", things, relations | st.just("owl:sameAs"), things),
)
characteristics = st.sampled_from(["Transitive", "Symmetric", "Functional", "InverseFunctional"])
shared_axioms = st.one_of(
    shaped("{} rdfs:subClassOf {} .", provable, classes),
    shaped("{} rdfs:subClassOf {} .", classes, concludable),
    shaped("{} rdfs:domain {} .", relations, classes),
    shaped("{} rdfs:range {} .", relations, classes),
    shaped("{} rdfs:subPropertyOf {} .", relations, relations),
    shaped("{} owl:inverseOf {} .", relations, relations),
    shaped("{} owl:propertyChainAxiom ( {} {} ) .", relations, relations, relations),
    shaped("{} a owl:{}Property .", relations, characteristics),
    facts,
)
# owlrl reports clashes its own way, and never compares the last property of a key.
axioms = shared_axioms | st.one_of(
    shaped("{} owl:hasKey ( {} ) .", classes, relations),
    shaped("{} owl:disjointWith {} .", provable, classes),
    shaped("{} owl:differentFrom {} .", things, things),
    shaped("{} a owl:{}Property .", relations, st.sampled_from(["Asymmetric", "Irreflexive"])),
    shaped("[ owl:oneOf ( {} {} ) ] rdfs:subClassOf {} .", things, things, concludable),
    st.just("[] a owl:AllDisjointClasses ; owl:members ( :A :B :C ) ."),
)
DECLARED = ":A a owl:Class . :B a owl:Class . :C a owl:Class . " + " ".join(
    f"{name} a owl:ObjectProperty ." for name in (":p", ":q", ":r")
)
steps = st.lists(st.tuples(st.lists(facts, max_size=5), st.lists(st.integers(0, 30), max_size=3)), max_size=4)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(axioms, min_size=2, max_size=7), steps)
def test_reasoning_as_facts_come_and_go_equals_reasoning_from_scratch(ontology, changes):
    world = World(DECLARED + " ".join(ontology))
    stated = []
    for added, places in changes:
        stated += added
        world.add(" ".join(added))
        world.remove(" ".join(stated[place % len(stated)] for place in places if stated))
        assert world.inferred() == world.inferred_from_scratch()


class Killed(Exception):
    pass


class Mortal:
    """A store that dies at its nth write."""

    def __init__(self, store, writes):
        self.store, self.writes = store, writes

    def __contains__(self, quad):
        return quad in self.store

    def __getattr__(self, name):
        if name in ("add", "extend", "bulk_extend", "remove", "clear_graph"):
            self.writes -= 1
            if self.writes < 0:
                raise Killed
        return getattr(self.store, name)


@pytest.mark.parametrize("writes", range(6))
def test_a_batch_can_be_repeated_after_a_kill_at_any_write(writes):
    world = World(":p a owl:TransitiveProperty ; rdfs:range :A . :A rdfs:subClassOf :B .")
    world.add(":z :p :b .")
    batch = world.write(":b a :A ; :p :c . :c :p :d . :d :p :e . :e :p :f . :f :p :g .")
    with pytest.raises(Killed):
        world.reasoner.add(Mortal(world.store, writes), batch)
    world.reasoner.add(world.store, batch)
    assert world.holds(":z :p :g . :g a :B .")
    assert world.inferred() == world.inferred_from_scratch()


def about_individuals(triples):
    names = {f"<{EX}{name}>" for name in "abcd"}
    kept = {(s, p, o) for s, p, o in triples if s in names and o.startswith(f"<{EX}")}
    return {(s, p, o) for s, p, o in kept if not (s == o and p.endswith("#sameAs>"))}


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(shared_axioms, min_size=3, max_size=6), st.lists(facts, min_size=3, max_size=7))
def test_the_rules_agree_with_owlrl(ontology, data):
    world = World(DECLARED + " ".join(ontology))
    world.add(" ".join(data))
    peer = rdflib.Graph().parse(data=PREFIXES + DECLARED + " ".join(ontology + data), format="turtle")
    owlrl.DeductiveClosure(owlrl.OWLRL_Semantics).expand(peer)
    ours = about_individuals(tuple(map(str, quad.triple)) for quad in world.store)
    assert ours == about_individuals(tuple(term.n3() for term in triple) for triple in peer)
