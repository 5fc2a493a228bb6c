"""Read a page for records: propose values, find the listings, describe and score the candidates, and choose."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

from turbohtml import Element

from ontocrawl.extraction.dom import Layout
from ontocrawl.extraction.markup import Markup, MarkupMapper, MarkupRecord, read_markup
from ontocrawl.extraction.page import Page
from ontocrawl.extraction.records.choice import choose_values
from ontocrawl.extraction.records.features.names import describe_page_names
from ontocrawl.extraction.records.features.records import RecordFeatures
from ontocrawl.extraction.records.listings import DOUBTFUL, ListingReader
from ontocrawl.extraction.records.memos import RememberedValues
from ontocrawl.extraction.records.model import Candidate, Reading, Region
from ontocrawl.extraction.records.prefilter import Prefilter
from ontocrawl.extraction.records.recognisers import elements, labels, markup, merged, names, passages, typed
from ontocrawl.extraction.records.scan import Scan, is_passage
from ontocrawl.extraction.records.scorer import Scorer, kinds_of_region
from ontocrawl.extraction.records.terms import Terms
from ontocrawl.extraction.values import PageLocale, Readers, locale_of
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.shape import RecordShape, compile_shapes

_LIKELY, _SURE = -1, 2
"""The scores from which an item may be another record, and surely is one."""
_MENUS = "nav, [role=navigation], [class*=megamenu], [class*=mega-menu], ul[class*=sub-menu], ul[class*=submenu]"
_NO_MENU = "h1, main, article, [class*=readcrumb], [aria-label*=readcrumb]"
_MOST_PAIRS = 30
_PAIR_LENGTH = 80


class RecordReader:
    """Reads pages for each class of record that a domain has. It needs no store."""

    def __init__(self, domain: Domain) -> None:
        self.shapes = compile_shapes(domain)
        self.readers = Readers(domain)
        self.scorer = Scorer(domain)
        self._by_shape = [_ShapeReader(Terms(domain, shape), self.readers, self.scorer) for shape in self.shapes]

    def read(self, page: Page, every_class: bool = False) -> list[Reading]:
        """A reading for each class that the page shows a sign of, or else for `every_class`."""
        body = page.document.find("body") if page.is_html else None
        if body is None:
            return []
        likely = [each for each in self._by_shape if each.prefilter.passes(page, body)]
        readings = []
        if wanted := self._by_shape if every_class else likely:
            layout, stated = Layout(body, skipped=_menus(body)), read_markup(page)
            locale = locale_of(page, layout.texts)._replace(currency=stated.currency)
            readings = [replace(each.read(page, layout, stated, locale), is_likely=each in likely) for each in wanted]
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

    def __init__(self, terms: Terms, readers: Readers, scorer: Scorer) -> None:
        self._terms, self._values, self._scorer = terms, RememberedValues(readers), scorer
        self._shape: RecordShape = terms.shape
        self._mapper = MarkupMapper(self._shape, readers)
        self.prefilter = Prefilter(terms, readers, self._mapper)

    def read(self, page: Page, layout: Layout, stated: Markup, locale: PageLocale) -> Reading:
        records = self._mapper.records(stated, locale)
        scan = Scan(page, layout, locale, self._terms, self._values, stated, markup.settled(records, self._shape))
        pairs = list(labels.colon_pairs(scan))
        proposed = labels.labelled(scan, pairs), typed.typed(scan), elements.named_elements(scan), elements.linked(scan)
        visible = merged(chain(*proposed))
        own, others = markup.part_records(records, self._shape, visible)
        main = self._main_region(scan, visible, own)

        describer = RecordFeatures(scan, visible, self._mapper.other_types(stated))
        name = main.chosen.get(self._shape.name_field)
        items = ListingReader(scan, self._scorer, describer).items(visible, name, others)
        self._set_items_apart(scan, main, items)
        choose_values(scan, main, self._scorer)
        main.features = describer.of_main(main, [item for item in items if item.score >= _LIKELY])
        main.score = self._scorer.score(main.features, kinds_of_region(main))
        unknown = list(islice(_unknown_pairs(scan, pairs, items), _MOST_PAIRS))
        return Reading(page, self._shape, layout, locale, [main, *items], unknown)

    def _main_region(self, scan: Scan, visible: list[Candidate], own: list[MarkupRecord]) -> Region:
        """The whole page, with its name chosen."""
        name_field = self._shape.name_field
        found = [each.copy() if each.field is name_field else each for each in visible]
        stated = [
            each for record in own for each in markup.stated(record, {name for each in visible for name in each.others})
        ]
        main = Region(True, scan.layout.root, 0, len(scan.texts))
        main.candidates = merged([*found, *names.page_names(scan, found)]) + stated
        if any(map(is_passage, scan.fields)):
            main.candidates += passages.Passages(scan).candidates()
        describe_page_names(scan, main)
        self._scorer.choose(main, self._shape, [name_field])
        return main

    def _set_items_apart(self, scan: Scan, main: Region, items: list[Region]) -> None:
        """What lies in another record is not the page's own. What lies in some other repeated part still may be."""
        places = [""] * (len(scan.texts) + 1)
        for item in (each for each in items if each.score > DOUBTFUL):
            place = "record" if item.score >= _SURE else "item" if item.score >= _LIKELY else "repeat"
            places[item.start : item.end] = [place] * (item.end - item.start)
        kept = []
        for each in main.candidates:
            place = places[each.start] if each.box and not is_passage(each.field) else ""
            if place != "record":
                kept.append(each)
            if place and each.field is not self._shape.name_field:
                each.features.add(f"in-{place}")
        main.candidates = kept
        self._scorer.choose(main, self._shape, [self._shape.name_field])


def _menus(body: Element) -> Iterator[Element]:
    """The site's menus, which on many pages have most of the text nodes and never a record."""
    return (each for each in body.select(_MENUS) if not each.select_one(_NO_MENU) and not each.matches(_NO_MENU))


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
