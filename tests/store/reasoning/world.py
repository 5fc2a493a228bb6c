"""A store with a reasoner, driven by snippets of Turtle."""

from pyoxigraph import NamedNode, RdfFormat, Store, parse, serialize

from ontocrawl.store.reasoning import Reasoner

EX = "http://example.org/"
OC = "https://w3id.org/ontocrawl/ns#"
PREFIXES = f"""
@prefix : <{EX}> . @prefix oc: <{OC}> .
@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""
INFERRED = NamedNode(OC + "inferredGraph")


def quads(turtle):
    return list(parse(PREFIXES + turtle, RdfFormat.TURTLE))


def ntriples(found):
    return serialize([quad.triple for quad in found], format=RdfFormat.N_TRIPLES)


class World:
    def __init__(self, ontology, path=None):
        source = Store()
        source.extend(quads(ontology))
        self.reasoner = Reasoner(source)
        self.store = Store(path)
        self.store.load(ntriples(source), RdfFormat.N_TRIPLES, to_graph=NamedNode(OC + "ontologyGraph"))
        self.reasoner.rebuild(self.store)

    def write(self, turtle):
        self.store.extend(quads(turtle))
        return ntriples(quads(turtle))

    def add(self, turtle):
        self.reasoner.add(self.store, self.write(turtle))

    def remove(self, turtle):
        for quad in quads(turtle):
            self.store.remove(quad)
        self.reasoner.remove(self.store, ntriples(quads(turtle)))

    def holds(self, turtle):
        return all(any(self.store.quads_for_pattern(*quad.triple)) for quad in quads(turtle))

    def inferred(self, store=None):
        store = self.store if store is None else store
        return {str(quad.triple) for quad in store.quads_for_pattern(None, None, None, INFERRED)}

    def inferred_from_scratch(self):
        fresh = Store()
        fresh.extend(quad for quad in self.store if quad.graph_name != INFERRED)
        self.reasoner.rebuild(fresh)
        return self.inferred(fresh)

    def clashes(self):
        found = self.store.quads_for_pattern(None, NamedNode(OC + "clash"), None)
        return {(quad.subject.value.removeprefix(EX), quad.object.value) for quad in found}
