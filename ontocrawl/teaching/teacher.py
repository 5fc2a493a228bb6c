"""Turns the right values of one site's pages into examples, each with a wrapper that finds them on other pages."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from zlib import crc32

from ontocrawl.extraction.page import Page
from ontocrawl.extraction.records.facts import values_of
from ontocrawl.extraction.records.model import Candidate, Reading, Region
from ontocrawl.extraction.records.reader import RecordReader
from ontocrawl.extraction.templates.comparison import as_text, likeness, meant, same
from ontocrawl.extraction.templates.induction import Learner
from ontocrawl.extraction.templates.items import item_ranges, learn_names
from ontocrawl.extraction.templates.locator import Locator
from ontocrawl.extraction.templates.occurrences import find_in_attributes, find_value
from ontocrawl.extraction.templates.outline import Outline, Span
from ontocrawl.extraction.templates.pattern import Pattern, Range
from ontocrawl.extraction.templates.peers import Peer, alike
from ontocrawl.extraction.templates.taught import TaughtTemplate, signatures
from ontocrawl.extraction.templates.template import Example, path_shape
from ontocrawl.extraction.templates.wrapper import Wrapper
from ontocrawl.extraction.values import Value
from ontocrawl.ontology.shape import Field, RecordShape, ValueType
from ontocrawl.teaching.rows import KnownRecord
from ontocrawl.wording import shortened

_SAMPLE = 8
_MOST_RIVALS = 4
_COMPARED = 6
"""How many earlier examples of a property a new one is tried against."""
_RIGHT = 0.95
_EXAMPLE_CONFIDENCE = 3.0


@dataclass(frozen=True)
class _Place:
    """The record that an answer is about: the page's own, or an item of its listing."""

    answer: KnownRecord
    outline: Outline
    region: Region | None
    """The reader's own, before any teaching."""
    items: Pattern | None = None
    within: Range | None = None


class SiteTeacher:
    """Adds to the examples of one site."""

    def __init__(
        self,
        reader: RecordReader,
        urls: Sequence[str],
        load: Callable[[str], Page],
        examples: Iterable[Example],
        now: str,
    ) -> None:
        self.examples = {each.iri: each for each in examples}
        self.problems: list[str] = []
        self._reader = reader
        self._known = frozenset(urls)
        self._load = lru_cache(32)(load)
        self._now = now
        self._untaught = lru_cache(32)(self._read_untaught)

    def learn(self, answers: Sequence[KnownRecord]) -> None:
        """Learn values first, so that a row which denies a value also holds against what their wrappers find."""
        for answer in (each for each in answers if each.is_record and any(each.values.values())):
            if place := self._place(answer):
                self._learn_values(place)
        for answer in (each for each in answers if not each.is_record or not all(each.values.values())):
            if place := self._place(answer):
                self._learn_absences(place)

    def _read_untaught(self, url: str, shape: RecordShape) -> tuple[Reading, Outline]:
        reading = self._read(url, shape)
        return reading, Outline(reading.page, reading.layout, reading.locale)

    def _read(self, url: str, shape: RecordShape) -> Reading:
        return next(each for each in self._reader.read(self._load(url), every_class=True) if each.shape is shape)

    def _has_body(self, url: str) -> bool:
        """False for a page that the site lacks, and for one of frames."""
        return url in self._known and self._load(url).document.find("body") is not None

    def _template(self) -> TaughtTemplate:
        return TaughtTemplate([each for each in self.examples.values() if each.wrapper_json], self._reader.readers)

    def _place(self, answer: KnownRecord) -> _Place | None:
        if not self._has_body(answer.page):
            self.problems.append(answer.problem(f"{answer.page} has no text of its own, so it has no records."))
            return None
        reading, outline = self._untaught(answer.page, answer.shape)
        main, *items = reading.regions
        named = next((each for each in items if each.score >= 0 and _is_named(each, answer)), None)
        if answer.main or (answer.main is None and (not named or (main.score >= 0 and _is_named(main, answer)))):
            return _Place(answer, outline, main)
        if not answer.name:
            name = answer.shape.name_field.key
            self.problems.append(answer.problem(f"Give the {name} too, to say which item of {answer.page} is meant."))
            return None
        places = {field: self._spans(outline, field, typed[0]) for field, typed in answer.values.items() if typed}
        names = places.pop(answer.shape.name_field)
        tried = []
        for name_span in names[:_SAMPLE]:
            pattern = learn_names(outline, name_span, list(places.values()))
            ranges = list(item_ranges(outline, pattern))
            for start, end in (each for each in ranges if each[0] <= name_span.start < each[1]):
                held = sum(any(start <= span.start < end for span in spans) for spans in places.values())
                region = next((each for each in items if each.start <= name_span.start < each.end), None)
                tried.append(
                    ((len(ranges) > 1, held, bool(region)), _Place(answer, outline, region, pattern, (start, end)))
                )
        if not tried:
            self.problems.append(answer.problem(f"No item of {answer.page} is called {_shown([answer.name])}."))
        return max(tried, key=lambda each: each[0])[1] if tried else None

    def _spans(self, outline: Outline, field: Field, typed: str) -> list[Span]:
        reader = self._reader.readers[field]
        value = meant(reader, [typed], outline.locale)[0]
        found = find_value(outline, value, typed, reader) or find_in_attributes(outline, value, typed, reader)
        return [each.span for each in found if each.span.box.parent]

    def _learn_values(self, place: _Place) -> None:
        answer = place.answer
        given = {field: typed for field, typed in answer.values.items() if typed}
        replaced = self._drop(_example(place, None), *(_example(place, field) for field in given))
        taught = self._taught_values(place)
        untaught = {each.field: each for each in values_of(place.region, answer.shape)} if place.region else {}
        for field, typed in given.items():
            values = meant(self._reader.readers[field], typed, place.outline.locale)
            is_right = field in untaught and likeness(untaught[field].values, values) >= _RIGHT
            example = _example(place, field, typed)
            is_known = any(each.property == field.iri and each.wrapper.confirms for each in self.examples.values())
            is_taught = field in taught and bool(
                taught[field].origin or (is_known and taught[field].method == "markup")
            )
            if is_taught and likeness(taught[field].values, values) >= _RIGHT:
                self._keep(example)
            elif is_right and field.value_type is ValueType.CURRENCY:
                self._keep(example)  # It follows from the amount.
            elif locators := self._locators(place, field, values, typed):
                wrapper = self._wrapper(place, field, locators)
                wrapper = replace(wrapper, confirms=untaught[field].method if is_right else "")
                self._keep(self._compared(example.with_wrapper(wrapper), place, field, values))
            elif is_right:
                self._keep(example)
            else:
                where = f"on {answer.page}" + " as one list" * (len(typed) > 1)
                self.problems.append(answer.problem(f"The {field.key} {_shown(typed)} is not {where}."))
                self.examples |= {each.iri: each for each in replaced if each.iri == example.iri}

    def _taught_values(self, place: _Place) -> dict[Field, Candidate]:
        """What the record has with the examples so far."""
        answer = place.answer
        if any(each.wrapper_json for each in self.examples.values()):
            reading = self._read(answer.page, answer.shape)
            self._template().advise(reading, Outline(reading.page, reading.layout, reading.locale))
            self._reader.rescore(reading)
            regions = reading.regions
        else:
            regions = self._untaught(answer.page, answer.shape)[0].regions
        region = next((each for each in regions[1:] if _is_named(each, answer)), None) if place.within else regions[0]
        return {each.field: each for each in values_of(region, answer.shape)} if region and region.score >= 0 else {}

    def _learn_absences(self, place: _Place) -> None:
        answer, region = place.answer, place.region
        if not answer.is_record:
            self._drop(*(_example(place, field) for field in answer.shape.fields))
            if not place.within:
                self._drop(*(each for each in self.examples.values() if each.page == answer.page))
            name = region and region.score >= 0 and region.chosen.get(answer.shape.name_field)
            landmarks = signatures(place.outline, name) if name and name.box and not place.within else []
            properties = sorted(field.iri for field in region.chosen) if region else []
            self._keep(_example(place, None).with_wrapper(Wrapper((), landmarks, place.items, properties)))
            return
        for field in (field for field, typed in answer.values.items() if not typed):
            rivals = {each.key: each for each in region.of(field) if each.score > -1} if region else {}
            wrong = sorted(rivals.values(), key=lambda each: -each.confidence)[:_MOST_RIVALS]
            locators = [
                locator
                for each in wrong
                for locator in self._locators(place, field, each.values, [*map(as_text, each.values)], only=each)[:1]
            ]
            self._keep(_example(place, field).with_wrapper(Wrapper(locators, items=place.items)))

    def _locators(
        self, place: _Place, field: Field, values: Sequence[Value], typed: Sequence[str], only: Candidate | None = None
    ) -> list[Locator]:
        """With `only`, the locators of that candidate's own place."""
        proposed = place.region.of(field) if place.region else []
        reader = self._reader.readers[field]
        peers = [] if place.within else alike(place.outline, self._peers(place.answer))
        locators = Learner(place.outline, peers, place.within).locators(reader, values, typed, proposed, only)
        if peers and not any(each.read(peer.outline, reader) for each in locators for peer in peers):
            # They are of another template, or lack the value, so they cannot say what is fixed about it.
            return Learner(place.outline, []).locators(reader, values, typed, proposed, only)
        return locators

    def _peers(self, answer: KnownRecord) -> list[Peer]:
        """The pages of earlier examples, and a sample of those whose address is most like this one's."""
        known = list(dict.fromkeys(each.page for each in self.examples.values() if each.values and not each.item))
        urls = [*known[-_COMPARED // 2 :], *self._sample(path_shape(answer.page))]
        return [
            self._peer(url, answer.shape) for url in dict.fromkeys(urls) if url != answer.page and self._has_body(url)
        ]

    def _sample(self, shape: tuple[str, ...]) -> list[str]:
        def distance(url: str) -> tuple[bool, int, int, str]:
            own = path_shape(url)
            return len(own) != len(shape), sum(map(str.__ne__, own, shape)), crc32(url.encode()), url

        return sorted(self._known, key=distance)[: _SAMPLE + 1]

    def _peer(self, url: str, shape: RecordShape) -> Peer:
        reading, outline = self._untaught(url, shape)
        values = {field: (each.values, each.confidence) for field, each in reading.regions[0].chosen.items()}
        for field in shape.fields:
            known = self.examples.get(Example(url, shape.iri, field.iri).iri)
            if known and known.values:
                values[field] = meant(self._reader.readers[field], known.values, outline.locale), _EXAMPLE_CONFIDENCE
        return Peer(outline, values)

    def _wrapper(self, place: _Place, field: Field, locators: list[Locator]) -> Wrapper:
        found = locators[0].read(place.outline, self._reader.readers[field], place.within)
        assert found
        peers = [] if place.within else alike(place.outline, self._peers(place.answer))
        learner = Learner(place.outline, peers, place.within)
        return Wrapper(locators, learner.landmarks(found.span), place.items)

    def _compared(self, example: Example, place: _Place, field: Field, values: Sequence[Value]) -> Example:
        """Note which earlier examples are wrong on this one's page, and on whose pages it is wrong."""
        template = self._template()
        earlier = [each for each in self.examples.values() if each.property == field.iri and each.wrapper.locators]
        corrects, misses = [], []
        for other in [each for each in earlier if each.values and bool(each.item) == bool(example.item)][-_COMPARED:]:
            theirs = template.locate(other, field, place.outline, place.within)
            if theirs and likeness(theirs.values, values) < _RIGHT:
                corrects.append(other.iri)
            if not other.item and self._has_body(other.page):
                outline = self._untaught(other.page, place.answer.shape)[1]
                ours, right = template.locate(example, field, outline), template.locate(other, field, outline)
                if ours and right and likeness(ours.values, right.values) < _RIGHT:
                    misses.append(other.iri)
        return example.with_wrapper(replace(example.wrapper, corrects=corrects, misses=misses))

    def _keep(self, example: Example) -> None:
        self.examples.pop(example.iri, None)
        self.examples[example.iri] = replace(example, taught_at=self._now)

    def _drop(self, *examples: Example) -> list[Example]:
        return [self.examples.pop(each.iri) for each in examples if each.iri in self.examples]


def _example(place: _Place, field: Field | None, typed: Sequence[str] = ()) -> Example:
    answer = place.answer
    return Example(
        answer.page, answer.shape.iri, field.iri if field else "", tuple(typed), answer.name if place.within else ""
    )


def _is_named(region: Region, answer: KnownRecord) -> bool:
    name = region.chosen.get(answer.shape.name_field)
    return bool(name and answer.name and same(name.values, [answer.name]))


def _shown(typed: Sequence[str]) -> str:
    return repr(shortened("; ".join(typed), 80))
