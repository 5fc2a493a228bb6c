"""`query` and `export`."""

import importlib
import json
import sys

import pyoxigraph as ox
import typer

from ontocrawl.cli.options import StoreOption
from ontocrawl.settings import DEFAULT_STORE

commands = typer.Typer()


@commands.command()
def query(text: str, store: StoreOption = DEFAULT_STORE, format: str = "tsv") -> None:
    """Run a SPARQL query."""
    from ontocrawl.graph.access import read_store

    with read_store(store) as reader:
        graph = reader.graph
        results = graph.store.query(
            graph.queries.get(text, text), prefixes=graph.prefixes, use_default_graph_as_union=True
        )
        results.serialize(sys.stdout.buffer, ox.QueryResultsFormat.from_extension(format))


@commands.command()
def export(what: str, store: StoreOption = DEFAULT_STORE, format: str = "jsonl") -> None:
    """Write pages, forms or records."""
    from ontocrawl.graph.access import read_store

    with read_store(store) as reader:
        for row in importlib.import_module(f"ontocrawl.graph.export.{what}").rows(reader.graph, reader.domain):
            print(json.dumps(row, default=float, ensure_ascii=False))
