"""What a page of search results says about itself: how many hits it has, and which of its parts are no records.

Such a page is weak evidence. It repeats the question in its title, its box and its filters, and so looks like the page
of a thing by that name. And the excerpts of a full-text search are scraps of other pages, which are easily misread.
"""

import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING
from urllib.parse import parse_qsl

from ontocrawl.extraction.dom import Layout
from ontocrawl.extraction.page import Page
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.shape import ValueType
from ontocrawl.ontology.weights import any_pattern
from ontocrawl.rdf import OC
from ontocrawl.text.tokens import words
from ontocrawl.web import urls

if TYPE_CHECKING:
    from ontocrawl.extraction.records.model import Candidate, Reading, Region

KEYS = (ValueType.ISBN, ValueType.IDENTIFIER)
"""The types of the values that identify a thing."""

_BOXES = "input[value]:is(:not([type]), [type=text i], [type=search i])"
_FEED_TOTAL = re.compile(rb"totalResults>\s*(\d{1,9})\s*<")
_MOST_NODES = 60
_NEAR_SCORE = 3
"""How much worse, in log-odds, a linked name may score than the page's heading, and still name its one hit."""
_LONGEST_LINE = 200
_SHORTEST_EXCERPT = 10
"""In words."""


@dataclass(frozen=True)
class Echo:
    """The question that a page answers, which tells what on the page only repeats it."""

    typed: frozenset[str]
    """What the page's boxes show of the question, or else all that was sent."""
    total: int | None
    is_at_search: bool
    """The page's address holds the question, so the site did not go on to a thing's own page."""
    has_box: bool
    """A box on the page shows the question."""
    total_line: re.Pattern[str]
    """Finds a line such as "1 result", which names no thing."""

    def screen(self, regions: dict[int, "Region"], reading: "Reading") -> dict[int, "Region"]:
        """Those of the likely records that stand. A hit that is left out is still found by its link."""
        if len(regions) == 1:
            regions = {at: _as_hit(each, reading) for at, each in regions.items()}
        if not (self.is_at_search or self.has_box):  # The site may have gone on to a thing's own page.
            least = 2 if self.total == 0 else 1
            return {
                at: it for at, it in regions.items() if not it.is_main or len(self._own_values(it, reading)) >= least
            }
        kept = {at: each for at, each in regions.items() if not each.is_main and self._is_listed(each, reading)}
        linked = [each for each in regions.values() if each.link and not each.is_main]
        if 2 * sum(self._has_excerpt(each, reading) for each in linked) >= len(linked):
            kept = {at: each for at, each in kept.items() if not each.link}
        for at, main in regions.items():
            if main.is_main and self._is_single_hit(main, reading):
                if any(field.value_type in KEYS for field in main.chosen) or not self.is_at_search:
                    kept[at] = main
                elif not kept:  # As a page's own subject it would be a new thing, and not join the one of its name.
                    kept[at] = replace(main, is_main=False)
        return kept

    def _is_single_hit(self, region: "Region", reading: "Reading") -> bool:
        name = region.chosen.get(reading.shape.name_field)
        own = self._own_values(region, reading)
        if not name or self.total not in (None, 1) or len(own) < 2 or self.total_line.search(name.text):
            return False
        return not (self.is_at_search and (self._repeats(name.text) or self._shows(name.text)))

    def _own_values(self, region: "Region", reading: "Reading") -> list["Candidate"]:
        return [each for each in _values(region, reading) if not self._repeats(each.text)]

    def _is_listed(self, region: "Region", reading: "Reading") -> bool:
        values = _values(region, reading)
        echoes = [each for each in values if self._repeats(each.text)]
        if (self.total == 0 and echoes) or self._is_furniture(region, reading.page):
            return False
        # Any hit may show when it was indexed, and any heading the ISBN that was asked for.
        weak = [each for each in echoes if each.field.value_type in KEYS]
        weak += [each for each in values if each.field.value_type is ValueType.DATE and (weak or region.link)]
        return len(weak) < len(values)

    def _is_furniture(self, region: "Region", page: Page) -> bool:
        """True for what holds the search box, or leads to the same search, as a filter does."""
        (address, _, query), (here, _, asked) = region.link.partition("?"), page.url.partition("#")[0].partition("?")
        pairs = dict(parse_qsl(query))
        # Where one script serves a whole site, its other parameters tell a search from a thing's own page.
        is_alike = all(pairs.get(name, value) == value for name, value in parse_qsl(asked) if value not in self.typed)
        if address == here and is_alike and not self.typed.isdisjoint(pairs.values()):
            return True
        boxes = region.box.element.select(_BOXES) if region.box else []
        return any(box.attr("value") in self.typed for box in boxes)

    def _has_excerpt(self, region: "Region", reading: "Reading") -> bool:
        """True if the question stands in running text, apart from the linked name. A hit with a price is spared."""
        if any(field.value_type is ValueType.MONEY for field in region.chosen):
            return False
        layout, name = reading.layout, region.chosen.get(reading.shape.name_field)
        named = name.start if name and name.box and name.box.link else -1
        texts = (layout.text(*each) for each in layout.lines(region.start, region.end) if named not in range(*each))
        return any(len(words(text)) >= _SHORTEST_EXCERPT and self._shows(text) for text in texts)

    def _repeats(self, text: str) -> bool:
        """True if the text has no words but the question's."""
        return set(words(" ".join(self.typed))).issuperset(words(text))

    def _shows(self, text: str) -> bool:
        """True if the text has all the words of one box."""
        held = set(words(text))
        return any(held.issuperset(asked) for asked in map(words, self.typed) if asked)


def _as_hit(region: "Region", reading: "Reading") -> "Region":
    """A list of one reads as a page about one thing, named by its heading. The link above the values names the hit."""
    field = reading.shape.name_field
    name, shown = region.chosen.get(field), [each for each in _values(region, reading) if each.box]
    if not (region.is_main and name and shown):
        return region
    first = min(each.start for each in shown)
    for rival in sorted(region.of(field), key=lambda each: -each.score):
        link = rival.box and rival.box.link
        is_under_logo = "links-home" in name.features and "in-heading" in rival.features
        if link and name.start < rival.start < first and (is_under_logo or rival.score > name.score - _NEAR_SCORE):
            url, end = urls.resolve(link.attr("href") or "", reading.page.base), max(each.end for each in shown)
            box, chosen = reading.layout.holder(rival.start, end), {**region.chosen, field: rival}
            return replace(region, is_main=False, box=box, start=rival.start, end=end, link=url or "", chosen=chosen)
    return region


def _values(region: "Region", reading: "Reading") -> list["Candidate"]:
    """What the page states of a record, apart from its name."""
    stated = (each for field, each in region.chosen.items() if field is not reading.shape.name_field)
    return [each for each in stated if each.method != "implied"]


class ResultPageReader:
    """Reads a page of results by the words in `ontologies/weights/searching.ttl`."""

    def __init__(self, domain: Domain) -> None:
        self._total = any_pattern(domain, OC.statedTotal)
        self._no_hits = any_pattern(domain, OC.noHitsPhrase)

    def echo(self, page: Page) -> Echo | None:
        """None unless the page answers a submission."""
        if not page.response.entry or not page.is_html:
            return None
        address, _, fragment = page.url.partition("#")
        values = {value for _, value in parse_qsl(fragment or address.partition("?")[2])}
        typed = values.intersection(box.attr("value") for box in page.document.select(_BOXES))
        return Echo(frozenset(typed or values), self.stated_total(page), not fragment, bool(typed), self._total)

    def stated_total(self, page: Page) -> int | None:
        """The number in a line such as "1–20 of 135", or 0 for "No results". None if the page says neither."""
        if not page.is_html:
            stated = _FEED_TOTAL.search(page.response.body)
            return int(stated[1]) if stated else None
        body = page.document.select_one("body")
        if not body:
            return None
        layout, says_none = Layout(body), False
        for start, end in layout.lines(0, len(layout.texts)):
            if end - start > _MOST_NODES or len(line := layout.text(start, end)) > _LONGEST_LINE:
                continue
            total, none = self._total.search(line), self._no_hits.search(line)
            if (total or none) and not any(box.is_hidden or box.link for box in layout.parents[start].outwards()):
                if total and (count := int(re.sub(r"\D", "", next(filter(None, total.groups()), "")) or 0)):
                    return count
                says_none = True
        return 0 if says_none else None
