"""Options that several commands share."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from ontocrawl.errors import InputError
from ontocrawl.ontology.domain import Domain, Imports
from ontocrawl.paths import user_path
from ontocrawl.serve.limits import DEFAULT_PORT
from ontocrawl.settings import DEFAULT_STORE, Settings


def in_panel(panel: str, metavar: str | None, text: str, *names: str, **more: Any) -> Any:
    """An option that the help lists under a heading."""
    return typer.Option(*names, metavar=metavar, help=text, rich_help_panel=panel, **more)


def at_home(path: Path | None) -> Path | None:
    return path and user_path(path)


_store = partial(typer.Option, "--store", metavar="DIR", help="The store's folder.", callback=at_home)
StoreOption = Annotated[Path, _store()]
DemoStoreOption = Annotated[Path | None, _store(show_default=str(DEFAULT_STORE))]
"""For commands whose --demo has a store of its own."""
OntologyOption = Annotated[
    str | None,
    typer.Option(
        "--ontology",
        metavar="NAME|FILE",
        help="An OWL file, or a bundled ontology such as recipes.",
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
    in_panel("Fetching", "SECONDS", "The pause between requests to one host.", show_default=f"{Settings.delay:g}"),
]
TimeoutOption = Annotated[float, in_panel("Fetching", "SECONDS", "The limit for one whole fetch.")]
UserAgentOption = Annotated[
    str | None, in_panel("Fetching", "TEXT", "Say who you are, and how to reach you.", show_default="ontocrawl/VERSION")
]
HeaderOption = Annotated[
    list[str] | None,
    in_panel("Fetching", "'NAME: VALUE'", "Sent to the seeds' hosts only. A secret is never stored. Repeatable."),
]
NoSandboxOption = Annotated[
    bool,
    in_panel(
        "Fetching",
        None,
        "Render even where Chromium has no sandbox, as root. Only for sites you trust.",
        "--no-sandbox",
    ),
]
PortOption = Annotated[
    int | None,
    typer.Option(
        "--port", metavar="N", help="The port on 127.0.0.1.", show_default=f"{DEFAULT_PORT}, or any if that is taken"
    ),
]
AllowServiceOption = Annotated[bool, typer.Option("--allow-service", help="Let SERVICE clauses reach the network.")]
SiteOption = Annotated[list[str] | None, typer.Option("--site", metavar="HOST", help="Only this site. Repeatable.")]
ClassOption = Annotated[
    str | None, typer.Option("--class", metavar="CLASS", help="Only this class of the ontology, and those below it.")
]
RelevantOption = Annotated[bool, typer.Option("--relevant", help="Only the pages that are on the topic.")]
WorkersOption = Annotated[
    int | None,
    typer.Option("--workers", metavar="N", help="Processes that analyse pages.", show_default="one per core"),
]


def load_ontology(source: str, imports: Imports | None, focus: list[str] | None) -> Domain:
    from ontocrawl.ontology.load import load_domain

    return load_domain(source, imports=imports or Imports.LOCAL, focus=focus or ())


def parse_headers(lines: list[str] | None) -> dict[str, str]:
    parts = [line.partition(":") for line in lines or ()]
    if not all(colon for _, colon, _ in parts):
        raise InputError("--header takes a name and a value, as in --header 'Accept-Language: de'.")
    return {name.strip(): value.strip() for name, _, value in parts}
