"""Walking a tree of concepts, an RDF list or any other graph, which may have cycles."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)


def distances(starts: Iterable[Node], steps: Callable[[Node], Iterable[Node]]) -> dict[Node, int]:
    """All that can be reached, nearest first, each with its number of steps from the nearest start."""
    found = dict.fromkeys(starts, 0)
    queue = list(found)
    for near in queue:
        for far in steps(near):
            if far not in found:
                found[far] = found[near] + 1
                queue.append(far)
    return found


def inverted(parents: Mapping[Node, Iterable[Node]]) -> dict[Node, list[Node]]:
    """The children of each node, given the parents of each. A node that is not among them has none."""
    children: dict[Node, list[Node]] = defaultdict(list)
    for child, above in parents.items():
        for parent in above:
            children[parent].append(child)
    return children
