"""Features describe candidates and regions in terms that know no domain. `scorer.py` weighs them.

A feature is a short text such as "label:term" or "zone:aside". A quantity becomes one feature for each threshold that
it reaches, so that its weight can only change in steps.
"""

from bisect import bisect_right
from functools import cache


def steps(name: str, quantity: float, thresholds: tuple[int, ...]) -> tuple[str, ...]:
    return _ladder(name, thresholds)[bisect_right(thresholds, quantity)]


def share(name: str, part: float, whole: float, percentages: tuple[int, ...] = (20, 50, 80)) -> tuple[str, ...]:
    return _ladder(name, percentages)[bisect_right(percentages, 100 * part / whole if whole else 0)]


@cache
def _ladder(name: str, thresholds: tuple[int, ...]) -> list[tuple[str, ...]]:
    """The features of a quantity that reaches none of the thresholds, one, two, and so on."""
    features = tuple(f"{name}:{threshold}up" for threshold in thresholds)
    return [features[:reached] for reached in range(len(features) + 1)]
