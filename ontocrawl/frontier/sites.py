"""What the frontier learns about one site's URLs, and the traps that show only once some of them are fetched."""

from collections import Counter
from dataclasses import dataclass, field

from ontocrawl.frontier.duplicates import Duplicates
from ontocrawl.frontier.filters import LinkFilter
from ontocrawl.frontier.novelty import Brought, Gain
from ontocrawl.frontier.shapes import UrlShapes
from ontocrawl.pipeline.batches import Outcome
from ontocrawl.web import urls


@dataclass(slots=True)
class SiteState:
    """One site's shapes, duplicates, calendars and session ids."""

    pages: int = 0
    shapes: UrlShapes = field(default_factory=UrlShapes)
    stamped: dict[str, str] = field(default_factory=dict)
    """For a queued URL from which a session id was cut, the URL as it was written."""
    _stamp_failures: int = 0
    """How many such URLs in a row have failed."""
    _duplicates: Duplicates = field(default_factory=Duplicates)
    _copies: set[str] = field(default_factory=set)
    """The pages that were near-duplicates of earlier ones."""
    _dry_dates: Counter[str] = field(default_factory=Counter)
    """For each calendar, how many of its pages in a row brought nothing."""

    def learn(self, outcome: Outcome, gain: Gain, shape: str, link_filter: LinkFilter) -> None:
        self._duplicates.learn(outcome, gain, shape.partition("?")[0])
        if gain.is_copy and not gain.values:
            self._copies.add(outcome.url)
        if calendar := link_filter.calendar(outcome.url):
            self._dry_dates[calendar] = 0 if gain.of(outcome) is Brought.NEW else self._dry_dates[calendar] + 1

    def refusal(self, url: str, shape: str, link_filter: LinkFilter) -> str | None:
        """Why a queued URL is not worth fetching after all."""
        if self._duplicates.is_repeat(url, shape.partition("?")[0]):
            return "duplicate-url"
        if self._dry_dates and self._dry_dates[link_filter.calendar(url)] >= link_filter.max_calendar_pages:
            return "calendar"
        return None

    def endless_folder(self, url: str, source: str) -> str:
        """The folder of a page, if it is a copy that was reached through a copy in a folder above it.

        A site that gives one page for any path makes new URLs of that page's relative links, without end.
        """
        if url not in self._copies or source not in self._copies:
            return ""
        folder, above = (each.partition("?")[0].rpartition("/")[0] + "/" for each in (url, source))
        return folder if folder != above and folder.startswith(above) else ""

    def needs_stamp(self, url: str) -> bool:
        """Whether a queued URL should be asked for as it was written, since the site refuses it otherwise."""
        return self._stamp_failures > 1 and url in self.stamped

    def second_try(self, outcome: Outcome) -> str | None:
        """The URL as it was written, if it failed without its session id. The value may also have been none."""
        if not (stamped := self.stamped.pop(outcome.url, None)) or not outcome.status:
            return None
        is_sent_away = outcome.redirect and urls.target(outcome.url).partition("?")[0] not in outcome.redirect
        failed = outcome.status >= 400 or outcome.reason or is_sent_away
        self._stamp_failures = self._stamp_failures + 1 if failed else 0
        return stamped if failed else None
