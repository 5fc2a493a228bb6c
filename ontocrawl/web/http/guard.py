"""Keep links and redirects out of loopback, private and link-local ranges, unless a seed is in that range.

The guard is the HTTP client's resolver, so the addresses that it checks are the ones connected to.
"""

import asyncio
import contextlib
import socket
from collections.abc import Awaitable, Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from enum import StrEnum
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address

from aiohttp.abc import AbstractResolver, ResolveResult

from ontocrawl.web.problems import FetchError, Problem

Resolver = Callable[[str], Awaitable[Sequence[str]]]
"""Gives the IP addresses of a host name, or raises OSError."""

_LOOKUPS_AT_ONCE = 64
_NAT64 = IPv6Network("64:ff9b::/96")


class Range(StrEnum):
    """The kinds of IP address that the guard tells apart."""

    PUBLIC = "public"
    LOOPBACK = "loopback"
    LINK_LOCAL = "link-local"
    PRIVATE = "private"


@lru_cache(maxsize=4096)
def range_of(host: str) -> Range | None:
    """The kind of range that an IP address is in. None for a name."""
    try:
        address = _unwrapped(ip_address(host))
    except ValueError:
        return None
    if address.is_loopback or address.is_unspecified:  # Connecting to 0.0.0.0 reaches this machine.
        return Range.LOOPBACK
    if address.is_link_local:
        return Range.LINK_LOCAL
    site_local = isinstance(address, IPv6Address) and address.is_site_local
    special = address.is_multicast or address.is_reserved or site_local
    return Range.PUBLIC if address.is_global and not special else Range.PRIVATE


def _unwrapped(address: IPv4Address | IPv6Address) -> IPv4Address | IPv6Address:
    """The IPv4 address that an IPv6 address stands for, if any."""
    if isinstance(address, IPv4Address):
        return address
    if address in _NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address


class Guard(AbstractResolver):
    """A DNS resolver that gives only public addresses, and those in the same kind of range as a seed."""

    def __init__(self, seed_hosts: Iterable[str], resolver: Resolver | None = None) -> None:
        hosts = set(seed_hosts)
        self._open = {Range.PUBLIC} | {kind for host in hosts if (kind := range_of(host))}
        self._unplaced = {host for host in hosts if not range_of(host)}
        self._resolver = resolver or self._ask_system
        self._survey: asyncio.Future[list[None]] | None = None
        # The event loop's own pool is so small that a few slow name servers would stall every host.
        self._pool = ThreadPoolExecutor(_LOOKUPS_AT_ONCE, "dns")

    async def addresses(self, host: str) -> list[str]:
        """Those addresses of a name or IP literal that may be connected to. Raises if there are none."""
        found = [host] if range_of(host) else await self._look_up(host)
        if self._unplaced and not self._allowed(found):
            await self._place_all_seeds()
        if allowed := self._allowed(found):
            return allowed
        where = host if range_of(host) else f"{host} ({found[0]})"
        raise FetchError(
            Problem.ADDRESS, f"{where} is a {range_of(found[0])} address and no seed is; make it a seed to allow it"
        )

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_UNSPEC
    ) -> list[ResolveResult]:
        return [
            ResolveResult(hostname=host, host=address, port=port, family=family, proto=0, flags=socket.AI_NUMERICHOST)
            for address in await self.addresses(host)
        ]

    async def close(self) -> None:
        if self._survey:
            self._survey.cancel()
        self._pool.shutdown(wait=False, cancel_futures=True)

    def _allowed(self, addresses: Sequence[str]) -> list[str]:
        return [address for address in addresses if range_of(address) in self._open]

    async def _look_up(self, host: str) -> Sequence[str]:
        try:
            found = await self._resolver(host)
        except (OSError, UnicodeError) as error:
            raise FetchError(Problem.DNS, f"the name {host} was not found") from error
        if not found:
            raise FetchError(Problem.DNS, f"the name {host} has no address")
        if host in self._unplaced:
            # Only a seed's first answer counts, and only if none of it is public. Otherwise a public
            # seed could open a range by adding or changing a DNS record.
            self._unplaced.remove(host)
            kinds = {kind for address in found if (kind := range_of(address))}
            if Range.PUBLIC not in kinds:
                self._open |= kinds
        return found

    async def _place_all_seeds(self) -> None:
        """Put off until a refusal depends on it, because a long seed list takes minutes to look up."""
        if not self._survey:
            self._survey = asyncio.gather(*map(self._place, self._unplaced))
        await asyncio.shield(self._survey)

    async def _place(self, host: str) -> None:
        with contextlib.suppress(FetchError):
            await self._look_up(host)

    async def _ask_system(self, host: str) -> list[str]:
        found = await asyncio.get_running_loop().run_in_executor(
            self._pool, socket.getaddrinfo, host, None, socket.AF_UNSPEC, socket.SOCK_STREAM
        )
        return [str(address[0]) for *_, address in found]
