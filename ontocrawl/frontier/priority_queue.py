"""A priority queue whose priorities can change."""

import heapq
from collections.abc import Iterator
from typing import Generic, TypeVar

Key = TypeVar("Key")


class PriorityQueue(Generic[Key]):
    """Keys by falling priority. Among equals, the first to come is first, however often priorities change."""

    __slots__ = ("_arrivals", "_entries", "_heap")

    def __init__(self) -> None:
        self._entries: dict[Key, tuple[float, int, Key]] = {}
        self._heap: list[tuple[float, int, Key]] = []
        self._arrivals = 0

    def __len__(self) -> int:
        return len(self._entries)

    def __contains__(self, key: Key) -> bool:
        return key in self._entries

    def __iter__(self) -> Iterator[tuple[Key, float]]:
        """Each key with its priority, in order of arrival."""
        return ((key, -cost) for cost, _, key in self._entries.values())

    def put(self, key: Key, priority: float) -> None:
        old = self._entries.get(key)
        if old and old[0] == -priority:
            return
        self._arrivals += 1
        entry = self._entries[key] = (-priority, old[1] if old else self._arrivals, key)
        heapq.heappush(self._heap, entry)
        # A replaced entry stays in the heap until it comes to the top, or until there are too many of them.
        if len(self._heap) > 1.25 * len(self._entries) + 32:
            self._heap = list(self._entries.values())
            heapq.heapify(self._heap)

    def discard(self, key: Key) -> None:
        self._entries.pop(key, None)

    def best(self) -> tuple[Key, float] | None:
        while self._heap:
            cost, _, key = entry = self._heap[0]
            if self._entries.get(key) is entry:
                return key, -cost
            heapq.heappop(self._heap)
        return None
