"""Tokens: the values that name a visitor or a visit rather than a page. They are no part of any identity."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING
from urllib.parse import unquote

from ontocrawl.memo import Memo
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.weights import any_pattern, number
from ontocrawl.rdf import OC
from ontocrawl.web import urls

if TYPE_CHECKING:
    from turbohtml import Document

_PATH_PARAMETER = re.compile(r";([^=/;]+=[^/;]*)")
_COOKIELESS_SESSION = re.compile(r"/\((?:[A-Z]\([^/()]*\))+\)(?=/)")
"""ASP.NET's `/(S(...))/`."""
_PART = re.compile(r"(?<=[/=])[\w.~%-]{8,128}(?![^/?&;#])")
"""A path segment or a parameter's value that is long enough to be a token."""
_ADDRESS = re.compile(r"=((?:/|%2[Ff]|https?(?::|%3[Aa])|[\w.-]{1,40}%3[Dd])[^&#\s]*)")
"""A parameter's value that is a URL, a path or a query."""
_ELSEWHERE = re.compile(r"#|(?:https?:)?//[^/?#]*|[a-z]+:", re.IGNORECASE)
_HOME = re.compile(r"((https?:)?//[^/?#]+)?/?((index|default|home)(\.\w+)?/?)?(#.*)?", re.IGNORECASE)
_SAMPLED_LINKS = 8
_SHORTEST_TOKEN = 5
_EXAMINED = 200
_ROOM = 500_000


class UrlIdentity:
    """Says what is a token, and gives URLs without theirs. Its patterns are in `ontologies/weights/crawling.ttl`."""

    def __init__(self, domain: Domain) -> None:
        self._ignored = any_pattern(domain, OC.ignoredParameter)
        self._session_name = any_pattern(domain, OC.sessionParameter)
        self._token_name = any_pattern(domain, OC.tokenParameter)
        self._random = any_pattern(domain, OC.randomValue)
        self._least_stamped = number(domain, OC.leastStampedPaths)
        self._is_kept = Memo[str, bool](self._names_the_page, _ROOM).__getitem__
        self._is_random = Memo[str, bool](lambda part: self.is_token("", part), _ROOM).__getitem__
        self._last_stamp: tuple[Document | None, str] = None, ""

    def is_token(self, name: str, value: str) -> bool:
        """Whether a hidden input, a parameter or (with no name) a path segment may hold a token.

        An item's long number looks the same, so links lose such a value only on the evidence that `strip` and `stamp`
        ask for.
        """
        name, value = name[:_EXAMINED], value[:_EXAMINED]
        if self._random.search(value) or self._ignored.fullmatch(f"{name}={value}"):
            return True
        return len(value) >= _SHORTEST_TOKEN and bool(self._token_name.search(name))

    def strip(self, url: str) -> str:
        """A resolved URL without the sessions and tracking parameters that their names give away."""
        if "/(" in url:
            url = _COOKIELESS_SESSION.sub("", url)
        if "=" not in url:
            return url
        path, _, query = url.partition("?")
        if ";" in path:
            path = _PATH_PARAMETER.sub(lambda found: found[0] if self._is_kept(found[1]) else "", path)
        kept = "&".join(filter(self._is_kept, query.split("&")))
        return f"{path}?{kept}" if kept else path

    def lasting(self, url: str, page: str, document: "Document") -> str:
        """A resolved URL that a page names, such as a form's action, without any session, named or stamped."""
        url = self.strip(url)
        if not _ADDRESS.search(url) and not any(map(self._is_random, _PART.findall(urls.target(url)))):
            return url
        if self._last_stamp[0] is not document:  # A page is asked about for each of its forms and teasers.
            self._last_stamp = document, self.stamp([each.attr("href") or "" for each in document.select("a")], page)
        stamp = self._last_stamp[1]
        return (stamp and urls.resolve(without_stamp(url, stamp))) or url

    def stamp(self, references: Sequence[str], page: str) -> str:
        """The session id that a page stamps on its links, given as written, if there is one that no name gives away.

        It is a token that the page was served without, and yet is on most of its links within the site. If those are
        few, the link to the home page must be among them, since an item's number may be on a few links too.
        Failing that, it is the page's own address, where that is passed on in the same way.
        """
        sample = references[:: 1 + len(references) // _SAMPLED_LINKS]
        parts: Counter[str] = Counter(part for each in sample for part in _PART.findall(each[: 10 * _EXAMINED]))
        for part, count in parts.most_common(3):
            if count > 1 and part not in page and self._is_random(part) and self._is_stamp(part, references, page):
                return part
        return self._way_back(references, page)

    def _way_back(self, references: Sequence[str], page: str) -> str:
        """The page's own address or query, if it passes that on to many others, as a list does for "Back" links."""
        queries = _within(set(filter(_ADDRESS.search, references)), page)
        addresses = Counter(_ADDRESS.findall("\n".join(queries)))
        for address, count in addresses.most_common(1):
            if count >= self._least_stamped and _leads_back(unquote(address), page):
                return str(address)
        return ""

    def _is_stamp(self, token: str, references: Sequence[str], page: str) -> bool:
        within = _within(references, page)
        stamped = [each.partition("?")[0] for each in within if token in each]
        if 3 * len(stamped) <= 2 * len(within):
            return False
        paths = set()
        for each in stamped:
            paths.add(without_stamp(each, token))
            if len(paths) >= 4 * self._least_stamped:
                return True
        return len(paths) >= self._least_stamped and any(map(_HOME.fullmatch, paths))

    def _names_the_page(self, pair: str) -> bool:
        name, _, value = pair[:_EXAMINED].partition("=")
        is_session = self._session_name.fullmatch(name) and self._random.search(value)
        return bool(pair) and not is_session and not self._ignored.fullmatch(pair)


def _leads_back(address: str, page: str) -> bool:
    path, _, query = unquote(urls.target(page)).partition("?")
    if not address.startswith(("/", "http")):
        return unquote(address) == query
    url = urls.resolve(address, page)
    return url is not None and urls.site(url) == urls.site(page) and unquote(urls.target(url)).partition("?")[0] == path


def _within(references: Iterable[str], page: str) -> list[str]:
    """The references that lead to other pages of the same site."""
    site = urls.site(page)
    return [each for each in references if not (other := _ELSEWHERE.match(each)) or site in other[0]]


def without_stamp(reference: str, stamp: str) -> str:
    """A URL, resolved or as written, less each path segment and parameter that holds just this value."""
    if stamp not in reference:
        return reference
    path, _, query = reference.partition("#")[0].partition("?")
    if stamp in path:
        path = _PATH_PARAMETER.sub(lambda found: "" if found[1].endswith(f"={stamp}") else found[0], path)
        path = "/".join([each for each in path.split("/") if each != stamp]) or ("/" if path[:1] == "/" else "")
    kept = "&".join([pair for pair in query.split("&") if pair.partition("=")[2] != stamp])
    return f"{path}?{kept}" if kept or not path else path
