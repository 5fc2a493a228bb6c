"""How much of a hidden catalogue `ontocrawl surface` recovers, and for how many requests.

    python benchmarks/surface.py [--seed N] [--books truth.jsonl] [FORM ...]

Each catalogue holds 2,000 books that no link reaches. The target is 90% of them in at most three times the requests
that paging through all of them would take. Every request of the command counts, robots.txt and the form included,
and a book counts once its ISBN is in `export records`. With --books, titles, authors and publishers are real.
"""

import argparse
import json
import math
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl

from catalogue import Book, Catalogue, Design, generate
from common import ontocrawl

SIZE = 2000
DESIGNS = [
    Design("one box", 10, "words", "title"),
    Design("one box", 20, "substrings", "relevance"),
    Design("fielded", 25, "words", "stock"),
    Design("search by", 20, "words", "relevance"),
    Design("box and menu", 20, "substrings", "title"),
    Design("menus", 50, "words", "stock"),
    Design("price range", 25, "words", "relevance"),
    Design("titles only", 10, "words", "stock"),
]


@contextmanager
def serving(catalogue: Catalogue, coverage: list[int]) -> Iterator[str]:
    """`coverage` gets the number of books shown so far, after each request."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            path, _, query = self.path.partition("?")
            page = catalogue.results(dict(parse_qsl(query))) if path == "/search" else catalogue.home()
            coverage.append(len(catalogue.shown))
            self.send_response_only(200 if path in ("/", "/search") else 404)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.end_headers()
            self.wfile.write(page.encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_address[1]}/"
        server.shutdown()


def measure(design: Design, books: list[Book]) -> str:
    catalogue, coverage = Catalogue(design, books), list[int]()
    paging = math.ceil(len(books) / design.page_size)
    with serving(catalogue, coverage) as url, tempfile.TemporaryDirectory() as store:
        ontocrawl("run", url, "--store", store, "--delay", "0")
        coverage.clear()
        ontocrawl("surface", "--store", store, "--delay", "0", "--budget", str(3 * paging - 1))  # One is robots.txt.
        rows = map(json.loads, ontocrawl("export", "records", "--store", store, "--format", "jsonl").splitlines())
        recovered = len({row["isbn"] for row in rows} & {book["isbn"] for book in books}) / len(books)
    reached = next((f"{at / paging:.2f}" for at, shown in enumerate(coverage, 1) if shown >= 0.9 * len(books)), "-")
    cells = (*vars(design).values(), f"{recovered:.1%}", f"{len(coverage) / paging:.2f}", reached)
    return " | ".join(map(str, cells))


def with_real_names(books: list[Book], truth: Path) -> list[Book]:
    records = [record for line in truth.read_text().splitlines() for record in json.loads(line)["records"]]
    whole = [record for record in records if all(record.get(key) for key in ("title", "author", "publisher"))]
    return [
        {**book, "title": real["title"], "author": real["author"][0], "publisher": real["publisher"]}
        for book, real in zip(books, whole, strict=False)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("forms", nargs="*", help="only the designs with these forms")
    parser.add_argument("--seed", type=int, default=2)
    parser.add_argument("--books", type=Path)
    arguments = parser.parse_args()
    books = generate(SIZE, arguments.seed)
    books = with_real_names(books, arguments.books) if arguments.books else books
    print(f"{len(books):,} books\nform | page | matching | order | recovered | requests / paging | to show 90%")
    for design in DESIGNS:
        if design.form in arguments.forms or not arguments.forms:
            print(measure(design, books), flush=True)


if __name__ == "__main__":
    main()
