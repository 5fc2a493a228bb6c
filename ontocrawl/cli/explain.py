"""`inspect` and `explain`: what the ontology sees in a page, and why."""

import shutil
import sys
import textwrap
from collections.abc import Iterable
from typing import Annotated

import typer

from ontocrawl.cli.options import (
    FocusOption,
    HeaderOption,
    ImportsOption,
    NoSandboxOption,
    StoreOption,
    load_ontology,
    parse_headers,
)
from ontocrawl.cli.table import print_table
from ontocrawl.explain.sections import Section
from ontocrawl.rdf import printable
from ontocrawl.settings import DEFAULT_STORE, Render, Settings

commands = typer.Typer()


@commands.command()
def inspect(
    target: Annotated[str, typer.Argument(metavar="URL|FILE", help="A page to fetch, or a saved one.")],
    ontology: Annotated[str, typer.Option(metavar="NAME|FILE", help="A bundled ontology, or an OWL file.")] = "books",
    evidence: Annotated[bool, typer.Option("--evidence", help="Add the weights, and the values passed over.")] = False,
    imports: ImportsOption = None,
    focus: FocusOption = None,
    header: HeaderOption = None,
    render: Annotated[Render, typer.Option(help="Run the page's scripts in Chromium.")] = Settings.render,
    no_sandbox: NoSandboxOption = False,
) -> None:
    """Show the concepts, forms and records that the ontology sees in one page. Nothing is stored."""
    import asyncio

    from ontocrawl.explain import inspection

    domain = load_ontology(ontology, imports, focus)
    settings = Settings(headers=parse_headers(header), render=render, no_sandbox=no_sandbox)
    response = asyncio.run(inspection.get_page(target, settings))
    _show(inspection.inspect(response, domain, evidence=evidence))


@commands.command()
def explain(
    thing: Annotated[str, typer.Argument(metavar="URL", help="A stored page, or the IRI of a form or a record.")],
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """Say why a stored page, form or record was judged as it was, with the evidence."""
    from ontocrawl.explain import report
    from ontocrawl.pipeline.upgrade import open_reader

    with open_reader(store) as reader:
        _show(report.explain_stored(reader, thing))


def _show(sections: Iterable[Section]) -> None:
    for number, section in enumerate(sections):
        typer.secho("\n" * bool(number) + printable(section.title), bold=True)
        width = max((len(name) for name, _ in section.lines), default=0)
        for name, text in section.lines:
            print(_wrapped(f"  {name:<{width}}  ", " ".join(printable(text).split())))
        for table in section.tables:
            print()
            print_table(table.header, table.rows)


def _wrapped(opening: str, text: str) -> str:
    """A line wrapped to the terminal's width. An address is never broken, so that it can be copied."""
    if not sys.stdout.isatty():
        return opening + text
    columns, indent = shutil.get_terminal_size().columns, " " * len(opening)
    return textwrap.TextWrapper(columns, opening, indent, break_long_words=False, break_on_hyphens=False).fill(text)
