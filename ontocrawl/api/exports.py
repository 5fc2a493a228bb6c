"""Writes one export of a store, narrowed to a selection, to a stream, a file or a folder."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import IO

from ontocrawl.fulltext.documents import Searchable, identify
from ontocrawl.fulltext.export import MARKDOWN, text_writer, write_markdown
from ontocrawl.fulltext.selection import Selection
from ontocrawl.store.export.dispatch import Export, find_writer
from ontocrawl.store.files.output import replacing, spare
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
    kind = _KINDS.get(what, Searchable.PAGE)
    keep = selection.filter(reader, kind, notify) if selection else None
    suffix = path.suffix if path else ""
    if what != Export.TEXT:
        writer = find_writer(what, format, suffix, keep and (lambda row: keep(*identify(row, kind))))
        write = partial(writer, reader.graph, reader.domain)
    elif path and (format.lower() in MARKDOWN if format else path.is_dir()):
        write_markdown(reader, keep, path)
        return
    else:
        write = partial(text_writer(reader, keep, format, suffix))
    with replacing(to) if isinstance(to, Path) else nullcontext(to) as out:
        write(out)
