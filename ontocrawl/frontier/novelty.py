"""What a page brought that its site had not given before: values of records, and text."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple
from zlib import crc32

from ontocrawl.pipeline.batches import Outcome
from ontocrawl.web import urls

_REMEMBERED = 500_000
"""At least this many values and sentences are remembered, and at most twice as many."""
_FULL_TEXT = 0.4
"""The share of its sentences that makes a page's text wholly new. The rest may be its site's template."""
_FULL_SENTENCES = 32
"""The new sentences that do so on a site of records, where a few are mostly a review form's or a history's."""
_NEW_TEXT = 0.5


class Brought(StrEnum):
    """Where a page of the budget went."""

    NEW = "new"
    NOTHING_NEW = "nothing-new"
    OFF_TOPIC = "off-topic"
    ERROR = "error"


class Gain(NamedTuple):
    """How much of a page was new."""

    values: int = 0
    text: float = 0.0
    """From 0 to 1."""
    is_copy: bool = False
    """It is a near-duplicate of an earlier page."""
    is_own_page: bool = False
    """It is the first page of a thing's own, whether or not a list has said all that it says."""

    @property
    def is_new(self) -> bool:
        return bool(self.values) or self.text >= _NEW_TEXT

    def of(self, outcome: Outcome) -> Brought:
        if outcome.reason or outcome.status >= 400:
            return Brought.ERROR
        if not (outcome.relevant or outcome.entries or outcome.values):
            return Brought.OFF_TOPIC
        return Brought.NEW if self.is_new else Brought.NOTHING_NEW


@dataclass(slots=True)
class Novelty:
    """The hashes of what each site has said. The same book in a second shop is new, but a mirror's page is not."""

    _recent: set[int] = field(default_factory=set)
    _older: set[int] = field(default_factory=set)
    _sites_with_records: set[int] = field(default_factory=set)

    def gain(self, outcome: Outcome) -> Gain:
        """Compare a page with those before it, and remember it."""
        summary, site = outcome.outlinks.summary, crc32(urls.site(outcome.url).encode()) << 32
        fingerprints = {crc32(each.encode()) for each in summary.fingerprints}
        is_copy = self._add(fingerprints) < len(fingerprints)
        stated = outcome.values.encode().splitlines()
        values = self._add({site | crc32(value) for value in stated})
        is_own_page = outcome.has_main and self._add({site | crc32(b"own " + value) for value in stated}) > 0
        if values:
            self._sites_with_records.add(site)
        new = self._add({site | each for each in summary.sentences})
        if site in self._sites_with_records:
            text = new / _FULL_SENTENCES if outcome.outlinks.links else 0.0  # One without links is a download.
        elif summary.sentences:
            text = new / len(summary.sentences) / _FULL_TEXT
        else:  # The graph keeps no sentences, so a page that is read back from it is new unless it is a copy.
            text = bool(fingerprints)
        return Gain(values, 0.0 if is_copy else min(1.0, text), is_copy, is_own_page)

    def _add(self, hashes: set[int]) -> int:
        """The number that are new."""
        new = len(hashes - self._recent - self._older)
        self._recent |= hashes
        if len(self._recent) > _REMEMBERED:
            self._older, self._recent = self._recent, set()
        return new
