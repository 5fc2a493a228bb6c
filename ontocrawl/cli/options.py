"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from ontocrawl.ontology.domain import Imports

StoreOption = Annotated[Path, typer.Option("--store", metavar="DIR", help="The store's folder.")]
OntologyOption = Annotated[
    str | None,
    typer.Option(
        "--ontology",
        metavar="NAME|FILE",
        help="books, travel, java or an OWL file.",
        show_default="the store's own, else books",
    ),
]
ImportsOption = Annotated[
    Imports | None,
    typer.Option("--imports", help="What to do about an import that no local file answers.", show_default="local"),
]
FocusOption = Annotated[
    list[str] | None, typer.Option("--focus", metavar="CLASS", help="Keep to this class and those below. Repeatable.")
]
DelayOption = Annotated[float, typer.Option("--delay", metavar="SECONDS", help="The pause between requests to a host.")]
HeaderOption = Annotated[
    list[str] | None,
    typer.Option(
        "--header", metavar="'NAME: VALUE'", help="Sent to the seeds' hosts only, and never stored. Repeatable."
    ),
]
WorkersOption = Annotated[
    int | None,
    typer.Option("--workers", metavar="N", help="Processes that analyse pages.", show_default="one per core"),
]
