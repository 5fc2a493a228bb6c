# /// script
# dependencies = ["warcio"]
# ///
"""CPU for each page in extracting records, apart from parsing and storing: `extraction.py DATASET...`.

Run it where ontocrawl is installed. One-off imports are included, so small sets read high.
"""

import argparse
import json
from collections import Counter
from dataclasses import replace
from itertools import islice
from pathlib import Path
from time import process_time

from common import read_pages

from ontocrawl.extraction.page import UnfitPageError, parse_page
from ontocrawl.extraction.records import RecordExtractor
from ontocrawl.ontology.load import load_domain
from ontocrawl.rdf import Facts
from ontocrawl.store.decide.pages import Decider
from ontocrawl.web.messages import Response
from ontocrawl.web.urls import resolve

BATCH = 64


def measure(dataset: Path) -> dict[str, object]:
    domain = load_domain("books")
    decisions = {name: text for name, text in domain.queries.items() if name.startswith("decide/5")}
    observer, decider = RecordExtractor(domain), Decider(replace(domain, queries=decisions))
    pages, totals = read_pages(dataset), Counter[str]()
    while batch := list(islice(pages, BATCH)):
        facts = Facts()
        for url, content_type, body in batch:
            headers = (("content-type", content_type),)
            try:
                page = parse_page(Response(url=resolve(url) or url, status=200, headers=headers, body=body))
            except UnfitPageError:
                continue
            start = process_time()
            observer.extract(page, facts)
            totals.update({"pages": 1, "observe_us": round(1e6 * (process_time() - start))})
        start = process_time()
        decided = decider.decide("".join(facts.evidence).encode())
        totals["decide_us"] += round(1e6 * (process_time() - start))
        totals["triples"] += "".join(facts.evidence + facts.bulk).count("\n") + decided.count(b"\n")
    count = totals.pop("pages")
    return {"set": dataset.name, "pages": count, **{name: round(total / count) for name, total in totals.items()}}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", type=Path, nargs="+")
    for dataset in parser.parse_args().datasets:
        print(json.dumps(measure(dataset)))


if __name__ == "__main__":
    main()
