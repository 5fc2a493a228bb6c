"""What each shape of URL has lately been worth."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from math import log

_MEMORY = 0.85
"""What a page's reward still counts for after one more page of its shape. Filters pay at first, and then run dry."""
_CAUTION = 10
_FLOOR = 0.1
"""A shape that never paid still may."""
_SIGN = re.compile(r"[/:?&]")


@dataclass(slots=True)
class Yields:
    """A fading mean of rewards for each shape, and for each part of a shape.

    An untried shape is judged by its parts, so `?action=info` sinks with `?action=edit` and `?action=history`.
    """

    _sums: dict[str, tuple[float, float]] = field(default_factory=dict)
    """Pages and reward."""
    _first_tries: int = 0
    _first_rewards: float = 0.0

    @property
    def untried(self) -> float:
        """The reward to expect of a shape of which nothing is known: what first tries have given so far."""
        return (self._first_rewards + _CAUTION / 2) / (self._first_tries + _CAUTION)

    def add(self, shape: str, reward: float, *, is_new_page: bool = True) -> None:
        if shape not in self._sums:
            self._first_tries += 1
            self._first_rewards += reward
        fading = _MEMORY if is_new_page else 1.0
        for key in (shape, *_parts(shape)):
            pages, gained = self._sums.get(key, (0.0, 0.0))
            pages = fading * pages + is_new_page
            self._sums[key] = pages, min(pages, fading * gained + reward)

    def expected(self, shape: str) -> float:
        """The reward to expect of the shape's next page."""
        parts, untried = _parts(shape), self.untried
        return self._mean(shape, sum([self._mean(part, untried) for part in parts]) / len(parts) if parts else untried)

    def lift(self, shape: str) -> float:
        """The logarithm of how many times better than an untried shape it is."""
        return log((self.expected(shape) + _FLOOR) / (self.untried + _FLOOR))

    def _mean(self, key: str, prior: float) -> float:
        pages, gained = self._sums.get(key, (0.0, 0.0))
        return (gained + prior) / (pages + 1)


@lru_cache(10_000)
def _parts(shape: str) -> tuple[str, ...]:
    """The fixed words of a shape, and its parameters with and without their values, each after the site's name."""
    site, _, rest = shape.partition("/")
    words = [word for word in _SIGN.split(rest) if word.strip("*#")]
    names = [word.partition("=")[0] + "=" for word in words if "=" in word]
    return tuple(f"{site} {part}" for part in dict.fromkeys(words + names) if not part.endswith(("=*", "=#")))
