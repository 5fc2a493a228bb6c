"""Reading a store."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pyoxigraph as ox

from ontocrawl.graph.graph import Graph
from ontocrawl.graph.layout import Layout
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.saved import saved_domain


@dataclass(frozen=True)
class Reader:
    layout: Layout
    domain: Domain
    graph: Graph


@contextmanager
def read_store(folder: Path) -> Iterator[Reader]:
    layout = Layout(folder)
    layout.read_manifest()
    with layout.lock(shared=True):
        number = layout.read_manifest().generation
        domain = saved_domain(layout.domain(number))
        store = ox.Store.read_only(str(layout.oxigraph(number)))
        yield Reader(layout, domain, Graph(store, domain.prefixes, domain.queries))
