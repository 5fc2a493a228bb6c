"""Keep session and tracking parameters out of a URL's identity."""

import re

from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.tuning import any_pattern
from ontocrawl.rdf import OC

_PATH_PARAMETER = re.compile(r";([^=/;]+=[^/;]*)")


class UrlIdentity:
    def __init__(self, domain: Domain) -> None:
        self._ignored = any_pattern(domain, OC.ignoredParameter)

    def strip(self, url: str) -> str:
        """A resolved URL without the parameters that name the visitor rather than the page."""
        if "=" not in url:
            return url
        path, _, query = url.partition("?")
        if ";" in path:
            path = _PATH_PARAMETER.sub(lambda found: "" if self._ignored.fullmatch(found[1]) else found[0], path)
        kept = "&".join(pair for pair in query.split("&") if pair and not self._ignored.fullmatch(pair))
        return f"{path}?{kept}" if kept else path
