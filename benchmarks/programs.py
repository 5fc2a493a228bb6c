"""Crawl Java's and Python's manuals together, and count whose code is saved: `programs.py JAVA_DOCS PYTHON_DOCS`.

The folders are those of Debian's openjdk-17-doc (api) and python3.11-doc (html). Each is served on a
loopback address of its own, so that the crawl shares its budget between them.
"""

import sys
import tempfile
import threading
from collections import Counter
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from common import ontocrawl

PAGES = 1500


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *arguments: object) -> None:
        """The counts are all that is printed."""


def serve(host: str, folder: str) -> str:
    server = ThreadingHTTPServer((host, 0), partial(Quiet, directory=folder))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://{host}:{server.server_port}/"


def main() -> None:
    homes = dict(zip(("Java", "Python"), map(serve, ("127.0.0.1", "127.0.0.2"), sys.argv[1:]), strict=True))
    with tempfile.TemporaryDirectory() as scratch:
        store, code = Path(scratch, "store"), Path(scratch, "code")
        # Breadth-first, so that Python's pages are fetched too and their code has to be turned down.
        options = ["--strategy", "breadth-first", "--same-site", "--delay", 0, "--max-pages", PAGES]
        ontocrawl("run", *homes.values(), "--ontology", "java", "--store", store, "--download", code, *options)
        found = Counter[tuple[str, str]]()
        questions = {
            "pages": "SELECT ?page { ?page oc:status 200 }",
            "relevant": "SELECT ?page { ?page oc:relevant true }",
            "programs": "SELECT ?page { ?page oc:hasProgram ?code }",
        }
        for what, query in questions.items():
            pages = ontocrawl("query", query, "--store", store, "--format", "csv").splitlines()
            found.update((name, what) for page in pages for name, home in homes.items() if page.startswith(home))
        for name in homes:
            print(name, {what: found[name, what] for what in questions})
        print(len(list(code.iterdir())), "files saved")


if __name__ == "__main__":
    main()
