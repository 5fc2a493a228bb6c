"""The records of one shape that a page's markup describes."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace

from turbohtml import Element

from ontocrawl.extraction.markup.fields import FieldMapper, Values
from ontocrawl.extraction.markup.graph import Markup, read_markup
from ontocrawl.extraction.markup.json_data import JsonGraph, decode_assignments
from ontocrawl.extraction.markup.meta import meta_nodes, shared_image
from ontocrawl.extraction.markup.node import Node, key
from ontocrawl.extraction.markup.type_fit import Fit, TypeMatcher
from ontocrawl.extraction.markup.variants import IDENTIFYING, VariantReader
from ontocrawl.extraction.page import Page
from ontocrawl.extraction.values import Found, PageLocale, Readers
from ontocrawl.ontology.shape import Field, RecordShape, ValueType
from ontocrawl.text.phrases import any_of
from ontocrawl.text.tokens import Words, words
from ontocrawl.web import urls

_LEAST_EVIDENCE = 0.3
"""The oc:evidence from which a field's key makes a script worth decoding."""


@dataclass(slots=True, eq=False)
class MarkupRecord:
    """What markup says of one thing, or of one edition or variant of it."""

    values: Values
    syntax: str
    """"json-ld", "microdata", "rdfa", "coins", "meta", "script", "feed" or "json"."""
    typed: bool
    """True if it is declared to be of the shape's class, and not only of a general one such as Product."""
    main: bool = False
    """True if it seems to be what the page is about. Several records can be, if they are one thing or its variants."""
    url: str = ""
    node: Node | None = None
    syntaxes: dict[Field, str] = field(default_factory=dict)
    """The syntax of each value. "page" is for meta tags that may describe the page, with its webmaster as author."""

    def __post_init__(self) -> None:
        self.syntaxes = dict.fromkeys(self.values, self.syntax) | self.syntaxes

    @property
    def element(self) -> Element | None:
        """The element of a microdata or RDFa item."""
        return self.node.element if self.node else None


class MarkupMapper:
    """Finds the nodes that describe records of one shape, and reads them."""

    def __init__(self, shape: RecordShape, readers: Readers) -> None:
        self._shape, self._readers = shape, readers
        self._types = TypeMatcher(shape, readers)
        self._fields = FieldMapper(shape, readers)
        self._variants = VariantReader(self._fields, readers)
        self._subject_keys, self._value_keys = (
            {key(name) for name in readers.words("markup", kind)} for kind in ("subjectKey", "valueOnlyKey")
        )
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
            fits = {self._types.fit(node.types) for node, is_subject, _ in self._walk(markup) if is_subject}
        return Fit.OTHER in fits and Fit.EXACT not in fits

    def records(self, markup: Markup, locale: PageLocale) -> list[MarkupRecord]:
        """The page's likeliest subject comes first, and the record of its meta tags last."""
        locale = locale._replace(currency=locale.currency or markup.currency)
        with markup.budget.limit():
            return self._records(markup, locale)
        return []

    def _records(self, markup: Markup, locale: PageLocale) -> list[MarkupRecord]:
        things = list(self._declared(markup, locale))
        if not any(thing[0].typed or len(thing[0].values) > 2 for thing in things):
            things += self._in_scripts(markup, locale)
        self._choose_subject(things, markup)
        things.sort(key=lambda thing: _precedence(thing[0]))
        things += [[record] for record in [self._of_meta_tags(markup, locale)] if record]
        for thing in things:
            if thing[0].main:
                self._add_page_knowledge(thing, markup, locale)
        return [record for thing in things for record in thing]

    def read(self, node: Node, locale: PageLocale, offers: Iterable[Node] = ()) -> list[MarkupRecord]:
        """The records of one node: its own, and one for each of its editions or variants."""
        typed = self.is_typed(node)
        return [
            MarkupRecord(values, node.syntax, typed, url=_url(own, locale) or _url(node, locale), node=node)
            for own, values in self._variants.read([node, *offers], locale)
        ]

    def _add_page_knowledge(self, thing: list[MarkupRecord], markup: Markup, locale: PageLocale) -> None:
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

    def _declared(self, markup: Markup, locale: PageLocale) -> Iterator[list[MarkupRecord]]:
        """The records of each thing. Here `main` says only that it is not listed inside another."""
        read: set[Node] = set()
        for node, is_subject, offers in self._walk(markup):
            fit = self._types.fit(node.types)
            is_offer_of_another = any("name" in item.properties for item in node.nodes("itemOffered"))
            if node in read or fit not in (Fit.EXACT, Fit.OPEN) or is_offer_of_another:
                continue
            records = [each for each in self.read(node, locale, offers) if self._says_enough(each, is_subject, node)]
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

    def _walk(self, markup: Markup) -> Iterator[tuple[Node, bool, list[Node]]]:
        """Each node, outermost first, with whether it may be the page's subject, and the offers that point to it."""
        listed = {item for node in markup.nodes for item in _listed_by(node)}
        queue = [(node, node not in listed) for node in markup.roots]
        offers: dict[Node, list[Node]] = {}
        for node in markup.nodes:
            for item in node.nodes("itemOffered"):
                offers.setdefault(item, []).append(node)
        seen = set(markup.roots)
        for node, is_subject in queue:
            yield node, is_subject, offers.get(node, [])
            for name in (name for name in node.properties if name not in self._value_keys):
                inner = [each for each in node.nodes(name) if each not in seen]
                seen.update(inner)
                queue += [(each, is_subject and name in self._subject_keys) for each in inner]

    def _in_scripts(self, markup: Markup, locale: PageLocale) -> Iterator[list[MarkupRecord]]:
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
    ) -> Iterator[list[MarkupRecord]]:
        """The records of each node that has a name, and values that show it to be of the shape's class."""
        name_keys = set(self._fields.keys[self._shape.name_field])
        read: set[Node] = set()
        for node in nodes:
            if node in read or name_keys.isdisjoint(node.properties) or self._types.fit(node.types) is Fit.FURNITURE:
                continue
            records = [each for each in self.read(node, locale) if self._shape.name_field in each.values]
            if records := list(filter(shows_class, records)):
                read.update([node], self._variants.described_by(node))
                yield records

    def _choose_subject(self, things: list[list[MarkupRecord]], markup: Markup) -> None:
        """Of the things that may be the subject, it is the one at the page's URL or in its title, or the only one."""
        names = {id(thing): self._name(thing[0]) for thing in things if thing[0].main}
        distinct = len(set(filter(None, names.values())))
        title = f" {' '.join(words(markup.title))} "
        own = set(map(_without_query, markup.own_urls))

        def rank(thing: list[MarkupRecord]) -> tuple[bool, bool, bool, int]:
            name, url = names[id(thing)], thing[0].url
            is_here = url in markup.own_urls or ("?" not in url and url in own)
            is_alone = distinct <= (not url) + 1 and thing[0].syntax != "script"
            return is_here, bool(name) and f" {' '.join(name)} " in title, is_alone, len(thing[0].values)

        best = max((thing for thing in things if thing[0].main), key=rank, default=None)
        subject = {names[id(best)], ()} if best and any(rank(best)[:3]) else set()
        for thing in things:
            is_main = thing[0].main and (names[id(thing)] in subject or bool(subject and rank(thing)[0]))
            for record in thing:
                record.main = is_main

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

    def _name(self, record: MarkupRecord) -> Words:
        found = record.values.get(self._shape.name_field)
        return words(str(found.values[0])) if found else ()


def _url(node: Node, locale: PageLocale) -> str:
    own = next(iter(node.first("url", "mainEntityOfPage", "link", "permalink")), "")
    written = own if isinstance(own, str) else own.text("url") or own.id
    return (written and urls.resolve(written, locale.base)) or ""


def _precedence(record: MarkupRecord) -> tuple[bool, bool, bool, int]:
    """Shops describe each size as a product. One that has the first option, such as InStock, speaks for them all."""
    is_lesser = any(each.options and found.values[0] != each.options[0].name for each, found in record.values.items())
    return not record.main, not record.typed, record.main and is_lesser, -len(record.values) * record.main


_GENERAL = frozenset({ValueType.NAME, ValueType.URL, ValueType.IMAGE, ValueType.LONG_TEXT, ValueType.LANGUAGE})
"""Anything has values of these types, so they do not show what a node is."""


def _listed_by(node: Node) -> list[Node]:
    """The things in a list, which JSON-LD may also describe at the top of its graph."""
    elements = [] if "BreadcrumbList" in node.types else node.nodes("itemListElement")
    return [*elements, *(item for element in elements for item in element.nodes("item"))]


def _without_query(url: str) -> str:
    return url.partition("?")[0]
