"""The records in a feed or in JSON, and that page in a form that the extractors of links and text can read."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import turbohtml
from turbohtml import Element, Text

from ontocrawl.extraction.dom import Layout
from ontocrawl.extraction.markup import MarkupMapper, MarkupRecord, Node
from ontocrawl.extraction.markup.budget import Budget
from ontocrawl.extraction.markup.feeds import Feed, FeedLink, read_feed
from ontocrawl.extraction.page import Page
from ontocrawl.extraction.records import RecordExtractor
from ontocrawl.extraction.records.model import Candidate, Reading, Region
from ontocrawl.extraction.values import PageLocale, locale_of
from ontocrawl.ontology import weights
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.shape import RecordShape, ValueType
from ontocrawl.rdf import OC, Facts

_NEXT_IN_HEADER = re.compile(r'<([^<>]*)>[^,<]*;\s*rel="?next\b', re.IGNORECASE)
_OF_ANY_OBJECT = frozenset({ValueType.NAME, ValueType.URL, ValueType.IMAGE, ValueType.LANGUAGE, ValueType.CURRENCY})
_OF_ANY_POST = _OF_ANY_OBJECT | {ValueType.PERSON, ValueType.DATE, ValueType.LONG_TEXT}
"""Values of these types do not show what a thing is."""
_DATES_OF_A_POST = ("published", "pubdate")
_LOG_ODDS = 4
"""For each unit of evidence above the 1 that a record needs."""
_LONGEST_TITLE = 300


class FeedExtractor:
    """Matches the keys of feeds and JSON to the ontology's terms."""

    def __init__(self, domain: Domain, records: RecordExtractor) -> None:
        self._records = records
        self._default_evidence = weights.number(domain, OC.keyEvidence)

    @cached_property
    def _mappers(self) -> dict[RecordShape, MarkupMapper]:
        return {shape: MarkupMapper(shape, self._records.reader.readers) for shape in self._records.reader.shapes}

    def extract(self, page: Page, facts: Facts) -> Page:
        """Describe a feed's records, and give it the document of a page of links. Any other page stays as it is."""
        budget = Budget(len(page.response.body))
        with budget.limit():
            if feed := read_feed(page.response, budget):
                return self._extract(feed, page, facts)
        return page

    def _extract(self, feed: Feed, page: Page, facts: Facts) -> Page:
        locale = locale_of(page)
        for shape in self._mappers:
            regions = list(self._regions(feed, shape, locale))
            self._records.describe(Reading(page, shape, Layout(Element("body")), locale, regions), facts)
            if feed.syntax == "json":
                feed.links += [FeedLink(each.link, "", each.chosen[shape.name_field].text) for each in regions]
        feed.links += [FeedLink(url, "next") for url in _NEXT_IN_HEADER.findall(page.response.header("link"))]
        return replace(page, document=_as_document(feed), title=feed.title[:_LONGEST_TITLE], is_html=False)

    def _regions(self, feed: Feed, shape: RecordShape, locale: PageLocale) -> Iterator[Region]:
        mapper = self._mappers[shape]
        nodes = [
            _without_dates(node) if "BlogPosting" in node.types and not mapper.is_typed(node) else node
            for node in feed.nodes
        ]
        general = _OF_ANY_OBJECT if feed.syntax == "json" else _OF_ANY_POST

        def evidence(record: MarkupRecord) -> float:
            stated = (each.evidence for each in record.values if each.value_type not in general)
            return record.typed * 2 + sum(self._default_evidence if each is None else each for each in stated)

        for records in mapper.read_undeclared(nodes, locale, lambda record: evidence(record) >= 1):
            for record in records:
                chosen = {
                    field: Candidate(
                        field,
                        found.values,
                        "\n".join(map(str, found.values)),
                        feed.syntax,
                        currency=found.currency,
                        confidence=1,
                    )
                    for field, found in record.values.items()
                }
                yield Region(False, None, link=record.url, chosen=chosen, score=_LOG_ODDS * (evidence(record) - 1))


def _without_dates(node: Node) -> Node:
    """A post about a book was not published when the book was."""
    return replace(
        node, properties={name: raw for name, raw in node.properties.items() if name not in _DATES_OF_A_POST}
    )


def _as_document(feed: Feed) -> turbohtml.Document:
    document = turbohtml.parse("")
    body = document.find("body")
    assert body is not None
    for link in feed.links:
        body.append(Element("p", {}, [Element("a", {"href": link.href, "rel": link.rel}, [Text(link.title)])]))
    for node in feed.nodes:
        if "title" in node.properties or "name" in node.properties:
            texts = (node.text("title", "name"), node.text("summary", "description"))
            body.extend([Element("p", {}, [Text(text)]) for text in texts if text])
    return document
