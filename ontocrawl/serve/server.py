"""The server, on a thread of its own so that it can run beside a crawl or in a notebook."""

import asyncio
import errno
import socket
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

from ontocrawl.errors import InputError, OntocrawlError
from ontocrawl.serve.changes import Action, ChangeLog
from ontocrawl.serve.endpoint import Endpoint
from ontocrawl.serve.following import Follower
from ontocrawl.serve.guard import OriginGuard
from ontocrawl.serve.limits import DEFAULT_PORT, MAX_QUERY_BYTES, QueryLimits
from ontocrawl.serve.page import WebInterface
from ontocrawl.serve.pool import Pool

_ADDRESS = "127.0.0.1"


@contextmanager
def serving(
    folder: Path,
    port: int | None = None,
    limits: QueryLimits | None = None,
    *,
    actions: Mapping[str, Action] | None = None,
    origins: Iterable[str] = (),
    linger: bool = False,
) -> Iterator[str]:
    """Serve a store, which need not exist yet, and give the page's URL. Port 0 is any free one.

    With `actions`, the URL ends in the token that lets the page take them. Pages of the `origins` may query /sparql.
    With `linger`, the server ends only once an open page shows the store as it was left.
    """
    guard, changes = OriginGuard(origins), ChangeLog(folder.absolute(), actions or {})
    with _listen(port) as listener:
        stop = threading.Event()
        main = _serve(Follower(folder.absolute()), listener, limits or QueryLimits(), guard, changes, stop, linger)
        url = f"http://{_ADDRESS}:{listener.getsockname()[1]}/"
        thread = threading.Thread(target=asyncio.run, args=(main,), name="server", daemon=True)
        thread.start()
        try:
            yield f"{url}?token={changes.token}" if actions else url
        finally:
            stop.set()
            thread.join()


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server((_ADDRESS, DEFAULT_PORT if port is None else port))
    except (OSError, OverflowError) as error:
        if port is None:
            return _listen(0)
        problem = "is in use" if getattr(error, "errno", 0) == errno.EADDRINUSE else f"cannot be used ({error})"
        raise InputError(f"Port {port} {problem}. Choose another with --port.") from error


async def _serve(
    follower: Follower,
    listener: socket.socket,
    limits: QueryLimits,
    guard: OriginGuard,
    changes: ChangeLog,
    stop: threading.Event,
    linger: bool,
) -> None:
    pool = Pool(follower, limits)
    endpoint, page = Endpoint(follower, pool, limits), WebInterface(follower, pool, changes, limits)
    app = web.Application(middlewares=[guard.check, _store_errors], client_max_size=MAX_QUERY_BYTES)
    app.on_response_prepare.append(guard.add_headers)
    app.add_routes([web.get("/sparql", endpoint.handle), web.post("/sparql", endpoint.handle)])
    app.add_routes([*page.routes(), *changes.routes()])
    runner = web.AppRunner(
        app, access_log=None, handler_cancellation=True, shutdown_timeout=0.1, max_line_size=MAX_QUERY_BYTES
    )
    await runner.setup()
    try:
        await web.SockSite(runner, listener).start()
        if changes.actions:  # Then a person is about to open the page.
            with suppress(OntocrawlError):
                await page.warm_up()
        while not stop.is_set():  # An executor's thread waiting on it would keep Python from exiting.
            await asyncio.sleep(0.1)
        if linger:
            with suppress(OntocrawlError):
                await page.let_page_catch_up()
    finally:
        await runner.cleanup()
        await changes.close()
        await pool.close()
        await follower.close()


@web.middleware
async def _store_errors(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except OntocrawlError as error:
        raise web.HTTPServiceUnavailable(text=f"{error}\n") from error
