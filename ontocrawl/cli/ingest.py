"""`ingest` and `reload`: filling the graph without the network."""

from pathlib import Path
from typing import Annotated

import typer

import ontocrawl
from ontocrawl.cli.display import print_summary, watch
from ontocrawl.cli.options import FocusOption, ImportsOption, OntologyOption, StoreOption, WorkersOption
from ontocrawl.cli.teach import print_value_changes
from ontocrawl.settings import DEFAULT_STORE

commands = typer.Typer()


@commands.command()
def ingest(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="PATH...", help="WARC or WACZ files, saved pages (HTML, MHTML), or folders of them."),
    ],
    ontology: OntologyOption = None,
    store: StoreOption = DEFAULT_STORE,
    imports: ImportsOption = None,
    focus: FocusOption = None,
    workers: WorkersOption = None,
) -> None:
    """Analyse web archives and saved pages as if they had been crawled."""
    with watch() as progress:
        summary = ontocrawl.ingest(
            paths,
            store=store,
            ontology=ontology,
            imports=imports,
            focus=focus or (),
            progress=progress,
            workers=workers,
        )
    print_summary(summary)


@commands.command()
def reload(
    file: Annotated[
        str | None,
        typer.Argument(metavar="[FILE]", help="The ontology to use from now on.", show_default="the store's own"),
    ] = None,
    store: StoreOption = DEFAULT_STORE,
    imports: ImportsOption = None,
    focus: FocusOption = None,
    workers: WorkersOption = None,
) -> None:
    """Decide every page, form and record anew with the ontology as it is now. Nothing is fetched."""
    with watch() as progress:
        changes = ontocrawl.reload(
            file, store=store, imports=imports, focus=focus or (), progress=progress, workers=workers
        )
    print(f"Reloaded: {changes}.")
    print_value_changes(changes.values)
