"""Wrapper induction: from one value on one page to the locators that find its like on the site's other pages.

Each place that shows the value gives a locator. The site's other pages, though nobody has labelled them, say which
texts and classes belong to the template, and which of the locators finds a value on each page, and a different one.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import islice

from ontocrawl.extraction.dom import HEADINGS
from ontocrawl.extraction.records.model import Candidate
from ontocrawl.extraction.records.scorer import probability
from ontocrawl.extraction.templates.comparison import TEXTUAL, as_text, is_long, likeness
from ontocrawl.extraction.templates.locator import Locator, best_matches
from ontocrawl.extraction.templates.merits import confirms, merit_on_page, merit_on_peers, names
from ontocrawl.extraction.templates.occurrences import (
    Occurrence,
    find_in_attributes,
    find_members,
    find_passage,
    find_value,
    kind_of,
    occurrence_at,
)
from ontocrawl.extraction.templates.outline import PIECE, Outline, Span, marker
from ontocrawl.extraction.templates.pattern import HeadedSection, Range, blocks_around, is_led, learn_pattern
from ontocrawl.extraction.templates.peers import Peer, is_stable
from ontocrawl.extraction.templates.wrapper import surroundings
from ontocrawl.extraction.values import Value, ValueReader
from ontocrawl.ontology.shape import Field, ValueType
from ontocrawl.text.tokens import words

_MOST_OCCURRENCES = 300
_MOST_PLACES = 10
_MOST_LOCATORS = 3
_MOST_GAIN = 6
_SHORT_TEXT = 60
_CLOSE_ENOUGH = 0.6
_LONGEST_LABEL = 5


class Learner:
    """Learns from one page, or with `within` from one item of a listing."""

    def __init__(self, outline: Outline, peers: Sequence[Peer], within: Range | None = None) -> None:
        self._outline = outline
        self._peers = peers
        self._within = within
        self.is_stable = cache(partial(is_stable, outline=outline, peers=peers, in_listing=bool(within)))

    def locators(
        self,
        reader: ValueReader,
        values: Sequence[Value],
        typed: Sequence[str],
        proposed: Sequence[Candidate] = (),
        only: Candidate | None = None,
    ) -> list[Locator]:
        """The best locator of these values, and others that agree with it, for pages on which it finds nothing.

        `typed` has the values as the user wrote them. The places that the reader `proposed` gain by its belief in them,
        and that of `only` goes before all others.
        """

        def hint(span: Span) -> float:
            shown = (each for each in ([only] if only else proposed) if each.box and not span.attribute)
            here = (each for each in shown if each.start < span.end and span.start < each.end)
            return max(
                (10 if only else probability(each.score) for each in here if likeness(each.values, values)), default=0
            )

        drafts = list(self._drafts(reader, values, typed, hint))
        reads = [[locator.read(peer.outline, reader) for peer in self._peers] for locator, _, _ in drafts]
        merits = [
            merit + 2 * hint(span) + merit_on_peers(self._peers, reader.field, values, own, reads)
            for (_, span, merit), own in zip(drafts, reads, strict=True)
        ]
        ranked = sorted(range(len(drafts)), key=lambda at: -merits[at])
        chosen = ranked[:1] + [at for at in ranked[1:] if confirms(reads[at], reads[ranked[0]], values)]
        return [drafts[at][0] for at in chosen[:_MOST_LOCATORS]]

    def landmarks(self, span: Span) -> list[str]:
        """What the template has around a span."""
        near = surroundings(self._outline, span) if span.box.parent else []
        return [each for each in near if self.is_stable(f"in {each}" if each[0] in "<.#[" else f"near {each}")]

    def _drafts(
        self, reader: ValueReader, values: Sequence[Value], typed: Sequence[str], hint: Callable[[Span], float]
    ) -> Iterator[tuple[Locator, Span, float]]:
        """Each locator that gives the values back on their own page, with its place and its merit there."""
        drafts: list[tuple[Locator, float]] = []
        if len(values) > 1:
            runs = [run for run in find_members(self._outline, typed) if self._holds(run[0])] if typed else []
            drafts += [(self._for_members(run, reader.field), 1.0) for run in runs[:3]]
            drafts += self._for_inline_list(reader, values, typed)
        elif is_long(typed[0]) and (passage := find_passage(self._outline, typed[0])):
            drafts.append((self._for_members(passage, reader.field), 1.0))
        if len(values) == 1 and not drafts:
            drafts += self._for_single(reader, values[0], typed[0], hint)
        for draft, merit in drafts:
            tried = [(each, each.read(self._outline, reader, self._within)) for each in _readings(draft, reader.field)]
            scored = [
                (likeness(found.values, values), each, found)
                for each, found in tried
                if found and not _adds_words(found.values, values, reader.field)
            ]
            share, locator, found = max(scored, key=lambda each: each[0], default=(0, draft, None))
            if found and share >= _CLOSE_ENOUGH:
                is_name = reader.field.value_type is ValueType.NAME
                yield (
                    replace(locator, label="") if is_name else locator,
                    found.span,
                    merit + 10 * share + 0.3 * (found.values == tuple(values)),
                )

    def _holds(self, span: Span) -> bool:
        return not self._within or self._within[0] <= span.start <= span.end <= self._within[1]

    def _for_single(
        self, reader: ValueReader, value: Value, typed: str, hint: Callable[[Span], float]
    ) -> list[tuple[Locator, float]]:
        found = [each for each in find_value(self._outline, value, typed, reader) if self._holds(each.span)]
        if not found or reader.field.value_type is ValueType.URL or self._within:
            found += [
                each for each in find_in_attributes(self._outline, value, typed, reader) if self._holds(each.span)
            ]
        merits = {
            each: merit_on_page(self._outline, each, self._label(each), reader.field)
            for each in found[:_MOST_OCCURRENCES]
        }
        best = sorted(merits, key=lambda each: -merits[each] - 2 * hint(each.span))
        # A place that is far behind the best cannot catch up on the other pages.
        least = merits[best[0]] + 2 * hint(best[0].span) - _MOST_GAIN if best else 0
        best = [each for each in best[:_MOST_PLACES] if merits[each] + 2 * hint(each.span) >= least]
        drafts = [(self._for_occurrence(each, found), merits[each]) for each in best]
        # A type can tell its value from the words around it, which may differ from page to page.
        widenable = best[:3] if reader.finds or reader.field.is_list else []
        wider = ((wide, each) for each in widenable for wide in self._widened(each))
        for wide, each in wider:
            drafts.append((replace(self._for_occurrence(wide, found), label=self._label(each)), merits[each] + 0.05))
        # Where this page's list has one member, another's may have more.
        for each in (each for each in best[:2] if reader.field.is_list and not each.first and not each.span.attribute):
            drafts.append(
                (replace(self._for_members([each.span], reader.field), label=self._label(each)), merits[each] + 0.1)
            )
        return drafts

    def _widened(self, occurrence: Occurrence) -> Iterator[Occurrence]:
        """All that follows the label in its span, and in the next larger ones on its line that are still short."""
        span, outline = occurrence.span, self._outline
        if span.attribute:
            return
        line = outline.line_of(span.start)
        around = (
            outline.span(box.start, box.end)
            for box in span.box.outwards()
            if box.end - box.start <= line.end - line.start
        )
        for wide in islice(dict.fromkeys([span, *around]), 3):
            first = self._range(occurrence)[0] - outline.offset_of(wide)
            whole = occurrence._replace(span=wide, first=first, last=len(outline.text_of(wide)))
            if not any(map(_is_worded, self._markers(whole)[0])):
                whole = whole._replace(first=0)
            if whole != occurrence and whole.last < _SHORT_TEXT:
                yield whole

    def _for_inline_list(
        self, reader: ValueReader, values: Sequence[Value], typed: Sequence[str]
    ) -> Iterator[tuple[Locator, float]]:
        """A list on one line, such as "Drama, Comedy and Romance", is one text to be parted."""
        firsts, lasts = (find_value(self._outline, values[at], typed[at], reader) for at in (0, -1))
        for first in islice((each for each in firsts if self._holds(each.span)), _MOST_PLACES):
            line = self._outline.line_of(first.span.start)
            later = (each for each in lasts if line.overlaps(each.span) and self._range(each) > self._range(first))
            if last := next(later, None):
                whole = occurrence_at(self._outline, self._range(first)[0], self._range(last)[1])
                between = self._outline.text[self._range(first)[1] : self._range(last)[0]].lstrip()[:1]
                locator = replace(self._for_occurrence(whole, [whole]), separator="" if between.isalnum() else between)
                yield locator, 1 + merit_on_page(self._outline, whole, locator.label, reader.field)

    def _range(self, occurrence: Occurrence) -> Range:
        offset = self._outline.offset_of(occurrence.span)
        return offset + occurrence.first, offset + occurrence.last

    def _for_occurrence(self, occurrence: Occurrence, all_found: Sequence[Occurrence]) -> Locator:
        span, text = occurrence.span, self._outline.text_of(occurrence.span)
        openings, closings = self._markers(occurrence)
        pattern = learn_pattern(
            self._outline,
            [span],
            self.is_stable,
            is_rival=lambda other: not any(other.overlaps(each.span) for each in all_found),
            markers=[
                next(filter(_is_worded, reversed(each))) for each in (openings, closings) if any(map(_is_worded, each))
            ],
            within=self._within,
        )
        equals = [match.span for match in best_matches(pattern.matches(self._outline, self._within))]
        place = next((at for at, each in enumerate(equals) if each.overlaps(span)), 0)
        is_open = not closings and bool(words(text[occurrence.last :]))
        return Locator(
            [pattern],
            rank=(place, len(equals)),
            lines=text.count("\n"),
            openings=openings,
            closings=closings,
            most_words=len(text[occurrence.first : occurrence.last].split()) if is_open else None,
            locale=occurrence.locale,
            label=self._label(occurrence),
        )

    def _markers(self, occurrence: Occurrence) -> tuple[list[str], list[str]]:
        """The fixed texts that lead up to a value in its span, and those that follow it. The longest come first."""
        text = self._outline.text_of(occurrence.span)
        before, after = PIECE.findall(text[: occurrence.first][-100:]), PIECE.findall(text[occurrence.last :][:100])
        openings = [_masked(before[-count:]) for count in range(min(len(before), 4), 0, -1)]
        closings = [_masked(after[:count]) for count in range(min(len(after), 3), 0, -1)]
        openings = [
            each
            for each in openings
            if (found := marker(each).search(text))
            and not text[found.end() : occurrence.first].strip()
            and found.end() <= occurrence.first
        ]
        closings = [each for each in closings if not marker(each).search(text[: occurrence.last], occurrence.first + 1)]
        if occurrence.span.attribute:
            return openings, closings
        openings, closings = ([each for each in side if self.is_stable(f"has {each}")] for side in (openings, closings))
        # The colon of "Total:" alone would also cut at "Prep:".
        return list(filter(_is_worded, openings)) or openings, closings

    def _label(self, occurrence: Occurrence) -> str:
        """The fixed words before a value or, failing that, after it."""
        span, outline = occurrence.span, self._outline
        text = outline.text_of(span)
        labels = [re.split(r"[\d|·•,;\n]", text[: occurrence.first])[-1], text[occurrence.last :]]
        at = outline.before(span.start) if is_led(outline, span) else outline.onwards(span.end)
        if at is not None:
            both = outline.around(min(at, span.start), max(at + 1, span.end))
            is_close = both.end - both.start <= span.end - span.start + 2 or outline.layout.texts[at].endswith(":")
            is_close &= at < span.start or outline.line_of(at).overlaps(span)
            labels.insert(1, outline.layout.texts[at] * is_close)
        label = next(filter(_is_worded, labels), "").strip(" :：\n-–") * (not span.attribute)
        return label if 0 < len(words(label)) <= _LONGEST_LABEL and self.is_stable(f"has {label}") else ""

    def _for_members(self, members: Sequence[Span], wanted: Field) -> Locator:
        kinds = defaultdict(list)
        for span in members:
            own = self._outline.own_boxes(span)
            tokens = [token for box in own[-1:] for token in self._outline.tokens(box) if token.startswith(".")]
            kinds[
                kind_of(self._outline, span), next((each for each in tokens if self.is_stable(f"is {each}")), "")
            ].append(span)
        taken = set(members)
        section, label = self._section(members[0].start, members[-1].end, wanted)
        patterns = [
            learn_pattern(
                self._outline,
                spans,
                lambda name: (
                    name.split()[0] not in ("after", "before", "near", "under", "row") and self.is_stable(name)
                ),
                is_rival=lambda other: other not in taken,
                section=section,
                within=self._within,
            )
            for spans in sorted(
                kinds.values(), key=lambda spans: -sum(len(self._outline.text_of(each)) for each in spans)
            )
        ]
        return Locator(patterns, takes_all=True, label=label)

    def _section(self, start: int, end: int, wanted: Field) -> tuple[HeadedSection | None, str]:
        """The fixed text that opens a list, best a heading, and those that come after it."""
        outline, layout = self._outline, self._outline.layout

        def is_fixed(at: int) -> bool:
            text = outline.keys[at]
            return _is_worded(text) and not text.endswith("…") and self.is_stable(f"after {text}")

        def merit(at: int) -> float:
            is_heading = any(box.tag in HEADINGS for box in layout.parents[at].outwards())
            return 4 * names(wanted, layout.texts[at]) + 2 * is_heading - 0.15 * (start - at)

        opening = max(filter(is_fixed, range(max(0, start - 30), start)), key=merit, default=None)
        if opening is None:
            return None, ""
        holders, block = blocks_around(outline, opening)
        inside = set(outline.keys[opening:end])
        after = (outline.keys[at] for at in range(end, min(end + 60, len(outline.keys))) if is_fixed(at))
        closings = list(islice((text for text in dict.fromkeys(after) if text not in inside), 3))
        reach = next(rank for rank, box in enumerate(holders) if box.end >= end)
        label = layout.texts[opening].strip(" :") if block == "h" or start - opening < 3 else ""
        return HeadedSection(outline.keys[opening], block, reach, closings), label


def _readings(locator: Locator, wanted: Field) -> list[Locator]:
    """The ways to make values of what is located: as the field's type does, or, for a text, as it stands."""
    verbatim = replace(locator, verbatim=True)
    if wanted.value_type is ValueType.NAME:
        return [verbatim, locator]
    return [locator, verbatim] if wanted.value_type in TEXTUAL else [locator]


def _adds_words(found: Sequence[Value], taught: Sequence[Value], wanted: Field) -> bool:
    """True if names were read with words that are not theirs. A passage need not match word for word."""
    own, given = (set(words(" ".join(map(as_text, each)))) for each in (found, taught))
    return wanted.value_type in (ValueType.PERSON, ValueType.ORGANIZATION) and len(taught) > 1 and not own <= given


def _masked(pieces: Sequence[str]) -> str:
    return " ".join("0" if piece[0].isdigit() else piece for piece in pieces)


def _is_worded(text: str) -> bool:
    return any(map(str.isalpha, text))
