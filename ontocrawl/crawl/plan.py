"""What a run starts from: its own seeds and bounds, and those that the store remembers."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ontocrawl.errors import CrawlError, InputError
from ontocrawl.rdf import OC, RDFS, Term, iri, literal
from ontocrawl.settings import Settings
from ontocrawl.store.graph import Graph
from ontocrawl.web.problems import StandIn

_BOUNDS = ("same_site", "include", "exclude", "max_depth", "max_pages_per_site")
_NAMED_FAILURES = 3


@dataclass(frozen=True)
class Plan:
    own: Sequence[str]
    """The user's seeds. They alone open private address ranges and receive extra headers."""
    found: Sequence[str]
    """A search engine's."""
    earlier: Sequence[str]
    settings: Settings

    @property
    def seeds(self) -> list[str]:
        return [*self.own, *self.found]

    @property
    def all_seeds(self) -> list[str]:
        return list(dict.fromkeys([*self.seeds, *self.earlier]))

    def facts(self) -> Iterator[tuple[Term, Term]]:
        yield OC.bounds, literal(json.dumps({name: getattr(self.settings, name) for name in _BOUNDS}))
        yield from ((OC.seed, iri(url)) for url in self.own)
        yield from ((OC.foundSeed, iri(url)) for url in self.found)


def make_plan(graph: Graph, own: Sequence[str], found: Sequence[str], settings: Settings) -> Plan:
    """A run with no seeds goes on with those of the last run, and within each bound that it does not set itself."""
    rows = list(graph.select("crawl/seeds"))
    if rows and not own and not found:
        last = [row for row in rows if row["run"] == rows[-1]["run"]]
        own, found = ([row["seed"] for row in last if row["own"] is wanted] for wanted in (True, False))
        bounds = json.loads(graph.value(iri(rows[-1]["run"]), OC.bounds) or "{}")
        unset = (name for name in bounds if getattr(settings, name) == getattr(Settings(), name))
        settings = replace(settings, **{name: _frozen(bounds[name]) for name in unset})
    if not (own or found or rows or any(graph.select("crawl/ingested"))):
        raise no_seeds()
    return Plan(own, found, [row["seed"] for row in rows], settings)


def no_seeds() -> InputError:
    return InputError("Give a URL to start from, --seeds FILE or --keywords WORDS. Or try `ontocrawl run --demo`.")


def seed_failure(graph: Graph, seeds: Sequence[str], max_redirects: int) -> CrawlError | None:
    """The error to raise if every seed has been tried and none gave a page."""
    failures = []
    for seed in seeds:
        url = seed
        for _ in range(max_redirects + 1):
            url = graph.value(iri(url), OC.redirectsTo) or url
        status, reason = graph.value(iri(url), OC.status), graph.value(iri(url), OC.reason)
        if not (status or reason) or (200 <= (status or 0) < 300 and reason not in set(StandIn)):
            return None
        answer = f"HTTP {status}, {reason}" if reason else f"HTTP {status}"
        failures.append(f"{seed} ({answer if status else graph.value(iri(url), RDFS.comment) or reason})")
    if not failures:
        return None
    more = f" and {len(failures) - _NAMED_FAILURES:,} more" if failures[_NAMED_FAILURES:] else ""
    return CrawlError(f"No seed could be fetched: {'; '.join(failures[:_NAMED_FAILURES])}{more}.")


def _frozen(value: object) -> Any:
    return tuple(value) if isinstance(value, list) else value
