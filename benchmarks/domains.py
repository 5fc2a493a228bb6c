# /// script
# dependencies = ["warcio"]
# ///
"""Score extraction in any domain: `domains.py DATASET [--bare] [--examples N] [--errors]`.

Each truth line names one of the plain ontologies in `data/domains`, which are fixed. A page's main
record is scored field by field, and every site weighs the same. `f1` is the mean over the fields.

--bare        takes scripts, meta tags and markup attributes out, and scores what a reader can see.
--examples N  gives `ontocrawl teach` the truth of each site's first N pages, and scores its others.
"""

import argparse
import io
import json
import re
import sys
import tempfile
from collections import Counter, defaultdict
from decimal import Decimal
from pathlib import Path
from statistics import mean
from typing import Any

from accuracy import page_key, words
from common import Row, export, ontocrawl, read_jsonl, read_pages, read_truth
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

LISTS = {"recipe": {"ingredient"}, "article": {"author"}}
"""Fields whose truth lists every value. Any other list holds alternatives, of which one is enough."""
PROSE = {"instructions", "body"}
NUMBERS = {"price", "servings", "calories"}
MARKUP = re.compile(
    rb"<script\b.*?</script\s*>|<meta\b(?![^>]*charset)[^>]*>"
    rb"""|\s(?:itemprop|itemtype|itemscope|itemid|property|typeof)(?:=(?:"[^"]*"|'[^']*'|[^\s>]+)|(?=\s+\w+=|\s*>))""",
    re.IGNORECASE | re.DOTALL,
)


def overlap(truth: list[str], answer: list[str]) -> float:
    return 2 * (Counter(truth) & Counter(answer)).total() / max(1, len(truth) + len(answer))


def number(value: object) -> Decimal | None:
    found = re.search(r"\d[\d,]*(?:\.\d+)?", str(value))
    return Decimal(found[0].replace(",", "")) if found else None


def minutes(duration: str) -> int | None:
    found = re.fullmatch(r"P(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:[\d.]+S)?)?", duration)
    return sum(int(n or 0) * unit for n, unit in zip(found.groups(), (1440, 60, 1), strict=True)) if found else None


def plain(field: str, value: object) -> object:
    """What must be equal: numbers by value, and text without regard to case, spaces or punctuation."""
    if field in NUMBERS:
        return number(value)
    if field.startswith("date"):
        return re.sub(r"^(\d\d)[-/](\d\d)[-/](\d{4})$", r"\3-\1-\2", str(value))[:10]
    if field == "availability":
        return "".join(words(re.split(r"[/#]", str(value))[-1]))
    if field in {"image", "website"}:
        return re.sub(r"^(?:https?://)?(?:www\.)?|/?(?:\?.*)?$", "", str(value).lower())
    return "".join(words(value))


def credit(ontology: str, field: str, truth: Any, answer: Any) -> float:
    truths, answers = (value if isinstance(value, list) else [value] for value in (truth, answer))
    if field in PROSE:
        return overlap(words(truth), words(" ".join(map(str, answers))))
    if field == "totalTime":
        return minutes(str(answers[0])) == truth
    wanted, given = ([plain(field, value) for value in values] for values in (truths, answers))
    if field in LISTS.get(ontology, ()):
        return overlap(sorted({*map(str, wanted)}), sorted({*map(str, given)}))
    return given[0] in wanted or plain(field, " ".join(map(str, answers))) in wanted


def example(page: Row, fields: list[str]) -> Row:
    """A page's truth in the shape of an exported record."""
    row: Row = {"page": page["page"]}
    for field in fields:
        value = page["values"][field]
        value = value[0] if isinstance(value, list) and field not in LISTS.get(page["ontology"], ()) else value
        row[field + "_" * (field == "type")] = f"PT{value}M" if field == "totalTime" else value
    return row


def write_warc(path: Path, pages: list[tuple[str, str, bytes]], bare: bool) -> None:
    with path.open("wb") as file:
        writer = WARCWriter(file, gzip=False)
        for url, kind, original in pages:
            body = MARKUP.sub(b"", original) if bare else original
            headers = StatusAndHeaders("200 OK", [("Content-Type", kind)], "HTTP/1.1")
            writer.write_record(
                writer.create_warc_record(url, "response", io.BytesIO(body), len(body), http_headers=headers)
            )


def extract(args: argparse.Namespace, ontology: str, truth: list[Row], examples: list[Row]) -> list[Row]:
    urls = {page["page"] for page in truth}
    with tempfile.TemporaryDirectory() as scratch:
        warc, store, own, taught = (
            Path(scratch, name) for name in ("pages.warc", "store", "ontology.ttl", "examples.jsonl")
        )
        write_warc(warc, [page for page in read_pages(args.dataset) if page[0] in urls], args.bare)
        own.write_bytes(((args.ontologies or args.dataset.parent / "domains") / f"{ontology}.ttl").read_bytes())
        ontocrawl("ingest", warc, "--ontology", own, "--store", store)
        if examples:
            taught.write_text("".join(json.dumps(row) + "\n" for row in examples), encoding="utf-8")
            ontocrawl("teach", taught, "--store", store)
        return export("records", store)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("dataset", type=Path)
    parser.add_argument("--bare", action="store_true")
    parser.add_argument("--examples", type=int, default=0)
    parser.add_argument("--errors", action="store_true", help="list each answer that is not wholly right")
    parser.add_argument("--ontologies", type=Path, help="the folder of ontologies; by default `domains` beside DATASET")
    parser.add_argument("--predictions", type=Path, help="score this JSON Lines file instead, such as a peer's")
    args = parser.parse_args()

    def fields(page: Row) -> list[str]:
        return list(page["visible" if args.bare else "values"])

    domains: dict[str, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for page in read_truth(args.dataset):
        domains[page["ontology"]][page["site"]].append(page)
    right: Counter[str] = Counter()
    total: Counter[str] = Counter()
    for ontology, all_sites in domains.items():
        sites = [pages for pages in all_sites.values() if len(pages) > args.examples]
        examples = [example(page, fields(page)) for pages in sites for page in pages[: args.examples]]
        if args.predictions:
            rows = read_jsonl(args.predictions.read_text(encoding="utf-8"))
        else:
            rows = extract(args, ontology, [page for pages in sites for page in pages], examples)
        mains = {page_key(row["page"]): row for row in reversed(rows) if row["main"]}
        for pages in sites:
            weight = 1 / len(pages[args.examples :])
            for page in pages[args.examples :]:
                got = mains.get(page_key(page["page"]), {})
                for field in fields(page):
                    truth, answer = page["values"][field], got.get(field + "_" * (field == "type"))
                    answered = answer not in (None, "", [])
                    earned = float(credit(ontology, field, truth, answer)) if answered else 0
                    name = f"{ontology}_{field}" if len(domains) > 1 else field
                    right[name] += weight * earned  # type: ignore[assignment]
                    total[name] += weight * (1 + answered)  # type: ignore[assignment]
                    if args.errors and earned < 1:
                        print(name, page["page"], f"{earned:.2f} {truth!r:.200} {answer!r:.200}", file=sys.stderr)
    figures = {name: round(2 * right[name] / total[name], 3) for name in sorted(total)}
    print(json.dumps({"f1": round(mean(figures.values()), 3), **figures}))


if __name__ == "__main__":
    main()
