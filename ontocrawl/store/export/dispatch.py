"""Which module writes which export, and in which formats.

A module has `rows(graph, domain)` and `columns(domain)`. For formats that are not made of rows it has `WRITERS`,
a function for each by name.
"""

from collections.abc import Callable, Iterator
from enum import StrEnum
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import IO

from ontocrawl.errors import InputError
from ontocrawl.ontology.domain import Domain
from ontocrawl.store.graph import Graph, Row
from ontocrawl.store.query.formats import ROW_FORMATS, SUFFIXES, write_rows

Writer = Callable[[Graph, Domain, IO[bytes]], None]


class Export(StrEnum):
    PAGES = "pages"
    FORMS = "forms"
    RECORDS = "records"
    GRAPH = "graph"
    OWL = "owl"


def find_writer(what: str, format: str | None, suffix: str = "") -> Writer:
    """Without a format, the one that a file's suffix names, or else the export's first."""
    module = _module(what)
    writers: dict[str, Writer] = {name: partial(_rows, module, name) for name in ROW_FORMATS if hasattr(module, "rows")}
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


def _rows(module: ModuleType, format: str, graph: Graph, domain: Domain, out: IO[bytes]) -> None:
    write_rows(module.rows(graph, domain), module.columns(domain), format, out)
