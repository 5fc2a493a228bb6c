"""Keeps credentials out of the store, even when a server repeats them."""

import base64
import contextlib
import html
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from urllib.parse import quote, quote_plus

from ontocrawl.web.messages import Response

REDACTED = "REDACTED"
_PUBLIC_HEADERS = ("accept", "cache-control", "content-type", "dnt", "host", "origin", "referer", "sec-", "user-agent")
_ACTED_ON = frozenset({"content-language", "content-type", "location", "refresh", "retry-after", "x-robots-tag"})
_TOKEN = re.compile(r"(?=.*[A-Za-z])(?=.*[^A-Za-z]).{8,}|.{16,}")
"""A value that no page would hold by chance, unlike `true`, `paperback` or a year."""
_SHORTEST = 4
_USER_INFO = re.compile(r"""(?<=//)[^\s/?#"'<>]*@""")


class Redactor:
    """Replaces the values of the user's extra headers wherever a response echoes them."""

    def __init__(self, headers: Iterable[tuple[str, str]]) -> None:
        secrets = {
            part
            for name, value in headers
            if not name.lower().startswith(_PUBLIC_HEADERS)
            for part in _parts(name.lower(), value)
            if len(part) >= _SHORTEST
        }
        self._secrets = _spellings(secrets)
        self._tokens = _spellings({secret for secret in secrets if _TOKEN.fullmatch(secret)})

    def redact(self, response: Response) -> Response:
        """A short or plain value is replaced only where that cannot change what the page says or where it leads."""
        if not self._secrets:
            return response
        headers = tuple(
            (name, _without(self._tokens if name.lower() in _ACTED_ON else self._secrets, value))
            for name, value in response.headers
        )
        body = response.body
        for token in self._tokens:
            body = body.replace(token.encode(), REDACTED.encode())
        return replace(response, headers=headers, body=body)


def without_passwords(response: Response) -> Response:
    """The response without any `user:password@` in its headers' URLs, or in the body that repeats a redirect's."""
    headers = tuple((name, _USER_INFO.sub("", value) if "@" in value else value) for name, value in response.headers)
    if headers == response.headers:
        return response
    body = _USER_INFO.sub("", response.body.decode("latin-1")).encode("latin-1") if response.location else response.body
    return replace(response, headers=headers, body=body)


def _parts(name: str, value: str) -> Iterator[str]:
    """A header's value, and the pieces of it that a server may show alone."""
    yield value
    if name == "cookie":
        yield from (pair.partition("=")[2].strip(' "') for pair in value.split(";"))
        return
    scheme, _, credentials = value.partition(" ")
    yield credentials.strip()
    if scheme.lower() == "basic":
        with contextlib.suppress(ValueError):
            login = base64.b64decode(credentials).decode()
            yield from (login, login.partition(":")[2])


def _spellings(secrets: set[str]) -> list[str]:
    """As they stand in URLs, HTML and JSON too. The longest come first, since they hold the shorter ones."""
    spellings = {
        spelling
        for text in secrets
        for spelling in (
            text,
            quote(text),
            quote(text, ""),
            quote_plus(text),
            html.escape(text),
            text.replace("/", r"\/"),
        )
    }
    return sorted(spellings, key=lambda spelling: (-len(spelling), spelling))


def _without(secrets: list[str], text: str) -> str:
    for secret in secrets:
        text = text.replace(secret, REDACTED)
    return text
