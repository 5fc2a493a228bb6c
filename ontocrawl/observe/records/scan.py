"""The sightings of one shape's values on one page, which the recognisers add to."""

from collections import defaultdict
from collections.abc import Iterable

from turbohtml import Element

from ontocrawl.observe.records.clues import Clue, Sighting
from ontocrawl.observe.records.layout import Layout
from ontocrawl.observe.records.locales import PageLocale
from ontocrawl.observe.records.people import is_capitalised, looks_like_person
from ontocrawl.observe.records.reading import COLONS, Reader
from ontocrawl.observe.records.values import Parsed, Values
from ontocrawl.observe.records.wording import Wording
from ontocrawl.ontology.shape import Field, ValueType

MOST_RUNS = 24
"""The longest stretch of runs that is taken for one value."""


class Scan:
    def __init__(self, layout: Layout, locale: PageLocale, wording: Wording, values: Values, reader: Reader) -> None:
        self.layout = layout
        self.locale = locale
        self.wording = wording
        self.values = values
        self.reader = reader
        self.readings = reader.read_all(layout.texts, locale)
        self.hints = [(element, hint) for element, names in layout.named if (hint := wording.hint(names))]
        self.sightings: list[Sighting] = []
        self.marks = [(at, mark) for at, reading in self.readings.items() for mark in reading.marks]
        """Clues about the record that holds a run."""
        self.labels: set[int] = set()
        """The runs that only label another."""
        self.pairs: list[tuple[int, str, str]] = []
        """Labels that name no field, with their values."""
        self.marked_names: dict[Element, Clue] = {}
        """The elements that microdata or RDFa call a name."""
        self._starting: dict[tuple[Field, int], list[Sighting]] = defaultdict(list)

    def add(self, field: Field, parsed: Parsed, raw: str, clues: Iterable[Clue], start: int, end: int) -> Sighting:
        here = self._starting[field, start]
        for sighting in here:
            if sighting.values == parsed.values:
                sighting.clues.update(clues)
                return sighting
        element = self.layout.parents[start]
        sighting = Sighting(field, parsed.values, raw, set(clues), start, end, element, parsed.currency, parsed.others)
        here.append(sighting)
        self.sightings.append(sighting)
        return sighting

    def read(self, field: Field, text: str, clue: Clue, start: int, end: int) -> Sighting | None:
        """Sight the value in a text that `clue` says is the field's."""
        parsed = self.values.parse(field, text, self.locale)
        if parsed and field.value_type is ValueType.PERSON and clue in _TESTS:
            parsed = parsed._replace(values=tuple(name for name in parsed.values if _TESTS[clue](str(name))))
            if any(" " in str(name) for name in parsed.values):
                parsed = parsed._replace(values=tuple(name for name in parsed.values if looks_like_person(str(name))))
        if parsed and field.value_type is ValueType.PERSON and clue is Clue.KEYWORD:
            # After "by", one word is more often a brand than a person.
            clue = clue if any(looks_like_person(str(name)) for name in parsed.values) else Clue.BYLINE
        if not parsed or not (parsed.values or parsed.others):
            return None
        clues = [clue, Clue.ALONE] if field.value_type is ValueType.MONEY else [clue]
        return self.add(field, parsed, text.replace("\n", " "), clues, start, end)

    def within(self, field: Field, start: int, end: int) -> list[Sighting]:
        starting = self._starting
        return [each for at in range(start, end) if (field, at) in starting for each in starting[field, at]]

    def claim(self, field: Field, clue: Clue, start: int, end: int) -> list[Sighting]:
        """Add a clue to the field's values among these runs, or else read one from them."""
        if sightings := self.within(field, start, end):
            for sighting in sightings:
                sighting.clues.add(clue)
            return sightings
        while start < end and start in self.labels:
            start += 1
        sighting = self.read(field, self.value_text(field, start, end), clue, start, end) if start < end else None
        return [sighting] if sighting else []

    def value_text(self, field: Field, start: int, end: int, first: str | None = None) -> str:
        """The text of these runs as the field's type needs it. `first` stands in for the first, less its label."""
        layout = self.layout
        head = (layout.texts[start] if first is None else first).lstrip(COLONS + " ")
        if field.is_list:
            return self._listed(head, start, end)
        if field.value_type is ValueType.ORGANIZATION and not head.endswith(tuple(COLONS)):
            link = layout.link(start)
            end = min(end, layout.span(link)[1] if link else layout.span(layout.parents[start])[1])
            end = next((at for at in range(start + 1, end) if layout.link(at) != link), end)
        if field.value_type is ValueType.MONEY and end == start + 2 and layout.texts[end - 1].isdigit():
            return f"{head.rstrip('.,')}.{layout.texts[end - 1]}"
        if end == start + 1:
            return head
        return f"{head}{' ' if layout.gaps[start + 1] else ''}{layout.text(start + 1, end)}".strip()

    def _listed(self, head: str, start: int, end: int) -> str:
        """One line for each link, and for each stretch between links that could be a name or a role."""
        layout = self.layout
        lines, link, linked = [head], layout.link(start), False
        for at in range(start + 1, end):
            if (
                at in self.readings
                and self.readings[at].spots
                and layout.texts[at][0] not in "(（["
                and not layout.link(at)
            ):
                break
            previous, link, text = link, layout.link(at), layout.texts[at]
            linked = linked or previous is not None
            if (
                link == previous
                and layout.gaps[at] < 2
                and (link or layout.parents[at] == layout.parents[at - 1] or not linked)
            ):
                lines[-1] += " " + text if layout.gaps[at] else text
            elif text[0] in "(（[":
                lines[-1] += " " + text
            elif link or not linked or at in self.readings or (text.lower() != text.upper() and " " in text):
                lines.append(text)
        if end < len(layout.texts) and layout.gaps[end] < 2 and layout.texts[end][0] in "(（[":
            lines[-1] += " " + layout.text(end, layout.line_end(end, 3)).partition(")")[0] + ")"
        return "\n".join(lines)

    def has_word(self, element: Element, name: str) -> bool:
        """Whether the element's class has a word of a general list."""
        hint = self.wording.hint(element.attr("class") or "")
        return hint is not None and name in hint.lists


_TESTS = {
    **dict.fromkeys((Clue.LEAD_IN, Clue.BYLINE, Clue.PART_LABEL), looks_like_person),
    **dict.fromkeys((Clue.KEYWORD, Clue.CLASS_NAME, Clue.LINK_TARGET), is_capitalised),
}
"""The weaker the clue, the more a text must look like a person's name."""
