from hypothesis import given, settings
from hypothesis import strategies as st
from pyoxigraph import RdfFormat, Store
from pyshacl.pytypes import SHACLExecutor
from pyshacl.shapes_graph import ShapesGraph
from rdflib import Graph, URIRef

from ontocrawl.ontology.validate.screening import suspects
from ontocrawl.ontology.validate.shacl import UnionGraph

PREFIXES = """
@prefix : <urn:t:> . @prefix sh: <http://www.w3.org/ns/shacl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""
NODES = [":a", ":b", ":c", "_:d"]
VALUES = [*NODES, "1", "2.5", '"x"', '"xy"@en', '"one"^^xsd:integer', "true"]
CLASSES = st.sampled_from([":A", ":B", ":C"])
ON_VALUES = [
    *("sh:class :A", "sh:class :A , :B", "sh:datatype xsd:integer", "sh:datatype xsd:string", "sh:nodeKind sh:IRI"),
    *("sh:nodeKind sh:Literal", "sh:nodeKind sh:BlankNodeOrIRI", 'sh:in ( 1 "x" :a )', "sh:minInclusive 2"),
    *('sh:pattern "^X$" ; sh:flags "i"', "sh:maxLength 1", 'sh:languageIn ( "en" )'),
]
COUNTS = ["sh:minCount 1", "sh:minCount 2", "sh:maxCount 0", "sh:maxCount 1"]
PATHS = [":p", ":q", "( :p :q )", "[ sh:inversePath :p ]", "[ sh:alternativePath ( :p :q ) ]"]
TARGETS = ["sh:targetClass :A", "sh:targetSubjectsOf :p", "sh:targetObjectsOf :q", "sh:targetClass :B , :C"]
LEFT_TO_PYSHACL = [
    *("sh:targetNode :z ; sh:class :A", "sh:not [ sh:class :B ]", "sh:property [ sh:path :p ; sh:hasValue 1 ]"),
    *("sh:closed true", "sh:property [ sh:path [ sh:zeroOrMorePath :p ] ; sh:maxCount 1 ]"),
    "sh:or ( [ sh:class :B ] [ sh:path :p ; sh:minCount 1 ] )",
]

triples = st.one_of(
    st.builds("{} {} {}".format, *map(st.sampled_from, (NODES, [":p", ":q"], VALUES))),
    st.builds("{} a {}".format, st.sampled_from(NODES), CLASSES),
    st.builds("{} rdfs:subClassOf {}".format, CLASSES, CLASSES),
)
datasets = st.lists(
    st.builds("{} {{ {} }}".format, st.sampled_from(["", ":g", ":h"]), triples), min_size=8, max_size=25
)
properties = st.builds("sh:property [ sh:path {} ; {} ]".format, *map(st.sampled_from, (PATHS, ON_VALUES + COUNTS * 2)))


def suspected_and_guilty(quads, constraints):
    store = Store()
    store.load(PREFIXES + "\n".join(quads), RdfFormat.TRIG)
    data = UnionGraph(store)
    shapes = ShapesGraph(Graph().parse(data=f"{PREFIXES} :S a sh:NodeShape ; {constraints} .", format="turtle"))
    (shape,) = (each for each in shapes.shapes if each.node == URIRef("urn:t:S"))
    guilty = {node for node in shape.focus_nodes(data) if not shape.validate(SHACLExecutor(), data, focus=[node])[0]}
    return suspects(shape, store, data), guilty


@settings(max_examples=200)
@given(datasets, st.sampled_from(TARGETS), properties | st.sampled_from(ON_VALUES))
def test_under_common_constraints_the_suspects_are_the_nodes_that_pyshacl_rejects(quads, target, constraint):
    suspected, guilty = suspected_and_guilty(quads, f"{target} ; {constraint}")
    assert suspected == guilty


@settings(max_examples=40)
@given(datasets, st.sampled_from(TARGETS), st.sampled_from(LEFT_TO_PYSHACL))
def test_under_other_constraints_no_fault_is_ruled_out(quads, target, constraint):
    suspected, guilty = suspected_and_guilty(quads, f"{target} ; {constraint}")
    assert suspected >= guilty
