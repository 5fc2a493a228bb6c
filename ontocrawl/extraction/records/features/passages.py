"""Features of long text and of lists: the shape of their lines, and how much of a stretch of the page they keep."""

import re
from collections.abc import Iterator

from ontocrawl.extraction.records.features import share, steps
from ontocrawl.extraction.records.model import Candidate
from ontocrawl.extraction.records.scan import Scan, is_passage
from ontocrawl.extraction.records.terms import PhraseRole

_NUMBERED = re.compile(r"\d+[.)] ")
_SENTENCE_ENDS = tuple(".!?。")


def passage_features(scan: Scan, candidate: Candidate, rivals: list[Candidate]) -> Iterator[str]:
    lines = [line for value in candidate.values for line in str(value).split("\n")]
    length = sum(map(len, lines))
    yield from steps("lines", len(lines), (2, 3, 5, 12, 30))
    yield from steps("length", length, (60, 200, 600, 1500, 4000))
    yield from steps("line-length", length / len(lines), (15, 30, 60, 120, 250))
    yield from share("sentences", sum(line.endswith(_SENTENCE_ENDS) for line in lines), len(lines))
    yield from share(
        "figures-first", sum(line[:1].isnumeric() and not _NUMBERED.match(line) for line in lines), len(lines)
    )
    yield from share("numbered", sum(bool(_NUMBERED.match(line)) for line in lines), len(lines), (50,))
    yield from share("scraps", sum(len(line) < 16 for line in lines), len(lines), (1, 15, 40))
    yield from share("repeated-lines", len(lines) - len(set(lines)), len(lines), (10, 40))
    inner = [scan.said(line) for line in lines if len(line) < 40]
    if any(is_passage(field) and field is not candidate.field for said in inner for field in said.labels):
        yield "holds-other-heading"
    yield from steps("holds-labels", sum(bool(said.labels) for said in inner), (1, 3))
    if not candidate.box:
        longest = max(len(each.text) for each in rivals)
        yield from share("of-longest", len(candidate.text), longest, (30, 70))
        return
    # Among the variants of one passage, the fuller is better as long as it adds no clutter.
    around = [each for each in rivals if each.box and each.start < candidate.end and candidate.start < each.end]
    yield from share("of-fullest", len(candidate.text), max(len(each.text) for each in around), (30, 60, 80, 95))
    yield from share("of-extent", length, scan.length(candidate.start, candidate.end), (50, 80, 97))
    yield from share("of-page", length, scan.lengths[-1], (10, 30))
    yield from steps("found-ways", sum(each.startswith("by:") for each in candidate.features), (2, 3, 4))
    for step, at in (("before", candidate.start - 1), ("after", candidate.end)):
        if 0 <= at < len(scan.texts):
            own, other = scan.layout.opener(at - (step == "after") + (step == "before")), scan.layout.parents[at]
            if len(scan.texts[at]) > 60:
                yield f"prose-{step}"
            if other.tag == "li" and own.tag in ("li", "ul", "ol"):
                yield f"item-{step}"
    for at in range(max(0, candidate.start - 3), candidate.start):
        if (
            (said := scan.mentions.get(at))
            and len(said.words) < 4
            and said.labels
            and candidate.field not in said.labels
        ):
            yield "under-other-heading" if any(map(is_passage, said.labels)) else "under-label"
        elif said and PhraseRole.KIND in said.roles:
            yield "under-kind"
