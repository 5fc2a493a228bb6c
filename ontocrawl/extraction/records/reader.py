"""Read a page for records: propose values, find the listings, describe and score the candidates, and choose."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

from turbohtml import Element

from ontocrawl.extraction.dom import Layout
from ontocrawl.extraction.markup import MarkupMapper, MarkupRecord, read_markup
from ontocrawl.extraction.page import Page
from ontocrawl.extraction.records.choice import choose_values
from ontocrawl.extraction.records.features.names import describe_page_names
from ontocrawl.extraction.records.features.records import RecordFeatures
from ontocrawl.extraction.records.listings import ListingReader, without_copies
from ontocrawl.extraction.records.model import Candidate, Reading, Region
from ontocrawl.extraction.records.prefilter import Prefilter
from ontocrawl.extraction.records.recognisers import elements, labels, markup, merged, names, passages, typed
from ontocrawl.extraction.records.scan import Scan, is_passage
from ontocrawl.extraction.records.scorer import Scorer, kinds_of_region
from ontocrawl.extraction.records.terms import Terms
from ontocrawl.extraction.records.visible import visible_layout
from ontocrawl.extraction.values import Readers, locale_of
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.shape import compile_shapes

_LIKELY, _SURE = -1, 2
"""The scores from which an item may be another record, and surely is one."""
_MOST_PAIRS = 30
_PAIR_LENGTH = 80


class RecordReader:
    """Reads pages for each class of record that a domain has. It needs no store."""

    def __init__(self, domain: Domain) -> None:
        self.shapes = compile_shapes(domain)
        self.readers = Readers(domain)
        self.scorer = Scorer(domain)
        self._by_shape = [_ShapeReader(Terms(shape, self.readers), self.scorer) for shape in self.shapes]

    def read(self, page: Page, every_class: bool = False) -> list[Reading]:
        """A reading for each class that the page shows a sign of, or else for `every_class`."""
        body = page.document.find("body") if page.is_html else None
        if body is None:
            return []
        likely = [each for each in self._by_shape if each.prefilter.passes(page, body)]
        readings: list[Reading] = []
        for reader in self._by_shape if every_class else likely:
            readings.append(reader.read(page, next((each.scanned for each in readings if each.scanned), None)))
            readings[-1].is_likely = reader in likely
        return readings

    def rescore(self, reading: Reading) -> None:
        """Choose again, after knowledge from outside the page has added candidates or features."""
        for region in reading.regions:
            self.scorer.choose(region, reading.shape, reading.shape.fields)
            region.score = self.scorer.score(region.features, kinds_of_region(region))

    def why_not(self, page: Page) -> list[str]:
        """For each class that the page is not read for, what it lacks."""
        body = page.document.find("body") if page.is_html else None
        if body is None:
            return ["Only HTML pages are read for records."]
        return [each.prefilter.reason() for each in self._by_shape if not each.prefilter.passes(page, body)]


class _ShapeReader:
    """Runs the stages for one class of record."""

    def __init__(self, terms: Terms, scorer: Scorer) -> None:
        self._terms, self._shape, self._scorer, readers = terms, terms.shape, scorer, terms.readers
        self._mapper = MarkupMapper(self._shape, readers)
        self.prefilter = Prefilter(terms, readers, self._mapper)

    def read(self, page: Page, layout: Layout | None) -> Reading:
        """`layout` is that of the page, if another class has needed it."""
        stated, locale = read_markup(page), locale_of(page)
        records = self._mapper.records(stated, locale)
        settled = markup.settled(records, self._terms, stated)
        if markup.says_all(settled, self._terms):
            scan = Scan(page, Layout(Element("body")), locale, self._terms, settled)
            return replace(self._read(scan, records), scanned=layout)
        layout = layout or visible_layout(page)
        locale = locale_of(page, layout.texts)._replace(currency=stated.currency)
        return self._read(Scan(page, layout, locale, self._terms, settled), records)

    def _read(self, scan: Scan, records: list[MarkupRecord]) -> Reading:
        pairs = list(labels.colon_pairs(scan))
        proposed = typed.typed(scan), labels.labelled(scan, pairs), elements.named_elements(scan), elements.linked(scan)
        visible = merged(chain(*proposed))
        own, others = markup.part_records(records, self._shape, visible)
        main = self._main_region(scan, visible, own)

        describer = RecordFeatures(scan, visible, not scan.settled and self._mapper.other_types(scan.markup))
        name = main.chosen.get(self._shape.name_field)
        items = ListingReader(scan, self._scorer, describer).items(visible, name, others)
        choose_values(scan, main, self._scorer, self._set_items_apart(main, items))
        main.features = describer.of_main(main, [item for item in items if item.score >= _LIKELY])
        main.score = self._scorer.score(main.features, kinds_of_region(main))
        unknown = list(islice(_unknown_pairs(scan, pairs, items), _MOST_PAIRS))
        return Reading(scan.page, self._shape, scan.layout, scan.locale, [main, *without_copies(items)], unknown)

    def _main_region(self, scan: Scan, visible: list[Candidate], own: list[MarkupRecord]) -> Region:
        """The whole page, with its name chosen."""
        name_field = self._shape.name_field
        found = [each.copy() if each.field is name_field else each for each in visible]
        others = {name for each in visible for name in each.others}
        stated = [each for record in own for each in markup.stated(record, others, scan.settled)]
        main = Region(True, scan.layout.root, 0, len(scan.texts))
        main.candidates = merged([*found, *names.page_names(scan, found)]) + stated
        if any(map(is_passage, scan.fields)):
            main.candidates += passages.Passages(scan).candidates()
        describe_page_names(scan, main)
        self._scorer.choose(main, self._shape, [name_field])
        return main

    def _set_items_apart(self, main: Region, items: list[Region]) -> set[int]:
        """The text nodes of other records. What lies in some other repeated part may still be the page's own."""
        scores = {at: item.score for item in items for at in range(item.start, item.end)}
        taken = {at for at, score in scores.items() if score >= _SURE}
        for each in main.candidates:
            if each.box and each.start in scores and not is_passage(each.field):
                each.features.add("in-item" if scores[each.start] >= _LIKELY else "in-repeat")
        name_field = self._shape.name_field
        main.candidates = [
            each for each in main.candidates if not (each.field is name_field and each.box and each.start in taken)
        ]
        self._scorer.choose(main, self._shape, [name_field])
        return taken


def _unknown_pairs(scan: Scan, pairs: list[labels.Pair], items: list[Region]) -> Iterator[tuple[str, str]]:
    """The page's own labels that name no field, with their values: what `learn` proposes new properties from."""
    listed = {at for item in items if item.score >= 0 for at in range(item.start, item.end)}
    for label, start, end, first in chain(pairs, labels.cell_pairs(scan)):
        value = first + scan.layout.text(start, end)[len(scan.texts[start]) :]
        said = scan.said(label)
        is_plain = len(said.words) <= 4 and not said.labels and not said.counters and not label[0].isdigit()
        if (
            is_plain
            and len(value) <= _PAIR_LENGTH
            and start not in listed
            and not scan.zones(scan.layout.parents[start])
        ):
            yield label.rstrip(":： "), value
