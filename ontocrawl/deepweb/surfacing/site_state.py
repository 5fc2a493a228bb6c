"""Where a site stands when `surface` comes to it: the items that the store has, and the queries already asked."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from pyoxigraph import NamedNode

from ontocrawl.deepweb.forms.live_form import LiveForm
from ontocrawl.deepweb.forms.submission import urldecode
from ontocrawl.deepweb.holdings import Holdings
from ontocrawl.deepweb.question import record_fields
from ontocrawl.deepweb.surfacing.probes import Probe
from ontocrawl.deepweb.surfacing.selector import QuerySelector
from ontocrawl.extraction.result_pages import KEYS
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.shape import compile_shapes
from ontocrawl.ontology.weights import listed_words
from ontocrawl.rdf import OC
from ontocrawl.store.graph import Graph
from ontocrawl.text.tokens import written_tokens

_PAGE_WORDS = 15


@dataclass
class SurfacingState:
    """What is left to ask of a site."""

    selector: QuerySelector
    unread: list[tuple[Probe, str, int]]
    """Queries that were cut short: each with its next page, and how many came before that."""


def read_site_state(graph: Graph, domain: Domain, forms: Sequence[LiveForm]) -> SurfacingState:
    # An empty query may list everything. Where whole pages are searched, so may "book" and "ISBN", which each one says.
    fields = record_fields(domain).values()
    names = [shape.name for shape in compile_shapes(domain)[:1]]
    names += [field.name for field in fields if field.value_type in KEYS][:1]
    catch_alls = ["", *listed_words(domain, OC.catchAllProbes), *map(str.lower, names)]
    selector = QuerySelector(forms, fields, _starters(domain, forms[0]), catch_alls)
    selector.see(Holdings(graph, domain, (form.entry for form in forms)).items())
    hits, read, unread = Counter[Probe](), Counter[Probe](), dict[Probe, str]()
    for form in forms:
        for row in graph.select("deepweb/asked", entry=NamedNode(form.entry.iri)):
            probe = Probe(form.entry.iri).adding(dict(urldecode(row["values"])))
            if not unread.get(probe):
                hits[probe] = read[probe] = 0
            hits[probe] += row["hits"]
            read[probe] += row["pages"]
            unread[probe] = row["unread"]
            selector.strike(probe)
    for probe, count in hits.most_common():
        selector.finish(probe, 0 if unread[probe] else count)
    return SurfacingState(selector, [(probe, url, read[probe]) for probe, url in unread.items() if url])


def _starters(domain: Domain, form: LiveForm) -> list[str]:
    """Common words, and those of the form's own page, which are in the site's language."""
    text = form.page.document.to_text() if form.page else ""
    own = Counter(word for word in written_tokens(text.lower()) if len(word) > 2 and word.isalpha())
    return [*listed_words(domain, OC.firstProbes), *(word for word, _ in own.most_common(_PAGE_WORDS))]
