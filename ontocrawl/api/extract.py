"""One page's records, with no store and no crawl."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from threading import Lock

from ontocrawl.api.calls import as_list
from ontocrawl.errors import InputError
from ontocrawl.extraction.page import UnfitPageError, parse_page
from ontocrawl.extraction.records import RecordExtractor
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.load import load_domain
from ontocrawl.paths import user_path
from ontocrawl.rdf import OC, RDF, Facts
from ontocrawl.store.decide.pages import Decider
from ontocrawl.store.export.records import rows
from ontocrawl.store.graph import Row
from ontocrawl.web import urls
from ontocrawl.web.messages import Response

_LOCK = Lock()
"""A decider's graph holds one page at a time."""


def extract(
    html: str | bytes, url: str, ontology: str | Path = "books", *, focus: str | Iterable[str] = ()
) -> list[Row]:
    """The records on one page, as the rows of `export records`. The page's own comes first.

    `url` is not fetched: links are resolved against it, and its country tells currencies and dates. An ontology is
    compiled on the first call and again when its file changes, so this is quick in a loop.
    """
    if not isinstance(html, str | bytes):
        raise InputError(f"html must be a page's text or bytes, not {type(html).__name__}.")
    if not isinstance(url, str) or not (address := urls.resolve(url)):
        raise InputError(f"{url!r} is not a web address. Give the page's, such as https://shop.example/emma.")
    file = user_path(ontology)
    source, changed = (str(file.resolve()), file.stat().st_mtime_ns) if file.is_file() else (str(ontology), 0)
    body, charset = (html, "") if isinstance(html, bytes) else (html.encode(errors="replace"), "; charset=utf-8")
    response = Response(url=address, status=200, headers=(("content-type", f"text/html{charset}"),), body=body)
    try:
        page = parse_page(response)
    except UnfitPageError as unfit:
        raise InputError(f"{address} is past the limits of analysis: {unfit}.") from None
    with _LOCK:
        domain, extractor, decider = _compiled(source, changed, tuple(as_list(focus)))
        extractor.extract(page, facts := Facts())
        if not facts.evidence:
            return []
        facts.describe(page.term, {RDF.type: OC.Page, OC.site: page.site})
        decider.decide("".join(facts.evidence + facts.bulk).encode())
        return list(rows(decider.graph, domain))


@lru_cache(maxsize=16)
def _compiled(source: str, _changed: int, focus: tuple[str, ...]) -> tuple[Domain, RecordExtractor, Decider]:
    domain = load_domain(source, focus=focus)
    return domain, RecordExtractor(domain), Decider(domain)
