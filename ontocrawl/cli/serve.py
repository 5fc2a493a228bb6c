"""`serve`: the web page and the SPARQL endpoint."""

import signal
import sys
from contextlib import suppress
from typing import Annotated
from urllib.parse import urljoin

import typer

from ontocrawl.cli.options import AllowServiceOption, PortOption, StoreOption
from ontocrawl.serve.limits import QueryLimits
from ontocrawl.settings import DEFAULT_STORE

commands = typer.Typer()


@commands.command()
def serve(
    store: StoreOption = DEFAULT_STORE,
    port: PortOption = None,
    time_limit: Annotated[
        float, typer.Option(metavar="SECONDS", help="The limit for one query.")
    ] = QueryLimits.seconds,
    memory_limit: Annotated[int, typer.Option(metavar="MB", help="The limit for one query.")] = QueryLimits.megabytes,
    allow_service: AllowServiceOption = False,
    allow_origin: Annotated[
        list[str] | None, typer.Option(metavar="URL", help="Let this site's pages query /sparql. Repeatable.")
    ] = None,
) -> None:
    """Search, read and correct what was found in a browser, and answer SPARQL at /sparql. It follows a crawl."""
    from ontocrawl.api.actions import ACTIONS
    from ontocrawl.serve.server import serving
    from ontocrawl.store.files.folder import StoreFolder

    limits = QueryLimits(seconds=time_limit, megabytes=memory_limit, allow_service=allow_service)
    StoreFolder(store).read_manifest()
    with serving(store, port, limits, actions=ACTIONS, origins=allow_origin or ()) as url:
        wait_at(url)


def wait_at(url: str) -> None:
    """Say where the server is, and return at Ctrl-C."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        print(f"Page      {url}\nEndpoint  {urljoin(url, 'sparql')}", file=sys.stderr)
        print("Whoever has the page's address can change the store. Ctrl-C stops the server.", file=sys.stderr)
        while True:
            signal.pause()
