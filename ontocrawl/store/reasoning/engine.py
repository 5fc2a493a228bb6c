"""Applies rules to a set of facts, one step forward or backward."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import cast

from pyoxigraph import BlankNode, Literal, NamedNode, QuerySolutions, QueryTriples, Store, Variable

from ontocrawl.store.reasoning.rules import Atom, OtherDatatype, Rule, SecondValue, seed_rows
from ontocrawl.store.reasoning.terms import OWL, RDF, SEED, Fact, Key, Node, Slot, key_of


class RuleEngine:
    """The rules of an ontology, filed by the class or property of the facts that can start each."""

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
        counting = [(rule, each) for rule in rules for each in rule.prefilters if isinstance(each, SecondValue)]
        self._counted = {trigger.key for rule, _ in counting for trigger in rule.triggers}
        self._single = {each.predicate for _, each in counting}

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
        groups = {key: group for key, group in _by_key(facts).items() if key in self._joins}
        things: set[Node] = {fact[0] for key in groups.keys() & self._counted for fact in groups[key]}
        multivalued = _multivalued(store, things, self._single)
        for key, group in groups.items():
            for rule, trigger in self._joins[key]:
                seeds = _prefiltered(rule, trigger, _matching(trigger, group), multivalued)
                yield from _run(store, rule, trigger, _uncovered(rule, trigger, seeds, groups))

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
    """Of some facts with the atom's key, those that fit its subject and its value."""
    if not isinstance(atom.subject, Variable):
        facts = [fact for fact in facts if fact[0] == atom.subject]
    if not isinstance(atom.value, Variable):
        return [fact for fact in facts if fact[2] == atom.value]
    return [fact for fact in facts if fact[0] == fact[2]] if atom.subject == atom.value else facts


def _prefiltered(rule: Rule, trigger: Atom, facts: list[Fact], multivalued: Mapping[Node, set[Node]]) -> list[Fact]:
    for prefilter in rule.prefilters:
        if isinstance(prefilter, SecondValue) and prefilter.subject == trigger.subject:
            subjects = multivalued.get(prefilter.predicate)
            facts = [fact for fact in facts if fact[0] in subjects] if subjects else []
        elif isinstance(prefilter, OtherDatatype) and prefilter.value == trigger.value:
            facts = [fact for fact in facts if getattr(fact[2], "datatype", None) not in prefilter.datatypes]
    return facts


def _uncovered(rule: Rule, trigger: Atom, facts: list[Fact], groups: Mapping[Key, list[Fact]]) -> list[Fact]:
    """Drop the facts of things that are new with their class: the class starts the rule, and finds them too."""
    if facts and trigger.predicate != RDF.type:
        for other in rule.triggers:
            if other.predicate == RDF.type and other.subject == trigger.subject:
                covered = {fact[0] for fact in groups.get(other.key, ())}
                return [fact for fact in facts if fact[0] not in covered]
    return facts


def _multivalued(store: Store, things: set[Node], properties: set[NamedNode]) -> dict[Node, set[Node]]:
    """For each of the properties, which of the things have several values of it."""
    multivalued: dict[Node, set[Node]] = defaultdict(set)
    if not things:
        return multivalued
    query = f"""SELECT ?thing ?property WHERE {{
        VALUES ?property {{ {" ".join(map(str, properties))} }}
        {{ SELECT ?thing ?property WHERE {{
            {seed_rows(len(things))} BIND({SEED}(?row, 0) AS ?thing) LATERAL {{ ?thing ?property ?value }}
        }} }}
    }} GROUP BY ?thing ?property HAVING (COUNT(*) > 1)"""
    for thing, relation in cast(QuerySolutions, _query(store, query, [(thing,) for thing in things])):
        multivalued[relation].add(thing)
    return multivalued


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
    if rule.is_transitivity:
        return list(_facts(_two_steps(store, rule, seed, facts)))
    found = cast(QueryTriples, _query(store, rule.sparql(seed, len(facts), backward=backward), facts))
    return list(_facts((triple.subject, triple.predicate, triple.object) for triple in found))


def _two_steps(store: Store, rule: Rule, seed: Atom, facts: list[Fact]) -> Iterator[tuple[Node, NamedNode, Node]]:
    """Transitivity by unions of sets. A query would visit each of the n³ paths in a chain of n, one at a time."""
    relation, same = rule.head.predicate, cache(lambda node: node)  # Sets compare identical objects fastest.

    @cache
    def after(node: Node) -> set[Node]:
        quads = () if isinstance(node, Literal) else store.quads_for_pattern(node, relation, None)
        return {same(quad.object) for quad in quads}

    @cache
    def before(node: Node) -> set[Node]:
        return {same(quad.subject) for quad in store.quads_for_pattern(None, relation, node)}

    reached: dict[Node, set[Node]] = defaultdict(set)
    if seed == rule.head:
        yield from (fact for fact in facts if not after(fact[0]).isdisjoint(before(fact[2])))
    elif seed == rule.atoms[0]:
        for start, _, middle in facts:
            reached[start] |= after(middle)
        yield from ((start, relation, end) for start, ends in reached.items() for end in ends)
    else:
        for middle, _, last in facts:
            reached[last] |= before(middle)
        yield from ((first, relation, end) for end, firsts in reached.items() for first in firsts)


def _query(store: Store, text: str, rows: Sequence[Sequence[Node]]) -> object:
    def seed(row: Literal, place: Literal) -> Node:
        return rows[int(row.value)][int(place.value)]

    return store.query(text, use_default_graph_as_union=True, custom_functions={SEED: seed})
