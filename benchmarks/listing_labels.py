# /// script
# dependencies = ["price-parser", "turbohtml", "warcio"]
# ///
"""The right items of real listings: `listing_labels.py DATA LABELS.jsonl [URL]` prints them.

The labels in `listing-labels/` are model-labelled CSS selectors, so that no page's text is kept here. A line is:

    {"set": "modern-web", "page": URL, "ontology": "product", "main": false, "ignore": SELECTOR,
     "listings": [{"item": SELECTOR, "name": [SELECTOR, ...], "price": [SELECTOR, ...], "brand": []}]}

`main` says whether the page is about one thing of its own. The listings are all that it shows, apart from those within
`ignore`, which are arguable. A field's first selector that finds text within the item gives its value. With none, the
item has no such value, and a field that is left out is not scored. A selector may end in `::own` for the element's own
text nodes, `::all` for the texts of all its matches, or `::re(PATTERN)` for the first group of a pattern in its text.
"""

import argparse
import re
from collections.abc import Iterator
from pathlib import Path

import turbohtml
from common import Row, read_jsonl, read_pages, read_truth
from price_parser import parse_price

LABELS = Path(__file__).with_name("listing-labels")
_SELECTOR = re.compile(r"(.*?)(?:::(own|all|re)(?:\((.*)\))?)?", re.DOTALL)


def labelled_pages(data: Path, files: list[Path]) -> Iterator[tuple[Row, str, bytes]]:
    """Each label with its page's `site`, `items` and `ignored` texts, and that page's content type and body."""
    labels = [row for file in files for row in read_jsonl(file.read_text("utf-8"))]
    for name in sorted({row["set"] for row in labels}):
        own = {row["page"]: row for row in labels if row["set"] == name}
        sites = {row["page"]: row["site"] for row in read_truth(data / name)}
        for url, content_type, body in read_pages(data / name):
            if row := own.get(url):
                charset = content_type.partition("charset=")[2] or None
                page = turbohtml.parse(body, encoding=charset, detect_encoding=True)
                ignored = " ".join(map(_text, page.select(row["ignore"]))) if row.get("ignore") else ""
                items = [item for listing in row["listings"] for item in _items(page, listing)]
                yield row | {"site": sites[url], "items": items, "ignored": ignored}, content_type, body


def _items(page: turbohtml.Document, listing: Row) -> Iterator[Row]:
    for element in page.select(listing["item"]):
        item = {field: _value(element, field, selectors) for field, selectors in listing.items() if field != "item"}
        if any(map(item.get, ("name", "title", "headline"))):
            yield item | {"text": _text(element)}


def _value(item: turbohtml.Element, field: str, selectors: list[str]) -> object:
    texts = next(filter(None, (_texts(item, each) for each in selectors)), None)
    if texts and field == "price":
        amount = parse_price(texts[0]).amount
        return str(amount) if amount else None
    return texts if field == "author" else texts and " ".join(texts)


def _texts(item: turbohtml.Element, selector: str) -> list[str]:
    css, how, pattern = _SELECTOR.fullmatch(selector).groups()  # type: ignore[union-attr]
    found = item.select(css) if css else [item]
    if how == "own":
        texts = [" ".join(node.data for node in each if isinstance(node, turbohtml.Text)) for each in found]
    else:
        texts = list(map(_text, found))
    if how == "re":
        texts = [match[1] for text in texts if (match := re.search(pattern, text))]
    texts = [" ".join(text.split()) for text in texts if text.strip()]
    return texts if how == "all" else texts[:1]


def _text(element: turbohtml.Element) -> str:
    return " ".join(element.text.split())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("labels", type=Path)
    parser.add_argument("url", nargs="?", default="", help="only the pages whose address has this")
    args = parser.parse_args()
    for row, _, _ in labelled_pages(args.data, [args.labels]):
        if args.url in row["page"]:
            print(row["page"], *(item | {"text": ...} for item in row["items"]), sep="\n    ")


if __name__ == "__main__":
    main()
