"""One HTTP exchange, within the limits of time and size. aiohttp's errors become named problems here."""

import asyncio
import contextlib
import os
import re
import ssl
import sys
from collections.abc import Callable, Sequence
from functools import cached_property
from time import monotonic
from typing import Self

import aiohttp
from aiohttp.connector import Connection
from aiohttp.http import HttpProcessingError
from multidict import CIMultiDict
from yarl import URL

from ontocrawl.errors import InputError
from ontocrawl.network import tls_context
from ontocrawl.settings import Settings
from ontocrawl.web import sitemaps, urls
from ontocrawl.web.http import codings
from ontocrawl.web.http.connections import Connector
from ontocrawl.web.http.cookies import SiteCookies
from ontocrawl.web.http.guard import Guard, Resolver, range_of
from ontocrawl.web.http.heads import MAX_HEAD_BYTES
from ontocrawl.web.http.proxies import Proxies
from ontocrawl.web.messages import Request, Response, read_headers
from ontocrawl.web.problems import FetchError, Problem

_ACCEPT = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"
_OPENING = 2**16
_OPEN_FILES = 10_240  # The most that macOS grants. Its default, 256, is less than one crawl's connections.
_HEADER_LINE = re.compile(r"[\w!#$%&'*+.^`|~-]+\n[^\x00-\x08\x0a-\x1f\x7f]*", re.ASCII)


class _TimedResponse(aiohttp.ClientResponse):
    sent_at = 0.0

    async def start(self, connection: Connection) -> aiohttp.ClientResponse:
        self.sent_at = monotonic()
        return await super().start(connection)


class Client:
    """Sends a request with the cookies, extra headers and proxy that are due to it."""

    def __init__(
        self, settings: Settings, seeds: Sequence[str], recipients: Sequence[str], resolver: Resolver | None
    ) -> None:
        for each in settings.variants():
            _check_headers({"User-Agent": each.user_agent, **each.headers})
        self._settings = settings
        origins = _origins(recipients if any(each.headers for each in settings.variants()) else ())
        # As in curl, credentials follow an upgrade to HTTPS, but go to no other port and never back to HTTP.
        self._recipients = origins | {("https", host, 443) for _, host, port in origins if port == 80}
        self._guard = Guard((host for _, host, _ in _origins(seeds)), resolver)
        self._proxies = Proxies(self._guard)
        self._cookies = SiteCookies()
        self._connections = asyncio.Semaphore(settings.connections)

    async def __aenter__(self) -> Self:
        _allow_many_sockets()
        self._direct = _session(self._guard)
        # The user's proxy may well be on a private address, so its connections bypass the guard.
        self._proxied = _session(aiohttp.ThreadedResolver())
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._direct.close()
        await self._proxied.close()
        await self._guard.close()

    async def send(self, request: Request, on_sent: Callable[[float], None], cut_at: int | None = None) -> Response:
        """A body over the size limit is a problem, unless `cut_at` says how much of it to keep."""
        try:
            async with self._connections, asyncio.timeout(self._settings.timeout):
                return await self._exchange(request, on_sent, cut_at)
        except FetchError as error:
            return error.response(request.url)
        except TimeoutError:
            detail = f"no complete answer in {self._settings.timeout:g} s"
            return FetchError(Problem.TIMEOUT, detail).response(request.url)
        except (aiohttp.ClientError, HttpProcessingError, codings.CodingError, OSError, ValueError) as error:
            return _translated(error).response(request.url)

    async def _exchange(self, request: Request, on_sent: Callable[[float], None], cut_at: int | None) -> Response:
        url = URL(request.url, encoded=True)
        host = url.raw_host or ""
        if range_of(host):  # aiohttp asks no resolver about an IP literal.
            await self._guard.addresses(host)
        proxy = await self._proxies.choose(url)
        async with (self._proxied if proxy else self._direct).request(
            request.method,
            url,
            headers=self._headers(request),
            data=request.body,
            allow_redirects=False,
            proxy=proxy,
            ssl=self._tls if url.scheme == "https" else True,
        ) as reply:
            assert isinstance(reply, _TimedResponse)
            on_sent(reply.sent_at)
            self._cookies.keep(request, reply.headers.getall("Set-Cookie", ()))
            if reply.status < 200:
                raise FetchError(Problem.BROKEN, f"the answer has the status {reply.status}")
            if proxy and reply.status == 407:
                raise FetchError(Problem.PROXY, "the proxy answered 407")
            body = (await _read(reply, cut_at, bytearray()))[:cut_at] if cut_at else await self._read_whole(reply)
            return Response(request.url, reply.status, read_headers(reply.raw_headers), body)

    def _headers(self, request: Request) -> CIMultiDict[str]:
        settings = self._settings.for_site(urls.site(request.url))
        headers = CIMultiDict([*request.headers, ("User-Agent", settings.user_agent)])
        # Not for the scripts of another site's page, which could read the answer and pass it on.
        if settings.headers and _origins([request.url, request.initiator]) <= self._recipients:
            headers.update(settings.headers)
        if cookies := self._cookies.header(request, headers.get("Cookie", "")):
            headers["Cookie"] = cookies
        return headers

    async def _read_whole(self, reply: aiohttp.ClientResponse) -> bytes:
        """A sitemap may be as large as its protocol allows, and only its opening tells it from a page."""
        limit, stated, received = self._settings.max_bytes, reply.content_length or 0, bytearray()
        if stated <= max(limit, sitemaps.MAX_BYTES):
            body = await _read(reply, limit if stated <= limit else _OPENING, received)
            if max(stated, len(body)) > limit and sitemaps.opens_like_sitemap(body):
                limit = max(limit, sitemaps.MAX_BYTES)
                body = await _read(reply, limit, received)
            if stated <= limit and len(body) <= limit and reply.content.at_eof():
                return body
        raise FetchError(Problem.TOO_LARGE, f"the body is larger than {limit:,} bytes")

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        return tls_context()


def _session(resolver: aiohttp.abc.AbstractResolver) -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        connector=Connector(resolver),
        timeout=aiohttp.ClientTimeout(),
        headers={"Accept": _ACCEPT, "Accept-Encoding": codings.ACCEPTED},
        cookie_jar=aiohttp.DummyCookieJar(),
        response_class=_TimedResponse,
        auto_decompress=False,
        max_line_size=MAX_HEAD_BYTES,
        max_field_size=MAX_HEAD_BYTES,
        max_headers=MAX_HEAD_BYTES,
    )


async def _read(reply: aiohttp.ClientResponse, limit: int, received: bytearray) -> bytes:
    """The decoded body, or just over `limit` bytes of it. `received` holds what has come over the wire so far."""
    while len(received) <= limit and (chunk := await reply.content.readany()):
        received += chunk
    return codings.decode(bytes(received), ",".join(reply.headers.getall("Content-Encoding", ())), limit)


def _translated(error: Exception) -> FetchError:
    """In our own words: aiohttp's may quote the proxy's password, or whatever bytes a server sent."""
    match error:
        case aiohttp.ClientHttpProxyError():
            return FetchError(Problem.PROXY, f"the proxy answered {error.status}")
        case aiohttp.ClientProxyConnectionError() | aiohttp.ClientConnectorDNSError():  # The guard reports other names.
            return FetchError(Problem.PROXY, f"could not connect to the proxy {error.host}:{error.port}")
        case aiohttp.ClientConnectorCertificateError():
            reason = getattr(error.certificate_error, "verify_message", "").rstrip(".")
            return FetchError(Problem.TLS, f"the certificate of {error.host} is not trusted: {reason}")
        case aiohttp.ClientSSLError():
            return FetchError(Problem.TLS, f"no secure connection to {error.host}:{error.port} could be agreed")
        case aiohttp.ClientConnectorError():
            reason = f": {os.strerror(error.errno).lower()}" if error.errno else ""
            return FetchError(Problem.CONNECTION, f"could not connect to {error.host}:{error.port}{reason}")
        case aiohttp.ClientConnectionError() | OSError():
            return FetchError(Problem.CONNECTION, "the server hung up without answering")
        case aiohttp.ClientPayloadError() | codings.CodingError():
            return FetchError(Problem.BROKEN, "the body was cut short or wrongly encoded")
        case ValueError() | aiohttp.NonHttpUrlClientError():
            return FetchError(Problem.BAD_URL, "no HTTP request can be made of this address and its headers")
    return FetchError(Problem.BROKEN, "the answer is not valid HTTP")


def _origins(urls: Sequence[str]) -> set[tuple[str, str, int | None]]:
    parsed = (URL(url, encoded=True) for url in urls)
    return {(url.scheme, url.raw_host, url.port) for url in parsed if url.raw_host}


def _check_headers(headers: dict[str, str]) -> None:
    for name, value in headers.items():
        if not _HEADER_LINE.fullmatch(f"{name}\n{value}"):
            raise InputError(f"The header {name!r} holds a character that HTTP forbids. Write it as 'Name: value'.")


def _allow_many_sockets() -> None:
    """Raises the process's soft limit on open files. Under the usual ones, a crawl of many hosts runs out of them."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, _OPEN_FILES)
        if 0 <= soft < wanted:
            with contextlib.suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
