# /// script
# dependencies = ["warcio"]
# ///
"""Crawl and search stock web software: `realsites.py BOOKS_DATASET sites/NAME.sh...`.

Each site serves 240 books, inside a network namespace that has only loopback (so this needs root).
A row is a book if its ISBN and title are right. For each site:

found    the share of the books in `export items` after a default crawl of 360 pages
clean    the share of those rows that are the first to name a book of the site
entries  how many entries the site was given; each has one or two search forms
search   F1 of `search` over three authors, two ISBNs, and an ISBN that the site lacks
surface  the share of the books after a crawl of 5 pages and `surface --budget 400`
"""

import argparse
import json
import os
import random
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import mean

from accuracy import same_title
from common import ONTOCRAWL, Row, count, export, ontocrawl, read_jsonl, read_truth

PORT, SIZE = 8100, 240
SCRIPTED_SEARCH, NO_ISBN_SEARCH = {"mkdocs"}, {"calibreweb"}


def catalogue(dataset: Path) -> tuple[list[Row], str]:
    """The books, and the ISBN of one that is left out."""
    wanted = "title", "author", "isbn", "publisher", "datePublished"
    books = {b["isbn"]: b for page in read_truth(dataset) for b in page["records"] if all(map(b.get, wanted))}
    *chosen, absent = list(books.values())[: SIZE + 1]
    return [b | {"price": f"{random.Random(b['isbn']).uniform(4, 40):.2f}"} for b in chosen], absent["isbn"]


def right_isbns(rows: list[Row], books: list[Row]) -> set[str]:
    titles = {book["isbn"]: book["title"] for book in books}
    return {r["isbn"] for r in rows if r.get("isbn") in titles and same_title(titles[r["isbn"]], r.get("title") or "")}


def search_f1(store: Path, books: list[Row], absent: str, by_isbn: bool) -> float:
    authors = [name for name, _ in Counter(name for book in books for name in book["author"]).most_common(3)]
    questions = {f"author={name}": [b for b in books if name in b["author"]] for name in authors}
    questions |= {f"isbn={book['isbn']}": [book] for book in (books[17], books[-9]) if by_isbn} | {f"isbn={absent}": []}
    scores = []
    for term, wanted in questions.items():
        command = [*ONTOCRAWL, "search", term, "--store", store, "--delay", "0", "--allow-post", "--format", "jsonl"]
        rows = read_jsonl(subprocess.run(command, capture_output=True, encoding="utf-8").stdout)
        scores.append(2 * len(right_isbns(rows, wanted)) / (len(rows) + len(wanted)) if rows or wanted else 1)
    return mean(scores)


def measure(name: str, books: list[Row], absent: str, scratch: Path, what: str) -> dict[str, float]:
    store, small, start = (
        scratch / name,
        scratch / f"{name}-small",
        [f"http://127.0.0.1:{PORT}/", "--same-site", "--delay", 0],
    )
    ontocrawl("run", *start, "--store", store, "--max-pages", 360)
    rows = export(what, store)
    named = {
        next((b["isbn"] for b in books if b["isbn"] == r.get("isbn")), None)
        or next((b["isbn"] for b in books if same_title(b["title"], r.get("title") or "")), None)
        for r in rows
    }
    figures = {
        "found": len(right_isbns(rows, books)) / SIZE,
        "clean": len(named - {None}) / max(1, len(rows)),
        "entries": count("?form a oc:DeepWebEntry", store),
    }
    if name not in SCRIPTED_SEARCH:
        figures["search"] = search_f1(store, books, absent, name not in NO_ISBN_SEARCH)
        ontocrawl("run", *start, "--store", small, "--max-pages", 5)
        surface = ["surface", "--store", small, "--delay", "0", "--allow-post", "--budget", "400"]
        subprocess.run([*ONTOCRAWL, *surface], capture_output=True)
        figures["surface"] = len(right_isbns(export(what, small), books)) / SIZE
    return {figure: round(value, 3) for figure, value in figures.items()}


def isolate(args: argparse.Namespace) -> None:
    """Install the sites, then start this program again in a network namespace that has only loopback."""
    if not args.inside:
        for script in args.scripts:
            subprocess.run([script.resolve(), "install"], check=True, stdout=sys.stderr)
        inside = ["sh", "-c", 'ip link set lo up && exec "$@"', "-", sys.executable, *sys.argv, "--inside"]
        os.execvp("unshare", ["unshare", "--net", *inside])


@contextmanager
def serving(script: Path, books: list[Row], scratch: Path, port: int = PORT) -> Iterator[str]:
    """Gives the site's home page, once it answers."""
    log, listed = scratch / f"{script.stem}.log", scratch / "books.jsonl"
    listed.write_text("".join(json.dumps(book) + "\n" for book in books))
    command = [script.resolve(), listed, str(port)]
    server = subprocess.Popen(command, stdout=log.open("w"), stderr=subprocess.STDOUT, start_new_session=True)
    try:
        while not _is_open(port):
            if server.poll() is not None:
                sys.exit(f"{log.read_text()[-2000:]}\n{script.name} did not start")
            time.sleep(0.3)
        yield f"http://127.0.0.1:{port}/"
    finally:
        with suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGKILL)
        server.wait()


def _is_open(port: int) -> bool:
    with socket.socket() as attempt:
        return attempt.connect_ex(("127.0.0.1", port)) == 0


def site_parser(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("dataset", type=Path)
    parser.add_argument("scripts", type=Path, nargs="+")
    parser.add_argument("--inside", action="store_true", help=argparse.SUPPRESS)
    return parser


def main() -> None:
    parser = site_parser(__doc__)
    parser.add_argument("--export", default="items", help="the export to score")
    parser.add_argument("--keep", type=Path, help="a new folder in which to keep the stores")
    isolate(args := parser.parse_args())
    (books, absent), results = catalogue(args.dataset), []
    with tempfile.TemporaryDirectory() as folder:
        scratch = (args.keep or Path(folder)).resolve()
        scratch.mkdir(exist_ok=True)
        for script in args.scripts:
            with serving(script, books, scratch):
                results.append(measure(script.stem, books, absent, scratch, args.export))
            print(script.stem, results[-1], file=sys.stderr)
    means = {name: round(mean(r[name] for r in results if name in r), 3) for result in results for name in result}
    print(json.dumps(means | {"entries": max(result["entries"] for result in results)}))


if __name__ == "__main__":
    main()
