"""Stores that many tests read. Each is made once, even when pytest runs several processes. Never write to them."""

import os

import ontocrawl
from ontocrawl.store.files.folder import locked

HOSTILE = '=cmd|"/c calc"!A1 <img src=x onerror="document.title=1"> \u202eé'
BOOK = """<html lang="en"><link rel="canonical" href="http://shop.test/{name}"><title>{title}</title>
<script type="application/ld+json">{{"@context": "https://schema.org", "@type": "Book", "name": "{name}",
"author": "Jane Austen", "offers": {{"price": "7.50", "priceCurrency": "GBP"}}}}</script>
<h1>{name}</h1><p>A novel by the author Jane Austen. This book is a paperback edition from a fine publisher.</p>"""


def save_page(folder, name, title=None):
    folder.mkdir(exist_ok=True)
    path = folder / f"{name}.html"
    path.write_text(BOOK.format(name=name, title=(title or name).replace("<", "&lt;")), encoding="utf-8")
    return path


def demo_store(tmp_path_factory):
    return _once(tmp_path_factory, "demo-store", lambda store: ontocrawl.run(demo=True, store=store, workers=1))


def small_store(tmp_path_factory):
    """Three pages of shop.test: Emma, Persuasion, and Sanditon, whose title is hostile."""

    def make(store):
        pages = store.with_name("small-pages")
        for name, title in {"Emma": None, "Persuasion": None, "Sanditon": HOSTILE}.items():
            save_page(pages, name, title)
        ontocrawl.ingest(pages, store=store, workers=1)

    return _once(tmp_path_factory, "small-store", make)


def _once(tmp_path_factory, name, make):
    base = tmp_path_factory.getbasetemp()
    store = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / name
    with locked(store.with_suffix(".lock"), wait=300):
        if not store.exists():
            make(store)
    return store
