"""Find the files to ingest, and read each as the responses that a crawl would have got."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path

import turbohtml

from ontocrawl.errors import InputError
from ontocrawl.web import urls
from ontocrawl.web.archive.archive import GZIP_MAGIC
from ontocrawl.web.archive.foreign_warcs import read_warc
from ontocrawl.web.messages import Response, timestamp
from ontocrawl.web.problems import Problem

_PAGE_SUFFIXES = (".html", ".htm", ".xhtml", ".shtml")
_WARC_SUFFIXES = (".warc", ".warc.gz")
_WARC_STARTS = (b"WARC/", GZIP_MAGIC)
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
            responses = read_warc(path, self._max_bytes, self._dropped) if is_warc else [self._read_page(path)]
            yield from map(self._within_limit, responses)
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
        return Response(url, 200, _HTML, body, saved_at, file=own)

    def _within_limit(self, response: Response) -> Response:
        if len(response.body) <= self._max_bytes:
            return response
        detail = f"larger than {self._max_bytes:,} bytes"
        return Response(response.url, fetched_at=response.fetched_at, problem=Problem.TOO_LARGE.value, detail=detail)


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
