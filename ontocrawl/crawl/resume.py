"""Bring back the frontier of an earlier run.

The graph has all that is needed, but reading every link takes minutes on a large crawl. So a run leaves a copy of its
frontier behind. The copy is only an index: it is ignored if it is damaged or was made under other settings, and topped
up from the graph with what was archived after it.
"""

import gc
import marshal
import sys
from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from math import inf
from pathlib import Path
from typing import BinaryIO

from isal.isal_zlib import crc32
from pyoxigraph import NamedNode

from ontocrawl.crawl.analysis import Outcome
from ontocrawl.crawl.frontier import Frontier, Visit, is_final
from ontocrawl.graph.store import Store
from ontocrawl.observe.leads import Detail, Gist, Leads, Link
from ontocrawl.rdf import OC, iri
from ontocrawl.settings import VERSION
from ontocrawl.web.archive import Position

_WORD = 4
_END = b"end"


def restore(frontier: Frontier, store: Store, seeds: Sequence[str]) -> None:
    """`seeds` are those of this run and all earlier ones. Ingested pages count as seeds too."""
    _welcome_moved_seeds(frontier, store, seeds)
    saved = _load(frontier, store, seeds)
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
    _walk(frontier, store, starts, outcomes)


def save(frontier: Frontier, store: Store, seeds: Sequence[str]) -> None:
    """Call it when the frontier has learned every outcome up to the store's checkpoint."""
    if frontier.detail is Detail.NONE:
        return
    draft = _path(store).with_suffix(".new")
    try:
        with draft.open("wb") as file:
            _write(file, _settings(frontier, seeds))
            for part in chain([tuple(store.checkpoint)], frontier.state()):
                _write(file, marshal.dumps(part))
            _write(file, _END)
        draft.replace(_path(store))
    except OSError:  # On a full disk the older copy, or the graph, still serves.
        draft.unlink(missing_ok=True)


def _welcome_moved_seeds(frontier: Frontier, store: Store, seeds: Sequence[str]) -> None:
    for url in seeds if frontier.settings.same_site else ():
        for _ in range(frontier.settings.max_redirects):
            if not (url := store.graph.value(iri(url), OC.redirectsTo)):
                break
            frontier.scope.welcome(url)


def _walk(frontier: Frontier, store: Store, starts: Iterable[Visit], outcomes: dict[str, Outcome]) -> None:
    """Let the frontier learn each outcome that can be reached, as if the page had just been fetched."""
    walk = deque(starts)
    while walk:
        visit = walk.popleft()
        if outcome := outcomes.pop(visit.url, None):
            if outcome.redirect:
                frontier.redirect(visit, outcome.redirect)
                walk.appendleft(Visit(outcome.redirect, visit.depth))
            links = _links(store, visit.url) if frontier.follows_links_at(visit.depth) else ()
            frontier.learn(visit, replace(outcome, leads=outcome.leads._replace(links=links)))
            onward = (link.target for link in links if not link.nofollow and link.target in outcomes)
            walk.extend(Visit(target, visit.depth + 1) for target in onward)


def _links(store: Store, url: str) -> tuple[Link, ...]:
    rows = store.graph.solutions("crawl/links", page=NamedNode(url))
    return tuple(sorted({Link(target.value, anchor.value, bool(nofollow)) for target, anchor, nofollow in rows}))


def _outcomes(frontier: Frontier, store: Store, urls: Collection[str] | None) -> dict[str, Outcome]:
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
            leads=Leads(
                language=row["language"] or "", gist=Gist(row["title"] or "", tuple(fingerprints[row["page"]]))
            ),
        )
        for row in store.graph.select("crawl/fetched", **_about(urls))
        if is_final(row["status"], row["reason"])
    }


def _about(urls: Collection[str] | None) -> dict[str, list[NamedNode]]:
    return {} if urls is None else {"page": list(map(NamedNode, urls))}


def _path(store: Store) -> Path:
    """A reload makes a new folder, which leaves the copy behind with the graph that it was made from."""
    return store.layout.generation(store.layout.read_manifest().generation) / "frontier"


def _settings(frontier: Frontier, seeds: Sequence[str]) -> bytes:
    """All that decides which URLs are queued, and in what order."""
    settings = frontier.settings
    filters = (settings.same_site, settings.include, settings.exclude, settings.max_depth, settings.max_pages_per_site)
    starts = sorted(seeds) if settings.same_site or settings.max_depth is not None else []
    return repr((VERSION, sys.version_info[:2], settings.strategy, settings.goal, filters, starts)).encode()


def _load(frontier: Frontier, store: Store, seeds: Sequence[str]) -> Position | None:
    """Fill the frontier from its copy, and give the place in the archive up to which that is complete."""
    try:
        with _path(store).open("rb") as file:
            if _read(file) != _settings(frontier, seeds):
                return None
            position = Position(*marshal.loads(_read(file)))
            parts = deque(iter(lambda: _read(file), _END))
    except (OSError, EOFError):
        return None
    with no_collection():
        frontier.restore(marshal.loads(parts.popleft()) for _ in range(len(parts)))
    return position


@contextmanager
def no_collection() -> Iterator[None]:
    """Making millions of objects sets off the garbage collector again and again, which doubles the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _write(file: BinaryIO, data: bytes) -> None:
    file.writelines((len(data).to_bytes(_WORD), crc32(data).to_bytes(_WORD), data))


def _read(file: BinaryIO) -> bytes:
    """marshal trusts its input, so nothing reaches it unchecked."""
    length, checksum = int.from_bytes(file.read(_WORD)), int.from_bytes(file.read(_WORD))
    data = file.read(length)
    if not data or crc32(data) != checksum:
        raise EOFError
    return data
