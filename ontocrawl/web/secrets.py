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
_PUBLIC_HEADERS = ("accept", "cache-control", "content-", "from", "host", "origin", "referer", "sec-", "user-agent")
_CREDENTIAL = re.compile("auth|token|key|secret|pass|sess|sid|csrf|jwt|sign")
"""In the name of a header or a cookie."""
_ACTED_ON = frozenset({"content-language", "content-type", "location", "refresh", "retry-after", "x-robots-tag"})
_RANDOM = re.compile(r"(?=.*[A-Za-z])(?=.*\d)[^\s.]{12,}|\S{40,}")
_UNUSUAL = re.compile(r"(?=.*[A-Za-z])(?=.*[^A-Za-z]).{6,}|.{12,}")
_SHORTEST = 4
_USER_INFO = re.compile(r"""(?<=//)[^\s/?#"'<>]*@""")


class Redactor:
    """Replaces the values of the user's extra headers wherever a response echoes them.

    A value such as `paperback` may stand in a page by chance, and replacing it would change what the page says or
    where it leads. So only tokens go everywhere: values that look random, and credentials that are no plain word.
    """

    def __init__(self, headers: Iterable[tuple[str, str]]) -> None:
        parts = [
            (bool(_CREDENTIAL.search(name.lower())), part)
            for header, value in headers
            if not header.lower().startswith(_PUBLIC_HEADERS)
            for name, part in _parts(header, value)
            if len(part) >= _SHORTEST
        ]
        self._values = _spellings(part for _, part in parts)
        self._credentials = _spellings(part for is_credential, part in parts if is_credential)
        self._tokens = _spellings(
            part for is_credential, part in parts if (_UNUSUAL if is_credential else _RANDOM).fullmatch(part)
        )

    def redact(self, response: Response) -> Response:
        if not self._values:
            return response
        body = response.body
        for token in self._tokens:
            body = body.replace(token.encode(), REDACTED.encode())
        return replace(
            response, headers=tuple((name, self._header(name, value)) for name, value in response.headers), body=body
        )

    def _header(self, name: str, value: str) -> str:
        for secret in self._tokens if name.lower() in _ACTED_ON else self._values:
            value = value.replace(secret, REDACTED)
        for credential in self._credentials:
            value = value.replace(f"={credential}", f"={REDACTED}")
        return value


def without_passwords(response: Response) -> Response:
    """The response without any `user:password@` in its headers' URLs, or in the body that repeats a redirect's."""
    headers = tuple((name, _USER_INFO.sub("", value) if "@" in value else value) for name, value in response.headers)
    if headers == response.headers:
        return response
    body = _USER_INFO.sub("", response.body.decode("latin-1")).encode("latin-1") if response.location else response.body
    return replace(response, headers=headers, body=body)


def _parts(name: str, value: str) -> Iterator[tuple[str, str]]:
    """A header's value and the pieces of it that a server may show alone, each with its name."""
    yield name, value
    if name.lower() == "cookie":
        yield from (
            (cookie, text.strip(' "')) for cookie, _, text in (pair.partition("=") for pair in value.split(";"))
        )
        return
    scheme, _, credentials = value.partition(" ")
    yield name, credentials.strip()
    if scheme.lower() == "basic":
        with contextlib.suppress(ValueError):
            login = base64.b64decode(credentials).decode()
            yield from ((name, login), (name, login.partition(":")[2]))


def _spellings(secrets: Iterable[str]) -> list[str]:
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
