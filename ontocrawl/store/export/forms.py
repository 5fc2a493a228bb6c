"""One row for each form on each page, with its fields as that page labels them."""

from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import groupby
from operator import itemgetter

from pyoxigraph import NamedNode

from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.names import local_name
from ontocrawl.store.graph import Graph, Row

COLUMNS = ("page", "form", "kind", "entry", "score", "method", "action", "fields")


def rows(graph: Graph, domain: Domain) -> Iterator[Row]:
    fields_of = lru_cache(1024)(partial(_fields, graph))
    for row in graph.select("export/forms"):
        fields = fields_of(row.pop("reading"))
        yield row | {"fields": fields}


def _fields(graph: Graph, reading: str) -> list[Row]:
    fields = []
    for _, same_field in groupby(graph.select("export/fields", reading=NamedNode(reading)), itemgetter("field")):
        matches = list(same_field)
        concepts = dict.fromkeys(local_name(match["concept"]) for match in matches if match["concept"])
        fields.append({key: matches[0][key] for key in ("name", "type", "label")} | {"concepts": list(concepts)})
    return fields
