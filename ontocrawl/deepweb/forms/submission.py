"""From a filled form to the request that a browser would make (HTML, "form submission algorithm")."""

import re
import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import parse_qsl, quote_plus

import webencodings

from ontocrawl.deepweb.forms.controls import Pair, Values, entry_list
from ontocrawl.extraction.forms.controls import Control, Form
from ontocrawl.extraction.page import Page
from ontocrawl.web import urls
from ontocrawl.web.messages import Request

URLENCODED = "application/x-www-form-urlencoded"
_MULTIPART = "multipart/form-data"
_PLAIN = "text/plain"
_NEWLINE = re.compile(r"\r\n|\r|\n")
_NEVER_SENT = frozenset({"utf-16le", "utf-16be", "replacement"})


@dataclass(frozen=True, slots=True)
class Submission:
    """A filled form, as the address and the pairs that go to it."""

    method: str
    action: str
    pairs: tuple[Pair, ...]
    """With none, a GET asks for `action` as it is: a link, or a template that has been filled."""
    encoding: str = "utf-8"
    enctype: str = URLENCODED
    referrer: str = ""

    def request(self) -> Request:
        if self.method != "POST":
            address, query = self.action.partition("?")[0], urlencode(self.pairs, self.encoding)
            return Request(f"{address}?{query}" if self.pairs else self.action, headers=self._referrer())
        kind, body = self._body()
        origin = [("Origin", urls.origin(self.referrer))] if self.referrer else []
        return Request(self.action, "POST", (("Content-Type", kind), *origin, *self._referrer()), body)

    def _referrer(self) -> tuple[tuple[str, str], ...]:
        """The browsers' default policy, strict-origin-when-cross-origin. Sites check it along with their token."""
        if not self.referrer or (self.referrer.startswith("https:") and not self.action.startswith("https:")):
            return ()
        origin = urls.origin(self.referrer)
        return (("Referer", self.referrer if origin == urls.origin(self.action) else f"{origin}/"),)

    def _body(self) -> tuple[str, bytes]:
        if self.enctype == _PLAIN:
            return _PLAIN, encode("".join(f"{name}={value}\r\n" for name, value in self.pairs), self.encoding)
        if self.enctype != _MULTIPART:
            return URLENCODED, urlencode(self.pairs, self.encoding).encode()
        boundary = f"----ontocrawl{secrets.token_hex(12)}"
        parts = b"".join(f"--{boundary}\r\n".encode() + _part(*pair, self.encoding) for pair in self.pairs)
        return f"{_MULTIPART}; boundary={boundary}", parts + f"--{boundary}--\r\n".encode()


def submit(page: Page, form: Form, values: Values, submitter: Control | None) -> Submission | None:
    """What pressing `submitter`, or Enter if there is none, would send. None if nothing would go to the web."""

    def setting(name: str) -> str:
        own = submitter.element.attr(f"form{name}") if submitter else None
        return form.attr(name) if own is None else own

    here, written = page.url.partition("#")[0], setting("action").strip()
    action = urls.resolve(written, page.base) if written else here
    method, encoding = setting("method").upper(), form_encoding(form, page)
    if not form.element or not action or not urls.is_web(action) or method == "DIALOG":
        return None
    pairs = entry_list(form, values, submitter, _spelled(encoding))
    return Submission(
        method="POST" if method == "POST" else "GET",
        action=action,
        pairs=tuple((_NEWLINE.sub("\r\n", name), _NEWLINE.sub("\r\n", value)) for name, value in pairs),
        encoding=encoding,
        enctype=setting("enctype").lower(),
        referrer=here,
    )


def encode(text: str, encoding: str) -> bytes:
    """A character that the encoding lacks goes as a numeric reference."""
    encoded: bytes = webencodings.encode(text, encoding, "xmlcharrefreplace")
    return encoded


def urlencode(pairs: Iterable[Pair], encoding: str = "utf-8") -> str:
    """Unlike Python's own, browsers escape `~` and spare `*`."""
    escaped = ("=".join(quote_plus(encode(text, encoding), safe="*") for text in pair) for pair in pairs)
    return "&".join(escaped).replace("~", "%7E")


def urldecode(query: str, encoding: str = "utf-8") -> tuple[Pair, ...]:
    codec = (webencodings.lookup(encoding) or webencodings.UTF8).codec_info
    return tuple(parse_qsl(query, keep_blank_values=True, encoding=codec.name))


def form_encoding(form: Form, page: Page) -> str:
    labels = [*form.attr("accept-charset").replace(",", " ").split(), page.document.encoding or "", "utf-8"]
    name: str = next(filter(None, map(webencodings.lookup, labels))).name
    return "utf-8" if name in _NEVER_SENT else name


def _spelled(encoding: str) -> str:
    """An encoding's name in the case of the Encoding Standard, which is what `_charset_` sends."""
    if encoding.startswith(("windows", "x-", "mac", "gb18030")):
        return encoding
    return {"shift_jis": "Shift_JIS", "big5": "Big5"}.get(encoding, encoding.upper())


def _part(name: str, value: str, encoding: str) -> bytes:
    quoted = encode(name, encoding).replace(b'"', b"%22").replace(b"\r", b"%0D").replace(b"\n", b"%0A")
    return b'Content-Disposition: form-data; name="%s"\r\n\r\n%s\r\n' % (quoted, encode(value, encoding))
