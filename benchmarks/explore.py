#!/usr/bin/env python3
"""How long people wait for an answer from a large store: `explore.py STORE [--pages N] [--only REGEX]`.

If STORE does not exist, it is made from a generated web of bookshops, which takes minutes. Prints one JSON line for
each trial.

- `feature`: teach, evaluate, export, find and extract, through each interface that has them. Each runs once, and gives
  its CPU seconds, also as a multiple of those of `ontocrawl --help`. The server's trials include its start. The
  search indexes are built anew, and what is taught is removed again.
- `ontocrawl`, `query`, `view`: a command, each named query's first page over HTTP, and each view of the web page in
  Chromium, with the seconds of the first try and the median of three. The server keeps a list's order until the store
  changes, so a view's first try is the dearest.
"""

import argparse
import json
import os
import re
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from urllib.parse import urlencode

import requests
from common import ontocrawl, read_jsonl
from genweb import write_web
from playwright.sync_api import Page, sync_playwright

from ontocrawl import Store, evaluate, examples, extract, teach, unteach
from ontocrawl.web.archive.archive import Archive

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


def features(folder: Path, scratch: Path) -> Iterator[tuple[str, Callable[[], object]]]:
    """The trials in order. What lies between two of them is not timed."""

    def command(*words: object) -> Callable[[], object]:
        return partial(ontocrawl, *words, "--store", folder)

    def python(method: str, *arguments: object, **options: object) -> None:
        with Store(folder) as store:
            getattr(store, method)(*arguments, **options)

    def first_find(kind: str) -> None:
        (folder / f"{kind}-search.sqlite").unlink(missing_ok=True)
        python("find", "press", kind)

    def server(path: str, change: object = None) -> None:
        with Store(folder) as store:
            url, _, token = store.serve(0, changes=bool(change)).partition("?token=")
            headers = {"Authorization": f"Bearer {token}"}
            requests.request("POST" if change else "GET", url + path, json=change, headers=headers).raise_for_status()

    site, known, out = PAGE.split("/")[2], scratch / "known.jsonl", scratch / "out.jsonl"
    for kind in ("item", "page"):
        yield f"find {kind}s, first: python", partial(first_find, kind)
        yield f"find {kind}s: python", partial(python, "find", "press", kind)
        yield f"find {kind}s: command", command("find", "press", f"--{kind}s")
        yield f"find {kind}s: server", partial(server, f"views/{kind}s?search=press")
    for what, kind in (("items", "item"), ("text", "page")):
        yield f"export {what}: python", partial(python, "export", what, out)
        yield f"export {what}: command", command("export", what, "--output", out)
        yield f"export {what}: server", partial(server, f"views/download?format=jsonl&kind={kind}")
        yield f"export {what} of a site: command", command("export", what, "--site", site, "--output", out)
    python("export", "records", known, site=site)
    for name, rows in (("evaluate", []), ("evaluate a site's rows", [known])):
        yield f"{name}: python", partial(evaluate, *rows, store=folder)
        yield f"{name}: command", command("evaluate", *rows)
    author = next(row["author"][0] for row in read_jsonl(known.read_text()) if row["page"] == PAGE and row["main"])
    row = {"page": PAGE, "publisher": author}  # It is wrong, so every page of the site changes.
    for interface, action in (
        ("python", partial(teach, row, store=folder)),
        ("command", command("teach", PAGE, f"publisher={author}")),
        ("server", partial(server, "changes/teach", {"row": row})),
    ):
        yield f"teach: {interface}", action
        if examples(folder):
            unteach(PAGE, store=folder)
    pages = list(islice(Archive(folder / "archive"), 1000))
    yield "extract, first: python", partial(extract, pages[0].body, pages[0].url)
    yield "extract 1,000 pages: python", lambda: [extract(each.body, each.url) for each in pages]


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


def cpu_seconds(action: Callable[[], object]) -> float:
    """Of this process, and of the children that end meanwhile."""
    before = sum(os.times()[:4])
    action()
    return sum(os.times()[:4]) - before


def time_features(store: Path, only: str) -> None:
    start_up = statistics.median(cpu_seconds(partial(ontocrawl, "--help")) for _ in range(3))
    with tempfile.TemporaryDirectory() as scratch:
        for name, action in features(store, Path(scratch)):
            if re.search(only, f"feature {name}"):
                cpu = cpu_seconds(action)
                print(json.dumps({"trial": name, "cpu": round(cpu, 2), "ratio": round(cpu / start_up, 1)}), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("store", type=Path)
    parser.add_argument("--pages", type=int, default=50_000)
    parser.add_argument("--only", default="", help="run the trials whose name matches this regular expression")
    args = parser.parse_args()
    if not args.store.exists():
        with tempfile.TemporaryDirectory() as web:
            write_web(Path(web), args.pages)
            ontocrawl("ingest", web, "--store", args.store)
    time_features(args.store, args.only)
    if args.only.startswith("feature"):
        return
    with Store(args.store) as store, sync_playwright() as playwright:
        print(json.dumps(store.query("totals")[0]))
        for kind in ("item", "page"):
            store.find("book", kind)
        url = store.serve(0, changes=True).partition("?")[0]
        flags = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags).new_page()
        for name, target, action in (*commands(args.store), *queries(store, url), *views(page, url)):
            if re.search(args.only, name):
                tries = [round(seconds(action), 2) for _ in range(3)]
                took = {"first": tries[0], "seconds": statistics.median(tries)}
                print(json.dumps({"trial": name, **took, "target": target}), flush=True)


if __name__ == "__main__":
    main()
