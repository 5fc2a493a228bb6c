"""The sample of a site's pages that its positions are learned from, and which positions are worth learning.

Both follow from the pages' summaries in the graph. So a site with one page, or with no weak one, is never read again.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from heapq import nsmallest
from typing import TYPE_CHECKING
from zlib import crc32

import pyoxigraph as ox

from ontocrawl.extraction.templates.template import TemplatePosition, UnaidedRecord, path_shape
from ontocrawl.rdf import OC, iri
from ontocrawl.store.archived import archived_pages
from ontocrawl.store.graph import Graph, python_value
from ontocrawl.store.reader import StoreReader
from ontocrawl.store.writable import WritableStore

if TYPE_CHECKING:
    from ontocrawl.extraction.records.reader import RecordReader

_SIZE = 8
_SAME_NAMES = 3


class SiteSample:
    """For each class: the records' pages whose URLs hash smallest, and the fields that some page is weak in."""

    def __init__(self, store: StoreReader | WritableStore, pages: Iterable[str] = ()) -> None:
        self._store = store
        self.summaries: dict[str, list[UnaidedRecord]] = {}
        """Of the site's pages that have any."""
        self._members: dict[str, dict[str, UnaidedRecord]] = {}
        self._wanted: dict[str, set[str]] = {}
        self._learned_from: object = None
        self._positions: tuple[TemplatePosition, ...] = ()
        self.update(pages)

    def update(self, pages: Iterable[str]) -> None:
        """Take in these new or changed pages. Most change neither the sample nor what is wanted of it."""
        new = {page: summaries_of(self._store.graph, page) for page in pages}
        is_absorbed = self.summaries.keys().isdisjoint(new) and all(
            self._absorbs(page, each) for page, own in new.items() for each in own
        )
        self.summaries.update(new)
        for page in (page for page, own in new.items() if not own):
            del self.summaries[page]
        if is_absorbed:
            return
        by_class: dict[str, dict[str, UnaidedRecord]] = defaultdict(dict)
        for page, own in self.summaries.items():
            for summary in own:
                by_class[summary.record_class][page] = summary
        self._members = {
            kind: {
                page: own[page] for page in nsmallest(_SIZE, (p for p in own if own[p].standing != "near"), key=_rank)
            }
            for kind, own in by_class.items()
        }
        self._wanted = {
            kind: {key for each in own.items() for key in self._gaps(*each)} for kind, own in by_class.items()
        }

    def _absorbs(self, page: str, summary: UnaidedRecord) -> bool:
        members = self._members.get(summary.record_class, {})
        is_outside = summary.standing == "near" or (len(members) == _SIZE and _rank(page) > _rank(list(members)[-1]))
        return bool(members) and is_outside and self._gaps(page, summary) <= self._wanted[summary.record_class]

    def _gaps(self, page: str, summary: UnaidedRecord) -> set[str]:
        """The fields in which the sample could help a page. An empty key stands for the name, if it never varies."""
        members = self._members[summary.record_class]
        others = [each for url, each in members.items() if url != page]
        seen, stated = ({key for each in others for key in getattr(each, how)} for how in ("seen", "stated"))
        if summary.standing == "near":
            return seen | stated if path_shape(page) in map(path_shape, members) else set()
        is_constant = Counter(each.name for each in members.values())[summary.name] >= _SAME_NAMES
        # Where a site states a value in markup, a page whose markup has most of the others and lacks it has none.
        helped = seen | (set() if 2 * len(summary.stated) > len(stated) else stated)
        return {key for key in helped if not summary.is_sure_of(key)} | ({""} if is_constant else set())

    def positions(self, reader: Callable[[], "RecordReader"]) -> tuple[TemplatePosition, ...]:
        """The reader is asked for only if there is something to learn."""
        if not any(self._wanted.values()):
            return ()
        graph = self._store.graph
        versions = {page: graph.value(iri(page), OC.digest) for own in self._members.values() for page in own}
        if self._learned_from != (versions, self._wanted):
            self._learned_from, self._positions = (versions, self._wanted), ()
            # Pages that trip the learner must not end the crawl and block every resume. They keep what they have.
            with suppress(ArithmeticError, LookupError, RecursionError, ValueError):
                self._positions = tuple(self._learn(reader()))
        return self._positions

    def _learn(self, reader: "RecordReader") -> Iterator[TemplatePosition]:
        from ontocrawl.extraction.page import parse_page
        from ontocrawl.extraction.templates.sampling import learn_positions

        for shape in (shape for shape in reader.shapes if self._wanted.get(shape.key)):
            responses = archived_pages(self._store.layout, self._store.graph, self._members[shape.key])
            pages = map(parse_page, sorted(responses, key=lambda response: _rank(response.url)))
            if sample := [reading for page in pages for reading in reader.read(page) if reading.shape is shape]:
                wanted = {key or shape.name_field.key for key in self._wanted[shape.key]}
                yield from learn_positions(sample, wanted, reader.readers)


def _rank(url: str) -> tuple[int, str]:
    return crc32(url.encode()), url


def summaries_of(graph: Graph, page: str) -> list[UnaidedRecord]:
    return list(map(UnaidedRecord.parse, graph.values(iri(page), OC.recordSummary)))


def pages_of(graph: Graph, site: str) -> list[str]:
    """The pages of a site that were read for records."""
    return [page for page in urls_of(graph, site) if is_read(graph, page)]


def urls_of(graph: Graph, site: str) -> list[str]:
    """All that was fetched from a site."""
    return [python_value(quad.subject) for quad in graph.facts(None, OC.site, ox.NamedNode(site))]


def is_read(graph: Graph, url: str) -> bool:
    """False for what is no HTML page, and for an error, a bot check or a page past the limits of analysis."""
    return graph.value(iri(url), OC.wordCount) is not None and "html" in (graph.value(iri(url), OC.mediaType) or "html")
