"""A site's template as plain data, which is sent to the workers and marks the pages that were read with it.

Every command that writes a store imports this module, so it imports the locators only when they are needed.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from hashlib import blake2b
from typing import TYPE_CHECKING, NamedTuple

from ontocrawl.rdf import iri_of, mint
from ontocrawl.text.tokens import words

if TYPE_CHECKING:
    from ontocrawl.extraction.templates.wrapper import Wrapper

WITH_LISTINGS = "+"
"""Ends the mark of a template that may change the records of listings, too."""


@dataclass(frozen=True)
class Example:
    """What a user has said of one page: the right value of a property, that it has none, or that there is no record."""

    page: str
    record_class: str
    property: str = ""
    """Its IRI. Empty if the example says that there is no record."""
    values: tuple[str, ...] = ()
    """As the user wrote them."""
    item: str = ""
    """The name of the listing's item that it is about. Empty for the page's own record."""
    label: str = ""
    """The text that introduces the value on the page."""
    taught_at: str = ""
    wrapper_json: str = field(default="", repr=False)
    """Empty if the page was already read rightly, by earlier examples or from what it does not show."""

    @cached_property
    def iri(self) -> str:
        return iri_of(mint("example", self.page, self.record_class, self.item, self.property))

    @cached_property
    def wrapper(self) -> "Wrapper":
        return _wrapper(self.wrapper_json)

    def with_wrapper(self, wrapper: "Wrapper") -> "Example":
        label = next((locator.label for locator in wrapper.locators if self.values), "")
        return replace(self, wrapper_json=wrapper.to_json(), label=label)


class UnaidedRecord(NamedTuple):
    """What the reader made of a page's own record unaided. From these the site knows which of its pages are weak."""

    record_class: str
    """Its key."""
    standing: str
    """`sure`, `likely` or, for what is not quite a record, `near`."""
    name: str
    """A hash of its name."""
    seen: frozenset[str]
    """The keys of the fields that it is sure of from the visible page."""
    stated: frozenset[str]
    """And those that it is sure of from markup."""

    def is_sure_of(self, key: str) -> bool:
        return key in self.seen or key in self.stated

    def __str__(self) -> str:
        return " ".join((*self[:3], ",".join(sorted(self.seen)), ",".join(sorted(self.stated))))

    @classmethod
    def parse(cls, text: str) -> "UnaidedRecord":
        record_class, standing, name, *keys = text.split(" ")
        return cls(record_class, standing, name, *(frozenset(filter(None, each.split(","))) for each in keys))


@dataclass(frozen=True)
class TemplatePosition:
    """Where a site's surest pages keep a field, and what only looks like its value."""

    record_class: str
    key: str
    """Of the field. Both are keys, as in a summary."""
    wrapper_json: str
    furniture: tuple[str, ...]
    """Hashes of texts that stand on nearly every page."""
    fills: bool
    """False if the sample's weak pages have nothing there, so that others are not worth reading again."""
    paths: tuple[tuple[str, ...], ...]
    """The path shapes of the pages that it was learned from."""

    @cached_property
    def wrapper(self) -> "Wrapper":
        return _wrapper(self.wrapper_json)

    def bears_on(self, url: str, summary: UnaidedRecord) -> bool:
        if summary.record_class != self.record_class:
            return False
        if summary.standing == "near":
            return path_shape(url) in self.paths
        return (self.fills and not summary.is_sure_of(self.key)) or summary.name in self.furniture


@dataclass(frozen=True)
class SiteTemplate:
    """All that is known of a site from outside any one page."""

    examples: tuple[Example, ...] = ()
    """Those that have wrappers, oldest first."""
    positions: tuple[TemplatePosition, ...] = ()

    @cached_property
    def digest(self) -> str:
        """Of the examples. They bear on every page of the site."""
        digest = _digest([f"{each.iri} {each.values} {each.wrapper_json}" for each in self.examples])
        return digest + WITH_LISTINGS * any(each.item or not each.property for each in self.examples)

    def positions_for(self, url: str, summaries: Sequence[UnaidedRecord]) -> list[TemplatePosition]:
        return [each for each in self.positions if any(each.bears_on(url, summary) for summary in summaries)]

    def mark(self, url: str, summaries: Sequence[UnaidedRecord]) -> str:
        """A digest of what bears on a page, or nothing. While it stays the same, so do the page's records."""
        own = [f"{each.key} {each.furniture} {each.wrapper_json}" for each in self.positions_for(url, summaries)]
        return _digest(own) + self.digest


def path_shape(url: str) -> tuple[str, ...]:
    """The folders of a URL. One with a digit or several hyphens names the one page, and is given as `*`."""
    folders = url.partition("?")[0].rstrip("/").split("/")[3:-1]
    return tuple("*" if re.search(r"\d|-.*-", step) else step for step in folders)


def text_hash(text: str) -> str:
    return _digest(words(text))[:8]


def _digest(parts: Sequence[str]) -> str:
    return blake2b(" ".join(parts).encode(), digest_size=8).hexdigest() if parts else ""


@lru_cache(1024)
def _wrapper(text: str) -> "Wrapper":
    from ontocrawl.extraction.templates.wrapper import Wrapper

    return Wrapper.from_json(text or "{}")
