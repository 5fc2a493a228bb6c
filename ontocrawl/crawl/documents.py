"""When to read the documents that describe a site: its sitemaps and OpenSearch descriptions. They cost no budget."""

from collections import Counter, defaultdict, deque
from collections.abc import Set
from math import inf
from pathlib import PurePosixPath

from ontocrawl.crawl.plan import Plan
from ontocrawl.extraction.response import site_term
from ontocrawl.frontier.frontier import Frontier, Visit, is_final
from ontocrawl.frontier.scope import Scope
from ontocrawl.pipeline.batches import Outcome
from ontocrawl.pipeline.pipeline import Pipeline
from ontocrawl.rdf import OC, PROV, Facts, iri
from ontocrawl.store.addresses import redirect_chain
from ontocrawl.store.writable import WritableStore
from ontocrawl.web import urls
from ontocrawl.web.messages import NOT_MODIFIED, Fetching, Response, Role
from ontocrawl.web.sitemaps import is_html_instead, is_xml_sitemap

_MOST_FOR_A_SITE = 50


class Documents:
    """Queues each site's documents one at a time, and says which responses are such."""

    def __init__(
        self,
        store: WritableStore,
        pipeline: Pipeline,
        frontier: Frontier,
        scope: Scope,
        plan: Plan,
        fetcher: Fetching,
        aged: Set[str],
    ) -> None:
        """Those that are `aged` are read again."""
        self._aged = aged
        self._roles: dict[str, Role] = {}
        self._store = store
        self._frontier = frontier
        self._scope = scope
        self._settings = plan.settings
        self._seeds = set(plan.seeds)
        self._pipeline = pipeline
        self._fetcher = fetcher
        self._origins: set[str] = set()
        self._waiting: defaultdict[str, deque[str]] = defaultdict(deque)
        self._reading: set[str] = set()
        self._read: Counter[str] = Counter()
        self._listed: Counter[str] = Counter()
        for row in store.graph.select("crawl/documents-named"):
            self._take_up(row["document"], Role(row["role"]))

    def role_of(self, visit: Visit, response: Response) -> Role | None:
        """What a response is to be read as, if not as a page. What was named a sitemap may be none, and a seed one."""
        if self._roles.get(visit.url) is Role.SITEMAP and is_html_instead(response):
            del self._roles[visit.url]
            self._finish(urls.site(visit.url))
        elif not visit.depth and self._max_depth(visit.url) != 0 and is_xml_sitemap(response):
            self._roles[visit.url] = Role.SITEMAP
        return self._roles.get(visit.url)

    def __contains__(self, url: str) -> bool:
        return url in self._roles

    def learn(self, visit: Visit, outcome: Outcome) -> None:
        if role := self._roles.get(visit.url):
            site = urls.site(visit.url)
            self._listed[site] += len(outcome.outlinks.links)
            if outcome.redirect and self._has_moved(visit.url, outcome.redirect):
                self._want(outcome.redirect, role)
            self._finish(site)
        elif outcome.relevant or (not visit.depth and (outcome.is_page or outcome.status == NOT_MODIFIED)):
            self._note_sitemaps(visit.url)
        for url, wanted_as in outcome.documents:
            self._want(url, wanted_as)

    def _take_up(self, url: str, role: Role) -> None:
        """Go on from wherever the redirects of an earlier run left off."""
        for target in redirect_chain(self._store.graph, url, self._settings.max_redirects)[1:]:
            if not self._has_moved(url, target):
                break
            url = target
        self._want(url, role)

    def _has_moved(self, url: str, target: str) -> bool:
        """Many sites send a request for a missing file to a page, which would be lost if it were read as that file."""
        old, new = (PurePosixPath(urls.target(each).partition("?")[0]) for each in (url, target))
        if old.suffix and old.suffix == new.suffix:
            return True
        is_home = urls.target(target) == "/"
        return not is_home and self._frontier.depth(target) == inf

    def _is_settled(self, url: str) -> bool:
        graph, term = self._store.graph, iri(url)
        was_tried = bool(graph.value(term, PROV.generatedAtTime))
        return (
            was_tried and url not in self._aged and is_final(graph.value(term, OC.status), graph.value(term, OC.reason))
        )

    def _note_sitemaps(self, url: str) -> None:
        if urls.origin(url) in self._origins:
            return
        self._origins.add(urls.origin(url))
        if sitemaps := [found for line in self._fetcher.sitemaps(url) if (found := urls.resolve(line, url))]:
            facts = Facts()
            facts.add_all(site_term(url), OC.sitemap, map(iri, sitemaps))
            self._pipeline.note(facts)
        for sitemap in sitemaps:
            self._want(sitemap, Role.SITEMAP)

    def _want(self, url: str, role: Role) -> None:
        depth = self._max_depth(url)
        # A sitemap would make every page of a site one step from its seed.
        too_deep = depth is not None and (role is Role.SITEMAP or not depth)
        if too_deep or url in self._roles or url in self._seeds or self._scope.bar(url) or self._is_settled(url):
            return
        self._roles[url] = role
        waiting = self._waiting[urls.site(url)]
        waiting.insert(len(waiting) if role is Role.SITEMAP else 0, url)
        self._read_next(urls.site(url))

    def _max_depth(self, url: str) -> int | None:
        return self._settings.for_site(urls.site(url)).max_depth

    def _finish(self, site: str) -> None:
        self._reading.discard(site)
        self._read_next(site)

    def _read_next(self, site: str) -> None:
        """One at a time, and no more sitemaps once they have listed more than the whole budget could fetch."""
        waiting = self._waiting[site]
        if not waiting or site in self._reading or self._read[site] >= _MOST_FOR_A_SITE:
            return
        if self._roles[waiting[0]] is not Role.SITEMAP or self._listed[site] < self._settings.max_pages:
            self._reading.add(site)
            self._read[site] += 1
            self._frontier.insist(waiting.popleft(), depth=1)
