"""What a page of search results says about itself: how many hits it has, and which of its text is only an echo.

Such a page repeats the question in its title and its heading, and so looks like the page of a thing by that name.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import parse_qsl

from ontocrawl.extraction.dom import Layout
from ontocrawl.extraction.page import Page
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.weights import any_pattern
from ontocrawl.rdf import OC
from ontocrawl.text.tokens import words

_FEED_TOTAL = re.compile(rb"totalResults>\s*(\d{1,9})\s*<")
_MOST_NODES = 60
_LONGEST_LINE = 200


@dataclass(frozen=True)
class Echo:
    """The question that a page answers."""

    asked: frozenset[str]
    """Its words."""
    total: int | None
    is_at_search: bool
    """The page's address holds the question, so the site did not go on to a thing's own page."""

    def explains(self, name: str, values: Sequence[str], *, is_main: bool) -> bool:
        """True if what looks like a record, by its name and its other values as written, is no thing at all."""
        own = [value for value in values if not self._repeats(value)]
        if not is_main:
            return self.total == 0 and len(own) < len(values)
        return self.total not in (None, 1) or len(own) < 2 or (self.is_at_search and self._repeats(name))

    def _repeats(self, text: str) -> bool:
        return self.asked.issuperset(words(text))


class ResultPageReader:
    """Reads a page of results by the words in `ontologies/weights/searching.ttl`."""

    def __init__(self, domain: Domain) -> None:
        self._total = any_pattern(domain, OC.statedTotal)
        self._no_hits = any_pattern(domain, OC.noHitsPhrase)

    def echo(self, page: Page) -> Echo | None:
        """None unless the page answers a submission, and still shows the search that it came from."""
        if not page.response.entry or not page.is_html:
            return None
        address, _, fragment = page.url.partition("#")
        values = {value for _, value in parse_qsl(fragment or address.partition("?")[2])}
        boxes = page.document.select("input[value]:is(:not([type]), [type=text i], [type=search i])")
        if fragment and values.isdisjoint(box.attr("value") for box in boxes):
            return None
        return Echo(frozenset(words(" ".join(values))), self.stated_total(page), is_at_search=not fragment)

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
