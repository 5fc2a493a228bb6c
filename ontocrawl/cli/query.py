"""`query`: SPARQL on a store or an endpoint."""

import sys
from collections.abc import Mapping
from itertools import chain, islice
from pathlib import Path
from typing import IO, Annotated

import pyoxigraph as ox
import typer

from ontocrawl.cli.options import AllowServiceOption, StoreOption
from ontocrawl.cli.output import OutputOption, note_suffix, open_output
from ontocrawl.cli.table import print_table
from ontocrawl.cli.wording import tell
from ontocrawl.errors import InputError
from ontocrawl.ontology.names import prefixed
from ontocrawl.settings import DEFAULT_STORE
from ontocrawl.store.files.folder import StoreFolder
from ontocrawl.store.files.output import spare
from ontocrawl.store.graph import Node, Results, python_value
from ontocrawl.store.query.formats import (
    ROW_FORMATS,
    Format,
    format_of,
    refuse_binary,
    term_rows,
    utf8,
    write_results,
    write_rows,
)

commands = typer.Typer()

_SCREEN_ROWS = 25


@commands.command()
def query(
    query: Annotated[
        str | None, typer.Argument(metavar="NAME|FILE|TEXT", help="A named query, a file, SPARQL, or - for stdin.")
    ] = None,
    store: StoreOption = DEFAULT_STORE,
    format: Annotated[
        Format | None,
        typer.Option(
            case_sensitive=False,
            metavar="FORMAT",
            help="table, csv, tsv, json, jsonl or xml. For CONSTRUCT also turtle, ntriples, rdfxml or jsonld.",
            show_default="table; turtle for CONSTRUCT",
        ),
    ] = None,
    output: OutputOption = None,
    limit: Annotated[
        int | None,
        typer.Option(min=0, metavar="N", help="The most rows; 0 for all.", show_default="25 in a table on screen"),
    ] = None,
    parameters: Annotated[
        list[str] | None,
        typer.Option("--bind", metavar="NAME=VALUE", help="Fill the query's VALUES ?NAME { UNDEF }. Repeatable."),
    ] = None,
    names: Annotated[bool, typer.Option("--list", help="List the named queries.")] = False,
    show: Annotated[bool, typer.Option("--show", help="Print the query instead of running it.")] = False,
    endpoint: Annotated[
        str | None, typer.Option(metavar="URL", help="Ask this SPARQL endpoint instead of a store.")
    ] = None,
    allow_service: AllowServiceOption = False,
) -> None:
    """Ask the graph a question in SPARQL. Prefixes are predeclared."""
    from ontocrawl.api.targets import open_target
    from ontocrawl.store.query.spelling import unknown_names
    from ontocrawl.store.query.user_queries import evaluating, named_queries, prepare

    format, values = format or _format_of(output), _parameters(parameters or [])
    if query == "-":
        query = sys.stdin.buffer.read().decode("utf-8-sig", "replace")
    with open_target(store, endpoint, names_only=names or query is None) as target, evaluating():
        if output:
            spare(output, StoreFolder(store), target.ontology)
        text = None if names or query is None else prepare(target.graph, query, values)
        with open_output(output) as out:
            if text is None:
                _list(named_queries(target.graph.queries), format, out)
            elif show:
                out.write(f"{text.rstrip()}\n".encode(errors="replace"))
            else:
                results = target.ask(text, allow_service=allow_service)
                if not _show_results(results, format, out, target.graph.prefixes, limit):
                    hints = [] if endpoint else [each.message for each in unknown_names(text, target.graph)]
                    tell("\n".join(["No rows.", *dict.fromkeys(hints)]))


def _list(questions: dict[str, str], format: Format | None, out: IO[bytes]) -> None:
    columns = ["name", "question"]
    if format in ROW_FORMATS:
        write_rows((dict(zip(columns, each, strict=True)) for each in questions.items()), columns, format, out)
    else:
        with utf8(out) as text:
            print_table(columns, questions.items(), text)


def _parameters(pairs: list[str]) -> dict[str, list[str]]:
    values: dict[str, list[str]] = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not equals:
            raise InputError(f"--bind takes NAME=VALUE, such as concept=book:isbn, not {pair}.")
        values.setdefault(name.lstrip("?"), []).append(value)
    return values


def _format_of(path: Path | None) -> Format | None:
    if path and format_of(path) in set(Format):
        return Format(format_of(path))
    if path:
        refuse_binary(format_of(path))
        note_suffix(path)
    return None


def _show_results(
    results: Results, format: Format | None, out: IO[bytes], prefixes: dict[str, str], limit: int | None
) -> bool:
    """Write the results. False if they are a table with no rows."""
    format = format or (Format.TURTLE if isinstance(results, ox.QueryTriples) else Format.TABLE)
    if format is not Format.TABLE:
        write_results(results, format, out, prefixes, limit or None)
    elif isinstance(results, ox.QueryBoolean):
        out.write(b"true\n" if results else b"false\n")
    else:
        most = _SCREEN_ROWS if limit is None and out.isatty() else limit or None
        with utf8(out) as text:
            return _write_table(results, text, prefixes, most)
    return True


def _write_table(results: Results, out: IO[str], prefixes: Mapping[str, str], limit: int | None) -> bool:
    names, rows = term_rows(results)
    first = list(islice(rows, 1))
    print_table(names, ([_shown(term, prefixes) for term in row] for row in islice(chain(first, rows), limit)), out)
    out.flush()
    if first and next(rows, None) is not None:
        tell(f"These are the first {limit:,} rows. --limit 0 shows all.")
    return bool(first)


def _shown(term: Node | None, prefixes: Mapping[str, str]) -> object:
    return prefixed(term.value, prefixes) if isinstance(term, ox.NamedNode) else python_value(term)
