"""What a run starts from: its own seeds and options, and those that the store remembers."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from ontocrawl.crawl.site_options import SiteOptions, stated_options
from ontocrawl.errors import CrawlError, InputError
from ontocrawl.rdf import OC, RDFS, Term, iri, literal
from ontocrawl.settings import Settings
from ontocrawl.store.addresses import redirect_chain
from ontocrawl.store.graph import Graph
from ontocrawl.store.writable import WritableStore
from ontocrawl.web import urls
from ontocrawl.web.problems import StandIn

_MOST_NAMED = 3


@dataclass(frozen=True)
class Plan:
    """The seeds and settings of one run."""

    own: Sequence[str]
    """The user's seeds. They alone open private address ranges and receive extra headers."""
    found: Sequence[str]
    """A search engine's."""
    earlier: dict[str, bool]
    """Those of earlier runs. True for the user's own."""
    settings: Settings

    @property
    def seeds(self) -> list[str]:
        return [*self.own, *self.found]

    @property
    def all_seeds(self) -> list[str]:
        return list(dict.fromkeys([*self.seeds, *sorted(self.earlier)]))

    @property
    def trusted(self) -> list[str]:
        """One URL for each origin of the user's seeds, which is all that a fetcher needs of them."""
        return [f"{origin}/" for origin in dict.fromkeys(map(urls.origin, self.own))]

    def facts(self) -> Iterator[tuple[Term, Term]]:
        """What the journal says of the run. It names a seed only once."""
        yield OC.bounds, literal(json.dumps(stated_options(self.settings)))
        own_sites = {site for each in self.settings.variants() for site in each.own_sites}
        yield from ((OC.ownSite, literal(site)) for site in sorted(own_sites))
        yield from ((OC.seed, iri(url)) for url in self.own if not self.earlier.get(url))
        yield from ((OC.foundSeed, iri(url)) for url in self.found if url not in self.earlier)


def make_plan(
    store: WritableStore, own: Sequence[str], found: Sequence[str], settings: Settings, notify: Callable[[str], None]
) -> Plan:
    """A run with no seeds goes on with those of the last run. Each site keeps its options: see `site_options`."""
    earlier: dict[str, bool] = {}
    for row in store.graph.select("crawl/seeds"):
        earlier[row["seed"]] = row["own"] or earlier.get(row["seed"], False)
    if not (own or found or earlier or any(store.graph.select("crawl/ingested"))):
        raise no_seeds()
    options = SiteOptions.load(store)
    if own or found:
        met = (row["site"] for row in store.graph.select("crawl/sites"))
        options.begin([*own, *found], set(earlier), stated_options(settings), met)
        recipients = set(map(urls.site, own))
    else:
        options.go_on(stated_options(settings))
        recipients = options.recipients() if settings.headers else set()
        origins, others = set(options.origins), recipients - options.named
        last = sorted(seed for seed in earlier if urls.origin(seed) in origins or urls.site(seed) in others)
        own, found = ([seed for seed in last if earlier[seed] is wanted] for wanted in (True, False))
    options.note_headers(recipients, settings.headers)
    settings = options.applied(settings, options.named, recipients)
    _ask_for_secrets(settings, set(map(urls.site, own)), notify)
    options.save(store)
    return Plan(own, found, earlier, settings)


def _ask_for_secrets(settings: Settings, named: set[str], notify: Callable[[str], None]) -> None:
    """Without its secret a site would send its login page, or less than it has."""
    lacking = {site: each.missing_headers[0] for site, each in sorted(settings.by_site.items()) if each.missing_headers}
    for site, header in lacking.items():
        if site in named:
            raise InputError(
                f"{site} was crawled with the header {header}, whose value is never stored. "
                f"Add --header '{header}: VALUE' again, or --header '{header}:' to go on without it."
            )
    if lacking:
        notify(f"Left alone until named with --header again: {_some(list(lacking), ', ')}.")


def no_seeds() -> InputError:
    return InputError("Give a URL to start from, --seeds FILE or --keywords WORDS. Or try `ontocrawl run --demo`.")


def seed_failure(graph: Graph, seeds: Sequence[str], max_redirects: int) -> CrawlError | None:
    """The error to raise if every seed has been tried and none gave a page."""
    failures = []
    for seed in seeds:
        url = redirect_chain(graph, seed, max_redirects + 1)[-1]
        status, reason = graph.value(iri(url), OC.status), graph.value(iri(url), OC.reason)
        if not (status or reason) or (200 <= (status or 0) < 300 and reason not in set(StandIn)):
            return None
        answer = f"HTTP {status}, {reason}" if reason else f"HTTP {status}"
        failures.append(f"{seed} ({answer if status else graph.value(iri(url), RDFS.comment) or reason})")
    if not failures:
        return None
    return CrawlError(f"No seed could be fetched: {_some(failures, '; ')}.")


def _some(names: Sequence[str], separator: str) -> str:
    more = f" and {len(names) - _MOST_NAMED:,} more" if names[_MOST_NAMED:] else ""
    return separator.join(names[:_MOST_NAMED]) + more
