"""Which links the crawl may follow. Each refusal has a name."""

import re
from collections import Counter
from collections.abc import Iterable

from ontocrawl.errors import InputError
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.patterns import compile_linear
from ontocrawl.ontology.weights import any_pattern, number, texts
from ontocrawl.rdf import OC
from ontocrawl.settings import Settings
from ontocrawl.web import urls

_PUNCTUATION = re.compile(r"(?:%[0-9A-F]{2}|[\W_])+")


class Scope:
    def __init__(self, domain: Domain, settings: Settings, seeds: Iterable[str]) -> None:
        self._same_site = settings.same_site
        self._sites = {urls.site(seed) for seed in seeds}
        self._include = [compile_pattern(text) for text in settings.include]
        self._exclude = [compile_pattern(text) for text in settings.exclude]
        self._acting_url = any_pattern(domain, OC.actingUrl)
        self._acting_anchor = any_pattern(domain, OC.actingAnchor)
        self._extension = any_pattern(domain, OC.ignoredExtension)
        self._wanted_files = {text.lower().lstrip(".") for text in texts(domain, OC.fileExtension)}
        self._date = any_pattern(domain, OC.datePart)
        self._max_calendar = number(domain, OC.maxCalendarPages)
        self._max_length = number(domain, OC.maxUrlLength)
        self._max_segments = number(domain, OC.maxPathSegments)
        self._max_repeats = number(domain, OC.maxRepeats)
        self.calendars: Counter[str] = Counter()

    def welcome(self, url: str) -> None:
        """Count a URL's site among the seeds', as when a seed redirects there."""
        self._sites.add(urls.site(url))

    def refusal(self, url: str, anchor: str = "") -> str | None:
        """Why a link is not followed, or None if it is. Ask once for each URL, since calendars are counted."""
        if reason := self.bar(url):
            return reason
        if self._include and not any(pattern.search(url) for pattern in self._include):
            return "not-included"
        return self._pitfall(url, anchor)

    def bar(self, url: str) -> str | None:
        """Why a URL may not be asked for at all, not even as a sitemap."""
        if not urls.is_web(url):
            return "not-a-web-url"
        if len(url) > self._max_length:
            return "url-too-long"
        if self._same_site and not self._is_home(urls.site(url)):
            return "other-site"
        return "excluded" if any(pattern.search(url) for pattern in self._exclude) else None

    def _is_home(self, site: str) -> bool:
        """A seed's site, or a subdomain of it."""
        labels = site.split(".")
        return any(".".join(labels[start:]) in self._sites for start in range(len(labels)))

    def _pitfall(self, url: str, anchor: str) -> str | None:
        target = urls.target(url)
        path, _, query = target.partition("?")
        _, dot, extension = path.rpartition(".")
        if dot and self._extension.fullmatch(extension) and extension.lower() not in self._wanted_files:
            return "not-a-page"
        if self._acting_anchor.fullmatch(anchor) or self._acting_url.search(_PUNCTUATION.sub(" ", target)):
            return "acting-link"
        segments = path.split("/")[1:]
        if len(segments) > self._max_segments or self._repeats(segments) or self._repeats(query.split("&")):
            return "growing-url"
        undated, dates = self._date.subn("", target)
        if dates:
            calendar = urls.site(url) + undated
            self.calendars[calendar] += 1
            if self.calendars[calendar] > self._max_calendar:
                return "calendar"
        return None

    def _repeats(self, parts: list[str]) -> bool:
        """Short parts are exempt: files are often sharded into folders named for single digits."""
        if len(parts) <= self._max_repeats:
            return False
        return any(count > self._max_repeats and len(part) > 2 for part, count in Counter(parts).items())


def compile_pattern(text: str) -> re.Pattern[str]:
    try:
        pattern: re.Pattern[str] = compile_linear(text)
    except ValueError as error:
        raise InputError(f"{text!r} is not a regular expression: {error}.") from error
    return pattern
