"""What the frontier learns from a page. The crawl loop imports this, so it imports no parser."""

from enum import IntEnum
from typing import NamedTuple

from ontocrawl.rdf import Term


class Detail(IntEnum):
    """How much the frontier wants to hear about links. The facts are the same at every level."""

    NONE = 0
    LINKS = 1
    CONTEXT = 2


class Link(NamedTuple):
    """A link of a page, with its context."""

    target: str
    anchor: str = ""
    nofollow: bool = False
    nearby: str = ""
    """The text on either side."""
    is_next: bool = False
    """It is marked `rel="next"`."""
    stamped: str = ""
    """The target with the session id that the page stamped on it, if it has one."""


class PageSummary(NamedTuple):
    """The little of a page's text that link scoring learns from."""

    opening: str = ""
    fingerprints: tuple[Term, ...] = ()
    sentences: tuple[int, ...] = ()
    """The lowest hashes of its sentences: a fair sample of them, by which text that was seen before is known."""


class Outlinks(NamedTuple):
    """A page's links and summary, which travel from the worker to the crawl loop."""

    links: tuple[Link, ...] = ()
    dropped: tuple[tuple[str, int], ...] = ()
    """Named reasons, each with the number of links that it cost."""
    language: str = ""
    summary: PageSummary = PageSummary()
    canonical: str = ""
    """The URL that the page gives as its own, if that is another."""
