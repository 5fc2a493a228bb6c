"""`init`, `ontology check`, `ontology schema` and `validate`."""

import logging
import shlex
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from ontocrawl.cli.findings import conclude, print_findings
from ontocrawl.cli.options import FocusOption, ImportsOption, StoreOption, load_ontology
from ontocrawl.cli.outline import outline
from ontocrawl.errors import OntologyError
from ontocrawl.ontology.io.schema import Notation, render_schema
from ontocrawl.ontology.project import ONTOLOGY_FILE
from ontocrawl.ontology.shape import compile_shapes
from ontocrawl.settings import DEFAULT_STORE

commands = typer.Typer()
ontology_commands = typer.Typer(no_args_is_help=True, help="Check an ontology, or print its record shape.")
commands.add_typer(ontology_commands, name="ontology")

_All = Annotated[bool, typer.Option("--all", help="Leave nothing out of long lists.")]


def _silence_libraries() -> None:
    """Turn logging off: rdflib logs a traceback for each ill-typed literal, and pySHACL each error that it raises."""
    logging.disable(logging.ERROR)


@commands.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The project's folder. No file in it is overwritten.")],
    base: Annotated[
        str | None,
        typer.Option("--from", metavar="NAME", help="Build on a bundled ontology, such as books or recipes."),
    ] = None,
    copies: Annotated[
        list[str] | None,
        typer.Option(
            "--copy",
            metavar="PATH",
            help="Copy out queries, shapes, weights, or a part such as queries/decide, to edit. Repeatable.",
        ),
    ] = None,
) -> None:
    """Start a project: an ontology that opens in Protégé offline, and a seeds file."""
    from ontocrawl.ontology.io.scaffold import init_project

    scaffold = init_project(folder, base, copies or ())
    for name in scaffold.written:
        print(f"Wrote {folder / name}")
    for name in scaffold.kept:
        print(f"Kept  {folder / name}, which was there already")
    if ONTOLOGY_FILE in scaffold.written:
        ontology, seeds = (shlex.quote(str(folder / name)) for name in (ONTOLOGY_FILE, "seeds.txt"))
        print(f"\nEdit {ontology} in Protégé or as text, put some URLs in {seeds}, and then:")
        print(f"  ontocrawl ontology check {ontology}\n  ontocrawl run --ontology {ontology} --seeds {seeds}")
    elif copies:
        print("\nThese now override the bundled files. After editing them, run: ontocrawl reload")


@ontology_commands.command()
def check(
    ontology: Annotated[
        str, typer.Argument(metavar="NAME|FILE", help="An OWL file, or a bundled ontology such as recipes.")
    ],
    imports: ImportsOption = None,
    focus: FocusOption = None,
    hermit: Annotated[bool, typer.Option("--hermit", help="Add a full OWL 2 DL check. It needs Java.")] = False,
    everything: _All = False,
) -> None:
    """Show what an ontology compiles to, and lint it. Exits with 1 on an error, but not on a warning."""
    from ontocrawl.ontology.validate.hermit import hermit_findings
    from ontocrawl.store.checks import check_ontology

    _silence_libraries()
    domain = load_ontology(ontology, imports, focus)
    proven = hermit_findings(domain) if hermit else []
    print(*outline(domain, everything=everything), "", sep="\n")
    totals = print_findings(chain(check_ontology(domain), proven), domain.prefixes, everything=everything)
    if hermit and not proven:
        print("HermiT finds the ontology consistent, and every class satisfiable.")
    conclude(totals, "The ontology is ready to use", "The ontology needs mending")


@ontology_commands.command()
def schema(
    ontology: Annotated[str, typer.Argument(metavar="NAME|FILE", help="A bundled ontology or a file.")] = "books",
    notation: Annotated[Notation, typer.Option("--format", help="The language of the schema.")] = Notation.SHACL,
    imports: ImportsOption = None,
    focus: FocusOption = None,
) -> None:
    """Print the shape of the ontology's records."""
    shapes = compile_shapes(load_ontology(ontology, imports, focus))
    if not shapes:
        raise OntologyError(f"{ontology} describes no records. Give a class some data properties, by rdfs:domain.")
    print(render_schema(shapes, notation), end="")


@commands.command()
def validate(store: StoreOption = DEFAULT_STORE, everything: _All = False) -> None:
    """Check the graph against the SHACL in shapes/. Exits with 1 if it does not conform."""
    from rich.console import Console

    from ontocrawl.pipeline.upgrade import open_reader
    from ontocrawl.store.checks import check_graph

    _silence_libraries()
    with open_reader(store) as reader, Console(stderr=True).status("Validating"):
        findings = list(check_graph(reader.graph, reader.domain))
    totals = print_findings(findings, reader.domain.prefixes, everything=everything)
    conclude(totals, "The graph conforms", "The graph does not conform")
