"""A quick look for signs of a record. It spares most pages the work of extraction, and narrows it on many others."""

import re
from collections.abc import Iterator
from itertools import filterfalse, islice
from typing import NamedTuple
from urllib.parse import unquote

from turbohtml import Element

from ontocrawl.extraction.page import Page
from ontocrawl.extraction.records.embedded import is_linked_data
from ontocrawl.extraction.records.labelling import IMPRINT
from ontocrawl.extraction.records.phrases import FIRST_UNSPACED, any_of, spellings, unaccented, words
from ontocrawl.extraction.records.scan import Kit
from ontocrawl.extraction.records.values import ISBN_13
from ontocrawl.extraction.records.wording import OF_THE_TRADE
from ontocrawl.ontology.domain import Phrase
from ontocrawl.ontology.shape import Field, ValueType

ENOUGH_SIGNS = 2
_SHORT = 120
_PARTICLE = 3
_MOST_CLIMBED = 24
_BLANKS = " \t\n\r\f\xa0\u2009\u202f\u3000\u200e\u200f"
_CONTEXT = "h1, [class*=readcrumb i], [id*=readcrumb]"


class Glance(NamedTuple):
    root: Element
    """The part of the page that is worth reading."""
    in_context: bool
    """The page's title, address, logo, top heading or breadcrumbs have a term of the domain, or an entry led to it."""


class _Look(NamedTuple):
    text: str
    """The short strings of an element, one on each line. Labels and values are short."""
    fields: list[Field]
    """A field for each of its labels and lead-ins there."""


class Signs:
    """A page needs two signs: of its topic, or of a field that tells what a thing is. An ISBN or markup is enough."""

    def __init__(self, kit: Kit) -> None:
        self._kit = kit
        wording = kit.wording
        phrases = ((each, field) for field in wording.telling for each in (*field.terms, *field.keywords))
        self._labels = {spelling: field for phrase, field in phrases for spelling in _spellings(phrase)}
        self._kinds = {each for term in wording.shape.kinds for each in (term.text, term.text.capitalize())}
        terms = (*wording.shape.kinds, *wording.shape.topics)
        self._term_words = {form[0] for term in terms for form in spellings(term.text)}
        self._of_type = {field.value_type: field for field in reversed(wording.telling)}
        people = wording.of_type[ValueType.PERSON]
        lead_ins = (
            word for field in people for each in field.keywords for word in _spellings(each) if not word.isupper()
        )
        self._lead_in = re.compile(rf"\n(?:(?:{any_of(lead_ins)}) [^\W\da-z]\S* +\w|/ [^\W\da-z][^\n]*\.)")
        roles = (each.text for field in people for each in field.keywords if each.text >= FIRST_UNSPACED)
        self._role = re.compile(rf"[ ／(（]{any_of(roles)}(?!\w)")
        self._classes = {
            field: f'[class*="{field.name}" i], [itemprop="{field.name}"]'
            for field in wording.telling
            if field.name.isalnum()
        }
        self._person_classes = ", ".join(self._classes[field] for field in people if field in self._classes)

    def glance(self, page: Page) -> Glance | None:
        body = page.document.find("body")
        if body is None:
            return None
        look, in_context, decisive = self._look(body), self._in_context(page), self._kit.wording.decisive
        if not decisive.isdisjoint(look.fields):
            return Glance(self._narrowed(page, body, look), in_context)
        fields = {*look.fields, *self._by_form(look.text, page.url)}
        lacking = ENOUGH_SIGNS - len(fields) - in_context
        is_likely = (
            lacking <= 0
            or not decisive.isdisjoint(fields)
            or (lacking == 1 and self._has_other_sign(body, look.text, fields))
            or self._in_markup(page)
        )
        return Glance(body, in_context) if is_likely else None

    def _look(self, element: Element) -> _Look:
        short = [text for text in element.stripped_strings if len(text) < _SHORT]
        fields = list(filter(None, map(self._labels.get, short + _inner_labels(short))))
        text = "\n" + "\n".join(short)
        if person := self._of_type.get(ValueType.PERSON):
            fields += [person] * len(self._lead_in.findall(text))
            if not text.isascii():
                fields += [person] * len(self._role.findall("\n".join(filterfalse(str.isascii, short))))
        return _Look(text, fields)

    def _by_form(self, text: str, url: str) -> Iterator[Field]:
        values = self._kit.values
        if (field := self._of_type.get(ValueType.ISBN)) and ("ISBN" in text or _has_isbn(text) or _has_isbn(url)):
            yield field
        if (field := self._of_type.get(ValueType.MONEY)) and values.money.seen_in(text):
            yield field
        if (field := self._of_type.get(ValueType.ORGANIZATION)) and " : " in text and IMPRINT.search(text):
            yield field
        yield from (field for field, patterns in values.patterns.items() if any(each.search(text) for each in patterns))

    def _has_other_sign(self, body: Element, text: str, fields: set[Field]) -> bool:
        if not self._kinds.isdisjoint(text.split("\n")):
            return True
        classes = ", ".join(selector for field, selector in self._classes.items() if field not in fields)
        return bool(classes and body.select_one(classes))

    def _in_context(self, page: Page) -> bool:
        if page.response.entry:
            return True
        logo = page.document.find("img")
        said = (page.title, logo and logo.attr("alt"), unquote(page.url))
        return self._has_term(" ".join(text[:300] for text in said if text)) or any(
            self._has_term(" ".join(islice(each.stripped_strings, 12))[:300])
            for each in page.document.select(_CONTEXT)[:4]
        )

    def _has_term(self, text: str) -> bool:
        said = words(text)
        return not self._term_words.isdisjoint(said) and not self._kit.wording.roles(said).isdisjoint(OF_THE_TRADE)

    def _in_markup(self, page: Page) -> bool:
        markup, wording = self._kit.markup, self._kit.wording
        items = page.document.select("[itemtype], [itemprop], [typeof], .Z3988")
        fields = {markup.field(each.attr("itemprop") or "") for each in items}.intersection(wording.telling)
        return (
            len(fields) >= ENOUGH_SIGNS
            or not fields.isdisjoint(wording.decisive)
            or any(map(self._is_typed, items))
            or any(map(self._tells, page.document.iter_elements(("script", "meta"))))
        )

    def _is_typed(self, item: Element) -> bool:
        types = (item.attr("itemtype") or item.attr("typeof") or "").split()
        return item.has_class("Z3988") or any(self._kit.markup.type_sign.search(f'"{each}"') for each in types)

    def _tells(self, element: Element) -> bool:
        markup = self._kit.markup
        if element.tag == "meta":
            content, prefix = (element.attr("content") or "")[:40], (element.attr("name") or "").partition("_")[0]
            is_typed = content.lower().rpartition(".")[2] in markup.types
            return bool(content) and (is_typed or prefix in markup.citation_prefixes or _has_isbn(content))
        if not (text := element.text):
            return False
        if is_linked_data(element):
            return _has_isbn(text) or bool(markup.type_sign.search(text))
        return bool(markup.state_sign.search(text))

    def _narrowed(self, page: Page, body: Element, whole: _Look) -> Element:
        """The smallest element that holds the page's own heading, every label and byline, and an amount if any."""
        agreeing = (each for each in body.iter_elements(("h1", "h2")) if page.title.startswith(_opening(each)))
        heading = next((each for each in agreeing if not each.closest("header, a")), None)
        for element in islice(heading.ancestors, _MOST_CLIMBED) if heading else ():
            if isinstance(element, Element) and (element == body or self._holds_all(element, body, whole)):
                return element
        return body

    def _holds_all(self, element: Element, body: Element, whole: _Look) -> bool:
        own, money, seen_in = self._look(element), self._of_type.get(ValueType.MONEY), self._kit.values.money.seen_in
        if sum(field is not money for field in own.fields) < sum(field is not money for field in whole.fields):
            return False
        if not seen_in(own.text) and seen_in(whole.text):
            return False
        classes = self._person_classes
        people = body.select(classes) if classes else []
        return not people or len(element.select(classes)) == len(people)


def _spellings(phrase: Phrase) -> set[str]:
    """The ways in which a label is written, so that no page's text has to be brought to one case."""
    text = phrase.text
    if len(text) <= _PARTICLE and text.islower():  # With capitals, "de" is a country and "van" a vehicle.
        return {text, text.capitalize()} if phrase.language == "en" else {text}
    forms = (form + ending for form in {text, unaccented(text)} for ending in ("", "s", "(s)"))
    return {each for form in forms for each in (form, form.lower(), form.capitalize(), form.title(), form.upper())}


def _inner_labels(texts: list[str]) -> list[str]:
    """What stands before a text's first colon, and a label such as "Price (net)" without its remark or its brackets.

    Few texts have either mark, so cutting all of them at once is faster than asking each.
    """
    joined = "\0" + "\0".join(texts)
    parts = joined.replace("：", ":").split(":")[:-1]
    labels = [part.rpartition("\0")[2].rstrip(_BLANKS) for part in parts if "\0" in part]
    for part in "\0".join((joined, *labels, "")).split(")\0")[:-1]:
        text = part.rpartition("\0")[2] + ")"
        if len(text) < _SHORT // 3:
            labels += text.partition(" (")[0] if " (" in text else "", text.replace("(", "").replace(")", "")
    return labels


def _opening(element: Element) -> str:
    """Its first text, or else what no title begins with."""
    return next(element.stripped_strings, "\0")


def _has_isbn(text: str) -> bool:
    return "97" in text and bool(ISBN_13.search(text))
