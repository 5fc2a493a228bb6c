"""One crawl of several real sites: `budget.py BOOKS_DATASET sites/NAME.sh... [--pages N]`.

The sites are those of realsites.py, served at once, inside a network namespace that has only loopback (so this needs
root). For each it prints the pages that it got, and the share of its books in `export items`.
"""

import json
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import realsites
from common import export, ontocrawl


def main() -> None:
    parser = realsites.site_parser(__doc__)
    parser.add_argument("--pages", type=int, default=1500)
    realsites.isolate(args := parser.parse_args())
    books, _ = realsites.catalogue(args.dataset)
    with tempfile.TemporaryDirectory() as folder, ExitStack() as servers:
        store, ports = Path(folder, "store"), enumerate(args.scripts, realsites.PORT)
        homes = {
            each.stem: servers.enter_context(realsites.serving(each, books, Path(folder), port)) for port, each in ports
        }
        limits = ["--same-site", "--delay", 0, "--max-pages", args.pages]
        print(ontocrawl("run", *homes.values(), *limits, "--store", store), file=sys.stderr)
        pages, items = export("pages", store), export("items", store)
    for name, home in homes.items():
        found = realsites.right_isbns([item for item in items if item["seenOn"].startswith(home)], books)
        spent = sum(page["page"].startswith(home) for page in pages)
        print(name, json.dumps({"pages": spent, "found": round(len(found) / len(books), 3)}))


if __name__ == "__main__":
    main()
