"""robots.txt, per RFC 9309."""

import asyncio
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from time import monotonic

from protego import Protego

from ontocrawl.web import urls
from ontocrawl.web.http.redirects import Fetch, follow
from ontocrawl.web.messages import Request, Response
from ontocrawl.web.problems import FetchError, Problem

MAX_BYTES = 500 * 1024  # 2.5
MAX_AGE = 24 * 3600.0  # 2.4
RETRY_AGE = 60.0
"""Seconds before a robots.txt that could not be read is asked for again."""
_MAX_REDIRECTS = 5  # 2.3.1.2
_AGENT_LINE = re.compile(r"^[ \t]*user[- ]?agent[ \t:]+(\*(?!\S)|[a-z_-]*).*", re.IGNORECASE | re.MULTILINE)
_PRODUCT = re.compile(r"(?:.*compatible; *)?([a-z_-]*)", re.IGNORECASE)
_SILENCE = frozenset({Problem.CONNECTION, Problem.TIMEOUT, Problem.BROKEN})
_US = "us"


class Rules:
    """What one robots.txt says to one user agent."""

    def __init__(self, body: bytes, user_agent: str) -> None:
        product = _PRODUCT.findall(user_agent)[0].lower()

        def rename(line: re.Match[str]) -> str:
            return "user-agent: " + {product: _US, "*": "*", "": "other"}.get(line[1].lower(), "other")

        # Protego lets "onto" stand for "ontocrawl", where 2.2.1 compares whole product tokens, and it
        # copies each rule to each agent of a group. With three agents in all, it is exact and linear.
        lines = body.decode("utf-8-sig", "ignore").splitlines()
        self._parsed = Protego.parse(_AGENT_LINE.sub(rename, "\n".join(line.partition("#")[0] for line in lines)))
        self.delay = self._parsed.crawl_delay(_US) or 0.0
        self.sitemaps = list(dict.fromkeys(self._parsed.sitemaps))

    def allow(self, url: str) -> bool:
        return self._parsed.can_fetch(url, _US)


@dataclass(frozen=True, slots=True)
class _Known:
    expires: float
    rules: Rules | None = None
    failure: tuple[Problem, str] = (Problem.ROBOTS_UNREACHABLE, "")


class Robots:
    """Reads each origin's robots.txt once a day. `fetch` must cut bodies at MAX_BYTES rather than refuse them."""

    def __init__(self, fetch: Fetch, user_agent_for: Callable[[str], str]) -> None:
        self._fetch = fetch
        self._user_agent_for = user_agent_for
        self._known: dict[str, _Known] = {}
        self._reading: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    def known(self, url: str) -> Rules | None:
        known = self._known.get(_address(url))
        return known.rules if known else None

    async def rules(self, url: str) -> Rules:
        """Raises FetchError while they cannot be read, since that forbids everything (2.3.1.4)."""
        address = _address(url)
        if self._is_stale(address):
            async with self._reading[address]:
                if self._is_stale(address):
                    self._known[address] = await self._read(address)
        known = self._known[address]
        if not known.rules:
            raise FetchError(*known.failure)
        return known.rules

    def _is_stale(self, address: str) -> bool:
        return address not in self._known or self._known[address].expires < monotonic()

    async def _read(self, address: str) -> _Known:
        *_, response = [hop async for hop in follow(self._fetch, Request(address), _MAX_REDIRECTS)]
        if 200 <= response.status < 300:
            return _Known(monotonic() + MAX_AGE, Rules(_whole_lines(response.body), self._user_agent_for(address)))
        if _is_absent(response):
            return _Known(monotonic() + MAX_AGE, Rules(b"", self._user_agent_for(address)))
        # An earlier copy stays in force while the file is unreachable (2.4).
        return _Known(monotonic() + RETRY_AGE, self.known(address), _failure(response))


def _address(url: str) -> str:
    return urls.origin(url) + "/robots.txt"


def _is_absent(response: Response) -> bool:
    """4xx and endless redirects allow everything (2.3.1.2, 2.3.1.3), but 429 asks for less, not more."""
    return (300 <= response.status < 500 and response.status != 429) or response.problem == Problem.TOO_MANY_REDIRECTS


def _whole_lines(body: bytes) -> bytes:
    """A rule that was cut short would cover more than its author meant."""
    return body if len(body) < MAX_BYTES else body[: max(body.rfind(b"\n"), body.rfind(b"\r"), 0)]


def _failure(response: Response) -> tuple[Problem, str]:
    if response.problem and response.problem not in _SILENCE:
        return Problem(response.problem), response.detail  # It would befall the page as well, and says more.
    cause = response.detail or f"the server answered {response.status}"
    return Problem.ROBOTS_UNREACHABLE, f"{cause}; the site is left alone until its robots.txt can be read"
