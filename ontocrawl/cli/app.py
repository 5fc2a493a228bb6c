"""The `ontocrawl` command."""

import gc
import io
import sys
from typing import Annotated

import typer

from ontocrawl.cli import (
    deepweb,
    explain,
    export,
    find,
    ingest,
    learn,
    ontology,
    query,
    run,
    seeds,
    serve,
    status,
    teach,
)
from ontocrawl.errors import OntocrawlError
from ontocrawl.rdf import printable
from ontocrawl.settings import VERSION

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for _group in (run, ingest, find, query, export, status, serve, deepweb, explain, teach, ontology, learn, seeds):
    app.add_typer(_group.commands)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"ontocrawl {VERSION}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[bool, typer.Option("--version", help="Print the version.", callback=_show_version)] = False,
) -> None:
    """Crawl toward an ontology's domain, find its search forms and records, and query it all with SPARQL.

    New here? Try: ontocrawl run --demo
    """


def main() -> None:
    gc.set_threshold(50_000)  # A crawl makes millions of small objects, and few cycles.
    sys.setswitchinterval(0.0002)  # After each read or write, the crawl loop waits this long for the graph's writer.
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Pages hold characters that the terminal's encoding may lack.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="ontocrawl")
    except OntocrawlError as error:
        sys.exit(f"Error: {printable(str(error))}")
    except OSError as error:
        if not error.filename:
            raise
        sys.exit(printable(f"Error: Cannot use {error.filename}: {error.strerror}."))
