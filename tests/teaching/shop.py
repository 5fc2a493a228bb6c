"""A small bookshop whose pages label their values in words that the ontology lacks."""

import ontocrawl
from ontocrawl.web.archive.archive import Archive
from ontocrawl.web.messages import Response

BOOKS = {
    "Emma": ("Jane Austen", "7.50", "John Murray"),
    "Dracula": ("Bram Stoker", "8.25", "Constable"),
    "Ivanhoe": ("Walter Scott", "6.00", None),
    "Kim": ("Rudyard Kipling", "9.10", "Macmillan"),
    "Nostromo": ("Joseph Conrad", "11.00", "Harper"),
}


def url(title, site="shop.test"):
    return f"http://{site}/book/{title}"


def page(title, author, price, maker, top=""):
    rows = {"Author": author, "Price": f"£{price}", "Issuer": maker, "Shelf": f"{title[0]} wing", "Format": "Paperback"}
    table = "".join(f"<tr><th>{name}</th><td>{value}</td></tr>" for name, value in rows.items() if value)
    menu = '<nav><a href="/">Home</a> <a href="/about">About</a></nav>'
    return (
        f'<html lang="en"><title>{title} | Books</title>{menu}{top}<main><h1>{title}</h1><table>{table}</table></main>'
    )


def pages(site="shop.test"):
    return {url(title, site): page(title, *values) for title, values in BOOKS.items()}


def ingest(folder, pages):
    """Add pages, given by URL, to a store in the folder."""
    saved = folder / f"pages-{len(list(folder.glob('pages-*')))}"
    saved.mkdir()
    archive = Archive(saved)
    for address, html in pages.items():
        archive.append(Response(address, 200, (("Content-Type", "text/html; charset=utf-8"),), html.encode()))
    archive.close()
    notes = []
    ontocrawl.ingest(saved, store=folder / "store", workers=1, progress=ontocrawl.Progress(notify=notes.append))
    return notes


def column(store, key, site="shop.test"):
    with ontocrawl.Store(store) as opened:
        return {row["title"]: row[key] for row in opened.records() if f"//{site}/" in row["page"]}
