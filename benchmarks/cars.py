# /// script
# dependencies = ["warcio"]
# ///
"""Score the ontology of docs/cars.md on the auto-* pages of a data set: `cars.py DATASET [--errors]`.

Fuel economy is right only if both the city and the highway figure are.
"""

import argparse
import json
import re
import tempfile
from decimal import Decimal
from pathlib import Path

from accuracy import Tally, by_page, page_key, words
from common import Row, export, ontocrawl, read_truth

TUTORIAL = Path(__file__).parent.parent / "docs" / "cars.md"


def expected(values: Row) -> Row:
    return {
        "model": words(values["model"][0]),
        "price": Decimal(re.sub(r"[^\d.]", "", values["price"][0])),
        "fuel_economy": [int(number) for number in re.findall(r"\d+", " ".join(values["fuel_economy"]))],
    }


def answered(record: Row) -> Row:
    return {
        "model": words(record.get("model") or ""),
        "price": record.get("price") and Decimal(str(record["price"])),
        "fuel_economy": [record[key] for key in ("cityMpg", "highwayMpg") if record.get(key)],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", type=Path)
    parser.add_argument("--errors", action="store_true", help="list each wrong answer")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        ontology, store = Path(scratch, "cars.ttl"), Path(scratch, "store")
        ontology.write_text(TUTORIAL.read_text("utf-8").split("```turtle\n")[1].split("```")[0], "utf-8")
        ontocrawl("ingest", args.dataset / "pages.warc.gz", "--ontology", ontology, "--store", store)
        pages = by_page(export("records", store))
    tally = Tally(args.errors)
    for page in read_truth(args.dataset):
        records = pages[page_key(page["page"])]
        if not page["site"].startswith("auto-"):
            tally.check("clean_pages", not records, (page["page"], records[:1]))
            continue
        got = answered(next((record for record in records if record["main"]), {}))
        for field, value in expected(page["values"]).items():
            for figure in ("cars_f1", field):
                note = page["page"], value, got[field]
                tally.add(figure, expected=True, answered=bool(got[field]), right=got[field] == value, note=note)
    print(json.dumps(tally.figures()))


if __name__ == "__main__":
    main()
