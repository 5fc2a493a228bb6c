"""Reads WARC files from any program as the responses that a crawl would have got. `archive` has the store's own."""

import base64
import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from io import BufferedIOBase
from typing import Any

from ontocrawl.web import sitemaps, urls
from ontocrawl.web.archive.archive import read_notes
from ontocrawl.web.http import codings
from ontocrawl.web.http.heads import MAX_HEAD_BYTES, split_head
from ontocrawl.web.messages import NOT_MODIFIED, Response, read_headers, timestamp
from ontocrawl.web.problems import FetchError, Problem

_CAPTURES = ("response", "resource", "revisit")
_BOOKKEEPING = ("warcinfo", "request", "metadata")
_STATUS = re.compile(rb"\S+ +(\d{3})\b")
_WHOLE_BLOCKS = re.compile(rb".*</(?:p|div|li|tr|dd|h[1-6]|title|script|article|section|table)\s*>", re.I | re.S)
_ENDS_WHOLE = re.compile(rb"</html\s*>\s*\Z", re.IGNORECASE)


class NotWarcError(Exception):
    """The file stops being a WARC file."""


class _Unusable(Exception):
    """A record gives no response, for the reason given."""


@dataclass(frozen=True, slots=True)
class Capture:
    """A response in a WARC file. A revisit has no body, and stands for an earlier capture that had the same one."""

    response: Response
    keys: tuple[str, ...]
    """What identifies the body: its digest, its record's ID, and its URL and date. For a revisit, the original's."""
    is_revisit: bool = False

    @classmethod
    def of(cls, response: Response) -> "Capture":
        """A stored response as an original. Its digests are spelled as wget and Webrecorder spell them."""
        sha1 = base64.b32encode(hashlib.sha1(response.body, usedforsecurity=False).digest()).decode()
        digests = f"sha1:{sha1}", f"sha256:{hashlib.sha256(response.body).hexdigest()}"
        return cls(response, (*digests, f"{response.url} {response.fetched_at}"))


class Revisits:
    """Revisit records that wait for their originals, which may be in any file, earlier or later."""

    def __init__(self) -> None:
        self._waiting: dict[int, Response] = {}
        self._by_key: dict[str, list[int]] = {}

    def __len__(self) -> int:
        return len(self._waiting)

    def add(self, revisit: Capture) -> None:
        number = len(self._waiting)
        self._waiting[number] = revisit.response
        for key in revisit.keys:
            self._by_key.setdefault(key, []).append(number)

    def completed_by(self, captures: Iterable[Capture]) -> Iterator[Response]:
        """The revisits whose originals are among `captures`, with their bodies. It reads no more than it needs."""
        originals = (each for each in captures if each.response.status and not each.is_revisit)
        while self._waiting and (original := next(originals, None)):
            for number in [number for key in original.keys for number in self._by_key.pop(key, ())]:
                if revisit := self._waiting.pop(number, None):
                    first = original.response
                    head = revisit if revisit.status else replace(revisit, status=first.status, headers=first.headers)
                    yield replace(head, body=first.body, truncated=first.truncated)


def read_warc(content: BufferedIOBase, max_bytes: int, dropped: Counter[str]) -> Iterator[Capture]:
    from warcio.archiveiterator import WARCIterator
    from warcio.exceptions import ArchiveLoadFailed

    # Left to parse HTTP by itself, warcio trips over a torn record, and passes over that of a saved page.
    records = WARCIterator(_UpToTear(content), no_record_parse=True)
    try:
        for record in records:
            if record.rec_type in _BOOKKEEPING and record.length is not None:
                continue
            try:
                capture = _capture(record, max_bytes)
            except _Unusable as unusable:
                dropped[str(unusable)] += 1
            else:
                records.read_to_end()  # As far as the checksum.
                yield capture
    except ArchiveLoadFailed as error:
        raise NotWarcError(str(error)) from error


class _UpToTear:
    """Unpacked content for warcio, whose own unzipping refuses a file zipped whole and takes damage for the end."""

    def __init__(self, content: BufferedIOBase) -> None:
        self._content = content
        self.tell = content.tell

    def read(self, size: int = -1) -> bytes:
        try:
            return self._content.read1(size)  # Not `read`, which would lose the whole records just before a tear.
        except EOFError:
            return b""


def too_large(response: Response, limit: int) -> Response:
    refusal = FetchError(Problem.TOO_LARGE, f"larger than {limit:,} bytes").response(response.url)
    return replace(refusal, fetched_at=response.fetched_at)


def _capture(record: Any, max_bytes: int) -> Capture:
    if record.length is None:
        raise _Unusable("damaged-record")
    if record.rec_type not in _CAPTURES:
        raise _Unusable("not-a-page")  # Such as the extracted text of a WET file.
    field = record.rec_headers.get
    written = field("WARC-Target-URI", "")
    if not (url := urls.resolve(written)):
        raise _Unusable("not-a-web-url")
    if not (date := _timestamp(field("WARC-Date", ""))):
        raise _Unusable("damaged-record")
    spelling = written if written != url and "@" not in written else ""  # A password is not to be kept.
    response = Response(url, fetched_at=date, spelling=spelling, **read_notes(record))
    if record.rec_type == "revisit":
        return _revisit(record, response)
    keys = field("WARC-Payload-Digest"), field("WARC-Record-ID"), f"{url} {date}"
    limit = max(max_bytes, sitemaps.MAX_BYTES) if response.role else max_bytes
    return Capture(_filled(response, record, limit), tuple(filter(None, keys)))


def _revisit(record: Any, response: Response) -> Capture:
    """Its WARC-Truncated says only that the body was left out."""
    if record.length:
        status, fields = _http_head(record)
        response = replace(response, status=status, headers=read_headers(fields))
    field = record.rec_headers.get
    url = urls.resolve(field("WARC-Refers-To-Target-URI", "").strip("<>")) or response.url
    keys = (
        field("WARC-Payload-Digest"),
        field("WARC-Refers-To"),
        f"{url} {_timestamp(field('WARC-Refers-To-Date', ''))}",
    )
    return Capture(response, tuple(filter(None, keys)), is_revisit=response.status != NOT_MODIFIED)


def _filled(response: Response, record: Any, limit: int) -> Response:
    """The response with the record's status, headers and body."""
    from warcio.bufferedreaders import ChunkedDataReader

    as_resource = 200, [(b"Content-Type", (record.content_type or "").encode())]
    status, fields = _http_head(record) if record.rec_type == "response" else as_resource
    wire = {name.lower(): value.decode("latin-1").lower() for name, value in fields}
    is_chunked = "chunked" in wire.get(b"transfer-encoding", "")
    sent = (ChunkedDataReader(record.raw_stream) if is_chunked else record.raw_stream).read(limit + 1)
    if len(sent) > limit or len(body := _decoded(sent, wire.get(b"content-encoding", ""), limit)) > limit:
        return too_large(response, limit)
    record.raw_stream.read(limit)
    if record.raw_stream.limit:
        raise _Unusable("damaged-record")
    response = replace(response, status=status, headers=read_headers(fields), body=body)
    stated = wire.get(b"content-length", "")
    is_short = status == 200 and not is_chunked and stated.isdecimal() and len(sent) < float(stated)
    is_marked = record.rec_headers.get("WARC-Truncated") or record.rec_headers.get("WARC-Segment-Number")
    return _truncated(response) if is_marked or (is_short and not _ENDS_WHOLE.search(body[-100:])) else response


def _http_head(record: Any) -> tuple[int, list[tuple[bytes, bytes]]]:
    head = bytearray()
    while len(head) < MAX_HEAD_BYTES and (line := record.raw_stream.readline(MAX_HEAD_BYTES)).strip():
        head += line
    first, fields = split_head(bytes(head))
    if not (status := _STATUS.match(first)):
        raise _Unusable("damaged-record")
    return int(status[1]), fields


def _decoded(sent: bytes, content_encoding: str, limit: int) -> bytes:
    """Some recorders undo the encoding and keep its header, so what cannot be decoded is kept if it is text."""
    try:
        body = codings.decode(sent, content_encoding, limit)
    except codings.CodingError:
        body = b""
    if not body and re.search(rb"[\x00-\x08]", sent[:1024]):
        raise _Unusable("unknown-encoding")
    return body or sent


def _truncated(response: Response) -> Response:
    """Cut back to the last whole block or line, or the "£1" of "£12.99" would be read as a price."""
    body = response.body
    if "html" in response.media_type:
        body = whole[0] if (whole := _WHOLE_BLOCKS.match(body)) else b""
    elif response.media_type.startswith("text/"):
        body = body[: body.rfind(b"\n") + 1]
    return replace(response, body=body, truncated=True)


def _timestamp(date: str) -> str:
    try:
        return timestamp(datetime.fromisoformat(date))
    except (ValueError, OverflowError):
        return ""
