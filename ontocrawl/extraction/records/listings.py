"""Read the items of a page's listings.

Most items of a listing are built alike. So one of each build is weighed in full, and the others take their values from
the same places, which is cheaper. Only the page itself is consulted, so the order of a crawl cannot matter.
"""

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import replace
from itertools import chain
from statistics import median_high

from ontocrawl.extraction.markup import MarkupRecord
from ontocrawl.extraction.records import segment
from ontocrawl.extraction.records.choice import choose_values
from ontocrawl.extraction.records.features.names import describe_item_names, repeats_in
from ontocrawl.extraction.records.features.records import RecordFeatures
from ontocrawl.extraction.records.model import Candidate, Region
from ontocrawl.extraction.records.recognisers import markup, merged, names, nearby, typed
from ontocrawl.extraction.records.scan import SHORT, Scan, first_class
from ontocrawl.extraction.records.scorer import Scorer, kinds_of_region
from ontocrawl.extraction.records.terms import PhraseRole
from ontocrawl.ontology.shape import Field
from ontocrawl.text.tokens import words
from ontocrawl.web import urls

MOST_RECORDS = 10_000
_HOPELESS = -6
_SAMPLE = 3
"""So many items of a listing are read before it is known whether the rest are worth it."""
_SURE = 0.6
"""The confidence that a model's values must have."""
_Place = tuple[Field, int, int, str]
"""A candidate's field, its text nodes counted from the start of its item, and its method."""


class ListingReader:
    """Finds, reads and scores the items of one page."""

    by_position = True
    """False while weights are fitted, when each item must have its own features."""

    def __init__(self, scan: Scan, scorer: Scorer, describer: RecordFeatures) -> None:
        self._scan, self._shape, self._scorer, self._describer = scan, scan.shape, scorer, describer

    def items(self, visible: list[Candidate], name: Candidate | None, stated: list[MarkupRecord]) -> list[Region]:
        """In page order. `name` is that of the page's own record, and `stated` is what markup says of other things."""
        listings = segment.listings(self._scan, visible, name)
        if stated:
            listings = [self._named(items) for items in listings]
            listings.append(list(self._add_stated(stated, list(chain(*listings)))))
            for item in chain(*listings):
                self._describe(item)
        else:
            listings = [self._read(items) for items in listings]
        for listing in listings:
            self._score(listing)
        items = sorted(chain(*listings), key=lambda item: (item.box is None, item.start))[:MOST_RECORDS]
        self._add_linked_keys(items)
        return items

    def _read(self, listing: list[Region]) -> list[Region]:
        """The items that have a name. None of a long listing, such as one of comments, that is far from records."""
        models: dict[Hashable, Region] = {}
        repeats = repeats_in(self._scan, listing)
        for number, item in enumerate(listing):
            if number == _SAMPLE and len(listing) > 2 * _SAMPLE and self._is_hopeless(listing[:_SAMPLE]):
                return []
            build = self._build(item) if self.by_position else item
            if not self._follow(models.get(build), item) and self._name(item, repeats):
                self._describe(item)
                if _sureness(item) >= _SURE:
                    models[build] = item
        return [item for item in listing if item.chosen]

    def _named(self, listing: list[Region]) -> list[Region]:
        repeats = repeats_in(self._scan, listing)
        return [item for item in listing if self._name(item, repeats)]

    def _name(self, item: Region, repeats: dict[str, float]) -> bool:
        item.candidates = merged([*item.candidates, *names.item_names(self._scan, item, item.candidates)])
        describe_item_names(self._scan, item, repeats)
        self._scorer.choose(item, self._shape, [self._shape.name_field])
        item.link = _link(self._scan, item)
        return bool(item.chosen)

    def _describe(self, item: Region) -> None:
        if all(name.score >= 0 for name in item.chosen.values()):
            choose_values(self._scan, item, self._scorer)
        item.features = self._describer.of_item(item)

    def _score(self, listing: list[Region]) -> None:
        """A listing is mostly of one kind, so an item follows the majority unless it is sure."""
        self._describer.add_company(listing)
        if len(listing) > 2:
            usual = median_high(self._scorer.score(item.features, kinds_of_region(item)) for item in listing)
            for item in listing:
                item.features.add("most-are-records" if usual >= 0 else "most-are-no-records")
        for item in listing:
            item.score = self._scorer.score(item.features, kinds_of_region(item))

    def _is_hopeless(self, sample: list[Region]) -> bool:
        trial = [replace(item, features=set(item.features)) for item in sample if item.chosen]
        self._score(trial)
        return all(item.score < _HOPELESS for item in trial)

    def _build(self, item: Region) -> Hashable:
        """Equal for items with the same elements, and with the same kinds of value under the same labels."""
        scan = self._scan
        nodes = range(item.start, item.end)
        return (
            tuple([(box.tag, first_class(box)) for box in scan.layout.parents[item.start : item.end]]),
            tuple([(*_place(each, item), *_meaning(scan, each)) for each in item.candidates]),
            any(PhraseRole.FOREIGN in scan.mentions[at].roles for at in nodes if at in scan.mentions),
        )

    def _follow(self, model: Region | None, item: Region) -> bool:
        """Give an item the values that stand where its model has them, unless it offers others or lacks one."""
        if not model:
            return False
        scan, name_field, shift = self._scan, self._shape.name_field, item.start - model.start
        name, places = model.chosen[name_field], {_place(each, model) for each in model.candidates}
        line = Region(False, item.box, name.start + shift, name.end + shift)
        offered = merged([*item.candidates, *names.item_names(scan, line, item.candidates)])
        if not (own_name := _counterpart(name, model, item, offered)):
            return False
        offered = merged([*offered, *nearby.beside_name(scan, item, own_name)])
        found = {value: own for value in model.chosen.values() if (own := _counterpart(value, model, item, offered))}
        if len(found) < len(model.chosen) or not places.issuperset(_place(each, item) for each in offered):
            return False
        for value, own in found.items():
            own.features, own.score, own.confidence = set(value.features), value.score, value.confidence
        item.candidates, item.chosen = list(found.values()), {own.field: own for own in found.values()}
        item.features, item.link = set(model.features), _link(scan, item)
        return True

    def _add_stated(self, records: list[MarkupRecord], items: list[Region]) -> Iterator[Region]:
        """Give each listed record's values to the visible item of its link or name. Yields items for the others."""
        name_field = self._shape.name_field
        paths = Counter(item.link.partition("?")[0] for item in items)
        known: dict[object, Region] = {item.link: item for item in items if item.link}
        known |= {path: item for item in items if paths[path := item.link.partition("?")[0]] == 1 and path}
        known |= {words(item.chosen[name_field].text): item for item in reversed(items) if item.chosen}
        for record in records[:MOST_RECORDS]:
            name = markup.name_of(record, self._shape)
            item = known.get(record.url) or known.get(record.url.partition("?")[0]) or known.get(name)
            if not item and items and record.syntax == "script":
                continue  # A script also holds the sizes and colours of what the page lists.
            if not item:
                item = known[name] = Region(False, None, link=record.url)
                yield item
            if not any(each.method == "markup" for each in item.candidates):
                item.candidates += markup.stated(record)
                self._scorer.choose(item, self._shape, [name_field])

    def _add_linked_keys(self, items: list[Region]) -> None:
        """This comes after the items are judged, since a link to a book's reviews has its ISBN too."""
        for item in items:
            for candidate in typed.in_link(self._scan, item.link):
                if candidate.field not in item.chosen:
                    item.candidates.append(candidate)
                    self._scorer.choose(item, self._shape, [candidate.field])


def without_copies(items: list[Region]) -> list[Region]:
    """Pages hold an item twice, for wide and narrow screens, or for a carousel that goes round."""
    best: dict[object, Region] = {}
    for item in sorted(items, key=lambda item: -item.score):
        best.setdefault((item.link or item, frozenset(each.values for each in item.chosen.values())), item)
    kept = set(best.values())
    return [item for item in items if item in kept]


def _link(scan: Scan, item: Region) -> str:
    """Where an item's name leads, or else its first link."""
    name = item.chosen.get(scan.shape.name_field)
    link = name and name.box and (name.box.link or name.box.element.select_one("a[href]"))
    if not link and item.box:
        link = item.box.link or item.box.element.select_one("a[href]")
    target = urls.resolve(link.attr("href") or "", scan.page.base) if link else None
    return target if target and target != scan.page.url else ""


def _sureness(item: Region) -> float:
    """How sure the least sure of an item's choices is, be it of a value or of there being none."""
    best: dict[Field, float] = {}
    for each in item.candidates:
        best[each.field] = max(each.confidence, best.get(each.field, 0))
    sure = (each if field in item.chosen else 1 - 2 * each for field, each in best.items())
    return min(sure) if item.chosen else 0


def _place(candidate: Candidate, item: Region) -> _Place:
    start = item.start if candidate.box else 0
    return candidate.field, candidate.start - start, candidate.end - start, candidate.method


def _meaning(scan: Scan, candidate: Candidate) -> tuple[bool, bool]:
    """Whether its label speaks for or against it. The text before a price may be no label, but the item's name."""
    said = scan.said(candidate.label[-SHORT:])
    return candidate.field in said.labels, candidate.field in said.counters


def _counterpart(value: Candidate, model: Region, item: Region, offered: list[Candidate]) -> Candidate | None:
    """What an item offers in the place of its model's value. A text may be read in several ways, in a fixed order."""
    place = _place(value, model)
    ways = [each for each in model.candidates if each.field is value.field and _place(each, model) == place]
    own = [each for each in offered if each.field is value.field and _place(each, item) == place]
    return own[ways.index(value)] if len(own) == len(ways) else None
