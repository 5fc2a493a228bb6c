"""`search` and `surface`: asking the entries that a crawl found."""

import signal
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from ontocrawl.cli.answers import print_answers, print_plan
from ontocrawl.cli.display import watch
from ontocrawl.cli.options import (
    DelayOption,
    DemoStoreOption,
    NoSandboxOption,
    TimeoutOption,
    UserAgentOption,
    in_panel,
    parse_headers,
)
from ontocrawl.cli.table import RowFormat, print_rows
from ontocrawl.cli.wording import store_option, tell
from ontocrawl.deepweb.limits import SEARCH_BUDGET, Limits
from ontocrawl.errors import CrawlError
from ontocrawl.pipeline.progress import INTERRUPTED
from ontocrawl.settings import Render, Settings, store_folder

commands = typer.Typer()

_Demo = Annotated[bool, typer.Option("--demo", help="Ask the small bundled web, which is crawled first if need be.")]
_Sites = Annotated[list[str] | None, typer.Option("--site", metavar="HOST", help="Ask only this site. Repeatable.")]
_Entries = Annotated[
    list[str] | None,
    typer.Option("--entry", metavar="IRI|URL", help="Ask only this entry, as `query entries` names it. Repeatable."),
]
_Budget = Annotated[int, typer.Option(metavar="N", help="Requests to make of each site.")]
_Header = Annotated[
    list[str] | None, in_panel("Fetching", "'NAME: VALUE'", "Sent only to each --site, and never stored. Repeatable.")
]
_Render = Annotated[Render | None, in_panel("Fetching", None, "Use Chromium for forms and results that need a script.")]
_Chromium = Annotated[
    Path | None, in_panel("Fetching", "FILE", "The browser, if not on PATH.", envvar="ONTOCRAWL_CHROMIUM")
]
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
    entry: _Entries = None,
    max_pages: Annotated[
        int, typer.Option(metavar="N", help="Result pages to read from each entry.")
    ] = Limits.max_pages,
    budget: _Budget = SEARCH_BUDGET,
    allow_post: _AllowPost = False,
    dry_run: _DryRun = False,
    format: _Format = RowFormat.TABLE,
    delay: DelayOption = None,
    timeout: TimeoutOption = Settings.timeout,
    user_agent: UserAgentOption = None,
    header: _Header = None,
    render: _Render = None,
    chromium: _Chromium = None,
    no_sandbox: NoSandboxOption = False,
) -> None:
    """Put one question to the search form of every site, and list the items that answer it."""
    from ontocrawl.api import deepweb

    if dry_run:
        limits = Limits(sites=tuple(site or ()), entries=tuple(entry or ()), allow_post=allow_post)
        print_plan(deepweb.dry_run(terms, store, demo, limits), format)
        return
    with watch() as progress:
        findings = deepweb.search(
            terms,
            store=store,
            demo=demo,
            sites=site or (),
            entries=entry or (),
            allow_post=allow_post,
            max_pages=max_pages,
            budget=budget,
            progress=progress,
            delay=delay,
            timeout=timeout,
            user_agent=user_agent,
            headers=parse_headers(header),
            render=render,
            chromium=chromium,
            no_sandbox=no_sandbox,
        )
    print_answers(findings, format)
    _end(findings.interrupted, answered=any(answer.records or not answer.reason for answer in findings.answers))


@commands.command()
def surface(
    store: DemoStoreOption = None,
    demo: _Demo = False,
    site: _Sites = None,
    entry: _Entries = None,
    budget: _Budget = Limits.budget,
    allow_post: _AllowPost = False,
    dry_run: _DryRun = False,
    format: _Format = RowFormat.TABLE,
    delay: DelayOption = None,
    timeout: TimeoutOption = Settings.timeout,
    user_agent: UserAgentOption = None,
    header: _Header = None,
    render: _Render = None,
    chromium: _Chromium = None,
    no_sandbox: NoSandboxOption = False,
) -> None:
    """Harvest the records that no link reaches, by querying search forms until they dry up."""
    from ontocrawl.api import deepweb

    if dry_run:
        limits = Limits(sites=tuple(site or ()), entries=tuple(entry or ()), allow_post=allow_post, budget=budget)
        print_plan(deepweb.dry_run(None, store, demo, limits), format)
        tell("These are each site's first queries. Later ones depend on what they find.")
        return
    with watch() as progress:
        harvests = deepweb.surface(
            store=store,
            demo=demo,
            sites=site or (),
            entries=entry or (),
            allow_post=allow_post,
            budget=budget,
            progress=progress,
            delay=delay,
            timeout=timeout,
            user_agent=user_agent,
            headers=parse_headers(header),
            render=render,
            chromium=chromium,
            no_sandbox=no_sandbox,
        )
    print_rows([*map(asdict, harvests)], ["site", "requests", "queries", "new", "known", "stopped"], format)
    if any(harvest.new for harvest in harvests):
        tell(f"\nSee them with: ontocrawl query items{store_option(store_folder(store, demo=demo))}")
    interrupted = any(harvest.stopped == INTERRUPTED for harvest in harvests)
    _end(interrupted, answered=any(harvest.new or not harvest.reason for harvest in harvests))


def _end(interrupted: bool, *, answered: bool) -> None:
    if interrupted:
        raise typer.Exit(128 + signal.SIGINT)
    if not answered:
        raise CrawlError("No site answered.")
