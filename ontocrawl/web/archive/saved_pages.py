"""Reads a page that a browser or wget saved, as HTML, MHTML or a feed, and works out which URL it came from."""

import email
import email.utils
import mimetypes
import re
from contextlib import suppress
from dataclasses import replace

import turbohtml
import webencodings

from ontocrawl.web import urls
from ontocrawl.web.messages import Response, timestamp

_HTML_SUFFIXES = (".html", ".htm", ".xhtml", ".shtml")
_PREAMBLE = r"\s*+(?:(?:<!--.*?(?:-->|\Z)|<\?xml[^>]*>)\s*+)*+"
_DOCUMENT = re.compile(rf"{_PREAMBLE}<(?:!doctype\s+html|html|head|body)[\s>]", re.I | re.S)
_FRAGMENT = re.compile(
    rf"{_PREAMBLE}(?:<(?:title|meta|link|base|script|style|div|p|h[1-6]|table|form|ul|a|main|article|section|header|nav"
    r"|span|b|br|font|center)[\s/>]|(?<=\S)\Z)",
    re.I | re.S,
)
_BINARY = re.compile(r"\A%PDF-|\x00\x00|\A.{0,16}[\x00-\x08]", re.S)
_FEED = re.compile(rf"{_PREAMBLE}<(rss|feed)[\s>]", re.S)
_MHTML = re.compile(rb"(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?content-type:\s*multipart/related", re.IGNORECASE)
_SAVED_FROM = re.compile(rb"<!-- saved from url=\(\d+\)(\S+)")


def is_html(name: str, opening: bytes) -> bool:
    """By the content, since wget names a page after its URL, as `book.php?id=3`. The name settles a doubt."""
    text, _ = webencodings.decode(opening, "utf-8")
    if name.lower().endswith(_HTML_SUFFIXES):
        return not _BINARY.search(text)
    is_named_otherwise = "?" not in name and (mimetypes.guess_type(name)[0] or name.lower().endswith(".md"))
    return bool(_DOCUMENT.match(text) or (_FRAGMENT.match(text) and not is_named_otherwise))


def is_feed(opening: bytes) -> bool:
    """RSS or Atom, which includes OPDS."""
    return bool(_FEED.match(webencodings.decode(opening, "utf-8")[0]))


def is_mhtml(opening: bytes) -> bool:
    return bool(_MHTML.match(opening))


def from_mhtml(file: Response) -> Response | None:
    """The first HTML part of an MHTML file (RFC 2557). The others are its frames, images and style sheets."""
    try:
        message = email.message_from_bytes(file.body)
        part = next(part for part in message.walk() if part.get_content_type() == "text/html")
    except (StopIteration, RecursionError):
        return None
    body, charset = part.get_payload(decode=True), part.get_content_charset()
    assert isinstance(body, bytes)
    page = replace(
        file, headers=(("Content-Type", f"text/html; charset={charset}" if charset else "text/html"),), body=body
    )
    with suppress(ValueError, OverflowError):
        page = replace(page, fetched_at=timestamp(email.utils.parsedate_to_datetime(str(message["Date"]))))
    location = urls.resolve("".join(str(part["Content-Location"]).split())) or ""
    return replace(page, url=location) if urls.is_web(location) else page


def declared_url(body: bytes) -> str | None:
    """The URL in a page's `<base>` or canonical link, or else in the note that a browser adds when it saves one."""
    document = turbohtml.parse(body, positions=False)
    base, canonical = (
        (element.attr("href") or "") if (element := document.select_one(selector)) else ""
        for selector in ("base[href]", "link:is([rel~=canonical i], [rel=self])[href]")
    )
    base = urls.resolve(base) or ""
    canonical = (canonical and urls.resolve(canonical, base or "about:blank")) or ""
    note = _SAVED_FROM.search(body, 0, 4096)
    noted = (note and urls.resolve(note[1].decode(errors="replace"))) or ""
    names_only_a_folder = base.endswith("/")
    return next(
        filter(urls.is_web, (canonical, noted, base) if names_only_a_folder else (base, canonical, noted)), None
    )
