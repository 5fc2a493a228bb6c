"""`status`: what a store holds."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Literal

import typer

import ontocrawl
from ontocrawl.cli.options import StoreOption
from ontocrawl.cli.wording import count_items, count_reasons
from ontocrawl.rdf import printable
from ontocrawl.settings import DEFAULT_STORE
from ontocrawl.wording import counted

if TYPE_CHECKING:
    from ontocrawl.store.status import Status

commands = typer.Typer()


@commands.command()
def status(
    store: StoreOption = DEFAULT_STORE,
    format: Annotated[
        Literal["text", "json"], typer.Option(case_sensitive=False, help="For people or for programs.")
    ] = "text",
) -> None:
    """Say what a store holds, how its last run ended, and whether it is being written."""
    with ontocrawl.Store(store) as opened:
        found = opened.status()
    if format == "json":
        print(json.dumps(asdict(found), default=str, indent=2))
    else:
        for name, value in _lines(found).items():
            if value:
                print(f"{name:<10}{printable(value)}")


def _lines(found: "Status") -> dict[str, str]:
    from rich.filesize import decimal

    share = f" ({found.relevant / found.pages:.0%})" if found.pages else ""
    queued = found.last_run and found.last_run["queued"]
    return {
        "Store": f"{found.store} (archive {decimal(found.archive_bytes)}, graph {decimal(found.graph_bytes)})",
        "State": _state(found),
        "Ontology": found.ontology,
        "Sites": f"{found.sites:,}",
        "Pages": f"{found.pages:,}, of which {found.relevant:,} relevant{share}",
        "Forms": f"{found.forms:,}, of which {counted(found.entries, 'deep-web entry', 'deep-web entries')}",
        "Items": count_items(found.items, found.records, found.distinct),
        "Queued": f"{queued:,}" if queued else "",
        "Dropped": count_reasons(found.dropped),
        "Last run": _last_run(found),
    }


def _state(found: "Status") -> str:
    if found.writer:
        return f"being written by {found.writer}"
    if found.missing:
        files = counted(len(found.missing), "file")
        return f"incomplete: {files} gone or cut short, such as {found.missing[0]}. The graph is the only copy."
    if found.behind:
        return (
            f"behind its archive: {found.behind:,} responses are kept but not yet fully in the graph. "
            "The next `run`, `ingest` or `reload` catches up."
        )
    if found.outdated:
        return "behind its ontology, which has changed: run `ontocrawl reload`"
    return "up to date"


def _last_run(found: "Status") -> str:
    if not (run := found.last_run):
        return ""
    outcome = (
        f"stopped: {run['stopped']}" if run["stopped"] else "going on" if found.writer else "killed before its end"
    )
    return f"`{run['command']}` at {run['started'][:19].replace('T', ' ')} UTC, {outcome}"
