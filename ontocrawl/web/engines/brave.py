"""Brave's Web Search API (api-dashboard.search.brave.com/documentation)."""

import html
import re
from dataclasses import replace
from time import sleep

import requests

from ontocrawl.errors import InputError, ServiceError
from ontocrawl.web.engines import base

ENDPOINT = "https://api.search.brave.com/res/v1/web/search"

_NAME = "Brave Search"
_COUNT = 20
_LAST_OFFSET = 9  # It counts pages, not hits.
_MAX_CHARACTERS = 400
_MAX_WORDS = 50
_RETRIES = 3
_LONGEST_WAIT = 10


class Brave:
    """A client of Brave Search that waits out its limit per second."""

    def __init__(self, key: str, url: str = ENDPOINT) -> None:
        if not re.fullmatch(r"[!-~]+", key):
            raise ServiceError("BRAVE_API_KEY holds a space or a character that no key has. Copy it again.")
        self._key = key
        self._url = url

    def search(self, query: str, page: int) -> base.SearchResults:
        if len(query) > _MAX_CHARACTERS or len(query.split()) > _MAX_WORDS:
            raise InputError(f"{_NAME} takes at most {_MAX_WORDS} words and {_MAX_CHARACTERS} characters. Use fewer.")
        response = self._get({"q": query, "count": _COUNT, "offset": page, "text_decorations": "false"})
        reply = base.json_object(response)
        if response.status_code != 200 or not reply:
            raise ServiceError(_failure(response.status_code, base.member(reply, "error").get("code")))
        hits = base.hits(base.member(reply, "web").get("results"), "description")  # With no hits, there is no `web`.
        return base.SearchResults(
            tuple(replace(hit, title=html.unescape(hit.title), snippet=html.unescape(hit.snippet)) for hit in hits),
            more=bool(base.member(reply, "query").get("more_results_available")) and page < _LAST_OFFSET,
        )

    def _get(self, parameters: dict[str, str | int]) -> requests.Response:
        retries = _RETRIES
        while True:
            response = base.get(_NAME, self._url, parameters, {"X-Subscription-Token": self._key})
            if response.status_code != 429 or not retries or (wait := _wait(response)) > _LONGEST_WAIT:
                return response
            retries -= 1
            sleep(wait)


def _wait(response: requests.Response) -> int:
    """These headers hold one number for each window, such as the second and the month. A limit of 0 is no limit."""
    limits, left, resets = (
        [int(number) for number in re.findall(r"\d{1,12}", response.headers.get(f"X-RateLimit-{name}", ""))]
        for name in ("Limit", "Remaining", "Reset")
    )
    windows = zip(limits or [1] * len(left), left, resets, strict=False)
    return max((reset for limit, remaining, reset in windows if limit and not remaining), default=1)


def _failure(status: int, code: object) -> str:
    """The reply's own words are left out, as they may quote the key."""
    if status in (401, 403) or code == "SUBSCRIPTION_TOKEN_INVALID":
        return f"{_NAME} refused the key. Check BRAVE_API_KEY, and that its plan includes web search."
    if status in (402, 429):
        return f"{_NAME} says that the key's quota or rate limit is used up. Try again later, or change its plan."
    if status == 200:
        return f"{_NAME} did not answer with search results. Try again later."
    return f"{_NAME} answered {status}. {'Try other keywords' if status in (400, 422) else 'Try again later'}."
