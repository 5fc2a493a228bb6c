"""Where a site stands when `surface` comes to it, as the graph tells."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from pyoxigraph import NamedNode

from ontocrawl.deepweb.calls import records_on
from ontocrawl.deepweb.forms.filling import Filler
from ontocrawl.deepweb.forms.live_form import LiveForm
from ontocrawl.deepweb.forms.submission import urldecode
from ontocrawl.deepweb.question import record_fields
from ontocrawl.deepweb.surfacing.probes import Probe
from ontocrawl.deepweb.surfacing.selector import QuerySelector
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.weights import listed_words
from ontocrawl.rdf import OC
from ontocrawl.store.graph import Graph, Row
from ontocrawl.text.words import words

_PAGE_WORDS = 15


@dataclass
class Prospects:
    prospector: QuerySelector
    unread: list[tuple[Probe, str, int]] = field(default_factory=list)
    """Queries that were cut short: each with its next page, and how many came before that."""


def prospects(graph: Graph, domain: Domain, sheets: Sequence[LiveForm]) -> Prospects:
    """A prospector who knows the records that the store has from a site, and what the site has been asked."""
    prospector = QuerySelector(sheets, record_fields(domain).values(), Filler(domain), _starters(domain, sheets[0]))
    prospector.see(_records_of(sheets[0].entry.site, graph, domain))
    hits, read, unread = Counter[Probe](), Counter[Probe](), dict[Probe, str]()
    for sheet in sheets:
        for row in graph.select("deepweb/asked", entry=NamedNode(sheet.entry.iri)):
            probe = Probe(sheet.entry.iri).adding(dict(urldecode(row["values"])))
            if not unread.get(probe):
                hits[probe] = read[probe] = 0
            hits[probe] += row["hits"]
            read[probe] += row["pages"]
            unread[probe] = row["unread"]
            prospector.strike(probe)
    for probe, count in hits.most_common():
        prospector.finish(probe, 0 if unread[probe] else count)
    return Prospects(prospector, [(probe, url, read[probe]) for probe, url in unread.items() if url])


def count_known(site: str, graph: Graph, domain: Domain) -> int:
    """How many distinct records the store has from a site."""
    return QuerySelector((), record_fields(domain).values(), Filler(domain), ()).see(_records_of(site, graph, domain))


def _records_of(site: str, graph: Graph, domain: Domain) -> list[Row]:
    pages = sorted(row["page"] for row in graph.select("deepweb/record-pages", site=NamedNode(site)))
    return records_on(graph, domain, pages)


def _starters(domain: Domain, sheet: LiveForm) -> list[str]:
    """Common words, and those of the form's own page, which are in the site's language."""
    text = sheet.page.document.to_text() if sheet.page else ""
    own = Counter(word.decode() for word in words(text) if len(word) > 2 and not word.isdigit())
    return [*listed_words(domain, OC.firstProbes), *(word for word, _ in own.most_common(_PAGE_WORDS))]
