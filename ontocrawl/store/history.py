"""Price history: the prices of replaced versions of a page, less those that did not change."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import pairwise

import pyoxigraph as ox

from ontocrawl.rdf import OC, PROV, RDFS
from ontocrawl.store.graph import Graph, node, to_ntriples

_NAME = node(RDFS.label)
_PRICE = tuple(map(node, (OC.amount, OC.currency)))
_TIME = node(PROV.generatedAtTime)


def past_prices(graph: Graph, urls: Iterable[str]) -> bytes:
    """What to keep of these pages when they are replaced."""
    return to_ntriples(graph.construct("crawl/history", page=[*map(ox.NamedNode, urls)]))


def repeated_prices(graph: Graph, urls: Iterable[str]) -> bytes:
    """The past prices of these pages that were no change: the next version to name the thing gave the same."""
    return to_ntriples(triple for url in urls for triple in _repeats(graph, ox.NamedNode(url)))


def _repeats(graph: Graph, page: ox.NamedNode) -> Iterator[ox.Triple]:
    pasts = [quad.subject for quad in graph.store.quads_for_pattern(None, node(OC.formerlyOn), page)]
    if not pasts:
        return
    stored = [
        quad.triple for past in pasts for quad in graph.store.quads_for_pattern(past, None, None, ox.DefaultGraph())
    ]
    prices = defaultdict[object, list[ox.Triple]](list)
    for triple in (*stored, *graph.construct("crawl/history", page=page)):
        prices[triple.subject].append(triple)
    versions = defaultdict[object, dict[datetime, list[tuple[object, list[ox.Triple]]]]](lambda: defaultdict(list))
    for triples in prices.values():
        values = {triple.predicate: triple.object for triple in triples}
        time = values[_TIME]
        assert isinstance(time, ox.Literal)
        price = tuple(map(values.get, _PRICE))
        versions[values.get(_NAME)][datetime.fromisoformat(time.value)].append((price, triples))
    for by_time in versions.values():
        for earlier, later in pairwise(sorted(by_time)):
            following = {price for price, _ in by_time[later]}
            yield from (triple for price, triples in by_time[earlier] if price in following for triple in triples)
