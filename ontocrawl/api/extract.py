"""One page's records, with no store and no crawl."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from threading import Lock

from ontocrawl.api.calls import as_list
from ontocrawl.errors import InputError
from ontocrawl.extraction.page import UnfitPageError, parse_page
from ontocrawl.extraction.records import RecordExtractor
from ontocrawl.ontology.load import load_domain
from ontocrawl.paths import user_path
from ontocrawl.rdf import OC, RDF, Facts
from ontocrawl.store.decide.pages import Decider
from ontocrawl.store.export.records import rows
from ontocrawl.store.graph import Row
from ontocrawl.web import urls
from ontocrawl.web.messages import Response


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
    with _LOCK:
        return _compiled(source, changed, tuple(as_list(focus))).records(response)


class _PageExtractor:
    """Extraction and the page decisions, as a crawl runs them, on a graph in memory."""

    def __init__(self, source: str, focus: tuple[str, ...]) -> None:
        self._domain = load_domain(source, focus=focus)
        self._extractor = RecordExtractor(self._domain)
        self._decider = Decider(self._domain)

    def records(self, response: Response) -> list[Row]:
        try:
            page = parse_page(response)
        except UnfitPageError as unfit:
            raise InputError(f"{response.url} is past the limits of analysis: {unfit}.") from None
        facts = Facts()
        self._extractor.extract(page, facts)
        if not facts.evidence:
            return []
        facts.describe(page.term, {RDF.type: OC.Page, OC.site: page.site})
        self._decider.decide("".join(facts.evidence + facts.bulk).encode())
        return list(rows(self._decider.graph, self._domain))


@lru_cache(maxsize=16)
def _compiled(source: str, _changed: int, focus: tuple[str, ...]) -> _PageExtractor:
    return _PageExtractor(source, focus)


_LOCK = Lock()
"""An extractor's graph holds one page at a time."""
