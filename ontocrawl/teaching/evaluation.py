"""Scoring a store's records against the right values. Nothing is learned from them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pyoxigraph import NamedNode

from ontocrawl.extraction.templates.comparison import SPELLINGS, likeness, meant, same
from ontocrawl.extraction.values import PageLocale, Readers, ValueReader
from ontocrawl.ontology.domain import Domain
from ontocrawl.store.addresses import find_page
from ontocrawl.store.decide.samples import is_read
from ontocrawl.store.examples import examples_file, read_examples
from ontocrawl.store.export.records import shaped_rows
from ontocrawl.store.graph import Graph, Row
from ontocrawl.store.reader import StoreReader
from ontocrawl.teaching.rows import KnownRecord
from ontocrawl.web import urls

ALL_SITES = "all"
RECORD = "record"
"""In place of a property: whether there is a record at all."""


class Mistake(NamedTuple):
    """A stored value that differs from the right one."""

    site: str
    page: str
    property: str
    expected: Any
    found: Any


@dataclass(frozen=True)
class Evaluation:
    """How far a store's records agree with some rows."""

    scores: list[Row]
    """Each has site, property, expected, found, precision and recall. Those of the site `all` come first."""
    mistakes: list[Mistake] = field(repr=False)
    notes: list[str]


def evaluate(store: StoreReader, answers: Sequence[KnownRecord]) -> Evaluation:
    """Precision and recall for each property and site, and each mistake."""
    pages = {answer.page: find_page(store.graph, answer.page) for answer in answers}
    rows, readers = rows_by_page(store.graph, store.domain, set(pages.values())), Readers(store.domain)
    judged: dict[tuple[str, str], list[tuple[Any, Any, float]]] = defaultdict(list)
    mistakes, notes = [], []
    for answer in answers:
        if not is_read(store.graph, page := pages[answer.page]):
            notes.append(answer.unread())
            continue
        for name, expected, found, share in _judged(answer, rows.get(page, []), readers):
            for site in (ALL_SITES, urls.site(page)):
                judged[site, name].append((expected, found, share))
            if share < 1:
                mistakes.append(Mistake(urls.site(page), page, name, expected, found))
    if taught := {each.page for each in read_examples(examples_file(store.layout))}.intersection(pages.values()):
        notes.append(f"{len(taught):,} of these pages were taught, so they say little about the rest of their sites.")
    order = sorted(judged, key=lambda key: (key[0] != ALL_SITES, key[0]))
    scores = [{"site": site, "property": name, **_score(judged[site, name])} for site, name in order]
    return Evaluation(scores, mistakes, notes)


def _score(cases: list[tuple[Any, Any, float]]) -> Row:
    """From each expected value, found value and credit. A list or a long text that is partly right counts in part."""
    expected, found = (sum(case[at] is not None for case in cases) for at in (0, 1))
    right = sum(share for wanted, _, share in cases if wanted is not None)
    precision, recall = (round(right / whole, 3) if whole else None for whole in (found, expected))
    return {"expected": expected, "found": found, "precision": precision, "recall": recall}


def _judged(answer: KnownRecord, rows: Sequence[Row], readers: Readers) -> Iterator[tuple[str, Any, Any, float]]:
    """Each property that an answer speaks of, with what it expects, what the store has, and the credit for that."""
    row = stored_row(answer, rows) or {}
    if not answer.is_record:
        row = row or (rows[0] if rows and not answer.name else {})
        yield RECORD, None, row.get(answer.shape.name_field.key), float(not row)
        return
    for each, typed in answer.values.items():
        expected = None if not typed else list(typed) if each.is_list else typed[0]
        yield each.key, expected, stored_value(row, each.key), credit(readers[each], typed, stored_value(row, each.key))


def rows_by_page(graph: Graph, domain: Domain, pages: Iterable[str]) -> dict[str, list[Row]]:
    """The records of these pages as they are exported, by the page's IRI."""
    rows, nodes = defaultdict(list), [NamedNode(page) for page in pages]
    if not nodes:
        return {}
    for _, row in shaped_rows(graph, domain, page=nodes):
        rows[row["page"]].append(row)
    return {find_page(graph, written): own for written, own in rows.items()}


def stored_row(answer: KnownRecord, rows: Iterable[Row]) -> Row | None:
    """The record that an answer is about: the one of its IRI, else the item of its name, else the page's own."""
    own = [row for row in rows if row["type"] == answer.shape.name and answer.main in (None, row["main"])]
    named = [row for row in own if same([row[answer.shape.name_field.key] or ""], [answer.name])]
    found = [row for row in own if row["record"] == answer.record] + named + [row for row in own if row["main"]]
    return next(iter(found), None)


def stored_value(row: Row, key: str) -> Any:
    return None if row.get(key) == [] else row.get(key)


def credit(reader: ValueReader, typed: Sequence[str], stored: Any) -> float:
    """1 if the stored value is what was typed, in any spelling, or if both are missing."""
    if not typed or stored is None:
        return float(not typed and stored is None)
    members = stored if isinstance(stored, list) else [stored]
    texts = [str(next(iter(each.values()), "") if isinstance(each, dict) else each) for each in members]
    locales = [PageLocale(*spelling, "") for spelling in SPELLINGS]
    return max(likeness(meant(reader, texts, locale), meant(reader, typed, locale)) for locale in locales)
