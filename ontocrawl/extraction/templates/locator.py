"""Reading one field's value from the place where a template keeps it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ontocrawl.extraction.dom import tidy
from ontocrawl.extraction.templates.outline import Outline, Span, marker
from ontocrawl.extraction.templates.pattern import Match, Pattern, Range
from ontocrawl.extraction.values import Found, PageLocale, Value, ValueReader

_BULLETS = " •·▪▢□☐◦‣*"
_LONGEST_LINE = 300


class Located(NamedTuple):
    """The values that a locator found, and where."""

    values: tuple[Value, ...]
    text: str
    """As the page writes it."""
    span: Span
    """From the first value to the last."""
    score: float
    currency: str = ""


@dataclass(frozen=True)
class Locator:
    """Where a value is, and how to cut it out of the text there."""

    patterns: Sequence[Pattern]
    """One, or for a list or a long text, one for each kind of member. The first is the main kind, and needed."""
    takes_all: bool = False
    """Whether each match is a member of the value. If not, the best is the value."""
    rank: tuple[int, int] = (0, 1)
    """Which of how many equal matches it is, where nothing else tells them apart."""
    lines: int = 0
    """How many line breaks its span had."""
    openings: Sequence[str] = ()
    closings: Sequence[str] = ()
    """The fixed texts before and after the value in its span. The first that is there counts."""
    most_words: int | None = None
    """Where nothing fixed follows the value: how many words it has."""
    verbatim: bool = False
    """The text is the value as it stands, or its members are, if parted at `separator`."""
    separator: str = ""
    locale: tuple[str, str] | None = None
    """The language and territory in which the site writes numbers and dates, if not those that its pages declare."""
    label: str = ""
    """The text that introduces the value."""

    def read(self, outline: Outline, reader: ValueReader, within: Range | None = None) -> Located | None:
        locale = respelled(outline.locale, self.locale)
        if not (matches := self.patterns[0].matches(outline, within)):
            return None
        for pattern in self.patterns[1:]:
            matches += pattern.matches(outline, within)
        if not (chosen := disjoint(matches) if self.takes_all else self._best(outline, matches)):
            return None
        first, last = chosen[0].span, chosen[-1].span
        span, score = (
            outline.span(first.start, last.end) if first != last else first,
            max(each.score for each in chosen),
        )
        texts = [self._cut(_in_full(outline.text_of(each.span), each.span)) for each in chosen]
        text = "\n".join(
            [" ".join(each.split()).lstrip(_BULLETS) for each in texts if each]
            if reader.field.is_list
            else filter(None, texts)
        )
        if self.verbatim:
            parts = [text] if not reader.field.is_list else text.replace(self.separator or "\n", "\n").split("\n")
            values = tuple(dict.fromkeys(filter(None, map(str.strip, parts))))
            return Located(values, text, span, score) if values else None
        found = reader.parse(text, locale) if text else None
        if reader.finds and not (self.openings or self.closings or self.takes_all or span.attribute):
            found = _whole_value(outline, span, reader, locale) or found
        return Located(found.values, text, span, score, found.currency) if found else None

    def _best(self, outline: Outline, matches: list[Match]) -> list[Match]:
        equals = best_matches([match for match in matches if self._may_hold_value(outline, match.span)])
        place, count = self.rank
        if place == 0 or len(equals) == count:
            return equals[place : place + 1]
        return equals[-1:] if place == count - 1 else []

    def _may_hold_value(self, outline: Outline, span: Span) -> bool:
        """Where a value is missing, the next label or the whole next block may stand right after its label."""
        if span.attribute or self.openings:
            return True
        is_label = outline.layout.texts[span.start].endswith(":") and span.end == span.start + 1
        is_next = (
            f"before {outline.keys[span.start]}" in self.patterns[0].weights and outline.keys[span.start][:1].isalpha()
        )
        return not is_label and not is_next and outline.text_of(span).count("\n") <= 2 * self.lines + 1

    def _cut(self, text: str) -> str:
        if opening := next(filter(None, (marker(each).search(text) for each in self.openings)), None):
            text = text[opening.end() :]
        elif any(character.isalpha() for each in self.openings for character in each):
            return ""
        closing = next(filter(None, (marker(each).search(text, 1) for each in self.closings)), None)
        text = text[: closing.start()] if closing else text
        return " ".join(text.split()[: self.most_words]) if self.most_words else text.strip()


def respelled(locale: PageLocale, spelling: Sequence[str] | None) -> PageLocale:
    return locale._replace(language=spelling[0], territory=spelling[1]) if spelling else locale


def best_matches(matches: Sequence[Match]) -> list[Match]:
    """Those with the highest score, in the order of the page."""
    best = max((match.score for match in matches), default=0)
    return disjoint([match for match in matches if match.score == best])


def disjoint(matches: list[Match]) -> list[Match]:
    """Of matches that overlap, the best and then the longest."""
    taken: set[int] = set()
    kept = []
    for match in sorted(matches, key=lambda match: (-match.score, match.span.start - match.span.end)):
        nodes = range(0) if match.span.attribute else range(match.span.start, match.span.end)
        if taken.isdisjoint(nodes):
            taken.update(nodes)
            kept.append(match)
    return sorted(kept, key=lambda match: match.span.start)


def _in_full(text: str, span: Span) -> str:
    """A text that is cut short with dots is often whole in its element's title."""
    if text.endswith(("...", "…")) and not span.attribute:
        titles = (tidy(box.element.attr("title") or "") for box in span.box.outwards())
        return next((title for title in titles if title.startswith(text.rstrip(".… "))), text)
    return text


def _whole_value(outline: Outline, span: Span, reader: ValueReader, locale: PageLocale) -> Found | None:
    """The value on the span's line that it is part of: "30 mins" may be the end of "1 hr 30 mins"."""
    first, last = outline.offsets[outline.line_of(span.start).start], outline.offsets[outline.line_of(span.end - 1).end]
    start, end = outline.offsets[span.start] - first, outline.offsets[span.end] - first
    found = reader.find(outline.text[first:last].replace("\n", " "), locale) if last - first < _LONGEST_LINE else []
    return next(
        (each for each in found if each.start < end and start < each.end and (each.start < start or end < each.end)),
        None,
    )
