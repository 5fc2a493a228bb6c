"""Where `query` and `export` write: to standard output, or to the file of --output."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Annotated

import typer

from ontocrawl.cli.options import at_home
from ontocrawl.cli.wording import tell
from ontocrawl.errors import QueryError
from ontocrawl.store.files.output import replacing
from ontocrawl.store.query.formats import format_of

_TEXT_SUFFIXES = ("", "txt", "ndjson", "rq", "sparql")


def _file(path: Path | None) -> Path | None:
    return None if path == Path("-") else at_home(path)


OutputOption = Annotated[
    Path | None,
    typer.Option(
        "--output", "-o", metavar="FILE", help="Write to this file. Its suffix sets the default format.", callback=_file
    ),
]


def note_suffix(path: Path) -> None:
    """Tell the user that a file's suffix names no format, unless it is one of plain text."""
    if format_of(path) not in _TEXT_SUFFIXES:
        tell(f"{path.suffix} is no format that ontocrawl writes, so {path} is in the default one. See --format.")


@contextmanager
def open_output(path: Path | None) -> Iterator[IO[bytes]]:
    # Python would handle Ctrl-C only once Oxigraph returns, which a runaway query never does.
    handler = signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        if path:
            with replacing(path) as out:
                yield out
        else:
            yield sys.stdout.buffer
            sys.stdout.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise QueryError(f"The answer was cut short: {error.strerror or error}.") from error
    finally:
        signal.signal(signal.SIGINT, handler)
