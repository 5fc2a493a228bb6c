"""`run --learn`: a crawl in rounds, each of which uses the confident proposals from those before."""

import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from ontocrawl.crawl.run import crawl
from ontocrawl.learn.owl import TermFile
from ontocrawl.learn.proposals import propose, stored_proposals
from ontocrawl.pipeline.progress import Progress
from ontocrawl.pipeline.replay import OntologyChoice, open_store
from ontocrawl.pipeline.runs import Summary
from ontocrawl.settings import Settings
from ontocrawl.store.files.learned import LearningFiles, extends
from ontocrawl.store.writable import WritableStore

FIRST_ROUND = 50


async def crawl_and_learn(
    seeds: Iterable[str], folder: Path, ontology: OntologyChoice, settings: Settings, progress: Progress
) -> Summary:
    """Crawl in rounds. New terms mean a reload, but each round doubles the store, so reloads stay cheap."""
    started, left, size = time.monotonic(), settings.max_pages, FIRST_ROUND
    dropped: Counter[str] = Counter()
    saved = 0
    while True:
        # A page that an earlier round refreshed must not come due again.
        refresh = None if settings.refresh is None else settings.refresh + time.monotonic() - started
        before, size = progress.pages + progress.unchanged, min(size, left)
        summary = await crawl(seeds, folder, ontology, replace(settings, max_pages=size, refresh=refresh), progress)
        dropped.update(summary.dropped)
        left, saved = left - size, saved + (summary.saved or 0)
        if not left or not summary.queued or progress.stop_requested or progress.pages + progress.unchanged == before:
            stopped = summary.stopped.replace(f" {size:,} ", f" {settings.max_pages:,} ")
            return replace(summary, stopped=stopped, dropped=dict(dropped.most_common()), saved=saved or summary.saved)
        async with open_store(folder, ontology, settings, progress) as store:
            progress.activity = "Learning"
            if terms := adopt_confident(store):
                progress.notify(f"Learned for now: {', '.join(terms)}.")
        seeds, settings, size = (), replace(settings, keywords=()), max(size, summary.stored)


def adopt_confident(store: WritableStore) -> list[str]:
    """Make the confident proposals the store's provisional terms, and return those that are new."""
    path = LearningFiles.of(store.layout).provisional
    earlier = TermFile(path, store.domain).terms if extends(path, store.domain) else set()
    propose(store)
    confident = stored_proposals(store.graph, "learn/confident")
    terms = [proposal.term for proposal in confident if proposal.term not in earlier]
    if terms:
        provisional = TermFile(path, store.domain, fresh=True)
        for proposal in confident:
            provisional.accept(proposal)
        provisional.save()
    return terms
