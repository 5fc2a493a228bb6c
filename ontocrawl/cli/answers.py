"""Printing what `search` found, and the requests of a dry run."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

from ontocrawl.cli.table import RowFormat, print_rows
from ontocrawl.cli.wording import tell
from ontocrawl.rdf import printable
from ontocrawl.store.graph import Row

if TYPE_CHECKING:
    from ontocrawl.deepweb.preview import Planned
    from ontocrawl.deepweb.search import Findings

_TABLE_COLUMNS = 6
_SITES_NAMED = 5


def print_answers(findings: "Findings", format: RowFormat) -> None:
    if format is not RowFormat.TABLE:
        keys = (field.key for field in findings.fields)
        print_rows(
            findings.records, ["site", *keys, "unchecked", "page", "detailPage", "resultPage", "item", "entry"], format
        )
    elif findings.records:
        rows = [_priced(row, findings) for row in findings.records]
        filled = [field.key for field in findings.fields if any(row.get(field.key) for row in rows)]
        print_rows(
            rows, [*filled[:_TABLE_COLUMNS], *["unchecked"] * any(row["unchecked"] for row in rows), "site"], format
        )
        tell("")
    for answer in findings.answers:
        tell(f"{answer.address}: {answer}")
    if sites := findings.unasked:
        named = ", ".join(sites[:_SITES_NAMED]) + f" and {len(sites) - _SITES_NAMED:,} more" * (
            len(sites) > _SITES_NAMED
        )
        tell(f"Not asked, as no form there takes this question: {named}.")


def _priced(record: Row, findings: "Findings") -> Row:
    """For the eye, an amount has its cents and its currency in one cell."""
    row = dict(record)
    currency = "".join(row.pop(field.key, None) or "" for field in findings.fields if field.value_type == "currency")
    amounts = (field.key for field in findings.fields if field.value_type == "money" and not field.is_list)
    return row | {key: f"{row[key]:.2f} {currency}" for key in amounts if row.get(key) is not None}


def print_plan(planned: Sequence["Planned"], format: RowFormat) -> None:
    requests = [each for each in planned if not each.reason]
    if format is RowFormat.TABLE:
        for each in requests:
            print(printable(f"{each.method} {each.url} {each.body}".rstrip()), flush=True)
    else:
        print_rows([*map(asdict, requests)], ["site", "method", "url", "body"], format)
    for each in planned:
        if each.reason:
            tell(f"{each.url}: left out ({each.reason}), as {each.detail}.")
    tell("Nothing was sent. A real run obeys robots.txt too, and follows result pages.")
