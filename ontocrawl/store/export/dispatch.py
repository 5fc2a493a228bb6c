"""Which module writes which export, and in which formats.

A module has `rows(graph, domain)` and `columns(domain)`. For formats that are not made of rows it has `WRITERS`,
a function for each by name. One that has `shaped_rows` can also be written as JSON-LD and SQLite.
"""

from collections.abc import Callable, Iterator
from enum import StrEnum
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import IO

from ontocrawl.errors import InputError
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.shape import compile_shapes
from ontocrawl.store.graph import Graph, Row
from ontocrawl.store.query.formats import ROW_FORMATS, SUFFIXES, write_rows

Writer = Callable[[Graph, Domain, IO[bytes]], None]
Keep = Callable[[Row], bool]


class Export(StrEnum):
    """What `ontocrawl export` can write."""

    PAGES = "pages"
    FORMS = "forms"
    RECORDS = "records"
    ITEMS = "items"
    TEXT = "text"
    """It is read from the archive, so `ontocrawl.fulltext` writes it."""
    GRAPH = "graph"
    OWL = "owl"


def find_writer(what: str, format: str | None, suffix: str = "", keep: Keep | None = None) -> Writer:
    """Without a format, the one that a file's suffix names, or else the export's first. `keep` chooses rows."""
    module = _module(what)
    if keep and not hasattr(module, "rows"):
        raise InputError(f"The {what} export is not made of rows, so it cannot be narrowed. Use a CONSTRUCT query.")
    writers: dict[str, Writer] = {
        name: partial(_rows, module, name, keep) for name in ROW_FORMATS if hasattr(module, "rows")
    }
    if hasattr(module, "shaped_rows"):
        writers |= {name: partial(_shaped_rows, module, name, keep) for name in ("jsonld", "sqlite")}
    writers |= getattr(module, "WRITERS", {})
    name = (format or suffix).lower().removeprefix(".")
    if writer := writers.get(name) or writers.get(SUFFIXES.get(name, "")):
        return writer
    if format:
        raise InputError(f"The {what} export has no format {format}. Choose from: {', '.join(writers)}.")
    return next(iter(writers.values()))


def export_rows(what: Export, graph: Graph, domain: Domain) -> Iterator[Row]:
    yield from _module(what).rows(graph, domain)


def _module(what: str) -> ModuleType:
    if what not in set(Export):
        raise InputError(f"There is no export named {what}. Choose from: {', '.join(Export)}.")
    return import_module(f"ontocrawl.store.export.{what}")


def _rows(module: ModuleType, format: str, keep: Keep | None, graph: Graph, domain: Domain, out: IO[bytes]) -> None:
    write_rows(filter(keep, module.rows(graph, domain)), module.columns(domain), format, out)


def _shaped_rows(
    module: ModuleType, format: str, keep: Keep | None, graph: Graph, domain: Domain, out: IO[bytes]
) -> None:
    from ontocrawl.store.export.json_ld import write_json_ld
    from ontocrawl.store.export.sqlite import write_sqlite

    rows = ((shape, row) for shape, row in module.shaped_rows(graph, domain) if not keep or keep(row))
    if format == "sqlite":
        write_sqlite(compile_shapes(domain), rows, module.IDENTIFIER, out)
    else:
        write_json_ld(rows, module.IDENTIFIER, out)
