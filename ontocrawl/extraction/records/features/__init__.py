"""Features describe candidates and regions in terms that know no domain. `scorer.py` weighs them.

A feature is a short text such as "label:term" or "zone:aside". A quantity becomes one feature for each threshold that
it reaches, so that its weight can only change in steps.
"""

from bisect import bisect_right
from functools import cache


def steps(name: str, quantity: float, thresholds: tuple[int, ...]) -> tuple[str, ...]:
    return () if quantity < thresholds[0] else _steps(name, thresholds[: bisect_right(thresholds, quantity)])


def share(name: str, part: float, whole: float, percentages: tuple[int, ...] = (20, 50, 80)) -> tuple[str, ...]:
    return steps(name, 100 * part / whole if whole else 0, percentages)


@cache
def _steps(name: str, reached: tuple[int, ...]) -> tuple[str, ...]:
    return tuple(f"{name}:{threshold}up" for threshold in reached)
