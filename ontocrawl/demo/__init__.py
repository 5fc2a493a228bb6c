"""A small web to try ontocrawl on, with each site on its own port of 127.0.0.1. Its pages are all in `sites/`."""

import asyncio
import contextlib
import csv
import socket
import threading
import tomllib
from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from aiohttp import web
from jinja2 import Environment, FileSystemLoader

from ontocrawl.demo.site import Site

_FOLDER = Path(__file__).with_name("sites")
_HOST = "127.0.0.1"


@contextlib.contextmanager
def demo_sites() -> Iterator[list[str]]:
    """Serve the sites from a thread, and give their home pages. The first links to the others.

    The addresses are the same at each start, unless another program holds a port.
    """
    described = tomllib.loads((_FOLDER / "sites.toml").read_text(encoding="utf-8"))
    with contextlib.ExitStack() as stack:
        sockets = {name: stack.enter_context(_listen(entry.pop("port"))) for name, entry in described.items()}
        homes = {name: f"http://{_HOST}:{listener.getsockname()[1]}/" for name, listener in sockets.items()}
        stop: Future[None] = Future()
        serving = _serve(_sites(described, homes), sockets, stop)
        thread = threading.Thread(target=asyncio.run, args=(serving,), name="demo web", daemon=True)
        thread.start()
        stack.callback(thread.join)
        stack.callback(stop.set_result, None)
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


async def _serve(sites: Mapping[str, Site], sockets: Mapping[str, socket.socket], stop: Future[None]) -> None:
    async with contextlib.AsyncExitStack() as running:
        for name, site in sites.items():
            runner = web.ServerRunner(web.Server(site.answer, access_log=None), shutdown_timeout=1)
            await runner.setup()
            running.push_async_callback(runner.cleanup)
            await web.SockSite(runner, sockets[name]).start()
        await asyncio.wrap_future(stop)
