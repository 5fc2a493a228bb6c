"""`query` and `export`: reading a store."""

import io
import json
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, Annotated

import typer

import ontocrawl
from ontocrawl.cli.options import AllowServiceOption, ClassOption, RelevantOption, SiteOption, StoreOption, at_home
from ontocrawl.cli.results import show_results
from ontocrawl.cli.table import plain_text, print_table
from ontocrawl.cli.wording import tell
from ontocrawl.errors import InputError, QueryError
from ontocrawl.settings import DEFAULT_STORE
from ontocrawl.store.export.kinds import Export
from ontocrawl.store.files.folder import StoreFolder
from ontocrawl.store.files.output import replacing, spare
from ontocrawl.store.graph import Row
from ontocrawl.store.query.formats import ROW_FORMATS, Format, format_of, utf8, write_rows
from ontocrawl.wording import shortened

commands = typer.Typer()

_NO_PROPERTIES = ("page", "main", "type", "incomplete", "detailPage", "record", "item", "records", "seenOn")
_TEXT_SUFFIXES = ("", "txt", "ndjson", "rq", "sparql")


def _file(path: Path | None) -> Path | None:
    return None if path == Path("-") else at_home(path)


OutputOption = Annotated[
    Path | None,
    typer.Option(
        "--output", "-o", metavar="FILE", help="Write to this file. Its suffix sets the default format.", callback=_file
    ),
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
        with _output(output) as out:
            if text is None:
                _list(named_queries(target.graph.queries), format, out)
            elif show:
                out.write(f"{text.rstrip()}\n".encode(errors="replace"))
            elif not show_results(
                target.ask(text, allow_service=allow_service), format, out, target.graph.prefixes, limit
            ):
                hints = [] if endpoint else [each.message for each in unknown_names(text, target.graph)]
                tell("\n".join(["No rows.", *dict.fromkeys(hints)]))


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
    if format and format.lower() in ("sqlite", "db") and not output and sys.stdout.isatty():
        raise InputError("A SQLite database is not for the screen. Name a file with --output.")
    with ontocrawl.Store(store, notify=tell) as opened, _output(None) as out:
        write = partial(opened.export, what, words=words, site=site or (), of_class=of_class, relevant=relevant)
        if format == "table" and what in (Export.ITEMS, Export.RECORDS) and not output:
            write(rows := io.BytesIO(), Format.JSON)
            _print_values(json.loads(rows.getvalue()))
        else:
            write(output or out, format)
    if output and not format and not output.is_dir() and format_of(output) not in (*Format, "sqlite"):
        _note_suffix(output)


def _print_values(rows: list[Row]) -> None:
    """Items or records as a table of the properties that have values, with long values shortened."""
    filled = [name for name in dict.fromkeys(chain.from_iterable(rows)) if any(row.get(name) for row in rows)]
    columns = [name for name in filled if name not in _NO_PROPERTIES]
    cells = ([*(shortened(plain_text(row.get(name))) for name in columns), row["page"]] for row in rows)
    print_table([*columns, "page"], cells)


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
        _note_suffix(path)
    return None


def _note_suffix(path: Path) -> None:
    if format_of(path) not in _TEXT_SUFFIXES:
        tell(f"{path.suffix} is no format that ontocrawl writes, so {path} is in the default one. See --format.")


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
