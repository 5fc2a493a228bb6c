"""Reading a store."""

import io
import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import IO, TYPE_CHECKING, Self

import pyoxigraph as ox

from ontocrawl.api.calls import as_list, as_member
from ontocrawl.api.exports import write_export
from ontocrawl.errors import QueryError, StoreError
from ontocrawl.fulltext.documents import Searchable
from ontocrawl.fulltext.export import text_rows
from ontocrawl.fulltext.index import Matches, TextIndex
from ontocrawl.fulltext.selection import Selection
from ontocrawl.paths import user_path
from ontocrawl.pipeline.upgrade import open_reader
from ontocrawl.settings import DEFAULT_STORE
from ontocrawl.store.export import forms, items, records
from ontocrawl.store.graph import Results, Row
from ontocrawl.store.query.formats import Format, python_rows, term_rows
from ontocrawl.store.query.user_queries import Parameter, UserQuery, evaluating, named_queries, prepare
from ontocrawl.store.reader import StoreReader
from ontocrawl.store.status import Status, status

if TYPE_CHECKING:
    import owlready2
    import rdflib


class Store:
    """A store as it was when it was opened. It never gets in the way of a crawl, and a crawl does not change it."""

    def __init__(
        self,
        folder: str | Path = DEFAULT_STORE,
        *,
        allow_service: bool = False,
        notify: Callable[[str], None] = lambda message: None,
    ) -> None:
        """`notify` is told when a search has to wait for the index."""
        self._notify = notify
        folder = user_path(folder)
        self.folder = folder.absolute()
        self._allow_service = allow_service
        self._held = ExitStack()
        self._opened: StoreReader | None = self._held.enter_context(open_reader(folder))
        weakref.finalize(self, self._held.close)

    def query(self, query: str | Path, /, **parameters: Parameter | Iterable[Parameter]) -> list[Row]:
        """The rows of a named query, a file or SPARQL. A keyword fills the query's `VALUES ?keyword { UNDEF }`."""
        with evaluating():
            results = self._results(query, parameters)
            if isinstance(results, ox.QueryBoolean):
                raise QueryError("An ASK query has no rows. Use `ask`.")
            return list(python_rows(*term_rows(results)))

    def ask(self, query: str | Path, /, **parameters: Parameter | Iterable[Parameter]) -> bool:
        """The answer to an ASK query. For any other, whether it has a result."""
        with evaluating():
            results = self._results(query, parameters)
            return bool(results) if isinstance(results, ox.QueryBoolean) else next(results, None) is not None

    def queries(self) -> dict[str, str]:
        """The question that each named query answers."""
        return named_queries(self._reader.graph.queries)

    def pages(self) -> Iterator[Row]:
        """Each fetched page."""
        # Each of these is a generator, which holds on to `self`, so the snapshot outlasts `Store(folder).pages()`.
        yield from self._reader.graph.select("export/pages")

    def forms(self) -> Iterator[Row]:
        """Each form on each page."""
        yield from forms.rows(self._reader.graph, self._reader.domain)

    def entries(self) -> Iterator[Row]:
        """Each search form of the domain once, with one of the pages that it is on."""
        seen: set[str] = set()
        for row in self.forms():
            if row["entry"] and row["form"] not in seen:
                seen.add(row["form"])
                yield row

    def records(self) -> Iterator[Row]:
        """What each page says of each thing."""
        yield from records.rows(self._reader.graph, self._reader.domain)

    def items(self) -> Iterator[Row]:
        """Each thing on each site once, with all that the site's pages say of it."""
        yield from items.item_rows(self._reader.graph, self._reader.domain)

    def status(self) -> Status:
        return status(self._reader)

    def texts(
        self,
        *,
        markdown: bool = False,
        words: str | None = None,
        site: str | Iterable[str] = (),
        of_class: str | None = None,
        relevant: bool = False,
    ) -> Iterator[Row]:
        """The main text of each page, narrowed as for `export`."""
        only = Selection(words, as_list(site), of_class, relevant).things(self._reader, Searchable.PAGE, self._notify)
        yield from text_rows(self._reader, only, markdown=markdown)

    def find(
        self,
        words: str,
        kind: str = "item",
        *,
        site: str | Iterable[str] = (),
        of_class: str | None = None,
        relevant: bool = False,
        limit: int | None = 10,
        offset: int = 0,
    ) -> Matches:
        """The items, records or pages that hold all the words, best first. The list's `total` counts them all."""
        wanted = as_member(Searchable, kind.removesuffix("s"))
        only = Selection(None, as_list(site), of_class, relevant).things(self._reader, wanted)
        return TextIndex(self._reader, self._notify).find(words, wanted, only, limit, offset)

    def export(
        self,
        what: str,
        to: str | Path | IO[bytes],
        format: str | None = None,
        *,
        words: str | None = None,
        site: str | Iterable[str] = (),
        of_class: str | None = None,
        relevant: bool = False,
    ) -> None:
        """Write an export, or the part of it that the keywords select. A file's suffix sets the default format."""
        selection = Selection(words, as_list(site), of_class, relevant)
        target = user_path(to) if isinstance(to, str | Path) else to
        write_export(self._reader, what, target, format, selection, self._notify)

    def to_rdflib(self, query: str | Path | None = None) -> "rdflib.Graph":
        """A copy in memory of the whole graph, or of what a CONSTRUCT or DESCRIBE query gives."""
        import rdflib

        with evaluating():
            triples = self._results(query or "CONSTRUCT WHERE { ?s ?p ?o }", {})
            if not isinstance(triples, ox.QueryTriples):
                raise QueryError("Only CONSTRUCT and DESCRIBE give a graph. For rows use `query`.")
            graph = rdflib.Graph().parse(data=triples.serialize(format=ox.RdfFormat.N_TRIPLES), format="nt")
        for prefix, namespace in self._reader.graph.prefixes.items():
            graph.bind(prefix, namespace, replace=True)
        return graph

    def to_owlready2(self) -> "owlready2.World":
        """The ontology with the entries and records as its individuals, as in `export owl`."""
        from ontocrawl.ontology.io.owlready import load_world

        out = io.BytesIO()
        self.export("owl", out, Format.TURTLE)
        world = load_world(quad.triple for quad in ox.parse(out.getvalue(), ox.RdfFormat.TURTLE, lenient=True))
        for each in world.properties():
            if each.iri in self._reader.domain.concepts:
                each.python_name = each.name  # Or `book.title` might mean dcterms:title, whichever was loaded last.
        return world

    def serve(self, port: int | None = None, *, changes: bool = False, allow_origin: str | Iterable[str] = ()) -> str:
        """Start the web page and the endpoint, until `close`, and give the page's URL. They follow a crawl.

        With `changes`, the URL ends in a token that lets the page change the store.
        """
        from ontocrawl.api.actions import ACTIONS
        from ontocrawl.serve.limits import QueryLimits
        from ontocrawl.serve.server import serving

        limits, actions = QueryLimits(allow_service=self._allow_service), ACTIONS if changes else None
        return self._held.enter_context(
            serving(self.folder, port, limits, actions=actions, origins=as_list(allow_origin))
        )

    def close(self) -> None:
        self._opened = None
        self._held.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<ontocrawl.Store at {self.folder}>"

    @property
    def _reader(self) -> StoreReader:
        if not self._opened:
            raise StoreError(f"This view of {self.folder} is closed. Open the store again.")
        return self._opened

    def _results(self, query: str | Path, parameters: dict[str, Parameter | Iterable[Parameter]]) -> Results:
        graph = self._reader.graph
        return UserQuery(prepare(graph, query, parameters), self._allow_service).ask(graph)
