"""The lists of items, records and pages: searched, filtered, sorted, a screenful at a time or all as a file."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import IO

from pyoxigraph import NamedNode

from ontocrawl.errors import InputError
from ontocrawl.fulltext.documents import Searchable, thing_rows
from ontocrawl.fulltext.export import COLUMNS, text_rows
from ontocrawl.fulltext.index import TextIndex
from ontocrawl.fulltext.selection import Selection
from ontocrawl.ontology.shape import RecordShape, ValueType
from ontocrawl.serve.snapshot import OpenSnapshot, remembered
from ontocrawl.serve.views.order import SortOrder, sorted_things
from ontocrawl.store.export import items as item_export
from ontocrawl.store.export import records as record_export
from ontocrawl.store.export.records import shapes_by_iri
from ontocrawl.store.graph import Row
from ontocrawl.store.query.formats import ROW_FORMATS, write_rows
from ontocrawl.text.tokens import words

PAGE_SIZE = 25

_Matches = tuple[list[str], list[tuple[str, int]]]
"""The IRIs that pass a filter, and how many would for each choice of site."""


@dataclass(frozen=True)
class _Filter:
    """What a user has chosen. Each part is text, as in the URL, and empty if it was left alone."""

    kind: Searchable
    search: str = ""
    site: str = ""
    of_class: str = ""
    relevant: str = ""


def items(snapshot: OpenSnapshot, page: str = "1", **choices: str) -> Row:
    """Items, or records. A crawl joins its records into items a site at a time, so at first there are only records."""
    if not (classes := record_classes(snapshot)):
        return {"classes": []}
    chosen, shape, order = _item_choices(snapshot, **choices)
    found, sites = _sorted_matches(snapshot, chosen, shape, order)
    shown, paging = _one_page(found, page)
    site_of = _sites(snapshot, chosen.kind)
    rows = [row | {"site": site_of[row[chosen.kind]]} for row in thing_rows(snapshot.reader, chosen.kind, shown)]
    facets = {"sites": sites, "classes": classes, "currencies": _currencies(snapshot, shape)}
    return {"kind": chosen.kind, "shape": shape.iri, "rows": rows, **paging, **facets}


def pages(snapshot: OpenSnapshot, page: str = "1", search: str = "", site: str = "", relevant: str = "") -> Row:
    """The best matches first, or without a search the most relevant."""
    found, sites = _matches(snapshot, _Filter(Searchable.PAGE, search, site, relevant=relevant))
    shown, paging = _one_page(found, page)
    rows = {row["page"]: row for row in snapshot.graph.select("views/page-summaries", page=map(NamedNode, shown))}
    if typed := _search(snapshot, Searchable.PAGE, search)[0]:
        for match in TextIndex(snapshot.reader).find(typed, Searchable.PAGE, set(shown), PAGE_SIZE):
            rows[match["page"]] |= {"snippet": match["snippet"], "marks": match["marks"]}
    return {"rows": [rows[each] for each in shown], **paging, "sites": sites}


def download(snapshot: OpenSnapshot, format: str, **choices: str) -> Callable[[IO[bytes]], None]:
    """Every match, as `export` writes it. For pages that is their text."""
    if format not in ROW_FORMATS:
        raise InputError(f"There is no format {format}. Choose from: {', '.join(ROW_FORMATS)}.")
    if choices.get("kind") == Searchable.PAGE:
        search, site, relevant = (choices.get(name, "") for name in ("search", "site", "relevant"))
        found, _ = _matches(snapshot, _Filter(Searchable.PAGE, search, site, relevant=relevant))
        return partial(write_rows, text_rows(snapshot.reader, set(found)), COLUMNS, format)
    if not record_classes(snapshot):
        raise InputError("The store has no records.")
    chosen, shape, order = _item_choices(snapshot, **choices)
    found, _ = _sorted_matches(snapshot, chosen, shape, order)
    columns = (item_export if chosen.kind is Searchable.ITEM else record_export).columns(snapshot.reader.domain)
    return partial(write_rows, thing_rows(snapshot.reader, chosen.kind, found), columns, format)


def index(snapshot: OpenSnapshot, kind: str) -> None:
    """Bring the search index up to date while the user is still typing."""
    TextIndex(snapshot.reader).update(next((each for each in Searchable if each == kind), Searchable.ITEM))


def _item_choices(
    snapshot: OpenSnapshot, kind: str = "", search: str = "", site: str = "", **others: str
) -> tuple[_Filter, RecordShape, SortOrder]:
    classes = record_classes(snapshot)
    chosen = next((each for each in classes if each["class"] == others.get("class")), classes[0])
    shape = shapes_by_iri(snapshot.reader.domain)[chosen["shape"]]
    is_everything = chosen["class"] == shape.iri and all(each["shape"] == shape.iri for each in classes)
    are_records = kind == Searchable.RECORD or not _sites(snapshot, Searchable.ITEM)
    wanted = _Filter(
        Searchable.RECORD if are_records else Searchable.ITEM, search, site, "" if is_everything else chosen["class"]
    )
    field = next((each for each in shape.fields if each.key == others.get("sort")), None)
    order = SortOrder.of(field or (None if search else shape.name_field), others.get("descending"), others.get("rates"))
    return wanted, shape, order


@remembered
def _sorted_matches(snapshot: OpenSnapshot, chosen: _Filter, shape: RecordShape, order: SortOrder) -> _Matches:
    found, sites = _matches(snapshot, chosen)
    return sorted_things(snapshot, chosen.kind, found, shape, order), sites


@remembered
def _matches(snapshot: OpenSnapshot, chosen: _Filter) -> _Matches:
    site_of = _sites(snapshot, chosen.kind)
    typed, ranked = _search(snapshot, chosen.kind, chosen.search)
    found = [each for each in ranked if each in site_of] if typed else list(site_of)
    only = Selection(of_class=chosen.of_class, relevant=bool(chosen.relevant)).things(snapshot.reader, chosen.kind)
    found = found if only is None else [each for each in found if each in only]
    sites = sorted(Counter(map(site_of.__getitem__, found)).items())
    return [each for each in found if site_of[each] == chosen.site] if chosen.site else found, sites


@remembered
def _search(snapshot: OpenSnapshot, kind: Searchable, typed: str) -> tuple[str, list[str]]:
    """The words that were used, and their matches. If there are none, the last word is taken to be unfinished."""
    if not words(typed):
        return "", []
    found = TextIndex(snapshot.reader).keys(typed, kind)
    return _search(snapshot, kind, f"{typed}*") if not found and typed[-1].isalnum() else (typed, found)


@remembered
def _sites(snapshot: OpenSnapshot, kind: Searchable) -> dict[str, str]:
    """Every thing of a kind, with the name of its site."""
    names = {row["node"]: row["site"] for row in snapshot.graph.select("views/sites")}
    return {thing.value: names[site.value] for thing, site in snapshot.graph.solutions(f"views/{kind}s")}


@remembered
def record_classes(snapshot: OpenSnapshot) -> list[Row]:
    """The classes that have records, each with its shape. The class of the first shape comes first."""
    shapes = list(shapes_by_iri(snapshot.reader.domain))
    rows = snapshot.graph.select("views/record-classes", shape=map(NamedNode, shapes))
    return sorted(rows, key=lambda row: (shapes.index(row["shape"]), row["class"] != row["shape"], row["class"]))


@remembered
def _currencies(snapshot: OpenSnapshot, shape: RecordShape) -> list[str]:
    if not shape.first(ValueType.MONEY):
        return []
    return sorted(row["currency"] for row in snapshot.graph.select("views/currencies"))


def _one_page(found: list[str], page: str) -> tuple[list[str], Row]:
    """One screenful, and the numbers that place it. A page past the end is the last."""
    last = max(1, -(-len(found) // PAGE_SIZE))
    number = min(max(1, int(page[:9]) if page.isdecimal() else 1), last)
    start = (number - 1) * PAGE_SIZE
    return found[start : start + PAGE_SIZE], {"page": number, "size": PAGE_SIZE, "total": len(found)}
