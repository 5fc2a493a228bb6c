"""WARC files from any program, read as the responses that a crawl would have got. `archive` has the store's own."""

import gzip
import zlib
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from io import BufferedReader
from pathlib import Path
from typing import Any

from ontocrawl.errors import InputError
from ontocrawl.web import urls
from ontocrawl.web.archive.archive import GZIP_MAGIC, read_role
from ontocrawl.web.messages import Response, timestamp

_OF_BROWSERS = ("br", "zstd")
"""Content encodings that warcio may leave as they are, without a word."""


class _Unusable(Exception):
    """A record gives no response, for the reason given."""


class _Unzipped(gzip.GzipFile):
    """warcio's own unzipping refuses a file that was zipped whole, and takes damage for the end of the file."""

    def read(self, size: int | None = -1) -> bytes:
        try:
            return self.read1(size or -1)  # Not `read`, which would lose the whole records just before a tear.
        except EOFError:
            return b""


def read_warc(path: Path, max_bytes: int, dropped: Counter[str]) -> Iterator[Response]:
    """Of a body over `max_bytes`, one byte more than that is read."""
    from warcio.archiveiterator import WARCIterator
    from warcio.exceptions import ArchiveLoadFailed

    with path.open("rb") as file:
        # Left to parse HTTP by itself, warcio trips over a torn record, and passes over that of a saved page.
        records = WARCIterator(_plain(file), no_record_parse=True)
        try:
            for record in records:
                if record.rec_type in ("response", "resource") or record.length is None:
                    try:
                        response = _response(record, max_bytes)
                    except _Unusable as unusable:
                        dropped[str(unusable)] += 1
                    else:
                        records.read_to_end()  # As far as the checksum.
                        yield response
        except (ArchiveLoadFailed, gzip.BadGzipFile, zlib.error) as error:
            raise InputError(f"{path} is not a whole WARC file: {' '.join(str(error).split())[:200]}.") from error


def _plain(file: BufferedReader) -> BufferedReader | _Unzipped:
    return _Unzipped(fileobj=file) if file.peek().startswith(GZIP_MAGIC) else file


def _response(record: Any, max_bytes: int) -> Response:
    if record.length is None:
        raise _Unusable("damaged-record")
    written = record.rec_headers.get("WARC-Target-URI", "")
    if not (url := urls.resolve(written)):
        raise _Unusable("not-a-web-url")
    try:
        http = record.http_headers = _http_head(record) if record.rec_type == "response" else None
        status = int(http.get_statuscode()) if http else 200
        fetched_at = timestamp(datetime.fromisoformat(record.rec_headers.get("WARC-Date", "")))
    except (ValueError, EOFError) as error:
        raise _Unusable("damaged-record") from error
    headers = tuple(http.headers) if http else (("Content-Type", record.content_type or ""),)
    spelling = written if written != url and "@" not in written else ""  # A password is not to be kept.
    body = _body(record, max_bytes)
    response = Response(url, status, headers, body, fetched_at, spelling=spelling, role=read_role(record))
    if _is_still_encoded(response):
        raise _Unusable("unknown-encoding")
    return response


def _http_head(record: Any) -> Any:
    from warcio.statusandheaders import StatusAndHeadersParser

    head = StatusAndHeadersParser([], verify=False).parse(record.raw_stream)
    if coding := head.get_header("transfer-encoding"):
        head.replace_header("Transfer-Encoding", coding.lower())  # warcio knows "chunked" in lower case only.
    return head


def _body(record: Any, max_bytes: int) -> bytes:
    body: bytes = record.content_stream().read(max_bytes + 1)
    if len(body) <= max_bytes:
        record.raw_stream.read()
        if record.raw_stream.limit:
            raise _Unusable("damaged-record")
    return body


def _is_still_encoded(response: Response) -> bool:
    """The header alone cannot say, since some recorders undo the encoding and keep it."""
    declared = response.status == 200 and response.header("content-encoding").lower() in _OF_BROWSERS
    return declared and not response.body.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<")
