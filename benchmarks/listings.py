# /// script
# dependencies = ["ontocrawl", "warcio"]
# ///
"""Score the items of real listings: `listings.py DATA [--set-aside] [--errors]`.

The truth is in `listing-labels/`, and the ontologies are the plain ones. `item` is the F1 of finding the items by their
names. A field's F1 counts a value where the item shows none as wrong, and so those of an item that is none. Every page
weighs the same. `main` is the share of pages that rightly have a record of their own, or rightly have none.
"""

import argparse
import json
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from accuracy import Tally, words
from common import Row, is_set_aside
from domains import number, overlap
from listing_labels import LABELS, labelled_pages

import ontocrawl

NAMES = {"product": "name", "article": "headline", "books": "title"}
ALIKE = 0.75
"""The overlap of words from which two names are the same, since it is arguable whether a brand is part of one."""


def credit(field: str, truth: Any, answers: list[str]) -> float:
    """A date is labelled as the page writes it, so only its day is compared."""
    if not truth:
        return 0
    if field == "price":
        return number(truth) == number(answers[0])
    if field == "datePublished":
        return answers[0].split("-")[-1].lstrip("0") in re.findall(r"[1-9]\d*", truth)
    truth, answer = " ".join(truth) if isinstance(truth, list) else truth, " ".join(answers)
    if truth.endswith(("...", "…")) and answer.startswith(truth.rstrip(".… ")):  # The page has it in full elsewhere.
        return 1 if not answer.endswith(("...", "…")) else 0.9
    found = overlap(words(truth), words(answer))
    return found if found >= ALIKE else 0


def is_arguable(name: str, ignored: str) -> bool:
    return bool(ignored) and "".join(words(name)) in "".join(words(ignored))


def pairs(label: Row, rows: list[Row]) -> Iterator[tuple[Row, Row]]:
    """Each item with the row that is most like it, or with an empty one; then each row that is no item."""
    name = NAMES[label["ontology"]]
    # What a page shows twice counts once.
    items, rows = ([*{(it.get(name), it.get("price")): it for it in each}.values()] for each in (label["items"], rows))
    for item in items:
        best = max(rows, key=lambda row: credit(name, item[name], [row.get(name) or ""]), default={})
        is_match = credit(name, item[name], [best.get(name) or ""])
        yield item, rows.pop(rows.index(best)) if is_match else {}
    yield from (({}, row) for row in rows if not is_arguable(row.get(name) or "", label["ignored"]))


def score(label: Row, rows: list[Row], tally: Tally) -> None:
    kind, name = label["ontology"].removesuffix("s"), NAMES[label["ontology"]]
    tally.check("main", label["main"] == any(row["main"] for row in rows), label["page"])
    found = list(pairs(label, [row for row in rows if not row["main"]]))
    count = max(sum(bool(item) for item, _ in found), len(found) / 2)
    for item, row in found:
        add = partial(tally.add, note=(label["page"], item | {"text": ...}, row.get(name)), weight=1 / count)
        add(f"{kind}_item", expected=bool(item), answered=bool(row), right=bool(item and row))
        for field in sorted((item or row).keys() & {"price", "brand", "sku", "author", "datePublished"}):
            truth, answer = item.get(field), row.get(field)
            answers = list(map(str, answer if isinstance(answer, list) else [answer]))
            if item and answer and not truth and field in ("brand", "sku") and answers[0] not in item["text"]:
                continue  # It is from markup, of which the labels say nothing.
            right = bool(answer and credit(field, truth, answers))
            for figure in (f"{kind}_values", field):
                add(figure, expected=bool(truth), answered=bool(answer), right=right)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--set-aside", action="store_true", help="score those sites, in place of the others")
    parser.add_argument("--errors", action="store_true", help="list each wrong answer")
    args = parser.parse_args()
    tally, sites = Tally(args.errors), set()
    for label, _, body in labelled_pages(args.data, sorted(LABELS.iterdir())):
        if is_set_aside(label["site"]) == args.set_aside:
            plain = args.data / "domains" / f"{label['ontology']}.ttl"
            score(label, ontocrawl.extract(body, label["page"], plain if plain.exists() else label["ontology"]), tally)
            sites.add(label["site"])
    print(json.dumps({"sites": len(sites), **dict(sorted(tally.figures().items()))}))


if __name__ == "__main__":
    main()
