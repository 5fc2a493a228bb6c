"""How often each property is filled on each site, and which pages are most worth teaching."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import NamedTuple
from zlib import crc32

from pyoxigraph import NamedNode

from ontocrawl.extraction.templates.template import path_shape
from ontocrawl.store.examples import examples_file, read_examples
from ontocrawl.store.export.records import shapes_by_iri
from ontocrawl.store.graph import Row
from ontocrawl.store.reader import StoreReader
from ontocrawl.web import urls

_MOST_SUGGESTIONS = 5
_LEAST_WITHOUT_RECORDS = 3
"""Fewer like pages than this with no record are more likely a home page or a form than a template."""
_UNSEEN_SHARE = 0.25
"""How common a property is taken to be at the least, even if no page has shown it yet."""


class Suggestion(NamedTuple):
    """A page that is worth teaching."""

    page: str
    lacks: list[str]
    """The properties that it has no value for. Empty if it has no record."""
    alike: int
    """How many pages of its site, with it, have such an address and the same gaps."""


@dataclass(frozen=True)
class Coverage:
    """What a store's records lack."""

    sites: list[Row]
    """Each has site, type, main and records, and for each property the share of those records that have it."""
    suggestions: list[Suggestion]


def coverage(store: StoreReader) -> Coverage:
    """How well the records are filled. It scans each property once, which is faster than reading each record."""
    graph, shapes = store.graph, shapes_by_iri(store.domain)
    holders = {
        each.iri: {quad.subject for quad in graph.store.quads_for_pattern(None, NamedNode(each.iri), None)}
        for shape in shapes.values()
        for each in shape.fields
    }
    records: Counter[tuple[str, str, bool]] = Counter()
    filled: Counter[tuple[str, str, bool, str]] = Counter()
    gaps: dict[str, tuple[str, ...]] = {}
    for row in graph.select("teaching/records", shape=map(NamedNode, shapes)):
        shape, record = shapes[row["shape"]], NamedNode(row["record"])
        group = urls.site(row["page"]), shape.name, row["main"]
        lacks = tuple(each.key for each in shape.fields if record not in holders[each.iri])
        records[group] += 1
        filled.update((*group, each.key) for each in shape.fields if each.key not in lacks)
        if row["main"] and lacks:
            gaps[row["page"]] = lacks
    gaps |= {row["page"]: () for row in graph.select("teaching/without-records")}
    fields = {shape.name: [each.key for each in shape.fields] for shape in shapes.values()}
    sites: list[Row] = [
        {"site": site, "type": name, "main": main, "records": count}
        | {key: round(filled[site, name, main, key] / count, 2) for key in fields[name]}
        for (site, name, main), count in sorted(records.items(), key=lambda each: (not each[0][2], -each[1], each[0]))
    ]
    silent = sorted({urls.site(page) for page, lacks in gaps.items() if not lacks} - {site for site, *_ in records})
    sites += [{"site": site, "type": None, "main": None, "records": 0} for site in silent]
    shares = {
        key: max([_UNSEEN_SHARE, *(row.get(key, 0) for row in sites)]) for keys in fields.values() for key in keys
    }
    taught = {each.page for each in read_examples(examples_file(store.layout))}
    return Coverage(sites, _suggestions(gaps, shares, taught))


def _suggestions(gaps: dict[str, tuple[str, ...]], shares: dict[str, float], taught: set[str]) -> list[Suggestion]:
    """A page for each of the templates on which teaching could fill most. A gap on a taught page is taken as real."""
    groups = defaultdict(list)
    absent = {(urls.site(page), path_shape(page), key) for page in taught for key in gaps.get(page, ())}
    for page, lacks in gaps.items():
        kind = urls.site(page), path_shape(page)
        if (wanted := tuple(key for key in lacks if (*kind, key) not in absent)) or not lacks:
            groups[*kind, wanted].append(page)

    def gain(key: tuple[str, tuple[str, ...], tuple[str, ...]]) -> float:
        # A page with no record may well be an index or an essay.
        return len(groups[key]) * (sum(map(shares.__getitem__, key[2])) or sum(shares.values()) / 2)

    best: dict[object, Suggestion] = {}
    for key in sorted(groups, key=lambda key: (-gain(key), key)):
        is_stray = not key[2] and len(groups[key]) < _LEAST_WITHOUT_RECORDS and any(gaps.values())
        if taught.isdisjoint(groups[key]) and not is_stray:
            page = min(groups[key], key=lambda page: crc32(page.encode()))
            best.setdefault(key[:2], Suggestion(page, list(key[2]), len(groups[key])))
    return list(best.values())[:_MOST_SUGGESTIONS]
