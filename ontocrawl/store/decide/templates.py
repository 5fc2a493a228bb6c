"""Keeping each site's records in step with its template, by reading archived pages again when that changes.

A template is the site's examples, and the positions that are learned from a sample: the few sure pages whose URLs have
the smallest hashes. Each page is marked with what it was read with, and only those whose mark is out of date are read
again. So the records depend on the pages and the examples alone: not on their order, nor on a crash half way.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any

import pyoxigraph as ox

from ontocrawl.extraction.response import site_term
from ontocrawl.extraction.templates.template import WITH_LISTINGS, Example, SiteTemplate
from ontocrawl.rdf import MINTED, OC, Facts, Term, iri, iri_of, node
from ontocrawl.store.archived import archived_pages
from ontocrawl.store.decide.forget import Forgetter
from ontocrawl.store.decide.pages import Decider
from ontocrawl.store.decide.samples import SiteSample, is_read, pages_of, summaries_of
from ontocrawl.store.decide.sites import SiteDecider
from ontocrawl.store.examples import examples_file, graph_triples, read_examples
from ontocrawl.store.graph import to_ntriples
from ontocrawl.store.writable import WritableStore

if TYPE_CHECKING:
    from ontocrawl.extraction.templates.extractor import SiteRecordExtractor

Triples = set[ox.Triple]
Watcher = Callable[[Triples, Triples], None]
"""Is shown the records of some pages, as they were and as they are."""

_PAGES_AT_ONCE = 250
_FORMAT, _DEFAULT = ox.RdfFormat.N_TRIPLES, ox.DefaultGraph()
_OF_RECORDS = (OC.hasCandidateRecord, OC.hasRecord, OC.relevant, OC.readWith, OC.recordSummary, OC.unfitExample)
"""What is said of a page that follows from its records."""
_OF_ITEMS = (node(OC.item), node(OC.leads))
_PARTS = (node(OC.hasValueCandidate), node(OC.valueList))
_NOTHING_KNOWN = SiteTemplate()


class SiteTemplates:
    """The templates of a store's sites. It reads `examples.ttl` once, when it is made."""

    def __init__(self, store: WritableStore) -> None:
        self._store = store
        self._graph = store.graph
        self._examples = read_examples(examples_file(store.layout))
        self._templates = taught_templates(self._examples)
        self._samples: dict[str, SiteSample] = {}
        self._is_copied = False

    def of_pages(self, urls: Iterable[str]) -> dict[str, SiteTemplate]:
        """By the IRI of each of their sites that has one, the template to read these pages with."""
        sites = {iri_of(site_term(url)) for url in urls} if self._templates else set()
        return {site: self._templates[site] for site in sites if site in self._templates}

    def revise(self, new_pages: Mapping[str, Set[str]], watch: Watcher | None = None) -> None:
        """Bring up to date each site that has gained or changed these pages, and each whose examples have changed."""
        retaught = set() if self._is_copied else self._copy_examples()
        for site in sorted({*retaught, *new_pages}):
            stale = self._stale_pages(site, new_pages.get(site, frozenset()))
            for start in range(0, len(stale), _PAGES_AT_ONCE):
                self._read_again(stale[start : start + _PAGES_AT_ONCE], watch)
        if retaught:
            SiteDecider(self._store.domain, self._graph, self._store.change).decide(retaught)
        for site in retaught:
            digest = self._templates.get(site, _NOTHING_KNOWN).digest
            mark = {ox.Triple(ox.NamedNode(site), node(OC.taughtWith), ox.Literal(digest))} if digest else set()
            self._change(self._triples(ox.NamedNode(site), OC.taughtWith), mark)

    def _stale_pages(self, site: str, new_pages: Set[str]) -> list[str]:
        """Learn the site's positions anew if its sample has changed, and find the pages whose marks are out of date."""
        known, old = self._samples.get(site), self._templates.get(site, _NOTHING_KNOWN)
        if known and known.absorbs(new_pages):
            pages: Iterable[str] = new_pages if site in self._templates else ()
        else:
            pages = pages_of(self._graph, site)
            sample = self._samples[site] = SiteSample(self._store, pages)
            positions = sample.positions(lambda: self._extractor.reader, known)
            if positions or site in self._templates:
                self._templates[site] = SiteTemplate(old.examples, positions)
        template = self._templates.get(site, _NOTHING_KNOWN)

        def is_stale(page: str) -> bool:
            mark = template.mark(page, summaries_of(self._graph, page) if template.positions else ())
            return mark != (self._graph.value(iri(page), OC.readWith) or "") and is_read(self._graph, page)

        return sorted(filter(is_stale, pages))

    def warnings(self) -> list[str]:
        """A message for each site on which the examples no longer fit some pages."""
        return [
            f"The examples of {row['site']} do not fit {row['pages']:,} of its pages, such as {row['first']}, so they "
            "gave no values there. If the site has changed, teach that page."
            for row in (self._graph.select("teaching/unfit") if self._examples else ())
        ]

    def _copy_examples(self) -> set[str]:
        """Make the graph's examples those of the file. Returns the sites whose pages are behind."""
        links = self._triples(None, OC.hasExample)
        new = graph_triples(self._examples)
        self._change(links.union(*(self._triples(link.object) for link in links)), new)
        self._is_copied = True
        sites = {triple.subject.value for triple in self._triples(None, OC.taughtWith)} | self._templates.keys()  # type: ignore[union-attr]
        marks = {site: self._graph.value(iri(site), OC.taughtWith) or "" for site in sites}
        return {site for site in sites if marks[site] != self._templates.get(site, _NOTHING_KNOWN).digest}

    def _read_again(self, urls: Sequence[str], watch: Watcher | None) -> None:
        """Replace these pages' records. Their links, forms and history stay, and their listings if they can."""
        from ontocrawl.extraction.page import parse_page

        templates = self._extractor.templates = self.of_pages(urls)
        facts, old = Facts(), Triples()
        for response in archived_pages(self._store.layout, self._graph, urls):
            page, mark = parse_page(response), self._graph.value(iri(response.url), OC.readWith) or ""
            digest = templates.get(iri_of(page.site), _NOTHING_KNOWN).digest
            with_listings = WITH_LISTINGS in mark + digest
            self._extractor.extract(page, facts, with_listings=with_listings)
            said = {each for predicate in _OF_RECORDS for each in self._triples(node(page.term), predicate)}
            records = {each.object for each in said if each.predicate == node(OC.hasCandidateRecord)}
            kept = set() if with_listings else {each for each in records if not self._triples(each, OC.main)}
            # Whether the page is relevant is decided again, from its score and from whether it has any record.
            grounds = self._triples(node(page.term), OC.relevance)
            grounds.update(
                islice((each for each in said if each.object in kept and each.predicate == node(OC.hasRecord)), 1)
            )
            facts.evidence += [f"{triple} .\n" for triple in grounds]
            old.update(
                grounds, (each for each in said if each.object not in kept), *map(self._own_facts, records - kept)
            )
        evidence = "".join(dict.fromkeys(facts.evidence)).encode()
        scratch = ox.Store()  # It respells numbers as the graph does.
        scratch.load(evidence + self._decider.decide(evidence) + "".join(facts.bulk).encode(), _FORMAT, lenient=True)
        new = {quad.triple for quad in scratch}
        self._change(old, new)
        shared = {
            each.object for each in old - new if isinstance(each.object, ox.NamedNode) and MINTED in each.object.value
        }
        unused = (each for each in shared if not any(self._graph.store.quads_for_pattern(None, None, each, _DEFAULT)))
        if leftovers := Forgetter(self._graph).facts_of(unused):
            self._store.change(b"", leftovers)
        if watch:
            watch(old, new)

    def _own_facts(self, record: Any) -> Triples:
        """All of a record but its sources and editions, which others share, and its item, which is decided later."""
        own = {each for each in self._triples(record) if each.predicate not in _OF_ITEMS}
        return own.union(*(self._triples(each.object) for each in own if each.predicate in _PARTS))

    def _change(self, old: Triples, new: Triples) -> None:
        if old != new:
            self._store.change(to_ntriples(new - old), to_ntriples(old - new))

    def _triples(self, subject: Any, predicate: Term | None = None) -> Triples:
        quads = self._graph.store.quads_for_pattern(subject, node(predicate) if predicate else None, None, _DEFAULT)
        return {quad.triple for quad in quads}

    @cached_property
    def _extractor(self) -> "SiteRecordExtractor":
        from ontocrawl.extraction.templates.extractor import SiteRecordExtractor

        return SiteRecordExtractor(self._store.domain)

    @cached_property
    def _decider(self) -> Decider:
        return Decider(self._store.domain)


def taught_templates(examples: Iterable[Example]) -> dict[str, SiteTemplate]:
    """By the IRI of each site that was taught."""
    by_site = defaultdict(list)
    for example in (each for each in examples if each.wrapper_json):
        by_site[iri_of(site_term(example.page))].append(example)
    return {site: SiteTemplate(tuple(own)) for site, own in by_site.items()}
