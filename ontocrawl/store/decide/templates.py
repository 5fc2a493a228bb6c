"""Keeping each site's records in step with its template, by reading archived pages again when that changes.

A template is the site's examples, and the positions that are learned from a sample: the few sure pages whose URLs have
the smallest hashes. Each page is marked with what it was read with, and only those whose mark is out of date are read
again. So the records depend on the pages and the examples alone: not on their order, nor on a crash half way.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Set

import pyoxigraph as ox

from ontocrawl.extraction.response import site_term
from ontocrawl.extraction.templates.template import Example, SiteTemplate
from ontocrawl.rdf import OC, iri, iri_of, node
from ontocrawl.store.decide.rereading import RecordAnalyser, Watcher, read_again, replace_triples, triples
from ontocrawl.store.decide.samples import SiteSample, is_read, urls_of
from ontocrawl.store.decide.sites import SiteDecider
from ontocrawl.store.examples import examples_file, graph_triples, read_examples
from ontocrawl.store.writable import WritableStore

_NOTHING_KNOWN = SiteTemplate()


class SiteTemplates:
    """The templates of a store's sites. It reads `examples.ttl` once, when it is made."""

    def __init__(self, store: WritableStore) -> None:
        self._store = store
        self._graph = store.graph
        self._examples = read_examples(examples_file(store.layout))
        self._templates = taught_templates(self._examples)
        self._samples: dict[str, SiteSample] = {}
        self._analyser = RecordAnalyser(store.domain)
        self._is_copied = False

    def of_pages(self, urls: Iterable[str]) -> dict[str, SiteTemplate]:
        """By the IRI of each of their sites that has one, the template to read these pages with."""
        sites = {iri_of(site_term(url)) for url in urls} if self._templates else set()
        return {site: self._templates[site] for site in sites if site in self._templates}

    def revise(self, new_pages: Mapping[str, Set[str]], watch: Watcher | None = None) -> None:
        """Bring up to date each site that has gained or changed these pages, and each whose examples have changed."""
        retaught = set() if self._is_copied else self._copy_examples()
        for site in sorted({*retaught, *new_pages}):
            if stale := self._stale_pages(site, new_pages.get(site, frozenset())):
                read_again(self._store, self._analyser, stale, self._templates.get(site, _NOTHING_KNOWN), watch)
        if retaught:
            SiteDecider(self._store.domain, self._graph, self._store.change).decide(retaught)
        for site in retaught:
            digest = self._templates.get(site, _NOTHING_KNOWN).digest
            mark = {ox.Triple(ox.NamedNode(site), node(OC.taughtWith), ox.Literal(digest))} if digest else set()
            replace_triples(self._store, triples(self._graph, ox.NamedNode(site), OC.taughtWith), mark)

    def _stale_pages(self, site: str, new_pages: Set[str]) -> list[str]:
        """Learn the site's positions anew if its sample has changed, and find the pages whose marks are out of date."""
        is_first, old = site not in self._samples, self._templates.get(site, _NOTHING_KNOWN)
        sample = self._samples.setdefault(site, SiteSample(self._store))
        pages = urls_of(self._graph, site) if is_first else new_pages
        sample.update(pages)
        template = SiteTemplate(old.examples, sample.positions(lambda: self._analyser.extractor.reader))
        if template != old:
            self._templates[site], pages = template, {*pages, *sample.summaries}
        elif not is_first and site not in self._templates:
            return []

        def is_stale(page: str) -> bool:
            mark = template.mark(page, sample.summaries.get(page, ()))
            return mark != (self._graph.value(iri(page), OC.readWith) or "") and is_read(self._graph, page)

        return sorted(filter(is_stale, pages))

    def warnings(self) -> list[str]:
        """A message for each site on which the examples no longer fit some pages."""
        if not self._examples:
            return []
        return [
            f"The examples of {row['site']} do not fit {row['pages']:,} of its pages, such as {row['first']}, so they "
            "gave no values there. If the site has changed, teach that page."
            for row in self._graph.select("teaching/unfit")
        ]

    def _copy_examples(self) -> set[str]:
        """Make the graph's examples those of the file. Returns the sites whose pages are behind."""
        links = triples(self._graph, None, OC.hasExample)
        new = graph_triples(self._examples)
        replace_triples(self._store, links.union(*(triples(self._graph, link.object) for link in links)), new)
        self._is_copied = True
        sites = {triple.subject.value for triple in triples(self._graph, None, OC.taughtWith)} | self._templates.keys()  # type: ignore[union-attr]
        marks = {site: self._graph.value(iri(site), OC.taughtWith) or "" for site in sites}
        return {site for site in sites if marks[site] != self._templates.get(site, _NOTHING_KNOWN).digest}


def taught_templates(examples: Iterable[Example]) -> dict[str, SiteTemplate]:
    """By the IRI of each site that was taught."""
    by_site = defaultdict(list)
    for example in (each for each in examples if each.wrapper_json):
        by_site[iri_of(site_term(example.page))].append(example)
    return {site: SiteTemplate(tuple(own)) for site, own in by_site.items()}
