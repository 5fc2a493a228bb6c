"""Rules, and the SPARQL that each one turns into."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import product
from math import prod
from typing import NamedTuple

from pyoxigraph import NamedNode, Variable

from ontocrawl.store.reasoning.terms import SEED, Key, Node, Slot, key_of

MAX_ALTERNATIVES = 2000


class OutsideRules(Exception):
    """Part of an axiom cannot be said as a rule. The message says why."""


@dataclass(frozen=True, order=True)
class Unsupported:
    """An axiom that the rules do not cover in full."""

    axiom: str
    reason: str

    def __str__(self) -> str:
        return f"{self.axiom}: {self.reason}"


class Atom(NamedTuple):
    """A triple pattern."""

    subject: Slot
    predicate: NamedNode
    value: Slot

    @property
    def key(self) -> Key:
        return key_of(self.predicate, self.value)

    @property
    def variables(self) -> set[Variable]:
        return {slot for slot in (self.subject, self.value) if isinstance(slot, Variable)}

    def replace(self, values: Mapping[Slot, Slot]) -> "Atom":
        return Atom(values.get(self.subject, self.subject), self.predicate, values.get(self.value, self.value))

    def __str__(self) -> str:
        return f"{self.subject} {self.predicate} {self.value}"


class Condition(NamedTuple):
    """A SPARQL expression, in pieces so that its variables can be found and replaced."""

    pieces: tuple[str | Slot, ...]

    @property
    def variables(self) -> set[Variable]:
        return {piece for piece in self.pieces if isinstance(piece, Variable)}

    def replace(self, values: Mapping[Slot, Slot]) -> "Condition":
        return Condition(tuple(piece if isinstance(piece, str) else values.get(piece, piece) for piece in self.pieces))

    def __str__(self) -> str:
        return "".join(map(str, self.pieces))


def condition(*pieces: str | Slot | Condition) -> Condition:
    return Condition(tuple(part for piece in pieces for part in _pieces(piece)))


def _pieces(piece: str | Slot | Condition) -> tuple[str | Slot, ...]:
    return piece.pieces if isinstance(piece, Condition) else (piece,)


def joined(operator: str, conditions: Iterable[Condition]) -> Condition:
    """`operator` is && or ||."""
    pieces = [piece for part in conditions for piece in (f" {operator} ", "(", part, ")")]
    return condition("(", *pieces[1:], ")") if pieces else condition("true" if operator == "&&" else "false")


class SecondValue(NamedTuple):
    """A prefilter: the rule cannot fire unless the subject has two values of the property."""

    subject: Slot
    predicate: NamedNode


class OtherDatatype(NamedTuple):
    """A prefilter: the rule cannot fire if the value has one of the datatypes."""

    value: Slot
    datatypes: tuple[NamedNode, ...]


Prefilter = SecondValue | OtherDatatype
"""Most rules are checks that nearly all facts pass. A prefilter tells cheaply which facts need no query."""


@dataclass(frozen=True)
class Body:
    """The premises of a rule, which must all hold."""

    atoms: tuple[Atom, ...] = ()
    conditions: tuple[Condition, ...] = ()
    fixed: tuple[tuple[Slot, Node], ...] = ()
    """Slots that must be a certain individual."""
    prefilters: tuple[Prefilter, ...] = ()

    def __and__(self, other: "Body") -> "Body":
        atoms, conditions = self.atoms + other.atoms, self.conditions + other.conditions
        return Body(atoms, conditions, self.fixed + other.fixed, self.prefilters + other.prefilters)


def premises(*parts: Atom | Condition) -> Body:
    atoms = tuple(part for part in parts if isinstance(part, Atom))
    return Body(atoms, tuple(part for part in parts if isinstance(part, Condition)))


def all_of(*choices: list[Body]) -> list[Body]:
    """Each way to take one body from every list of alternatives."""
    if prod(map(len, choices)) > MAX_ALTERNATIVES:
        raise OutsideRules(f"its unions multiply to more than {MAX_ALTERNATIVES} cases; name some of its parts")
    return [reduce(Body.__and__, bodies, Body()) for bodies in product(*choices)]


@dataclass(frozen=True)
class Rule:
    """A rule: if every atom and condition holds, so does the head."""

    head: Atom
    atoms: tuple[Atom, ...]
    conditions: tuple[Condition, ...]
    triggers: tuple[Atom, ...]
    """The atoms at which a new fact can start the rule. The others mirror them."""
    prefilters: tuple[Prefilter, ...]

    @cached_property
    def is_transitivity(self) -> bool:
        """Whether the rule says only: if x p y and y p z, then x p z."""
        if len(self.atoms) != 2 or self.conditions:
            return False
        (start, relation, middle), end = self.atoms[0], self.atoms[1].value
        fits = (self.atoms[1], self.head) == ((middle, relation, end), (start, relation, end))
        return fits and len(self.atoms[0].variables | self.head.variables) == 3

    def sparql(self, seed: Atom, rows: int, *, backward: bool = False) -> str:
        """The rule, limited to `rows` facts that stand in for `seed`: one of its triggers or, backward, its head.

        The function oc:seed hands over their terms. Oxigraph has no statistics to order joins by, so LATERAL fixes
        the order: outward from the seed, each atom looked up by a term that is known already.
        """
        lines = [seed_rows(rows)]
        known: set[Variable] = set()
        for place, slot in ((0, seed.subject), (2, seed.value)):
            if isinstance(slot, Variable) and slot not in known:
                lines.append(f"BIND({SEED}(?row, {place}) AS {slot})")
                known.add(slot)
        rest = [atom for atom in self.atoms if backward or atom != seed]
        lines += [f"LATERAL {{ {atom} }}" for atom in _outward(rest, known)]
        lines += [f"FILTER({test})" for test in self.conditions]
        return f"CONSTRUCT {{ {self.head} }} WHERE {{\n  " + "\n  ".join(lines) + "\n}"


def seed_rows(count: int) -> str:
    return f"VALUES ?row {{ {' '.join(map(str, range(count)))} }}"


def _outward(atoms: list[Atom], known: set[Variable]) -> Iterator[Atom]:
    def fan_out(atom: Atom) -> tuple[bool, int, bool]:
        unknown = atom.variables - known
        # Few values hang on a subject, while any number of subjects can share a value.
        return bool(unknown) and unknown == atom.variables, len(unknown), atom.subject in unknown

    while atoms:
        atom = min(atoms, key=fan_out)
        atoms.remove(atom)
        known = known | atom.variables
        yield atom


def implies(body: Body, head: Atom, *, triggers: int | None = None) -> list[Rule]:
    """Make a rule, or none if it could never add a fact. Only the first `triggers` atoms can start it."""
    values: dict[Slot, Slot] = {}
    for slot, individual in body.fixed:
        if (values.setdefault(slot, individual) if isinstance(slot, Variable) else slot) != individual:
            return []
    atoms = [atom.replace(values) for atom in body.atoms]
    conditions = tuple(test.replace(values) for test in body.conditions)
    head = head.replace(values)
    if head in atoms:
        return []
    if not head.variables <= {variable for atom in atoms for variable in atom.variables}:
        raise OutsideRules("it would hold of everything in the graph")
    return [
        Rule(head, tuple(dict.fromkeys(atoms)), conditions, tuple(dict.fromkeys(atoms[:triggers])), body.prefilters)
    ]
