"""Keeps a store's inferred graph equal to what its ontology and its other facts imply."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import cast

from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, Store, parse

from ontocrawl.rdf import OC, node
from ontocrawl.store.graph import ONTOLOGY_GRAPH
from ontocrawl.store.reasoning.axioms import compile_rules
from ontocrawl.store.reasoning.engine import RuleEngine
from ontocrawl.store.reasoning.equality import Equality, is_in_use
from ontocrawl.store.reasoning.index import OntologyIndex
from ontocrawl.store.reasoning.terms import (
    CLASH,
    INFERRED_GRAPH,
    OWL,
    RDF,
    RDFS,
    Fact,
    Key,
    fact_of,
    is_builtin,
    key_of,
)

# A bulk load is four times cheaper per quad than a transaction, but has a fixed cost of new files.
_BULK_FROM = 1000
_CHUNK = 20_000

_UNFINISHED = Quad(INFERRED_GRAPH, node(OC.unfinished), Literal(True))


class Reasoner:
    """Draws an ontology's consequences from a store's facts, and withdraws them when the facts go.

    Extracted facts are in a store's default graph, the ontology in oc:ontologyGraph, the rest in oc:inferredGraph.
    Any call may be killed. It leaves a mark in the store, and the next call that finds the mark starts from scratch.
    """

    def __init__(self, ontology: Store) -> None:
        self._source = OntologyIndex(ontology)
        rules, self.unsupported = compile_rules(self._source)
        self._engine = RuleEngine(rules)
        self._keys = self._engine.keys | set(_declared(self._source)) | {(OWL.sameAs, None)}
        self._mention = _mention(self._keys)

    def add(self, store: Store, ntriples: bytes) -> None:
        """Draw the consequences of facts that have just been written to the default graph."""
        facts = self._relevant(ntriples)
        if _UNFINISHED in store:
            self.rebuild(store)
        elif facts:
            with _marked(store):
                self._forget(store, self._possibly_inferred(store, facts))
                self._propagate(store, facts)

    def remove(self, store: Store, ntriples: bytes) -> None:
        """Withdraw the consequences of facts that have just been taken out of the default graph."""
        facts = {fact for fact in self._relevant(ntriples) if not self._stated(store, fact)}
        if _UNFINISHED in store:
            self.rebuild(store)
        elif facts:
            with _marked(store):
                # They stay for now as inferred facts, so that joins still find all that was drawn from them.
                self._write(store, facts)
                doubtful = self._dependent(store, facts)
                self._forget(store, doubtful)
                upheld = set(self._engine.provable(store, doubtful))
                upheld.update(Equality(store, self._keys).about(term for s, _, v in doubtful for term in (s, v)))
                self._propagate(store, set(), upheld)

    def rebuild(self, store: Store) -> None:
        """Infer everything anew."""
        with _marked(store):
            store.clear_graph(INFERRED_GRAPH)
            self._propagate(store, set(), set(self._engine.given(store)))
            stated = self._all_stated(store)
            while chunk := set(islice(stated, _CHUNK)):
                self._propagate(store, chunk)

    @staticmethod
    def clashes(store: Store) -> int:
        """How many times a thing breaks an axiom. The named query `clashes` lists them."""
        return sum(1 for _ in store.quads_for_pattern(None, CLASH, None, INFERRED_GRAPH))

    def _relevant(self, ntriples: bytes) -> set[Fact]:
        """The facts that the ontology has a use for, found without parsing the others."""
        text = ntriples if ntriples.endswith(b"\n") else ntriples + b"\n"
        lines = [
            text[text.rfind(b"\n", 0, hit.start()) + 1 : text.index(b"\n", hit.end()) + 1]
            for hit in self._mention.finditer(text)
        ]
        facts = map(fact_of, parse(b"".join(lines), RdfFormat.N_TRIPLES, lenient=True))
        return {fact for fact in facts if key_of(fact[1], fact[2]) in self._keys}

    def _all_stated(self, store: Store) -> Iterator[Fact]:
        for predicate, kind in self._keys:
            quads = store.quads_for_pattern(None, predicate, cast(NamedNode | None, kind))
            yield from (fact_of(quad) for quad in quads if quad.graph_name != INFERRED_GRAPH)

    def _propagate(self, store: Store, stored: set[Fact], implied: set[Fact] | None = None) -> None:
        """Close the store under the rules, given the facts that are new in it and some that it may yet lack."""
        seen, implied = set(stored), implied or set()
        while stored or implied:
            implied |= self._engine.direct(stored)
            fresh: set[Fact] = set()
            while implied := implied - seen:
                seen |= implied
                unknown = [fact for fact in implied if not self._known(store, fact)]
                fresh.update(unknown)
                implied = self._engine.direct(unknown)
            self._write(store, fresh)
            stored, implied = set(), self._joined(store, stored | fresh)

    def _joined(self, store: Store, facts: set[Fact]) -> set[Fact]:
        return {*self._engine.joined(store, facts), *Equality(store, self._keys).consequences(facts)}

    def _dependent(self, store: Store, facts: set[Fact]) -> set[Fact]:
        """The facts, and every inferred fact that has a proof through one of them."""
        found = set(facts)
        while facts:
            following = (self._engine.direct(facts) | self._joined(store, facts)) - found
            facts = {fact for fact in following if _inferred(fact) in store}
            found |= facts
        return found

    def _possibly_inferred(self, store: Store, facts: set[Fact]) -> Iterable[Fact]:
        if is_in_use(store):
            return facts
        return (fact for fact in facts if self._engine.concludes(key_of(fact[1], fact[2])))

    def _stated(self, store: Store, fact: Fact) -> bool:
        if Quad(*fact) in store:
            return True
        # A store gives blank nodes new names as it loads them.
        described = not isinstance(fact[0], NamedNode) or self._source.describes(fact[0])
        return described and Quad(*fact, ONTOLOGY_GRAPH) in store

    def _known(self, store: Store, fact: Fact) -> bool:
        return self._stated(store, fact) or _inferred(fact) in store

    @staticmethod
    def _write(store: Store, facts: set[Fact]) -> None:
        if facts:
            (store.bulk_extend if len(facts) >= _BULK_FROM else store.extend)(map(_inferred, facts))

    @staticmethod
    def _forget(store: Store, facts: Iterable[Fact]) -> None:
        for quad in map(_inferred, facts):
            if quad in store:
                store.remove(quad)


@contextmanager
def _marked(store: Store) -> Iterator[None]:
    """Mark the inferences as unfinished while they change. An error leaves the mark in place, as a kill does."""
    store.add(_UNFINISHED)
    yield
    store.remove(_UNFINISHED)


def _inferred(fact: Fact) -> Quad:
    return Quad(*fact, INFERRED_GRAPH)


def _declared(source: OntologyIndex) -> Iterator[Key]:
    """The domain's own classes and properties, whose facts owl:sameAs shares even if no rule reads them."""
    for subject, predicate, value in source.facts:
        if (
            predicate == RDF.type
            and isinstance(subject, NamedNode)
            and not (subject.value in OC or is_builtin(subject))
        ):
            if value in (OWL.Class, RDFS.Class):
                yield RDF.type, subject
            elif value in (OWL.ObjectProperty, OWL.DatatypeProperty, RDF.Property):
                yield subject, None


def _mention(keys: Iterable[Key]) -> re.Pattern[bytes]:
    """Finds the class or property of any key in N-Triples. Names are grouped by namespace, to be tried together."""
    names: dict[bytes, list[bytes]] = defaultdict(list)
    for predicate, kind in keys:
        text = str(kind or predicate).encode()
        cut = max(text.rfind(b"#"), text.rfind(b"/"), 0) + 1
        names[text[:cut]].append(re.escape(text[cut:]))
    groups = (re.escape(namespace) + b"(?:" + b"|".join(local) + b")" for namespace, local in names.items())
    return re.compile(b" (?:" + b"|".join(groups) + b")")
