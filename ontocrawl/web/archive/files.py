"""Finds the files to ingest, tells their formats by their content, and reads each as responses."""

import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from enum import Enum, auto
from io import BufferedIOBase
from pathlib import Path
from typing import cast

from ontocrawl.errors import InputError
from ontocrawl.web import urls
from ontocrawl.web.archive import saved_pages
from ontocrawl.web.archive.compression import DAMAGE, unpacked
from ontocrawl.web.archive.foreign_warcs import Capture, NotWarcError, Revisits, read_warc, too_large
from ontocrawl.web.messages import Response, timestamp

_READABLE = "a saved page (HTML, MHTML or a feed) or a web archive (WARC or WACZ)"
_OPENING = 8192
_MHTML_GROWTH = 4  # Quoted-printable takes up to three bytes for one, and breaks its lines.
_ZIP_DAMAGE = (zipfile.BadZipFile, NotImplementedError, RuntimeError)  # The last two: unknown methods, passwords.


class _Format(Enum):
    WARC = auto()
    WACZ = auto()
    MHTML = auto()
    HTML = auto()
    FEED = auto()


def find_files(paths: Iterable[Path], dropped: Counter[str]) -> list[Path]:
    """The files named, and the pages and web archives under the folders named. Other files in those are counted."""
    found: list[Path] = []
    for path in paths:
        if path.is_dir():
            files = sorted(file for file in path.rglob("*") if file.is_file())
            # `wget --backup-converted` keeps each page a second time.
            if not (readable := [file for file in files if file.suffix != ".orig" and _is_readable(file)]):
                raise InputError(f"{path} holds no file that is {_READABLE}.")
            dropped.update(["not-a-page"] * (len(files) - len(readable)))
            found += readable
        elif not path.is_file():
            raise InputError(f"{path}: no such file or folder. To fetch a URL, use `ontocrawl run`.")
        elif _is_readable(path):
            found.append(path)
        else:
            raise _unreadable(path)
    return list(dict.fromkeys(file.resolve() for file in found))


class FileReader:
    """Reads the files of one `ingest`, and counts in `dropped` what it passes over."""

    def __init__(self, max_bytes: int, dropped: Counter[str], file_of: Callable[[str], str | None]) -> None:
        """`file_of` gives the saved page, if any, that a URL was given to before."""
        self._max_bytes = max_bytes
        self._dropped = dropped
        self._file_of = file_of
        self._claims: dict[str, str] = {}
        self._revisits = Revisits()
        self._web_archives: list[Path] = []

    def read(self, path: Path) -> Iterator[Response]:
        """A file's responses, less its revisit records, which wait for `revisits`."""
        for capture in self._captures(path, self._dropped):
            if capture.is_revisit:
                self._revisits.add(capture)
            else:
                yield capture.response

    def revisits(self, stored: Iterable[Response]) -> Iterator[Response]:
        """The revisit records of all the files, with the bodies of their originals there or among `stored`."""
        for path in list(self._web_archives):
            with suppress(InputError):  # It was reported when the file was first read.
                yield from self._revisits.completed_by(self._captures(path, Counter()))
        yield from self._revisits.completed_by(map(Capture.of, stored))
        self._dropped.update(["revisit-without-original"] * len(self._revisits))

    def _captures(self, path: Path, dropped: Counter[str]) -> Iterator[Capture]:
        kind = None
        try:
            with path.open("rb") as file:
                if not (kind := _format(file, path.name)):
                    raise _unreadable(path)
                if kind not in (_Format.WARC, _Format.WACZ):
                    yield Capture(self._page(path, unpacked(file), kind), ())
                    return
                self._web_archives.append(path)
                for warc in _members(file) if kind is _Format.WACZ else [file]:
                    yield from read_warc(unpacked(warc), self._max_bytes, dropped)
        except (NotWarcError, EOFError, *DAMAGE, *_ZIP_DAMAGE) as error:
            whole = f"a whole {kind.name} file" if kind else "whole"
            raise InputError(f"{path} is not {whole}: {' '.join(str(error).split())[:200].rstrip('.')}.") from error
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror or error}.") from error

    def _page(self, path: Path, content: BufferedIOBase, kind: _Format) -> Response:
        own = urls.resolve(path.as_uri()) or path.as_uri()
        body = content.read((_MHTML_GROWTH if kind is _Format.MHTML else 1) * self._max_bytes + 1)
        saved_at = timestamp(datetime.fromtimestamp(path.stat().st_mtime, UTC))
        media_type = "application/xml" if kind is _Format.FEED else "text/html"
        file = Response(own, 200, (("Content-Type", media_type),), body, saved_at, file=own)
        if not (page := saved_pages.from_mhtml(file) if kind is _Format.MHTML else file):
            raise InputError(f"{path} is an MHTML file with no HTML page in it.")
        if page.url == own:
            url = saved_pages.declared_url(page.body) or own
            # Many pages of a site share one <base>, and each must be kept.
            if self._claims.setdefault(url, self._file_of(url) or own) == own:
                page = replace(page, url=url)
        return page if len(page.body) <= self._max_bytes else too_large(page, self._max_bytes)


def _unreadable(path: Path) -> InputError:
    return InputError(f"{path} is not {_READABLE}. For a list of URLs, use `ontocrawl run --seeds`.")


def _is_readable(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return bool(_format(file, path.name))
    except OSError:
        return True  # Reading it will name the cause.


def _format(file: BufferedIOBase, name: str) -> _Format | None:
    """A file that is named as a web archive counts as one, so that damage to it is reported and not passed over."""
    name, opening = name.lower().removesuffix(".gz").removesuffix(".zst"), b""
    with suppress(EOFError, *DAMAGE):
        content = unpacked(file)
        while len(opening) < _OPENING and (more := content.read1(_OPENING)):
            opening += more
    if opening.startswith(b"PK\x03\x04") or name.endswith(".wacz"):
        return _Format.WACZ if name.endswith(".wacz") or _holds_warcs(file) else None
    if opening.startswith(b"WARC/") or name.endswith(".warc"):
        return _Format.WARC
    if saved_pages.is_mhtml(opening):
        return _Format.MHTML
    if saved_pages.is_feed(opening):
        return _Format.FEED
    return _Format.HTML if saved_pages.is_html(name, opening) else None


def _holds_warcs(file: BufferedIOBase) -> bool:
    with suppress(*_ZIP_DAMAGE):
        return any(_members(file))
    return False


def _members(file: BufferedIOBase, *, is_nested: bool = False) -> Iterator[BufferedIOBase]:
    """The WARC files in a WACZ file, which is a ZIP file. Browsertrix packs a collection as a WACZ of WACZ files."""
    with zipfile.ZipFile(file) as package:
        names = [name for name in package.namelist() if not name.startswith("__MACOSX/")]
        warcs = [name for name in names if name.lower().endswith((".warc", ".warc.gz", ".warc.zst"))]
        packages = [name for name in names if name.lower().endswith(".wacz") and not is_nested]
        if not warcs and not packages:
            raise zipfile.BadZipFile("it holds no WARC file")
        for name in [*warcs, *packages]:
            with cast(BufferedIOBase, package.open(name)) as member:
                yield from _members(member, is_nested=True) if name in packages else [member]
