"""Seeds from keywords: ask a search engine, and keep the hits that are about the domain."""

import os
from collections import Counter, deque
from collections.abc import Iterable, Iterator

from pyoxigraph import NamedNode

from ontocrawl.crawl.seeds.expansion import Expander, Expansion
from ontocrawl.errors import CrawlError, ServiceError
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.lexicon import Lexicon
from ontocrawl.ontology.weights import number
from ontocrawl.pipeline.progress import Progress
from ontocrawl.rdf import OC
from ontocrawl.store.graph import Graph
from ontocrawl.web import urls
from ontocrawl.web.canonical import UrlIdentity
from ontocrawl.web.engines import SearchEngine, SearchHit, configured_engine

_MAX_TEXT = 2000


def find_seeds(
    keywords: Iterable[str], domain: Domain, progress: Progress, *, limit: int = 20, engine: SearchEngine | None = None
) -> list[str]:
    """Up to `limit` URLs, best first. Each string, or each part of it between commas, is a search of its own.

    This blocks while the engine answers. It raises rather than return no seed.
    """
    lexicon = Lexicon(domain)
    expander = Expander(domain, lexicon)
    phrases = dict.fromkeys(" ".join(part.split()) for text in keywords for part in text.split(",") if part.strip())
    expansions = [expander.expand(phrase) for phrase in phrases or [""]]
    engine = engine or configured_engine(os.environ)
    for expansion in expansions:
        progress.notify(expansion.note)
    hit_filter = _HitFilter(domain, lexicon)
    search = _Search(engine, hit_filter, progress, int(number(domain, OC.resultPages)))
    seeds = search.run(expansions, limit)
    dropped = ", ".join(f"{count} {reason}" for reason, count in hit_filter.dropped.most_common())
    if not seeds:
        found = f"no hit worth crawling ({dropped})" if dropped else "nothing"
        raise CrawlError(f"The search engine found {found}. Try other keywords, or another --ontology.")
    progress.notify(f"Seeds: {len(seeds)}. Hits dropped: {dropped or 'none'}.")
    return seeds


class _HitFilter:
    """Keeps the hits that are distinct and on the topic, and counts the others."""

    def __init__(self, domain: Domain, lexicon: Lexicon) -> None:
        self.dropped: Counter[str] = Counter()
        self._graph = Graph(domain.graph, domain.prefixes, domain.queries)
        self._lexicon = lexicon
        self._identity = UrlIdentity(domain)
        self._seen: set[str] = set()

    def seed(self, hit: SearchHit, asked: frozenset[str]) -> str | None:
        url = urls.resolve(hit.url)
        if not url or not urls.is_web(url):
            return self._drop("not-a-web-url")
        url = self._identity.strip(url)
        text = f"{hit.title}\n{hit.snippet}"[:_MAX_TEXT]
        # One page under several spellings of its address, or mirrored under several addresses.
        marks = {urls.site(url) + urls.target(url).rstrip("/"), *([text] if hit.snippet else [])}
        if not self._seen.isdisjoint(marks):
            return self._drop("duplicate")
        mentioned = [NamedNode(iri) for iri in self._lexicon.count(text) if iri not in asked]
        if not mentioned or not self._graph.query("seeds/on-topic", concept=mentioned):
            return self._drop("off-topic")
        self._seen |= marks
        return url

    def _drop(self, reason: str) -> str | None:
        self.dropped[reason] += 1
        return None


class _Search:
    def __init__(self, engine: SearchEngine, hit_filter: _HitFilter, progress: Progress, pages: int) -> None:
        self._engine = engine
        self._filter = hit_filter
        self._progress = progress
        self._pages = pages
        self._warned: set[str] = set()

    def run(self, expansions: list[Expansion], limit: int) -> list[str]:
        """The queries take turns, a seed each, so that no one of them fills the list."""
        turns = deque(self._seeds(query, each.asked) for each in expansions for query in each.queries)
        seeds: list[str] = []
        failure = None
        while turns and len(seeds) < limit and not self._progress.stop_requested:
            turn = turns.popleft()
            try:
                if seed := next(turn, None):
                    seeds.append(seed)
                    turns.append(turn)
            except ServiceError as error:
                if not seeds:
                    raise
                failure = error
        if failure:
            self._progress.notify(f"Some searches failed. {failure}")
        return seeds

    def _seeds(self, query: str, asked: frozenset[str]) -> Iterator[str]:
        """Lazily, since a page of results may cost money."""
        self._progress.notify(f"Searching for: {query}")
        for page in range(self._pages):
            results = self._engine.search(query, page)
            if results.warning and results.warning not in self._warned:
                self._warned.add(results.warning)
                self._progress.notify(results.warning)
            yield from filter(None, (self._filter.seed(hit, asked) for hit in results.hits))
            if not results.more:
                return
