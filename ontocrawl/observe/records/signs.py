"""A quick look for signs of a record. It spares most pages the work of extraction, and narrows it on many others."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import unquote

from turbohtml import Element

from ontocrawl.observe.page import Page
from ontocrawl.observe.records.layout import ancestors
from ontocrawl.observe.records.phrases import fold, unaccented, words
from ontocrawl.observe.records.reading import IMPRINT
from ontocrawl.observe.records.values import ISBN_13, Values
from ontocrawl.observe.records.wording import Role, Wording
from ontocrawl.ontology.shape import Field, ValueType

_SHORT = 120
_ENOUGH = 2
_LABEL_ENDS = " \u00a0\u200e\u200f\n\t"
_CONTEXT = "h1, [class*=breadcrumb i], [id*=breadcrumb i]"


class Glance(NamedTuple):
    root: Element
    """The part of the page that is worth reading."""
    in_context: bool
    """The page's title, address, top heading or breadcrumbs have a term of the domain, or an entry led to it."""


class Signs:
    """A page needs two signs: of its topic, or of a field that tells what a thing is. An ISBN or markup is enough."""

    def __init__(self, wording: Wording, values: Values) -> None:
        self._wording = wording
        self._values = values
        self._labels = {
            spelling: field
            for field in wording.telling
            for phrase in (*field.terms, *field.keywords)
            for ending in ("", "s", "(s)")
            for spelling in (fold(phrase.text) + ending, unaccented(fold(phrase.text)) + ending)
        }
        self._kinds = {fold(term.text) for field in wording.fields for term in field.known_values}
        self._by_type = {field.value_type: field for field in reversed(wording.telling)}
        self._decisive = {field for field in wording.telling if (field.evidence or 0) >= wording.general.least_evidence}
        people = wording.of_type(ValueType.PERSON)
        lead_ins = {word for field in people for each in field.keywords for word in (each.text, each.text.capitalize())}
        self._lead_in = re.compile(rf"\n(?:{'|'.join(map(re.escape, sorted(lead_ins))) or '(?!)'}) [^\W\da-z]")
        self._classes = {field: f'[class*="{field.name}" i]' for field in wording.telling if field.name.isalnum()}
        self._person_classes = ", ".join(self._classes[field] for field in people if field in self._classes)

    def glance(self, page: Page) -> Glance | None:
        body = page.document.find("body")
        if body is None:
            return None
        strings = list(body.stripped_strings)
        short = [text for text in strings if len(text) < _SHORT]
        counts, text = self._count(short), "\n".join(short)
        if not self._decisive.isdisjoint(counts):
            return Glance(self._narrowed(page, body, counts, text), self._in_context(page))
        in_context = self._in_context(page)
        fields = {*counts, *self._by_form(text, page.url)}
        spare = len(fields) + in_context - _ENOUGH
        likely = (
            spare >= 0
            or not self._decisive.isdisjoint(fields)
            or (spare == -1 and self._has_other_sign(body, text, fields))
            or self._in_markup(page)
        )
        return Glance(body, in_context) if likely else None

    def _count(self, strings: list[str]) -> Counter[Field]:
        """How often each field's label or lead-in occurs."""
        text = "\n" + "\n".join(strings)
        lines = fold(text).replace("：", ":").split("\n")
        labels = self._labels
        counts = Counter(
            [labels[head] for line in lines if (head := line.partition(":")[0].strip(_LABEL_ENDS)) in labels]
        )
        if ValueType.PERSON in self._by_type and (bylines := self._lead_in.findall(text)):
            counts[self._by_type[ValueType.PERSON]] += len(bylines)
        return counts

    def _by_form(self, text: str, url: str) -> Iterable[Field]:
        if ValueType.ISBN in self._by_type and ("ISBN" in text or _has_isbn(text) or _has_isbn(url)):
            yield self._by_type[ValueType.ISBN]
        if ValueType.MONEY in self._by_type and self._values.money.seen_in(text):
            yield self._by_type[ValueType.MONEY]
        if ValueType.ORGANIZATION in self._by_type and " : " in text and IMPRINT.search(text):
            yield self._by_type[ValueType.ORGANIZATION]
        yield from (field for field, each in self._values.patterns.items() if any(one.search(text) for one in each))

    def _has_other_sign(self, body: Element, text: str, fields: set[Field]) -> bool:
        if not self._kinds.isdisjoint(fold(text).split("\n")):
            return True
        classes = ", ".join(selector for field, selector in self._classes.items() if field not in fields)
        return bool(classes and body.select_one(classes))

    def _in_context(self, page: Page) -> bool:
        if page.response.entry:
            return True
        elements = [page.document.find("title"), *page.document.select(_CONTEXT)[:4]]
        texts = [unquote(page.url), *(" ".join(each.stripped_strings)[:300] for each in elements if each)]
        return not self._wording.roles(words(" ".join(texts))).isdisjoint({Role.KIND, Role.TOPIC})

    def _in_markup(self, page: Page) -> bool:
        wording = self._wording
        for element in page.document.select("script:not([src]), meta[content], [itemtype], [typeof], .Z3988"):
            if element.tag == "script":
                is_linked_data = "ld+json" in (element.attr("type") or "").lower()
                if (wording.type_sign if is_linked_data else wording.state_sign).search(element.text):
                    return True
            elif element.tag == "meta":
                content, name = element.attr("content") or "", element.attr("name") or ""
                if content.lower().rpartition(".")[2] in wording.types or _has_isbn(content[:40]):
                    return True
                if name.partition("_")[0] in wording.citation_prefixes:
                    return True
            elif wording.type_sign.search(
                f'{element.attr("itemtype") or element.attr("typeof")}"'
            ) or element.has_class("Z3988"):
                return True
        return False

    def _narrowed(self, page: Page, body: Element, counts: Counter[Field], text: str) -> Element:
        """The smallest element that holds the page's own heading, every label and byline, and an amount if any."""
        title = page.document.find("title")
        title_text = " ".join(title.text.split()) if title else ""
        headings = (each for each in body.iter_elements(("h1", "h2")) if not each.closest("header, a"))
        heading = next((each for each in headings if title_text.startswith(next(each.stripped_strings, "\0"))), None)
        money = self._by_type.get(ValueType.MONEY)
        wanted = counts.total() - counts[money] if money else counts.total()
        for element in ancestors(heading) if heading else ():
            short = [each for each in element.stripped_strings if len(each) < _SHORT]
            found = self._count(short) if len(short) >= wanted else Counter()
            if (
                element != body
                and found.total() - (found[money] if money else 0) == wanted
                and self._is_whole(element, body, "\n".join(short), text)
            ):
                return element
        return body

    def _is_whole(self, element: Element, body: Element, own_text: str, text: str) -> bool:
        seen_in = self._values.money.seen_in
        if not seen_in(own_text) and seen_in(text):
            return False
        classes = self._person_classes
        return not classes or len(element.select(classes)) == len(body.select(classes))


def _has_isbn(text: str) -> bool:
    return "97" in text and bool(ISBN_13.search(text))
