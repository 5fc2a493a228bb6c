"""Live progress on standard error, and the summary of a run."""

import signal
import sys
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import typer

from ontocrawl.cli.wording import count_items, count_reasons, store_option, tell
from ontocrawl.pipeline.progress import INTERRUPTED, Progress
from ontocrawl.rdf import printable
from ontocrawl.settings import DEMO_STORE
from ontocrawl.wording import counted

if TYPE_CHECKING:
    from ontocrawl.pipeline.runs import Summary

_LOG_SECONDS = 5
_FRUITLESS = {"nothing-new": "with nothing new", "off-topic": "off the topic", "error": "with an error"}
_SHAPES_SHOWN = 3
_LEAST_WASTE = 3


@contextmanager
def watch() -> Iterator[Progress]:
    """Show a job's progress. The first Ctrl-C asks it to finish what is in hand; the second ends it at once."""
    progress = Progress(notify=tell)

    def interrupt(number: int, frame: object) -> None:
        if progress.stop_requested:
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)  # The store is built to survive a kill, and nothing is quicker.
        progress.stop_requested = True

    previous = {number: signal.signal(number, interrupt) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        with _live(progress) if sys.stderr.isatty() else _logged(progress):
            yield progress
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


def _line(progress: Progress) -> str:
    activity = "Stopping (Ctrl-C again to quit at once)" if progress.stop_requested else progress.activity
    if not progress.pages:
        return activity
    counts = f"{progress.entries:,} entries, {progress.records:,} records, {progress.queued:,} queued"
    spent = progress.spent.copy()
    share = f"{spent['new'] / spent.total():.0%} new" if spent.total() else f"{progress.harvest:.0%} relevant"
    return f"{activity}: {progress.pages:,} pages, {share}, {counts}"


def _live(progress: Progress) -> Any:
    from rich.console import Console
    from rich.live import Live
    from rich.spinner import Spinner
    from rich.text import Text

    spinner = Spinner("dots")

    def render() -> Spinner:
        spinner.update(text=Text(_line(progress)))
        return spinner

    return Live(get_renderable=render, console=Console(stderr=True), transient=True, redirect_stdout=False)


@contextmanager
def _logged(progress: Progress) -> Iterator[None]:
    done = threading.Event()

    def log() -> None:
        while not done.wait(_LOG_SECONDS):
            tell(_line(progress))

    threading.Thread(target=log, daemon=True).start()
    try:
        yield
    finally:
        done.set()


def print_summary(summary: "Summary", unstored: Sequence[str] = ()) -> None:
    """`unstored` are options that a store does not keep. Ends with the usual status if Ctrl-C cut the run short."""
    print(f"Stopped: {summary.stopped}.\n")
    for name, text in _rows(summary):
        print(f"  {name:<11}{printable(text)}")
    where = store_option(summary.store)
    found = {
        "query clashes": summary.clashes,
        "query changes": summary.changed + summary.gone + summary.kept,
        "query programs": summary.saved,
        "export items --format table": summary.items,
        "query entries": summary.entries,
    }
    print("\nTry next:")
    print(f"  ontocrawl serve{where}    # search, read and correct it in a browser")
    commands = [command for command, count in found.items() if count] or ["query pages"]
    for command in (*commands, *(["query dropped-urls"] if summary.dropped else []), "query --list"):
        print(f"  ontocrawl {command}{where}")
    if summary.queued:
        again = f", given {' and '.join(unstored)} again" if unstored else ""
        print(f"  ontocrawl run{' --demo' if summary.store == DEMO_STORE else where}    # continues the crawl{again}")
    if summary.stopped == INTERRUPTED:
        raise typer.Exit(128 + signal.SIGINT)


def _page_rows(summary: "Summary") -> Iterator[tuple[str, str]]:
    """Where the budget went."""
    good, what = (
        (summary.spent.get("new", 0), "brought something new") if summary.spent else (summary.relevant, "relevant")
    )
    share = f", of which {good:,} {what} ({good / summary.pages:.0%})" if summary.pages else ""
    if summary.stored == summary.pages:
        yield "Pages", f"{summary.pages:,}{share}"
    else:
        yield "Pages", f"{summary.pages:,} in this run{share}; {summary.stored:,} in the store"
    if rest := {words: summary.spent[kind] for kind, words in _FRUITLESS.items() if summary.spent.get(kind)}:
        yield "The rest", count_reasons(rest)
    shapes = [(shape, count) for shape, count in summary.wasted.items() if count >= _LEAST_WASTE]
    for shape, count in shapes[:_SHAPES_SHOWN]:
        yield "", f"{count:,} like {shape}"


def _rows(summary: "Summary") -> Iterator[tuple[str, str]]:
    yield from _page_rows(summary)
    revisits = {"changed": summary.changed, "unchanged": summary.unchanged, "gone": summary.gone}
    if revisits := +Counter(revisits | {"kept as before": summary.kept}):
        yield "Revisited", count_reasons(revisits)
    yield "Entries", f"{counted(summary.entries, 'search form')} of this domain"
    yield "Items", count_items(summary.items, summary.records, summary.distinct)
    if summary.saved is not None:
        yield "Saved", f"{summary.saved:,} new files"
    if summary.queued:
        yield "Queued", f"{summary.queued:,}"
    if summary.dropped:
        yield "Dropped", count_reasons(summary.dropped)
    if summary.shells:
        yield "Scripted", f"{summary.shells:,} looked empty without JavaScript; --render auto reads such pages"
    if summary.clashes:
        yield "Clashes", f"{summary.clashes:,} between the graph and the ontology"
