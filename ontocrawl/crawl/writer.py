"""The graph's one writer. Its methods block, so the pipeline calls them on a thread of their own."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from pyoxigraph import NamedNode

from ontocrawl.crawl.analysis import Analysis
from ontocrawl.crawl.progress import Progress
from ontocrawl.graph.forget import Forgetter
from ontocrawl.graph.graph import to_ntriples
from ontocrawl.graph.site import SiteDecider
from ontocrawl.graph.store import Store
from ontocrawl.observe.response import site_term
from ontocrawl.rdf import iri_of
from ontocrawl.web.archive import Position


class Writer:
    def __init__(self, store: Store, progress: Progress) -> None:
        self._store = store
        self._progress = progress
        self._sites = SiteDecider(store.domain, store.graph, store.change)
        self._forgetter = Forgetter(store.graph)
        self._new_pages: defaultdict[str, set[str]] = defaultdict(set)

    def write(self, analyses: Sequence[Analysis]) -> None:
        self._store.add(b"".join(analysis.ntriples for analysis in analyses))
        for analysis in analyses:
            for outcome in analysis.outcomes:
                if outcome.is_page:
                    self._new_pages[iri_of(site_term(outcome.url))].add(outcome.url)

    def forget(self, urls: Iterable[str]) -> None:
        """Make way for newer versions of these pages."""
        pages = [NamedNode(url) for url in urls]
        for page in pages:  # What replaces it may be a redirect, and the site must be revised all the same.
            self._new_pages[iri_of(site_term(page.value))].add(page.value)
        self._store.add(to_ntriples(self._store.graph.construct("crawl/history", page=pages)))
        self._store.change(b"", self._forgetter.facts_of(pages))

    def settle(self, position: Position) -> None:
        """Finish what was written, which is the archive up to `position`."""
        if self._new_pages:
            self._sites.decide(self._new_pages)
            self._new_pages = defaultdict(set)
            if leftovers := self._forgetter.leftovers():
                self._store.change(b"", leftovers)
        self._store.advance(position)
        totals = next(self._store.graph.select("crawl/totals"))
        self._progress.entries, self._progress.records = totals["entries"], totals["records"]
