"""The full-text index: SQLite's FTS5, in files of the store that only readers write.

A search first brings its file in step with the graph, reading only what has changed. So a crawl spends nothing on it,
and the files may be deleted at any time.
"""

import json
import math
import sqlite3
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from hashlib import blake2b
from pathlib import Path
from typing import Any

from ontocrawl.errors import StoreError
from ontocrawl.fulltext.documents import PageDocuments, RowDocuments, Searchable, SearchDocument
from ontocrawl.fulltext.terms import Search, indexed
from ontocrawl.parallel import in_batches
from ontocrawl.store.files.folder import locked
from ontocrawl.store.graph import Row
from ontocrawl.store.reader import StoreReader
from ontocrawl.web import urls

_VERSION = 4
"""Raise it when the tables or the tokens change, and older files are built anew."""
_BATCH = 200
_QUIET_BELOW = 1000
_TITLE_WEIGHT = 8
_TABLES = f"""
    CREATE TABLE state (graph);
    CREATE TABLE documents (id INTEGER PRIMARY KEY AUTOINCREMENT, key UNIQUE, version, page, title, text, row);
    CREATE VIRTUAL TABLE tokens USING fts5 (title, text, content = '', tokenize = ascii);
    PRAGMA user_version = {_VERSION};
"""


class Matches(list[Row]):
    """A stretch of a search's results, best first. `total` is how many there are in all."""

    def __init__(self, rows: Iterable[Row], total: int) -> None:
        super().__init__(rows)
        self.total = total


class TextIndex:
    """Searches one snapshot of a store. It holds nothing open between calls."""

    def __init__(self, reader: StoreReader, notify: Callable[[str], None] = lambda message: None) -> None:
        self._reader = reader
        self._notify = notify

    def find(
        self, words: str, kind: Searchable, only: Container[str] | None = None, limit: int | None = 10, offset: int = 0
    ) -> Matches:
        """Each row has `kind`, `title`, `page`, `site`, `snippet`, the `marks` in that, and an item's `values`."""
        search = Search(words)
        with self._current(kind) as database:
            found = [id for id, key in _ranked(database, search) if only is None or key in only]
            select = "SELECT key, page, title, text, row FROM documents WHERE id = ?"
            documents = [SearchDocument(*database.execute(select, (id,)).fetchone()) for id in found[offset:][:limit]]
        if kind is Searchable.PAGE:  # Their text is in the archive already, so it is not kept a second time.
            whole = {each.key: each for each in PageDocuments(self._reader).read(each.key for each in documents)}
            documents = [whole.get(each.key, each) for each in documents]
        return Matches((_row(kind, document, search) for document in documents), len(found))

    def keys(self, words: str, kind: Searchable) -> list[str]:
        """The IRIs of all that match, best first."""
        search = Search(words)
        with self._current(kind) as database:
            return [key for _, key in _ranked(database, search)]

    def update(self, kind: Searchable) -> None:
        """Do now the work that the next search would have to wait for."""
        with self._current(kind):
            pass

    @contextmanager
    def _current(self, kind: Searchable) -> Iterator[sqlite3.Connection]:
        """The index, brought up to date. One caller has it at a time, since each brings it to its own snapshot."""
        folder = self._reader.layout.folder
        with ExitStack() as held:
            try:
                held.enter_context(locked(folder / f"ontocrawl.{kind}s.lock", wait=math.inf))
                path = folder / f"{kind}-search.sqlite"
            except OSError:  # The folder is read-only. SQLite takes no name to mean a temporary file.
                path = None
            try:
                if path and not _is_usable(path):
                    path.unlink(missing_ok=True)
                with closing(sqlite3.connect(path or "")) as database:
                    self._update(database, kind)
                    yield database
            except sqlite3.Error as error:
                if path and not isinstance(error, sqlite3.OperationalError):  # It is damaged.
                    path.unlink()
                raise StoreError(f"Cannot use the search index in {folder}: {error}. Try again.") from error

    def _update(self, database: sqlite3.Connection, kind: Searchable) -> None:
        if database.execute("PRAGMA user_version").fetchone() == (0,):
            database.executescript(_TABLES)
        state = self._state()
        if database.execute("SELECT 1 FROM state WHERE graph = ?", (state,)).fetchone():
            return
        source = PageDocuments(self._reader) if kind is Searchable.PAGE else RowDocuments(self._reader, kind)
        versions = source.versions()
        with database:
            database.execute("DELETE FROM state")
            _forget(database, versions)
        known = {key for (key,) in database.execute("SELECT key FROM documents")}
        missing = [key for key in versions if key not in known]
        if len(missing) >= _QUIET_BELOW:
            self._notify(f"Indexing {len(missing):,} {kind}s, which later searches need not wait for.")
        for batch in in_batches(source.read(missing), _BATCH):
            with database:  # An interrupted update keeps what it has done.
                for document in batch:
                    _add(database, document, versions[document.key])
        with database:
            database.execute("INSERT INTO state VALUES (?)", (state,))

    def _state(self) -> str:
        """A digest of the names and sizes of the graph's files. Oxigraph only ever adds files or appends to them."""
        files = (file for file in self._reader.files.iterdir() if file.suffix in (".sst", ".log"))
        sizes = sorted((file.name, file.stat().st_size) for file in files)
        return blake2b(repr([self._reader.manifest.generation, sizes]).encode(), digest_size=16).hexdigest()


def _is_usable(path: Path) -> bool:
    """False for a file that is damaged, or that another version made."""
    try:
        with closing(sqlite3.connect(path)) as database:
            return bool(database.execute("PRAGMA user_version").fetchone() == (_VERSION,))
    except sqlite3.DatabaseError:
        return False


def _add(database: sqlite3.Connection, document: SearchDocument, version: str) -> None:
    text = document.text if document.values else ""
    fields = document.key, version, document.page, document.title, text, document.values
    added = database.execute("INSERT INTO documents VALUES (NULL, ?, ?, ?, ?, ?, ?)", fields)
    tokens = added.lastrowid, indexed(document.title), indexed(f"{document.text} {document.aliases}")
    database.execute("INSERT INTO tokens (rowid, title, text) VALUES (?, ?, ?)", tokens)


def _forget(database: sqlite3.Connection, versions: dict[str, str]) -> None:
    """Drop the documents that changed or went.

    FTS5 cannot delete tokens without the text, so theirs stay behind unreachable. Once most are, all is indexed anew.
    """
    known = database.execute("SELECT id, key, version FROM documents").fetchall()
    stale = [(id,) for id, key, version in known if versions.get(key) != version]
    database.executemany("DELETE FROM documents WHERE id = ?", stale)
    if database.execute("SELECT COUNT(*) FROM tokens_docsize").fetchone()[0] > 2 * (len(known) - len(stale)):
        database.execute("DELETE FROM documents")
        database.execute("INSERT INTO tokens (tokens) VALUES ('delete-all')")


def _ranked(database: sqlite3.Connection, search: Search) -> list[Any]:
    query = f"""SELECT id, key FROM tokens JOIN documents ON id = tokens.rowid WHERE tokens MATCH ?
        ORDER BY bm25(tokens, {_TITLE_WEIGHT}, 1), key"""
    return database.execute(query, (str(search),)).fetchall()


def _row(kind: Searchable, document: SearchDocument, search: Search) -> Row:
    snippet, marks = search.snippet(document.text)
    return {
        "kind": kind.value,
        "title": document.title,
        "page": document.page,
        "site": urls.site(document.page),
        "snippet": snippet,
        "marks": marks,
        "values": json.loads(document.values) if document.values else None,
    }
