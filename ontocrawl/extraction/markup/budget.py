"""A limit on how much markup is read, in proportion to the size of its page."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from math import inf

_ALLOWANCE = 1_000_000
_TIMES_OVER = 10
_FOR_EACH_VALUE = 10


class _Exhausted(Exception):
    """The budget is spent."""


class Budget:
    """Counts the characters read. Nodes that refer to one another can repeat a small page's values without end."""

    def __init__(self, size: int) -> None:
        self._whole = _ALLOWANCE + _TIMES_OVER * size
        self._left = inf

    def spend(self, characters: int) -> None:
        self._left -= _FOR_EACH_VALUE + characters
        if self._left < 0:
            raise _Exhausted

    @contextmanager
    def limit(self) -> Iterator[None]:
        """Leave the block once it has read the page ten times over. Such markup counts as none."""
        self._left = self._whole
        try:
            with suppress(_Exhausted):
                yield
        finally:
            self._left = inf
