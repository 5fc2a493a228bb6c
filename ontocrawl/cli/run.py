"""`run`: the crawl."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Annotated

import typer

import ontocrawl
from ontocrawl.cli.display import print_summary, watch
from ontocrawl.cli.options import (
    DelayOption,
    DemoStoreOption,
    FocusOption,
    HeaderOption,
    ImportsOption,
    NoSandboxOption,
    OntologyOption,
    PortOption,
    TimeoutOption,
    UserAgentOption,
    WorkersOption,
    in_panel,
    parse_headers,
)
from ontocrawl.cli.serve import wait_at
from ontocrawl.errors import InputError
from ontocrawl.settings import Goal, Render, Settings, Strategy, store_folder

commands = typer.Typer()

_SECONDS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}


@commands.command()
def run(
    urls: Annotated[
        list[str] | None, typer.Argument(metavar="[URL]...", help="Where to start. With none, the store is continued.")
    ] = None,
    seeds: Annotated[Path | None, typer.Option(metavar="FILE", help="More seeds, one URL a line.")] = None,
    keywords: Annotated[
        list[str] | None, typer.Option(metavar="WORDS", help="Ask a search engine for seeds. Repeatable.")
    ] = None,
    demo: Annotated[bool, typer.Option("--demo", help="Crawl a small bundled web, into a store of its own.")] = False,
    ontology: OntologyOption = None,
    imports: ImportsOption = None,
    focus: FocusOption = None,
    store: DemoStoreOption = None,
    download: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Save the relevant source files and code blocks here.")
    ] = None,
    learn: Annotated[bool, typer.Option("--learn", help="Use confident new terms as the crawl goes.")] = False,
    serve: Annotated[bool, typer.Option("--serve", help="Show the graph in a browser during the crawl.")] = False,
    port: PortOption = None,
    max_pages: Annotated[int, in_panel("Where to go", "N", "Pages to fetch in this call.")] = Settings.max_pages,
    max_pages_per_site: Annotated[int | None, in_panel("Where to go", "N", "Pages to fetch from any one site.")] = None,
    max_depth: Annotated[int | None, in_panel("Where to go", "N", "Links to follow from a seed; 0 for none.")] = None,
    strategy: Annotated[Strategy, in_panel("Where to go", None, "The order of links.")] = Settings.strategy,
    goal: Annotated[Goal, in_panel("Where to go", None, "What a focused crawl looks for.")] = Settings.goal,
    same_site: Annotated[bool, in_panel("Where to go", None, "Keep to the seeds' sites.", "--same-site")] = False,
    include: Annotated[
        list[str] | None, in_panel("Where to go", "REGEX", "Follow only matching URLs. Repeatable.")
    ] = None,
    exclude: Annotated[
        list[str] | None, in_panel("Where to go", "REGEX", "Follow no matching URL. Repeatable.")
    ] = None,
    own_site: Annotated[
        list[str] | None,
        in_panel("Where to go", "HOST", "A site that you run: set aside its Disallow and nofollow. Repeatable."),
    ] = None,
    refresh: Annotated[
        str | None, in_panel("Where to go", "AGE", "Revisit pages older than this, such as 12h or 7d.")
    ] = None,
    delay: DelayOption = None,
    per_host: Annotated[
        int | None, in_panel("Fetching", "N", "Requests in flight to one host.", show_default="1")
    ] = None,
    timeout: TimeoutOption = Settings.timeout,
    user_agent: UserAgentOption = None,
    header: HeaderOption = None,
    render: Annotated[
        Render | None, in_panel("Fetching", None, "Run pages' scripts in Chromium.", show_default="never")
    ] = None,
    chromium: Annotated[
        Path | None, in_panel("Fetching", "FILE", "The browser, if not on PATH.", envvar="ONTOCRAWL_CHROMIUM")
    ] = None,
    no_sandbox: NoSandboxOption = False,
    workers: WorkersOption = None,
    ray: Annotated[str | None, in_panel("Fetching", "ADDRESS", "Fetch and analyse on this Ray cluster.")] = None,
) -> None:
    """Crawl toward the ontology's domain, and store what is found."""
    from ontocrawl.crawl.seeds.files import read_seeds

    starts = [*(urls or ()), *(read_seeds(seeds) if seeds else ())]
    store = store_folder(store, demo=demo)
    with _page(store, port) if serve else nullcontext() as page:
        with watch() as progress:
            summary = ontocrawl.run(
                starts,
                store=store,
                ontology=ontology,
                imports=imports,
                focus=focus or (),
                demo=demo,
                progress=progress,
                keywords=keywords or (),
                download=download,
                learn=learn,
                max_pages=max_pages,
                max_pages_per_site=max_pages_per_site,
                max_depth=max_depth,
                strategy=strategy,
                goal=goal,
                same_site=same_site,
                include=include or (),
                exclude=exclude or (),
                own_sites=own_site or (),
                refresh=None if refresh is None else _parse_age(refresh),
                delay=delay,
                per_host=per_host,
                timeout=timeout,
                user_agent=user_agent,
                headers=parse_headers(header),
                render=render,
                chromium=chromium,
                no_sandbox=no_sandbox,
                workers=workers,
                ray=ray,
            )
        unstored = {"--header": header, "--chromium": chromium, "--no-sandbox": no_sandbox}
        print_summary(summary, [option for option, given in unstored.items() if given])
        if page and sys.stdin.isatty():
            wait_at(page)


@contextmanager
def _page(store: Path, port: int | None) -> Iterator[str]:
    from ontocrawl.api.actions import ACTIONS
    from ontocrawl.serve.server import serving

    with serving(store, port, actions=ACTIONS, linger=True) as url:
        print(f"Follow the crawl at {url}", file=sys.stderr)
        yield url


def _parse_age(text: str) -> float:
    age = re.fullmatch(r"(\d+(?:\.\d+)?) ?([smhdw]?)", text.strip().lower())
    if not age or (float(age[1]) and not age[2]):  # Whoever writes 7 means days, and would refetch everything.
        raise InputError(f"--refresh takes an age such as 30m, 12h, 7d or 2w, with its unit, not {text!r}.")
    return float(age[1]) * _SECONDS[age[2]]
