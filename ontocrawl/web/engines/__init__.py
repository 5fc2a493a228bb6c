"""Search engines. They are set up in the environment, so that no key is ever part of a command or a store."""

from collections.abc import Mapping

from ontocrawl.errors import ServiceError
from ontocrawl.web.engines import brave
from ontocrawl.web.engines.base import SearchEngine, SearchHit, SearchResults
from ontocrawl.web.engines.searxng import Searxng

__all__ = ["SearchEngine", "SearchHit", "SearchResults", "configured_engine"]


def configured_engine(environment: Mapping[str, str]) -> SearchEngine:
    """SearXNG if both are set up, since it costs nothing."""
    if url := environment.get("SEARXNG_URL", "").strip():
        return Searxng(url)
    if key := environment.get("BRAVE_API_KEY", "").strip():
        return brave.Brave(key, environment.get("BRAVE_API_URL", "").strip() or brave.ENDPOINT)
    raise ServiceError(
        "Keywords need a search engine. Set SEARXNG_URL to a SearXNG instance that has json among its search.formats "
        "(docs.searxng.org), or BRAVE_API_KEY to a key from brave.com/search/api."
    )
