"""Features describe candidates and regions in terms that know no domain. `scorer.py` weighs them.

A feature is a short text such as "label:term" or "zone:aside". A quantity becomes one feature for each threshold that
it reaches, so that its weight can only change in steps.
"""

from collections.abc import Iterable


def steps(name: str, quantity: float, thresholds: Iterable[int]) -> list[str]:
    return [f"{name}:{threshold}up" for threshold in thresholds if quantity >= threshold]


def share(name: str, part: float, whole: float, percentages: Iterable[int] = (20, 50, 80)) -> list[str]:
    return steps(name, 100 * part / whole if whole else 0, percentages)
