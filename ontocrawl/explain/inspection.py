"""One page, taken through the same stages as in a crawl, but in memory."""

from collections import Counter
from itertools import islice
from pathlib import Path

import pyoxigraph as ox

from ontocrawl.crawl.seeds.files import parse_seed
from ontocrawl.errors import CrawlError, InputError
from ontocrawl.explain.report import explain
from ontocrawl.explain.scores import RecordScores
from ontocrawl.explain.sections import Section
from ontocrawl.extraction.page import parse_page
from ontocrawl.extraction.response import site_term
from ontocrawl.extraction.templates.extractor import SiteRecordExtractor
from ontocrawl.extraction.templates.template import SiteTemplate
from ontocrawl.ontology.domain import Domain
from ontocrawl.paths import user_path
from ontocrawl.pipeline.analysis import Analyser
from ontocrawl.pipeline.batches import Batch
from ontocrawl.rdf import iri_of
from ontocrawl.settings import Settings
from ontocrawl.store.decide.sites import SiteDecider
from ontocrawl.store.graph import ONTOLOGY_GRAPH, Graph
from ontocrawl.store.reasoning import Reasoner
from ontocrawl.web.archive.files import FileReader
from ontocrawl.web.messages import Request, Response


async def get_page(target: str, settings: Settings) -> Response:
    """A saved page, or what a URL answers once redirects are followed."""
    path = user_path(target)
    if "://" not in target and (path.exists() or path.suffix.lower() in (".html", ".htm")) and not _is_address(target):
        return _read(path, settings)
    from ontocrawl.web.fetcher import Fetcher

    url = parse_seed(target)
    async with Fetcher(settings, [url]) as fetcher:
        response = [hop async for hop in fetcher.follow(Request(url))][-1]
    if response.problem or not 200 <= response.status < 300:
        raise CrawlError(
            f"Cannot read {response.url}: {response.detail or response.problem or f'HTTP {response.status}'}."
        )
    return response


def _is_address(target: str) -> bool:
    """True for an address without a scheme, such as "example.org/a.html", unless there is such a folder."""
    host, slash, _ = target.partition("/")
    return bool(slash) and "." in host.strip(".") and not Path(host).exists()


def _read(path: Path, settings: Settings) -> Response:
    responses = list(islice(FileReader(settings.max_bytes, Counter(), lambda url: None).read(path.resolve()), 2))
    if len(responses) != 1:
        held = "several pages" if responses else "no page"
        raise InputError(f"{path} holds {held}, and inspect reads one. Use `ontocrawl ingest`, then `explain URL`.")
    return responses[0]


def inspect(response: Response, domain: Domain, *, evidence: bool = True) -> list[Section]:
    def scores(url: str) -> RecordScores:
        return RecordScores(domain, SiteRecordExtractor(domain), parse_page(response), SiteTemplate())

    return explain(graph_of(response, domain), ox.NamedNode(response.url), scores, evidence=evidence)


def graph_of(response: Response, domain: Domain) -> Graph:
    """The graph of a store that holds only this response."""
    graph, reasoner = Graph(ox.Store(), domain.prefixes, domain.queries), Reasoner(domain.graph)

    def change(added: bytes, removed: bytes = b"") -> None:
        if removed:
            graph.retract(removed)
            reasoner.remove(graph.store, removed)
        graph.write(added)
        reasoner.add(graph.store, added)

    graph.write(domain.triples, ONTOLOGY_GRAPH)
    reasoner.rebuild(graph.store)
    change(Analyser(domain).analyse(Batch([response])).ntriples)
    SiteDecider(domain, graph, change).decide([iri_of(site_term(response.url))])
    return graph
