"""`query` and `export`: reading a store."""

import signal
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import IO, Annotated

import pyoxigraph as ox
import typer

import ontocrawl
from ontocrawl.cli.options import AllowServiceOption, StoreOption
from ontocrawl.cli.table import print_table
from ontocrawl.errors import InputError, QueryError
from ontocrawl.graph.export.dispatch import Export
from ontocrawl.graph.formats import SUFFIXES, Format, term_rows, utf8, write_results
from ontocrawl.graph.graph import Node, Results, python_value
from ontocrawl.graph.output import replacing
from ontocrawl.ontology.names import prefixed
from ontocrawl.settings import DEFAULT_STORE

commands = typer.Typer()

_SCREEN_ROWS = 25
OutputOption = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="FILE", help="Write to this file. Its suffix sets the default format."),
]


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
    from ontocrawl.graph.questions import evaluating, named_queries
    from ontocrawl.graph.sources import known_queries, open_source, prepare

    if names or query is None:
        print_table(["name", "question"], named_queries(known_queries(store)).items())
        return
    values = _parameters(parameters or [])
    if query == "-":
        query = sys.stdin.buffer.read().decode("utf-8-sig", "replace") + " "
    with open_source(store, endpoint, allow_service=allow_service) as source, evaluating():
        text = prepare(source, query, values)
        if show:
            print(text.rstrip())
            return
        with _output(output) as out:
            _write(source.ask(text), format or _format_of(output), out, source.prefixes, limit)


@commands.command()
def export(
    what: Annotated[Export, typer.Argument(case_sensitive=False, help="What to write.")],
    store: StoreOption = DEFAULT_STORE,
    format: Annotated[
        str | None,
        typer.Option(
            metavar="FORMAT",
            help="Pages, forms, records: jsonl, json, csv, tsv. Records also: jsonld, sqlite. "
            "Graph, owl: turtle, rdfxml, jsonld. Graph also: ntriples, nquads, trig.",
            show_default="jsonl; graph: turtle; owl: rdfxml",
        ),
    ] = None,
    output: OutputOption = None,
) -> None:
    """Write pages, forms, records, the whole graph, or an OWL file for Protégé."""
    if format and format.lower() in ("sqlite", "db") and not output and sys.stdout.isatty():
        raise InputError("A SQLite database is not for the screen. Name a file with --output.")
    with ontocrawl.Store(store) as opened, _output(None) as out:
        opened.export(what, output or out, format)


def _parameters(pairs: list[str]) -> dict[str, list[str]]:
    values: dict[str, list[str]] = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not equals:
            raise InputError(f"--bind takes NAME=VALUE, such as concept=book:isbn, not {pair}.")
        values.setdefault(name.lstrip("?"), []).append(value)
    return values


def _format_of(path: Path | None) -> Format | None:
    suffix = path.suffix.lower().removeprefix(".") if path else ""
    return next((each for each in Format if each in (suffix, SUFFIXES.get(suffix))), None)


@contextmanager
def _output(path: Path | None) -> Iterator[IO[bytes]]:
    # Python would handle Ctrl-C only once Oxigraph returns, which a runaway query never does.
    handler = signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        if path:
            with replacing(path) as out:
                yield out
        else:
            yield sys.stdout.buffer
            sys.stdout.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise QueryError(f"The answer was cut short: {error.strerror or error}.") from error
    finally:
        signal.signal(signal.SIGINT, handler)


def _write(
    results: Results, format: Format | None, out: IO[bytes], prefixes: dict[str, str], limit: int | None
) -> None:
    format = format or (Format.TURTLE if isinstance(results, ox.QueryTriples) else Format.TABLE)
    if format is not Format.TABLE:
        write_results(results, format, out, prefixes, limit or None)
    elif isinstance(results, ox.QueryBoolean):
        out.write(b"true\n" if results else b"false\n")
    else:
        with utf8(out) as text:
            _write_table(results, text, prefixes, _SCREEN_ROWS if limit is None and out.isatty() else limit or None)


def _write_table(results: Results, out: IO[str], prefixes: Mapping[str, str], limit: int | None) -> None:
    names, rows = term_rows(results)
    first = list(islice(rows, 1))
    print_table(names, ([_shown(term, prefixes) for term in row] for row in islice(chain(first, rows), limit)), out)
    out.flush()
    if not first:
        print("No rows.", file=sys.stderr)
    elif next(rows, None) is not None:
        print(f"These are the first {limit:,} rows. --limit 0 shows all.", file=sys.stderr)


def _shown(term: Node | None, prefixes: Mapping[str, str]) -> object:
    return prefixed(term.value, prefixes) if isinstance(term, ox.NamedNode) else python_value(term)
