"""The records of one shape that a page's markup describes."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from ontocrawl.extraction.markup.fields import FieldMapper
from ontocrawl.extraction.markup.graph import Markup, read_markup
from ontocrawl.extraction.markup.json_data import JsonGraph, decode_assignments
from ontocrawl.extraction.markup.meta import meta_nodes, shared_image
from ontocrawl.extraction.markup.record import MarkupRecord
from ontocrawl.extraction.markup.subject import Thing, choose_subject, walk
from ontocrawl.extraction.markup.type_fit import Fit, TypeMatcher
from ontocrawl.extraction.markup.variants import IDENTIFYING, VariantReader
from ontocrawl.extraction.page import Page
from ontocrawl.extraction.values import Found, PageLocale, Readers
from ontocrawl.extraction.values.node import Node, key
from ontocrawl.ontology.shape import RecordShape, ValueType
from ontocrawl.text.phrases import any_of
from ontocrawl.web import urls

_LEAST_EVIDENCE = 0.3
"""The oc:evidence from which a field's key makes a script worth decoding."""
_GENERAL = frozenset({ValueType.NAME, ValueType.URL, ValueType.IMAGE, ValueType.LONG_TEXT, ValueType.LANGUAGE})
"""Anything has values of these types, so they do not show what a node is."""


class MarkupMapper:
    """Finds the nodes that describe records of one shape, and reads them."""

    def __init__(self, shape: RecordShape, readers: Readers) -> None:
        self._shape, self._readers = shape, readers
        self._types = TypeMatcher(shape, readers)
        self._fields = FieldMapper(shape, readers)
        self._variants = VariantReader(self._fields, readers)
        self._signs = [
            field
            for field in shape.fields
            if field.value_type in IDENTIFYING
            or (field.value_type is not ValueType.MONEY and (field.evidence or 0) >= _LEAST_EVIDENCE)
        ]
        names = (name for field in self._signs for name in (field.name, *self._fields.keys[field][:1]))
        self._script_sign = re.compile(rf'"(?:{any_of(names)})\w{{0,4}}" ?:')

    def may_describe(self, page: Page) -> bool:
        """A quick test of whether markup names the shape's class. It may say yes in vain."""
        return self._types.is_named_in(read_markup(page).type_text)

    def is_typed(self, node: Node) -> bool:
        return self._types.fit(node.types) is Fit.EXACT

    def other_types(self, markup: Markup) -> bool:
        """True if the page declares that it is about a thing of another class, and about none of this one."""
        fits = set()
        with markup.budget.limit():
            fits = {self._types.fit(node.types) for node, is_subject in walk(markup, self._readers) if is_subject}
        return Fit.OTHER in fits and Fit.EXACT not in fits

    def records(self, markup: Markup, locale: PageLocale) -> list[MarkupRecord]:
        """The page's likeliest subject comes first, and the record of its meta tags last."""
        if self._shape.first(ValueType.MONEY):
            locale = locale._replace(currency=locale.currency or markup.currency)
        with markup.budget.limit():
            return self._records(markup, locale)
        return []

    def _records(self, markup: Markup, locale: PageLocale) -> list[MarkupRecord]:
        things = list(self._declared(markup, locale))
        if not any(thing[0].typed or len(thing[0].values) > 2 for thing in things):
            things += self._in_scripts(markup, locale)
        choose_subject(things, markup)
        things += [[record] for record in [self._of_meta_tags(markup, locale)] if record]
        for thing in things:
            if thing[0].main:
                self._add_page_knowledge(thing, markup, locale)
        return [record for thing in things for record in thing]

    def _read(self, node: Node, locale: PageLocale, offers: Iterable[Node] = ()) -> Thing:
        """The records of one node: its own, and one for each of its editions or variants."""
        typed = self.is_typed(node)
        return [
            MarkupRecord(values, node.syntax, typed, url=_url(own, locale) or _url(node, locale), node=node)
            for own, values in self._variants.read([node, *offers], locale)
        ]

    def _add_page_knowledge(self, thing: Thing, markup: Markup, locale: PageLocale) -> None:
        """The name of a page's subject may end with that of the site, and the page may have a larger picture of it."""
        name_field = self._shape.name_field
        for record in thing:
            if name := record.values.get(name_field):
                record.values[name_field] = Found((markup.without_site_name(str(name.values[0])),))
        record = thing[0]
        image = next((each for each in record.values if each.value_type is ValueType.IMAGE), None)
        if image and record.node and len(thing) == 1 and not image.is_list:
            pictures = [*record.node.first(*self._fields.keys[image]), *shared_image(markup, self._readers)]
            record.values[image] = self._readers[image].read(pictures, locale) or record.values[image]

    def _declared(self, markup: Markup, locale: PageLocale) -> Iterator[Thing]:
        """The records of each thing. Here `main` says only that it is not listed inside another."""
        read: set[Node] = set()
        offers: dict[Node, list[Node]] = defaultdict(list)
        for offer in markup.having("itemOffered"):
            for item in offer.nodes("itemOffered"):
                offers[item].append(offer)
        for node, is_subject in walk(markup, self._readers):
            fit = self._types.fit(node.types)
            is_offer_of_another = any("name" in item.properties for item in node.nodes("itemOffered"))
            if node in read or fit not in (Fit.EXACT, Fit.OPEN) or is_offer_of_another:
                continue
            records = [
                each for each in self._read(node, locale, offers[node]) if self._says_enough(each, is_subject, node)
            ]
            if records:
                read.update([node], self._variants.described_by(node))
                for record in records:
                    record.main = is_subject
                yield records

    def _says_enough(self, record: MarkupRecord, is_subject: bool, node: Node) -> bool:
        has_name = self._shape.name_field in record.values
        if record.typed or (node.types and has_name and self._types.is_for_sale(node.types)):
            return has_name or (is_subject and bool(record.values))
        is_specific = any(each.value_type not in _GENERAL for each in record.values)
        return is_specific and (has_name or (is_subject and bool(node.types)))

    def _in_scripts(self, markup: Markup, locale: PageLocale) -> Iterator[Thing]:
        """Records in the data of other scripts. Nothing declares these, so each needs a sign of its class."""
        if not self._signs:
            return
        texts = (
            each.text for each in markup.document.iter_elements("script") if "ld+" not in (each.attr("type") or "")
        )
        values = (value for text in texts if self._script_sign.search(text) for value in decode_assignments(text))
        graph = JsonGraph(values, "script", markup.budget)
        name_keys = set(self._fields.keys[self._shape.name_field])
        named = (graph.node(each) for each in graph.objects if not name_keys.isdisjoint(map(key, each)))
        for records in self.read_undeclared(named, locale, lambda each: not each.values.keys().isdisjoint(self._signs)):
            yield [replace(record, main=True) for record in records]

    def read_undeclared(
        self, nodes: Iterable[Node], locale: PageLocale, shows_class: Callable[[MarkupRecord], bool]
    ) -> Iterator[Thing]:
        """The records of each node that has a name, and values that show it to be of the shape's class."""
        name_keys = set(self._fields.keys[self._shape.name_field])
        read: set[Node] = set()
        for node in nodes:
            if node in read or name_keys.isdisjoint(node.properties) or self._types.fit(node.types) is Fit.FURNITURE:
                continue
            records = [each for each in self._read(node, locale) if self._shape.name_field in each.values]
            if records := list(filter(shows_class, records)):
                read.update([node], self._variants.described_by(node))
                yield records

    def _of_meta_tags(self, markup: Markup, locale: PageLocale) -> MarkupRecord | None:
        record = MarkupRecord({}, "meta", typed=False, main=True)
        pages = [node for node in markup.roots if self._types.is_page(node.types)] * self._types.is_published
        for node in (*meta_nodes(markup, self._readers), markup.loose, *pages):
            fit = self._types.fit(node.types)
            if fit is Fit.OTHER and not (self._types.is_published and node.types == ("Article",)):
                continue
            values = self._fields.values([node], locale)
            is_identified = any(each.value_type in (*IDENTIFYING, ValueType.MONEY) for each in values)
            describes = fit is Fit.EXACT or node.types == ("CreativeWork",) or is_identified or self._types.is_published
            for each, found in values.items():
                if each not in record.values:
                    record.values[each], record.syntaxes[each] = found, "meta" if describes else "page"
        record.typed = self._types.fit(re.split(r"[:.]", "".join(markup.meta.get("og:type", [])[:1]))) is Fit.EXACT
        return record if record.values else None


def _url(node: Node, locale: PageLocale) -> str:
    own = next(iter(node.first("url", "mainEntityOfPage", "link", "permalink")), "")
    written = own if isinstance(own, str) else own.text("url") or own.id
    return (written and urls.resolve(written, locale.base)) or ""
