"""Pacing for chores whose cost grows with the crawl."""

from time import monotonic
from typing import NamedTuple


class BackOff(NamedTuple):
    """The pause after a chore. It rests `factor` times as long as it took, which bounds its share of a long crawl."""

    least: float
    factor: float

    def end(self, started: float) -> float:
        """When a chore that began at this monotonic time, and has just finished, is due again."""
        return monotonic() + max(self.least, self.factor * (monotonic() - started))
