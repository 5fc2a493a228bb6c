"""One page as the recognisers and features of one class see it: its layout, with what its texts and names say."""

import re
from functools import cached_property
from itertools import accumulate, islice
from urllib.parse import unquote

from ontocrawl.extraction.dom import GLUED, HEADINGS, LINE, Box, Layout
from ontocrawl.extraction.markup import read_markup
from ontocrawl.extraction.page import Page
from ontocrawl.extraction.records.model import Candidate
from ontocrawl.extraction.records.terms import ClassNames, PhrasePlace, PhraseRole, Said, Terms
from ontocrawl.extraction.values import Found, PageLocale
from ontocrawl.ontology.shape import Field, ValueType
from ontocrawl.text.tokens import Words, words
from ontocrawl.web import urls

NAMED_TYPES = (ValueType.PERSON, ValueType.ORGANIZATION)
SHORT = 160
"""A text node longer than this is prose: it is no label, and holds no value but a passage."""
COLONS = (":", "：")

_ALWAYS_SOUGHT = (ValueType.NAME, ValueType.ORGANIZATION)
"""Even where markup gives the page's own: the name's place anchors the other values, and teasers have other makers."""
_LINKING = (ValueType.URL, ValueType.IMAGE, ValueType.RECORD)
_NAMING = ("class", "id", "itemprop", "data-testid", "rel")
_CHOSEN = ("aria-selected", "aria-checked", "aria-pressed")
_OF_VALUES = frozenset({"selected", "struck"})
_NO_ZONES = frozenset[str]()
_VALUE_NODES = 10
_ZONE_OF_TAG = {
    "nav": "nav", "header": "header", "footer": "footer", "aside": "aside", "form": "form", "button": "button",
    "del": "struck", "s": "struck", "strike": "struck", "figure": "caption", "figcaption": "caption",
    "dialog": "unseen",
}  # fmt: skip
_POINTS = (".", ",")
_CENTS = re.compile(r"\d\d(?: ?[^\w\s.,%:/-].*)?")
_WHOLE_AMOUNT = re.compile(r"(?<![\d.,])\d{1,3}(?:[., ]?\d{3})*$")
_TITLE_BAR = re.compile(r"\s+[-–—|·•»›>/]+\s+|\s*[|｜]\s*|\s::\s|(?<=[^\x00-\u2e7f])[-_]")
_TITLE_SEPARATOR = re.compile(rf"{_TITLE_BAR.pattern}|\s*:+\s+|：")


def is_passage(field: Field) -> bool:
    """True if the field's value is a stretch of the page: long text, or a list of texts."""
    return field.value_type is ValueType.LONG_TEXT or (field.is_list and field.value_type is ValueType.TEXT)


def has_words(text: str) -> bool:
    return text[:1].isalnum() or any(map(str.isalnum, text))


class Scan:
    """Each question about the page is answered when it is first asked, and then kept."""

    def __init__(self, page: Page, layout: Layout, locale: PageLocale, terms: Terms, settled: set[Field]) -> None:
        self.markup = read_markup(page)
        self.settled = settled
        self.fields = [field for field in terms.fields if field not in settled or field.value_type in _ALWAYS_SOUGHT]
        self.page, self.layout, self.locale, self.terms = page, layout, locale, terms
        self.readers, self.shape, self.texts = terms.readers, terms.shape, layout.texts
        self._zones: dict[Box, frozenset[str]] = {}
        self._all_zones: dict[tuple[Box, int], frozenset[str]] = {}
        # Pages share what readers remember, if the address is left out where no link or site's currency needs it.
        bases = dict.fromkeys(_LINKING, locale.base) | {ValueType.MONEY: f"http://{urls.site(locale.base)}/"}
        self._locales = {each: locale._replace(base=bases.get(each.value_type, "")) for each in terms.fields}
        self._language = locale.language or "en"

    def said(self, text: str) -> Said:
        return self.terms.said[text, self._language]

    def find(self, field: Field, text: str) -> list[Found]:
        return self.readers.found[text, field, self._locales[field]]

    def has_given_name(self, name: str) -> bool:
        """True for "Jane Austen" and "Austen, Jane"."""
        said = self.said(name.rpartition(", ")[2]).words
        return 0 < len(said) < 5 and said[0] in self.terms.given_names

    @cached_property
    def mentions(self) -> dict[int, Said]:
        """The short text nodes that mention any phrase, by number."""
        read = ((at, self.said(text)) for at, text in enumerate(self.texts) if len(text) <= SHORT)
        return {at: said for at, said in read if said.labels or said.roles or said.counters or said.known_values}

    @cached_property
    def class_names(self) -> dict[Box, ClassNames]:
        """Of the boxes that have any."""
        named = ((box, names_of(box)) for box in self.layout.boxes)
        return {box: self.terms.class_names[names] for box, names in named if names}

    @cached_property
    def headings(self) -> list[Said]:
        """What the title and the top heading say."""
        boxes = islice((box for tag in ("h1", "h2") for box in self.layout.boxes if box.tag == tag), 1)
        texts = (self.layout.text(box.start, min(box.end, box.start + 6)) for box in boxes)
        return [self.said(text[:SHORT]) for text in (*self.title_parts[:2], *texts)]

    @cached_property
    def is_search(self) -> bool:
        """True if the page says that it lists results. Its address must have a question, unless it says only that."""
        fits = {said.roles.get(PhraseRole.RESULTS) for said in self.headings} - {None}
        return bool(fits) and (PhrasePlace.WHOLE in fits or "?" in self.page.url or "search" in self.url_words)

    @cached_property
    def title_parts(self) -> list[str]:
        """The page's title, cut where sites put a dash or a bar between the subject and their own name."""
        return [part for part in _TITLE_SEPARATOR.split(self.page.title) if has_words(part)]

    @cached_property
    def title_subject(self) -> str:
        """The longest part of the title that is not the site's name. A colon does not end it."""
        parts = (part for part in _TITLE_BAR.split(self.page.title) if has_words(part))
        return max(parts, key=lambda part: (not self.markup.is_site_name(part), len(part)), default="")

    @cached_property
    def title_words(self) -> Words:
        return words(self.page.title)

    @cached_property
    def host(self) -> str:
        """Its letters and digits."""
        return "".join(words(urls.host(self.page.url).removeprefix("www.")))

    @cached_property
    def url_words(self) -> Words:
        """Of the path and query."""
        return words(unquote(self.page.url).partition("//")[2].partition("/")[2][:300])

    @cached_property
    def lengths(self) -> list[int]:
        """How many characters lie before each text node."""
        return [0, *accumulate(map(len, self.texts))]

    def length(self, start: int, end: int) -> int:
        return self.lengths[end] - self.lengths[start]

    def own_zones(self, box: Box) -> frozenset[str]:
        """The kinds of part, such as "aside" or "struck", that an element's tag, style or names mark it as."""
        if (zones := self._zones.get(box)) is None:
            element, named = box.element, self.class_names.get(box)
            zones = named.zones if named else _NO_ZONES
            if zone := _ZONE_OF_TAG.get(box.tag):
                zones |= {zone}
            if box.is_hidden:
                zones |= {"hidden"}
            if box.end - box.start > _VALUE_NODES:  # On a whole panel, "active" or "old" says nothing of its prices.
                zones -= _OF_VALUES
            elif "line-through" in (element.attr("style") or ""):
                zones |= {"struck"}
            elif "true" in map(element.attr, _CHOSEN):
                zones |= {"selected"}
            self._zones[box] = zones
        return zones

    def zones(self, box: Box, anchor: int = -1) -> frozenset[str]:
        """The zones of a box and of those around it, up to one that holds the `anchor` node or half of the page."""
        if box.start <= anchor < box.end or 2 * (box.end - box.start) > len(self.texts) + 20:
            return _NO_ZONES
        if (found := self._all_zones.get((box, anchor))) is None:
            if 2 * self.length(box.start, box.end) > self.lengths[-1] + 1000:
                return _NO_ZONES
            outer = self.zones(box.parent, anchor) if box.parent else _NO_ZONES
            found = self._all_zones[box, anchor] = outer | self.own_zones(box)
        return found

    def is_spoken(self, at: int) -> bool:
        """True for a word that is there for screen readers alone, such as "hours" before "hrs"."""
        names = self.class_names.get(self.layout.parents[at])
        return names is not None and "unseen" in names.zones and self.texts[at].isalpha()

    def heading(self, at: int) -> Box | None:
        """The heading that a text node lies in."""
        box: Box | None = self.layout.parents[at]
        for _ in range(4):
            if not box or box.tag in HEADINGS:
                return box
            box = box.parent
        return None

    def neighbour(self, at: int, step: int) -> int | None:
        """The nearest text node with words from `at` on, going by `step`. It passes over a lone colon or bar."""
        for each in (at, at + step, at + 2 * step):
            if 0 <= each < len(self.texts) and has_words(self.texts[each]):
                return each
        return None

    def joined(self, start: int, end: int) -> tuple[str, list[int]]:
        """A line, and where each node begins in it. Digits of two nodes stay two numbers, unless they are cents."""
        line, offsets = self.texts[start], [0]
        for at in range(start + 1, end):
            text, last = "" if self.is_spoken(at) else self.texts[at], self.texts[at - 1]
            is_in_amount = text in _POINTS or (last in _POINTS and _CENTS.fullmatch(text))
            is_apart = self.layout.gaps[at] != GLUED or (line[-1].isalnum() and text[:1].isalnum())
            if line[-1].isdigit() and text[:1].isdigit():
                line += "." if _CENTS.fullmatch(text) and _WHOLE_AMOUNT.search(last) else ", "
            elif text and is_apart and not is_in_amount:
                line += " "
            offsets.append(len(line))
            line += text
        return line, offsets

    def text_for(self, field: Field, start: int, end: int) -> str:
        """These text nodes as one text. For a list, a line break parts what the page has in separate elements."""
        if field.value_type in (ValueType.DURATION, ValueType.MONEY):
            return self.joined(start, end)[0]
        if field.value_type is ValueType.ADDRESS:
            return "\n".join(self.layout.text(*line) for line in self.layout.lines(start, end))
        if not field.is_list and field.value_type is not ValueType.PERSON:
            return self.layout.text(start, end)
        is_person = field.value_type is ValueType.PERSON
        return self.texts[start] + "".join(self._gap(at, is_person) + self.texts[at] for at in range(start + 1, end))

    def _gap(self, at: int, is_person: bool) -> str:
        """Two elements of one word each are one name, as when a search has marked both words."""
        gap, parents = self.layout.gaps[at], self.layout.parents
        if gap == LINE or parents[at].link is not parents[at - 1].link or self.texts[at][0].isdigit():
            return "\n"
        is_one_name = (
            is_person and self.texts[at].isalpha() and self.texts[at - 1].istitle() and " " not in self.texts[at - 1]
        )
        return "" if gap == GLUED else " " if is_one_name else "\n"

    def candidate(self, field: Field, start: int, end: int, method: str, text: str | None = None) -> Candidate | None:
        """What these text nodes, or `text` in their place, give when read as the field's value."""
        if field not in self.fields:
            return None
        text = self.text_for(field, start, end) if text is None else text
        if not (found := self.readers.parsed[text, field, self._locales[field]]) or not found.values:
            return None
        said = self.mentions.get(start) if end == start + 1 and field.value_type in NAMED_TYPES else None
        if said and said.roles.get(PhraseRole.ACTION) is PhrasePlace.WHOLE:
            return None
        box = self.layout.holder(start, end) if start < end else None
        candidate = Candidate(field, found.values, text, method, box, start, end, features={f"by:{method}"})
        candidate.currency, candidate.others = found.currency, found.others
        return candidate


def first_class(box: Box) -> str:
    """An element's first class name, without the digits that number a list's items."""
    return (box.element.attr("class") or "").strip().partition(" ")[0].rstrip("0123456789")


def names_of(box: Box) -> str:
    """An element's class names, id and the like, as one text."""
    return " ".join(filter(None, map(box.element.attr, _NAMING)))
