"""Keeps other web sites out. A server on loopback is still within reach of every page that its user opens."""

import re
from collections.abc import Iterable

from ada_url import URL
from aiohttp import web
from aiohttp.typedefs import Handler

from ontocrawl.errors import InputError

# Any port, so that a tunnel works. Any other name may be one that a stranger has pointed at 127.0.0.1.
_OWN_HOST = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:\d{1,5})?", re.IGNORECASE | re.ASCII)
_HEADERS = {
    # The editor writes its own style sheet into the page.
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}
_PREFLIGHT = {
    "Access-Control-Allow-Methods": "GET, POST",
    "Access-Control-Allow-Headers": "Accept, Content-Type",
    "Access-Control-Allow-Private-Network": "true",
}


class OriginGuard:
    """Refuses requests from other origins, except queries from those that the user has named."""

    def __init__(self, origins: Iterable[str]) -> None:
        self._origins = set(map(_origin, origins))

    @web.middleware
    async def check(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        host = request.headers.get("Host", "")
        if not _OWN_HOST.fullmatch(host):
            raise web.HTTPForbidden(text="This server answers only as localhost or 127.0.0.1.\n")
        if self._is_allowed(request):
            return (
                web.Response(status=204, headers=_PREFLIGHT) if request.method == "OPTIONS" else await handler(request)
            )
        foreign = request.headers.get("Origin", f"http://{host}") != f"http://{host}"
        foreign |= request.headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none")
        if foreign and request.path != "/":  # A link to the page is harmless: it runs no query of the link's choosing.
            raise web.HTTPForbidden(text="Pages from other origins have no access. --allow-origin lets one query.\n")
        return await handler(request)

    async def add_headers(self, request: web.Request, response: web.StreamResponse) -> None:
        response.headers.update(_HEADERS)
        if self._is_allowed(request):
            response.headers["Access-Control-Allow-Origin"] = request.headers["Origin"]
            response.headers.add("Vary", "Origin")

    def _is_allowed(self, request: web.Request) -> bool:
        return request.path == "/sparql" and request.headers.get("Origin") in self._origins


def _origin(typed: str) -> str:
    """As a browser sends it: the scheme, host and port of any URL of the site."""
    try:
        origin = URL(typed).origin
    except ValueError:
        origin = ""
    if not origin.startswith(("http://", "https://")) or "*" in origin:
        raise InputError(
            f"--allow-origin takes the address of one site, such as https://yasgui.example, not {typed!r}."
        )
    return origin
