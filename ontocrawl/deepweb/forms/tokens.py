"""Keep a form's tokens out of what is stored, and give each result page a lasting name."""

import re
from collections.abc import Set
from urllib.parse import unquote_plus

from ontocrawl.deepweb.forms.controls import Pair, Values
from ontocrawl.deepweb.forms.submission import urldecode, urlencode
from ontocrawl.extraction.forms.controls import Form
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.weights import any_pattern
from ontocrawl.rdf import OC
from ontocrawl.web import urls
from ontocrawl.web.canonical import UrlIdentity

_PAIR = re.compile(rb"""(?:(?<=[?&])|(?<=&amp;))([\w%.\[\]$:-]{1,100})=([^&"'\s<>#]*)(?:&amp;|&)?""")
_EXAMINED = 200


class Tokens:
    def __init__(self, domain: Domain) -> None:
        self._name = any_pattern(domain, OC.tokenName)
        self._value = any_pattern(domain, OC.tokenValue)
        self._identity = UrlIdentity(domain)

    def of(self, form: Form) -> tuple[Pair, ...]:
        """The hidden inputs that hold tokens. A name may occur twice."""
        hidden = ((each.name, each.element.attr("value") or "") for each in form.controls if each.type == "hidden")
        return tuple((name, value) for name, value in hidden if name and self._is_token(name, value))

    def scrub(self, text: bytes, names: Set[str]) -> bytes:
        """A URL or a page, less the tokens in query strings. Result pages sign their links with new ones."""

        def kept(pair: re.Match[bytes]) -> bytes:
            name, value = (unquote_plus(part.decode("latin-1")) for part in pair.groups())
            return b"" if name in names and self._is_token(name, value) else pair[0]

        return _PAIR.sub(kept, text) if names else text

    def lasting(self, url: str, names: Set[str]) -> str:
        """A URL without tokens and sessions."""
        return self._identity.strip(urls.resolve(self.scrub(url.encode(), names).decode()) or url)

    def _is_token(self, name: str, value: str) -> bool:
        return bool(self._name.search(name[:_EXAMINED]) or self._value.search(value[:_EXAMINED]))


def page_name(url: str, values: Values, number: int, encoding: str, *, posted: bool) -> str:
    """The URL itself, if it holds the query. Otherwise a fragment tells the page from other answers at that URL."""
    shown = {value for _, value in urldecode(url.partition("?")[2], encoding)}
    if not posted and shown.issuperset(filter(None, values.values())):
        return url
    return f"{url}#{urlencode(values.items())}" + (f";{number}" if number > 1 else "")
