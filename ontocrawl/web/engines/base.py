"""What search engines have in common."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

import requests

from ontocrawl import network
from ontocrawl.errors import ServiceError
from ontocrawl.settings import Settings


@dataclass(frozen=True, slots=True)
class SearchHit:
    """One result of a web search."""

    url: str
    title: str
    snippet: str


@dataclass(frozen=True, slots=True)
class SearchResults:
    """One page of a web search."""

    hits: tuple[SearchHit, ...]
    more: bool
    """Whether the next page may hold more."""
    warning: str = ""


class SearchEngine(Protocol):
    """A web search service."""

    def search(self, query: str, page: int) -> SearchResults:
        """One page of results, counting from 0. Raises ServiceError."""


def get(name: str, url: str, parameters: Mapping[str, str | int], headers: Mapping[str, str]) -> requests.Response:
    """Follows no redirect, which would carry a key to wherever it leads."""
    headers = {"Accept": "application/json", "User-Agent": Settings.user_agent, **headers}
    try:
        with network.session() as session:
            return session.get(url, params=parameters, headers=headers, timeout=Settings.timeout, allow_redirects=False)
    except (requests.RequestException, ValueError) as error:
        # The text of the error may quote a password in the address, so only its kind is kept.
        raise ServiceError(
            f"Cannot reach {name} ({type(error).__name__}). Check the address and the network."
        ) from None


def json_object(response: requests.Response) -> dict[str, Any]:
    """Empty if the body is anything else."""
    try:
        return member({"": response.json()}, "")
    except (ValueError, RecursionError):
        return {}


def member(parent: Mapping[str, Any], name: str) -> dict[str, Any]:
    value = parent.get(name)
    return value if isinstance(value, dict) else {}


def hits(results: object, snippet: str) -> tuple[SearchHit, ...]:
    """`snippet` names the field that holds the text. Any field may be missing or null."""
    rows = [row for row in results if isinstance(row, dict)] if isinstance(results, list) else []
    return tuple(SearchHit(*(str(row.get(name) or "") for name in ("url", "title", snippet))) for row in rows)
