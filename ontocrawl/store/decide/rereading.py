"""Replacing the records of stored pages by reading them again. Their links, forms and history stay as they are."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

import pyoxigraph as ox

from ontocrawl import parallel
from ontocrawl.extraction.templates.template import WITH_LISTINGS, SiteTemplate
from ontocrawl.ontology.domain import Domain
from ontocrawl.rdf import MINTED, OC, Facts, Term, iri, iri_of, node
from ontocrawl.store.archived import archived_pages
from ontocrawl.store.decide.forget import Forgetter
from ontocrawl.store.decide.pages import Decider
from ontocrawl.store.graph import Graph, to_ntriples
from ontocrawl.store.writable import WritableStore
from ontocrawl.web.messages import Response

if TYPE_CHECKING:
    from ontocrawl.extraction.templates.extractor import SiteRecordExtractor

Triples = set[ox.Triple]
Watcher = Callable[[Triples, Triples], None]
"""Is shown the records of some pages, as they were and as they are."""

_OF_RECORDS = (OC.hasCandidateRecord, OC.hasRecord, OC.relevant, OC.readWith, OC.recordSummary, OC.unfitExample)
"""What is said of a page that follows from its records."""
_OF_ITEMS = (node(OC.item), node(OC.leads))


class _Job(NamedTuple):
    responses: list[Response]
    template: SiteTemplate
    with_listings: bool
    grounds: bytes
    """What else the page decisions need to know of these pages."""


class RecordAnalyser:
    """From pages to the facts of their records. It does no I/O, so it runs in any process."""

    def __init__(self, domain: Domain) -> None:
        self._domain = domain

    @cached_property
    def extractor(self) -> "SiteRecordExtractor":
        from ontocrawl.extraction.templates.extractor import SiteRecordExtractor

        return SiteRecordExtractor(self._domain)

    @cached_property
    def _decider(self) -> Decider:
        return Decider(self._domain)

    def analyse(self, job: _Job) -> bytes:
        from ontocrawl.extraction.page import parse_page

        facts = Facts()
        for page in map(parse_page, job.responses):
            self.extractor.templates = {iri_of(page.site): job.template}
            self.extractor.extract(page, facts, with_listings=job.with_listings)
        evidence = job.grounds + "".join(dict.fromkeys(facts.evidence)).encode()
        return evidence + self._decider.decide(evidence) + "".join(facts.bulk).encode()


def read_again(
    store: WritableStore, analyser: RecordAnalyser, urls: Sequence[str], template: SiteTemplate, watch: Watcher | None
) -> None:
    """Read pages of one site. Their listings are left alone unless the old template or the new may change them."""
    graph = store.graph
    marks = (graph.value(iri(url), OC.readWith) or "" for url in urls)
    with_listings = any(WITH_LISTINGS in mark for mark in (template.digest, *marks))
    parts = list(parallel.in_batches(urls, parallel.PAGES_IN_A_JOB))

    def job(part: Sequence[str]) -> _Job:
        grounds = to_ntriples(triple for url in part for triple in _grounds(graph, url, with_listings))
        return _Job(list(archived_pages(store.layout, graph, part)), template, with_listings, grounds)

    jobs = map(job, parts)
    if len(urls) < parallel.WORTH_CHILDREN:
        results: Iterable[bytes] = map(analyser.analyse, jobs)
    else:
        results = parallel.map_in_children(RecordAnalyser(store.domain).analyse, jobs)
    for ntriples, part in zip(results, parts, strict=True):
        scratch = ox.Store()  # It respells numbers as the graph does.
        scratch.load(ntriples, ox.RdfFormat.N_TRIPLES, lenient=True)
        new = {quad.triple for quad in scratch}
        old = {triple for url in part for triple in _record_facts(graph, url, with_listings)}
        replace_triples(store, old, new)
        shared = {each.object for each in old - new if isinstance(each.object, ox.NamedNode)}
        unused = (
            each for each in shared if MINTED in each.value and not any(graph.store.quads_for_pattern(None, None, each))
        )
        if leftovers := Forgetter(graph).facts_of(unused):
            store.change(b"", leftovers)
        if watch:
            watch(old, new)


def _grounds(graph: Graph, url: str, with_listings: bool) -> Triples:
    """Whether a page is relevant is decided again, from its score and from whether a listed record stays on it."""
    records = sorted(triples(graph, ox.NamedNode(url), OC.hasRecord), key=str)
    listed = (each for each in records if not with_listings and not triples(graph, each.object, OC.main))
    return triples(graph, ox.NamedNode(url), OC.relevance).union(islice(listed, 1))


def _record_facts(graph: Graph, url: str, with_listings: bool) -> Triples:
    """All that is replaced. Pages share the nodes of values, sources and editions, and items are decided later."""
    said = {each for predicate in _OF_RECORDS for each in triples(graph, ox.NamedNode(url), predicate)}
    records = {each.object for each in said if each.predicate == node(OC.hasCandidateRecord)}
    kept = set() if with_listings else {each for each in records if not triples(graph, each, OC.main)}
    own = {each for record in records - kept for each in triples(graph, record) if each.predicate not in _OF_ITEMS}
    parts = [triples(graph, each.object) for each in own if each.predicate == node(OC.valueList)]
    return own.union(_grounds(graph, url, with_listings), (each for each in said if each.object not in kept), *parts)


def triples(graph: Graph, subject: Any, predicate: Term | None = None) -> Triples:
    return {quad.triple for quad in graph.facts(subject, predicate)}


def replace_triples(store: WritableStore, old: Triples, new: Triples) -> None:
    if old != new:
        store.change(to_ntriples(new - old), to_ntriples(old - new))
