"""What a site's pages teach about each other's records.

Lessons are drawn from a sample: the few pages whose URLs have the smallest hashes. That does not depend on the order
of the crawl, and changes ever more rarely as the site grows. Older pages are seen again only if the lessons change.
A page that a lesson touches goes through the page decisions once more, so that each decision has one definition.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from hashlib import sha256
from itertools import islice

import pyoxigraph as ox

from ontocrawl.ontology import weights as tuning
from ontocrawl.ontology.domain import Domain
from ontocrawl.rdf import OC
from ontocrawl.store.decide.pages import Decider, queries_in
from ontocrawl.store.graph import Graph, node, to_ntriples

Apply = Callable[[bytes, bytes], None]
Sites = Mapping[ox.NamedNode, Sequence[ox.NamedNode]]
Triples = set[ox.Triple]

_CHUNK = 200
_SAMPLE, _APPLIED, _LESSON, _TAUGHT = map(node, (OC.samplePage, OC.lessonsApplied, OC.lesson, OC.taughtPage))
_HAS_CANDIDATE = node(OC.hasCandidateRecord)


class SiteTemplates:
    def __init__(self, domain: Domain, graph: Graph, apply: Apply) -> None:
        self._domain = domain
        self._graph = graph
        self._apply = apply
        self._sample_size = int(tuning.number(domain, OC.sampleSize))

    def resample(self, sites: Sites) -> list[ox.NamedNode]:
        """Bring each site's sample up to date. Returns the sites whose sample has, or has lost, a new page."""
        resampled, added, removed = [], set(), set()
        for site, pages in sites.items():
            old = self._pages(site, _SAMPLE)
            eligible = (page for page in sorted({*old, *pages}, key=_hash) if self._has_candidates(page))
            new = set(islice(eligible, self._sample_size))
            added |= {ox.Triple(site, _SAMPLE, page) for page in new - old}
            removed |= {ox.Triple(site, _SAMPLE, page) for page in old - new}
            resampled += [] if (old | new).isdisjoint(pages) else [site]
        self._change(added, removed)
        return resampled

    def teach(self, sites: Sites) -> None:
        """Apply each site's lessons to its new pages, and to older ones too if they are not those last applied."""
        for site, new_pages in sites.items():
            applied = {quad.triple for quad in self._about(site, _APPLIED)}
            if not applied and not self._about(site, _SAMPLE):
                continue
            rows = list(self._graph.solutions("records/lessons", site=site))
            lessons = sorted({f"{row['position']} {row['text']}" for row in rows})
            mark = {ox.Triple(site, _APPLIED, ox.Literal(_hash(lessons)[:16]))} if lessons else set()
            touched = (
                row["page"] for row in self._graph.solutions("records/touched", source={row["source"] for row in rows})
            )
            pages = _among(touched, new_pages) if mark == applied else list({*touched, *self._pages(site, _TAUGHT)})
            for start in range(0, len(pages), _CHUNK):
                self._teach_pages(site, pages[start : start + _CHUNK])
            self._change(mark, applied - mark)

    def _teach_pages(self, site: ox.NamedNode, pages: Sequence[ox.NamedNode]) -> None:
        rows = list(self._graph.solutions("records/taught", page=pages))
        taught = {ox.Triple(site, _TAUGHT, row["page"]) for row in rows if row["has"]}
        untaught = {ox.Triple(site, _TAUGHT, page) for page in pages} - taught
        had, has = (
            {ox.Triple(row["candidate"], _LESSON, row[key]) for row in rows if row[key]} for key in ("had", "has")
        )
        evidence = set(self._graph.construct("records/evidence", page={row["page"] for row in rows}))
        now = self._decided(evidence | has) | has
        # After a crash the graph may hold the verdicts of before and after the old lessons at once.
        before = self._decided(evidence) | (self._decided(evidence | had) | had if had and had != has else set())
        self._change(now | taught, self._unshared(before - now, {triple.subject for triple in evidence}) | untaught)

    def _decided(self, evidence: Triples) -> Triples:
        ntriples = self._decider.decide(to_ntriples(evidence)) if evidence else b""
        return {quad.triple for quad in ox.parse(ntriples, ox.RdfFormat.N_TRIPLES, lenient=True)}

    def _unshared(self, removed: Triples, own: Iterable[object]) -> Triples:
        """Less the facts of things, such as an edition, that a record of another page still points to."""
        shared = {triple.subject for triple in removed}.difference(own)
        users = (
            quad
            for thing in shared
            for quad in self._graph.store.quads_for_pattern(None, None, thing, ox.DefaultGraph())
        )
        in_use = {quad.object for quad in users if quad.triple not in removed}
        return {triple for triple in removed if triple.subject not in in_use}

    @cached_property
    def _decider(self) -> Decider:
        names = (name for name in queries_in(self._domain, "decide") if name.startswith(("decide/5", "decide/6")))
        return Decider(replace(self._domain, queries={name: self._domain.queries[name] for name in names}))

    def _change(self, added: Triples, removed: Triples) -> None:
        def is_stored(triple: ox.Triple) -> bool:
            return ox.Quad(triple.subject, triple.predicate, triple.object) in self._graph.store

        added, removed = {each for each in added if not is_stored(each)}, set(filter(is_stored, removed))
        if added or removed:
            self._apply(to_ntriples(added), to_ntriples(removed))

    def _about(self, subject: ox.NamedNode, predicate: ox.NamedNode) -> list[ox.Quad]:
        return list(self._graph.store.quads_for_pattern(subject, predicate, None, ox.DefaultGraph()))

    def _pages(self, site: ox.NamedNode, predicate: ox.NamedNode) -> set[ox.NamedNode]:
        return {quad.object for quad in self._about(site, predicate) if isinstance(quad.object, ox.NamedNode)}

    def _has_candidates(self, page: ox.NamedNode) -> bool:
        return any(True for _ in self._graph.store.quads_for_pattern(page, _HAS_CANDIDATE, None, ox.DefaultGraph()))


def _among(touched: Iterator[ox.NamedNode], pages: Sequence[ox.NamedNode]) -> list[ox.NamedNode]:
    """Those of the pages that may be touched. Where a lesson touches much of a large site, all are quicker to try."""
    some = list(islice(touched, 2 * len(pages) + 1))
    return list(pages if len(some) > 2 * len(pages) else set(some).intersection(pages))


def _hash(thing: object) -> str:
    return sha256(str(thing).encode()).hexdigest()
