"""Finding a known value on a page, in whatever form the page writes it."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ontocrawl.extraction.dom import BLOCKS, LINE, Box
from ontocrawl.extraction.templates.comparison import SPELLINGS, overlap, same
from ontocrawl.extraction.templates.locator import respelled
from ontocrawl.extraction.templates.outline import SOURCE, Outline, Span
from ontocrawl.extraction.values import PageLocale, Value, ValueReader
from ontocrawl.text.tokens import UNSPACED, words

_ATTRIBUTES = ("src", "data-src", "href", "title", "alt", "datetime", "content", "value", "aria-label", SOURCE)
_LONGEST_TYPED = 400
_LEAST_OVERLAP = 0.6
_LETTER = f"[^\\W\\d_{UNSPACED}]"
_INSIDE_WORD = re.compile(rf"(?<={_LETTER}){_LETTER}|(?<=\d)[.,]?\d|(?<=\d[.,])\d")
"""Matches between two letters, and inside a number. A number may touch its unit."""


class Occurrence(NamedTuple):
    """A span, and the range of the value in its text."""

    span: Span
    first: int
    last: int
    locale: tuple[str, str] | None = None


def find_value(outline: Outline, value: Value, typed: str, reader: ValueReader) -> list[Occurrence]:
    """Each place that shows one value. `typed` is how the user wrote it."""
    for spelling in (None, *SPELLINGS) if reader.finds else (None,):
        tried = respelled(outline.locale, spelling)
        if found := list(dict.fromkeys(_in_text(outline, value, "" if spelling else typed, reader, tried))):
            return [each._replace(locale=_date_order(outline, each, value) or spelling) for each in found]
    return []


def _date_order(outline: Outline, occurrence: Occurrence, value: Value) -> tuple[str, str] | None:
    """One date in figures shows the order in which the site writes the others, such as 12/6/2010."""
    shown = re.fullmatch(
        r"(\d\d?)[-/](\d\d?)[-/]\d{2,4}", outline.text_of(occurrence.span)[occurrence.first : occurrence.last]
    )
    date = re.match(r"\d{4}-(\d\d)-\d\d", str(value))
    if not (shown and date) or int(shown[1]) == int(shown[2]):
        return None
    return SPELLINGS[0] if int(shown[1]) == int(date[1]) else SPELLINGS[1]


def _in_text(
    outline: Outline, value: Value, typed: str, reader: ValueReader, locale: PageLocale
) -> Iterator[Occurrence]:
    ranges = list(_literal(outline.text, typed, set(outline.offsets)))
    if reader.finds:
        # A price or a duration is often split over the few lines of a small element.
        small = ((box.start, box.end) for box in outline.layout.boxes if box.end - box.start <= 8)
        for start, end in dict.fromkeys((*((line.start, line.end) for line in outline.lines), *small)):
            offset, text = outline.offsets[start], outline.text[outline.offsets[start] : outline.offsets[end]]
            if len(text) >= _LONGEST_TYPED:
                continue
            for found in reader.find(text.replace("\n", " "), locale):
                if same(found.values, [value]):
                    ranges.insert(0, (offset + found.start, offset + found.end))
    seen: set[int] = set()
    for first, last in sorted(ranges, key=lambda each: (each[0], -each[1])):
        if seen.isdisjoint(range(first, last)):
            seen.update(range(first, last))
            yield occurrence_at(outline, first, last)


def occurrence_at(outline: Outline, first: int, last: int) -> Occurrence:
    span = outline.span_at(first, last)
    offset = outline.offset_of(span)
    return Occurrence(span, max(0, first - offset), last - offset)


def find_in_attributes(outline: Outline, value: Value, typed: str, reader: ValueReader) -> Iterator[Occurrence]:
    for attribute in _ATTRIBUTES:
        for span in outline.attribute_spans(attribute):
            text = outline.text_of(span)
            found = reader.parse(text, outline.locale) if attribute != SOURCE and len(text) < _LONGEST_TYPED else None
            if found and same(found.values, [value]):
                yield Occurrence(span, 0, len(text))
            elif attribute not in ("src", "data-src", "href"):
                yield from (Occurrence(span, *each) for each in _literal(text, typed))


def _literal(text: str, typed: str, edges: Container[int] = ()) -> Iterator[tuple[int, int]]:
    """Where the text has the same words, whatever stands between them. A word also ends at the `edges` of a node."""
    parts = re.findall(r"[^\W_]+", typed)
    if not parts:
        return
    lead, trail = typed[: typed.index(parts[0])], typed[typed.rindex(parts[-1]) + len(parts[-1]) :]
    for found in re.finditer(r"[\W_]{0,5}".join(map(re.escape, parts)), text, re.IGNORECASE):
        if all(at in edges or not _INSIDE_WORD.match(text, at) for at in found.span()):
            first = found.start() - len(lead) * text.endswith(lead, 0, found.start())
            yield first, found.end() + len(trail) * text.startswith(trail, found.end())


def find_members(outline: Outline, items: Sequence[str]) -> list[list[Span]]:
    """Each run of like spans that shows most of a list, item by item. The fullest comes first."""
    wanted = [Counter(words(item)) for item in items]
    by_word = defaultdict(set)
    for number, item in enumerate(wanted):
        for word in item:
            by_word[word].add(number)
    node_words = [words(text) for text in outline.layout.texts]
    longest = 2 * max(item.total() for item in wanted) + 4
    groups: dict[object, dict[Span, tuple[int, float]]] = defaultdict(dict)
    for span in (span for at in range(len(node_words)) for span in outline.spans_from(at)):
        if span.end - span.start <= longest and 0 < len(own := words(outline.text_of(span))) <= longest:
            counts = Counter(own)
            numbers = set().union(*(by_word.get(word, ()) for word in counts))
            shares = ((2 * (counts & wanted[n]).total() / (len(own) + wanted[n].total()), n) for n in numbers)
            share, number = max(shares, default=(0, 0))
            if share >= _LEAST_OVERLAP / 2:
                groups[kind_of(outline, span)][span] = number, share

    def coverage(group: dict[Span, tuple[int, float]]) -> float:
        return sum(dict(sorted(group.values())).values()) / len(items)

    runs = [_best_run(outline, group) for group in groups.values() if coverage(group) >= _LEAST_OVERLAP / 2]
    return sorted(filter(None, runs), key=lambda run: -overlap(items, [outline.text_of(span) for span in run]))


def kind_of(outline: Outline, span: Span) -> tuple[object, ...]:
    """What the members of one list have in common: the blocks around them and, inside a line, their tag."""
    own = outline.own_boxes(span)
    holders = (own[-1] if own else span.box).outwards()
    is_line = outline.layout.gaps[span.start] == outline.layout.gaps[span.end] == LINE
    return is_line, bool(own) and not is_line and own[-1].tag, *(box.tag for box in holders if box.tag in BLOCKS)


def _best_run(outline: Outline, group: dict[Span, tuple[int, float]]) -> list[Span]:
    """The spans between the first and the last good likeness, in the element that has most. A list may be repeated."""
    best = dict(sorted(group.values()))
    good = [span for span, (number, share) in group.items() if share >= max(_LEAST_OVERLAP, 0.9 * best[number])]
    if not good:
        return []
    needed, runs = len({group[span][0] for span in good}), []
    for first in range(len(good)):
        numbers = set()
        for span in good[first:]:
            numbers.add(group[span][0])
            if len(numbers) == needed:
                runs.append((good[first].start, span.end))
                break
    start, end = min(runs, key=lambda run: run[1] - run[0])
    holder = outline.layout.holder(start, end)
    return [
        span
        for span in group
        if start <= span.start < end or (holder.start <= span.start < holder.end and span in good)
    ]


def find_passage(outline: Outline, text: str) -> list[Span]:
    """The lines that make up a long text, in the smallest element that has nearly all of what the page shows of it."""
    wanted = set(pairwise(words(text)))
    whole_lines = set(filter(None, map(words, text.split("\n"))))
    parts: dict[Span, set[tuple[str, str]]] = {}
    for line in outline.lines:
        own = words(outline.text_of(line))
        known = [pair for pair in pairwise(own) if pair in wanted]
        if own in whole_lines or len(known) >= max(2, _LEAST_OVERLAP * (len(own) - 1)):
            parts[line] = set(known)
    shown: dict[Box, set[tuple[str, str]]] = defaultdict(set)
    for line, pairs in parts.items():
        for box in line.box.outwards():
            shown[box] |= pairs
    if not shown:
        return []
    enough = 0.93 * len(shown[outline.layout.root])
    holder = min((box for box in shown if len(shown[box]) >= enough), key=lambda box: box.end - box.start)
    covered: set[tuple[str, str]] = set()
    members = []
    # A line that only repeats a few words of a longer one, as a caption or a quotation does, is not a part.
    for line in sorted(parts, key=lambda line: -len(parts[line])):
        if holder.start <= line.start < holder.end and 2 * len(parts[line] - covered) >= len(parts[line]):
            covered |= parts[line]
            members.append(line)
    return sorted(members, key=lambda line: line.start)
