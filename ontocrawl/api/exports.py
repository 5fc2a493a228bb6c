"""Writes one export of a store, or a selection from it, to a stream, a file or a folder."""

from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import IO

from ontocrawl.errors import InputError
from ontocrawl.fulltext import export as text
from ontocrawl.fulltext.documents import Searchable
from ontocrawl.fulltext.selection import Selection
from ontocrawl.store.export.graph import write_graph, write_owl
from ontocrawl.store.export.kinds import Export, choose_format
from ontocrawl.store.export.tables import write_table
from ontocrawl.store.files.output import replacing, spare
from ontocrawl.store.query.formats import RDF_FORMATS, write_rows
from ontocrawl.store.reader import StoreReader

_KINDS: dict[str, Searchable] = {Export.ITEMS: Searchable.ITEM, Export.RECORDS: Searchable.RECORD}


def write_export(
    reader: StoreReader,
    what: str,
    to: Path | IO[bytes],
    format: str | None,
    selection: Selection,
    notify: Callable[[str], None],
) -> None:
    path = to if isinstance(to, Path) else None
    if path:
        spare(path, reader.layout, reader.domain.source)
    if selection and what in (Export.GRAPH, Export.OWL):
        raise InputError(f"The {what} export is not made of rows, so it cannot be narrowed. Use a CONSTRUCT query.")
    is_folder = bool(path and (format or path.is_dir()))
    format = choose_format(what, format, "" if not path else "md" if path.is_dir() else path.suffix)
    only = selection.things(reader, _KINDS.get(what, Searchable.PAGE), notify)
    if format == "markdown":
        if not (path and is_folder):
            raise InputError(
                "Markdown is written as a folder, with a file for each page: --format markdown --output DIR."
            )
        text.write_markdown(reader, only, path)
        return
    with replacing(to) if isinstance(to, Path) else nullcontext(to) as out:
        match what:
            case Export.GRAPH:
                write_graph(reader.graph, RDF_FORMATS[format], out)
            case Export.OWL:
                write_owl(reader.graph, reader.domain, RDF_FORMATS[format], out)
            case Export.TEXT:
                write_rows(text.text_rows(reader, only), text.COLUMNS, format, out)
            case _:
                write_table(what, format, reader.graph, reader.domain, out, only)
