"""Serve the demo's sites, each on its own port of 127.0.0.1, from a background thread."""

import asyncio
import contextlib
import csv
import socket
import threading
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from aiohttp import web
from jinja2 import Environment, FileSystemLoader

from ontocrawl.demo.site import Site

_FOLDER = Path(__file__).with_name("sites")
_HOST = "127.0.0.1"


@contextlib.contextmanager
def demo_web() -> Iterator[list[str]]:
    """Yields the seeds. Links lead from there to every site."""
    with demo_sites() as homes:
        yield homes[:1]


@contextlib.contextmanager
def demo_sites() -> Iterator[list[str]]:
    """Yields each site's home page. They are the same at each start, unless another program holds a port."""
    described = tomllib.loads((_FOLDER / "sites.toml").read_text(encoding="utf-8"))
    with contextlib.ExitStack() as stack:
        sockets = {name: stack.enter_context(_listen(entry.pop("port"))) for name, entry in described.items()}
        homes = {name: f"http://{_HOST}:{listener.getsockname()[1]}/" for name, listener in sockets.items()}
        loop = stack.enter_context(_background_loop())
        for name, site in _sites(described, homes).items():
            runner = asyncio.run_coroutine_threadsafe(_start(site, sockets[name]), loop).result()
            stack.callback(_stop, runner, loop)
        yield list(homes.values())


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((_HOST, port))
    except OSError:
        return socket.create_server((_HOST, 0))


def _sites(described: Mapping[str, Any], homes: Mapping[str, str]) -> dict[str, Site]:
    templates = Environment(loader=FileSystemLoader(_FOLDER), autoescape=True, trim_blocks=True, lstrip_blocks=True)
    with (_FOLDER / "catalogue.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return {
        name: Site(
            home=homes[name],
            template=templates.get_template(f"{name}.html", globals={"homes": homes}),
            stock=[row for row in rows if row.get(name)],
            **entry,
        )
        for name, entry in described.items()
    }


@contextlib.contextmanager
def _background_loop() -> Iterator[asyncio.AbstractEventLoop]:
    with contextlib.closing(asyncio.new_event_loop()) as loop:
        thread = threading.Thread(target=loop.run_forever, name="demo web", daemon=True)
        thread.start()
        try:
            yield loop
        finally:
            loop.call_soon_threadsafe(loop.stop)
            thread.join()


async def _start(site: Site, listener: socket.socket) -> web.ServerRunner:
    runner = web.ServerRunner(web.Server(site.answer, access_log=None), shutdown_timeout=1)
    await runner.setup()
    await web.SockSite(runner, listener).start()
    return runner


def _stop(runner: web.ServerRunner, loop: asyncio.AbstractEventLoop) -> None:
    asyncio.run_coroutine_threadsafe(runner.cleanup(), loop).result()
