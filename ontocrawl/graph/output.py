"""Writing a file so that a failure leaves what was there."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from ontocrawl.errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """The file takes its place only once it is whole. A device or a pipe is written directly."""
    direct = path.exists() and not path.is_file()
    draft = path if direct else path.resolve().with_name(f"{path.name}.unfinished")
    try:
        with draft.open("wb") as out:
            yield out
        if not direct:
            draft.replace(path.resolve())
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        if not direct and draft.exists():
            draft.unlink()
