"""What a reload or an example changed: how many verdicts of each kind, and the values of each property and site."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ontocrawl.ontology.names import local_name
from ontocrawl.store.graph import Graph
from ontocrawl.wording import counted

_NOUNS = {
    "entry": ("entry", "entries"),
    "record": ("record", "records"),
    "match": ("concept match", "concept matches"),
    "member": ("member of a defined class", "members of defined classes"),
}


@dataclass(frozen=True)
class GraphDigest:
    """Hashes of a graph's verdicts: enough to count differences without keeping two graphs in memory."""

    by_kind: dict[str, set[int]] = field(default_factory=lambda: defaultdict(set))
    values: dict[tuple[str, str], dict[int, int]] = field(default_factory=lambda: defaultdict(dict))
    """By site and property, then by record."""


class ValueChanges(NamedTuple):
    """On how many records of a site a property gained, lost or changed its value."""

    site: str
    property: str
    gained: int
    lost: int
    changed: int


def verdicts(graph: Graph) -> GraphDigest:
    found = GraphDigest()
    for row in graph.solutions("crawl/verdicts"):
        if row["kind"].value == "value":
            records, record = found.values[row["site"].value, local_name(row["property"].value)], hash(row["thing"])
            records[record] = records.get(record, 0) ^ hash(row["value"])
        else:
            found.by_kind[row["kind"].value].add(hash((row["thing"], row["value"])))
    return found


@dataclass(frozen=True, repr=False)
class Changes:
    """The difference between a store's verdicts before and after."""

    before: GraphDigest
    after: GraphDigest

    def gained(self, kind: str) -> int:
        """`kind` is relevant, entry, record, value, match or member. A changed value is one gained and one lost."""
        if kind == "value":
            return sum(each.gained + each.changed for each in self.values)
        return len(self.after.by_kind[kind] - self.before.by_kind[kind])

    def lost(self, kind: str) -> int:
        return Changes(self.after, self.before).gained(kind)

    @cached_property
    def values(self) -> list[ValueChanges]:
        """For each site and property that differs. The greatest harm comes first."""
        rows = []
        for key in sorted({*self.before.values, *self.after.values}):
            old, new = self.before.values.get(key, {}), self.after.values.get(key, {})
            changed = sum(old[record] != new[record] for record in old.keys() & new.keys())
            rows.append(ValueChanges(*key, len(new.keys() - old.keys()), len(old.keys() - new.keys()), changed))
        return sorted((row for row in rows if any(row[2:])), key=lambda row: (-row.lost - row.changed, -row.gained))

    def __str__(self) -> str:
        return ", ".join(self._phrases()) or "no verdict changed"

    def __repr__(self) -> str:
        return f"<Changes: {self}>"

    def _phrases(self) -> Iterator[str]:
        for kind, (one, many) in _NOUNS.items():
            for sign, count in (("+", self.gained(kind)), ("-", self.lost(kind))):
                if count:
                    yield sign + counted(count, one, many)
        for verb in ("gained", "lost", "changed"):
            if count := sum(getattr(row, verb) for row in self.values):
                yield f"{counted(count, 'value')} {verb}"
        for state, count in (("now", self.gained("relevant")), ("no longer", self.lost("relevant"))):
            if count:
                yield f"{counted(count, 'page')} {state} relevant"
