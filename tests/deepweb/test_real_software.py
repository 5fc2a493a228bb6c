"""Stock Datasette and MkDocs, each given a few books, then crawled and searched."""

import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from importlib.util import find_spec

import pytest

import ontocrawl
from tests.deepweb.shops import AUSTEN, BOOKS, RENDER, needs_chromium

ABSENT = "9780141439587"


def needs(package):
    return pytest.mark.skipif(not find_spec(package), reason=f"{package} is not installed")


@contextmanager
def running(*arguments):
    """Run a Python module as a server on loopback, with a free port as its last argument."""
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    command = [sys.executable, "-m", *map(str, arguments), str(port)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None and not is_listening(port):
                time.sleep(0.1)
            assert server.poll() is None, f"{arguments[0]} did not start"
            yield f"http://127.0.0.1:{port}/"
        finally:
            server.kill()


def is_listening(port):
    with socket.socket() as attempt:
        return attempt.connect_ex(("127.0.0.1", port)) == 0


@needs("datasette")
def test_datasette(tmp_path):
    with closing(sqlite3.connect(tmp_path / "library.db")) as database, database:
        database.execute("CREATE TABLE books (id INTEGER PRIMARY KEY, title, author, publisher, isbn, price)")
        database.executemany("INSERT INTO books VALUES (NULL, :title, :author, :publisher, :isbn, :price)", BOOKS)
    store = {"store": tmp_path / "store", "delay": 0, "workers": 1}
    with running("datasette", tmp_path / "library.db", "--host", "127.0.0.1", "--port") as home:
        assert ontocrawl.run(home, same_site=True, max_pages=12, **store).entries == 1
        by_author, lacking = (ontocrawl.search(term, **store) for term in ("author=Austen", f"isbn={ABSENT}"))
    assert [(row["title"], row["isbn"]) for row in by_author.records] == [(b["title"], b["isbn"]) for b in BOOKS[:5]]
    assert [(answer.outcome, answer.verified) for answer in lacking.answers] == [("no-hits", True)]


@needs("mkdocs")
@needs_chromium
def test_mkdocs(tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "mkdocs.yml").write_text("site_name: Books\ntheme: {name: mkdocs, highlightjs: false}\nnav: [index.md]")
    listed = (f"- [{book['title']}]({book['isbn']}.md) by {book['author']}" for book in BOOKS[4:])
    (tmp_path / "docs" / "index.md").write_text("\n".join(["# Books by our favourite authors\n", *listed]))
    for book in BOOKS:
        text = "# {title}\n\n- Author: {author}\n- Publisher: {publisher}\n- ISBN: {isbn}\n".format_map(book)
        (tmp_path / "docs" / f"{book['isbn']}.md").write_text(text)
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "--quiet"], cwd=tmp_path, check=True)
    store = {"store": tmp_path / "store", "delay": 0, "workers": 1}
    with running("http.server", "--bind", "127.0.0.1", "--directory", tmp_path / "site") as home:
        ontocrawl.run(home, same_site=True, max_depth=1, **store)
        assert ontocrawl.search("author=Austen", **store).answers[0].reason == "needs-script"
        findings = ontocrawl.search("author=Austen", **store, **RENDER)
    assert [row["title"] for row in findings.records] == AUSTEN
    assert all(row["isbn"] for row in findings.records)
