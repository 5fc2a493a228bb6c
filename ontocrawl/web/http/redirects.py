"""What a browser asks for after a redirect (the Fetch standard's "HTTP-redirect fetch")."""

from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import replace

from ontocrawl.web import urls
from ontocrawl.web.messages import Request, Response
from ontocrawl.web.problems import FetchError, Problem

Fetch = Callable[[Request], Awaitable[Response]]

_OF_THE_BODY = frozenset({"content-encoding", "content-language", "content-location", "content-type", "origin"})
_OF_THE_ORIGIN = frozenset({"authorization", "cookie"})


async def follow(fetch: Fetch, request: Request, limit: int) -> AsyncIterator[Response]:
    """The response of every hop. The last is a page or a problem, or a redirect that leads to no web address."""
    for _ in range(limit + 1):
        response = await fetch(request)
        yield response
        if not (following := redirected(request, response)):
            return
        request = following
    yield FetchError(Problem.TOO_MANY_REDIRECTS, f"more than {limit} redirects in a row").response(request.url)


def redirected(request: Request, response: Response) -> Request | None:
    target = urls.resolve(response.location, request.url) if response.location else None
    if not target or not urls.is_web(target):
        return None
    becomes_get = (response.status < 303 and request.method == "POST") or (
        response.status == 303 and request.method != "HEAD"
    )
    dropped = _OF_THE_BODY if becomes_get else frozenset()
    if urls.origin(target) != urls.origin(request.url):
        dropped |= _OF_THE_ORIGIN
    headers = tuple((name, value) for name, value in request.headers if name.lower() not in dropped)
    following = replace(request, url=target, headers=headers)
    return replace(following, method="GET", body=None) if becomes_get else following
