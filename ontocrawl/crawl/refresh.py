"""What a run asks for again, although the store has an answer."""

from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from pyoxigraph import Literal

from ontocrawl.crawl.plan import Plan
from ontocrawl.rdf import XSD, node
from ontocrawl.settings import Render
from ontocrawl.store.graph import Graph, Row
from ontocrawl.web import urls
from ontocrawl.web.messages import Headers, timestamp

_LONGEST_AGE = 1000 * 365 * 24 * 3600
_VALIDATORS = {"If-None-Match": "etag", "If-Modified-Since": "modified"}


class Due(NamedTuple):
    """The URLs to ask for again."""

    pages: dict[str, Headers]
    """In order, each with the headers that make its request conditional."""
    documents: set[str]
    """Sitemaps and the like, which are read in their own time."""


def due_again(graph: Graph, plan: Plan) -> Due:
    """What has aged, what was diverted to a passing notice, and the empty shells that can now be rendered."""
    due, seeds = Due({}, set()), set(plan.all_seeds)
    for row in _aged(graph, plan.settings.refresh):
        if row["isDocument"] and row["page"] not in seeds:
            due.documents.add(row["page"])
        else:
            due.pages[row["page"]] = tuple((header, row[name]) for header, name in _VALIDATORS.items() if row[name])
    due.pages.update((row["page"], ()) for row in graph.select("crawl/diverted"))
    for row in graph.select("crawl/shells"):
        if plan.settings.for_site(urls.site(row["page"])).render is not Render.NEVER:
            due.pages[row["page"]] = ()
    return due


def _aged(graph: Graph, age: float | None) -> list[Row]:
    if age is None:
        return []
    limit = timestamp(datetime.now(UTC) - timedelta(seconds=min(age, _LONGEST_AGE)))
    return list(graph.select("crawl/aged", limit=Literal(limit, datatype=node(XSD.dateTime))))
