"""What the full-text index holds: the text of each page, from the archive, and the values of each item or record."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from hashlib import blake2b
from itertools import chain, starmap
from typing import TypeVar

from pyoxigraph import NamedNode

from ontocrawl import parallel
from ontocrawl.extraction.content import Content
from ontocrawl.extraction.page import Page, UnfitPageError, parse_page
from ontocrawl.fulltext.terms import initials
from ontocrawl.ontology.shape import RecordShape, ValueType, compile_shapes
from ontocrawl.store.archived import archived_pages
from ontocrawl.store.export import items, records
from ontocrawl.store.graph import Row
from ontocrawl.store.reader import StoreReader
from ontocrawl.web import urls
from ontocrawl.web.messages import Response

_Result = TypeVar("_Result")
_MAX_CHARACTERS = 500_000


class Searchable(StrEnum):
    """What can be searched."""

    ITEM = "item"
    RECORD = "record"
    PAGE = "page"


@dataclass(frozen=True, slots=True)
class SearchDocument:
    """One thing that a search can find."""

    key: str
    """The IRI of the page, item or record."""
    page: str
    title: str
    text: str
    values: str = ""
    """An item's or a record's row of the export, as JSON."""
    aliases: str = ""
    """Words that find it, though it does not show them."""


class PageDocuments:
    """Pages, with all their text but the site's navigation. That is more than the main text, and faster to read."""

    def __init__(self, reader: StoreReader) -> None:
        self._reader = reader

    def versions(self) -> dict[str, str]:
        """For each key, a text that changes when the document does."""
        return {row["page"]: row["fetched"] for row in self._reader.graph.select("text/pages")}

    def read(self, keys: Iterable[str]) -> Iterator[SearchDocument]:
        return map_pages(partial(_page_document, Content(self._reader.domain)), self._reader, list(keys))


def _page_document(content: Content, page: Page) -> SearchDocument:
    return SearchDocument(page.url, page.url, page.title, content.main_text(page.document)[:_MAX_CHARACTERS])


class RowDocuments:
    """Items or records. The name is the title, and the other values, less links, are the text."""

    def __init__(self, reader: StoreReader, kind: Searchable) -> None:
        self._reader = reader
        self._kind = kind

    def versions(self) -> dict[str, str]:
        """A digest of where each row's values came from, which is read much faster than the values."""
        properties = {NamedNode(field.iri) for shape in compile_shapes(self._reader.domain) for field in shape.fields}
        origins = defaultdict(list)
        for row in self._reader.graph.solutions("text/record-versions", property=properties):
            if thing := row[self._kind.value]:
                origins[thing.value].append(" ".join(map(str, row)))
        texts = {key: repr([self._reader.manifest.generation, sorted(each)]) for key, each in origins.items()}
        return {key: blake2b(text.encode(), digest_size=8).hexdigest() for key, text in texts.items()}

    def read(self, keys: Iterable[str]) -> Iterator[SearchDocument]:
        return starmap(self._document, _shaped_rows(self._reader, self._kind, keys))

    def _document(self, shape: RecordShape, row: Row) -> SearchDocument:
        texts = {field: _text(row[field.key]) for field in shape.fields}
        title = texts.pop(shape.name_field)
        price, currency = shape.first(ValueType.MONEY), shape.first(ValueType.CURRENCY)
        if price and currency and texts.get(price):
            texts[price] += f" {texts.pop(currency, '')}".rstrip()
        people = (name for field in texts if field.value_type is ValueType.PERSON for name in texts[field].split(";"))
        return SearchDocument(
            key=row[self._kind.value],
            page=urls.resolve(row["page"] or row["seenOn"]) or "",  # An export spells a URL as it was fetched.
            title=title,
            text=" · ".join(text for text in texts.values() if text and not urls.is_web(text)),
            values=json.dumps(row, ensure_ascii=False, default=float),
            aliases=" ".join(map(initials, people)),
        )


def thing_rows(reader: StoreReader, kind: Searchable, things: Iterable[str]) -> Iterator[Row]:
    """The rows that `export` gives for these items or records, in this order."""
    return (row for _, row in _shaped_rows(reader, kind, things))


def _shaped_rows(reader: StoreReader, kind: Searchable, things: Iterable[str]) -> Iterator[tuple[RecordShape, Row]]:
    rows_of = items.rows_of if kind is Searchable.ITEM else records.rows_of
    return rows_of(reader.graph, reader.domain, things)


def map_pages(function: Callable[[Page], _Result], reader: StoreReader, pages: Sequence[str]) -> Iterator[_Result]:
    """What a function gives for each of these archived pages, in order. Many are shared among the cores."""
    responses = archived_pages(reader.layout, reader.graph, pages)
    if len(pages) < parallel.WORTH_CHILDREN:
        return chain.from_iterable(_of_each(function, [each]) for each in responses)
    jobs = parallel.in_batches(responses, parallel.PAGES_IN_A_JOB)
    return chain.from_iterable(parallel.map_in_children(partial(_of_each, function), jobs))


def _of_each(function: Callable[[Page], _Result], responses: list[Response]) -> list[_Result]:
    results = []
    for response in responses:
        with suppress(UnfitPageError):
            results.append(function(parse_page(response)))
    return results


def _text(value: object) -> str:
    if isinstance(value, list):
        return "; ".join(map(_text, value))
    if isinstance(value, dict):  # A nested record.
        return ", ".join(map(_text, value.values()))
    return "" if value is None or isinstance(value, bool) else str(value)
