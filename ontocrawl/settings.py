"""The one settings object of a run."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from ontocrawl.errors import InputError
from ontocrawl.paths import user_path

VERSION = "0.2.0"
DEFAULT_STORE = Path("ontocrawl-store")
DEMO_STORE = Path("ontocrawl-demo")


def store_folder(store: str | Path | None, *, demo: bool = False) -> Path:
    return user_path(store or (DEMO_STORE if demo else DEFAULT_STORE))


class Strategy(StrEnum):
    """The order in which links are followed."""

    FOCUSED = "focused"
    BREADTH_FIRST = "breadth-first"


class Goal(StrEnum):
    """What a focused crawl looks for."""

    PAGES = "pages"
    ENTRIES = "entries"
    RECORDS = "records"


class Render(StrEnum):
    """Which pages have their scripts run in a browser."""

    NEVER = "never"
    AUTO = "auto"
    ALWAYS = "always"


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The options of a command. `for_site` gives them as they hold for one site."""

    keywords: tuple[str, ...] = ()
    """Searches whose hits become further seeds."""
    max_pages: int = 1000
    """Pages to fetch in this call. Redirects, robots.txt and sitemaps are not counted."""
    max_pages_per_site: int | None = None
    max_depth: int | None = None
    """Links to follow from a seed; 0 fetches the seeds only."""
    strategy: Strategy = Strategy.FOCUSED
    goal: Goal = Goal.PAGES
    same_site: bool = False
    """Follow links only within the seeds' sites."""
    include: tuple[str, ...] = ()
    """Regular expressions. If there are any, a link must match one."""
    exclude: tuple[str, ...] = ()
    """Regular expressions that no link may match."""
    own_sites: tuple[str, ...] = ()
    """Hosts that the user runs, whose `Disallow` and `nofollow` are set aside. Without a port, any port is meant."""
    demo: bool = False
    """The seeds are the bundled web's, which never shares a store with anything else."""
    refresh: float | None = None
    """Revisit pages that were fetched more than this many seconds ago."""

    delay: float = 1.0
    """Seconds between requests to one host."""
    per_host: int = 1
    """Requests in flight to one host."""
    connections: int = 512
    """Requests in flight in all."""
    timeout: float = 30.0
    """Seconds for one whole fetch."""
    max_bytes: int = 10 * 2**20
    """The largest body, after decompression."""
    max_redirects: int = 10
    retries: int = 2
    user_agent: str = f"ontocrawl/{VERSION} (an ontology-driven crawler; obeys robots.txt)"
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    """Extra headers. They go only to the seeds' hosts, and those that may be secret are never stored."""
    missing_headers: tuple[str, ...] = ()
    """Names of secret headers that an earlier run sent and this one lacks. Nothing is fetched without them."""

    render: Render = Render.NEVER
    chromium: Path | None = None
    """The browser to render with, if it is not on PATH."""
    no_sandbox: bool = False
    """Render without Chromium's sandbox where it cannot have one, as root or in a container."""
    download: Path | None = None
    """A folder for the relevant source files and code blocks."""
    learn: bool = False
    """Use confident proposals during the crawl."""
    ray: str | None = None
    """The address of a Ray cluster to fetch and analyse on."""
    workers: int | None = None
    """Processes that analyse pages. By default, one per core."""

    stated: frozenset[str] = frozenset()
    """The fields that the user set, if only to their defaults."""
    by_site: Mapping[str, "Settings"] = field(default_factory=dict, repr=False)
    """The settings of the sites that keep bounds and manners from an earlier run. Many share one object."""

    def for_site(self, site: str) -> "Settings":
        """What holds for a site, as `urls.site` names it."""
        return self.by_site.get(site, self)

    def for_link(self, source: str, target: str) -> "Settings":
        """What holds for a link between two sites. One that is new to the store takes after the site that names it."""
        return self.by_site.get(target) or self.for_site(source)

    def variants(self) -> list["Settings"]:
        """Each of the settings that hold for some site, once."""
        return [self, *{id(each): each for each in self.by_site.values()}.values()]

    def is_own(self, site: str) -> bool:
        """Whether the user runs this site, and has said so."""
        own = self.for_site(site).own_sites
        return bool(own) and (site in own or site.rpartition(":")[0] in own)

    def __post_init__(self) -> None:
        for name, least in _LEAST.items():
            value = getattr(self, name)
            if value is not None and not least <= value < float("inf"):
                raise InputError(f"{name.replace('_', '-')} must be {least} or more, not {value}.")


_LEAST = {
    "max_pages": 0,
    "max_pages_per_site": 1,
    "max_depth": 0,
    "refresh": 0,
    "delay": 0,
    "per_host": 1,
    "connections": 1,
    "timeout": 0.001,
    "max_bytes": 1,
    "max_redirects": 0,
    "retries": 0,
    "workers": 1,
}
