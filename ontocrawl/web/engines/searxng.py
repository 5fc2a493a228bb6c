"""SearXNG's search API (docs.searxng.org/dev/search_api.html)."""

from ontocrawl.errors import ServiceError
from ontocrawl.web import urls
from ontocrawl.web.engines import base

_ADVICE = {
    401: "Put the user and password in SEARXNG_URL, as https://USER:PASSWORD@HOST/.",
    403: "Add json to search.formats in its settings.yml. Most public instances leave it out.",
    429: "Its limiter turns programs away: set server.limiter to false in its settings.yml, or try again later.",
}
_CHECK_ADDRESS = "Check that SEARXNG_URL is the address of its search page, after any redirect."


class Searxng:
    """A client of one SearXNG instance."""

    def __init__(self, url: str) -> None:
        shown = urls.resolve(url)
        if not shown or not urls.is_web(shown):
            raise ServiceError("SEARXNG_URL must be an http or https address, such as http://localhost:8888.")
        self._name = f"SearXNG at {urls.origin(shown)}"
        self._url = url.partition("?")[0].rstrip("/").removesuffix("/search") + "/search"

    def search(self, query: str, page: int) -> base.SearchResults:
        response = base.get(self._name, self._url, {"q": query, "format": "json", "pageno": page + 1}, {})
        if (status := response.status_code) != 200:
            advice = _ADVICE.get(status, "Try again later." if status >= 500 else _CHECK_ADDRESS)
            raise ServiceError(f"{self._name} answered {status}. {advice}")
        reply = base.json_object(response)
        if "results" not in reply:
            raise ServiceError(f"{self._name} did not answer with search results. {_CHECK_ADDRESS}")
        hits, failed = base.hits(reply["results"], "content"), _failures(reply.get("unresponsive_engines"))
        # It lists the engines that failed, but not those that found nothing, so no hits may well be the true answer.
        warning = failed and f"{self._name} got no answer from {failed}."
        return base.SearchResults(hits, more=bool(hits), warning=warning)


def _failures(pairs: object) -> str:
    """Each is an engine's name and its reason."""
    rows = pairs if isinstance(pairs, list) else []
    return ", ".join(f"{row[0]} ({row[1]})" for row in rows if isinstance(row, list) and len(row) > 1)
