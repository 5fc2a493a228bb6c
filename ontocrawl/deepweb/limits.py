"""What `search` and `surface` may do, beyond the settings that they share with a crawl."""

from dataclasses import dataclass

from ontocrawl.errors import InputError

SEARCH_BUDGET = 200


@dataclass(frozen=True, kw_only=True)
class Limits:
    """Which entries a command may ask, and how much."""

    sites: tuple[str, ...] = ()
    """Host names or URLs. If there are any, no other site is asked."""
    entries: tuple[str, ...] = ()
    """IRIs of entries, or the URLs of their pages or actions. If there are any, no other entry is asked."""
    allow_post: bool = False
    max_pages: int = 10
    """Result pages that `search` reads from each entry."""
    budget: int = 1000
    """Requests to each site in one call."""

    def __post_init__(self) -> None:
        for name in ("max_pages", "budget"):
            if getattr(self, name) < 1:
                raise InputError(f"{name.replace('_', '-')} must be 1 or more, not {getattr(self, name)}.")
