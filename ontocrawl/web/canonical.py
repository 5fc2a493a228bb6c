"""Keep session and tracking parameters out of a URL's identity."""

import re
from collections.abc import Sequence

from ontocrawl.memo import Memo
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.weights import any_pattern, number
from ontocrawl.rdf import OC
from ontocrawl.web import urls

_PATH_PARAMETER = re.compile(r";([^=/;]+=[^/;]*)")
_HOME_WITH_QUERY = re.compile(r"(https?://[^/?]+)?/((index|default)\.\w+)?\?([^#]*)")
_MOST_PAIRS = 20
"""How many parameters of the link to the home page are tried, each against all the links."""
_ROOM = 500_000


class UrlIdentity:
    def __init__(self, domain: Domain) -> None:
        ignored = any_pattern(domain, OC.ignoredParameter)
        self._is_kept = Memo[str, bool](lambda pair: bool(pair) and not ignored.fullmatch(pair), _ROOM).__getitem__
        self._token = any_pattern(domain, OC.stampPattern)
        self._least_stamped = number(domain, OC.leastStampedPaths)

    def strip(self, url: str) -> str:
        """A resolved URL without the parameters that name the visitor rather than the page."""
        if "=" not in url:
            return url
        path, _, query = url.partition("?")
        if ";" in path:
            path = _PATH_PARAMETER.sub(lambda found: found[0] if self._is_kept(found[1]) else "", path)
        kept = "&".join(filter(self._is_kept, query.split("&")))
        return f"{path}?{kept}" if kept else path

    def unstamped(self, references: list[str], page: str) -> list[str]:
        """A page's links as written, less a session id that no name gives away.

        Such a token was not in the page's own URL, yet is on its link to the home page and on most of its others.
        """
        homes = filter(None, map(_HOME_WITH_QUERY.match, [each for each in references if "?" in each]))
        home = next((each for each in homes if not each[1] or urls.site(f"{each[1]}/") == urls.site(page)), None)
        for pair in home[4].split("&")[:_MOST_PAIRS] if home else ():
            if self._is_stamp(pair, references, page):
                return [_without(pair, each) if pair in each else each for each in references]
        return references

    def _is_stamp(self, pair: str, references: Sequence[str], page: str) -> bool:
        value = pair.partition("=")[2]
        if not self._token.fullmatch(value) or value in page:
            return False
        stamped = [reference for reference in references if pair in reference]
        paths = {reference.partition("?")[0] for reference in stamped} if 2 * len(stamped) > len(references) else ()
        return len(paths) >= self._least_stamped


def _without(pair: str, reference: str) -> str:
    path, _, query = reference.partition("?")
    if path and query == pair:  # The usual case, and much the quicker.
        return path
    path, _, query = reference.partition("#")[0].partition("?")
    kept = [each for each in query.split("&") if each != pair]
    return f"{path}?{'&'.join(kept)}" if kept or not path else path
