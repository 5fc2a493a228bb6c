"""Bring back the frontier of an earlier run: it learns from the graph each page that its checkpoint does not cover."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import islice
from math import inf

from pyoxigraph import NamedNode

from ontocrawl.errors import CrawlError
from ontocrawl.extraction.outlinks import Link, Outlinks, PageSummary
from ontocrawl.frontier.checkpoint import FrontierCheckpoint
from ontocrawl.frontier.frontier import Frontier, Visit, is_final
from ontocrawl.pipeline.batches import Outcome
from ontocrawl.pipeline.progress import Progress
from ontocrawl.rdf import OC, Facts, iri, literal
from ontocrawl.store.addresses import redirect_chain
from ontocrawl.store.graph import Graph
from ontocrawl.store.writable import WritableStore

_MOST_ANCHORS = 3
_REMEMBERED = 20_000


def restore(
    frontier: Frontier, checkpoint: FrontierCheckpoint, store: WritableStore, seeds: Sequence[str], progress: Progress
) -> None:
    """`seeds` are those of this run and all earlier ones. Ingested pages count as seeds too."""
    graph = store.graph
    _welcome_moved_seeds(frontier, graph, seeds)
    saved = checkpoint.load()
    later = None if saved is None else dict.fromkeys(each.response.url for each in store.archive.read(saved))
    outcomes = _outcomes(graph, later)
    ingested = [row["page"] for row in graph.select("crawl/ingested")]
    starts = [Visit(url, 0) for url in dict.fromkeys([*seeds, *ingested])]
    # Pages that the checkpoint was waiting for, or that were refreshed since; and sitemaps, to which no link leads.
    starts += [Visit(url, int(frontier.depth(url))) for url in outcomes if frontier.depth(url) < inf]
    starts += [Visit(row["sitemap"], 1) for row in graph.select("crawl/sitemaps-read")]
    # A seed that the checkpoint knows only as a result page, say, has links that were never followed.
    outcomes |= _outcomes(graph, [url for url in seeds if frontier.is_done(url) and frontier.depth(url) == inf])
    for url in outcomes:
        frontier.mark_done(url)
    for seed in seeds:
        if not frontier.is_done(seed):
            frontier.insist(seed)
    for number, _ in enumerate(_walk(frontier, graph, starts, outcomes)):
        if progress.stop_requested:
            raise CrawlError("Interrupted. The same command starts again.")
        progress.activity = f"Rebuilding the queue ({number:,} pages)"
    drops = frontier.take_drops()
    if unlisted := {url: why for url, why in drops.items() if why not in graph.values(iri(url), OC.droppedAs)}:
        store.record(describe_drops(unlisted))


def describe_drops(drops: Mapping[str, str]) -> Facts:
    """The facts that `query dropped-urls` lists."""
    facts = Facts()
    for url, reason in drops.items():
        facts.add(iri(url), OC.droppedAs, literal(reason))
    return facts


def _welcome_moved_seeds(frontier: Frontier, graph: Graph, seeds: Sequence[str]) -> None:
    if not any(each.same_site for each in frontier.settings.variants()):
        return
    for seed in seeds:
        for url in redirect_chain(graph, seed, frontier.settings.max_redirects)[1:]:
            frontier.scope.welcome(url)


def _walk(frontier: Frontier, graph: Graph, starts: Iterable[Visit], outcomes: dict[str, Outcome]) -> Iterator[Visit]:
    """Let the frontier learn each outcome that can be reached, as if the page had just been fetched, one at a time."""
    walk = deque(starts)
    anchors = lru_cache(_REMEMBERED)(lambda url: list(islice(graph.values(iri(url), OC.anchor), _MOST_ANCHORS)))
    while walk:
        visit = walk.popleft()
        if not (outcome := outcomes.pop(visit.url, None)):
            continue
        if outcome.redirect:
            frontier.redirect(visit, outcome.redirect)
            walk.appendleft(Visit(outcome.redirect, visit.depth))
        targets = _targets(graph, visit.url) if frontier.follows_links_of(visit.url, visit.depth) else {}
        links = tuple(Link(url, text, nofollow) for url, nofollow in targets.items() for text in anchors(url) or [""])
        frontier.learn(visit, replace(outcome, outlinks=outcome.outlinks._replace(links=links)))
        walk.extend(Visit(link.target, visit.depth + 1) for link in frontier.followed(visit.url, links))
        yield visit


def _targets(graph: Graph, url: str) -> dict[str, bool]:
    """The URLs that a page links to or a sitemap lists, each with whether it is marked nofollow."""
    said = partial(graph.values, iri(url))
    targets = sorted(said(OC.linksTo)) or sorted(said(OC.lists))
    marked = set(targets if "nofollow" in said(OC.robots) else said(OC.nofollowLink))
    return {target: target in marked for target in targets}


def _outcomes(graph: Graph, urls: Collection[str] | None) -> dict[str, Outcome]:
    """What is known of these URLs, or of all, if they need no further try."""
    about = {} if urls is None else {"page": list(map(NamedNode, urls))}
    stated = {row["page"]: row for row in graph.select("frontier/values", **about)}
    return {
        url: Outcome(
            url=url,
            status=row["status"] or 0,
            redirect=row["redirect"] or "",
            is_page=row["relevance"] is not None,
            relevance=float(row["relevance"] or 0),
            relevant=bool(row["relevant"]),
            entries=int(row["hasEntry"]),
            values=stated[url]["values"] if url in stated else "",
            has_main=url in stated and stated[url]["hasMain"],
            outlinks=Outlinks(
                language=row["language"] or "",
                summary=PageSummary(row["title"] or "", tuple(map(iri, graph.values(iri(url), OC.fingerprint)))),
                canonical=graph.value(iri(url), OC.canonical) or "",
            ),
        )
        for row in graph.select("crawl/fetched", **about)
        if (url := row["page"]) and is_final(row["status"], row["reason"])
    }
