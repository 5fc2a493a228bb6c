"""Small pages for crawl tests, and a crawl without delays."""

import ontocrawl

BOOKISH = "A novel by a fine author. This book has a publisher, an ISBN and a paperback edition for readers of fiction."
DULL = "The weather was mild, and the committee met on Tuesday to discuss the drains."
SEARCH = """<form action="/search"><label>Title <input name=t></label> <label>Author <input name=a></label>
<label>ISBN <input name=i></label> <button>Search</button></form>"""


def page(*links, text=DULL):
    """Each link is a path, or a path and its text."""
    pairs = (link if isinstance(link, tuple) else (link, "more") for link in links)
    return f"<!doctype html><title>Page</title><p>{text}" + "".join(f'<p><a href="{to}">{say}</a>' for to, say in pairs)


def book(title="Emma", price="9.99", form=SEARCH):
    rows = {"Author": "Jane Austen", "ISBN": "9780306406157", "Publisher": "Lantern Press", "Price": f"${price}"}
    table = "".join(f"<tr><th>{name}<td>{value}" for name, value in rows.items())
    return f"<!doctype html><html lang=en><title>{title}</title>{form}<h1>{title}</h1><table>{table}</table>"


def crawl(seeds, store, **settings):
    return ontocrawl.run(seeds, store=store, **{"delay": 0, "retries": 0, "workers": 1} | settings)


def fetched(site):
    return [path for path in site.paths if path != "/robots.txt"]
