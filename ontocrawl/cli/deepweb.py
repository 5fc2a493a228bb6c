"""`search` and `surface`: asking the entries that a crawl found."""

import signal
from dataclasses import asdict
from typing import Annotated

import typer

from ontocrawl.cli.answers import print_answers, print_plan
from ontocrawl.cli.display import watch
from ontocrawl.cli.options import (
    DelayOption,
    DemoStoreOption,
    HeaderOption,
    TimeoutOption,
    UserAgentOption,
    parse_headers,
)
from ontocrawl.cli.table import RowFormat, print_rows
from ontocrawl.cli.wording import store_option, tell
from ontocrawl.deepweb.limits import Limits
from ontocrawl.errors import CrawlError
from ontocrawl.pipeline.progress import INTERRUPTED
from ontocrawl.settings import Settings, store_folder

commands = typer.Typer()

_Demo = Annotated[bool, typer.Option("--demo", help="Ask the small bundled web, which is crawled first if need be.")]
_Sites = Annotated[list[str] | None, typer.Option("--site", metavar="HOST", help="Ask only this site. Repeatable.")]
_AllowPost = Annotated[bool, typer.Option("--allow-post", help="Also submit search forms that use POST.")]
_DryRun = Annotated[bool, typer.Option("--dry-run", help="List the requests, and send none.")]
_Format = Annotated[RowFormat, typer.Option(case_sensitive=False, help="How to print the answer.")]


@commands.command()
def search(
    terms: Annotated[
        list[str],
        typer.Argument(metavar="TERM...", help="author=Austen, price=5..20, datePublished=..1900, or bare keywords."),
    ],
    store: DemoStoreOption = None,
    demo: _Demo = False,
    site: _Sites = None,
    max_pages: Annotated[
        int, typer.Option(metavar="N", help="Result pages to read from each entry.")
    ] = Limits.max_pages,
    allow_post: _AllowPost = False,
    dry_run: _DryRun = False,
    format: _Format = RowFormat.TABLE,
    delay: DelayOption = None,
    timeout: TimeoutOption = Settings.timeout,
    user_agent: UserAgentOption = Settings.user_agent,
    header: HeaderOption = None,
) -> None:
    """Put one question to every search form that can answer it, and merge the records."""
    from ontocrawl.api import deepweb

    if dry_run:
        limits = Limits(sites=tuple(site or ()), allow_post=allow_post)
        print_plan(deepweb.dry_run(terms, store, demo, limits), format)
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
    print_answers(findings, format)
    _end(findings.interrupted, answered=any(answer.pages for answer in findings.answers))


@commands.command()
def surface(
    store: DemoStoreOption = None,
    demo: _Demo = False,
    site: _Sites = None,
    budget: Annotated[int, typer.Option(metavar="N", help="Requests to make of each site.")] = Limits.budget,
    allow_post: _AllowPost = False,
    dry_run: _DryRun = False,
    format: _Format = RowFormat.TABLE,
    delay: DelayOption = None,
    timeout: TimeoutOption = Settings.timeout,
    user_agent: UserAgentOption = Settings.user_agent,
    header: HeaderOption = None,
) -> None:
    """Harvest the records that no link reaches, by querying search forms until they dry up."""
    from ontocrawl.api import deepweb

    if dry_run:
        limits = Limits(sites=tuple(site or ()), allow_post=allow_post, budget=budget)
        print_plan(deepweb.dry_run(None, store, demo, limits), format)
        tell("These are each site's first queries. Later ones depend on what they find.")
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
    print_rows([*map(asdict, harvests)], ["site", "requests", "queries", "new", "known", "stopped"], format)
    if any(harvest.new for harvest in harvests):
        tell(f"\nSee them with: ontocrawl query records{store_option(store_folder(store, demo=demo))}")
    interrupted = any(harvest.stopped == INTERRUPTED for harvest in harvests)
    _end(interrupted, answered=any(harvest.new or not harvest.reason for harvest in harvests))


def _end(interrupted: bool, *, answered: bool) -> None:
    if interrupted:
        raise typer.Exit(128 + signal.SIGINT)
    if not answered:
        raise CrawlError("No site answered.")
