"""Read a page for records: propose values, find the listings, describe and score the candidates, and choose."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from statistics import median_high

from turbohtml import Element

from ontocrawl.extraction.dom import Layout
from ontocrawl.extraction.markup import Markup, MarkupMapper, MarkupRecord, read_markup
from ontocrawl.extraction.page import Page
from ontocrawl.extraction.records import segment
from ontocrawl.extraction.records.features.names import describe_item_names, describe_page_names
from ontocrawl.extraction.records.features.records import RecordFeatures
from ontocrawl.extraction.records.features.values import describe_values
from ontocrawl.extraction.records.memos import RememberedValues
from ontocrawl.extraction.records.model import Candidate, Reading, Region
from ontocrawl.extraction.records.prefilter import Prefilter
from ontocrawl.extraction.records.recognisers import elements, labels, markup, merged, names, nearby, passages, typed
from ontocrawl.extraction.records.scan import Scan, is_passage
from ontocrawl.extraction.records.scorer import Scorer, kinds_of_region
from ontocrawl.extraction.records.terms import Terms
from ontocrawl.extraction.values import PageLocale, Readers, locale_of
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.shape import RecordShape, compile_shapes
from ontocrawl.text.tokens import words
from ontocrawl.web import urls

MOST_RECORDS = 10_000
_DOUBTFUL, _LIKELY, _SURE = -6, -1, 2
"""The scores from which an item is a repeated part of the page, may be another record, and surely is one."""
_MENUS = "nav, [role=navigation], [class*=megamenu], [class*=mega-menu], ul[class*=sub-menu], ul[class*=submenu]"
_NO_MENU = "h1, main, article, [class*=readcrumb], [aria-label*=readcrumb]"
_SAMPLE = 4
"""So many items of a listing are read before it is known whether the rest are worth it."""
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
        listings = segment.listings(scan, visible, main.chosen.get(self._shape.name_field))
        hopeless = [items for items in listings if not others and self._is_hopeless(scan, items, describer)]
        listings = [self._named_items(scan, items) for items in listings if items not in hopeless]
        listings.append(list(self._add_stated(others, list(chain(*listings)))))
        for listing in listings:
            self._judge(scan, listing, describer)

        items = sorted(chain(*listings), key=lambda item: (item.box is None, item.start))[:MOST_RECORDS]
        self._add_linked_keys(scan, items)
        self._set_items_apart(scan, main, items)
        self._choose_values(scan, main)
        main.features = describer.of_main(main, [item for item in items if item.score >= _LIKELY])
        main.score = self._scorer.score(main.features, kinds_of_region(main))
        unknown = list(islice(_unknown_pairs(scan, pairs, items), _MOST_PAIRS))
        return Reading(page, self._shape, layout, locale, [main, *items], unknown)

    def _is_hopeless(self, scan: Scan, items: list[Region], describer: RecordFeatures) -> bool:
        """True for a long listing, such as one of comments, of which a sample is far from being records."""
        if len(items) <= 2 * _SAMPLE:
            return False
        sample = [
            replace(item, candidates=[*map(Candidate.copy, item.candidates)], chosen={}) for item in items[:_SAMPLE]
        ]
        self._judge(scan, self._named_items(scan, sample), describer)
        return all(item.score < _DOUBTFUL or not item.chosen for item in sample)

    def _judge(self, scan: Scan, listing: list[Region], describer: RecordFeatures) -> None:
        """Choose and score each item. A listing is mostly of one kind, so an item follows the majority unless sure."""
        for item in listing:
            self._choose_values(scan, item)
            item.features = describer.of_item(item, listing)
        describer.add_company(listing)
        scores = [self._scorer.score(item.features, kinds_of_region(item)) for item in listing]
        for item in listing:
            if len(listing) > 2:
                item.features.add("most-are-records" if median_high(scores) >= 0 else "most-are-no-records")
            item.score = self._scorer.score(item.features, kinds_of_region(item))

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

    def _named_items(self, scan: Scan, items: list[Region]) -> list[Region]:
        for item in items:
            item.candidates = merged([*item.candidates, *names.item_names(scan, item, item.candidates)])
        describe_item_names(scan, items)
        for item in items:
            self._scorer.choose(item, self._shape, [self._shape.name_field])
            item.link = _link(scan, item)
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

    def _add_linked_keys(self, scan: Scan, items: list[Region]) -> None:
        """This comes after the items are judged, since a link to a book's reviews has its ISBN too."""
        for item in items:
            for candidate in typed.in_link(scan, item.link):
                if candidate.field not in item.chosen:
                    item.candidates.append(candidate)
                    self._scorer.choose(item, self._shape, [candidate.field])

    def _set_items_apart(self, scan: Scan, main: Region, items: list[Region]) -> None:
        """What lies in another record is not the page's own. What lies in some other repeated part still may be."""
        places = [""] * (len(scan.texts) + 1)
        for item in (each for each in items if each.score > _DOUBTFUL):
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

    def _choose_values(self, scan: Scan, region: Region) -> None:
        name = _shown_name(region, region.chosen.get(self._shape.name_field))
        if name:
            stated = [each for each in region.candidates if each.method == "markup" or is_passage(each.field)]
            shown = [each for each in region.candidates if each.method != "markup" and not is_passage(each.field)]
            region.candidates = merged([*shown, *nearby.beside_name(scan, region, name)]) + stated
        region.candidates += nearby.implied(scan, region) if region.is_main else ()
        describe_values(scan, region, name)
        self._scorer.choose(region, self._shape, self._shape.fields[1:])


def _menus(body: Element) -> Iterator[Element]:
    """The site's menus, which on many pages have most of the text nodes and never a record."""
    return (each for each in body.select(_MENUS) if not each.select_one(_NO_MENU) and not each.matches(_NO_MENU))


def _shown_name(region: Region, name: Candidate | None) -> Candidate | None:
    """The place of the name on the visible page, also where its value came from markup or from the title."""
    if not name:
        return None
    shown = [each for each in region.of(name.field) if each.box]
    return max(shown, key=lambda each: each.score + 3 * (each.key == name.key), default=name)


def _link(scan: Scan, item: Region) -> str:
    """Where an item's name leads, or else its first link."""
    name = item.chosen.get(scan.shape.name_field)
    link = name and name.box and (name.box.link or name.box.element.select_one("a[href]"))
    if not link and item.box:
        link = item.box.link or item.box.element.select_one("a[href]")
    target = urls.resolve(link.attr("href") or "", scan.page.base) if link else None
    return target if target and target != scan.page.url else ""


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
