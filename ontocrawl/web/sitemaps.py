"""Read a sitemap, a sitemap index, a list of URLs or a feed, gzipped or not (sitemaps.org, protocol 0.9)."""

import contextlib
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from xml.parsers import expat

from ontocrawl.web import urls
from ontocrawl.web.http.codings import GZIP_MAGIC, CodingError, decode
from ontocrawl.web.messages import Response

MAX_URLS = 50_000
MAX_BYTES = 50 * 2**20
"""Both limits are the protocol's own."""
_MAX_DEPTH = 32
_LEAD = b"\xef\xbb\xbf \t\r\n"
# The commonest fault of generated sitemaps. CDATA is matched only so that it is left as it is.
_BARE_AMPERSAND = re.compile(rb"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[0-9a-fA-F]+);)", re.S)
_OPENING = 4096
_ROOT = re.compile(rb"<(?:\w+:)?(?:urlset|sitemapindex|rss|feed|RDF)[\s>]", re.IGNORECASE)
_SITEMAP_ROOT = re.compile(rb"<(?:\w+:)?(?:urlset|sitemapindex)[\s>]", re.IGNORECASE)
_URL_LIST = re.compile(rb"https?://\S+\s+https?://", re.IGNORECASE)
_LINE = re.compile(rb"[^\r\n]+")

# Elements are known by local name and parent, because real sitemaps get the namespace wrong in many ways.
_PAGE_TEXT = frozenset({("url", "loc"), ("item", "link")})
_SITEMAP_TEXT = frozenset({("sitemap", "loc"), ("sitemapindex", "sitemap")})
_HREF = frozenset({("url", "link"), ("entry", "link"), ("sitemap", "link")})


@dataclass(frozen=True, slots=True)
class Sitemap:
    """The pages and the further sitemaps that one file lists."""

    pages: tuple[str, ...] = ()
    sitemaps: tuple[str, ...] = ()
    dropped: Mapping[str, int] = field(default_factory=dict)
    """Named reasons with their counts."""


class _Stop(Exception):
    """The rest of the file is not read, for the reason given."""


def read_sitemap(response: Response) -> Sitemap:
    """What came before a fault or a limit is kept. URLs of other sites are kept too: scope is the frontier's job."""
    found = _Found(response.url)
    try:
        if response.status == 200:
            _read(response.body, found)
    except _Stop as stop:
        found.dropped[str(stop)] += 1
    return Sitemap(tuple(found.pages), tuple(found.sitemaps), dict(found.dropped))


def is_xml_sitemap(response: Response) -> bool:
    """Whether it is surely one: plain text may be a page that holds URLs, and a feed is a page with records."""
    is_candidate = response.body.startswith(GZIP_MAGIC) or bool(_SITEMAP_ROOT.search(response.body, 0, _OPENING))
    return is_candidate and bool((sitemap := read_sitemap(response)).pages or sitemap.sitemaps)


def opens_like_sitemap(body: bytes) -> bool:
    """Whether the first bytes of a body are those of a sitemap, in XML or as a list."""
    try:
        opening = _unpacked(body[:_OPENING], _OPENING)
    except CodingError:
        return False
    return bool(_ROOT.search(opening) or _URL_LIST.match(opening.lstrip(_LEAD)))


def with_ampersands_escaped(xml: bytes) -> bytes:
    """XML in which each & that opens no entity is one."""
    return _BARE_AMPERSAND.sub(lambda match: match[1] or b"&amp;", xml)


def is_html_instead(response: Response) -> bool:
    """Servers call sitemaps text/html too, so the body decides."""
    is_markup = response.body[:_OPENING].lstrip(_LEAD).startswith(b"<") and not _ROOT.search(response.body, 0, _OPENING)
    return response.status == 200 and response.media_type == "text/html" and is_markup


class _Found:
    def __init__(self, base: str) -> None:
        self.pages: dict[str, None] = {}
        self.sitemaps: dict[str, None] = {}
        self.dropped: Counter[str] = Counter()
        self._base = base
        self._entries = 0

    def add(self, kind: dict[str, None], reference: str) -> None:
        self._entries += 1
        if self._entries > MAX_URLS:
            raise _Stop("sitemap-too-long")
        self.keep(kind, reference)

    def keep(self, kind: dict[str, None], reference: str) -> None:
        """Like `add`, for what counts as no entry, such as an hreflang alternate."""
        if reference in kind:  # Each translation of a page lists all the others.
            return
        url = urls.resolve(reference, self._base) if reference else None
        if url and urls.is_web(url):
            kind[url] = None
        else:
            self.dropped["sitemap-bad-url"] += 1


def _unpacked(body: bytes, limit: int) -> bytes:
    return decode(body, "gzip", limit) if body.startswith(GZIP_MAGIC) else body


def _read(body: bytes, found: _Found) -> None:
    try:
        body = _unpacked(body, MAX_BYTES)
    except CodingError as error:
        raise _Stop("sitemap-malformed") from error
    if len(body) > MAX_BYTES:
        raise _Stop("sitemap-too-large")
    body = body.lstrip(_LEAD)
    if body.startswith(b"<"):
        _XmlReader(found).read(body)
    else:
        for line in _lines(body):
            # Anything would resolve as a relative reference, an error message included.
            found.add(found.pages, line if urls.is_web(line.lower()) else "")


def _lines(body: bytes) -> Iterator[str]:
    return filter(None, (line[0].decode("utf-8", "replace").strip() for line in _LINE.finditer(body)))


class _XmlReader:
    def __init__(self, found: _Found) -> None:
        self._found = found
        self._path = ["", ""]
        self._text: list[str] = []

    def read(self, body: bytes) -> None:
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = self._open
        parser.EndElementHandler = self._close
        parser.CharacterDataHandler = self._text.append
        parser.EntityDeclHandler = parser.AttlistDeclHandler = self._refuse_declaration
        with contextlib.suppress(expat.ExpatError, LookupError, ValueError):  # The last two: unusable encodings.
            parser.Parse(with_ampersands_escaped(body), True)
            return
        raise _Stop("sitemap-malformed")

    def _open(self, name: str, attributes: dict[str, str]) -> None:
        self._path.append(name.rpartition(":")[2].lower())
        self._text.clear()
        if len(self._path) > _MAX_DEPTH:
            raise _Stop("sitemap-malformed")
        if self._place() in _HREF and attributes.get("rel", "alternate") == "alternate":
            parent, href = self._path[-2], attributes.get("href", "")
            if parent == "url":
                self._found.keep(self._found.pages, href)
            else:
                self._found.add(self._found.sitemaps if parent == "sitemap" else self._found.pages, href)

    def _close(self, name: str) -> None:
        text = "".join(self._text).strip()
        if text and self._place() in _PAGE_TEXT:
            self._found.add(self._found.pages, text)
        elif text and self._place() in _SITEMAP_TEXT:
            self._found.add(self._found.sitemaps, text)
        self._text.clear()
        self._path.pop()

    def _place(self) -> tuple[str, str]:
        return self._path[-2], self._path[-1]

    def _refuse_declaration(self, *declaration: object) -> None:
        """No sitemap needs one, and entities and default attributes can multiply a file's size."""
        raise _Stop("sitemap-declares-entities")
