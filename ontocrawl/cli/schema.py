"""`ontology schema`: the shape of an ontology's records, in a schema language."""

from typing import Annotated

import typer

from ontocrawl.cli.options import FocusOption, ImportsOption
from ontocrawl.errors import OntologyError
from ontocrawl.ontology.domain import Imports
from ontocrawl.ontology.io.schema import Notation, render_schema
from ontocrawl.ontology.shape import compile_shapes


def schema(
    ontology: Annotated[str, typer.Argument(metavar="NAME|FILE", help="A bundled ontology or a file.")] = "books",
    notation: Annotated[Notation, typer.Option("--format", help="The language of the schema.")] = Notation.SHACL,
    imports: ImportsOption = Imports.LOCAL,
    focus: FocusOption = None,
) -> None:
    """Print the shape of the ontology's records."""
    from ontocrawl.ontology.load import load_domain

    shapes = compile_shapes(load_domain(ontology, imports=imports or Imports.LOCAL, focus=focus or ()))
    if not shapes:
        raise OntologyError(f"{ontology} describes no records. Give a class some data properties, by rdfs:domain.")
    print(render_schema(shapes, notation), end="")
