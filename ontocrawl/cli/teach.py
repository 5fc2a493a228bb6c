"""`teach`, `unteach`, `examples` and `evaluate`: correcting records by example, and measuring them."""

import shlex
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

import ontocrawl
from ontocrawl.cli.display import watch
from ontocrawl.cli.options import StoreOption
from ontocrawl.cli.table import RowFormat, print_rows, print_table
from ontocrawl.cli.wording import store_option, tell
from ontocrawl.errors import InputError
from ontocrawl.rdf import printable
from ontocrawl.settings import DEFAULT_STORE
from ontocrawl.wording import counted, shortened

if TYPE_CHECKING:
    from ontocrawl.store.changes import ValueChanges
    from ontocrawl.teaching.coverage import Coverage
    from ontocrawl.teaching.evaluation import Evaluation
    from ontocrawl.teaching.lesson import Lesson

commands = typer.Typer()

_CHANGES_SHOWN = 15
_CORRECTIONS_SHOWN = 5


@commands.command()
def teach(
    source: Annotated[
        str, typer.Argument(metavar="FILE|URL", help="Rows in the shape of `export records`, or one stored page.")
    ],
    values: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[PROPERTY=VALUE]...", help="The page's right values. PROPERTY=- says that it has none."
        ),
    ] = None,
    item: Annotated[bool, typer.Option("--item", help="The values are those of one item of a listing.")] = False,
    no_record: Annotated[bool, typer.Option("--no-record", help="The page, or that item, is no record.")] = False,
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """Give the right values of one page, and the rest of its site follows. Nothing is fetched."""
    from ontocrawl.teaching.rows import cells_of_pairs

    cells = cells_of_pairs(values or ()) | ({"main": False} if item else {}) | ({"record": False} if no_record else {})
    with watch() as progress:
        lesson = ontocrawl.teach(source, cells, store=store, progress=progress)
    for problem in lesson.problems:
        tell(problem)
    if lesson.problems and not lesson.added:
        raise InputError("Nothing was learned.")
    _show_lesson(f"Learned {counted(len(lesson.added), 'example')}", lesson)


@commands.command()
def unteach(
    page: Annotated[str, typer.Argument(metavar="URL", help="A page that was taught, or the IRI of an example.")],
    properties: Annotated[
        list[str] | None, typer.Argument(metavar="[PROPERTY]...", help="Remove only the examples of these.")
    ] = None,
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """Remove the examples of a page, and with them all that they taught."""
    with watch() as progress:
        lesson = ontocrawl.unteach(page, *properties or (), store=store, progress=progress)
    gone = {each.iri for each in lesson.removed} - {each.iri for each in lesson.added}
    _show_lesson(f"Removed {counted(len(gone), 'example')}", lesson)


def _show_lesson(opening: str, lesson: "Lesson") -> None:
    lines = list(lesson.lines())
    print(f"{opening}:" if lines else f"{opening}. No record changed.", *(f"  {line}" for line in lines), sep="\n")
    altered = [each for each in lesson.corrections if each.before is not None and each.property != "record"]
    altered.sort(key=lambda each: each.property)  # So that an even sample shows each property.
    if shown := altered[:: max(1, len(altered) // _CORRECTIONS_SHOWN)][:_CORRECTIONS_SHOWN]:
        print()
        rows = [(each.page, each.property, _short(each.before), _short(each.after)) for each in shown]
        print_table(("page" if shown == altered else "for example", "property", "was", "is"), rows)


@commands.command()
def examples(
    store: StoreOption = DEFAULT_STORE,
    format: Annotated[
        Literal["table", "csv", "tsv", "json", "jsonl", "turtle"],
        typer.Option(case_sensitive=False, help="Turtle is for version control, and `teach` reads it."),
    ] = "table",
) -> None:
    """List what the store was taught, how many values each example gives, and on how many pages it no longer fits."""
    from ontocrawl.store.examples import examples_file, read_examples, to_turtle
    from ontocrawl.store.files.folder import StoreFolder
    from ontocrawl.teaching.examples import COLUMNS

    rows = ontocrawl.examples(store)
    if format == "turtle":
        sys.stdout.buffer.write(to_turtle(read_examples(examples_file(StoreFolder(store)))))
    elif format != "table":
        print_rows(rows, COLUMNS, RowFormat(format))
    elif rows:
        columns = [name for name in COLUMNS[:-1] if name != "item" or any(row[name] for row in rows)]
        print_rows([row | {"value": _short(row["value"])} for row in rows], columns, RowFormat.TABLE)
    else:
        tell(
            f"There are no examples yet. `ontocrawl evaluate{store_option(store)}` says which pages are worth teaching."
        )


@commands.command()
def evaluate(
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="The right values, in the shape of `export records`.")
    ] = None,
    store: StoreOption = DEFAULT_STORE,
    limit: Annotated[int, typer.Option(metavar="N", min=0, help="How many sites and mistakes a table shows.")] = 30,
    format: Annotated[
        RowFormat, typer.Option(case_sensitive=False, help="How to print the figures.")
    ] = RowFormat.TABLE,
) -> None:
    """Score the records against the right values. With no file, show what is missing and which pages to teach."""
    if file:
        _show_scores(ontocrawl.evaluate(file, store=store), limit, format)
    else:
        _show_coverage(ontocrawl.evaluate(store=store), limit, format, store)


def _show_scores(scored: "Evaluation", limit: int, format: RowFormat) -> None:
    for note in scored.notes:
        tell(note)
    if not scored.scores:
        raise InputError("No row gives a value of a page that the store has read, so there is nothing to score.")
    sites = list(dict.fromkeys(row["site"] for row in scored.scores))
    if format is not RowFormat.TABLE:
        rows = [row | {"mistakes": _mistakes(scored, row)} for row in scored.scores]
        print_rows(rows, list(rows[0]), format)
        return
    shown = sites[1:] if len(sites) == 2 else sites[: limit + 1]
    print_rows([row for row in scored.scores if row["site"] in shown], list(scored.scores[0]), format)
    _more(len(sites) - 1 - limit, "site")
    if scored.mistakes[:limit]:
        print()
        wrong = [(each.page, each.property, _short(each.expected), _short(each.found)) for each in scored.mistakes]
        print_table(("mistake on", "property", "expected", "found"), wrong[:limit])
    _more(len(scored.mistakes) - limit, "mistake")


def _mistakes(scored: "Evaluation", row: dict[str, Any]) -> list[dict[str, Any]]:
    own = (each for each in scored.mistakes if (each.site, each.property) == (row["site"], row["property"]))
    return [{"page": each.page, "expected": each.expected, "found": each.found} for each in own]


def _show_coverage(found: "Coverage", limit: int, format: RowFormat, store: Path) -> None:
    columns: Sequence[str] = list(dict.fromkeys(name for row in found.sites for name in row))
    if format is not RowFormat.TABLE:
        print_rows(found.sites, columns, format)
        return
    alike = [name for name in ("type", "main") if len({row[name] for row in found.sites} - {None}) < 2]
    columns = [name for name in columns if name not in alike]
    rows = [
        {name: f"{cell:.0%}" if isinstance(cell, float) else cell for name, cell in row.items()} for row in found.sites
    ]
    if rows:
        print_rows(rows[:limit], columns, format)
    else:
        print("The store has no records, and no page that seems to hold one.")
    _more(len(rows) - limit, "site")
    if found.suggestions:
        print()
        wanted = [(each.page, ", ".join(each.lacks) or "a record", each.alike) for each in found.suggestions]
        print_table(("most worth teaching", "lacks", "pages like it"), wanted)
        first = found.suggestions[0]
        command = f"ontocrawl teach {shlex.quote(first.page)} {(first.lacks or ['PROPERTY'])[0]}=VALUE"
        print(printable(f"\nTeach one with: {command}{store_option(store)}"))


def print_value_changes(changes: Sequence["ValueChanges"]) -> None:
    """What a reload did to each property on each site, the greatest harm first."""
    if changes:
        print()
        print_table(changes[0]._fields, changes[:_CHANGES_SHOWN])
    if rest := changes[_CHANGES_SHOWN:]:
        print(f"... and {len(rest):,} more, with less harm.")


def _more(count: int, noun: str) -> None:
    if count > 0:
        print(f"... and {counted(count, f'more {noun}')}. Raise --limit to see them.")


def _short(value: object) -> str:
    return shortened("; ".join(map(str, value)) if isinstance(value, list) else "-" if value is None else str(value))
