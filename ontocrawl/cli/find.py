"""`find`: full-text search over a store's items and pages."""

import sys
from typing import Annotated

import typer

import ontocrawl
from ontocrawl.cli.options import ClassOption, RelevantOption, SiteOption, StoreOption
from ontocrawl.cli.table import RowFormat, plain_text, print_rows
from ontocrawl.cli.wording import tell
from ontocrawl.settings import DEFAULT_STORE
from ontocrawl.store.graph import Row

commands = typer.Typer()

_COLUMNS = ("kind", "title", "page", "site", "snippet")


@commands.command()
def find(
    words: Annotated[
        list[str], typer.Argument(metavar="WORD...", help='All must occur. "In quotes", or word* for a prefix.')
    ],
    store: StoreOption = DEFAULT_STORE,
    items: Annotated[bool, typer.Option("--items", help="Search only the items.")] = False,
    pages: Annotated[bool, typer.Option("--pages", help="Search only the pages.")] = False,
    site: SiteOption = None,
    of_class: ClassOption = None,
    relevant: RelevantOption = False,
    limit: Annotated[int, typer.Option(metavar="N", min=0, help="The most items, and the most pages. 0 for all.")] = 10,
    format: Annotated[RowFormat, typer.Option(case_sensitive=False, help="How to print them.")] = RowFormat.TABLE,
) -> None:
    """Search the stored items and pages, best first. Nothing is fetched: `search` asks the sites themselves."""
    kinds = ["item", "page"] if items == pages else ["item" if items else "page"]
    with ontocrawl.Store(store, notify=tell) as opened:
        found = {
            kind: opened.find(
                " ".join(words), kind, site=site or (), of_class=of_class, relevant=relevant, limit=limit or None
            )
            for kind in kinds
        }
    if format is not RowFormat.TABLE:
        print_rows([row for matches in found.values() for row in matches], _COLUMNS, format)
    for kind, matches in found.items():
        if matches and format is RowFormat.TABLE:
            shown = f"{len(matches):,} of {matches.total:,}" if len(matches) < matches.total else f"{matches.total:,}"
            print(f"{kind.title()}s: {shown}\n")
            for row in matches:
                _print_match(row)
    if any(len(matches) < matches.total for matches in found.values()):
        tell("There are more. --limit 0 shows all.")
    elif not any(found.values()):
        tell("Nothing matches. Every word must occur; end one with * to match its beginning.")


def _print_match(row: Row) -> None:
    from rich.console import Console
    from rich.padding import Padding
    from rich.text import Text

    title, snippet = plain_text(row["title"]) or "(no title)", Text(plain_text(row["snippet"]))
    if len(snippet) == len(row["snippet"]):  # Else the marks would be out of place.
        for start, end in row["marks"]:
            snippet.stylize("bold yellow", start, end)
    if sys.stdout.isatty():
        console = Console()
        console.print(Text(title, "bold"))
        console.print(Text(f"  {row['page']}", "dim"), soft_wrap=True)
        console.print(Padding(snippet, (0, 0, 1, 2), expand=False))
    else:
        print(f"{title}\n  {row['page']}\n  {snippet.plain}\n")
