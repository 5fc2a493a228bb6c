"""Writing a file so that a failure leaves what was there."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from fnmatch import fnmatch
from pathlib import Path
from typing import IO

from ontocrawl.errors import InputError
from ontocrawl.store.files.folder import StoreFolder

_PARTS_OF_A_STORE = (
    *("ontocrawl.*", "journal.nt", "*.sqlite", "sites.json", "examples.ttl"),
    *("archive", "graph-[0-9]*", "learning", "ontology", "snapshots"),
)


def spare(path: Path, layout: StoreFolder, ontology: str | None) -> None:
    """Refuse to write a result over a part of the store, or over the ontology that it was made with."""
    target, folder = path.resolve(), layout.folder.resolve()
    if str(target) == ontology:
        raise InputError(f"{path} is this store's ontology, which is never overwritten. Name another file.")
    top = target.relative_to(folder).parts[:1] if target.is_relative_to(folder) else ()
    if layout.exists() and any(fnmatch(name, part) for name in top for part in _PARTS_OF_A_STORE):
        raise InputError(f"{path} would be among the store's own files. Name another file.")


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """The file takes its place only once it is whole. A device or a pipe is written directly."""
    direct = path.exists() and not path.is_file()
    draft = path if direct else path.resolve().with_name(f"{path.name}.unfinished")
    try:
        with draft.open("wb") as out:
            if path.is_file():
                shutil.copymode(path, draft)
            yield out
        if not direct:
            draft.replace(path.resolve())
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        if not direct and draft.exists():
            draft.unlink()
