"""One row for each fetched page."""

from collections.abc import Iterator

from ontocrawl.graph.graph import Graph, Row
from ontocrawl.ontology.domain import Domain


def columns(domain: Domain) -> list[str]:
    return ["page", "status", "relevance", "relevant", "title", "fetched", "reason"]


def rows(graph: Graph, domain: Domain) -> Iterator[Row]:
    return graph.select("export/pages")
