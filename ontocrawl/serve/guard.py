"""Keeping other web sites out. A server on loopback is still within reach of every page that its user opens."""

import re

from aiohttp import web
from aiohttp.typedefs import Handler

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


@web.middleware
async def same_origin_only(request: web.Request, handler: Handler) -> web.StreamResponse:
    host = request.headers.get("Host", "")
    if not _OWN_HOST.fullmatch(host):
        raise web.HTTPForbidden(text="This server answers only as localhost or 127.0.0.1.\n")
    foreign = request.headers.get("Origin", f"http://{host}") != f"http://{host}"
    foreign |= request.headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none")
    if foreign and request.path != "/":  # A link to the page is harmless: it runs no query of the link's choosing.
        raise web.HTTPForbidden(text="Pages from other origins have no access to this server.\n")
    return await handler(request)


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
