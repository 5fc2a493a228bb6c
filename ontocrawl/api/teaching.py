"""Teaching by example, and scoring a store's records."""

import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, overload

from ontocrawl.api.calls import finish
from ontocrawl.errors import InputError
from ontocrawl.ontology.shape import compile_shapes
from ontocrawl.paths import user_path
from ontocrawl.pipeline.progress import Progress
from ontocrawl.pipeline.replay import OntologyChoice, open_store
from ontocrawl.pipeline.upgrade import open_reader
from ontocrawl.settings import DEFAULT_STORE, Settings
from ontocrawl.store.examples import parse_examples
from ontocrawl.store.graph import Row
from ontocrawl.teaching import evaluation
from ontocrawl.teaching.coverage import Coverage, coverage
from ontocrawl.teaching.evaluation import Evaluation
from ontocrawl.teaching.examples import StoreTeacher, example_rows
from ontocrawl.teaching.lesson import Lesson
from ontocrawl.teaching.rows import RawRow, known_records, read_rows, read_text

Rows = str | Path | Mapping[str, Any] | Iterable[Mapping[str, Any]]
"""A file of JSON Lines or CSV, one row, or several. A row has `page` and the right values of some properties."""


def teach(
    rows: Rows,
    values: Mapping[str, Any] | None = None,
    /,
    *,
    store: str | Path = DEFAULT_STORE,
    progress: Progress | None = None,
    **more_values: Any,
) -> Lesson:
    """Learn where a site keeps these values, and read its pages again. Nothing is fetched.

    Give rows, a file of rows or of examples in Turtle, or a page's URL and its values: `teach(url, price=7.99)`.
    None says that the page has no such value, and `record=False` that it has no record.
    """
    if values or more_values:
        raw: list[RawRow] = [("", {"page": os.fspath(rows), **(values or {}), **more_values})]  # type: ignore[arg-type]
    elif isinstance(rows, str | Path) and str(rows).lower().endswith((".ttl", ".nt")):
        path = user_path(rows)
        if not (kept := parse_examples(read_text(path), path)):
            raise InputError(f"{path} has no examples. `ontocrawl examples --format turtle` writes such a file.")
        return _change(store, progress, lambda teacher: teacher.restore(kept))
    else:
        raw = _raw_rows(rows)
    return _change(store, progress, lambda teacher: teacher.teach(raw))


def unteach(
    what: str | Lesson, /, *properties: str, store: str | Path = DEFAULT_STORE, progress: Progress | None = None
) -> Lesson:
    """Remove a page's examples, or those of some properties, or the example of an IRI. A lesson is undone whole."""
    if isinstance(what, Lesson):
        added = {each.iri for each in what.added}
        return _change(what.store, progress, lambda teacher: teacher.unteach(added, what.removed))
    return _change(store, progress, lambda teacher: teacher.unteach_page(what, properties))


def examples(store: str | Path = DEFAULT_STORE) -> list[Row]:
    """What a store was taught: page, item, property, value, label, how many values it gives, and its unfit pages."""
    with open_reader(user_path(store)) as reader:
        return example_rows(reader)


@overload
def evaluate(rows: None = None, /, *, store: str | Path = DEFAULT_STORE) -> Coverage: ...
@overload
def evaluate(rows: Rows, /, *, store: str | Path = DEFAULT_STORE) -> Evaluation: ...
def evaluate(rows: Rows | None = None, /, *, store: str | Path = DEFAULT_STORE) -> Coverage | Evaluation:
    """Score the records against these rows. Without any, say how often each property is filled, and what to teach."""
    raw, notes = None if rows is None else _raw_rows(rows), list[str]()
    with open_reader(user_path(store)) as reader:
        if raw is None:
            return coverage(reader)
        scored = evaluation.evaluate(reader, known_records(raw, compile_shapes(reader.domain), notes.append))
    scored.notes.extend(notes)
    return scored


def _raw_rows(rows: Rows) -> list[RawRow]:
    if isinstance(rows, str) and ("://" in rows or rows.lower().endswith((".html", ".htm"))):
        raise InputError(f"Give the right values of {rows} after it, such as price=7.99.")
    if isinstance(rows, str | Path):
        return read_rows(user_path(rows))
    return [(f"Row {number}", row) for number, row in enumerate([rows] if isinstance(rows, Mapping) else rows, 1)]


def _change(store: str | Path, progress: Progress | None, job: Callable[[StoreTeacher], Lesson]) -> Lesson:
    watched = progress or Progress()

    async def hold() -> Lesson:
        async with open_store(user_path(store), OntologyChoice(), Settings(), watched, create=False) as opened:
            return job(StoreTeacher(opened, watched))

    return finish(hold(), watched)
