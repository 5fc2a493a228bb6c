"""The `ontocrawl` command."""

import importlib
import os
import pkgutil
import sys
from typing import Annotated

import typer

import ontocrawl.cli
from ontocrawl.errors import OntocrawlError
from ontocrawl.rdf import printable
from ontocrawl.settings import VERSION

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for _module in pkgutil.iter_modules(ontocrawl.cli.__path__):
    if _module.name != "app" and hasattr(
        _loaded := importlib.import_module(f"ontocrawl.cli.{_module.name}"), "commands"
    ):
        app.add_typer(_loaded.commands)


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
    try:
        app(prog_name="ontocrawl")
    except OntocrawlError as error:
        sys.exit(f"Error: {printable(str(error))}")
    except BrokenPipeError:  # As after `| head`. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
