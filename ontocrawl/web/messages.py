"""What is asked of the web, and what comes back."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum
from typing import Protocol
from urllib.parse import quote

import webencodings

Headers = tuple[tuple[str, str], ...]
NOT_MODIFIED = 304
REDIRECTS = frozenset({301, 302, 303, 307, 308})
_CHARSET = re.compile(r"""charset\s*=\s*["']?([^\s"';,]+)""", re.IGNORECASE)
_REFRESH = re.compile(r"""\s*[\d.]+(?:\s*[;,]\s*|\s+)(?:url\s*=\s*)?(?:"([^"]*)|'([^']*)|(.*))""", re.IGNORECASE)
_OF_THE_WIRE = frozenset({b"content-encoding", b"content-length", b"transfer-encoding"})
_WITH_URLS = frozenset({b"location", b"refresh"})
_ASCII = bytes(range(128))


class Role(StrEnum):
    """What a URL is fetched as, if not as a page."""

    SITEMAP = "sitemap"
    OPEN_SEARCH = "opensearch"


def timestamp(moment: datetime) -> str:
    """A time as WARC and xsd:dateTime both write it."""
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def now() -> str:
    return timestamp(datetime.now(UTC))


def read_headers(fields: Iterable[tuple[bytes, bytes]]) -> Headers:
    """Headers as text, less those that describe an encoding which has been undone.

    A URL's bytes are escaped as they are, so that the server is asked for what it wrote, be that UTF-8 or Latin-1.
    """
    return tuple(
        (name.decode("latin-1"), quote(value, _ASCII) if known in _WITH_URLS else value.decode("utf-8", "replace"))
        for name, value in fields
        if (known := name.lower()) not in _OF_THE_WIRE
    )


@dataclass(frozen=True, slots=True)
class Request:
    """One HTTP request."""

    url: str
    method: str = "GET"
    headers: Headers = ()
    body: bytes | None = None
    initiator: str = ""
    """The URL of the page whose script asks, if any."""


@dataclass(frozen=True, slots=True)
class Response:
    """The outcome of one request. A redirect is a response of its own."""

    url: str
    status: int = 0
    """0 if there was no usable answer; `problem` then says why."""
    headers: Headers = ()
    body: bytes = b""
    """With its transfer and content encodings undone."""
    fetched_at: str = field(default_factory=now)
    problem: str = ""
    """A named reason, such as `robots` or `timeout`."""
    detail: str = ""
    """The problem in words, for people."""
    run: str = ""
    """The IRI of the run that asked."""
    entry: str = ""
    """The IRI of the deep-web entry whose submission led here, if any."""
    file: str = ""
    """The file URL of the saved page that it was read from, if any."""
    spelling: str = ""
    """The URL as another program's WARC file wrote it, if that differs."""
    rendered: bool = False
    """The body is a browser's DOM, after scripts ran."""
    role: str = ""
    """A `Role`, if it was asked for as something other than a page."""
    truncated: bool = False
    """The body is only the beginning of the page, as in a capture marked `WARC-Truncated`."""

    def header(self, name: str) -> str:
        """The values of a header, given in lower case, joined by commas."""
        return ", ".join(value for key, value in self.headers if key.lower() == name)

    @property
    def location(self) -> str:
        """Where a redirect points, as the server wrote it. A proxy may repeat the header, and it is no list."""
        if self.status not in REDIRECTS:
            return ""
        return next((value for key, value in self.headers if key.lower() == "location"), "")

    @property
    def refresh(self) -> str:
        """Where a Refresh header sends the visitor, as the server wrote it."""
        value = next((value for key, value in self.headers if key.lower() == "refresh"), "")
        return "".join(found.groups("")).strip() if (found := _REFRESH.match(value)) else ""

    @property
    def media_type(self) -> str:
        return self.header("content-type").partition(";")[0].partition(",")[0].strip().lower()

    @property
    def charset(self) -> str | None:
        """The encoding that the header declares, if the WHATWG Encoding Standard knows it."""
        declared = _CHARSET.search(self.header("content-type"))
        encoding = declared and webencodings.lookup(declared[1])
        return encoding.name if encoding else None


class Fetching(Protocol):
    """What a crawl needs of a fetcher, on this machine or on many."""

    async def fetch(self, request: Request) -> Response: ...

    def wait(self, url: str) -> float: ...

    def sitemaps(self, url: str) -> list[str]: ...
