#!/usr/bin/env python3
"""How long people wait for an answer from a large store: `explore.py STORE [--pages N] [--only WORD]`.

If STORE does not exist, it is made from a generated web of bookshops, which takes minutes. Prints one JSON line for
each command, each named query's first page over HTTP, and each view of the web page in Chromium, with the seconds
of the first try and the median of three. The server keeps a list's order until the store changes, so a view's first try
is the dearest. The search indexes are built beforehand.
"""

import argparse
import json
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from urllib.parse import urlencode

import requests
from common import ontocrawl
from genweb import write_web
from playwright.sync_api import Page, sync_playwright

from ontocrawl import Store

PAGE = "https://shop1.test/item/1"
VIEWS = [
    "overview",
    "items",
    "items?sort=price",
    "items?sort=author",
    "items?kind=record",
    "items?search=press",
    "pages",
    "pages?search=book",
    "page?" + urlencode({"url": PAGE}),
    "entries",
    "ontology",
    "sparql?name=totals",
    "describe?" + urlencode({"iri": PAGE}),
]
Trial = tuple[str, float, Callable[[], object]]


def commands(store: Path) -> Iterator[Trial]:
    yield "ontocrawl --help", 0.3, partial(ontocrawl, "--help")
    small = "SELECT ?page { ?page a oc:Page } LIMIT 10"
    yield "ontocrawl query, 10 rows", 0.5, partial(ontocrawl, "query", small, "--store", store)


def queries(store: Store, url: str) -> Iterator[Trial]:
    def first_page(name: str) -> None:
        text = requests.get(f"{url}queries/{name}").text
        requests.post(f"{url}sparql", {"query": f"{text}\nLIMIT 50"}).raise_for_status()

    for name in store.queries():
        yield f"query {name}", 1, partial(first_page, name)


def views(page: Page, url: str) -> Iterator[Trial]:
    def show(view: str) -> None:
        page.goto("about:blank")
        page.goto(f"{url}#/{view}")
        page.wait_for_function(
            "() => document.querySelector('main[aria-busy=false]:not(:has(.results > .empty))')", timeout=120_000
        )
        if problems := page.locator(".failure").all_inner_texts():
            raise RuntimeError(problems[0])

    for view in VIEWS:
        yield f"view {view}", 1, partial(show, view)


def seconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("store", type=Path)
    parser.add_argument("--pages", type=int, default=50_000)
    parser.add_argument("--only", default="", help="run the trials whose name has this in it")
    args = parser.parse_args()
    if not args.store.exists():
        with tempfile.TemporaryDirectory() as web:
            write_web(Path(web), args.pages)
            ontocrawl("ingest", web, "--store", args.store)
    with Store(args.store) as store, sync_playwright() as playwright:
        print(json.dumps(store.query("totals")[0]))
        for kind in ("item", "page"):
            store.find("book", kind)
        url = store.serve(0, changes=True).partition("?")[0]
        flags = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags).new_page()
        for name, target, action in (*commands(args.store), *queries(store, url), *views(page, url)):
            if args.only in name:
                tries = [round(seconds(action), 2) for _ in range(3)]
                took = {"first": tries[0], "seconds": statistics.median(tries)}
                print(json.dumps({"trial": name, **took, "target": target}), flush=True)


if __name__ == "__main__":
    main()
