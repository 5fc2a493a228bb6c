"""What goes to a worker, and what comes back. The main process needs these, but none of the extractors."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ontocrawl.extraction.outlinks import Detail, Outlinks
from ontocrawl.extraction.templates.template import SiteTemplate
from ontocrawl.web import urls
from ontocrawl.web.messages import Response, Role


@dataclass(frozen=True, slots=True)
class Outcome:
    """What became of one response."""

    url: str
    status: int = 0
    reason: str = ""
    """Why it was not fetched or not analysed."""
    redirect: str = ""
    is_page: bool = False
    relevance: float = 0.0
    relevant: bool = False
    entries: int = 0
    """Entries that this worker has not met before. Site decisions may revise this and `records`."""
    records: int = 0
    values: str = ""
    """The values of its records, one a line."""
    has_main: bool = False
    outlinks: Outlinks = Outlinks()
    documents: tuple[tuple[str, Role], ...] = ()
    """Sitemaps and the like that its batch named. The batch's last outcome has them all."""

    @classmethod
    def of(cls, response: Response, **found: Any) -> "Outcome":
        redirect = (response.location and urls.resolve(response.location, response.url)) or ""
        return cls(response.url, response.status, redirect=redirect, **found)


@dataclass(frozen=True, slots=True)
class Batch:
    """Responses to analyse together."""

    responses: Sequence[Response]
    epoch: int = 0
    """Rises when facts are retracted, after which shared things must be described again."""
    detail: Detail = Detail.NONE
    templates: Mapping[str, SiteTemplate] = field(default_factory=dict)
    """By the IRI of each of their sites that has one, the template to read records with."""
    is_past: bool = False
    """These versions have been replaced, and only their prices are wanted."""


@dataclass(frozen=True, slots=True)
class Analysis:
    """The facts of a batch, and the outcome of each response."""

    ntriples: bytes
    outcomes: list[Outcome]
