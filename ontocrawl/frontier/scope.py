"""The bounds that the user set on a crawl: its sites, and the URLs to include or exclude."""

import re
from collections.abc import Iterable
from functools import cache

from ontocrawl.errors import InputError
from ontocrawl.frontier.filters import LinkFilter
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.patterns import compile_linear
from ontocrawl.settings import Settings
from ontocrawl.web import urls


class Scope:
    """Says why a URL is left alone: it is out of bounds, or the link filter refuses it.

    `source` is the site of the page that names the URL. Its bounds hold for a site that has none of its own.
    """

    def __init__(self, domain: Domain, settings: Settings, seeds: Iterable[str]) -> None:
        self.filter = LinkFilter(domain)
        self._settings = settings
        self._sites = {urls.site(seed) for seed in seeds}
        self._compiled = cache(compile_pattern)

    def welcome(self, url: str) -> None:
        """Count a URL's site among the seeds', as when a seed redirects there."""
        self._sites.add(urls.site(url))

    def refusal(self, url: str, anchor: str = "", source: str = "") -> str | None:
        """Why a link is not followed, or None if it is."""
        if reason := self.bar(url, source):
            return reason
        include = self._settings.for_link(source, urls.site(url)).include
        if include and not self._matches(include, url):
            return "not-included"
        return self.filter.refusal(url, anchor)

    def bar(self, url: str, source: str = "") -> str | None:
        """Why a URL may not be asked for at all, not even as a sitemap."""
        if not urls.is_web(url):
            return "not-a-web-url"
        if len(url) > self.filter.max_length:
            return "url-too-long"
        settings = self._settings.for_link(source, site := urls.site(url))
        if settings.same_site and not self._is_home(site):
            return "other-site"
        return "excluded" if self._matches(settings.exclude, url) else None

    def _matches(self, patterns: Iterable[str], url: str) -> bool:
        return any(self._compiled(pattern).search(url) for pattern in patterns)

    def _is_home(self, site: str) -> bool:
        """True for a seed's site, or a subdomain of it."""
        labels = site.split(".")
        return any(".".join(labels[start:]) in self._sites for start in range(len(labels)))


def compile_pattern(text: str) -> re.Pattern[str]:
    try:
        pattern: re.Pattern[str] = compile_linear(text)
    except ValueError as error:
        raise InputError(f"{text!r} is not a regular expression: {error}.") from error
    return pattern
