"""WARC files and saved pages, read as the responses that a crawl would have got."""

import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import turbohtml

from ontocrawl.errors import InputError
from ontocrawl.web import urls
from ontocrawl.web.archive import read_role
from ontocrawl.web.messages import Response, timestamp

_PAGE_SUFFIXES = (".html", ".htm", ".xhtml", ".shtml")
_WARC_SUFFIXES = (".warc", ".warc.gz")
_WARC_STARTS = (b"WARC/", b"\x1f\x8b")
_HTML = (("Content-Type", "text/html"),)


def find_files(paths: Iterable[Path]) -> list[Path]:
    """The files named, and the pages and WARC files under the folders named."""
    found: list[Path] = []
    for path in paths:
        if path.is_dir():
            suffixes = _PAGE_SUFFIXES + _WARC_SUFFIXES
            inside = sorted(file for file in path.rglob("*") if file.name.lower().endswith(suffixes) and file.is_file())
            if not inside:
                raise InputError(f"{path} holds no saved pages (.html) and no WARC files (.warc, .warc.gz).")
            found += inside
        elif path.is_file():
            found.append(path)
        else:
            raise InputError(f"{path}: no such file or folder. To fetch a URL, use `ontocrawl run`.")
    return list(dict.fromkeys(file.resolve() for file in found))


class FileReader:
    def __init__(self, max_bytes: int, dropped: Counter[str], file_of: Callable[[str], str | None]) -> None:
        """`file_of` gives the saved page, if any, that a URL was given to before."""
        self._max_bytes = max_bytes
        self._dropped = dropped
        self._file_of = file_of
        self._claims: dict[str, str] = {}

    def read(self, path: Path) -> Iterator[Response]:
        try:
            with path.open("rb") as file:
                is_warc = file.read(5).startswith(_WARC_STARTS) or path.name.lower().endswith(_WARC_SUFFIXES)
            yield from self._read_warc(path) if is_warc else [self._read_page(path)]
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror or error}.") from error

    def _read_page(self, path: Path) -> Response:
        with path.open("rb") as file:
            body = file.read(self._max_bytes + 1)
        own = urls.resolve(path.as_uri()) or path.as_uri()
        url = _declared_url(body) or own
        if self._claims.setdefault(url, self._file_of(url) or own) != own:
            url = own  # Many pages of a site share one <base>, and each must be kept.
        saved_at = timestamp(datetime.fromtimestamp(path.stat().st_mtime, UTC))
        return self._within_limit(Response(url, 200, _HTML, body, saved_at, file=own))

    def _read_warc(self, path: Path) -> Iterator[Response]:
        from warcio.archiveiterator import WARCIterator
        from warcio.exceptions import ArchiveLoadFailed

        with path.open("rb") as file:
            try:
                for record in WARCIterator(file):
                    if record.rec_type in ("response", "resource") and (response := self._read_record(record)):
                        yield response
            except (ArchiveLoadFailed, EOFError, zlib.error) as error:
                problem = " ".join(str(error).split())[:200] or "it ends too early"
                raise InputError(f"{path} is not a whole WARC file: {problem}") from error

    def _read_record(self, record: Any) -> Response | None:
        written, http = record.rec_headers.get("WARC-Target-URI", ""), record.http_headers
        url = urls.resolve(written)
        if not url:
            self._dropped["not-a-web-url"] += 1
            return None
        try:
            status = int(http.get_statuscode()) if http else 200
            fetched_at = timestamp(datetime.fromisoformat(record.rec_headers.get("WARC-Date", "")))
        except ValueError:
            self._dropped["damaged-record"] += 1
            return None
        body = record.content_stream().read(self._max_bytes + 1)
        if len(body) <= self._max_bytes:
            record.raw_stream.read()
            if record.raw_stream.limit:
                self._dropped["damaged-record"] += 1
                return None
        headers = tuple(http.headers) if http else (("Content-Type", record.content_type or ""),)
        spelling = written if written != url and "@" not in written else ""  # A password is not to be kept.
        return self._within_limit(
            Response(url, status, headers, body, fetched_at, spelling=spelling, role=read_role(record))
        )

    def _within_limit(self, response: Response) -> Response:
        if len(response.body) <= self._max_bytes:
            return response
        detail = f"larger than {self._max_bytes:,} bytes"
        return Response(response.url, fetched_at=response.fetched_at, problem="too-large", detail=detail)


def _declared_url(body: bytes) -> str | None:
    document = turbohtml.parse(body, positions=False)
    base, canonical = (
        (element.attr("href") or "") if (element := document.select_one(selector)) else ""
        for selector in ("base[href]", "link[rel~=canonical i][href]")
    )
    base = urls.resolve(base) or ""
    canonical = (canonical and urls.resolve(canonical, base or "about:blank")) or ""
    names_only_a_folder = base.endswith("/")
    return next(filter(urls.is_web, (canonical, base) if names_only_a_folder else (base, canonical)), None)
