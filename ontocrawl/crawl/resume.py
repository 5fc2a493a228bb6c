"""Rebuild the frontier from the graph, by walking from the seeds through what was already fetched."""

from collections import defaultdict, deque
from collections.abc import Sequence

from ontocrawl.crawl.analysis import Outcome
from ontocrawl.crawl.frontier import Frontier, Visit
from ontocrawl.graph.store import Store
from ontocrawl.observe.links import Leads, Link
from ontocrawl.web.problems import BUSY, TRANSIENT, Problem


def restore(frontier: Frontier, store: Store, seeds: Sequence[str]) -> None:
    """`seeds` are those of this run and all earlier ones. Ingested pages count as seeds too."""
    done = _outcomes(store)
    for url in done:
        frontier.mark_done(url)
    for seed in seeds:
        if seed not in done:
            frontier.insist(seed)
    ingested = [row["page"] for row in store.graph.select("crawl/ingested")]
    walk = deque(Visit(url, 0) for url in [*seeds, *ingested])
    while walk:
        visit = walk.popleft()
        if outcome := done.pop(visit.url, None):
            if outcome.redirect:
                frontier.redirect(visit, outcome.redirect)
                walk.appendleft(Visit(outcome.redirect, visit.depth))
            frontier.learn(visit, outcome)
            walk.extend(Visit(link.target, visit.depth + 1) for link in outcome.leads.links if link.target in done)


def save(frontier: Frontier, store: Store) -> None:
    """Called when a run ends, and now and then during it, at a moment when all outcomes so far are in the graph."""


def _outcomes(store: Store) -> dict[str, Outcome]:
    """What is known of each URL that needs no further try."""
    links = defaultdict(list)
    for row in store.graph.select("crawl/links"):
        links[row["page"]].append(Link(row["target"], row["anchor"], bool(row["nofollow"])))
    return {
        row["page"]: Outcome(
            url=row["page"],
            redirect=row["redirect"] or "",
            relevance=float(row["relevance"] or 0),
            relevant=bool(row["relevant"]),
            leads=Leads(tuple(sorted(links[row["page"]]))),
        )
        for row in store.graph.select("crawl/fetched")
        if row["status"] not in BUSY and row["reason"] not in TRANSIENT | {Problem.ADDRESS}
    }
