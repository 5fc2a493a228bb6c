"""The sightings of one shape's values on one page, which the recognisers add to."""

import re
from collections import defaultdict
from collections.abc import Iterable

from ontocrawl.extraction.records.clues import Clue, Sighting
from ontocrawl.extraction.records.general import General
from ontocrawl.extraction.records.hints import Hints
from ontocrawl.extraction.records.labelling import COLONS
from ontocrawl.extraction.records.layout import LINE, Box, Layout
from ontocrawl.extraction.records.locales import PageLocale
from ontocrawl.extraction.records.markup import Markup
from ontocrawl.extraction.records.money import Money
from ontocrawl.extraction.records.people import is_capitalised
from ontocrawl.extraction.records.phrases import any_of
from ontocrawl.extraction.records.reading import Reader
from ontocrawl.extraction.records.values import Parsed, Values
from ontocrawl.extraction.records.wording import Wording
from ontocrawl.ontology.shape import Field, RecordShape, ValueType

MOST_RUNS = 24
"""The longest stretch of runs that is taken for one value."""

_OPENERS = "(（["
_GUESSES = frozenset({Clue.BYLINE, Clue.PART_LABEL})
_BY_WORD = frozenset({Clue.KEYWORD, Clue.LEAD_IN})
_UNLABELLED = _GUESSES | _BY_WORD | {Clue.CLASS_NAME, Clue.LINK_TARGET}


class Kit:
    """All that is compiled for one shape, once for each worker."""

    def __init__(self, shape: RecordShape, general: General, money: Money) -> None:
        self.wording = Wording(shape, general)
        self.hints = Hints(self.wording)
        self.markup = Markup(self.wording)
        self.values = Values(self.wording, money)
        self.reader = Reader(self.wording, self.values)
        by = any_of(general.texts("name", "conjunction"))
        self.joints = re.compile(rf",? ({by}):? |,? [a-z]{{2,3}} (?=[A-Z])| [-–—/|] |[,:] ")
        """What may part a name from its byline. Group 1 is a word that says so by itself."""


class Scan:
    def __init__(self, kit: Kit, layout: Layout, locale: PageLocale) -> None:
        self.kit = kit
        self.wording = kit.wording
        self.doubts = kit.wording.general.doubts
        self.layout = layout
        self.locale = locale
        self.readings = kit.reader.read_all(layout.texts, locale)
        hint_of = kit.hints.of
        self.hints = [(box, hint) for box, names in layout.named if (hint := hint_of[names])]
        self.sightings: list[Sighting] = []
        self.marks = [(at, mark) for at, reading in self.readings.items() for mark in reading.marks]
        """Clues about the record that holds a run."""
        self.labels: set[int] = set()
        """The runs that only label another."""
        self.labelling: set[int] = set()
        """The cells of a table that have a field's term among their words, with a value in the next."""
        self.pairs: list[tuple[int, str, str]] = []
        """Labels that name no field, with their values."""
        self.marked_names: dict[Box, Clue] = {}
        """The boxes that microdata or RDFa call a name."""
        self._starting: dict[Field, dict[int, list[Sighting]]] = defaultdict(dict)

    def parse(self, field: Field, text: str) -> Parsed | None:
        return self.kit.values.parsed[text, field, self.locale]

    def add(self, field: Field, parsed: Parsed, raw: str, clues: Iterable[Clue], start: int, end: int) -> Sighting:
        here = self._starting[field].setdefault(start, [])
        for sighting in here:
            if sighting.values == parsed.values:
                sighting.clues.update(clues)
                return sighting
        box = self.layout.parents[start]
        sighting = Sighting(field, parsed.values, raw, set(clues), start, end, box, parsed.currency, parsed.others)
        here.append(sighting)
        self.sightings.append(sighting)
        return sighting

    def read(self, field: Field, text: str, clue: Clue, start: int, end: int) -> None:
        """Sight the value in a text that `clue` says is the field's."""
        parsed = self.parse(field, text)
        if parsed and clue in _UNLABELLED and field.value_type is ValueType.PERSON:
            parsed, clue = self._plausible(parsed, clue)
        if not parsed or not (parsed.values or parsed.others):
            return
        clues = [clue, Clue.ALONE] if field in self.wording.amounts else [clue]
        if field.value_type is ValueType.ORGANIZATION and clue is not Clue.META_RECORD:
            # In "Penguin, 2003" the name and the date vouch for each other.
            for dated in self.wording.of_type[ValueType.DATE]:
                for date in self.within(dated, start, end)[:1]:
                    date.clues.add(Clue.IMPRINT)
                    clues.append(Clue.IMPRINT)
        self.add(field, parsed, text.replace("\n", " "), clues, start, end)

    def _plausible(self, parsed: Parsed, clue: Clue) -> tuple[Parsed, Clue]:
        """The weaker the clue, the more a text must look like a name. After "by", one word is often a brand."""
        names = [name for name in map(str, parsed.values) if is_capitalised(name)]
        if full := tuple(filter(self.kit.values.people.is_full_name, names)):
            return parsed._replace(values=full), clue
        single = () if clue in _GUESSES else tuple(name for name in names if " " not in name)
        return parsed._replace(values=single), Clue.BYLINE if clue in _BY_WORD else clue

    def within(self, field: Field, start: int, end: int) -> list[Sighting]:
        starting = self._starting[field]
        if end == start + 1 or not starting:
            return starting.get(start, [])
        return [each for at in range(start, end) if at in starting for each in starting[at]]

    def agrees(self, field: Field, start: int, end: int) -> bool:
        """Whether these runs hold one value of the field, however often."""
        return len({each.values for each in self.within(field, start, end)}) == 1

    def claim(self, field: Field, clue: Clue, start: int, end: int) -> None:
        """Add a clue to the field's values among these runs, or else read one from them."""
        sightings = self.within(field, start, end)
        for sighting in sightings:
            sighting.clues.add(clue)
        while start < end and start in self.labels:
            start += 1
        if start < end and not sightings:
            self.read(field, self.value_text(field, start, end), clue, start, end)

    def value_text(self, field: Field, start: int, end: int, first: str | None = None) -> str:
        """The text of these runs as the field's type needs it. `first` stands in for the first, less its label."""
        layout = self.layout
        head = (layout.texts[start] if first is None else first).lstrip(COLONS + " ")
        if field.is_list:
            return self._listed(head, start, end)
        if end > start + 1 and field.value_type is ValueType.ORGANIZATION:
            if layout.texts[start + 1][0] in COLONS:
                return layout.text(start + 1, end)  # The first run is the place of an imprint.
            if head[-1:] not in COLONS:
                link = layout.link(start)
                end = min(end, layout.span(link)[1] if link else layout.parents[start].end)
                end = next((at for at in range(start + 1, end) if layout.link(at) != link), end)
        if end <= start + 1:
            return head
        if field.value_type is ValueType.MONEY and end == start + 2 and layout.texts[end - 1].isdigit():
            return f"{head.rstrip('.,')}.{layout.texts[end - 1]}"
        return f"{head}{' ' if layout.gaps[start + 1] else ''}{layout.text(start + 1, end)}".strip()

    def _listed(self, head: str, start: int, end: int) -> str:
        """One line for each link, and for each stretch between links that could be a name or a role."""
        layout = self.layout
        lines, link, linked = [head], layout.link(start), False
        for at in range(start + 1, end):
            previous, link, text, reading = link, layout.link(at), layout.texts[at], self.readings.get(at)
            linked = linked or previous is not None
            if reading and reading.spots and not link and text[0] not in _OPENERS:
                return "\n".join(lines)
            if link and not link.attr("href"):
                continue
            # A first and a last name may each have an element, and so may two whole names.
            are_two = " " in text and " " in lines[-1] and text[0].isupper()
            is_same_element = layout.parents[at] == layout.parents[at - 1]
            is_one_voice = link == previous and (link or is_same_element or not (linked or are_two))
            if text[0] in _OPENERS or (is_one_voice and layout.gaps[at] < LINE):
                lines[-1] += " " + text if layout.gaps[at] else text
            elif link or not linked or reading or (" " in text and text.lower() != text.upper()):
                lines.append(text)
        if layout.gaps[end] < LINE and layout.texts[end][0] in _OPENERS:
            lines[-1] += " " + layout.text(end, layout.line_end(end, 3)).partition(")")[0] + ")"
        return "\n".join(lines)

    def is_phrase(self, at: int) -> bool:
        return at in self.readings and self.readings[at].is_phrase

    def has_word(self, box: Box, name: str) -> bool:
        """Whether the box's class has a word of a general list."""
        hint = box.classes and self.kit.hints.of[box.classes]
        return bool(hint and name in hint.lists)

    def boxes_with(self, name: str) -> list[Box]:
        """The boxes whose class or id has a word of a general list."""
        return [box for box, hint in self.hints if name in hint.lists]
