"""Which proxy a request goes through: http_proxy, https_proxy, all_proxy and no_proxy."""

import contextlib
from urllib.request import getproxies, proxy_bypass

from yarl import URL

from ontocrawl.errors import InputError
from ontocrawl.web.http.guard import Guard, Range, range_of
from ontocrawl.web.problems import FetchError, Problem


class Proxies:
    """Decides once for each origin. aiohttp's `trust_env` would use two threads for every request."""

    def __init__(self, guard: Guard) -> None:
        self._guard = guard
        self._variables = getproxies()
        self._chosen: dict[tuple[str, str], URL | None] = {}

    async def choose(self, url: URL) -> URL | None:
        if not self._variables:
            return None
        origin = url.scheme, url.raw_authority
        if origin not in self._chosen:
            proxy = self._configured(url)
            if proxy:
                await self._check(url.raw_host or "")
            self._chosen[origin] = proxy
        return self._chosen[origin]

    def _configured(self, url: URL) -> URL | None:
        host = url.raw_host or ""
        # To a proxy, loopback is its own machine, so browsers never send it there.
        if host == "localhost" or range_of(host) is Range.LOOPBACK or proxy_bypass(url.host_port_subcomponent or ""):
            return None
        name = url.scheme if url.scheme in self._variables else "all"
        return _parse(name, self._variables[name]) if name in self._variables else None

    async def _check(self, host: str) -> None:
        """The proxy makes the connection, so the nearest thing to check is what the name means here."""
        try:
            await self._guard.addresses(host)
        except FetchError as error:
            if error.problem is not Problem.DNS:  # Behind many proxies, no outside name resolves.
                raise


def _parse(name: str, value: str) -> URL:
    with contextlib.suppress(ValueError):
        proxy = URL(value if "://" in value else f"http://{value}")
        if proxy.scheme in ("http", "https") and proxy.raw_host and proxy.port:
            return proxy
    # The value is not shown, as it may hold a password.
    raise InputError(f"The variable {name}_proxy is not an HTTP proxy. Set it to http://HOST:PORT, or unset it.")
