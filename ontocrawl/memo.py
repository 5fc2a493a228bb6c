"""Remember what a pure function gave, in bounded space."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

_Key = TypeVar("_Key")
_Value = TypeVar("_Value")

_ENTRY = 60
_STRING = 15
"""What an entry, and each string of a tuple, take besides their text, counted in characters."""


class Memo(dict[_Key, _Value]):
    """A bounded cache: `memo[key]` is `work(key)`.

    A hit runs no Python, so `map(memo.__getitem__, keys)` is one loop in C.
    `lru_cache` counts entries, which a page can make as long as it likes. This counts the characters of its keys, as
    `weigh` gives them, and starts afresh when they pass `room`. So a value must be no more than a few times its key.
    """

    __slots__ = ("_room", "_used", "_weigh", "_work")

    def __init__(self, work: Callable[[_Key], _Value], room: int, weigh: Callable[[Any], int] = len) -> None:
        self._work, self._room, self._weigh, self._used = work, room, weigh, 0

    def __missing__(self, key: _Key) -> _Value:
        value = self[key] = self._work(key)
        self._used += _ENTRY + self._weigh(key)
        if self._used > self._room:
            self.clear()
            self._used = 0
        return value


def characters(texts: Sequence[str]) -> int:
    """The weight of a key that is a tuple of strings."""
    return len("".join(texts)) + _STRING * len(texts)
