"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from ontocrawl.errors import InputError
from ontocrawl.ontology.domain import Imports
from ontocrawl.settings import Settings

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
DelayOption = Annotated[
    float | None,
    typer.Option(
        "--delay",
        metavar="SECONDS",
        help="The pause between requests to one host.",
        show_default=f"{Settings.delay:g}",
        rich_help_panel="Fetching",
    ),
]
HeaderOption = Annotated[
    list[str] | None,
    typer.Option(
        "--header",
        metavar="'NAME: VALUE'",
        help="Sent to the seeds' hosts only, and never stored. Repeatable.",
        rich_help_panel="Fetching",
    ),
]
WorkersOption = Annotated[
    int | None,
    typer.Option("--workers", metavar="N", help="Processes that analyse pages.", show_default="one per core"),
]


def parse_headers(lines: list[str] | None) -> dict[str, str]:
    parts = [line.partition(":") for line in lines or ()]
    if not all(colon for _, colon, _ in parts):
        raise InputError("--header takes a name and a value, as in --header 'Accept-Language: de'.")
    return {name.strip(): value.strip() for name, _, value in parts}
