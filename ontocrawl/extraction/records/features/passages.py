"""Features of long text and of lists: the shape of their lines, and how much of a stretch of the page they keep."""

import re
from collections.abc import Iterator

from ontocrawl.extraction.dom import LINE
from ontocrawl.extraction.records.features import share, steps
from ontocrawl.extraction.records.model import Candidate
from ontocrawl.extraction.records.scan import Scan

_FIGURE_FIRST = re.compile(r"^(?!\d+[.)] )[\d¼-¾⅐-⅞]", re.MULTILINE)
"""A quantity, and not the number of a step."""
_SENTENCE_END = re.compile("[.!?。]$", re.MULTILINE)


def passage_features(scan: Scan, candidate: Candidate, rivals: list[Candidate]) -> Iterator[str]:
    text = "\n".join(map(str, candidate.values))
    lines = text.split("\n")
    yield from steps("lines", len(lines), (2, 3, 5, 12, 30))
    yield from steps("length", len(text), (60, 200, 600, 1500, 4000))
    yield from steps("line-length", len(text) / len(lines), (15, 30, 60, 120, 250))
    yield from share("sentences", len(_SENTENCE_END.findall(text)), len(lines))
    yield from share("figures-first", len(_FIGURE_FIRST.findall(text)), len(lines))
    yield from share("scraps", sum(len(line) < 16 for line in lines), len(lines), (1, 15, 40))
    if not candidate.box:
        return
    is_in_line = scan.layout.gaps[candidate.start] < LINE or candidate.label in scan.texts[candidate.start]
    is_cell = "label-form:cell" in candidate.features and candidate.box.end == candidate.end
    if candidate.method == "label" and "label:plain" in candidate.features and (is_in_line or is_cell):
        yield "beside-label"
    if candidate.method == "run" and scan.locale.language == "en":
        yield "unnamed-in-english"  # There, the ontology's words would have been found.
    # Among the variants of one passage, the fuller is better as long as it adds no clutter.
    around = (len(each.text) for each in rivals if each.start < candidate.end and candidate.start < each.end)
    yield from share("of-fullest", len(text), max(around), (30, 60, 80, 95))
    yield from share("of-page", len(text), scan.lengths[-1], (10, 30))
    yield from steps("found-ways", sum(each.startswith("by:") for each in candidate.features), (2, 3, 4))
