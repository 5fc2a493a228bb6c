"""A quick look for signs of a record, which spares most pages of a crawl the work of extraction."""

from itertools import islice
from urllib.parse import unquote

from turbohtml import Element

from ontocrawl.extraction.markup import MarkupMapper
from ontocrawl.extraction.page import Page
from ontocrawl.extraction.records.scan import SHORT, is_passage
from ontocrawl.extraction.records.scorer import is_text_class
from ontocrawl.extraction.records.terms import PhraseRole, Terms
from ontocrawl.extraction.values import PageLocale, Readers
from ontocrawl.ontology.shape import ValueType

_TELLING = 0.3
"""The oc:evidence from which a field's label is a sign."""
_LABEL_LENGTH = 24
_STEM = 7
_FEW_TEXTS = 40
"""A page with fewer text nodes may hold its record in a script."""
_ANY_LOCALE = PageLocale("", "")
_CONTEXT = "h1, [class*=readcrumb]:not(body, :has(h1))"
_EVERYWHERE = (ValueType.PERSON, ValueType.MONEY, ValueType.DATE)
"""Pages of every kind have bylines, prices and dates."""


class Prefilter:
    """A page is read if it names the domain where it says what it is about, or shows two of the class's fields."""

    def __init__(self, terms: Terms, readers: Readers, mapper: MarkupMapper) -> None:
        self._terms, self._readers, self._mapper = terms, readers, mapper
        telling = [field for field in terms.fields[1:] if terms.evidence(field) >= _TELLING]
        self._decisive = terms.decisive
        ambiguous = {
            text.lower()
            for text, (role, field, _) in terms.entries
            if role is PhraseRole.KEYWORD and field not in telling
        }
        self._labels = {
            text.lower() + ending: field
            for text, (role, field, _) in terms.entries
            if field in telling
            if role is PhraseRole.TERM
            or (role is PhraseRole.KEYWORD and len(text.encode()) > 3 and text.lower() not in ambiguous)
            for ending in ("", "s", "(s)")
        }
        self._last_words = {
            each.text.lower(): field
            for field in telling
            for each in (*field.terms, *field.keywords)
            if each.text.lower() in self._labels and (each in field.terms or field.value_type is ValueType.INTEGER)
        }
        self._known_values = {each.text.lower() for field in terms.fields for each in field.known_values}
        self._kinds = {word + ending for word in terms.kind_words for ending in ("", "s")}
        self._amount = next((field for field in telling if field.value_type is ValueType.MONEY), None)
        lists = [field for field in telling if is_passage(field) and field.is_list and field.name.isalnum()]
        self._stems = tuple(field.name.lower()[:_STEM] for field in lists)
        named = (*self._stems, *terms.kind_words) if lists else ("price",) * terms.is_broad
        self._markers = ", ".join(["meta[name=citation_title]", *(f'[class*="{name}" i]' for name in sorted(named))])

    def passes(self, page: Page, body: Element) -> bool:
        return (
            is_text_class(self._terms.shape)
            or bool(page.response.entry)
            or self._names_domain(page)
            or self._mapper.may_describe(page)
            or self._shows_fields(page, body)
            or page.document.select_one(self._markers) is not None
        )

    def reason(self) -> str:
        """Why a page does not pass."""
        return (
            f"No sign of a {self._terms.shape.name}: no term of the domain is in the page's title, address, top "
            "heading or breadcrumbs, no markup declares one, and it does not show the labels of two properties."
        )

    def _names_domain(self, page: Page) -> bool:
        logo = page.document.find("img")
        headings = (" ".join(islice(each.stripped_strings, 12)) for each in page.document.select(_CONTEXT)[:4])
        texts = (page.title, unquote(page.url), logo.attr("alt") or "" if logo else "", *headings)
        is_search = PhraseRole.RESULTS in self._terms.roles(page.title[:SHORT])
        roles = self._terms.roles(" ".join(text[:SHORT] for text in texts))
        return is_search or PhraseRole.KIND in roles or PhraseRole.TOPIC in roles

    def _shows_fields(self, page: Page, body: Element) -> bool:
        """Whole texts are compared at once, since even splitting each into words would take too long."""
        short = [text for text in body.stripped_strings if len(text) < SHORT]
        joined = "\n".join(short).lower().replace("：", ":")
        for field in self._decisive:
            name = field.name.lower()
            if name in joined or (len(short) < _FEW_TEXTS and name.encode() in page.response.body):
                return True
            if self._readers[field].find(joined, _ANY_LOCALE):
                return True
        parts = set(map(str.strip, joined.replace(":", "\n").split("\n")))
        endings = {part.rpartition(" ")[2] for part in parts if len(part) < _LABEL_LENGTH}
        labels = {text: self._labels[text] for text in self._labels.keys() & parts}
        labels |= {word: self._last_words[word] for word in self._last_words.keys() & endings}
        # A listing may have no label at all, and say "Paperback" of each item.
        known = min(2, sum(joined.count(f"\n{text}\n") for text in self._known_values & parts))
        if self._decisive and not known and all(field.value_type in _EVERYWHERE for field in labels.values()):
            return self._terms.names_host(page.url) and bool(labels)
        signs = len(set(labels.values())) + self._terms.is_broad + known
        if signs > 1 or any(word.startswith(self._stems) for word in endings if self._stems):
            return True
        is_plain = any(f"{text}:" in joined or field.value_type is ValueType.INTEGER for text, field in labels.items())
        if not signs or (self._decisive and labels and not is_plain):
            return False
        # One more sign will do for a class that has no identifier to go by.
        names_class = self._terms.names_host(page.url) or not self._kinds.isdisjoint(endings)
        if names_class and is_plain:
            return True
        amount = self._amount if self._amount not in labels.values() or self._terms.is_broad else None
        return bool(amount and self._readers[amount].find(" ".join(short), _ANY_LOCALE))
