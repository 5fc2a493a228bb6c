"""A small store that many tests read. It is made once for all test processes, so never write to it."""

import os

import ontocrawl
from ontocrawl.graph.layout import locked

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


def small_store(tmp_path_factory):
    """Three pages of shop.test: Emma, Persuasion, and Sanditon, whose title is hostile."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    with locked(shared / "small.lock", wait=300):
        if not (shared / "small").exists():
            for name, title in {"Emma": None, "Persuasion": None, "Sanditon": HOSTILE}.items():
                save_page(shared / "small-pages", name, title)
            ontocrawl.ingest(shared / "small-pages", store=shared / "small", workers=1)
    return shared / "small"
