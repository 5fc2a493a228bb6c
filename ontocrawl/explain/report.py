"""The explanation of a page, form or record, as sections that any display can show."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import pyoxigraph as ox

from ontocrawl.errors import InputError
from ontocrawl.ontology.names import local_name
from ontocrawl.store.graph import Graph, python_value
from ontocrawl.web import urls

MAX_LISTED = 100

_TABLES = {
    "page": ("page-concepts",),
    "form": ("form-fields", "form-cues"),
    "record": ("record-values", "record-evidence", "record-rivals"),
}
"""For each kind of thing, what it holds, and then the evidence."""


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[object]]


@dataclass(frozen=True)
class Section:
    title: str
    lines: Sequence[tuple[str, str]] = ()
    """Each has a name and a text."""
    tables: Sequence[Table] = ()


def find(graph: Graph, typed: str) -> ox.NamedNode:
    """What a user means by an IRI, or by a URL in any of its spellings."""
    text = typed.strip().strip("<>")
    guesses = [] if "://" in text else [f"https://{text}", f"http://{text}", Path(text).absolute().as_uri()]
    spellings = [urls.resolve(text), text, *map(urls.resolve, guesses)]
    things = [thing for spelling in spellings if (thing := _node(spelling))]
    if not things:
        raise InputError(f"{typed!r} is no URL or IRI. `ontocrawl query pages` lists what can be explained.")
    return next((thing for thing in things if any(graph.store.quads_for_pattern(thing, None, None))), things[0])


def _node(iri: str | None) -> ox.NamedNode | None:
    try:
        return ox.NamedNode(iri or "")
    except ValueError:
        return None


def explain(graph: Graph, thing: ox.NamedNode, *, evidence: bool = True) -> list[Section]:
    """A page comes with its forms and records. Without `evidence`, only the verdicts and what was found."""
    sections: list[Section] = []
    listed, dropped = [], []
    for row in graph.select("explain/parts", thing=thing):
        part, role = ox.NamedNode(row["part"]), row["role"]
        if role in _TABLES:
            sections.append(_section(graph, part, role, role.capitalize(), evidence))
        elif role == "listed":
            listed.append(part)
        elif role == "dropped":
            dropped.append(part)
        elif evidence:
            sections.append(_section(graph, part, "record", "Not a record", evidence))
    if not sections:
        raise _unknown(graph, thing)
    sections += _listing(graph, "Records in listings", listed, evidence)
    sections += _listing(graph, "Listed, but with too little evidence", dropped if evidence else [], evidence)
    return sections


def _section(graph: Graph, thing: ox.NamedNode, role: str, title: str, evidence: bool) -> Section:
    rows = (row for name in (role, "inferred") for row in graph.select(f"explain/{name}", thing=thing))
    tables = (_table(graph, name, thing) for name in _TABLES[role][: None if evidence else 1])
    lines = [(row["name"], row["text"]) for row in rows]
    return Section(f"{title} {thing.value}", lines, [table for table in tables if table.rows])


def _table(graph: Graph, name: str, thing: ox.NamedNode) -> Table:
    """Columns that are empty throughout are left out."""
    solutions = graph.solutions(f"explain/{name}", thing=thing)
    variables, rows = solutions.variables, list(solutions)
    used = [variable for variable in variables if any(row[variable] is not None for row in rows)]
    header = [variable.value.replace("_", " ") for variable in used]
    return Table(header, [[_cell(row[variable]) for variable in used] for row in rows])


def _cell(term: ox.NamedNode | ox.BlankNode | ox.Literal | ox.Triple | None) -> object:
    return local_name(term.value) if isinstance(term, ox.NamedNode) else python_value(term)


def _listing(graph: Graph, title: str, records: list[ox.NamedNode], evidence: bool) -> Iterator[Section]:
    """A row for each record, with its IRI if the reader may want to ask about it."""
    rows = []
    for record in records[:MAX_LISTED]:
        values = graph.select("explain/record-values", thing=record)
        if row := {local_name(value["property"]): value["value"] for value in values}:
            rows.append(row | {"IRI": record.value} if evidence else row)
    if rows:
        header = sorted(dict.fromkeys(name for row in rows for name in row), key=lambda name: name == "IRI")
        count = f"the first {MAX_LISTED} of {len(records):,}" if records[MAX_LISTED:] else len(rows)
        yield Section(
            f"{title} ({count})", tables=[Table(header, [[row.get(name) for name in header] for row in rows])]
        )


def _unknown(graph: Graph, thing: ox.NamedNode) -> InputError:
    links = next(graph.select("explain/unfetched", thing=thing))
    if links["pages"]:
        problem = f"has not been fetched, though {links['example']} links to it"
    else:
        problem = "is no page, form or record of this store"
    return InputError(f"{thing.value} {problem}. `ontocrawl inspect URL` reads a page without storing it.")
