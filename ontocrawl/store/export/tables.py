"""Writes the exports that are rows from the graph: pages, forms, records and items."""

from collections.abc import Container
from typing import IO

from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.shape import compile_shapes
from ontocrawl.store.export import forms, items, records
from ontocrawl.store.export.json_ld import write_json_ld
from ontocrawl.store.export.kinds import Export
from ontocrawl.store.export.sqlite import write_sqlite
from ontocrawl.store.graph import Graph
from ontocrawl.store.query.formats import Format, write_rows
from ontocrawl.web import urls

_PAGE_COLUMNS = ("page", "status", "relevance", "relevant", "title", "fetched", "reason")


def write_table(
    what: str, format: str, graph: Graph, domain: Domain, out: IO[bytes], only: Container[str] | None = None
) -> None:
    """`only` has the IRIs of the records, the items or else the pages that are wanted."""
    if what in (Export.PAGES, Export.FORMS):
        rows = graph.select("export/pages") if what == Export.PAGES else forms.rows(graph, domain)
        # An export spells a URL as it was fetched.
        wanted = (row for row in rows if only is None or urls.resolve(row["page"]) in only)
        write_rows(wanted, _PAGE_COLUMNS if what == Export.PAGES else forms.COLUMNS, format, out)
        return
    source, identifier = (items, "item") if what == Export.ITEMS else (records, "record")
    shaped = source.shaped_rows(graph, domain, only=only)
    if format == "sqlite":
        write_sqlite(compile_shapes(domain), shaped, identifier, out)
    elif format == Format.JSONLD:
        write_json_ld(shaped, identifier, out)
    else:
        write_rows((row for _, row in shaped), source.columns(domain), format, out)
