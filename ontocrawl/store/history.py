"""Price history: the prices of replaced versions of a page, less those that did not change."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from datetime import datetime
from itertools import pairwise
from typing import NamedTuple

import pyoxigraph as ox

from ontocrawl.rdf import OC, PROV, RDFS, node
from ontocrawl.store.graph import Graph, python_value, to_ntriples


class _Price(NamedTuple):
    name: str | None
    time: datetime
    money: tuple[object, str | None]
    triples: list[ox.Triple]


def past_prices(graph: Graph, urls: Iterable[str]) -> bytes:
    """The prices on these pages, as the triples to keep when the pages are replaced."""
    return to_ntriples(graph.construct("crawl/history", page=[*map(ox.NamedNode, urls)]))


def repeated_prices(graph: Graph, urls: Iterable[str]) -> bytes:
    """The past prices of these pages that the next version to name the thing gave again."""
    return to_ntriples(triple for url in urls for triple in _repeats(graph, ox.NamedNode(url)))


def lasting_history(old: Graph, new: Graph, urls: Collection[str]) -> bytes | None:
    """The past prices of these pages in an earlier graph, if it read their present prices just as the new one does."""
    if set(past_prices(old, urls).splitlines()) != set(past_prices(new, urls).splitlines()):
        return None
    return to_ntriples(triple for url in urls for triple in _stored(old, ox.NamedNode(url)))


def _stored(graph: Graph, page: ox.NamedNode) -> list[ox.Triple]:
    links = graph.store.quads_for_pattern(None, node(OC.formerlyOn), page)
    about = (graph.store.quads_for_pattern(link.subject, None, None, ox.DefaultGraph()) for link in links)
    return [quad.triple for quads in about for quad in quads]


def _repeats(graph: Graph, page: ox.NamedNode) -> Iterator[ox.Triple]:
    stored = _stored(graph, page)
    if not stored:
        return
    prices = list(_prices([*stored, *graph.construct("crawl/history", page=page)]))
    given, times = {(each.name, each.time, each.money) for each in prices}, defaultdict(set)
    for each in prices:
        times[each.name].add(each.time)
    following = {(name, one): other for name in times for one, other in pairwise(sorted(times[name]))}
    for each in prices:
        if (each.name, following.get((each.name, each.time)), each.money) in given:
            yield from each.triples


def _prices(triples: Iterable[ox.Triple]) -> Iterator[_Price]:
    about = defaultdict(list)
    for triple in triples:
        about[triple.subject].append(triple)
    for description in about.values():
        value = {str(triple.predicate): python_value(triple.object) for triple in description}
        time = datetime.fromisoformat(value[PROV.generatedAtTime])
        yield _Price(value.get(RDFS.label), time, (value[OC.amount], value.get(OC.currency)), description)
