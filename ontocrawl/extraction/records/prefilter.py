"""A quick look for signs of a record, which spares most pages of a crawl the work of extraction."""

from itertools import islice
from urllib.parse import unquote

from turbohtml import Element

from ontocrawl.extraction.markup import MarkupMapper
from ontocrawl.extraction.page import Page
from ontocrawl.extraction.records.scan import SHORT, is_passage
from ontocrawl.extraction.records.scorer import is_text_class
from ontocrawl.extraction.records.terms import Role, Terms
from ontocrawl.extraction.values import Readers, locale_of
from ontocrawl.ontology.shape import Field, ValueType

_TELLING = 0.3
"""The oc:evidence from which a field's label is a sign."""
_LABEL_LENGTH = 40
_CONTEXT = "h1, [class*=readcrumb], [id*=readcrumb]"


class Prefilter:
    """A page is read if it names the domain where it says what it is about, or shows two of the class's fields."""

    def __init__(self, terms: Terms, readers: Readers, mapper: MarkupMapper) -> None:
        self._terms, self._readers, self._mapper = terms, readers, mapper
        shape = terms.shape
        telling = [field for field in terms.fields[1:] if terms.evidence(field) >= _TELLING]
        self._labels = {
            text.lower() + ending: field
            for text, (role, field, language) in terms.entries
            if field in telling and role in (Role.TERM, Role.KEYWORD) and (len(text) > 3 or language in ("", "en"))
            for ending in ("", "s", "(s)")
        }
        self._last_words = {term.text.lower(): field for field in telling for term in field.terms}
        self._decisive = [field for field in telling if terms.evidence(field) >= 1]
        # Many pages have a link to "Books". That is a sign only for a class that has no better ones.
        self._kinds = {word + ending for word in terms.kind_words for ending in ("", "s") if not self._decisive}
        self._amount = next((field for field in telling if field.value_type is ValueType.MONEY), None)
        passages = [field for field in telling if is_passage(field)]
        self._is_text = is_text_class(shape)
        named = [field.name.lower()[:8] for field in passages if field.name.isalnum() and field.is_list]
        self._markers = ", ".join(["meta[name=citation_title]", *(f'[class*="{name}" i]' for name in named)])

    def passes(self, page: Page, body: Element) -> bool:
        if self._is_text or page.response.entry or self._names_domain(page):
            return True
        names = (spelling for field in self._decisive for spelling in (field.name.lower(), field.name.upper()))
        if any(name.encode() in page.response.body for name in names) or self._mapper.may_describe(page):
            return True
        return len(self._fields_shown(page, body)) + self._terms.is_broad > 1 or bool(
            page.document.select_one(self._markers)
        )

    def reason(self, page: Page, body: Element) -> str:
        """Why a page does not pass."""
        shown = ", ".join(field.name for field in self._fields_shown(page, body))
        return (
            f"No sign of a {self._terms.shape.name}: no term of the domain is in the page's title, address, top "
            "heading or breadcrumbs, no markup declares one, and it shows "
            + (f"only {shown}." if shown else "no property's label.")
        )

    def _names_domain(self, page: Page) -> bool:
        logo = page.document.find("img")
        headings = (" ".join(islice(each.stripped_strings, 12)) for each in page.document.select(_CONTEXT)[:4])
        texts = (page.title, unquote(page.url), logo.attr("alt") or "" if logo else "", *headings)
        return self._terms.names_domain(" ".join(text[:SHORT] for text in texts))

    def _fields_shown(self, page: Page, body: Element) -> list[Field]:
        """The fields whose label is a text node or stands before a colon. Amounts are sought only if they matter."""
        short = [text for text in body.stripped_strings if len(text) < SHORT]
        joined = "\n".join(short)
        parts = {part.strip() for part in joined.lower().replace("：", "\n").replace(":", "\n").split("\n")}
        found = {self._labels[part] for part in self._labels.keys() & parts}
        endings = {part.rpartition(" ")[2] for part in parts if len(part) < _LABEL_LENGTH // 2}
        found.update(self._last_words[word] for word in self._last_words.keys() & endings)
        if found and (self._terms.names_host(page.url) or not self._kinds.isdisjoint(endings)):
            return self._terms.fields
        locale = locale_of(page, ())
        if any(self._readers[field].find(joined, locale) for field in self._decisive):
            return self._terms.fields
        is_one_short = len(found) + self._terms.is_broad == 1
        if self._amount and is_one_short and self._readers[self._amount].find(" ".join(short), locale):
            found.add(self._amount)
        return [field for field in self._terms.fields if field in found]
