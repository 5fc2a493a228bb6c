"""What a reload changed, in the words of a summary."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from ontocrawl.store.graph import Graph

Verdicts = dict[str, set[int]]
"""Hashes of what holds, by kind: enough to count differences without keeping two graphs in memory."""

_NOUNS = {
    "entry": ("entry", "entries"),
    "record": ("record", "records"),
    "value": ("record value", "record values"),
    "match": ("concept match", "concept matches"),
    "member": ("member of a defined class", "members of defined classes"),
}


def verdicts(graph: Graph) -> Verdicts:
    found: Verdicts = defaultdict(set)
    for row in graph.solutions("crawl/verdicts"):
        found[row["kind"].value].add(hash((row["thing"], row["property"], row["value"])))
    return found


@dataclass(frozen=True)
class Changes:
    before: Verdicts
    after: Verdicts

    def gained(self, kind: str) -> int:
        """`kind` is relevant, entry, record, value, match or member."""
        return len(self.after.get(kind, set()) - self.before.get(kind, set()))

    def lost(self, kind: str) -> int:
        return len(self.before.get(kind, set()) - self.after.get(kind, set()))

    def __str__(self) -> str:
        return ", ".join(self._phrases()) or "no verdict changed"

    def _phrases(self) -> Iterator[str]:
        for kind, (one, many) in _NOUNS.items():
            for sign, count in (("+", self.gained(kind)), ("-", self.lost(kind))):
                if count:
                    yield f"{sign}{count:,} {many if count > 1 else one}"
        for state, count in (("now", self.gained("relevant")), ("no longer", self.lost("relevant"))):
            if count:
                yield f"{count:,} {'pages' if count > 1 else 'page'} {state} relevant"
