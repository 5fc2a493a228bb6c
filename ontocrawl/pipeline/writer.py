"""The graph's one writer. Its methods block, so the pipeline calls them on a thread of their own."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import takewhile

from pyoxigraph import NamedNode

from ontocrawl.extraction.response import site_term
from ontocrawl.pipeline.batches import Analysis
from ontocrawl.rdf import iri_of
from ontocrawl.store.archived import ArchiveIndex, Place
from ontocrawl.store.decide.forget import Forgetter
from ontocrawl.store.decide.sites import SiteDecider
from ontocrawl.store.decide.templates import SiteTemplates
from ontocrawl.store.graph import Row
from ontocrawl.store.history import past_prices, repeated_prices
from ontocrawl.store.writable import WritableStore
from ontocrawl.web.archive.archive import Position


class Writer:
    """Adds analysed pages to the graph, takes out replaced ones, and has their sites revised."""

    def __init__(self, store: WritableStore) -> None:
        self._store = store
        self._sites = SiteDecider(store.domain, store.graph, store.change)
        self.templates = SiteTemplates(store)
        self._forgetter = Forgetter(store.graph)
        self._new_pages: defaultdict[str, set[str]] = defaultdict(set)
        if store.written > store.checkpoint:
            unsettled = takewhile(lambda each: each.end <= store.written, store.archive.read(store.checkpoint))
            self._revise_later(each.response.url for each in unsettled)

    def write(self, analyses: Sequence[Analysis], places: Sequence[Place], end: Position) -> None:
        """`end` is the place in the archive after the last of their responses."""
        ArchiveIndex(self._store.layout).add(places)
        self._store.add(b"".join(analysis.ntriples for analysis in analyses))
        self._store.advance(written=end)
        outcomes = (outcome for analysis in analyses for outcome in analysis.outcomes)
        self._revise_later(outcome.url for outcome in outcomes if outcome.is_page or outcome.redirect)

    def forget(self, urls: Sequence[str], outdated: Sequence[str]) -> None:
        """Make way for other versions of these pages. The prices of those that are `outdated` become history."""
        self._revise(with_items=False)
        self._revise_later(urls)  # What replaces one may be a redirect, and its site must be revised all the same.
        self._store.add(past_prices(self._store.graph, outdated))
        self._store.change(b"", self._forgetter.facts_of(map(NamedNode, urls)))

    def settle(self) -> None:
        """Finish what was written."""
        self._revise(with_items=True)
        self._store.advance(checkpoint=self._store.written)

    def totals(self) -> Row:
        """The numbers of entries and records in the store."""
        return next(self._store.graph.select("crawl/totals"))

    def _revise(self, *, with_items: bool) -> None:
        self.templates.revise(self._new_pages)
        self._sites.decide(self._new_pages, with_items=with_items)
        self.drop_repeated_prices(url for urls in self._new_pages.values() for url in urls)
        self._new_pages = defaultdict(set)
        if leftovers := self._forgetter.leftovers():
            self._store.change(b"", leftovers)

    def drop_repeated_prices(self, urls: Iterable[str]) -> None:
        """Of these pages' past prices, keep those that the next version changed."""
        if repeats := repeated_prices(self._store.graph, urls):
            self._store.change(b"", repeats)

    def _revise_later(self, urls: Iterable[str]) -> None:
        for url in urls:
            self._new_pages[iri_of(site_term(url))].add(url)
