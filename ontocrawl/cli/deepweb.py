"""`search` and `surface`: asking the entries that a crawl found."""

import shlex
import signal
import sys
from collections.abc import Sequence
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ontocrawl.cli.display import watch
from ontocrawl.cli.options import DelayOption, HeaderOption, parse_headers
from ontocrawl.cli.table import print_table
from ontocrawl.crawl.progress import INTERRUPTED
from ontocrawl.deepweb.limits import Limits
from ontocrawl.errors import CrawlError
from ontocrawl.graph.formats import write_rows
from ontocrawl.rdf import printable
from ontocrawl.settings import DEFAULT_STORE, DEMO_STORE, Settings

if TYPE_CHECKING:
    from ontocrawl.deepweb.preview import Planned
    from ontocrawl.deepweb.search import Answer, Findings
    from ontocrawl.graph.graph import Row

commands = typer.Typer()

_TABLE_COLUMNS = 6


class Layout(StrEnum):
    TABLE = "table"
    CSV = "csv"
    TSV = "tsv"
    JSON = "json"
    JSONL = "jsonl"


_Store = Annotated[
    Path | None, typer.Option(metavar="DIR", help="The store's folder.", show_default=str(DEFAULT_STORE))
]
_Demo = Annotated[bool, typer.Option("--demo", help="Ask the small bundled web, which is crawled first if need be.")]
_Sites = Annotated[list[str] | None, typer.Option("--site", metavar="HOST", help="Ask only this site. Repeatable.")]
_AllowPost = Annotated[bool, typer.Option("--allow-post", help="Also submit search forms that use POST.")]
_DryRun = Annotated[bool, typer.Option("--dry-run", help="List the requests, and send none.")]
_Format = Annotated[Layout, typer.Option(case_sensitive=False, help="How to print the answer.")]
_Timeout = Annotated[
    float, typer.Option(metavar="SECONDS", help="The limit for one whole fetch.", rich_help_panel="Fetching")
]
_UserAgent = Annotated[
    str,
    typer.Option(
        metavar="TEXT", help="Say who is asking.", show_default="ontocrawl/VERSION", rich_help_panel="Fetching"
    ),
]


@commands.command()
def search(
    terms: Annotated[
        list[str],
        typer.Argument(metavar="TERM...", help="author=Austen, price=5..20, datePublished=..1900, or bare keywords."),
    ],
    store: _Store = None,
    demo: _Demo = False,
    site: _Sites = None,
    max_pages: Annotated[
        int, typer.Option(metavar="N", help="Result pages to read from each entry.")
    ] = Limits.max_pages,
    allow_post: _AllowPost = False,
    dry_run: _DryRun = False,
    format: _Format = Layout.TABLE,
    delay: DelayOption = None,
    timeout: _Timeout = Settings.timeout,
    user_agent: _UserAgent = Settings.user_agent,
    header: HeaderOption = None,
) -> None:
    """Put one question to every search form that can answer it, and merge the records."""
    from ontocrawl.api import deepweb

    if dry_run:
        limits = Limits(sites=tuple(site or ()), allow_post=allow_post)
        _print_plan(deepweb.dry_run(terms, store, demo, limits), format)
        return
    with watch() as progress:
        findings = deepweb.search(
            terms,
            store=store,
            demo=demo,
            sites=site or (),
            allow_post=allow_post,
            max_pages=max_pages,
            progress=progress,
            delay=delay,
            timeout=timeout,
            user_agent=user_agent,
            headers=parse_headers(header),
        )
    _print_findings(findings, format)
    _end(findings.interrupted, answered=any(answer.pages for answer in findings.answers))


@commands.command()
def surface(
    store: _Store = None,
    demo: _Demo = False,
    site: _Sites = None,
    budget: Annotated[int, typer.Option(metavar="N", help="Requests to make of each site.")] = Limits.budget,
    allow_post: _AllowPost = False,
    dry_run: _DryRun = False,
    format: _Format = Layout.TABLE,
    delay: DelayOption = None,
    timeout: _Timeout = Settings.timeout,
    user_agent: _UserAgent = Settings.user_agent,
    header: HeaderOption = None,
) -> None:
    """Harvest the records that no link reaches, by querying search forms until they dry up."""
    from ontocrawl.api import deepweb

    if dry_run:
        limits = Limits(sites=tuple(site or ()), allow_post=allow_post, budget=budget)
        _print_plan(deepweb.dry_run(None, store, demo, limits), format)
        _tell("These are each site's first queries. Later ones depend on what they find.")
        return
    with watch() as progress:
        harvests = deepweb.surface(
            store=store,
            demo=demo,
            sites=site or (),
            allow_post=allow_post,
            budget=budget,
            progress=progress,
            delay=delay,
            timeout=timeout,
            user_agent=user_agent,
            headers=parse_headers(header),
        )
    _print_rows([*map(asdict, harvests)], ["site", "requests", "queries", "new", "known", "stopped"], format)
    if any(harvest.new for harvest in harvests):
        where = f" --store {shlex.quote(str(store or DEMO_STORE))}" if store or demo else ""
        _tell(f"\nSee them with: ontocrawl query records{where}")
    interrupted = any(harvest.stopped == INTERRUPTED for harvest in harvests)
    _end(interrupted, answered=any(harvest.new or not harvest.reason for harvest in harvests))


def _print_rows(rows: Sequence["Row"], columns: Sequence[str], format: Layout) -> None:
    if format is Layout.TABLE:
        print_table(columns, ([_cell(row.get(name)) for name in columns] for row in rows))
    else:
        write_rows(rows, columns, format, sys.stdout.buffer)
    sys.stdout.flush()


def _cell(value: object) -> object:
    return "; ".join(map(str, value)) if isinstance(value, list) else value


def _print_findings(findings: "Findings", format: Layout) -> None:
    if format is not Layout.TABLE:
        keys = (field.key for field in findings.fields)
        _print_rows(findings.records, ["site", *keys, "detailPage", "page", "entry"], format)
    elif findings.records:
        rows = [_priced(row, findings) for row in findings.records]
        filled = [field.key for field in findings.fields if any(row.get(field.key) for row in rows)]
        _print_rows(rows, [*filled[:_TABLE_COLUMNS], "site"], format)
        _tell("")
    for answer in findings.answers:
        _tell(f"{answer.address}: {_outcome(answer)}")


def _priced(record: "Row", findings: "Findings") -> "Row":
    """For the eye, an amount has its cents and its currency in one cell."""
    row = dict(record)
    currency = "".join(row.pop(field.key, None) or "" for field in findings.fields if field.value_type == "currency")
    amounts = (field.key for field in findings.fields if field.value_type == "money" and not field.is_list)
    return row | {key: f"{row[key]:.2f} {currency}" for key in amounts if row.get(key) is not None}


def _outcome(answer: "Answer") -> str:
    if not answer.pages:
        return f"no answer, as {answer.detail}." if answer.reason else "not asked."
    parts = [f"{_count(len(answer.records), 'record')} on {_count(answer.pages, 'page')}"]
    parts += [f"{answer.unmatched:,} more did not match"] * bool(answer.unmatched)
    parts += ["--max-pages reads on"] * answer.more + [f"then {answer.detail}"] * bool(answer.reason)
    return "; ".join(parts) + "."


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _print_plan(planned: Sequence["Planned"], format: Layout) -> None:
    requests = [each for each in planned if not each.reason]
    if format is Layout.TABLE:
        for each in requests:
            print(printable(f"{each.method} {each.url} {each.body}".rstrip()), flush=True)
    else:
        _print_rows([*map(asdict, requests)], ["site", "method", "url", "body"], format)
    for each in planned:
        if each.reason:
            _tell(f"{each.url}: left out, as {each.detail}.")
    _tell("Nothing was sent. A real run obeys robots.txt too, and follows result pages.")


def _tell(message: str) -> None:
    print(printable(message), file=sys.stderr)


def _end(interrupted: bool, *, answered: bool) -> None:
    if interrupted:
        raise typer.Exit(128 + signal.SIGINT)
    if not answered:
        raise CrawlError("No site answered.")
