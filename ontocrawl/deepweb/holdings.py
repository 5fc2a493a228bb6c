"""What the store knows of one site: its items, and which URLs lead to them."""

from collections.abc import Iterable, Iterator

from pyoxigraph import NamedNode

from ontocrawl.deepweb.entries import Entry
from ontocrawl.extraction.response import site_term
from ontocrawl.ontology.domain import Domain
from ontocrawl.rdf import OC, iri, iri_of
from ontocrawl.store.addresses import redirect_chain
from ontocrawl.store.export.items import item_rows, rows_of
from ontocrawl.store.export.records import shaped_rows
from ontocrawl.store.graph import Graph, Row


class Holdings:
    """Reads a site's records and items from the graph, as they are at the time of asking."""

    def __init__(self, graph: Graph, domain: Domain, entries: Iterable[Entry]) -> None:
        self._graph, self._domain = graph, domain
        # A library's form often sends to a catalogue on another host, whose items are then the library's.
        self._sites = sorted({site for each in entries for site in (each.site, iri_of(site_term(each.address)))})

    def items(self) -> Iterator[Row]:
        return item_rows(self._graph, self._domain, site=[*map(NamedNode, self._sites)])

    def items_of(self, records: Iterable[Row]) -> dict[str, Row]:
        """The items of these records, by their IRIs."""
        wanted = {row["item"] for row in records if row["item"]}
        return {row["item"]: row for _, row in rows_of(self._graph, self._domain, sorted(wanted))}

    def records_on(self, pages: Iterable[str]) -> list[Row]:
        return [row for _, row in shaped_rows(self._graph, self._domain, page=[*map(NamedNode, sorted(set(pages)))])]

    def destination(self, url: str) -> str | None:
        """The stored page that a URL leads to, after any redirects. None if it has not been fetched."""
        url = redirect_chain(self._graph, url)[-1]
        return url if 200 <= (self._graph.value(iri(url), OC.status) or 0) < 300 else None

    def is_crawled_own_page(self, url: str) -> bool:
        """True if the store has the URL as a page about one thing, and not as the answer to a query."""
        return not self._graph.value(iri(url), OC.answers) and bool(self.main_records([url]))

    def main_records(self, urls: Iterable[str]) -> dict[str, Row]:
        """For each URL that leads to a thing's own page, that page's record of it."""
        pages = {url: page for url in urls if (page := self.destination(url))}
        main = {row["page"]: row for row in self.records_on(pages.values()) if row["main"]}
        return {url: main[page] for url, page in pages.items() if page in main}
