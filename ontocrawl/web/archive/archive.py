"""The store's WARC files. Each response is appended here before anything reads it."""

import mmap
import os
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from http.client import responses as phrases
from io import FileIO
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from isal import isal_zlib

from ontocrawl.web.http.heads import split_head
from ontocrawl.web.messages import Headers, Response, Role
from ontocrawl.web.secrets import without_passwords

GZIP_MAGIC = b"\x1f\x8b\x08"
_GZIP = 31
_FILE_BYTES = 2**30
_READ_BYTES = 2**15
# The first three describe the body as it travelled, not as it is kept. Cookies are secrets.
_UNKEPT = frozenset({"content-encoding", "transfer-encoding", "content-length", "set-cookie"})
_NOTES = {
    name: f"Ontocrawl-{name.title()}" for name in ("problem", "detail", "run", "entry", "role", "file", "spelling")
}
_RENDERED = "Ontocrawl-Rendered"
_TRUNCATED = "WARC-Truncated"


class Position(NamedTuple):
    """A place in the archive."""

    file: int = 0
    offset: int = 0


@dataclass(frozen=True, slots=True)
class Archived:
    """A response, and where its record ends."""

    response: Response
    end: Position


class Archive:
    """Appends responses to a folder of WARC files, and reads them back.

    Each process writes a new file, so a tail that a crash tore is never built upon.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._file: FileIO | None = None
        self._end = Position()
        self.damaged = 0
        """Stretches that reading had to pass over."""

    def append(self, response: Response) -> Position:
        """Keep a response, and return the position after it."""
        if not self._file or self._end.offset > _FILE_BYTES:
            self.close()
            self._end = Position(max(self._numbers(), default=0) + 1)
            self._file = FileIO(self._path(self._end.file), "x")
        unwritten = memoryview(isal_zlib.compress(_to_record(without_passwords(response)), 1, _GZIP))
        while unwritten:
            unwritten = unwritten[self._file.write(unwritten) :]
        self._end = Position(self._end.file, self._file.tell())
        return self._end

    def sync(self) -> None:
        if self._file:
            os.fsync(self._file.fileno())

    def close(self) -> None:
        if self._file:
            self.sync()
            self._file.close()
            self._file = None

    def read(self, start: Position | None = None) -> Iterator[Archived]:
        """The responses after `start`, in the order in which they were kept."""
        start = start or Position()
        for number in self._numbers():
            offset = start.offset if number == start.file else 0
            if number >= start.file and self._path(number).stat().st_size > offset:
                for record, end in self._members(self._path(number), offset):
                    yield Archived(_from_record(record), Position(number, end))

    def __iter__(self) -> Iterator[Response]:
        return (archived.response for archived in self.read())

    def _members(self, path: Path, offset: int) -> Iterator[tuple[bytes, int]]:
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            while 0 <= offset < len(data):
                try:
                    record, offset = _inflate(data, offset)
                except (isal_zlib.error, EOFError):  # type: ignore[misc]  # isal's stubs call the class an instance.
                    self.damaged += 1
                    offset = data.find(GZIP_MAGIC, offset + 1)
                else:
                    yield record, offset

    def _numbers(self) -> list[int]:
        return sorted(int(path.name[:6]) for path in self._folder.glob("[0-9]" * 6 + ".warc.gz"))

    def _path(self, number: int) -> Path:
        return self._folder / f"{number:06}.warc.gz"


def read_notes(record: Any) -> dict[str, Any]:
    """What a record of warcio's says of how we fetched it, for ingesting another store's archive."""
    role = record.rec_headers.get(_NOTES["role"], "")
    return {"role": role if role in set(Role) else "", "rendered": bool(record.rec_headers.get(_RENDERED))}


def _inflate(data: mmap.mmap, offset: int) -> tuple[bytes, int]:
    inflater, parts = isal_zlib.decompressobj(_GZIP), []
    while not inflater.eof:
        chunk = data[offset : offset + _READ_BYTES]
        if not chunk:
            raise EOFError
        parts.append(inflater.decompress(chunk))
        offset += len(chunk)
    return b"".join(parts), offset - len(inflater.unused_data)


def _to_record(response: Response) -> bytes:
    """Formatted here because warcio's writer spools and hashes each body, which costs more than parsing it."""
    fields = {
        "WARC-Type": "response" if response.status else "metadata",
        "WARC-Record-ID": f"<{uuid.uuid4().urn}>",
        "WARC-Date": response.fetched_at,
        "WARC-Target-URI": response.url,
    }
    fields |= {key: quote(note, ":/ ") for name, key in _NOTES.items() if (note := getattr(response, name))}
    if response.rendered:
        fields[_RENDERED] = "true"
    if response.truncated:
        fields[_TRUNCATED] = "unspecified"
    head = body = b""
    if response.status:
        kept = [(key, value) for key, value in response.headers if key.lower() not in _UNKEPT]
        first = f"HTTP/1.1 {response.status} {phrases.get(response.status, 'Unknown')}"
        head, body = _head(first, [*kept, ("Content-Length", str(len(response.body)))]), response.body
        fields["Content-Type"] = "application/http; msgtype=response"
    fields["Content-Length"] = str(len(head) + len(body))
    return b"".join((_head("WARC/1.1", [*fields.items()]), head, body, b"\r\n\r\n"))


def _head(first: str, fields: list[tuple[str, str]]) -> bytes:
    lines = [first, *(f"{key}: {' '.join(value.splitlines())}" for key, value in fields), "", ""]
    return "\r\n".join(lines).encode(errors="replace")


def _from_record(data: bytes) -> Response:
    """The inverse of `_to_record`. Other programs' files are read with warcio, in `foreign_warcs`."""
    _, head, block = _split(data.removesuffix(b"\r\n\r\n"))
    fields = dict(head)
    notes: dict[str, Any] = {name: unquote(fields.get(key, "")) for name, key in _NOTES.items()}
    if block:
        first, headers, body = _split(block)
        notes |= {"status": int(first.split()[1]), "headers": headers, "body": body}
    notes |= {"rendered": _RENDERED in fields, "truncated": _TRUNCATED in fields}
    return Response(fields["WARC-Target-URI"], fetched_at=fields["WARC-Date"], **notes)


def _split(data: bytes) -> tuple[bytes, Headers, bytes]:
    """The first line, the headers, and what follows them."""
    head, _, rest = data.partition(b"\r\n\r\n")
    first, fields = split_head(head)
    return first, tuple((name.decode(), value.decode()) for name, value in fields), rest
