"""Bring back the frontier of an earlier run: from its copy as far as that goes, and from the graph after that."""

from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from math import inf

from pyoxigraph import NamedNode

from ontocrawl.errors import CrawlError
from ontocrawl.extraction.outlinks import Detail, Outlinks, PageSummary
from ontocrawl.frontier.checkpoint import FrontierCheckpoint
from ontocrawl.frontier.frontier import Frontier, Visit, is_final
from ontocrawl.frontier.stored_links import StoredLinks
from ontocrawl.pipeline.batches import Outcome
from ontocrawl.pipeline.progress import Progress
from ontocrawl.rdf import OC, iri
from ontocrawl.store.writable import WritableStore


def restore(
    frontier: Frontier, keeper: FrontierCheckpoint, store: WritableStore, seeds: Sequence[str], progress: Progress
) -> None:
    """`seeds` are those of this run and all earlier ones. Ingested pages count as seeds too."""
    _welcome_moved_seeds(frontier, store, seeds)
    saved = keeper.load()
    later = None if saved is None else dict.fromkeys(each.response.url for each in store.archive.read(saved))
    outcomes = _outcomes(frontier, store, later)
    ingested = [row["page"] for row in store.graph.select("crawl/ingested")]
    starts = [Visit(url, 0) for url in dict.fromkeys([*seeds, *ingested])]
    # Pages that the copy was waiting for, or that were refreshed since; and sitemaps, to which no link leads.
    starts += [Visit(url, int(frontier.depth(url))) for url in outcomes if frontier.depth(url) < inf]
    starts += [Visit(row["sitemap"], 1) for row in store.graph.select("crawl/sitemaps-read")]
    # A seed that the copy knows only as a result page, say, has links that were never followed.
    unwalked = [url for url in seeds if frontier.is_done(url) and frontier.depth(url) == inf]
    outcomes |= _outcomes(frontier, store, unwalked)
    for url in outcomes:
        frontier.mark_done(url)
    for seed in seeds:
        if not frontier.is_done(seed):
            frontier.insist(seed)
    for number, _ in enumerate(_walk(frontier, store, starts, outcomes)):
        if progress.stop_requested:
            raise CrawlError("Interrupted. The same command starts again.")
        progress.activity = f"Rebuilding the queue ({number:,} pages)"


def _welcome_moved_seeds(frontier: Frontier, store: WritableStore, seeds: Sequence[str]) -> None:
    for url in seeds if frontier.settings.same_site else ():
        for _ in range(frontier.settings.max_redirects):
            if not (url := store.graph.value(iri(url), OC.redirectsTo)):
                break
            frontier.scope.welcome(url)


def _walk(
    frontier: Frontier, store: WritableStore, starts: Iterable[Visit], outcomes: dict[str, Outcome]
) -> Iterator[Visit]:
    """Let the frontier learn each outcome that can be reached, as if the page had just been fetched, one at a time."""
    walk, stored = deque(starts), StoredLinks(store.graph)
    while walk:
        visit = walk.popleft()
        if outcome := outcomes.pop(visit.url, None):
            if outcome.redirect:
                frontier.redirect(visit, outcome.redirect)
                walk.appendleft(Visit(outcome.redirect, visit.depth))
            links = stored.of(visit.url) if frontier.follows_links_at(visit.depth) else ()
            frontier.learn(visit, replace(outcome, leads=outcome.leads._replace(links=links)))
            onward = (link.target for link in links if not link.nofollow and link.target in outcomes)
            walk.extend(Visit(target, visit.depth + 1) for target in onward)
            yield visit


def _outcomes(frontier: Frontier, store: WritableStore, urls: Collection[str] | None) -> dict[str, Outcome]:
    """What is known of these URLs, or of all, if they need no further try."""
    fingerprints = defaultdict(list)
    if frontier.detail is Detail.CONTEXT:
        for row in store.graph.select("crawl/fingerprints", **_about(urls)):
            fingerprints[row["page"]].append(iri(row["fingerprint"]))
    return {
        row["page"]: Outcome(
            url=row["page"],
            redirect=row["redirect"] or "",
            is_page=row["relevance"] is not None,
            relevance=float(row["relevance"] or 0),
            relevant=bool(row["relevant"]),
            entries=int(row["hasEntry"]),
            records=int(row["hasRecord"]),
            leads=Outlinks(
                language=row["language"] or "", gist=PageSummary(row["title"] or "", tuple(fingerprints[row["page"]]))
            ),
        )
        for row in store.graph.select("crawl/fetched", **_about(urls))
        if is_final(row["status"], row["reason"])
    }


def _about(urls: Collection[str] | None) -> dict[str, list[NamedNode]]:
    return {} if urls is None else {"page": list(map(NamedNode, urls))}
