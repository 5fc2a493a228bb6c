"""One row for each fetched page."""

from collections.abc import Iterator

from ontocrawl.ontology.domain import Domain
from ontocrawl.store.graph import Graph, Row


def columns(domain: Domain) -> list[str]:
    return ["page", "status", "relevance", "relevant", "title", "fetched", "reason"]


def rows(graph: Graph, domain: Domain) -> Iterator[Row]:
    return graph.select("export/pages")
