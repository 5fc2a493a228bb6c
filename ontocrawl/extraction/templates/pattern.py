"""Recognising on other pages the part of a template that was pointed out on one.

A pattern is the weighted features of that part. A span matches if it has most of them and, above all, those that told
the part from its lookalikes on the first page. So where a row is missing, the next row does not stand in for it.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple

from ontocrawl.extraction.dom import BLOCKS, Box
from ontocrawl.extraction.templates.outline import Outline, Span, marker

Range = tuple[int, int]

SECTION = "section"

_LEAST_SCORE = 0.6
_RIVAL_SCORE = 0.45
"""What falls short on the first page may gain a feature or two on another."""
_KIND_WEIGHTS = {
    "is": 1.0, "in": 0.6, "after": 1.5, "has": 1.5, "row": 1.0, "column": 1.0, "before": 0.8, "near": 0.3, "under": 0.4,
}  # fmt: skip
"""Each is multiplied by how rare the feature is on the page."""
_FIXED_WEIGHTS = {"block": 2.0, "blocks": 1.5, "path": 1.5, "opens": 1.0, "closes": 1.0, "cell": 1.0, SECTION: 6.0}
_TEXT_KINDS = frozenset({"after", "before", "near", "under", "row", "column"})
_MOST_FEATURES = 24
_FEW_NODES = 40
_MOST_NEEDS = 12


class HeadedSection(NamedTuple):
    """The stretch of a page from a fixed text, such as the heading "Method", to the next fixed text."""

    opening: str
    block: str
    """The tag of the block that holds the opening text, where h stands for any heading."""
    reach: int
    """How many blocks further out the whole stretch is held."""
    closings: Sequence[str]

    def ranges(self, outline: Outline) -> Iterator[Range]:
        closings = [at for text in self.closings for at in outline.nodes_by_key.get(text, ())]
        for at in outline.nodes_by_key.get(self.opening, ()):
            holders, block = blocks_around(outline, at)
            if block == self.block:
                yield at + 1, min([holders[: self.reach + 1][-1].end, *(end for end in closings if end > at)])


def blocks_around(outline: Outline, at: int) -> tuple[list[Box], str]:
    """The blocks that hold a text node and, beyond the first, more than it; and the kind of the first."""
    blocks = [box for box in outline.layout.parents[at].outwards() if box.tag in BLOCKS or not box.parent]
    wider = {(box.start, box.end): box for box in blocks}
    return list(wider.values()), blocks[0].tag.rstrip("123456")


class Match(NamedTuple):
    """A span, and the share of a pattern that it fits."""

    score: float
    span: Span


@dataclass(frozen=True)
class Pattern:
    """The weighted features by which a part of a template is recognised."""

    weights: dict[str, float]
    needs: Sequence[Sequence[str]] = ()
    """For each kind of lookalike, the features that it lacked. A match must have half of each, by weight."""
    shuns: Sequence[str] = ()
    """Features of the lookalikes that lacked nothing."""
    attribute: str = ""
    section: HeadedSection | None = None

    def matches(self, outline: Outline, within: Range | None = None) -> list[Match]:
        """In the order of the page."""
        return [
            Match(round(self._weight(shared) / self._weight(self.weights), 3), span)
            for span, shared in self._near_matches(outline, within, _LEAST_SCORE)
            if outline.features(span).isdisjoint(self.shuns)
            and all(2 * self._weight(shared.intersection(need)) >= self._weight(need) for need in self.needs)
        ]

    def _weight(self, features: Iterable[str]) -> float:
        return math.fsum(map(self.weights.__getitem__, features))

    def _near_matches(self, outline: Outline, within: Range | None, share: float) -> Iterator[tuple[Span, set[str]]]:
        """The spans that have enough of the features, with those that they have."""
        least = share * self._weight(self.weights)
        markers = {name: marker(name.removeprefix("has ")) for name in self.weights if name.startswith("has ")}
        sections = list(self.section.ranges(outline)) if self.section else []
        for span in self._spans(outline, sections, within or (0, len(outline.keys) + 1), share):
            shared = self.weights.keys() & outline.features(span)
            shared.update(name for name, fixed in markers.items() if fixed.search(outline.text_of(span)))
            if any(start <= span.start and span.end <= end for start, end in sections):
                shared.add(SECTION)
            if self._weight(shared) > least:
                yield span, shared

    def _spans(self, outline: Outline, sections: list[Range], within: Range, share: float) -> Iterable[Span]:
        """All that could have this share of the weight. The rest of the page is never described."""
        first, last = within
        if self.attribute:
            return (span for span in outline.attribute_spans(self.attribute) if first <= span.start <= span.end <= last)
        missable = (1 - share) * self._weight(self.weights)
        starts: set[int] = set()
        for name in sorted(self.weights, key=self.weights.__getitem__, reverse=True):
            if missable < 0 or last - first < _FEW_NODES:
                break
            nodes = (
                chain.from_iterable(range(*each) for each in sections) if name == SECTION else outline.nodes_with(name)
            )
            if nodes is not None:
                starts.update(nodes)
                missable -= self.weights[name]
        everywhere = range(first, min(last, len(outline.keys)))
        inside = everywhere if missable >= 0 else sorted(at for at in starts if at in everywhere)
        return (span for at in inside for span in outline.spans_from(at) if span.end <= last)


def learn_pattern(
    outline: Outline,
    members: Sequence[Span],
    is_stable: Callable[[str], bool],
    *,
    is_rival: Callable[[Span], bool],
    markers: Sequence[str] = (),
    section: HeadedSection | None = None,
    within: Range | None = None,
) -> Pattern:
    """The pattern that all the members match and, as far as can be, no rival does."""
    owns = [outline.features(span) for span in members]
    common = [*frozenset.intersection(*owns), *(f"has {text}" for text in markers), *[SECTION] * bool(section)]
    weights = {name: _weight(outline, name, members) for name in sorted(common) if is_stable(name)}
    # A value that carries its own label owes less to its neighbours.
    weights |= {name: 0.4 * weights[name] for name in weights if markers and name.startswith(("after ", "before "))}
    heaviest = sorted(weights, key=weights.__getitem__, reverse=True)[:_MOST_FEATURES]
    pattern = Pattern({name: round(weights[name], 2) for name in heaviest}, (), (), members[0].attribute, section)

    incidental = ("near ", "before " if is_led(outline, members[0]) else "after ")
    seen = frozenset.union(*owns)
    lacks: set[frozenset[str]] = set()
    shuns: set[str] = set()
    for span, shared in pattern._near_matches(outline, within, _RIVAL_SCORE):
        if not is_rival(span):
            continue
        if lacking := frozenset(pattern.weights.keys() - shared):
            # What follows a value is the first thing that its neighbour takes over when it is missing.
            lacks.add(frozenset(name for name in lacking if not name.startswith(incidental)) or lacking)
        elif marks := [name for name in outline.path(span.box) - seen if is_stable(name)]:
            shuns.add(max(sorted(marks), key=lambda name: len(outline.boxes_by_token.get(name[3:], ()))))
    needs: list[frozenset[str]] = []
    for lacking in sorted(lacks, key=lambda names: (pattern._weight(names), sorted(names))):
        if not any(need <= lacking for need in needs):
            needs.append(lacking)
    return replace(pattern, needs=[sorted(need) for need in needs[:_MOST_NEEDS]], shuns=sorted(shuns))


def _weight(outline: Outline, feature: str, members: Sequence[Span]) -> float:
    kind, _, name = feature.partition(" ")
    if kind in _FIXED_WEIGHTS:
        return _FIXED_WEIGHTS[kind]
    span, weight = members[0], _KIND_WEIGHTS[kind]
    if kind in _TEXT_KINDS:
        count = len(outline.nodes_by_key[name]) if name else len(outline.keys)
        if kind in ("after", "before"):
            weight *= 1.0 if is_led(outline, span) == (kind == "after") else 0.4
    elif kind == "has":
        count = len(marker(name).findall(outline.text))
    else:
        boxes = outline.boxes_by_token.get(name, ())
        count = len(boxes) if kind == "is" else sum(box.end - box.start for box in boxes)
        # An element with a dozen utility classes is not a dozen times as telling.
        holder = next(box for box in span.box.outwards() if name in outline.tokens(box))
        weight *= 0.4 if name.startswith("<") else max(1, len(outline.tokens(holder)) - 1) ** -0.5
    return weight * math.log(1.1 + max(20, len(outline.keys)) / max(1, count / len(members)))


def is_led(outline: Outline, span: Span) -> bool:
    """True unless the text after a span is nearer to it than the text before, as "kcal" is to its number."""
    previous, following = outline.before(span.start), outline.onwards(span.end)
    if previous is None or following is None:
        return following is None
    if outline.layout.texts[previous].endswith(":"):
        return True
    led, trailed = outline.around(previous, max(span.end, previous + 1)), outline.around(span.start, following + 1)
    return led.end - led.start <= trailed.end - trailed.start
