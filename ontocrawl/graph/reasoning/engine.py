"""Applies rules to a set of facts, one step forward or backward."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import cast

from pyoxigraph import BlankNode, Literal, NamedNode, QueryTriples, Store, Variable

from ontocrawl.graph.reasoning.rules import Atom, Rule
from ontocrawl.graph.reasoning.terms import OC, OWL, Fact, Key, Slot, key_of


class Engine:
    def __init__(self, rules: Collection[Rule]) -> None:
        self._axiomatic = [rule for rule in rules if not rule.atoms]
        self._direct: dict[Key, list[Rule]] = defaultdict(list)
        self._joins: dict[Key, list[tuple[Rule, Atom]]] = defaultdict(list)
        self._concluding: dict[Key, list[Rule]] = defaultdict(list)
        for rule in rules:
            self._concluding[rule.head.key].append(rule)
            if len(rule.atoms) == 1 and not rule.conditions:
                self._direct[rule.atoms[0].key].append(rule)
            else:
                for trigger in rule.triggers:
                    self._joins[trigger.key].append((rule, trigger))

    @property
    def keys(self) -> set[Key]:
        """The classes and properties that start a rule or are concluded by one."""
        return {*self._direct, *self._joins, *self._concluding}

    def concludes(self, key: Key) -> bool:
        return key in self._concluding

    def given(self, store: Store) -> Iterator[Fact]:
        """What the rules with no premises say."""
        for rule in self._axiomatic:
            yield from _run(store, rule, rule.head, [cast(Fact, rule.head)])

    def direct(self, facts: Iterable[Fact]) -> set[Fact]:
        """What follows from each fact alone. Such rules need no store, so they skip the query engine."""
        found: set[Fact] = set()
        for key, group in _by_key(facts).items():
            for rule in self._direct.get(key, ()):
                premise, head = rule.atoms[0], rule.head
                matching = _matching(premise, group)
                subjects, values = (_column(slot, premise, matching) for slot in (head.subject, head.value))
                found.update(_facts((s, head.predicate, v) for s, v in zip(subjects, values, strict=True)))
        return found

    def joined(self, store: Store, facts: Collection[Fact]) -> Iterator[Fact]:
        """What follows from these stored facts together with the rest of the store."""
        for key, group in _by_key(facts).items():
            for rule, trigger in self._joins.get(key, ()):
                yield from _run(store, rule, trigger, _matching(trigger, group))

    def provable(self, store: Store, facts: Iterable[Fact]) -> Iterator[Fact]:
        """Those of the facts that some rule concludes from the store."""
        for key, group in _by_key(facts).items():
            for rule in self._concluding.get(key, ()):
                yield from _run(store, rule, rule.head, _matching(rule.head, group), backward=True)


def _by_key(facts: Iterable[Fact]) -> dict[Key, list[Fact]]:
    groups: dict[Key, list[Fact]] = defaultdict(list)
    for fact in facts:
        groups[key_of(fact[1], fact[2])].append(fact)
    return groups


def _matching(atom: Atom, facts: list[Fact]) -> list[Fact]:
    """The facts have the atom's key."""
    if not isinstance(atom.subject, Variable):
        facts = [fact for fact in facts if fact[0] == atom.subject]
    if not isinstance(atom.value, Variable):
        return [fact for fact in facts if fact[2] == atom.value]
    return [fact for fact in facts if fact[0] == fact[2]] if atom.subject == atom.value else facts


def _column(slot: Slot, premise: Atom, facts: list[Fact]) -> list[Slot]:
    if not isinstance(slot, Variable):
        return [slot] * len(facts)
    place = 0 if slot == premise.subject else 2
    return [fact[place] for fact in facts]


def _facts(triples: Iterable[tuple[object, NamedNode, object]]) -> Iterator[Fact]:
    """Leaves out what RDF cannot say, and that a thing is itself."""
    for triple in triples:
        subject, predicate, value = triple
        if isinstance(subject, Literal):
            continue
        if predicate != OWL.sameAs or (subject != value and isinstance(value, NamedNode | BlankNode)):
            yield cast(Fact, triple)


def _run(store: Store, rule: Rule, seed: Atom, facts: list[Fact], *, backward: bool = False) -> list[Fact]:
    if not facts:
        return []
    found = store.query(
        rule.sparql(seed, len(facts), backward=backward),
        use_default_graph_as_union=True,
        custom_functions={OC.seed: lambda row, place: facts[int(row.value)][int(place.value)]},
    )
    return list(_facts((triple.subject, triple.predicate, triple.object) for triple in cast(QueryTriples, found)))
