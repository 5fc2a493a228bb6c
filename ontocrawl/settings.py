"""The one settings object of a run."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from ontocrawl.errors import InputError
from ontocrawl.paths import user_path

VERSION = "0.1.0"
DEFAULT_STORE = Path("ontocrawl-store")
DEMO_STORE = Path("ontocrawl-demo")


def store_folder(store: str | Path | None, *, demo: bool = False) -> Path:
    return user_path(store or (DEMO_STORE if demo else DEFAULT_STORE))


class Strategy(StrEnum):
    FOCUSED = "focused"
    BREADTH_FIRST = "breadth-first"


class Goal(StrEnum):
    PAGES = "pages"
    ENTRIES = "entries"
    RECORDS = "records"


class Render(StrEnum):
    NEVER = "never"
    AUTO = "auto"
    ALWAYS = "always"


@dataclass(frozen=True, kw_only=True)
class Settings:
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
    """Extra headers. They go only to the seeds' hosts and are never stored."""

    render: Render = Render.NEVER
    chromium: Path | None = None
    """The browser to render with, if it is not on PATH."""
    download: Path | None = None
    """A folder for the relevant source files and code blocks."""
    learn: bool = False
    """Use confident proposals during the crawl."""
    ray: str | None = None
    """The address of a Ray cluster to fetch and observe on."""
    workers: int | None = None
    """Processes that analyse pages. By default, one per core."""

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
