"""OWL reasoning: an ontology is compiled to SPARQL rules, which run on each batch of new or retracted facts."""

from ontocrawl.graph.reasoning.reasoner import Reasoner
from ontocrawl.graph.reasoning.rules import Unsupported

__all__ = ["Reasoner", "Unsupported"]
