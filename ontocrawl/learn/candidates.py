"""What is measured about each thing that might be proposed."""

from collections import defaultdict
from dataclasses import dataclass, field
from decimal import Decimal

from ontocrawl.rdf import OC, PROV, RDFS, Facts, Term, iri, literal, mint


@dataclass
class TermCandidate:
    """A term that might be proposed, with the measurements that the queries score it by."""

    term: str
    origin: Term
    """oc:PageText or oc:Label."""
    measures: dict[Term, float] = field(default_factory=dict)
    ties: dict[tuple[str, Term], float] = field(default_factory=lambda: defaultdict(int))
    """By concept IRI and kind of evidence, how much speaks for a tie to that concept."""
    example: str = ""
    page: str = ""

    def write(self, facts: Facts) -> None:
        node = mint("candidate", self.origin, self.term)
        facts.describe(node, {RDFS.label: literal(self.term), OC.foundIn: self.origin})
        facts.describe(node, {measure: _amount(value) for measure, value in self.measures.items() if value})
        facts.describe(node, {OC.example: literal(self.example)} if self.example else {})
        facts.describe(node, {PROV.wasDerivedFrom: iri(self.page)} if self.page else {})
        for (concept, measure), value in self.ties.items():
            tie = mint("tie", node, concept)
            facts.add(node, OC.hasTie, tie)
            facts.describe(tie, {OC.tiedTo: iri(concept), measure: _amount(value)})


def _amount(value: float) -> Term:
    return literal(value if isinstance(value, int) else Decimal(f"{value:.3f}"))
