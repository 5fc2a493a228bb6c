"""The links that no crawl follows, whatever its bounds. The patterns are in `ontologies/weights/crawling.ttl`."""

import re
from collections import Counter
from urllib.parse import unquote

from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.weights import any_pattern, number, texts
from ontocrawl.rdf import OC
from ontocrawl.text.tokens import split_humps, words
from ontocrawl.web import urls

_PUNCTUATION = re.compile(r"[\W_]+")
_DELIMITER = re.compile(r"[/?&=;]")
_LONGEST_COMMAND = 5
"""In words. A longer segment or value is a title."""


class LinkFilter:
    """Tells links that act, files that hold no page, and URLs that grow without end from the links to real pages."""

    def __init__(self, domain: Domain) -> None:
        self.max_length = number(domain, OC.maxUrlLength)
        self.max_calendar_pages = number(domain, OC.maxCalendarPages)
        self._acting_url = any_pattern(domain, OC.actingUrl)
        self._acting_anchor = any_pattern(domain, OC.actingAnchor)
        self._named_page = any_pattern(domain, OC.namedPage)
        self._prose_word = any_pattern(domain, OC.proseWord)
        self._extension = any_pattern(domain, OC.ignoredExtension)
        self._wanted_files = {text.lower().lstrip(".") for text in texts(domain, OC.fileExtension)}
        self._date = any_pattern(domain, OC.datePart)
        self._max_segments = number(domain, OC.maxPathSegments)
        self._max_repeats = number(domain, OC.maxRepeats)

    def refusal(self, url: str, anchor: str = "") -> str | None:
        """Why a link is not followed, or None if it is."""
        path, _, query = urls.target(url).partition("?")
        if self._is_file(path, anchor):
            return "not-a-page"
        if self.acts(url, anchor):
            return "acting-link"
        segments = path.split("/")[1:]
        if len(segments) > self._max_segments or self._repeats(segments) or self._repeats(query.split("&")):
            return "growing-url"
        return None

    def acts(self, url: str, anchor: str = "") -> bool:
        """Whether asking for a URL would do something, such as log out. A title that only says so does not."""
        target = urls.target(url)
        if self._acting_anchor.fullmatch(anchor):
            return not (self._named_page.fullmatch(target) and _is_named_for(target, anchor))
        if not self._acting_url.search(_spaced(target)) or self._named_page.fullmatch(target):
            return False
        parts = map(_spaced, _DELIMITER.split(target))
        return bool(self._acting_url.search(" ".join(filter(self._may_be_command, parts))))

    def calendar(self, url: str) -> str:
        """What the URLs that differ from this one only in a date have in common; nothing if it has no date."""
        undated, dates = self._date.subn("", urls.target(url))
        return urls.site(url) + undated if dates else ""

    def _may_be_command(self, part: str) -> bool:
        said = part.split()
        return 0 < len(said) <= _LONGEST_COMMAND and not any(map(self._prose_word.fullmatch, said))

    def _is_file(self, path: str, anchor: str) -> bool:
        name = path.rpartition("/")[2]
        _, dot, extension = name.rpartition(".")
        if not dot or not self._extension.fullmatch(extension) or extension.lower() in self._wanted_files:
            return False
        # A wiki's File:Cover.jpg is a page about the file, and "All About .zip" is a title that was made a slug.
        is_title = " " in anchor and anchor.endswith(f".{extension}") and anchor != unquote(name)
        return not (":" in name or (is_title and _is_named_for(path, anchor)))

    def _repeats(self, parts: list[str]) -> bool:
        """Short parts are exempt: files are often sharded into folders named for single digits."""
        if len(parts) <= self._max_repeats:
            return False
        return any(count > self._max_repeats and len(part) > 2 for part, count in Counter(parts).items())


def _spaced(text: str) -> str:
    return _PUNCTUATION.sub(" ", split_humps(unquote(text))).strip()


def _is_named_for(path: str, anchor: str) -> bool:
    return words(unquote(path.rstrip("/").rpartition("/")[2])) == words(anchor)
