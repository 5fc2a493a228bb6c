"""The bounds and manners that each site keeps from the run that named it, so that a later run breaks no promise.

They are in the store's `sites.json`. Of a header that may be secret, only the name is kept.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from operator import or_
from typing import Any

from ontocrawl.errors import InputError, StoreError
from ontocrawl.rdf import OC, iri
from ontocrawl.settings import Render, Settings
from ontocrawl.store.files.output import replacing
from ontocrawl.store.graph import Graph
from ontocrawl.store.writable import WritableStore
from ontocrawl.web import urls

Options = dict[str, Any]
"""Fields of `Settings` that a user stated, as JSON values."""

_DEFAULTS = Settings()
_BOUNDS = ("same_site", "include", "exclude", "max_depth", "max_pages_per_site", "own_sites")
_MANNERS = ("user_agent", "delay", "per_host", "render")
_PLAIN_HEADERS = frozenset({"accept", "accept-language", "from"})
_JOINED: dict[str, Callable[[Any, Any], Any]] = {
    "same_site": or_,
    "exclude": lambda kept, stated: [*dict.fromkeys([*kept, *stated])],
    "own_sites": lambda kept, stated: [*dict.fromkeys([*kept, *stated])],
    "max_depth": min,
    "max_pages_per_site": min,
    "per_host": min,
    "delay": max,
}
"""How a run's option meets that of a site which it does not name. For any other option, the site's own holds."""


@dataclass
class SiteOptions:
    """What a store remembers of its runs' options."""

    sites: dict[str, Options] = field(default_factory=dict)
    latest: Options = field(default_factory=dict)
    """Those of the last run with seeds. They hold for each site that has none of its own."""
    origins: list[str] = field(default_factory=list)
    """Where the seeds of that run were."""

    @classmethod
    def load(cls, store: WritableStore) -> "SiteOptions":
        path = store.layout.site_options
        if not path.exists():
            return cls._from_runs(store.graph)
        try:
            saved = json.loads(path.read_bytes())
            sites = {site: group["options"] for group in saved["groups"] for site in group["sites"]}
            return cls(sites, saved["latest"], saved["origins"])
        except (ValueError, KeyError, TypeError) as error:
            raise StoreError(f"{path} is damaged. Delete it, and name each site again with its options.") from error

    @classmethod
    def _from_runs(cls, graph: Graph) -> "SiteOptions":
        """A store of format 1 has only each run's seeds and bounds."""
        known, seeds = cls(), defaultdict(list)
        for row in graph.select("crawl/seeds"):
            seeds[row["run"]].append(row["seed"])
        for run in sorted(seeds, key=lambda run: int(run.rpartition(":")[2])):
            bounds = json.loads(graph.value(iri(run), OC.bounds) or "{}")
            known.begin(seeds[run], set(), stated_options(_with_options(_DEFAULTS, bounds)))
        return known

    def save(self, store: WritableStore) -> None:
        groups = defaultdict(list)
        for site, options in self.sites.items():
            groups[json.dumps(options, sort_keys=True)].append(site)
        listed = [{"options": json.loads(options), "sites": sites} for options, sites in groups.items()]
        with replacing(store.layout.site_options) as out:
            out.write(json.dumps({"latest": self.latest, "origins": self.origins, "groups": listed}, indent=1).encode())

    @property
    def named(self) -> set[str]:
        """The sites of the last run's seeds."""
        return {urls.site(f"{origin}/") for origin in self.origins}

    def begin(self, seeds: Collection[str], earlier: set[str], stated: Options, met: Iterable[str] = ()) -> None:
        """A run names seeds. Their sites keep what it leaves unsaid, but a seed that is given again lifts the bounds.

        `met` are all the sites in the store. Those that the last run came upon keep its options.
        """
        if self.origins:
            self.sites = dict.fromkeys(met, self.latest) | self.sites
        seeded, repeated = set(map(urls.site, earlier)), set(map(urls.site, earlier.intersection(seeds)))
        self.latest, self.origins = stated, sorted(set(map(urls.origin, seeds)))
        for site in self.named:
            kept = self.sites.get(site, {}) if site in seeded else {}
            self.sites[site] = {
                name: kept[name] for name in kept if site not in repeated or name not in _BOUNDS
            } | stated

    def go_on(self, stated: Options) -> None:
        """A run without seeds continues the last, and may restate its options."""
        self.latest = self.latest | stated
        self.sites |= {site: self.sites[site] | stated for site in self.named}

    def lacking(self, sites: Iterable[str]) -> list[str]:
        """Those of the sites that were sent a secret."""
        return sorted(site for site in sites if self.sites.get(site, {}).get("missing_headers"))

    def note_headers(self, sites: Iterable[str], headers: Mapping[str, str]) -> None:
        """These sites are sent these headers. One without a value is to be sent no longer."""
        secrets = [name for name in headers if name.lower() not in _PLAIN_HEADERS]
        plain = {name: value for name, value in headers.items() if name not in secrets}
        noted: Options = {"headers": plain} if plain else {}
        if secrets:
            noted["missing_headers"] = [name for name in secrets if headers[name]]
        self.sites |= {site: self.sites.get(site, {}) | noted for site in sites if noted}

    def applied(self, settings: Settings, named: Collection[str], recipients: Collection[str]) -> Settings:
        """A command's settings, site by site. Its options hold for the `named` sites, and only restrain the others."""
        stated, made = stated_options(settings), dict[tuple[str, bool], Settings]()
        blank = replace(settings, headers={}, **{name: getattr(_DEFAULTS, name) for name in (*_BOUNDS, *_MANNERS)})
        by_site = {}
        for site in {*self.sites, *named, *recipients}:
            kept = self.sites.get(site, self.latest)
            options = kept | stated if site in named else _restrained(kept, stated)
            key = repr(options), site in recipients
            if key not in made:
                mine = _with_options(blank, options)
                made[key] = _with_headers(mine, settings.headers if site in recipients else {})
            by_site[site] = made[key]
        return replace(_with_options(blank, self.latest | stated), by_site=by_site)

    def recipients(self) -> set[str]:
        """The sites that get the headers of a run without seeds. Each secret must go where it went before."""
        others = self.lacking(self.sites)
        if self.lacking(self.named) or not others:
            return self.named
        if others[1:]:
            raise InputError(f"--header could be meant for {others[0]} or {others[1]}. Name a seed on the right site.")
        return set(others)


def with_site_options(store: WritableStore, settings: Settings, named: Collection[str]) -> Settings:
    """The settings for a command that asks sites without crawling them. Only the `named` sites get its headers."""
    known = SiteOptions.load(store)
    return known.applied(settings, {*known.sites, *named}, named)


def stated_options(settings: Settings) -> Options:
    """The bounds and manners that the user gave."""
    values = {name: getattr(settings, name) for name in (*_BOUNDS, *_MANNERS)}
    stated = {
        name: value for name, value in values.items() if name in settings.stated or value != getattr(_DEFAULTS, name)
    }
    return dict(json.loads(json.dumps(stated)))


def _restrained(kept: Options, stated: Options) -> Options:
    kept = {"delay": _DEFAULTS.delay, "per_host": _DEFAULTS.per_host} | kept
    return (
        stated
        | kept
        | {name: join(kept[name], stated[name]) for name, join in _JOINED.items() if name in kept and name in stated}
    )


def _with_options(settings: Settings, options: Options) -> Settings:
    values: Options = {name: tuple(value) if isinstance(value, list) else value for name, value in options.items()}
    values["render"] = Render(options.get("render", _DEFAULTS.render))
    return replace(settings, **values)


def _with_headers(settings: Settings, given: Mapping[str, str]) -> Settings:
    has_secret = any(name.lower() not in _PLAIN_HEADERS for name in given)
    restated = {name.lower() for name in given}
    headers = {name: value for name, value in settings.headers.items() if name.lower() not in restated} | dict(given)
    return replace(
        settings,
        headers={name: value for name, value in headers.items() if value},
        missing_headers=() if has_secret else settings.missing_headers,
    )
