"""`export`: a store's contents, for other programs."""

import io
import json
import sys
from functools import partial
from itertools import chain
from typing import Annotated

import typer

import ontocrawl
from ontocrawl.cli.options import ClassOption, RelevantOption, SiteOption, StoreOption
from ontocrawl.cli.output import OutputOption, note_suffix, open_output
from ontocrawl.cli.table import plain_text, print_table
from ontocrawl.cli.wording import tell
from ontocrawl.errors import InputError
from ontocrawl.settings import DEFAULT_STORE
from ontocrawl.store.export.kinds import Export
from ontocrawl.store.graph import Row
from ontocrawl.store.query.formats import Format, format_of
from ontocrawl.wording import shortened

commands = typer.Typer()

_NO_PROPERTIES = ("page", "main", "type", "incomplete", "detailPage", "record", "item", "records", "seenOn")


@commands.command()
def export(
    what: Annotated[Export, typer.Argument(case_sensitive=False, help="What to write.")],
    store: StoreOption = DEFAULT_STORE,
    format: Annotated[
        str | None,
        typer.Option(
            metavar="FORMAT",
            help="Items, records, pages, forms, text: jsonl, json, csv, tsv. "
            "Items, records also: jsonld, sqlite, table. Text also: markdown, as the folder --output. "
            "Graph, owl: turtle, rdfxml, jsonld. Graph also: ntriples, nquads, trig.",
            show_default="jsonl; graph: turtle; owl: rdfxml",
        ),
    ] = None,
    output: OutputOption = None,
    words: Annotated[
        str | None, typer.Option("--words", metavar="WORDS", help="Only what `find` finds for these.")
    ] = None,
    site: SiteOption = None,
    of_class: ClassOption = None,
    relevant: RelevantOption = False,
) -> None:
    """Write items, records, pages, their main text, forms, the whole graph, or an OWL file for Protégé."""
    format = format and format.lower()
    if format in ("sqlite", "db") and not output and sys.stdout.isatty():
        raise InputError("A SQLite database is not for the screen. Name a file with --output.")
    with ontocrawl.Store(store, notify=tell) as opened, open_output(None) as out:
        write = partial(opened.export, what, words=words, site=site or (), of_class=of_class, relevant=relevant)
        if format == "table" and what in (Export.ITEMS, Export.RECORDS) and not output:
            write(rows := io.BytesIO(), Format.JSON)
            _print_values(json.loads(rows.getvalue()))
        else:
            write(output or out, format)
    if output and not format and not output.is_dir() and format_of(output) not in (*Format, "sqlite"):
        note_suffix(output)


def _print_values(rows: list[Row]) -> None:
    """Items or records as a table of the properties that have values, with long values shortened."""
    filled = [name for name in dict.fromkeys(chain.from_iterable(rows)) if any(row.get(name) for row in rows)]
    columns = [name for name in filled if name not in _NO_PROPERTIES]
    cells = ([*(shortened(plain_text(row.get(name))) for name in columns), row["page"]] for row in rows)
    print_table([*columns, "page"], cells)
