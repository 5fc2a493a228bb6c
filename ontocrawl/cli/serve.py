"""`serve`."""

import signal
import sys
from contextlib import suppress
from typing import Annotated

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
) -> None:
    """Explore the graph in a browser, and answer SPARQL at /sparql. It follows a crawl that is going on."""
    from ontocrawl.serve.server import serving
    from ontocrawl.store.files.folder import StoreFolder

    policy = QueryLimits(seconds=time_limit, megabytes=memory_limit, allow_service=allow_service)
    StoreFolder(store).read_manifest()
    with serving(store, port, policy) as url:
        wait_at(url)


def wait_at(url: str) -> None:
    """Say where the server is, and return at Ctrl-C."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        print(f"Page      {url}\nEndpoint  {url}sparql\nCtrl-C stops the server.", file=sys.stderr)
        while True:
            signal.pause()
