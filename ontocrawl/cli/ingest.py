"""`ingest` and `reload`: filling the graph without the network."""

from pathlib import Path
from typing import Annotated

import typer

from ontocrawl.cli.display import print_summary, watch
from ontocrawl.cli.options import FocusOption, ImportsOption, OntologyOption, StoreOption, WorkersOption
from ontocrawl.settings import DEFAULT_STORE, Settings

commands = typer.Typer()


@commands.command()
def ingest(
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH...", help="WARC files, saved pages, or folders of them.")
    ],
    ontology: OntologyOption = None,
    store: StoreOption = DEFAULT_STORE,
    imports: ImportsOption = None,
    focus: FocusOption = None,
    workers: WorkersOption = None,
) -> None:
    """Analyse WARC files and saved pages as if they had been crawled."""
    import asyncio

    from ontocrawl.crawl.ingest import ingest
    from ontocrawl.crawl.replay import OntologyChoice

    with watch() as progress:
        choice = OntologyChoice(ontology, imports, focus or ())
        summary = asyncio.run(ingest(paths, store, choice, Settings(workers=workers), progress))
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
    import asyncio

    from ontocrawl.crawl.replay import OntologyChoice, reload

    with watch() as progress:
        choice = OntologyChoice(file, imports, focus or ())
        changes = asyncio.run(reload(store, choice, Settings(workers=workers), progress))
    print(f"Reloaded: {changes}.")
