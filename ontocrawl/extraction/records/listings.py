"""Read the items of a page's listings."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from statistics import median_high

from ontocrawl.extraction.markup import MarkupRecord
from ontocrawl.extraction.records import segment
from ontocrawl.extraction.records.choice import choose_values
from ontocrawl.extraction.records.features.names import describe_item_names
from ontocrawl.extraction.records.features.records import RecordFeatures
from ontocrawl.extraction.records.model import Candidate, Region
from ontocrawl.extraction.records.recognisers import markup, merged, names, typed
from ontocrawl.extraction.records.scan import Scan
from ontocrawl.extraction.records.scorer import Scorer, kinds_of_region
from ontocrawl.text.tokens import words
from ontocrawl.web import urls

MOST_RECORDS = 10_000
DOUBTFUL = -6
"""Below this score an item is not even a repeated part of the page."""
_SAMPLE = 4
"""So many items of a listing are read before it is known whether the rest are worth it."""


class ListingReader:
    """Finds, reads and scores the items of one page."""

    def __init__(self, scan: Scan, scorer: Scorer, describer: RecordFeatures) -> None:
        self._scan, self._shape, self._scorer, self._describer = scan, scan.shape, scorer, describer

    def items(self, visible: list[Candidate], name: Candidate | None, stated: list[MarkupRecord]) -> list[Region]:
        """In page order. `name` is that of the page's own record, and `stated` is what markup says of other things."""
        listings = segment.listings(self._scan, visible, name)
        listings = [self._named_items(items) for items in listings if stated or not self._is_hopeless(items)]
        listings.append(list(self._add_stated(stated, list(chain(*listings)))))
        for listing in listings:
            self._judge(listing)
        items = sorted(chain(*listings), key=lambda item: (item.box is None, item.start))[:MOST_RECORDS]
        self._add_linked_keys(items)
        return items

    def _is_hopeless(self, items: list[Region]) -> bool:
        """True for a long listing, such as one of comments, of which a sample is far from being records."""
        if len(items) <= 2 * _SAMPLE:
            return False
        sample = [
            replace(item, candidates=[*map(Candidate.copy, item.candidates)], chosen={}) for item in items[:_SAMPLE]
        ]
        self._judge(self._named_items(sample))
        return all(item.score < DOUBTFUL or not item.chosen for item in sample)

    def _judge(self, listing: list[Region]) -> None:
        """Choose and score each item. A listing is mostly of one kind, so an item follows the majority unless sure."""
        for item in listing:
            choose_values(self._scan, item, self._scorer)
            item.features = self._describer.of_item(item, listing)
        self._describer.add_company(listing)
        scores = [self._scorer.score(item.features, kinds_of_region(item)) for item in listing]
        for item in listing:
            if len(listing) > 2:
                item.features.add("most-are-records" if median_high(scores) >= 0 else "most-are-no-records")
            item.score = self._scorer.score(item.features, kinds_of_region(item))

    def _named_items(self, items: list[Region]) -> list[Region]:
        for item in items:
            item.candidates = merged([*item.candidates, *names.item_names(self._scan, item, item.candidates)])
        describe_item_names(self._scan, items)
        for item in items:
            self._scorer.choose(item, self._shape, [self._shape.name_field])
            item.link = _link(self._scan, item)
        return [item for item in items if item.chosen]

    def _add_stated(self, records: list[MarkupRecord], items: list[Region]) -> Iterator[Region]:
        """Give each listed record's values to the visible item of its link or name. Yields items for the others."""
        name_field = self._shape.name_field
        known: dict[object, Region] = {item.link: item for item in items if item.link}
        known |= {words(item.chosen[name_field].text): item for item in reversed(items) if item.chosen}
        for record in records[:MOST_RECORDS]:
            name = markup.name_of(record, self._shape)
            item = known.get(record.url) or known.get(name)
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


def _link(scan: Scan, item: Region) -> str:
    """Where an item's name leads, or else its first link."""
    name = item.chosen.get(scan.shape.name_field)
    link = name and name.box and (name.box.link or name.box.element.select_one("a[href]"))
    if not link and item.box:
        link = item.box.link or item.box.element.select_one("a[href]")
    target = urls.resolve(link.attr("href") or "", scan.page.base) if link else None
    return target if target and target != scan.page.url else ""
