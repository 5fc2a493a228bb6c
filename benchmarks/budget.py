"""One crawl of several real sites: `budget.py BOOKS_DATASET sites/NAME.sh... [--pages N]`.

The sites are those of realsites.py, served at once, inside a network namespace that has only loopback (so this needs
root). For each it prints the pages that it got, and the share of its books in `export items`.
"""

import argparse
import json
import os
import signal
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import realsites
from common import export, ontocrawl


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", type=Path)
    parser.add_argument("scripts", type=Path, nargs="+")
    parser.add_argument("--pages", type=int, default=1500)
    parser.add_argument("--inside", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if not args.inside:
        for script in args.scripts:
            subprocess.run([script.resolve(), "install"], check=True, stdout=sys.stderr)
        inside = ["sh", "-c", 'ip link set lo up && exec "$@"', "-", sys.executable, *sys.argv, "--inside"]
        os.execvp("unshare", ["unshare", "--net", *inside])
    books, _ = realsites.catalogue(args.dataset)
    with tempfile.TemporaryDirectory() as folder, ExitStack() as servers:
        catalogue, store, homes = Path(folder, "books.jsonl"), Path(folder, "store"), {}
        catalogue.write_text("".join(json.dumps(book) + "\n" for book in books))
        for script in args.scripts:
            realsites.PORT += 1
            servers.callback(os.killpg, realsites.serve(script.resolve(), catalogue).pid, signal.SIGKILL)
            homes[script.stem] = f"http://127.0.0.1:{realsites.PORT}/"
        limits = ["--same-site", "--delay", 0, "--max-pages", args.pages]
        print(ontocrawl("run", *homes.values(), *limits, "--store", store), file=sys.stderr)
        pages, items = export("pages", store), export("items", store)
    for name, home in homes.items():
        found = realsites.right_isbns([item for item in items if item["seenOn"].startswith(home)], books)
        spent = sum(page["page"].startswith(home) for page in pages)
        print(name, json.dumps({"pages": spent, "found": round(len(found) / len(books), 3)}))


if __name__ == "__main__":
    main()
