"""Applying a site's examples to one of its pages."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from ontocrawl.extraction.records.model import Candidate, Reading, Region
from ontocrawl.extraction.templates.comparison import likeness, same
from ontocrawl.extraction.templates.items import item_ranges
from ontocrawl.extraction.templates.locator import Located
from ontocrawl.extraction.templates.outline import Outline
from ontocrawl.extraction.templates.pattern import Range
from ontocrawl.extraction.templates.template import Example
from ontocrawl.extraction.templates.wrapper import surroundings
from ontocrawl.extraction.values import Readers
from ontocrawl.ontology.shape import Field
from ontocrawl.web import urls

TAUGHT, RULED_OUT = "taught", "ruled-out"
"""The features by which examples overrule the scorer."""
METHOD = "example"

_SOME_FIT, _GOOD_FIT, _CLOSE_FIT = 0.25, 0.5, 0.8
"""The share of an example's landmarks that a page needs: to take a value, to be a record by two values, or by one."""
_SURE_MATCH = 0.85
_OLD_DESIGN = 0.7
_SAME_SURROUNDINGS = 0.7

Hit = tuple[Example, Located]


class TaughtTemplate:
    """A site's examples, oldest first, as they bear on what the reader has proposed."""

    def __init__(self, examples: Sequence[Example], readers: Readers) -> None:
        self._readers = readers
        known = {each.iri for each in examples}
        mistakes = Counter(iri for each in examples for iri in each.wrapper.corrects)
        mistakes.update({each.iri: len(known.intersection(each.wrapper.misses)) for each in examples})
        self._examples = examples[::-1]
        self._mistakes = mistakes

    def advise(self, reading: Reading, outline: Outline) -> list[Example]:
        """Add the taught values and rule out the denied ones. Returns the examples that should fit but do not."""
        examples = [each for each in self._examples if each.record_class == reading.shape.iri]
        used = set(self._advise_main(reading, outline, [each for each in examples if not each.item]))
        used.update(self._advise_items(reading, outline, [each for each in examples if each.item]))
        positive = [each for each in examples if each.values and each.wrapper.locators]
        main = reading.regions[0]
        if not used and reading.is_likely and main.score >= 0 and RULED_OUT not in main.features:
            own = [each for each in positive if not each.item]
            # One value may simply be missing from a page that is otherwise built as it was.
            if len({each.property for each in own}) > 1 or all(each.wrapper.fit(outline) < _OLD_DESIGN for each in own):
                return own
        found = {each.property for each in used}
        return [each for each in positive if each.page == reading.page.url and each.property not in found]

    def _advise_main(self, reading: Reading, outline: Outline, examples: list[Example]) -> Iterator[Example]:
        main = reading.regions[0]
        hits = self._hits(reading, outline, examples)
        is_taught = _is_record(reading, main, outline, hits)
        denials = [each for each in examples if not each.property]
        if any(each.page == reading.page.url for each in denials):
            for region in reading.regions:
                region.features.add(RULED_OUT)
        elif any(_is_like(each, reading, outline, is_taught) for each in denials):
            main.features.add(RULED_OUT)
        elif is_taught or main.score >= 0:
            main.features |= {TAUGHT} if is_taught else set()
            self._apply(reading, main, outline, examples, hits)
            yield from (example for example, _ in hits.values())

    def _advise_items(self, reading: Reading, outline: Outline, examples: list[Example]) -> Iterator[Example]:
        listings = defaultdict(list)
        for example in examples:
            if example.wrapper.items:
                listings[repr(example.wrapper.items)].append(example)
        for own in reversed(listings.values()):
            assert own[0].wrapper.items
            for within in item_ranges(outline, own[0].wrapper.items):
                hits = self._hits(reading, outline, own, within)
                region = _region_at(reading, within)
                name = hits.get(reading.shape.name_field)
                denied = [each.item for each in own if not each.property]
                if denied and (not name or any(same(name[1].values, [item]) for item in denied)):
                    region.features.add(RULED_OUT)
                elif _is_record(reading, region, outline, hits) or region.score >= 0:
                    region.features |= {TAUGHT} if hits else set()
                    self._apply(reading, region, outline, own, hits, within)
                    _settle(reading, region, hits)
                    yield from (example for example, _ in hits.values())

    def _hits(
        self, reading: Reading, outline: Outline, examples: Sequence[Example], within: Range | None = None
    ) -> dict[Field, Hit]:
        """For each field, what the best of the examples that fit finds: the page's own, or the one that errs least."""
        hits = {}
        for field in reading.shape.fields:
            own = (each for each in examples if each.property == field.iri and each.values)
            found = [(each, located) for each in own if (located := self.locate(each, field, outline, within))]
            if found:
                url = reading.page.url
                hits[field] = min(
                    found, key=lambda hit: (hit[0].page != url, self._mistakes[hit[0].iri], -hit[1].score)
                )
        return hits

    def locate(self, example: Example, field: Field, outline: Outline, within: Range | None = None) -> Located | None:
        if example.wrapper.fit(outline) < _SOME_FIT:
            return None
        found = (locator.read(outline, self._readers[field], within) for locator in example.wrapper.locators)
        return next(filter(None, found), None)

    def _apply(
        self,
        reading: Reading,
        region: Region,
        outline: Outline,
        examples: Sequence[Example],
        hits: dict[Field, Hit],
        within: Range | None = None,
    ) -> None:
        for field, (example, found) in hits.items():
            chosen = region.chosen.get(field)
            if not (chosen and _stands(chosen, example, found)):
                region.candidates.append(candidate(field, found, METHOD, TAUGHT, example.iri))
        fields = {field.iri: field for field in reading.shape.fields}
        for denial in (each for each in examples if each.property in fields and not each.values):
            field = fields[denial.property]
            reads = (locator.read(outline, self._readers[field], within) for locator in denial.wrapper.locators)
            wrong = [found.values for found in reads if found]
            name = hits[reading.shape.name_field][1] if reading.shape.name_field in hits else None
            is_own = denial.page == reading.page.url and (
                not denial.item or bool(name and same(name.values, [denial.item]))
            )
            for each in region.of(field):
                # Where an example has put a value, a denial on another page does not take it away.
                if is_own or (not each.origin and any(same(each.values, values) for values in wrong)):
                    each.features.add(RULED_OUT)


def candidate(field: Field, found: Located, method: str, feature: str, origin: str = "") -> Candidate:
    start, end, box, _ = found.span
    return Candidate(
        field,
        found.values,
        found.text,
        method,
        box,
        start,
        end,
        currency=found.currency,
        origin=origin,
        features={feature},
    )


def _stands(chosen: Candidate, example: Example, found: Located) -> bool:
    """Whether the reader's own value is kept, as it may be if the reader was right on the example's page."""
    if example.wrapper.confirms == "markup" == chosen.method:
        return True
    if example.wrapper.confirms and example.values == (example.item,):
        return True  # The name was only given to say which item is meant.
    is_doubtful = found.score < _SURE_MATCH and likeness(found.values, chosen.values) < 1
    return bool(example.wrapper.confirms) and is_doubtful and chosen.confidence > found.score


def _is_record(reading: Reading, region: Region, outline: Outline, hits: dict[Field, Hit]) -> bool:
    """Whether the examples fit so well that this is a record, whatever the scorer thinks."""
    fits = [example.wrapper.fit(outline) for example, _ in hits.values()]
    if region.is_main and any(example.page == reading.page.url for example, _ in hits.values()):
        return True
    is_named = reading.shape.name_field in hits or reading.shape.name_field in region.chosen
    return is_named and (sum(fit >= _GOOD_FIT for fit in fits) > 1 or any(fit >= _CLOSE_FIT for fit in fits))


def _is_like(denial: Example, reading: Reading, outline: Outline, is_taught: bool) -> bool:
    """Whether a page is built like one that has no record, and shows no more of a record than that one did."""
    main = reading.regions[0]
    name = main.chosen.get(reading.shape.name_field)
    if not name or not name.box or not denial.wrapper.landmarks:
        return False
    if not {field.iri for field in main.chosen} <= set(denial.wrapper.properties):
        return False
    theirs, ours = set(denial.wrapper.landmarks), set(signatures(outline, name))
    return len(theirs & ours) >= (1.0 if is_taught else _SAME_SURROUNDINGS) * len(theirs | ours)


def signatures(outline: Outline, name: Candidate) -> list[str]:
    """The element signatures around a record's name."""
    return surroundings(outline, outline.span(name.start, max(name.end, name.start + 1)), texts=False)


def _region_at(reading: Reading, within: Range) -> Region:
    """The reader's own region for an item, if it has one of about that extent, or else a new one."""
    start, end = within
    for region in reading.regions[1:]:
        shared = min(end, region.end) - max(start, region.start)
        if 2 * shared > max(end - start, region.end - region.start):
            return region
    return Region(False, reading.layout.holder(start, max(end, start + 1)), start, end, score=-1.0)


def _settle(reading: Reading, region: Region, hits: dict[Field, Hit]) -> None:
    """Put a new item among the regions, in place of any that cut the listing otherwise."""
    if region in reading.regions:
        return
    name = hits[reading.shape.name_field][1]
    link = name.span.box.link
    region.link = (link and urls.resolve(link.attr("href") or "", reading.page.base)) or ""
    kept = [each for each in reading.regions[1:] if each.end <= region.start or region.end <= each.start]
    for each in kept:
        if not each.box and (own := each.chosen.get(reading.shape.name_field)) and same(own.values, name.values):
            region.candidates += each.candidates  # The same item, known from markup alone.
            kept.remove(each)
            break
    reading.regions[1:] = sorted([*kept, region], key=lambda each: each.start)
