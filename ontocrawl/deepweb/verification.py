"""Verifies an entry: asks it for a thing that its site is known to hold, and sees whether that comes back."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import cached_property
from itertools import islice
from zlib import crc32

from pyoxigraph import Literal, NamedNode

from ontocrawl.deepweb.attempts import Attempt
from ontocrawl.deepweb.calls import Caller
from ontocrawl.deepweb.hits import Hit, HitFinder
from ontocrawl.deepweb.question import Term, record_fields, values_of
from ontocrawl.deepweb.results import ResultPages
from ontocrawl.deepweb.session import SiteClient
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.weights import texts
from ontocrawl.rdf import OC, PROV, RDF, XSD, Facts, iri, iri_of, literal, mint
from ontocrawl.store.graph import Graph, Row
from ontocrawl.web.messages import now, timestamp

_ITEMS_SAMPLED = 2000
_PROBES = 2
_HITS_FOLLOWED = 3
_NONSENSE = "zqvxwkj"


def read_verdicts(graph: Graph, domain: Domain) -> dict[tuple[str, str, str], bool]:
    """The latest verifications that are still fresh, by entry, style and property."""
    days = max(map(float, texts(domain, OC.verificationDays)), default=0)
    since = Literal(timestamp(datetime.now(UTC) - timedelta(days)), datatype=NamedNode(iri_of(XSD.dateTime)))
    rows = graph.select("deepweb/verifications", since=since)
    return {(row["entry"], row["style"], row["property"] or ""): row["passed"] for row in rows}


def tally(hits: Sequence[Hit], terms: Sequence[Term]) -> tuple[int, int]:
    """How many of the hits bear out these terms, and how many contradict one."""
    checks = [[term.check(hit.item) for term in terms] for hit in hits if hit.item]
    return sum(any(each) and False not in each for each in checks), sum(False in each for each in checks)


class Verifier:
    """Verifies the entries of one site, and keeps each verdict in the graph."""

    def __init__(self, site: SiteClient, finder: HitFinder) -> None:
        self._site, self._finder = site, finder
        self.verdicts = read_verdicts(site.session.store.graph, site.session.store.domain)
        self._fields = [*record_fields(site.session.store.domain).values()]
        self._settled: set[tuple[str, str, str]] = set()

    @cached_property
    def known(self) -> list[Row]:
        """Items of the site, as the store had them when this was first read."""
        return [*islice(self._site.holdings.items(), _ITEMS_SAMPLED)]

    async def verify(self, attempt: Attempt, caller: Caller, term: Term, shown: Sequence[Hit] = ()) -> bool | None:
        """Whether the entry finds things by this term's property. None if the store knows of nothing to ask for.

        `shown` are the hits of the term itself. A form that shows the same ones again ignores its question.
        """
        key = attempt.entry.iri, attempt.style, term.concept
        if self.verdicts.get(key) or key in self._settled:
            return self.verdicts[key]
        earlier, passed = {self._finder.key(hit) for hit in shown}, None
        for probe in islice(self._probes(term, shown), 3 * _PROBES):
            filling = attempt.filling((probe,), await caller.form())
            if filling.sent:
                hits = await self._first_page(ResultPages(caller, self._finder, filling.values), probe)
                (right, wrong), keys = tally(hits, [probe]), {self._finder.key(hit) for hit in hits}
                is_last, passed = passed is not None, bool(right and (right >= wrong or (earlier and keys != earlier)))
                earlier = keys
                if passed or is_last:
                    break
        if passed is not None:
            self.note(attempt, term, passed=passed)
        return passed

    async def set_apart(self, attempt: Attempt, caller: Caller, term: Term, hits: Sequence[Hit]) -> None:
        """Ask for nonsense. What the entry lists for that too is only a suggestion, and none of these hits."""
        filling = attempt.filling((replace(term, text=_NONSENSE, phrases=()),), await caller.form())
        if term.is_words and filling.sent:
            results = ResultPages(caller, self._finder, filling.values)
            standing = {self._finder.key(hit) for hit in await results.read()}
            results.close()
            for hit in hits:
                hit.is_listed &= self._finder.key(hit) not in standing

    def note(self, attempt: Attempt, term: Term, *, passed: bool) -> None:
        key, session = (attempt.entry.iri, attempt.style, term.concept), self._site.session
        if key in self._settled:
            return
        self._settled.add(key)
        self.verdicts[key] = passed
        description = {
            RDF.type: OC.Verification,
            OC.verifies: iri(attempt.entry.iri),
            OC.askingStyle: literal(attempt.style.value),
            OC.byProperty: iri(term.concept) if term.concept else None,
            OC.passed: literal(passed),
            PROV.wasGeneratedBy: iri(session.run.iri),
            PROV.generatedAtTime: literal(now(), XSD.dateTime),
        }
        facts = Facts()
        facts.describe(mint("verification", session.run.iri, *key), description)
        session.pipeline.note(facts)

    async def _first_page(self, results: ResultPages, probe: Term) -> list[Hit]:
        await results.read()
        results.close()
        if not tally(results.listed, [probe])[0]:
            await self._finder.follow([*islice(filter(self._finder.is_unread, results.listed), _HITS_FOLLOWED)])
        if not tally(results.listed, [probe])[0]:
            self._site.check_budget()  # What could not be looked at is no evidence against the entry.
        return results.listed

    def _probes(self, term: Term, shown: Sequence[Hit]) -> Iterator[Term]:
        """The term with the values of known things. Plain values go first, as no search stumbles over them."""
        column = term.column if term.concept else self._fields[0].key if self._fields else ""
        items = [*self.known, *(hit.item for hit in shown if hit.item)]
        values = {value for item in items for value in values_of(item, column)[:1] if value != term.text}
        for value in sorted(values, key=lambda each: (not _is_plain(each), crc32(each.encode()))):
            end = "" if term.is_words else value
            yield replace(term, text=value, phrases=(), low=end, high=end)


def _is_plain(value: str) -> bool:
    parts = value.split()
    return value.isdigit() or (2 <= len(parts) <= 3 and all(part.isalpha() and len(part) > 3 for part in parts))
