"""A snapshot of a store, as a child process of the server opens it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TypeVar, cast

import pyoxigraph as ox

from ontocrawl.store.files.folder import Manifest, StoreFolder
from ontocrawl.store.files.ontology import stored_domain
from ontocrawl.store.graph import Graph
from ontocrawl.store.reader import StoreReader

Function = TypeVar("Function", bound=Callable[..., object])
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
    """A snapshot that a child process has opened. The ontology is loaded only when a task asks for `reader`."""

    def __init__(self, files: SnapshotFiles) -> None:
        self.files = files
        self.graph = Graph(ox.Store.read_only(str(files.folder)), files.prefixes, files.queries)
        self.call_once = lru_cache(_REMEMBERED)(lambda function, *arguments: function(self, *arguments))

    @cached_property
    def reader(self) -> StoreReader:
        layout, manifest = self.files.layout, self.files.manifest
        return StoreReader(layout, manifest, stored_domain(layout, manifest), self.graph, self.files.folder)


def remembered(function: Function) -> Function:
    """Cache a function whose first argument is a snapshot. A snapshot never changes, and takes its cache with it."""
    return cast(Function, lambda snapshot, *arguments: snapshot.call_once(function, *arguments))
