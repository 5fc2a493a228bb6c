"""Keeps a form's tokens out of what is stored, and gives each result page a lasting name."""

import re
from collections.abc import Set
from urllib.parse import unquote_plus

from ontocrawl.deepweb.forms.controls import Pair, Values
from ontocrawl.deepweb.forms.submission import urldecode, urlencode
from ontocrawl.extraction.forms.controls import Form
from ontocrawl.web import urls
from ontocrawl.web.canonical import UrlIdentity

_PAIR = re.compile(rb"""(?:(?<=[?&])|(?<=&amp;))([\w%.\[\]$:-]{1,100})=([^&"'\s<>#]*)(?:&amp;|&)?""")


class Tokens:
    """Finds the tokens of a form, and takes them out of URLs and pages."""

    def __init__(self, identity: UrlIdentity) -> None:
        self.identity = identity

    def of(self, form: Form) -> tuple[Pair, ...]:
        """The hidden inputs that hold tokens. A name may occur twice."""
        hidden = ((each.name, each.element.attr("value") or "") for each in form.controls if each.type == "hidden")
        return tuple((name, value) for name, value in hidden if name and self.identity.is_token(name, value))

    def scrub(self, text: bytes, names: Set[str]) -> bytes:
        """A URL or a page, less the tokens in query strings. Result pages sign their links with new ones."""

        def kept(pair: re.Match[bytes]) -> bytes:
            name, value = (unquote_plus(part.decode("latin-1")) for part in pair.groups())
            return b"" if name in names and self.identity.is_token(name, value) else pair[0]

        return _PAIR.sub(kept, text) if names else text

    def lasting(self, url: str, names: Set[str]) -> str:
        """A URL without tokens and sessions."""
        return self.identity.strip(urls.resolve(self.scrub(url.encode(), names).decode()) or url)


def holds_query(url: str, values: Values, encoding: str) -> bool:
    """Whether a URL says what was asked, so that it can be the name of the answer."""
    shown = {value for _, value in urldecode(url.partition("?")[2], encoding)}
    return shown.issuperset(filter(None, values.values()))


def page_name(url: str, values: Values, number: int) -> str:
    """The name of a page of results whose URL does not hold the query. A fragment tells it from other answers there."""
    return f"{url}#{urlencode(values.items())}" + (f";{number}" if number > 1 else "")
