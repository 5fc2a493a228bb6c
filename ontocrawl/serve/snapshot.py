"""A snapshot of a store, as a child process of the server opens it."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import pyoxigraph as ox

from ontocrawl.ontology.domain import Domain
from ontocrawl.store.files.folder import Manifest, StoreFolder
from ontocrawl.store.files.ontology import stored_domain
from ontocrawl.store.graph import Graph
from ontocrawl.store.reader import StoreReader

if TYPE_CHECKING:
    from ontocrawl.ontology.shape import RecordShape

Result = TypeVar("Result")
_REMEMBERED = 16


@dataclass(frozen=True)
class SnapshotFiles:
    """All that another process needs to read what a `StoreReader` reads."""

    folder: Path
    layout: StoreFolder = field(compare=False)
    manifest: Manifest = field(compare=False)
    prefixes: dict[str, str] = field(compare=False)
    queries: dict[str, str] = field(compare=False)

    @classmethod
    def of(cls, reader: StoreReader) -> "SnapshotFiles":
        graph = reader.graph
        return cls(reader.files, reader.layout, reader.manifest, graph.prefixes, dict(graph.queries))


class OpenSnapshot:
    """The graph at once, and the ontology only when a task asks for it. It never changes, so results can be kept."""

    def __init__(self, files: SnapshotFiles) -> None:
        self.files = files
        self.graph = Graph(ox.Store.read_only(str(files.folder)), files.prefixes, files.queries)
        self._call = lru_cache(_REMEMBERED)(lambda function, *arguments: function(self, *arguments))

    @cached_property
    def reader(self) -> StoreReader:
        files = self.files
        return StoreReader(files.layout, files.manifest, self._domain, self.graph, files.folder)

    @cached_property
    def shapes(self) -> "dict[str, RecordShape]":
        from ontocrawl.store.export.records import shapes_by_iri

        return shapes_by_iri(self._domain)

    def remembered(self, function: Callable[..., Result], *arguments: Hashable) -> Result:
        """`function(self, *arguments)`, worked out only once."""
        result: Any = self._call(function, *arguments)
        return result  # type: ignore[no-any-return]

    @cached_property
    def _domain(self) -> Domain:
        return stored_domain(self.files.layout, self.files.manifest)
