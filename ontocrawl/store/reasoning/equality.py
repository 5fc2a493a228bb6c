"""Reasoning with owl:sameAs. Rules would take cubic time in the size of a group, so groups are handled whole."""

from collections.abc import Container, Iterable, Iterator
from itertools import permutations, product
from typing import cast

from pyoxigraph import BlankNode, Literal, NamedNode, Store

from ontocrawl.errors import OntologyError
from ontocrawl.store.reasoning.terms import CLASH, OWL, RDF, Fact, Key, Node, fact_of, key_of

MAX_NAMES = 200

Name = NamedNode | BlankNode


def is_in_use(store: Store) -> bool:
    return any(store.quads_for_pattern(None, OWL.sameAs, None))


class Equality:
    """The groups of names for one thing, as the store has them now. Only facts with a `shared` key are copied."""

    def __init__(self, store: Store, shared: Container[Key]) -> None:
        self._store = store
        self._shared = shared
        self._groups: dict[Node, frozenset[Node]] = {}

    def consequences(self, facts: Iterable[Fact]) -> Iterator[Fact]:
        """What follows from these stored facts by equality."""
        if not is_in_use(self._store):
            return
        merged: list[Node] = []
        for fact in facts:
            if fact[1] == OWL.sameAs:
                merged.append(fact[0])
            else:
                yield from self._copies(fact)
        yield from self.about(merged)

    def about(self, things: Iterable[Node]) -> Iterator[Fact]:
        """All that equality says of these things."""
        if not is_in_use(self._store):
            return
        for group in {self._group(thing) for thing in things}:
            if len(group) > 1:
                yield from ((cast(Name, one), OWL.sameAs, other) for one, other in permutations(group, 2))
                for fact in self._distinct_facts(group):
                    yield from self._copies(fact)

    def _distinct_facts(self, group: frozenset[Node]) -> Iterable[Fact]:
        """One fact for each set of copies."""
        found = {}
        for name in cast(frozenset[Name], group):
            for pattern in ((name, None, None), (None, None, name)):
                for quad in self._store.quads_for_pattern(*pattern):
                    fact = fact_of(quad)
                    if fact[1] != OWL.sameAs and key_of(fact[1], fact[2]) in self._shared:
                        found[self._group(fact[0]), fact[1], self._values(fact)] = fact
        return found.values()

    def _copies(self, fact: Fact) -> Iterator[Fact]:
        if fact[1] == CLASH:
            return
        subjects, values = self._group(fact[0]), self._values(fact)
        if len(subjects) > 1 or len(values) > 1:
            yield from ((cast(Name, subject), fact[1], value) for subject, value in product(subjects, values))

    def _values(self, fact: Fact) -> frozenset[Node]:
        return frozenset([fact[2]]) if fact[1] == RDF.type else self._group(fact[2])

    def _group(self, thing: Node) -> frozenset[Node]:
        if isinstance(thing, Literal):
            return frozenset([thing])
        if thing not in self._groups:
            group = self._explore(thing)
            self._groups.update(dict.fromkeys(group, group))
        return self._groups[thing]

    def _explore(self, thing: Name) -> frozenset[Node]:
        found, waiting = {thing}, [thing]
        while waiting:
            name = waiting.pop()
            near = [quad.object for quad in self._store.quads_for_pattern(name, OWL.sameAs, None)]
            near += [quad.subject for quad in self._store.quads_for_pattern(None, OWL.sameAs, name)]
            fresh = {other for other in near if isinstance(other, Name)} - found
            found |= fresh
            waiting += fresh
            if len(found) > MAX_NAMES:
                raise OntologyError(
                    f"The ontology makes more than {MAX_NAMES} things the same as {thing}. Look for a key, or a"
                    " functional or inverse functional property, whose values many things share, and remove it."
                )
        return frozenset(found)
