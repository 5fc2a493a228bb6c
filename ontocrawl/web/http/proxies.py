"""Which proxy a crawl's request goes through, and what the address guard can still check behind one."""

from urllib.request import getproxies

from yarl import URL

from ontocrawl.network import proxy_for
from ontocrawl.web.http.guard import Guard
from ontocrawl.web.problems import FetchError, Problem


class Proxies:
    """Chooses a proxy once for each origin. aiohttp's `trust_env` would use two threads for every request."""

    def __init__(self, guard: Guard) -> None:
        self._guard = guard
        self._has_any = bool(getproxies())
        self._chosen: dict[tuple[str, str], str | None] = {}

    async def choose(self, url: URL) -> str | None:
        if not self._has_any:
            return None
        origin = url.scheme, url.raw_authority
        if origin not in self._chosen:
            if proxy := proxy_for(str(url)):
                await self._check(url.raw_host or "")
            self._chosen[origin] = proxy
        return self._chosen[origin]

    async def _check(self, host: str) -> None:
        """The proxy makes the connection, so the nearest thing to check is what the name means here."""
        try:
            await self._guard.addresses(host)
        except FetchError as error:
            if error.problem is not Problem.DNS:  # Behind many proxies, no outside name resolves.
                raise
