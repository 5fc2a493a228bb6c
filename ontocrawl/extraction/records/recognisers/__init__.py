"""Recognisers propose candidates for values. They are generous and know nothing of each other: the scorer chooses."""

from collections.abc import Iterable
from operator import attrgetter

from ontocrawl.extraction.records.model import Candidate


def merged(candidates: Iterable[Candidate | None]) -> list[Candidate]:
    """The candidates in page order, with those that have the same values at the same place made one."""
    found: dict[object, Candidate] = {}
    for each in filter(None, candidates):
        source = each.box is None and (each if each.method == "markup" else each.method)
        if (first := found.setdefault((each.field, each.start, each.values, source), each)) is not each:
            if each.method == "label" and "by:label" not in first.features:
                first.label = each.label  # Without the rest of a line of several pairs.
            first.features |= each.features
            first.label, first.after = first.label or each.label, first.after or each.after
    return sorted(found.values(), key=attrgetter("start"))
